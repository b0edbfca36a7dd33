//! Maps one window of a file.

#![allow(unsafe_code)]

use std::fs::File;

use crate::sys;

pub(super) enum Mapped {
    /// `read` saw the file's bytes.
    Whole,
    /// `read` saw zeros for some: the file shrank, or has a bad sector.
    Torn,
    /// The file cannot be mapped, and `read` was not called.
    Refused,
}

/// Readies the process for mapping, and says whether it may go ahead.
pub(super) fn prepare() -> bool {
    sys::catch_bus_errors()
}

/// Calls `read`, on this thread, with `len` bytes of `file` from `offset`. [`prepare`] comes first.
pub(super) fn window(file: &File, offset: u64, len: usize, read: impl FnOnce(&[u8])) -> Mapped {
    // SAFETY: another process can change or cut the file under this slice, which Rust's rules do
    // not foresee. The hash code takes its bytes as numbers only: no branch, index or length comes
    // from them, so the worst outcome is a wrong digest. The caller discards that, having been
    // told `Torn` or having found the file's times changed. `guarded` survives a lost page.
    match unsafe { memmap2::MmapOptions::new().offset(offset).len(len).map(file) } {
        Ok(mapped) if sys::guarded(&mapped, read) => Mapped::Whole,
        Ok(_) => Mapped::Torn,
        Err(_) => Mapped::Refused,
    }
}
