//! Finds out before any hashing whether a file could be written.

use std::io::{self, Write};
use std::path::Path;

use super::place::directory_of;
use super::rename::rename_new;
use super::temporary::Temporary;
use crate::sys;

/// With an ending of this length, a temporary name is still short enough for any file system.
const MAX_ENDING: usize = 100;

/// Tries to create a file beside `path`. This is for a run that may have nothing to write.
pub(super) fn try_creating(path: &Path) -> io::Result<()> {
    if sys::create_unnamed(directory_of(path), 0o600).is_none() {
        let _held = sys::hold_interrupts();
        let (_temporary, file) = Temporary::beside(path, |name| sys::create_new(name, 0o600))?;
        drop(file);
    }
    Ok(())
}

/// Tries what it takes to write `path`, without touching that name.
pub(super) fn try_writing(path: &Path) -> io::Result<()> {
    // A file system that has files without names has all the other calls too.
    if let Some(file) = sys::create_unnamed(directory_of(path), 0o600) {
        return sys::ensure_room(&file);
    }
    let _held = sys::hold_interrupts();
    let (first, mut file) = Temporary::beside(path, |name| sys::create_new(name, 0o600))?;
    let written = file.write_all(b"\n").and_then(|()| sys::sync(&file));
    written.and(sys::close(file))?;

    // The second name ends in the real one, which may have characters that FAT or SMB refuse.
    let name = path.file_name().filter(|name| name.len() <= MAX_ENDING).unwrap_or_default();
    Temporary::with_ending(path, name, |second| rename_new(first.path(), second)).map(drop)
}
