//! Tells from a few names and sizes whether a directory is a copy of a recorded tree. No file is read, and a
//! guess never decides what is checked.

use std::fs;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::manifest::{Entry, Kind, List, RecordedPath, RecordedPathBuf};
use crate::sys::{self, identity};
use crate::tree::{PathMap, recorded_path};

/// If a manifest has more tops than this, the directory that holds them counts as the tree.
const MAX_TOPS: usize = 8;
/// How many names of a directory are looked at.
const MAX_NAMES: usize = 256;
/// How many recorded names are looked for in a directory that has more than those.
const MAX_PROBES: usize = 16;
/// How many directories beside a manifest are tried as copies with other names.
const MAX_DIRECTORIES: usize = 16;

/// A directory that was tagged, or that holds what was tagged by name.
pub(super) struct RecordedTree<'a> {
    pub top: RecordedPathBuf,
    /// The same, as the system spells it.
    pub path: PathBuf,
    list: &'a List,
    map: &'a PathMap,
}

/// What a name on disk has in common with the recorded one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Resemblance {
    None,
    Name,
    NameAndSize,
}

impl<'a> RecordedTree<'a> {
    /// Those that no mapping covers.
    pub fn all(list: &'a List, map: &'a PathMap) -> Vec<Self> {
        let holder = |path: &RecordedPath| path.split().map_or(path, |(directory, _)| directory).to_owned();
        let tops: Vec<_> = list.tops().take(MAX_TOPS + 1).collect();
        let mut tops: Vec<_> = if tops.len() > MAX_TOPS {
            let relative = list.entries().filter(|entry| !entry.path().is_absolute());
            [common_directory(list.within(RecordedPath::ROOT)), common_directory(relative)]
                .into_iter()
                .flatten()
                .collect()
        } else {
            let unmapped = tops.into_iter().filter(|top| map.covering(&top.path()).is_none());
            unmapped
                .map(|top| if top.kind() == Kind::Directory { top.path() } else { holder(&top.path()) })
                .collect()
        };
        tops.sort();
        tops.dedup();
        tops.retain(|top| map.covering(top).is_none());
        tops.into_iter().filter_map(|top| Some(Self { path: system_path(&top)?, top, list, map })).collect()
    }

    /// Where a run in this `directory` looks for the tree.
    pub fn place(&self, directory: Option<&Path>) -> PathBuf {
        place_of(&self.path, directory)
    }

    /// Where a copy may lie in `directory`: under its whole path, under each end of that, or as `directory` itself.
    pub fn places_in(&self, directory: &Path) -> Vec<PathBuf> {
        endings(&self.path).map(|ending| directory.join(ending)).chain([directory.to_owned()]).collect()
    }

    /// The recorded path of `below` in this tree, if anything is recorded at or under it.
    pub fn find(&self, below: &Path) -> Option<RecordedPathBuf> {
        recorded_path(&self.path.join(below)).ok().filter(|path| self.list.within(path).len() > 0)
    }

    /// The directory at `top`, as a tree of its own.
    pub fn part(&self, top: RecordedPathBuf) -> Option<Self> {
        Some(Self { path: system_path(&top)?, top, ..*self })
    }

    /// True if the tree is a directory entry, and `place` has its name.
    pub fn has_name_of(&self, place: &Path) -> bool {
        self.is_entry() && self.path.file_name().is_some_and(|name| place.file_name() == Some(name))
    }

    /// False if only what is in the directory was tagged.
    pub fn is_entry(&self) -> bool {
        self.list.find(&self.top).is_some()
    }

    /// True if the tree has files, and is not where a run in this `directory` looks. Two looks settle the usual case.
    pub fn is_absent(&self, directory: Option<&Path>) -> bool {
        let files = || self.list.within(&self.top).filter(|entry| entry.kind().is_file());
        let is_there = |file: Entry| {
            self.map.covering(&file.path()).is_some()
                || system_path(&file.path()).is_some_and(|path| place_of(&path, directory).exists())
        };
        !files().take(1).chain(files().next_back()).all(is_there) && !self.is_at(&self.place(directory))
    }

    /// True if the directory `place` seems to be a copy, however damaged.
    pub fn is_at(&self, place: &Path) -> bool {
        let found = self.compare(&self.top, place).collect::<Vec<_>>();
        let at_least = |least| found.iter().filter(|&&resemblance| resemblance >= least).count();
        let (named, sized) = (at_least(Resemblance::Name), at_least(Resemblance::NameAndSize));
        // One name in common, such as README, is not enough. One of the names that are found may be the manifest's.
        named > 0
            && (self.has_name_of(place)
                || 2 * named > self.list.children(&self.top).take(MAX_NAMES).count()
                || sized > 0 && (!self.is_entry() || 2 * sized + 1 >= found.len()))
    }

