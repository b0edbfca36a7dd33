//! Getting past the cache of Windows, which can be neither asked nor emptied.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::windows::fs::MetadataExt;
use std::os::windows::io::AsRawHandle;
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::ERROR_HANDLE_EOF;
use windows_sys::Win32::Storage::FileSystem::{
    FILE_ATTRIBUTE_COMPRESSED, FILE_FLAG_NO_BUFFERING, FILE_SHARE_WRITE,
};
use windows_sys::Win32::System::IO::DeviceIoControl;
use windows_sys::Win32::System::Ioctl::{FSCTL_GET_RETRIEVAL_POINTERS, RETRIEVAL_POINTERS_BUFFER};

use super::{DiskLayout, Eviction, Storage, read_at, reopen};

pub(crate) fn is_cached(_file: &File, _offset: u64) -> Option<bool> {
    None
}

pub(crate) fn expect_forward_reads(_file: &File) {}

pub(crate) fn read_ahead(_file: &File, _offset: u64, _len: u64) {}

pub(crate) fn storage_of(_file: &File) -> Storage {
    Storage::Other
}

pub(crate) fn promises_direct_reads(_file: &File) -> Option<bool> {
    None
}

/// An open handle cannot be switched, so [`read_direct_at`] opens its own.
pub(crate) fn set_direct(_file: &File, _direct: bool) -> io::Result<()> {
    Ok(())
}

/// Each read has its own handle, since the reads of one handle take turns. `Unsupported` if the file cannot
/// be opened for direct reads.
pub(crate) fn read_direct_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    let direct = reopen(file, FILE_SHARE_WRITE, FILE_FLAG_NO_BUFFERING);
    read_at(&direct.map_err(|error| io::Error::new(io::ErrorKind::Unsupported, error))?, buffer, offset)
}

/// NTFS keeps a small file in its table of files. Then the file has no extent.
pub(crate) fn layout_of(file: &File) -> DiskLayout {
    let (first_cluster, mut extents, mut filled) = (0i64, RETRIEVAL_POINTERS_BUFFER::default(), 0);
    // SAFETY: the handle is open and synchronous, and each pointer is to a live local of the size given.
    let returned = unsafe {
        DeviceIoControl(
            file.as_raw_handle(),
            FSCTL_GET_RETRIEVAL_POINTERS,
            (&raw const first_cluster).cast(),
            size_of_val(&first_cluster) as u32,
            (&raw mut extents).cast(),
            size_of_val(&extents) as u32,
            &mut filled,
            null_mut(),
        )
    };
    if returned == 0 && io::Error::last_os_error().raw_os_error() == Some(ERROR_HANDLE_EOF as i32) {
        DiskLayout::Inline
    } else if file.metadata().is_ok_and(|found| found.file_attributes() & FILE_ATTRIBUTE_COMPRESSED != 0) {
        DiskLayout::Compressed
    } else {
        DiskLayout::Blocks
    }
}

pub(crate) fn evict(_file: &File, _size: u64) -> io::Result<Eviction> {
    Ok(Eviction::Unconfirmed)
}

pub(crate) fn forget(_file: &File, _len: u64) {}
