//! The walk's listing by directory and name, so that any spelling of a path finds its item.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::manifest::{Kind, RecordedPath, RecordedPathBuf};
use crate::store::Place;
use crate::sys::{self, FileId};
use crate::text::folded;
use crate::tree::{ItemIndex, Listing, Tree};

/// How much of a directory is tagged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    /// The walk listed it.
    Whole,
    /// It holds paths that the user named, perhaps with a glob, which passes over what is gone.
    Named,
    /// It holds one directory that the user named, and nothing else that is tagged.
    OneDirectory,
    /// The walk could not list it.
    Unreadable,
}

/// An item and its last name.
pub(super) type NamedItem<'a> = (&'a [u8], ItemIndex);

pub(super) struct Directory<'a> {
    /// One of the paths by which the walk reached it.
    pub path: RecordedPathBuf,
    pub id: FileId,
    pub extent: Extent,
    /// Sorted by name. A name comes once for each path by which the walk reached it.
    items: Vec<NamedItem<'a>>,
    by_folded_name: OnceCell<HashMap<Vec<u8>, &'a [u8]>>,
}

pub(super) struct Directories<'a> {
    pub tree: &'a Tree<'a>,
    listing: &'a Listing,
    /// The path of a stream that is tagged, and its item. Its directory need not exist.
    pub stream: Option<(&'a RecordedPath, [NamedItem<'a>; 1])>,
    by_id: HashMap<FileId, Directory<'a>>,
    ids: HashMap<&'a RecordedPath, FileId>,
    /// The directories at which the walk started, each with the system's path for it.
    tops: OnceCell<Vec<(FileId, PathBuf)>>,
}

impl<'a> Directory<'a> {
    pub fn items_named(&self, name: &[u8]) -> &[NamedItem<'a>] {
        let from = &self.items[self.items.partition_point(|&(other, _)| other < name)..];
        &from[..from.iter().take_while(|&&(other, _)| other == name).count()]
    }

    /// The items of each name.
    pub fn by_name(&self) -> impl Iterator<Item = &[NamedItem<'a>]> {
        self.items.chunk_by(|a, b| a.0 == b.0)
    }

    /// A name in here that differs from `name` at most in letter case or Unicode form.
    pub fn name_like(&self, name: &[u8]) -> Option<&'a [u8]> {
        let index = || self.items.iter().map(|&(name, _)| (folded(name), name)).collect();
        self.by_folded_name.get_or_init(index).get(&folded(name)).copied()
    }
}

impl<'a> Directories<'a> {
    pub fn new(tree: &'a Tree<'a>, listing: &'a Listing, stream: Option<&'a RecordedPath>) -> Self {
        let (by_id, ids, tops) = Default::default();
        let (mut directories, mut cursor) =
            (Self { tree, listing, stream: None, by_id, ids, tops }, tree.cursor());
        for (path, id) in listing.entered_directories() {
            directories.ids.insert(path, id);
            directories.add(id, path, Extent::Whole);
        }
        for (path, _) in listing.unlisted_directories() {
            if let Ok(id) = cursor.identify(path) {
                directories.add(id, path, Extent::Unreadable);
            }
        }
        for index in listing.indices() {
            let item = listing.get(index);
            let Some(parent) = item.path.parent() else { continue };
            if let Some(name) = stream.filter(|&name| *name == *item.path) {
                directories.stream = Some((name, [(listing.name(index), index)]));
                if !directories.ids.contains_key(parent) {
                    continue;
                }
            }
            let id = directories.ids.get(parent).copied().or_else(|| cursor.identify(parent).ok());
            let Some(id) = id else { continue };
            let directory = directories.add(id, parent, Extent::OneDirectory);
            let is_lone_directory = item.directory.is_some() && directory.items.is_empty();
            if directory.extent == Extent::OneDirectory && !is_lone_directory {
                directory.extent = Extent::Named;
            }
            directory.items.push((listing.name(index), index));
        }
        directories.by_id.values_mut().for_each(|directory| directory.items.sort_unstable());
        directories
    }

    /// A directory that is already known keeps its path and extent.
    fn add(&mut self, id: FileId, path: &RecordedPath, extent: Extent) -> &mut Directory<'a> {
        self.by_id.entry(id).or_insert_with(|| Directory {
            path: path.to_owned(),
            id,
            extent,
            items: Vec::new(),
            by_folded_name: OnceCell::new(),
        })
    }

    pub fn all(&self) -> impl Iterator<Item = &Directory<'a>> {
        self.by_id.values()
    }

    pub fn is_directory(&self, index: ItemIndex) -> bool {
        self.listing.get(index).directory.is_some()
    }

    /// Whether the directory at `path` is `base`, or is or lies above one where the walk started.
    pub fn is_start(&self, path: &RecordedPath, base: Option<FileId>) -> bool {
        self.is_top(path) || self.ids.get(path) == base.as_ref()
    }

    fn is_top(&self, path: &RecordedPath) -> bool {
        path.parent().is_none_or(|up| !self.ids.contains_key(up))
    }

    pub fn with_id(&self, id: FileId) -> Option<&Directory<'a>> {
        self.by_id.get(&id)
    }

    /// The directory `name` in `parent`, if the walk listed it.
    pub fn subdirectory(&self, parent: &Directory, name: &[u8]) -> Option<&Directory<'a>> {
        self.with_id(*self.ids.get(&*parent.path.join(name))?)
    }

    /// The item that the link at `path` leads to, if that is tagged.
    pub fn target_of(&self, path: &RecordedPath) -> Option<ItemIndex> {
        let place = Place::of(&self.tree.real_path(path)?)?;
        self.with_id(place.directory)?.items_named(&place.name).first().map(|&(_, index)| index)
    }

    /// All tagged items but directories in the directory at `path` and below it, each once.
    pub fn files_under(&self, path: &Path) -> Vec<ItemIndex> {
        let Ok(real) = sys::canonicalize(path) else { return Vec::new() };
        let own_id = sys::identity(&real);
        let tops_within = self.tops().iter().filter(|(_, top)| top.starts_with(&real)).map(|&(id, _)| id);
        let mut pending: Vec<_> = tops_within.chain(own_id).collect();
        let (mut files, mut visited) = (Vec::new(), HashSet::new());
        while let Some(id) = pending.pop() {
            let Some(directory) = self.with_id(id).filter(|_| visited.insert(id)) else { continue };
            for item in directory.items.iter().map(|&(_, index)| self.listing.get(index)) {
                match item.directory {
                    None => files.push(item.index),
                    Some(Ok(record)) if record.kind == Kind::Directory => {
                        pending.extend(self.ids.get(&*item.path))
                    }
                    Some(_) => {}
                }
            }
        }
        files
    }

    fn tops(&self) -> &[(FileId, PathBuf)] {
        self.tops.get_or_init(|| {
            let tops = self.all().filter(|directory| self.is_top(&directory.path));
            tops.filter_map(|directory| Some((directory.id, self.tree.real_path(&directory.path)?))).collect()
        })
    }
}
