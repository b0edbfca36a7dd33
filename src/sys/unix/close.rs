//! Closes a file and reports the error, which dropping a `File` ignores.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::fd::IntoRawFd;

use crate::sys::retry;

/// A network file system may send the data, and learn of a full disk or quota, only now.
pub(crate) fn close(file: File) -> io::Result<()> {
    // An interrupted close cannot be repeated, since the descriptor is gone. But Linux flushes on
    // the close of any copy. Other systems wait for the last one.
    retry(|| close_once(file.try_clone()?))?;
    match close_once(file) {
        Err(error) if error.kind() == io::ErrorKind::Interrupted => Ok(()),
        result => result,
    }
}

fn close_once(file: File) -> io::Result<()> {
    // SAFETY: `into_raw_fd` gives up an open descriptor, so nothing else uses or closes it.
    if unsafe { libc::close(file.into_raw_fd()) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
