//! Where a file's name is.

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::sys::{self, FileId, FileType};

/// One name in one directory, however a path spells the way there. Other links to the same file
/// are other places.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub directory: FileId,
    pub name: Vec<u8>,
}

impl Place {
    /// Where `path` leads, whether or not a file is there yet.
    pub fn of(path: &Path) -> Option<Self> {
        let path = through_links(path);
        let directory = sys::stat_path(directory_of(&path)).ok()?.id;
        Some(Self { directory, name: path.file_name()?.as_encoded_bytes().to_vec() })
    }

    /// Where a regular file was opened, as by a shell's `>` or `<`.
    pub fn of_open(file: &File) -> Option<Self> {
        sys::stat_file(file).ok().filter(|stat| stat.file_type == FileType::File)?;
        Self::of(&sys::path_of(file)?)
    }
}

/// Follows the links at the end of `path`, so that their target is replaced and they stay links.
pub(super) fn through_links(path: &Path) -> PathBuf {
    let next = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
    // A loop is cut off here, and fails when the path is used.
    std::iter::successors(Some(path.to_owned()), next).take(40).last().unwrap_or_default()
}

pub(super) fn directory_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
