//! Gives standard input to one reader at most.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::used;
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

/// Opens a file, or standard input for `-`.
pub fn open(path: &Path) -> io::Result<File> {
    used::note(path);
    if is_dash(path) { process::stdin() } else { File::open(path) }
}

pub fn content() -> Result<File> {
    used::note(Path::new("-"));
    process::stdin_for_content().map_err(|error| Failure::io("cannot read standard input", error))
}

/// Opens the FILE of `--archive`.
pub fn archive(path: &Path) -> Result<brwsum::Archive<'static>> {
    claim_if_named(path, "the archive")?;
    Ok(if is_dash(path) { brwsum::Archive::stdin() } else { brwsum::Archive::open(path) }?)
}

/// Opens a list of `items`, such as "paths", and gives it to `read`.
pub fn read_list<T>(
    path: &Path,
    items: &str,
    read: impl FnOnce(File) -> Result<T, brwsum::Error>,
) -> Result<T> {
    let file =
        open(path).map_err(|error| Failure::io(format_args!("cannot open the list of {items}"), error));
    file.and_then(|file| Ok(read(file)?)).map_err(|failure| failure.about_file(path))
}
