//! Changes to the names in a directory. None of them follows a link.

use std::fs::{self, File};
use std::io;
use std::os::windows::fs::{FileTypeExt, symlink_dir, symlink_file};
use std::path::Path;

use windows_sys::Win32::Foundation::GENERIC_READ;
use windows_sys::Win32::Storage::FileSystem::FILE_WRITE_ATTRIBUTES;

use super::Dir;
use super::files::rename_new;
use super::open::open;
use crate::sys::Follow;

impl Dir {
    /// The file inherits the permissions of its directory.
    pub fn create_file(&self, name: &[u8], _mode: u16) -> io::Result<File> {
        File::create_new(self.join(name)?)
    }

    pub fn create_directory(&self, name: &[u8], _mode: u16) -> io::Result<()> {
        fs::create_dir(self.join(name)?)
    }

    /// Windows has one kind of link for directories, and one for files.
    pub fn create_link(&self, name: &[u8], target: &[u8]) -> io::Result<()> {
        let target = str::from_utf8(target).map_err(|_| io::Error::other("the target is not Unicode"))?;
        match self.0.join(target).is_dir() {
            true => symlink_dir(target, self.join(name)?),
            false => symlink_file(target, self.join(name)?),
        }
    }

    /// Opens a file to read it, and to set its times.
    pub fn open_for_metadata(&self, name: &[u8]) -> io::Result<File> {
        open(&self.join(name)?, GENERIC_READ | FILE_WRITE_ATTRIBUTES, Follow::No)
    }

    pub fn set_link_owner(&self, _name: &[u8], _owner: (u32, u32)) -> io::Result<()> {
        Ok(())
    }

    pub fn set_link_time(&self, _name: &[u8], _time: crate::sys::Time) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn hard_link(&self, name: &[u8], other: &Self, new_name: &[u8]) -> io::Result<()> {
        fs::hard_link(self.join(name)?, other.join(new_name)?)
    }

    /// Replaces `to` even if that is read-only, as other systems do.
    pub fn rename_over(&self, from: &[u8], to: &[u8]) -> io::Result<()> {
        let (from, to) = (&self.join(from)?, &self.join(to)?);
        even_if_read_only(to, || fs::rename(from, to))
    }

    /// Renames in one step unless `to` exists.
    pub fn rename_new(&self, from: &[u8], to: &[u8]) -> io::Result<()> {
        rename_new(&self.join(from)?, &self.join(to)?)
    }

    /// Windows has no call that swaps two names.
    pub fn exchange(&self, _name: &[u8], _other: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Removes anything but a directory.
    pub fn remove(&self, name: &[u8]) -> io::Result<()> {
        let path = self.join(name)?;
        match path.symlink_metadata()?.file_type().is_symlink_dir() {
            true => fs::remove_dir(path),
            false => even_if_read_only(&path, || fs::remove_file(&path)),
        }
    }

    /// Windows has no such call.
    pub fn sync(&self) -> io::Result<()> {
        Ok(())
    }
}

/// Windows may refuse to `remove` a file that is read-only.
fn even_if_read_only(path: &Path, remove: impl Fn() -> io::Result<()>) -> io::Result<()> {
    let Err(refusal) = remove() else { return Ok(()) };
    let read_only = match path.symlink_metadata() {
        Ok(old) if old.is_file() && old.permissions().readonly() => old.permissions(),
        _ => return Err(refusal),
    };
    let mut writable = read_only.clone();
    #[allow(clippy::permissions_set_readonly_false, reason = "on Windows, this gives nobody new rights")]
    writable.set_readonly(false);
    fs::set_permissions(path, writable).map_err(|_| refusal)?;
    remove().inspect_err(|_| drop(fs::set_permissions(path, read_only)))
}

/// Files have no such owner here.
pub(crate) fn set_owner(_file: &File, _owner: (u32, u32)) -> io::Result<()> {
    Ok(())
}

/// Files have no mode here.
pub(crate) fn set_mode(_file: &File, _mode: u16) -> io::Result<()> {
    Ok(())
}