    /// Compares each name in `place` with the recorded `directory`.
    fn compare(&self, directory: &RecordedPath, place: &Path) -> impl Iterator<Item = Resemblance> {
        let mut names = names_in(place);
        if names.len() == MAX_NAMES {
            let recorded = self.list.children(directory).take(MAX_PROBES);
            names.extend(recorded.filter_map(|child| sys::path_from(child.path().name())));
        }
        names
            .into_iter()
            .map(move |name| self.resemblance(&self.recorded_as(directory, &name), &place.join(name)))
    }

    /// The path of `name` in `directory`, in the Unicode form that is recorded if one is.
    fn recorded_as(&self, directory: &RecordedPath, name: &Path) -> RecordedPathBuf {
        let as_found = directory.join(name.as_os_str().as_encoded_bytes());
        let forms =
            name.to_str().into_iter().flat_map(|name| [name.nfc().collect::<String>(), name.nfd().collect()]);
        let mut paths =
            std::iter::once(as_found.clone()).chain(forms.map(|name| directory.join(name.as_bytes())));
        paths.find(|path| self.list.within(path).len() > 0).unwrap_or(as_found)
    }

    /// Compares `place` with the recorded `path`. In a directory, the first recorded file that is found decides.
    fn resemblance(&self, path: &RecordedPath, place: &Path) -> Resemblance {
        let Some(first) = self.list.within(path).next().filter(|_| self.map.covering(path).is_none()) else {
            return Resemblance::None;
        };
        let entry = Some(first).filter(|first| *first.path() == *path);
        let follows = entry.is_none_or(Entry::is_followed);
        // The recorded link may lead to this very place.
        if follows && system_path(path).is_some_and(|recorded| identity(&recorded) == identity(place)) {
            return Resemblance::None;
        }
        let Ok(found) = (if follows { place.metadata() } else { place.symlink_metadata() }) else {
            return Resemblance::None;
        };
        match entry.filter(|entry| entry.kind().has_tag()) {
            Some(entry) if found.len() == entry.size() && found.len() > 0 => Resemblance::NameAndSize,
            Some(_) if !found.is_dir() => Resemblance::Name,
            None if found.is_dir() => self
                .compare(path, place)
                .find(|&resemblance| resemblance > Resemblance::None)
                .unwrap_or(Resemblance::None),
            _ => Resemblance::None,
        }
    }
}

/// The deepest directory that holds all these entries, which are in order.
fn common_directory<'a>(mut entries: impl DoubleEndedIterator<Item = Entry<'a>>) -> Option<RecordedPathBuf> {
    let first = entries.next()?.path();
    let last = entries.next_back().map_or(first.clone(), Entry::path);
    let above = std::iter::successors(Some(&*first), |path| Some(path.split()?.0));
    above.skip(1).find(|directory| last.is_within(directory)).map(ToOwned::to_owned)
}

fn place_of(path: &Path, directory: Option<&Path>) -> PathBuf {
    directory.map_or_else(|| path.to_owned(), |directory| directory.join(unrooted(path)))
}

/// The start of a directory's listing. It is empty if the directory cannot be listed.
fn listing(directory: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(directory).into_iter().flatten().map_while(Result::ok).take(MAX_NAMES)
}

pub(super) fn names_in(directory: &Path) -> Vec<PathBuf> {
    let mut names: Vec<_> = listing(directory).map(|item| PathBuf::from(item.file_name())).collect();
    names.sort();
    names
}

pub(super) fn directories_in(directory: &Path) -> impl Iterator<Item = PathBuf> {
    let directories = listing(directory).filter(|item| item.file_type().is_ok_and(|kind| kind.is_dir()));
    directories.take(MAX_DIRECTORIES).map(|item| item.path())
}

/// For `/a/b`, these are `a/b` and `b`.
pub(super) fn endings(path: &Path) -> impl Iterator<Item = PathBuf> {
    let path = unrooted(path);
    (0..path.iter().count()).map(move |skipped| path.iter().skip(skipped).collect())
}

/// Without the root or the `.` that it starts with.
pub(super) fn unrooted(path: &Path) -> PathBuf {
    use std::path::Component::{Normal, ParentDir};
    path.components().filter(|name| matches!(name, Normal(_) | ParentDir)).collect()
}

pub(super) fn system_path(path: &RecordedPath) -> Option<PathBuf> {
    sys::path_from(path.as_bytes())
}
