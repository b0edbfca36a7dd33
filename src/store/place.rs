//! Identifies a name in a directory, whatever path leads to it.

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::paths::{directory_of, from_current_directory, through_links};
use crate::sys::{self, FileId, FileType, Stat};
use crate::text::are_alike;

/// One name in one directory, however a path spells the way there. Other links to the same file
/// are other places.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub directory: FileId,
    /// As the directory lists it.
    pub name: Vec<u8>,
    /// The regular file that was there when the run began.
    pub file: Option<Stat>,
    path: PathBuf,
}

impl Place {
    /// Where `path` leads, whether or not a file is there yet.
    pub fn of(path: &Path) -> Option<Self> {
        let path = through_links(path);
        let directory = sys::identity(directory_of(&path))?;
        let file = sys::stat_path(&path).ok().filter(|stat| stat.file_type == FileType::File);
        Some(Self { directory, name: stored_name(&path)?.into_encoded_bytes(), file, path })
    }

    pub fn is_same_name(&self, other: &Self) -> bool {
        self.directory == other.directory && self.name == other.name
    }

    /// Whether both have one name, or are names of one file.
    pub fn is_same_file(&self, other: &Self) -> bool {
        self.is_same_name(other)
            || other.file.is_some_and(|file| self.holds(&file, || Some(other.path.clone())))
    }

    /// Whether the file here is the one that has this `stat` and `path`.
    pub fn holds(&self, stat: &Stat, path: impl FnOnce() -> Option<PathBuf>) -> bool {
        let Some(own) = &self.file else { return false };
        // FUSE may give each spelling of a path its own inode number.
        let is_own_path = |path| Some(path) == stored_path(&self.path);
        let has_same_path = || path().and_then(|path| stored_path(&path)).is_some_and(is_own_path);
        own.id == stat.id || (own.size, own.modified) == (stat.size, stat.modified) && has_same_path()
    }

    /// Where a regular file was opened, as by a shell's `>` or `<`.
    pub fn of_open(file: &File) -> Option<Self> {
        sys::stat_file(file).ok().filter(|stat| stat.file_type == FileType::File)?;
        let path = sys::path_of(file)?;
        // The user may not be allowed to search the directories above the current one.
        Self::of(&path).or_else(|| Self::of(&from_current_directory(&path)?))
    }
}

/// The last name of `path` as its directory lists it, which on exFAT or SMB may be in another letter case.
fn stored_name(path: &Path) -> Option<OsString> {
    let typed = path.file_name()?;
    let search = || {
        // Where case matters, a look at one other spelling saves the listing.
        let other =
            [typed.to_ascii_uppercase(), typed.to_ascii_lowercase()].into_iter().find(|other| other != typed);
        let opens = |name: &OsString| sys::retry(|| path.with_file_name(name).symlink_metadata()).is_ok();
        if !(other.as_ref().map_or(!typed.is_ascii(), opens) && opens(&typed.to_owned())) {
            return None;
        }
        let names = directory_of(path).read_dir().ok()?.map_while(|entry| Some(entry.ok()?.file_name()));
        let alike = names.filter(|name| are_alike(name.as_encoded_bytes(), typed.as_encoded_bytes()));
        alike.min_by_key(|name| name != typed)
    };
    Some(sys::stored_name(path).or_else(search).unwrap_or_else(|| typed.to_owned()))
}

/// The names on the way from the file at `path` up to the root, without links, and as they are listed.
fn stored_path(path: &Path) -> Option<Vec<OsString>> {
    let real = sys::canonicalize(path).ok()?;
    Some(real.ancestors().map(|step| stored_name(step).unwrap_or_else(|| step.into())).collect())
}
