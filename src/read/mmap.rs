//! Maps one window of a file.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::ops::Range;

use crate::sys;

/// Linux maps at least this much of a cached file at each page fault.
const MAPPED_AT_A_FAULT: usize = 64 << 10;

/// Proof that the process survives a mapped file that shrinks.
#[derive(Clone, Copy)]
pub(super) struct MmapSupport(());

impl MmapSupport {
    pub fn new() -> Option<Self> {
        sys::catch_bus_errors().then_some(Self(()))
    }

    /// Calls `read` with the bytes in `range`, on this thread. `None` if the file cannot be mapped.
    /// `UnexpectedEof` means that `read` saw zeros for some bytes: the file shrank, or has a bad sector.
    pub fn read(self, file: &File, range: Range<u64>, read: impl FnOnce(&[u8])) -> Option<io::Result<()>> {
        let mut options = memmap2::MmapOptions::new();
        options.offset(range.start).len((range.end - range.start) as usize);
        // SAFETY: another process can change or cut the file under this mapping, which Rust's rules
        // do not foresee. The hash code takes its bytes as numbers only: no branch, index or length
        // comes from them, so the worst outcome is a wrong digest. The caller discards that, having
        // got an error from here or found the file's times changed. `guarded` survives a lost page.
        let window = unsafe { options.map(file) }.ok()?;
        let outcome = sys::guarded(&window, |bytes| {
            // The faults come first, since the processor does not prefetch from a page that is not mapped yet.
            bytes.iter().step_by(MAPPED_AT_A_FAULT).for_each(|&byte| _ = std::hint::black_box(byte));
            read(bytes)
        });
        sys::unmap(window);
        Some(outcome.ok_or_else(|| io::ErrorKind::UnexpectedEof.into()))
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_cut_under_its_window_is_an_error_and_no_crash() {
        let file = tempfile::tempfile().unwrap();
        for (len_while_read, whole) in [(1 << 20, true), (5000, false), (1 << 20, true)] {
            file.set_len(1 << 20).unwrap();
            let outcome = MmapSupport::new().unwrap().read(&file, 100..1 << 20, |bytes| {
                file.set_len(len_while_read).unwrap();
                std::hint::black_box(blake3::hash(bytes));
            });
            assert_eq!(outcome.unwrap().is_ok(), whole);
        }
    }
}
