//! Opens the MANIFEST argument.

use std::io;
use std::path::{Path, PathBuf};

use brwsum::{ErrorKind, Input, Kdf};

use super::console::Console;
use super::failure::{Failure, Result, shown};
use super::stdin::{Stdin, is_dash};

pub(super) fn open(path: &Path, stdin: &mut Stdin) -> Result<Input<'static>> {
    open_as(path, "the manifest", stdin)
}

/// `role` tells one manifest of a command from another.
pub(super) fn open_as(path: &Path, role: &'static str, stdin: &mut Stdin) -> Result<Input<'static>> {
    stdin.claim_if_named(path, role)?;
    let input = if is_dash(path) { Input::stdin() } else { Input::open(path) };
    input.map_err(|error| explain(error, path))
}

/// If `path` is no manifest and `path.brwsum` lies beside it, points to that.
pub(super) fn explain(error: brwsum::Error, path: &Path) -> Failure {
    let is_unusable = matches!(error.kind(), ErrorKind::Usage | ErrorKind::Io(_) | ErrorKind::Damaged);
    let mut beside: PathBuf = path.components().collect();
    beside.as_mut_os_string().push(".brwsum");
    if is_unusable && error.path() == Some(path) && beside.is_file() {
        return Failure::from(error).with_advice(format_args!("did you mean {}?", shown(beside)));
    }
    error.into()
}

/// The `kdf` line of a manifest that will be opened again by its path.
pub(super) fn peek_kdf(path: &Path) -> Result<Option<Kdf>> {
    // Opening a pipe could block, or use up what is in it.
    if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return Ok(None);
    }
    Input::open(path).and_then(|mut input| input.peek_kdf()).map_err(|error| explain(error, path))
}

/// Calls `run` with `no_wait` set. If another run holds the manifest, says so, and calls it without.
pub(super) fn when_free<T>(
    path: &Path,
    console: &Console,
    mut run: impl FnMut(bool) -> Result<T, brwsum::Error>,
) -> Result<T, brwsum::Error> {
    // A failed write of the results can have the same kind, but names no file.
    let is_busy = |error: &brwsum::Error| {
        error.kind() == ErrorKind::Io(io::ErrorKind::WouldBlock) && error.path().is_some()
    };
    console.bar.show_during(|| match run(true) {
        Err(error) if is_busy(&error) => {
            console.note(format_args!("waiting for another update of {} to end", shown(path)));
            run(false)
        }
        outcome => outcome,
    })
}
