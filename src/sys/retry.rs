//! Repeats a system call that a signal interrupted.

use std::io;

/// Calls `call` until it gives anything but EINTR, which network and FUSE file systems can return
/// from any call. `std` does this itself only to open, sync, chmod, `write_all` and `read_to_end`.
pub(crate) fn retry<T, E: Into<io::Error>>(mut call: impl FnMut() -> Result<T, E>) -> io::Result<T> {
    loop {
        match call().map_err(Into::into) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}
