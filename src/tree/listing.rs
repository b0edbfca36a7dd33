//! What a walk found, in little memory.

use super::folder::Names;
use super::{Cursor, Fault, Reach, Root, Tree};
use crate::manifest::{Kind, Record, path};
use crate::progress::Amount;
use crate::sys::{FileId, FileType, Follow};

/// A path that a walk found.
pub(crate) struct Item<'a> {
    pub path: Vec<u8>,
    pub reach: Reach,
    pub file_type: Option<FileType>,
    /// For a directory, which the walk has already dealt with.
    pub directory: Option<Result<&'a Record, &'a Fault>>,
}

impl Item<'_> {
    /// The size, if this is a regular file.
    pub fn file_size(&self, cursor: &mut Cursor) -> Option<u64> {
        let stat = cursor.look(&self.path, self.reach.follow).ok()?.stat;
        (stat.file_type == FileType::File).then_some(stat.size)
    }
}

/// All that a walk found, in the order of a manifest. Each directory's path is kept only once.
pub(crate) struct Listing {
    /// The first is no directory, and has no outcome: it holds the roots, by their whole paths.
    pub(super) folders: Vec<Folder>,
    root_reaches: Vec<Reach>,
    /// That of all but the roots.
    reach: Reach,
    order: Vec<Slot>,
}

/// A folder, and a name in it.
#[derive(Clone, Copy)]
pub(super) struct Slot(pub u32, pub u32);

pub(super) struct Folder {
    pub path: Vec<u8>,
    pub outcome: Option<Result<(Record, FileId), Fault>>,
    pub names: Names,
    /// Each name that is a directory, with its folder, in order.
    pub subfolders: Vec<(u32, u32)>,
}

impl Listing {
    pub(super) fn of_roots(roots: &[Root], reach: Reach) -> Self {
        let mut names = Names::default();
        roots.iter().for_each(|root| names.push(&root.path, root.file_type));
        let top = Folder { path: path::CURRENT.to_vec(), outcome: None, names, subfolders: Vec::new() };
        Self {
            folders: vec![top],
            root_reaches: roots.iter().map(|root| root.reach).collect(),
            reach,
            order: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.order.len()
    }

    pub fn get(&self, index: usize) -> Item<'_> {
        let slot @ Slot(folder, name) = self.order[index];
        let folder = &self.folders[folder as usize];
        let own = folder
            .subfolders
            .binary_search_by_key(&name, |&(name, _)| name)
            .ok()
            .map(|at| folder.subfolders[at].1);
        Item {
            path: self.path(slot),
            reach: self.reach(slot),
            file_type: folder.names.get(name as usize).1,
            directory: own
                .and_then(|own| self.folders[own as usize].outcome.as_ref())
                .map(|outcome| outcome.as_ref().map(|(record, _)| record)),
        }
    }

    /// Whether the walk listed this directory.
    pub fn entered(&self, id: FileId) -> bool {
        self.folders.iter().any(|folder| matches!(folder.outcome, Some(Ok((record, own))) if own == id && record.kind == Kind::Directory))
    }

    /// The regular files that `counts`, and their sizes, at the price of a look at each.
    /// `counts` is given a way to learn the size.
    pub fn measure(
        &self,
        tree: &Tree,
        counts: impl Fn(&Item, &mut dyn FnMut() -> Option<u64>) -> bool + Sync,
    ) -> Amount {
        let mut total = Amount::default();
        let look = |cursor: &mut Cursor, index, batch: &mut Amount| {
            let item = self.get(index);
            if counts(&item, &mut || item.file_size(cursor))
                && let Some(size) = item.file_size(cursor)
            {
                *batch += Amount::file(size);
            }
            false
        };
        let added = tree.pool.in_order(
            self.len(),
            || tree.cursor(),
            look,
            |batch| {
                total += batch;
                Ok(())
            },
        );
        added.map_or(Amount::default(), |()| total)
    }

    pub(super) fn path(&self, Slot(folder, name): Slot) -> Vec<u8> {
        let folder = &self.folders[folder as usize];
        path::join(&folder.path, folder.names.get(name as usize).0)
    }

    pub(super) fn reach(&self, Slot(folder, name): Slot) -> Reach {
        if folder == 0 { self.root_reaches[name as usize] } else { self.reach }
    }

    pub(super) fn possible_directories(&self, folder: usize) -> impl Iterator<Item = Slot> {
        let names = &self.folders[folder].names;
        (0..names.len()).map(move |name| Slot(folder as u32, name as u32)).filter(move |&slot| {
            match names.get(slot.1 as usize).1 {
                Some(FileType::Directory) | None => true,
                Some(FileType::Link) => self.reach(slot).follow == Follow::Yes,
                Some(FileType::File | FileType::Special) => false,
            }
        })
    }

    /// Depth first is the order of a manifest, unless one root lies within another.
    pub(super) fn put_in_order(&mut self, nested: bool) {
        let mut order = Vec::with_capacity(self.folders.iter().map(|folder| folder.names.len()).sum());
        // For each open folder: its next name, and its subfolders from there on.
        let mut stack = vec![(Slot(0, 0), &self.folders[0].subfolders[..])];
        while let Some((next, subfolders)) = stack.last_mut() {
            let slot = *next;
            if slot.1 as usize == self.folders[slot.0 as usize].names.len() {
                stack.pop();
                continue;
            }
            order.push(slot);
            next.1 += 1;
            if let [(name, folder), rest @ ..] = *subfolders
                && *name == slot.1
            {
                *subfolders = rest;
                stack.push((Slot(*folder, 0), &self.folders[*folder as usize].subfolders));
            }
        }
        if nested {
            order.sort_by(|&a, &b| path::compare(&self.path(a), &self.path(b)));
        }
        self.order = order;
    }
}
