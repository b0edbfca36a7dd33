//! Renames a file, with whatever calls the file system offers.

use std::fs;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::sys::{self, retry};

/// How long another process, such as a virus scanner, may keep the target open.
const PATIENCE: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(50);

/// Renames `from` to `to`, and fails if that exists.
pub(super) fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    match checked(from, to, || sys::rename_new(from, to)) {
        Err(error) if sys::is_unsupported(&error) => {}
        result => return result,
    }
    // File systems without hard links refuse them with all kinds of errors.
    if retry(|| fs::hard_link(from, to)).is_ok() {
        let _ = retry(|| fs::remove_file(from));
        return Ok(());
    }
    // Only an exclusive create is left, as on exFAT. An empty file reserves the name.
    drop(sys::create_new(to, 0o600)?);
    rename_over(from, to).inspect_err(|_| {
        if sys::stat_path(to).is_ok_and(|reserved| reserved.size == 0) {
            let _ = retry(|| fs::remove_file(to));
        }
    })
}

/// Renames `from` over `to`. If this fails, `to` may be gone.
///
/// Windows and SMB refuse while any process has `to` open. Linux's SMB client before 6.17 then
/// removes `to`, and still fails.
pub(super) fn rename_over(from: &Path, to: &Path) -> io::Result<()> {
    let start = Instant::now();
    loop {
        let Err(error) = checked(from, to, || sys::rename_over(from, to)) else { return Ok(()) };
        let may_pass = sys::is_in_use(&error) || sys::stat_path(to).is_err();
        if !may_pass || start.elapsed() > PATIENCE {
            return Err(error);
        }
        std::thread::sleep(PAUSE);
    }
}

/// Runs `call`, and takes it for a success if the file did move. A server may carry
/// out a request whose answer is lost, and then refuse its repetition.
fn checked(from: &Path, to: &Path, call: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    let identity = |path| sys::stat_path(path).ok().map(|stat| stat.version());
    let before = identity(from);
    let has_arrived = || before.is_some() && identity(to) == before && identity(from).is_none();
    retry(call).or_else(|error| if has_arrived() { Ok(()) } else { Err(error) })
}
