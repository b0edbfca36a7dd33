//! The standard streams, limits and signals of this process.

use std::fs::File;
use std::io;
use std::os::windows::io::AsHandle;
use std::path::Path;

use crate::sys::CpuUsage;

/// Windows does not count how often threads wait.
pub(crate) fn usage() -> Option<CpuUsage> {
    None
}

pub(crate) fn address_space_limit() -> usize {
    usize::MAX
}

pub(crate) fn open_file_limit() -> usize {
    usize::MAX
}

pub(crate) fn stdin() -> io::Result<File> {
    Ok(io::stdin().as_handle().try_clone_to_owned()?.into())
}

pub(crate) fn stdout() -> io::Result<File> {
    Ok(io::stdout().as_handle().try_clone_to_owned()?.into())
}

/// Windows has no name for standard input, so a list of checksums from there goes by that of Unix.
pub(crate) fn descriptor_named(path: &Path) -> Option<usize> {
    (path.as_os_str() == "/dev/stdin").then_some(0)
}

/// A bad sector under a mapping would end the process, so nothing is mapped.
pub(crate) fn catch_bus_errors() -> bool {
    false
}

pub(crate) fn guarded<T>(_mapped: &memmap2::Mmap, _read: impl FnOnce(&[u8]) -> T) -> Option<T> {
    unreachable!("nothing is mapped on Windows")
}

/// Windows cannot hold Ctrl-C back, so it may leave a temporary file.
pub(crate) struct HeldInterrupts;

pub(crate) fn hold_interrupts() -> HeldInterrupts {
    HeldInterrupts
}

/// Who may write to a file is not looked at here.
pub(crate) fn is_only_ours(_file: &std::fs::File) -> bool {
    true
}
