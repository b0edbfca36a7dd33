//! What other systems do in place of the calls in `linux.rs`.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::Cached;

pub(crate) fn read_cached(_file: &File, _buffer: &mut [u8], _offset: u64) -> Cached {
    Cached::Unknown
}

pub(crate) fn expect_forward_reads(_file: &File) {}

pub(crate) fn is_rotational(_device: u64) -> bool {
    false
}

pub(crate) fn widen_pipe(_pipe: &File) {}

pub(crate) fn create_unnamed(_directory: &Path, _mode: u32) -> Option<File> {
    None
}

pub(crate) fn ensure_room(_file: &File) -> io::Result<()> {
    Ok(())
}

pub(crate) fn give_name(_file: &File, _path: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(target_vendor = "apple")]
pub(crate) fn path_of(file: &File) -> Option<PathBuf> {
    super::os_string(super::retry(|| rustix::fs::getpath(file)).ok()?.into_bytes()).map(PathBuf::from)
}

#[cfg(not(target_vendor = "apple"))]
pub(crate) fn path_of(_file: &File) -> Option<PathBuf> {
    None
}

pub(crate) fn is_generated(_file: &File) -> bool {
    false
}
