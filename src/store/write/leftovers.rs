//! The temporary files that killed runs leave.
//!
//! The name of an output's temporary file starts with a mark of the file that it was to replace. So a later run
//! removes it only if that file is still there, or if there was none and that run has written one. A new manifest
//! whose old one was lost in a failed rename stays, and so does any other file with such a name.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::FileUse;
use super::names::has_mark;
use crate::store::directory_of;
use crate::sys::{self, retry};

/// The purpose of a new file for `path`, with the mark of what is there now.
pub(super) fn output_for(path: &Path) -> FileUse {
    FileUse::Output { mark: mark_of(path) }
}

/// An empty file counts as none, since it may only reserve the name.
fn mark_of(path: &Path) -> u32 {
    let mut hasher = blake3::Hasher::new();
    hasher.update(path.file_name().unwrap_or_default().as_encoded_bytes());
    if let Some(old) = sys::stat_path(path).ok().filter(|old| old.size > 0) {
        let numbers = [old.size, old.modified.0 as u64, old.modified.1.into()];
        hasher.update(numbers.map(u64::to_le_bytes).as_flattened());
    }
    u32::from_le_bytes(hasher.finalize().as_bytes().as_chunks().0[0])
}

/// The files that dead runs had written to take the place of what is at one path.
pub(crate) struct Leftovers(Vec<PathBuf>);

impl Leftovers {
    pub fn of(path: &Path) -> Self {
        let mark = mark_of(path);
        // A live run has its file locked.
        let is_abandoned = |file: &PathBuf| File::open(file).is_ok_and(|file| file.try_lock_shared().is_ok());
        let entries = retry(|| directory_of(path).read_dir()).into_iter().flatten().map_while(Result::ok);
        let marked = entries.filter(|entry| {
            has_mark(entry.file_name().as_encoded_bytes(), mark)
                && entry.file_type().is_ok_and(|it| it.is_file())
        });
        Self(marked.map(|entry| entry.path()).filter(is_abandoned).collect())
    }

    /// Call this only once a good file is known to be at the path.
    pub fn remove(self) {
        self.0.iter().for_each(|file| _ = sys::remove_file(file));
    }
}
