//! Asking the page cache of macOS and the BSDs, and getting past it.
//!
//! There are no direct reads: `F_NOCACHE` still serves what is already cached. So files are evicted.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;

pub(crate) use super::read_at as read_direct_at;
use super::{DiskLayout, Eviction, Storage, has_cached_pages, retry, stat_file};

/// Whether the page cache has the byte at `offset`. A share is not asked, so it is never mapped.
pub(crate) fn is_cached(file: &File, offset: u64) -> Option<bool> {
    const LARGEST_PAGE: u64 = 16 << 10;
    let page = offset - offset % LARGEST_PAGE;
    if storage_of(file).is_remote() { None } else { has_cached_pages(file, page..page + 1) }
}

pub(crate) fn expect_forward_reads(_file: &File) {}

pub(crate) fn read_ahead(_file: &File, _offset: u64, _len: u64) {}

pub(crate) fn storage_of(file: &File) -> Storage {
    let Ok(found) = retry(|| rustix::fs::fstatfs(file)) else { return Storage::Other };
    let name = found.f_fstypename.map(|letter| letter as u8);
    match &*String::from_utf8_lossy(&name) {
        name if name.contains("fuse") => Storage::UserSpace,
        name if name.starts_with("zfs") => Storage::Zfs,
        name if name.starts_with("tmpfs") => Storage::Memory,
        _ if found.f_flags as u64 & libc::MNT_LOCAL as u64 == 0 => Storage::Network,
        _ => Storage::Other,
    }
}

pub(crate) fn promises_direct_reads(_file: &File) -> Option<bool> {
    Some(false)
}

pub(crate) fn set_direct(_file: &File, _direct: bool) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// A compressed file's bytes lie in one of its attributes, which eviction does not reach.
pub(crate) fn layout_of(_file: &File) -> DiskLayout {
    #[cfg(target_vendor = "apple")]
    if retry(|| rustix::fs::fstat(_file)).is_ok_and(|stat| stat.st_flags & libc::UF_COMPRESSED != 0) {
        return DiskLayout::Inline;
    }
    DiskLayout::Blocks
}

/// Writes the file out and drops it from the page cache. The system does not promise that, so pages that
/// stay are no error.
pub(crate) fn evict(file: &File, size: u64) -> io::Result<Eviction> {
    forget(file, size);
    Ok(if has_cached_pages(file, 0..size) == Some(false) { Eviction::Gone } else { Eviction::Unconfirmed })
}

/// Drops the first `len` bytes of the file from the page cache, or with 0 all of them.
pub(crate) fn forget(file: &File, len: u64) {
    let len = if len == 0 { stat_file(file).map_or(0, |stat| stat.size) } else { len };
    // SAFETY: the mapping is never read, so it does not matter what becomes of the file.
    let Ok(map) = (unsafe { memmap2::MmapOptions::new().len(len as usize).map(file) }) else { return };
    // SAFETY: the range is mapped and starts at a page. `MS_SYNC` writes changes out before they are dropped.
    unsafe { libc::msync(map.as_ptr().cast_mut().cast(), map.len(), libc::MS_SYNC | libc::MS_INVALIDATE) };
}
