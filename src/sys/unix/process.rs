//! The standard streams, limits, times and names of this process.

#![allow(unsafe_code)]

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::{Resource, getrlimit};

use crate::sys::CpuUsage;

/// Whether this user owns the file, and no other may write to it.
pub(crate) fn is_only_ours(file: &File) -> bool {
    use std::os::unix::fs::MetadataExt;
    let user = rustix::process::geteuid().as_raw();
    crate::sys::retry(|| file.metadata()).is_ok_and(|file| file.uid() == user && file.mode() & 0o022 == 0)
}

pub(crate) fn usage() -> Option<CpuUsage> {
    // SAFETY: a `rusage` is plain integers, and the call only writes to this live local.
    let totals = unsafe {
        let mut totals: libc::rusage = std::mem::zeroed();
        (libc::getrusage(libc::RUSAGE_SELF, &mut totals) == 0).then_some(totals)
    }?;
    let duration = |time: libc::timeval| {
        Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
    };
    Some(CpuUsage {
        processor: duration(totals.ru_utime) + duration(totals.ru_stime),
        waits: totals.ru_nvcsw as u64,
        preemptions: totals.ru_nivcsw as u64,
    })
}

pub(crate) fn open_file_limit() -> usize {
    getrlimit(Resource::Nofile).current.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX)
}

pub(crate) fn address_space_limit() -> usize {
    getrlimit(Resource::As).current.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX)
}

/// Standard input without the buffer of `std`.
pub(crate) fn stdin() -> io::Result<File> {
    Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
}

/// Standard output without `std`, which takes a write to a bad descriptor for a success.
pub(crate) fn stdout() -> io::Result<File> {
    Ok(io::stdout().as_fd().try_clone_to_owned()?.into())
}

/// The number of the open descriptor that `path` stands for, such as 1 for `/dev/stdout`.
pub(crate) fn descriptor_named(path: &Path) -> Option<usize> {
    if (path.starts_with("/dev") || path.starts_with("/proc")) && path.parent()?.ends_with("fd") {
        return path.file_name()?.to_str()?.parse().ok();
    }
    ["/dev/stdin", "/dev/stdout", "/dev/stderr"].iter().position(|name| path == Path::new(name))
}

/// A path as the bytes of a manifest. This fails only on Windows.
pub(crate) fn path_bytes(path: &Path) -> Result<Vec<u8>, PathBuf> {
    Ok(path.as_os_str().as_encoded_bytes().to_vec())
}

/// The reverse, if this system can have such a name.
pub(crate) fn os_string(bytes: Vec<u8>) -> Option<OsString> {
    Some(OsString::from_vec(bytes))
}
