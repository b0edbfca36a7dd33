//! Linux, macOS and other Unix systems.

use std::fs::{File, Metadata};
use std::io;
use std::os::fd::{AsFd, IntoRawFd};
use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::cli::failure::Result;

/// The shell has done that.
pub fn expand_wildcards(typed: Vec<PathBuf>, _directory: Option<&Path>) -> Result<Vec<PathBuf>> {
    Ok(typed)
}

/// Standard input without the buffer of `std`, which would keep a copy of a secret.
pub fn stdin() -> io::Result<File> {
    Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
}

/// Standard output without `std`, which takes a write to a bad descriptor for a success.
pub fn stdout() -> io::Result<File> {
    Ok(io::stdout().as_fd().try_clone_to_owned()?.into())
}

/// Closes a copy of standard output. On Linux that makes a network file system send the data, and
/// report a full disk or quota, which the close at the end of the process would hide.
#[allow(unsafe_code)]
pub fn confirm_stdout() -> io::Result<()> {
    retry(|| {
        let copy = stdout()?.into_raw_fd();
        // SAFETY: `into_raw_fd` gave up an open descriptor, so nothing else uses or closes it.
        if unsafe { libc::close(copy) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    })
}

/// Standard input as content to hash. A pipe is made larger, so that its two ends take fewer turns.
pub fn stdin_for_content() -> io::Result<File> {
    let stdin = stdin()?;
    #[cfg(target_os = "linux")]
    if rustix::pipe::fcntl_getpipe_size(&stdin).is_ok_and(|size| size < 1 << 20) {
        let _ = rustix::pipe::fcntl_setpipe_size(&stdin, 1 << 20);
    }
    Ok(stdin)
}

/// Whether standard input is a pipe with data in it.
pub fn stdin_has_data() -> bool {
    stdin().and_then(|stdin| metadata(&stdin)).is_ok_and(|metadata| metadata.file_type().is_fifo())
        && rustix::io::ioctl_fionread(io::stdin()).is_ok_and(|waiting| waiting > 0)
}

/// Whether there is a terminal to ask for a passphrase.
pub fn has_terminal() -> bool {
    File::open("/dev/tty").is_ok()
}

pub fn is_name_of_stdin(path: &Path) -> bool {
    is_name_of(path, "/dev/stdin", "fd/0")
}

pub fn is_name_of_stdout(path: &Path) -> bool {
    is_name_of(path, "/dev/stdout", "fd/1")
}

fn is_name_of(path: &Path, by_name: &str, by_number: &str) -> bool {
    path == Path::new(by_name)
        || path.ends_with(by_number) && (path.starts_with("/dev") || path.starts_with("/proc"))
}

/// Whether this is a regular file that its group or others may read.
pub fn others_can_read(file: &File) -> bool {
    metadata(file).is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o044 != 0)
}

fn metadata(file: &File) -> io::Result<Metadata> {
    retry(|| file.metadata())
}

/// Calls `call` again for as long as a signal interrupts it.
fn retry<T>(mut call: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match call() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

/// Keeps all signals away from the calling thread.
///
/// The library blocks interrupts on its own thread while a temporary file has a name. That only
/// delays them if no other thread takes them instead.
#[allow(unsafe_code)]
pub fn block_signals() {
    // SAFETY: a `sigset_t` is plain integers, and both calls get a pointer to a live local.
    unsafe {
        let mut all = std::mem::zeroed();
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_BLOCK, &all, std::ptr::null_mut());
    }
}
