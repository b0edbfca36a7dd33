//! Tells where a listed path leads. It asks the system only what is at a path, and opens no file.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;

use unicode_normalization::UnicodeNormalization;

use super::directories::{Directories, Directory, Extent, NamedItem};
use crate::manifest::{RecordedPath, RecordedPathBuf};
use crate::store::Place;
use crate::sys::{self, FileType, Follow};
use crate::tree::{Cursor, Fault, recorded_path};

/// A directory that the paths of a list may start from.
#[derive(Clone)]
pub(super) struct Base {
    pub path: PathBuf,
    /// Absolute paths lie under it too.
    pub is_root: bool,
}

impl Base {
    /// Whether something is at the `listed` path. `if_unknown` is the answer if the system will not tell.
    pub fn has(&self, listed: &[u8], if_unknown: bool) -> bool {
        let listed = listed.strip_prefix(b"/").filter(|_| self.is_root).unwrap_or(listed);
        // A drive or a backslash means to Windows what it means elsewhere: another machine, or another spelling.
        let is_plain = |path: &PathBuf| sys::path_bytes(path).is_ok_and(|recorded| recorded == listed);
        let Some(path) = sys::path_from(listed).filter(is_plain) else { return false };
        sys::stat_path(&self.path.join(path)).map_or_else(|error| if_unknown && !is_absence(&error), |_| true)
    }

    /// The `listed` path in another Unicode form, if something is there.
    pub fn other_form(&self, listed: &[u8]) -> Option<Vec<u8>> {
        let text = str::from_utf8(listed).ok()?;
        let forms = [String::from_iter(text.nfc()), text.nfd().collect()].map(String::into_bytes);
        forms.into_iter().find(|form| form != listed && self.has(form, false))
    }
}

fn is_absence(error: &io::Error) -> bool {
    use io::ErrorKind::{InvalidFilename, InvalidInput, NotADirectory, NotFound};
    matches!(error.kind(), NotFound | NotADirectory | InvalidFilename | InvalidInput)
}

/// Where a listed path leads: to one name in one directory, and so to the items that the walk made of it.
pub(super) type Located<'f> = Result<&'f [NamedItem<'f>], Untagged>;

/// Why a path has no item. A path here is spelled as the manifest would record it.
#[derive(Clone)]
pub(super) enum Untagged {
    /// It is excluded, or outside what is tagged.
    PassedOver,
    /// It is the list, which cannot hold its own digest.
    TheList,
    /// It lies behind this item, a link that is not followed or a mount point.
    Behind(Box<RecordedPathBuf>),
    /// It is gone, from beside a directory that the user named. It would not have been tagged.
    GoneNearby(Box<RecordedPathBuf>),
    /// It is gone. The second field is a name or path that is there, and differs only in letter case or Unicode form.
    Missing(Box<RecordedPathBuf>, Option<Vec<u8>>),
    Unreadable(Box<RecordedPathBuf>, String),
    /// It lies in a directory that the walk could not list, and reports.
    Hidden,
}

impl Untagged {
    pub fn is_passed_over(&self) -> bool {
        matches!(self, Self::PassedOver | Self::TheList | Self::Behind(_) | Self::GoneNearby(_))
    }
}

type Reached<'f> = Result<&'f Directory<'f>, Untagged>;

pub(super) struct Locator<'f> {
    directories: &'f Directories<'f>,
    base: Base,
    cursor: Cursor<'f>,
    reached: HashMap<RecordedPathBuf, Reached<'f>>,
}

impl<'f> Locator<'f> {
    pub fn new(directories: &'f Directories<'f>, base: Base) -> Self {
        Self { directories, base, cursor: directories.tree.cursor(), reached: HashMap::new() }
    }

