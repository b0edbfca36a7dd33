//! What other systems do in place of the calls in `linux/`.

use std::fs::File;
use std::io;
use std::path::Path;

use super::{Dir, Follow};

/// Takes an exclusive lock, which ends when the file is closed.
#[cfg(unix)]
pub(crate) fn try_lock(file: &File) -> Result<(), std::fs::TryLockError> {
    file.try_lock()
}

/// Closes each file at once.
#[derive(Default)]
pub(crate) struct Closer(());

impl Closer {
    pub const MOST_WAITING: usize = 0;

    pub fn close(&self, _file: File) {}
}

pub(crate) fn unshare_credentials() {}

pub(crate) fn prefer_huge_pages(_memory: &mut [u8]) {}

pub(crate) fn unmap(_mapped: memmap2::Mmap) {}

pub(crate) fn widen_pipe(_pipe: &File) {}

pub(crate) fn ensure_room(_file: &File) -> io::Result<()> {
    Ok(())
}

pub(crate) fn create_unnamed(_directory: &Dir, _mode: u16) -> Option<File> {
    None
}

pub(crate) const CAN_SYNC_FILE_SYSTEM: bool = false;

pub(crate) fn sync_file_system(_file: &File) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn start_writing_out(_file: &File) {}

pub(crate) fn give_name(_file: &File, _directory: &Dir, _name: &[u8]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) const CAN_READ_ATTRIBUTES: bool = false;

pub(crate) fn read_attributes(
    _directory: &Dir,
    _name: &[u8],
    _follow: Follow,
    _wanted: impl Fn(&[u8]) -> bool,
) -> io::Result<Vec<(Vec<u8>, Vec<u8>)>> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn attribute_names(_file: &File) -> io::Result<Vec<Vec<u8>>> {
    Ok(Vec::new())
}

pub(crate) fn attribute(_file: &File, _name: &[u8]) -> io::Result<Vec<u8>> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn set_attribute(_file: &File, _name: &[u8], value: Option<&[u8]>) -> io::Result<()> {
    value.map_or(Ok(()), |_| Err(io::ErrorKind::Unsupported.into()))
}

#[cfg(unix)]
pub(crate) fn flags_of(_file: &File) -> u32 {
    0
}

#[cfg(unix)]
pub(crate) fn set_flags(_file: &File, _flags: u32) -> io::Result<()> {
    Ok(())
}

#[cfg(target_vendor = "apple")]
pub(crate) fn path_of(file: &File) -> Option<std::path::PathBuf> {
    super::os_string(super::retry(|| rustix::fs::getpath(file)).ok()?.into_bytes()).map(Into::into)
}

#[cfg(all(unix, not(target_vendor = "apple")))]
pub(crate) fn path_of(_file: &File) -> Option<std::path::PathBuf> {
    None
}

/// How the directory spells the last name of `path`, if a file is there. It may differ in case.
pub(crate) fn stored_name(path: &Path) -> Option<std::ffi::OsString> {
    super::canonicalize(path).ok()?.file_name().map(Into::into)
}
