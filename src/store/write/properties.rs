//! What a file hands on to the one that replaces it: owner, mode, ACL, extended attributes and inode flags.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::fs::{File, FileTimes};
use std::io;
use std::time::{Duration, SystemTime};

use super::acl::{self, Acl};
use crate::error::cause;
use crate::manifest::Column;
use crate::sys::{self, Time};

pub(crate) const SETUID: u16 = 0o4000;
pub(crate) const SETGID: u16 = 0o2000;
/// The permissions of the group and of others.
pub(crate) const SHARED: u16 = 0o077;

#[derive(Clone, Default)]
pub(crate) struct Properties {
    pub owner: Option<(u32, u32)>,
    /// With an ACL, the group's bits are its mask: the most that the group or a named user may have.
    pub mode: Option<u16>,
    /// The ACL is among them.
    pub attributes: BTreeMap<Vec<u8>, Vec<u8>>,
    /// What is already known to be lost.
    pub lost: Vec<NotSet>,
    /// Those of `chattr`, or on Windows of `attrib`.
    pub flags: u32,
}

/// A property that a file did not get.
#[derive(Clone)]
pub(crate) struct NotSet {
    pub part: &'static str,
    pub why: String,
}

impl NotSet {
    pub fn new(part: &'static str, error: io::Error) -> Self {
        Self { part, why: cause(&error).to_string() }
    }
}

impl Display for NotSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot set its {}: {}", self.part, self.why)
    }
}

impl Properties {
    /// If the ACL cannot be read, the mode grants nothing to any but the owner.
    pub fn of(file: &File) -> io::Result<Self> {
        let sys::Stat { owner, mode, .. } = sys::stat_file(file)?;
        let mut found = Self { owner, mode, flags: sys::flags_of(file), ..Self::default() };
        let mut unread = |may_be_acl: bool, error| {
            found.mode = found.mode.map(|mode| if may_be_acl { mode & !SHARED } else { mode });
            found.lost.push(NotSet::new("extended attributes", error));
        };
        for name in sys::attribute_names(file).map_err(|error| unread(true, error)).unwrap_or_default() {
            match sys::attribute(file, &name) {
                Ok(value) => drop(found.attributes.insert(name, value)),
                Err(error) => unread(Column::of_attribute(&name) == Column::Acl, error),
            }
        }
        Ok(found)
    }

    pub fn acl(&self) -> Option<Acl> {
        self.attributes.get(acl::ATTRIBUTE).cloned().map(Acl)
    }

    pub fn set_acl(&mut self, acl: Option<Acl>) {
        self.attributes.remove(acl::ATTRIBUTE);
        self.attributes.extend(acl.map(|acl| (acl::ATTRIBUTE.to_vec(), acl.0)));
    }

    /// Gives `file` as much as this user may, and returns the rest. Call it after the last write, which would
    /// clear capabilities and the setuid bit.
    pub fn apply(&self, file: &File) -> Vec<NotSet> {
        let mut lost = self.lost.clone();
        let mut note = |part, outcome: io::Result<()>| {
            lost.extend(outcome.err().map(|error| NotSet::new(part, error)));
        };
        note("flags", sys::set_flags(file, self.flags));
        // A new owner clears those two as well.
        note("owner", self.owner.map_or(Ok(()), |owner| sys::set_owner(file, owner)));
        // The ACL and the mode come last, since they can take away the right to set attributes.
        for (name, value) in self.attributes.iter().filter(|(name, _)| *name != acl::ATTRIBUTE) {
            note("extended attributes", sys::set_attribute(file, name, Some(value)));
        }
        if let Some(mode) = self.mode {
            self.grant(file, mode, note);
        }
        lost
    }

    /// Sets the ACL and the mode. If the file lacks its group or its ACL, other people would come under the
    /// rights of the group and of others. Then both get only the rights that everybody had.
    fn grant(&self, file: &File, mut mode: u16, mut note: impl FnMut(&'static str, io::Result<()>)) {
        let mut acl = self.acl();
        let common = mode & mode >> 3 & acl.as_ref().map_or(0o7, Acl::common_rights);
        let narrowed = |mode: u16| (mode & !SHARED) | (common * 0o11);
        if let Some((user, group)) = self.owner {
            let now = sys::stat_file(file).ok().and_then(|stat| stat.owner);
            if now.is_none_or(|now| now.0 != user) {
                mode &= !SETUID;
            }
            if now.is_none_or(|now| now.1 != group) {
                if narrowed(mode) != mode {
                    note("group", Err(io::Error::other("only the rights that everybody had are left")));
                }
                let mask = if acl.is_some() { mode & 0o070 } else { 0 };
                mode = narrowed(mode & !SETGID) | mask;
                acl.iter_mut().for_each(|acl| acl.limit(acl::GROUP, common));
            }
        }
        // Setting an ACL sets a mode, which must not be wider for a moment.
        if let Some(acl) = &mut acl {
            acl.limit(acl::MASK, mode >> 3);
            acl.limit(acl::OTHERS, mode);
        }
        // Without an ACL, this removes the one that the directory may have passed on.
        let outcome = sys::set_attribute(file, acl::ATTRIBUTE, acl.as_ref().map(|acl| &acl.0[..]));
        let mode = if outcome.is_ok() { mode } else { narrowed(mode) };
        note("ACL", outcome);
        note("mode", sys::set_mode(file, mode));
    }
}

pub(crate) fn set_mtime(file: &File, (seconds, nanos): Time) -> io::Result<()> {
    let (epoch, whole) = (SystemTime::UNIX_EPOCH, Duration::from_secs(seconds.unsigned_abs()));
    let second = if seconds < 0 { epoch.checked_sub(whole) } else { epoch.checked_add(whole) };
    let time = second.and_then(|second| second.checked_add(Duration::from_nanos(nanos.into())));
    let time = time.ok_or_else(|| io::Error::other("it is out of range"))?;
    // Some FUSE file systems, exFAT among them, ignore a call that sets only one of the times.
    let times = FileTimes::new().set_modified(time).set_accessed(SystemTime::now());
    sys::retry(|| file.set_times(times))
}