    /// `list` is where the list itself lies, which cannot hold its own digest.
    pub fn locate(&mut self, listed: &[u8], list: Option<&Place>) -> Located<'f> {
        let path = sys::os_string(listed.to_vec()).and_then(|path| recorded_path(path.as_ref()).ok());
        let (parent, name) = path.as_deref().and_then(RecordedPath::split).ok_or(Untagged::PassedOver)?;
        if let Some((stream, item)) = &self.directories.stream
            && path.as_deref() == Some(stream)
        {
            return Ok(item);
        }
        if !self.reached.contains_key(parent) {
            self.reached.insert(parent.to_owned(), self.reach(parent));
        }
        let directory = self.reached[parent].clone().map_err(|above| self.below(above, name, false))?;
        if list.is_some_and(|list| list.directory == directory.id && list.name == name) {
            return Err(Untagged::TheList);
        }
        self.look_in(directory, name)
    }

    /// Whether `path` may be another machine's. It is not if something is there, or if its directory is tagged or
    /// lies below the base: then its file is simply gone.
    pub fn leads_nowhere(&self, path: &RecordedPath) -> bool {
        let Some((parent, _)) = path.split() else { return false };
        let directory = self.reached.get(parent).and_then(|reached| reached.as_ref().ok());
        let is_below_base = !parent.is_absolute() && parent != RecordedPath::CURRENT;
        directory.is_none_or(|directory| directory.extent == Extent::OneDirectory)
            && !self.base.has(if is_below_base { parent } else { path }.as_bytes(), false)
    }

    fn look_in(&mut self, directory: &'f Directory<'f>, name: &[u8]) -> Located<'f> {
        let items = directory.items_named(name);
        if !items.is_empty() {
            return Ok(items);
        }
        if directory.extent == Extent::Unreadable {
            return Err(Untagged::Hidden);
        }
        if name == b".." || !self.cursor.admits((&directory.path, directory.id), name, Some(FileType::File)) {
            return Err(Untagged::PassedOver);
        }
        let path = directory.path.join(name);
        let seen = self.cursor.look(&path, Follow::No).map_err(|fault| match fault {
            Fault::Io(error) => not_reached(directory, name, &error),
            _ => not_reached(directory, name, &io::ErrorKind::NotFound.into()),
        })?;
        // Where the file system takes two spellings for one name, the walk saw the other. FUSE gives each its
        // own inode, so in a whole directory it is enough that this one was not listed.
        let is_same = |like: &&[u8]| {
            let other = self.cursor.look(&directory.path.join(like), Follow::No);
            directory.extent == Extent::Whole || other.is_ok_and(|other| other.stat == seen.stat)
        };
        match directory.name_like(name).filter(is_same) {
            Some(like) => Ok(directory.items_named(like)),
            None if directory.extent == Extent::Whole => Err(Untagged::Missing(path.into(), None)),
            None => Err(Untagged::PassedOver),
        }
    }

    /// Goes down to the directory `target` one name at a time. Within the listing that takes no system call.
    fn reach(&self, target: &RecordedPath) -> Reached<'f> {
        let starts_at_base = self.base.is_root || !target.is_absolute();
        let mut system_path = if starts_at_base { self.base.path.clone() } else { "/".into() };
        let identify = |path: &PathBuf| match sys::stat_path(path)? {
            stat if stat.file_type == FileType::Directory => Ok(self.directories.with_id(stat.id)),
            _ => Err(io::Error::from(io::ErrorKind::NotADirectory)),
        };
        // `None` stands for a directory of which nothing is tagged.
        let mut directory = identify(&system_path).map_err(|_| Untagged::PassedOver)?;
        let mut names = target.names();
        let mut outside = Untagged::PassedOver;
        while let Some(name) = names.next() {
            system_path.push(sys::os_string(name.to_vec()).ok_or(Untagged::PassedOver)?);
            let listed = directory.and_then(|parent| self.directories.subdirectory(parent, name));
            if listed.is_some() {
                directory = listed;
                continue;
            }
            directory = match (identify(&system_path), directory) {
                (Ok(None) | Err(_), Some(parent)) if parent.extent == Extent::Unreadable => {
                    return Err(Untagged::Hidden);
                }
                (Ok(None), Some(parent)) if !parent.items_named(name).is_empty() => {
                    outside = Untagged::Behind(parent.path.join(name).into());
                    None
                }
                (Ok(None), Some(parent)) => self.spelled_otherwise(parent, name),
                (Ok(next), _) => next,
                (Err(_), None) => return Err(outside),
                (Err(_), Some(parent)) if self.is_excluded(&parent.path, name, true) => {
                    return Err(Untagged::PassedOver);
                }
                (Err(error), Some(parent)) => {
                    let descend = |above, name| self.below(above, name, true);
                    return Err(names.fold(not_reached(parent, name, &error), descend));
                }
            };
        }
        directory.ok_or(outside)
    }

    /// The tagged directory that `name` stands for, which exists in `parent` though the walk did not see it.
    fn spelled_otherwise(&self, parent: &Directory<'f>, name: &[u8]) -> Option<&'f Directory<'f>> {
        if parent.extent != Extent::Whole || self.is_excluded(&parent.path, name, true) {
            return None;
        }
        self.directories.subdirectory(parent, parent.name_like(name)?)
    }

    /// Why `name` has no item, given why its directory has none.
    fn below(&self, mut untagged: Untagged, name: &[u8], is_directory: bool) -> Untagged {
        if let Untagged::GoneNearby(path) | Untagged::Missing(path, _) | Untagged::Unreadable(path, _) =
            &mut untagged
        {
            if self.is_excluded(path, name, is_directory) {
                return Untagged::PassedOver;
            }
            path.push(name);
        }
        untagged
    }

    /// Whether the patterns exclude `name`.
    fn is_excluded(&self, directory: &RecordedPath, name: &[u8], is_directory: bool) -> bool {
        let filter = &self.directories.tree.filter;
        let found = filter.manifest.map(|manifest| manifest.excludes().at(directory, name));
        let is_excluded = found.is_some_and(|found| found.excludes(is_directory));
        if is_excluded {
            filter.usage.note_left_out(directory, name, is_directory);
        }
        is_excluded
    }
}

/// What it means that `name` in `directory` could not be looked up.
fn not_reached(directory: &Directory, name: &[u8], error: &io::Error) -> Untagged {
    let path = Box::new(directory.path.join(name));
    match (directory.extent, is_absence(error)) {
        (Extent::Whole | Extent::Named, true) => {
            Untagged::Missing(path, directory.name_like(name).filter(|&like| like != name).map(Vec::from))
        }
        (Extent::OneDirectory, true) => Untagged::GoneNearby(path),
        (Extent::Whole, false) => Untagged::Unreadable(path, crate::error::cause(error)),
        _ => Untagged::PassedOver,
    }
}
