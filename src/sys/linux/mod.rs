//! What only Linux offers. `not_linux.rs` has what other systems do in its place.

mod attributes;
mod closer;
mod lock;

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

pub(crate) use attributes::*;
pub(crate) use closer::Closer;
pub(crate) use lock::try_lock;
use rustix::fs::{AtFlags, CWD, FallocateFlags, Mode, OFlags};
use rustix::io::{Errno, retry_on_intr};

use super::{Dir, retry};

/// Gives this thread its own copy of its unchanged credentials. Each open file counts as a use of them, so
/// threads that share a copy wait for its cache line at every open and close.
pub(crate) fn unshare_credentials() {
    let _ = rustix::thread::get_keep_capabilities().and_then(rustix::thread::set_keep_capabilities);
}

/// Asks for huge pages wherever one fits into `memory`, which saves most of its page faults.
#[allow(unsafe_code)]
pub(crate) fn prefer_huge_pages(memory: &mut [u8]) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = memory.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
    if let Some(aligned) = memory.get_mut(skipped..).filter(|aligned| aligned.len() >= HUGE_PAGE) {
        let len = aligned.len() - aligned.len() % HUGE_PAGE;
        // SAFETY: the range is within `memory`, and this advice changes none of its bytes.
        unsafe { libc::madvise(aligned.as_mut_ptr().cast(), len, libc::MADV_HUGEPAGE) };
    }
}

/// Drops the pages of a mapped file first. Unmapping them would keep other threads from mapping meanwhile.
#[allow(unsafe_code)]
pub(crate) fn unmap(mapped: memmap2::Mmap) {
    // SAFETY: this function owns the mapping, so nothing borrows its bytes, and they are never read again.
    let _ = unsafe { mapped.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
}

/// Lets a pipe hold more, so that its writer and reader take fewer turns.
pub(crate) fn widen_pipe(pipe: &File) {
    const SIZE: usize = 1 << 20;
    if rustix::pipe::fcntl_getpipe_size(pipe).is_ok_and(|size| size < SIZE) {
        let _ = rustix::pipe::fcntl_setpipe_size(pipe, SIZE);
    }
}

/// A file in `directory` that has no name, and vanishes unless [`give_name`] gives it one.
pub(crate) fn create_unnamed(directory: &Dir, mode: u16) -> Option<File> {
    let (flags, mode) = (OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC, Mode::from_raw_mode(mode.into()));
    let file = File::from(retry(|| rustix::fs::openat(directory.fd(), ".", flags, mode)).ok()?);
    super::stat_path(Path::new(&in_proc(&file))).is_ok().then_some(file)
}

/// Fails if the disk or the user's quota is known to have no room for a first byte of `file`.
pub(crate) fn ensure_room(file: &File) -> io::Result<()> {
    match retry_on_intr(|| rustix::fs::fallocate(file, FallocateFlags::empty(), 0, 1)) {
        Err(error @ (Errno::NOSPC | Errno::DQUOT)) => Err(error.into()),
        _ => Ok(()),
    }
}

pub(crate) const CAN_SYNC_FILE_SYSTEM: bool = true;

/// Writes out all files on the file system of `file`. It fails if any write has failed since `file` was opened.
pub(crate) fn sync_file_system(file: &File) -> io::Result<()> {
    retry(|| rustix::fs::syncfs(file))
}

/// Starts to write `file` out, so that a later sync has less to wait for. That sync reports any error.
#[allow(unsafe_code)]
pub(crate) fn start_writing_out(file: &File) {
    // SAFETY: the call takes only numbers, and the descriptor is open.
    unsafe { libc::sync_file_range(file.as_raw_fd(), 0, 0, libc::SYNC_FILE_RANGE_WRITE) };
}

/// Fails if `name` exists.
pub(crate) fn give_name(file: &File, directory: &Dir, name: &[u8]) -> io::Result<()> {
    retry(|| rustix::fs::linkat(CWD, in_proc(file), directory.fd(), name, AtFlags::SYMLINK_FOLLOW))
}

/// The name under which `file` was opened.
pub(crate) fn path_of(file: &File) -> Option<PathBuf> {
    retry(|| std::fs::read_link(in_proc(file))).ok()
}

/// Linux has no call that tells how a directory spells a name.
pub(crate) fn stored_name(_path: &Path) -> Option<std::ffi::OsString> {
    None
}

fn in_proc(file: &File) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}
