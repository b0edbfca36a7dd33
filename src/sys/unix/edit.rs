//! Changes to the names in an open directory. None of them follows a link.

use std::fs::{File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;

use rustix::fs::{self, AtFlags, Gid, Mode, OFlags, Uid};

use super::{Dir, is_unsupported, sync};
use crate::sys::{Follow, retry};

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

    pub fn set_link_owner(&self, name: &[u8], (user, group): (u32, u32)) -> io::Result<()> {
        let (user, group) = (Uid::from_raw_unchecked(user), Gid::from_raw_unchecked(group));
        retry(|| fs::chownat(self.fd(), name, Some(user), Some(group), AtFlags::SYMLINK_NOFOLLOW))
    }

    /// Gives what is at `name` a second name, which must be free.
    pub fn hard_link(&self, name: &[u8], other: &Self, new_name: &[u8]) -> io::Result<()> {
        retry(|| fs::linkat(self.fd(), name, other.fd(), new_name, AtFlags::empty()))
    }

    pub fn rename_over(&self, from: &[u8], to: &[u8]) -> io::Result<()> {
        retry(|| fs::renameat(self.fd(), from, self.fd(), to))
    }

    /// Renames in one step unless `to` exists. Many file systems [do not support](is_unsupported) that.
    #[cfg(any(target_os = "linux", target_vendor = "apple"))]
    pub fn rename_new(&self, from: &[u8], to: &[u8]) -> io::Result<()> {
        retry(|| fs::renameat_with(self.fd(), from, self.fd(), to, fs::RenameFlags::NOREPLACE))
    }

    #[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
    pub fn rename_new(&self, _from: &[u8], _to: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Removes anything but a directory.
    pub fn remove(&self, name: &[u8]) -> io::Result<()> {
        retry(|| fs::unlinkat(self.fd(), name, AtFlags::empty()))
    }

    /// Makes the changes of names durable, where the file system and permissions allow.
    pub fn sync(&self) -> io::Result<()> {
        match self.open_file(b".", Follow::No).and_then(|directory| sync(&directory)) {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied || is_unsupported(&error) => Ok(()),
            result => result,
        }
    }
}

/// Sets the group, and the user if one is given.
pub(crate) fn set_owner(file: &File, user: Option<u32>, group: u32) -> io::Result<()> {
    retry(|| std::os::unix::fs::fchown(file, user, Some(group)))
}

pub(crate) fn set_mode(file: &File, mode: u16) -> io::Result<()> {
    file.set_permissions(Permissions::from_mode(mode.into()))
}

fn to_mode(mode: u16) -> Mode {
    Mode::from_raw_mode(mode as fs::RawMode)
}
