//! Changes to the names in an open directory. None of them follows a link.

use std::fs::File;
use std::io;
use std::os::unix::fs::fchown;

use rustix::fs::{self, AtFlags, Gid, Mode, OFlags, Uid};

use super::{Dir, stat_file, sync};
use crate::sys::{Follow, Time, if_supported, retry};

impl Dir {
    /// Creates a file that must not exist yet, to be written and read. The umask applies to `mode`.
    pub fn create_file(&self, name: &[u8], mode: u16) -> io::Result<File> {
        let flags = OFlags::RDWR | OFlags::CREATE | OFlags::EXCL | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        Ok(retry(|| fs::openat(self.fd(), name, flags, to_mode(mode)))?.into())
    }

    /// The umask applies to `mode`.
    pub fn create_directory(&self, name: &[u8], mode: u16) -> io::Result<()> {
        retry(|| fs::mkdirat(self.fd(), name, to_mode(mode)))
    }

    pub fn create_link(&self, name: &[u8], target: &[u8]) -> io::Result<()> {
        retry(|| fs::symlinkat(target, self.fd(), name))
    }

    /// Opens a file to read it, and to set its owner, mode and times.
    pub fn open_for_metadata(&self, name: &[u8]) -> io::Result<File> {
        self.open_file(name, Follow::No)
    }

    pub fn set_link_owner(&self, name: &[u8], (user, group): (u32, u32)) -> io::Result<()> {
        let (user, group) = (Uid::from_raw_unchecked(user), Gid::from_raw_unchecked(group));
        retry(|| fs::chownat(self.fd(), name, Some(user), Some(group), AtFlags::SYMLINK_NOFOLLOW))
    }

    pub fn set_link_time(&self, name: &[u8], (seconds, nanos): Time) -> io::Result<()> {
        let time = fs::Timespec { tv_sec: seconds, tv_nsec: nanos as _ };
        let times = fs::Timestamps { last_access: time, last_modification: time };
        retry(|| fs::utimensat(self.fd(), name, &times, AtFlags::SYMLINK_NOFOLLOW))
    }

    /// Gives what is at `name` a second name, which must be free.
    pub fn hard_link(&self, name: &[u8], other: &Self, new_name: &[u8]) -> io::Result<()> {
        retry(|| fs::linkat(self.fd(), name, other.fd(), new_name, AtFlags::empty()))
    }

    pub fn rename_over(&self, from: &[u8], to: &[u8]) -> io::Result<()> {
        retry(|| fs::renameat(self.fd(), from, self.fd(), to))
    }

    /// Renames in one step unless `to` exists. Many file systems [do not support](super::is_unsupported) that.
    #[cfg(any(target_os = "linux", target_vendor = "apple"))]
    pub fn rename_new(&self, from: &[u8], to: &[u8]) -> io::Result<()> {
        retry(|| fs::renameat_with(self.fd(), from, self.fd(), to, fs::RenameFlags::NOREPLACE))
    }

    #[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
    pub fn rename_new(&self, _from: &[u8], _to: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Swaps two names in one step. Many file systems do not support that either.
    #[cfg(any(target_os = "linux", target_vendor = "apple"))]
    pub fn exchange(&self, name: &[u8], other: &[u8]) -> io::Result<()> {
        retry(|| fs::renameat_with(self.fd(), name, self.fd(), other, fs::RenameFlags::EXCHANGE))
    }

    #[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
    pub fn exchange(&self, _name: &[u8], _other: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Removes anything but a directory.
    pub fn remove(&self, name: &[u8]) -> io::Result<()> {
        retry(|| fs::unlinkat(self.fd(), name, AtFlags::empty()))
    }

    /// Makes the changes of names durable, where the file system and permissions allow.
    pub fn sync(&self) -> io::Result<()> {
        match self.open_file(b".", Follow::No).and_then(|directory| sync(&directory)) {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(()),
            result => if_supported(result),
        }
    }
}

/// Sets the user and the group. If that fails, the group alone may still have been set.
///
/// Some file systems refuse any chown or chmod, so neither is called without need.
pub(crate) fn set_owner(file: &File, (user, group): (u32, u32)) -> io::Result<()> {
    if stat_file(file)?.owner == Some((user, group)) {
        return Ok(());
    }
    let chown = |user| retry(|| fchown(file, user, Some(group)));
    chown(Some(user)).inspect_err(|_| drop(chown(None)))
}

pub(crate) fn set_mode(file: &File, mode: u16) -> io::Result<()> {
    if stat_file(file)?.mode == Some(mode) { Ok(()) } else { retry(|| fs::fchmod(file, to_mode(mode))) }
}

fn to_mode(mode: u16) -> Mode {
    Mode::from_raw_mode(mode as fs::RawMode)
}
