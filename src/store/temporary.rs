//! A file under a random name, which is removed unless it is kept.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use crate::sys;

/// Its path is as relative as the one that it was made beside. The `tempfile` crate makes paths
/// absolute, and those do not work below a directory that the user may not search.
pub(super) struct Temporary {
    path: PathBuf,
    is_kept: bool,
}

impl Temporary {
    /// Has `create` make a file at a new name beside `neighbour`.
    pub fn beside<T>(neighbour: &Path, create: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<(Self, T)> {
        Self::with_ending(neighbour, OsStr::new(".tmp"), create)
    }

    pub fn with_ending<T>(
        neighbour: &Path,
        ending: &OsStr,
        create: impl FnOnce(&Path) -> io::Result<T>,
    ) -> io::Result<(Self, T)> {
        let random = getrandom::u64().map_err(|error| io::Error::other(error.to_string()))?;
        let mut path = neighbour.with_file_name(format!(".brwsum-{random:016x}"));
        path.as_mut_os_string().push(ending);
        let created = create(&path)?;
        Ok((Self { path, is_kept: false }, created))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Leaves the name alone from now on.
    pub fn keep(&mut self) {
        self.is_kept = true;
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        if !self.is_kept {
            let _ = sys::retry(|| std::fs::remove_file(&self.path));
        }
    }
}
