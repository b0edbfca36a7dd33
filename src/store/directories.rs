//! Makes the directories that brwsum keeps its own files in.

use std::fs::File;
use std::io;
use std::path::Path;

use super::{Properties, directory_of, is_there};
use crate::error::{Context, Result};
use crate::sys::{Dir, FileType};

/// Makes a directory in one that exists, unless it is there.
pub(crate) fn create_directory(path: &Path) -> Result<()> {
    match create(path, 0o777, None) {
        Err(_) if is_there(path, FileType::Directory)? => Ok(()),
        created => created.context(path, "cannot write"),
    }
}

/// Makes `path` and the directories above it, with mode 0700. Those that exist stay as they are.
pub(crate) fn create_private_directory(path: &Path) -> Result<()> {
    if path.is_dir() {
        return Ok(());
    }
    if path.file_name().is_some() {
        create_private_directory(directory_of(path))?;
    }
    let created = create(path, 0o700, None);
    // Another run may have been faster.
    if path.is_dir() { Ok(()) } else { created.context(path, "cannot make the directory") }
}

/// With the owner and mode of its parent where that is possible, so that one update by root shuts out nobody.
pub(super) fn create_like_parent(path: &Path) -> io::Result<()> {
    create(path, 0o777, File::open(directory_of(path)).and_then(|parent| Properties::of(&parent)).ok())
}

fn create(path: &Path, mode: u16, like: Option<Properties>) -> io::Result<()> {
    let (parent, name) = Dir::open_parent(path)?;
    parent.create_directory(&name, mode)?;
    if let Some(like) = like
        && let Ok(new) = parent.open_for_metadata(&name)
    {
        like.apply(&new);
    }
    parent.sync()
}
