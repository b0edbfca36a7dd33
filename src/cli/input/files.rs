//! Opens the files that the command reads for the library, and remembers them so that no output replaces one.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::stdin::{self, is_dash};
use crate::cli::failure::{Failure, Result};
use crate::cli::output::{CommandWarning, Console};
use crate::cli::process;

static USED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Opens a file, or standard input for `-`, and gives it to `read`. `what` it is, such as "key file", goes
/// into the error if it cannot be opened. Every error names the `path`.
pub fn read<T, E: Into<Failure>>(
    path: &Path,
    what: &str,
    read: impl FnOnce(File) -> Result<T, E>,
) -> Result<T> {
    note_use(path);
    let outcome = match if is_dash(path) { process::stdin() } else { File::open(path) } {
        Ok(file) => read(file).map_err(Into::into),
        Err(error) => Err(Failure::io(format_args!("cannot open the {what}"), error)),
    };
    outcome.map_err(|failure| failure.about_file(path))
}

pub fn open(path: &Path, what: &str) -> Result<File> {
    read(path, what, Ok::<_, Failure>)
}

/// Standard input, as content to hash.
pub fn stream() -> Result<File> {
    note_use(Path::new("-"));
    process::stdin_for_content().map_err(|error| Failure::io("cannot read standard input", error))
}

/// Opens the FILE of `--archive`.
pub fn archive(path: &Path) -> Result<brwsum::Archive<'static>> {
    stdin::claim_if_named(path, "the archive")?;
    Ok(if is_dash(path) { brwsum::Archive::stdin() } else { brwsum::Archive::open(path) }?)
}

/// `file` is open at `path`, and holds a secret of this `kind`.
pub fn warn_if_readable(file: &File, path: &Path, kind: &str, console: &Console) {
    if !is_dash(path) && process::others_can_read(file) {
        console.warn(CommandWarning::ReadableSecret(kind, path));
    }
}

pub fn note_use(path: &Path) {
    USED.lock().unwrap_or_else(PoisonError::into_inner).push(stdin::as_file(path));
}

pub fn used() -> Vec<PathBuf> {
    USED.lock().unwrap_or_else(PoisonError::into_inner).clone()
}
