//! What only Linux offers. `not_linux.rs` has what other systems do in its place.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, FallocateFlags, Mode, OFlags};
use rustix::io::{Errno, ReadWriteFlags, retry_on_intr};

use super::{Cached, retry};

/// Reads what the page cache has at `offset`.
pub(crate) fn read_cached(file: &File, buffer: &mut [u8], offset: u64) -> Cached {
    let buffers = &mut [io::IoSliceMut::new(buffer)];
    match retry_on_intr(|| rustix::io::preadv2(file, buffers, offset, ReadWriteFlags::NOWAIT)) {
        // Some kernels give 0 for a miss, so only a plain read may declare the end of a file.
        Ok(0) | Err(Errno::AGAIN) => Cached::Miss,
        Ok(count) => Cached::Read(count),
        Err(_) => Cached::Unknown,
    }
}

/// Asks for more read-ahead.
pub(crate) fn expect_forward_reads(file: &File) {
    let _ = rustix::fs::fadvise(file, 0, None, rustix::fs::Advice::Sequential);
}

pub(crate) fn is_rotational(device: u64) -> bool {
    let at = format!("/sys/dev/block/{}:{}", rustix::fs::major(device), rustix::fs::minor(device));
    // A partition has no queue of its own.
    let flag =
        ["queue", "../queue"].iter().find_map(|queue| std::fs::read(format!("{at}/{queue}/rotational")).ok());
    flag.is_some_and(|flag| flag.starts_with(b"1"))
}

/// Lets a pipe hold more, so that its writer and reader take fewer turns.
pub(crate) fn widen_pipe(pipe: &File) {
    const SIZE: usize = 1 << 20;
    if rustix::pipe::fcntl_getpipe_size(pipe).is_ok_and(|size| size < SIZE) {
        let _ = rustix::pipe::fcntl_setpipe_size(pipe, SIZE);
    }
}

/// A file in `directory` that has no name, and vanishes unless [`give_name`] gives it one.
pub(crate) fn create_unnamed(directory: &Path, mode: u32) -> Option<File> {
    let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
    let file = File::from(retry(|| rustix::fs::open(directory, flags, Mode::from_raw_mode(mode))).ok()?);
    super::stat_path(Path::new(&in_proc(&file))).is_ok().then_some(file)
}

/// Fails if the disk or the user's quota is known to have no room for a first byte of `file`.
pub(crate) fn ensure_room(file: &File) -> io::Result<()> {
    match retry_on_intr(|| rustix::fs::fallocate(file, FallocateFlags::empty(), 0, 1)) {
        Err(error @ (Errno::NOSPC | Errno::DQUOT)) => Err(error.into()),
        _ => Ok(()),
    }
}

/// Fails if `path` exists.
pub(crate) fn give_name(file: &File, path: &Path) -> io::Result<()> {
    retry(|| rustix::fs::linkat(CWD, in_proc(file), CWD, path, AtFlags::SYMLINK_FOLLOW))
}

/// The name under which `file` was opened.
pub(crate) fn path_of(file: &File) -> Option<PathBuf> {
    retry(|| std::fs::read_link(in_proc(file))).ok()
}

fn in_proc(file: &File) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}

/// Whether `file` is made up as it is read, as in `/proc` and `/sys`, so that its size means nothing.
pub(crate) fn is_generated(file: &File) -> bool {
    const FUSE: rustix::fs::FsWord = 0x6573_5546;
    // Such a file system has no blocks. Nor has one in user space that does not report them.
    retry(|| rustix::fs::fstatfs(file)).is_ok_and(|found| found.f_blocks == 0 && found.f_type != FUSE)
}
