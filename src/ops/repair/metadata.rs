//! Chooses the metadata of what is restored: the recorded, or else the old file's, or else a new file's.
//! A copy is not trusted, so it can only take rights away.

use std::fs::File;
use std::io;

use crate::manifest::{Authentic, Column, Metadata, RecordedPath, SetId};
use crate::store::{NotSet, Properties, SETGID, SETUID, SHARED, set_mtime};

/// What the manifest says about one path.
#[derive(Clone, Copy)]
pub(super) struct Recorded<'a> {
    pub manifest: &'a Authentic,
    pub path: &'a RecordedPath,
    pub metadata: &'a Metadata,
}

impl Recorded<'_> {
    /// The permissions to create with, where `usual` are those of any new file or directory.
    pub fn initial_mode(self, usual: u16, copy: Option<&Properties>) -> u16 {
        let is_private = self.metadata.mode.is_some() || self.had_acl();
        let allowed = if is_private { 0 } else { copy.and_then(|copy| copy.mode).unwrap_or(SHARED) };
        usual & (allowed | !SHARED)
    }

    /// The properties of `new`, which was just created, with the ACL that it seems to have had.
    pub fn of_new(self, new: &File, copy: Option<&Properties>) -> io::Result<Properties> {
        let mut new = Properties::of(new)?;
        if self.had_acl() || self.metadata.attributes.has_none(Column::Acl) {
            let fitting = copy.into_iter().chain([&new]).find(|known| self.fits(known, Column::Acl));
            let fitting = fitting.cloned().unwrap_or_default();
            // The mode goes with the ACL, which may have been all that kept the group out.
            if new.acl().is_some() || fitting.acl().is_some() {
                let shared = fitting.acl().and(fitting.mode).unwrap_or(0) & SHARED;
                new.mode = new.mode.map(|mode| mode & !SHARED | shared);
            }
            new.attributes.retain(|name, _| Column::of_attribute(name) != Column::Acl);
            new.attributes.extend(attributes_in(&fitting, Column::Acl));
        } else if let Some(copy) = copy {
            let (mut acl, others) = (copy.acl(), self.metadata.mode.or(new.mode).unwrap_or(0));
            acl.iter_mut().for_each(|acl| acl.limit_named(others, new.acl().as_ref()));
            if acl != copy.acl() {
                let why =
                    "the manifest does not record it, so those whom the copy names get no rights from it";
                new.lost.push(NotSet { part: "ACL", why: why.into() });
            }
            new.set_acl(acl);
        }
        Ok(new)
    }

    /// The properties of `old`, less the attributes of which the manifest proves that they were not there.
    pub fn of_old(self, old: &File) -> io::Result<Properties> {
        let mut old = Properties::of(old)?;
        let caps_fit = self.fits(&old, Column::Caps) && grants_privileges(self.manifest);
        old.attributes.retain(|name, _| {
            self.may_keep(name) && (caps_fit || Column::of_attribute(name) != Column::Caps)
        });
        Ok(old)
    }

    /// False if the manifest says that the file had no attribute of this kind.
    pub fn may_keep(self, name: &[u8]) -> bool {
        match Column::of_attribute(name) {
            // The old mode holds the ACL's mask, which would then be the group's rights.
            Column::Acl if self.metadata.mode.is_none() => true,
            column => !self.metadata.attributes.has_none(column),
        }
    }

    /// The recorded owner, if it may be set.
    pub fn owner(self) -> Option<(u32, u32)> {
        self.metadata.owner.filter(|_| grants_privileges(self.manifest))
    }

    /// Puts the recorded owner and mode over `base`.
    pub fn over(self, base: Properties) -> Properties {
        let (owner, mode) = (self.owner().or(base.owner), self.metadata.mode.or(base.mode));
        let mut new = Properties { owner, mode, ..base };
        let gained = mode.unwrap_or(0) & SHARED & !base.mode.unwrap_or(SHARED);
        if gained != 0 && self.had_acl() && attributes_in(&new, Column::Acl).is_empty() {
            new.mode = mode.map(|mode| mode & !gained);
            new.lost.push(NotSet { part: "mode", why: "it belongs with an ACL that is gone".into() });
        }
        new
    }

    /// Sets as much as this user may, and returns a warning for each part that failed. `base` and `old`, the
    /// file that was there, serve where nothing is recorded.
    pub fn set_on_file(self, file: &File, base: Properties, old: &Metadata) -> Vec<String> {
        let (has_owners, mut new) = (base.owner.is_some(), self.over(base));
        let ruled_out = self.metadata.setid.map_or(0, |setid| SetId::BITS & !setid.0);
        let mode = new.mode.map(|mode| if self.metadata.mode.is_some() { mode } else { mode & !ruled_out });
        let (justified, why) = match grants_privileges(self.manifest) {
            true => {
                (justified_bits(new.owner, [self.metadata, old]), "it may have been meant for another owner")
            }
            false => (0, "a signed manifest grants no privilege"),
        };
        let withheld = mode.unwrap_or(0) & SetId::BITS & !justified;
        new.mode = mode.map(|mode| mode & !withheld);
        let mut lost = new.apply(file);
        if withheld != 0 && has_owners {
            lost.push(NotSet { part: "setuid or setgid bit", why: why.into() });
        }
        let failure = self.metadata.time().or(old.mtime).and_then(|mtime| set_mtime(file, mtime).err());
        lost.extend(failure.map(|error| NotSet::new("mtime", error)));
        lost.iter().map(NotSet::to_string).collect()
    }

    fn had_acl(self) -> bool {
        !self.fits(&Properties::default(), Column::Acl)
    }

    /// Whether the attributes of `column` are as recorded. They are if the manifest lacks that column.
    fn fits(self, properties: &Properties, column: Column) -> bool {
        let attributes = self.manifest.tag_attributes(&attributes_in(properties, column), self.path);
        !self.metadata.differs_in(&Metadata { attributes, ..Metadata::default() }, column)
    }
}

/// A signed manifest may be a stranger's. It gives no file to another user, and no rights to a program.
fn grants_privileges(manifest: &Authentic) -> bool {
    !manifest.header().is_signed()
}

/// The properties of what is changed in place. Of its attributes, only the ACL is ever set again.
pub(super) fn present(file: &File) -> io::Result<Properties> {
    let mut present = Properties::of(file)?;
    present.attributes.retain(|name, _| Column::of_attribute(name) == Column::Acl);
    Ok(present)
}

/// The properties of the first of `copies` that has an ACL, or else of the first. Many ways of copying lose it.
pub(super) fn of_copies(copies: impl Iterator<Item = io::Result<Properties>>) -> Option<Properties> {
    copies.flatten().min_by_key(|copy| copy.acl().is_none())
}

fn attributes_in(properties: &Properties, column: Column) -> Vec<(Vec<u8>, Vec<u8>)> {
    let chosen = properties.attributes.iter().filter(|(name, _)| Column::of_attribute(name) == column);
    chosen.map(|(name, value)| (name.clone(), value.clone())).collect()
}

/// The setuid and setgid bits that the manifest or the old file has together with this same user or group.
fn justified_bits(owner: Option<(u32, u32)>, known: [&Metadata; 2]) -> u16 {
    let justified = |metadata: &Metadata| {
        let ((user, group), (its_user, its_group)) = owner.zip(metadata.owner)?;
        let matching =
            if user == its_user { SETUID } else { 0 } | if group == its_group { SETGID } else { 0 };
        Some(metadata.mode? & matching)
    };
    known.into_iter().filter_map(justified).fold(0, |all, bits| all | bits)
}
