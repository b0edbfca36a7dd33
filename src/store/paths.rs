//! Questions about a path of the system.

use std::io;
use std::path::{Path, PathBuf};

use crate::error::{Context, Error, Result};
use crate::sys::{self, FileType, retry};

/// Whether `path` exists. It is an error if it is a link, or else not of the `wanted` type.
pub(crate) fn is_there(path: &Path, wanted: FileType) -> Result<bool> {
    let found = match retry(|| path.symlink_metadata()) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(false),
        found => found.context(path, "cannot look at it")?,
    };
    let problem = match wanted {
        _ if found.is_symlink() => "it is a link, which brwsum neither follows nor replaces here",
        FileType::Directory if !found.is_dir() => {
            "it is not a directory, and brwsum keeps one under this name"
        }
        FileType::File if !found.is_file() => {
            "it is not a regular file, and brwsum keeps one under this name"
        }
        _ => return Ok(true),
    };
    Err(Error::usage(problem).about_file(path))
}

/// Follows the links at the end of `path`, so that their target is replaced and they stay links.
pub(crate) fn through_links(path: &Path) -> PathBuf {
    let next = |path: &PathBuf| Some(path.parent()?.join(retry(|| path.read_link()).ok()?));
    // A loop is cut off here, and fails when the path is used.
    std::iter::successors(Some(path.to_owned()), next).take(40).last().unwrap_or_default()
}

/// The relative form of an absolute path that has no links in it.
pub(super) fn from_current_directory(path: &Path) -> Option<PathBuf> {
    let current = std::env::current_dir().ok()?;
    current.ancestors().enumerate().find_map(|(levels_up, ancestor)| {
        let below = path.strip_prefix(ancestor).ok()?;
        Some(PathBuf::from_iter(std::iter::repeat_n("..", levels_up)).join(below))
    })
}

pub(crate) fn directory_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `path` with `suffix` appended to its last name.
pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut longer = path.to_owned();
    longer.as_mut_os_string().push(suffix);
    longer
}

/// The way down from the directory `top` to `path`, if that lies in it or would once it is made.
pub(crate) fn way_down(top: &Path, path: &Path) -> Option<PathBuf> {
    let through = |above| Some(sys::canonicalize(above).ok()?.join(path.strip_prefix(above).ok()?));
    let real = path.ancestors().find_map(through).or_else(|| std::path::absolute(path).ok())?;
    Some(real.strip_prefix(sys::canonicalize(top).ok()?).ok()?.into())
}
