//! Opens the MANIFEST argument.

use std::io;
use std::path::{Path, PathBuf};

use brwsum::{ErrorKind, Hint, Input, Kdf};

use super::stdin::{self, is_dash};
use crate::cli::command_line;
use crate::cli::failure::{Failure, Result};
use crate::cli::output::Console;
use crate::cli::text::shown;

/// An open manifest. Its errors go through [`explain`].
pub struct ManifestFile<'a> {
    path: &'a Path,
    pub input: Input<'static>,
}

impl<'a> ManifestFile<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        Self::open_as(path, "the manifest")
    }

    /// `role` tells one manifest of a command from another.
    pub fn open_as(path: &'a Path, role: &'static str) -> Result<Self> {
        Self::open_with(path, role, || Input::open(path))
    }

    pub fn in_archive(archive: &mut brwsum::Archive) -> Result<Self> {
        Ok(Self { path: Path::new(""), input: archive.manifest()? })
    }

    /// If the manifest is gone, its spare or the manifest of one of the `copies` is opened.
    pub fn open_to_repair(path: &'a Path, copies: &[PathBuf]) -> Result<Self> {
        Self::open_with(path, "the manifest", || Input::open_to_repair(path, copies))
    }

    fn open_with(
        path: &'a Path,
        role: &'static str,
        open: impl FnOnce() -> Result<Input<'static>, brwsum::Error>,
    ) -> Result<Self> {
        stdin::claim_if_named(path, role)?;
        let input = if is_dash(path) { Input::stdin() } else { open() };
        Ok(Self { path, input: input.map_err(|error| explain(error, path))? })
    }

    pub fn peek_kdf(&mut self) -> Result<Option<Kdf>> {
        self.input.peek_kdf().map_err(|error| explain(error, self.path))
    }

    pub fn pass_to<T>(self, operation: impl FnOnce(Input<'static>) -> Result<T, brwsum::Error>) -> Result<T> {
        operation(self.input).map_err(|error| explain(error, self.path))
    }
}

/// If `path` is no manifest, points to `path.brwsum` beside it, or to the command that takes it as a PATH.
pub fn explain(error: brwsum::Error, path: &Path) -> Failure {
    let is_unusable = matches!(error.kind(), ErrorKind::Usage | ErrorKind::Io(_) | ErrorKind::Damaged);
    let mut beside: PathBuf = path.components().collect();
    beside.as_mut_os_string().push(".brwsum");
    if !is_unusable || error.path() != Some(path) || error.hint() == Some(&Hint::Repair) {
        return error.into();
    }
    let meant = if beside.is_file() { Some(shown(beside)) } else { command_for_recorded(path) };
    match meant {
        Some(meant) => Failure::from(error).with_advice(format_args!("did you mean {meant}?")),
        None => error.into(),
    }
}

/// The command that takes `file` as a PATH, if that is gone or is no manifest, and a directory above it has one.
fn command_for_recorded(file: &Path) -> Option<String> {
    let is_manifest =
        || Input::open(file).and_then(|mut input| input.peek_kdf()).is_ok_and(|kdf| kdf.is_some());
    if file.exists() && (!file.is_file() || is_manifest()) {
        return None;
    }
    let parents = file.ancestors().map_while(|step| step.file_name().and(step.parent()));
    let parents = parents.map(|parent| if parent == Path::new("") { Path::new(".") } else { parent });
    let directory = parents
        .skip_while(|parent| !parent.is_dir())
        .take_while(|parent| Input::open(parent).is_ok())
        .last()?;
    command_line::with_directory(directory, file).map(|command| format!("`{command}`"))
}

/// The `kdf` line of a manifest that will be opened again by its path.
pub fn peek_kdf(path: &Path) -> Result<Option<Kdf>> {
    // Opening a pipe could block, or use up what is in it.
    if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return Ok(None);
    }
    Input::open(path).and_then(|mut input| input.peek_kdf()).map_err(|error| explain(error, path))
}

/// Calls `run` with `no_wait` set. If another run holds the manifest, says so, and calls it without.
pub fn when_free<T>(
    path: &Path,
    console: &Console,
    mut run: impl FnMut(bool) -> Result<T, brwsum::Error>,
) -> Result<T> {
    // A failed write of the results can have the same kind, but names no file.
    let is_busy = |error: &brwsum::Error| {
        error.kind() == ErrorKind::Io(io::ErrorKind::WouldBlock) && error.path().is_some()
    };
    let outcome = console.bar.show_during(|| match run(true) {
        Err(error) if is_busy(&error) => {
            console
                .note(format_args!("waiting for another update, retag or protect of {} to end", shown(path)));
            run(false)
        }
        outcome => outcome,
    });
    outcome.map_err(|error| explain(error, path))
}
