//! What all operations share: the means they may use, and how they take paths.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::hash::Kernel;
use crate::manifest::path;
use crate::progress::Progress;
use crate::sys;

/// The means that an operation may use. None of them changes a result.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Resources {
    /// The most threads. By default one for each core, reading one file at a time from a
    /// rotational disk. The limit on open files may allow fewer.
    pub threads: Option<NonZeroUsize>,
    /// Map large files into memory, which is faster than reading them.
    ///
    /// This **installs a handler for SIGBUS** in the process, for good, to survive a file that
    /// shrinks while it is mapped. So it is off by default.
    pub map: bool,
    /// A ceiling on the instructions used for hashing.
    pub kernel: Kernel,
    pub(crate) progress: Progress,
}

/// A path as a manifest records it.
pub(crate) fn recorded_path(typed: &Path) -> Result<Vec<u8>> {
    let bytes = sys::path_bytes(typed).map_err(|why| Error::usage(why).about_file(typed))?;
    if bytes.is_empty() {
        return Err(Error::usage("a path cannot be empty"));
    }
    if bytes.contains(&0) {
        return Err(Error::usage("a path cannot hold a zero byte").about_file(typed));
    }
    Ok(path::normalize(&bytes))
}

pub(crate) fn recorded_paths(typed: &[PathBuf]) -> Result<path::Set> {
    typed.iter().map(|typed| recorded_path(typed)).collect::<Result<_>>().map(path::Set::new)
}
