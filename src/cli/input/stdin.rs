//! Gives standard input to one reader at most.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::cli::failure::{Failure, Result};
use crate::cli::process;

/// What standard input is when it is one of the PATHs.
pub const CONTENT: &str = "a file's content";

/// What standard input is used as, in the words of a message.
static ROLE: OnceLock<&str> = OnceLock::new();

pub fn claim(role: &'static str) -> Result<()> {
    let taken = |role| format!("standard input cannot be both {} and {role}", ROLE.wait());
    ROLE.set(role).map_err(|role| Failure::usage(taken(role)))
}

/// Claims it if `path` is `-`, or a name such as `/dev/stdin`.
pub fn claim_if_named(path: &Path, role: &'static str) -> Result<()> {
    if is_dash(path) || process::is_name_of_stdin(path) { claim(role) } else { Ok(()) }
}

/// The same for each of several `paths`.
pub fn claim_if_among<'a>(paths: impl IntoIterator<Item = &'a PathBuf>, role: &'static str) -> Result<()> {
    paths.into_iter().try_for_each(|path| claim_if_named(path, role))
}

pub fn is_claimed() -> bool {
    ROLE.get().is_some()
}

/// For the `paths` of a `command` that cannot take `-`.
pub fn refuse<'a>(command: &str, paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    if paths.into_iter().any(|path| is_dash(path)) {
        let message = format!("{command} works on files, not on standard input; a file called - is ./-");
        return Err(Failure::usage(message));
    }
    Ok(())
}

pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// `path`, with a name that can be opened in the place of `-`.
pub fn as_file(path: &Path) -> PathBuf {
    if is_dash(path) { "/dev/stdin".into() } else { path.into() }
}
