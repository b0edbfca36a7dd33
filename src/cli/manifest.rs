//! Opens the MANIFEST argument.

use std::path::{Path, PathBuf};

use brwsum::{ErrorKind, Input};

use super::failure::{Failure, Result, shown};
use super::stdin::{Stdin, is_dash};

pub(super) fn open(path: &Path, stdin: &mut Stdin) -> Result<Input<'static>> {
    stdin.claim_if_named(path, "the manifest")?;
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
