//! What a walk found, in little memory.

use std::borrow::Cow;
use std::ops::{Index, IndexMut};

use super::names::{Names, may_be_directory};
use crate::manifest::{Kind, Record, RecordedPath, RecordedPathBuf};
use crate::sys::{FileId, FileType, Follow, Stat};
use crate::tree::{Cursor, Fault, Policy};

/// A path that a walk starts from.
pub(crate) struct Root<'a> {
    pub path: Cow<'a, RecordedPath>,
    pub policy: Policy,
    /// The type at the path itself, if it is known.
    pub file_type: Option<FileType>,
}

/// The position of an item in its [`Listing`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ItemIndex(u32);

impl ItemIndex {
    /// The bounds of all indices, for ranges.
    pub const FIRST: Self = Self(0);
    pub const LAST: Self = Self(u32::MAX);

    pub fn position(self) -> usize {
        self.0 as usize
    }
}

/// One value for each item of a listing.
pub(crate) struct PerItem<T>(Vec<T>);

impl<T> Default for PerItem<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Index<ItemIndex> for PerItem<T> {
    type Output = T;

    fn index(&self, item: ItemIndex) -> &T {
        &self.0[item.0 as usize]
    }
}

impl<T> IndexMut<ItemIndex> for PerItem<T> {
    fn index_mut(&mut self, item: ItemIndex) -> &mut T {
        &mut self.0[item.0 as usize]
    }
}

/// A path that a walk found.
pub(crate) struct Item<'a> {
    pub index: ItemIndex,
    pub path: RecordedPathBuf,
    pub policy: Policy,
    pub file_type: Option<FileType>,
    /// For a directory: its entry, or why it could not be listed.
    pub directory: Option<Result<&'a Record, &'a Fault>>,
}

impl Item<'_> {
    /// Whether this is neither a directory, nor a link that is recorded as a link.
    pub fn may_be_read_as_file(&self) -> bool {
        self.directory.is_none()
            && (self.file_type != Some(FileType::Link) || self.policy.follow == Follow::Yes)
    }

    /// The state of this item, if it is a regular file.
    pub fn file_stat(&self, cursor: &mut Cursor) -> Option<Stat> {
        let stat = cursor.look(&self.path, self.policy.follow).ok()?.stat;
        (stat.file_type == FileType::File).then_some(stat)
    }
}

/// All that a walk found, in the order of a manifest. Each directory's path is kept only once.
pub(crate) struct Listing {
    /// The first is not a real directory, and has no outcome: its names are the roots' whole paths.
    pub(super) directories: Vec<Directory>,
    root_policies: Vec<Policy>,
    /// The link policy for paths that are not roots.
    policy: Policy,
    order: Vec<Slot>,
}

/// Where a name is kept.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub directory: u32,
    pub name: u32,
}

pub(super) struct Directory {
    pub path: RecordedPathBuf,
    pub outcome: Option<Result<(Record, FileId), Fault>>,
    pub names: Names,
    /// In the order of their names.
    pub subdirectories: Vec<Subdirectory>,
}

/// A name that is a directory, and the directory that holds its own names.
#[derive(Clone, Copy)]
pub(super) struct Subdirectory {
    pub name: u32,
    pub directory: u32,
}

impl Listing {
    pub(super) fn of_roots(roots: &[Root], policy: Policy) -> Self {
        let mut names = Names::default();
        roots.iter().for_each(|root| names.push(root.path.as_bytes(), root.file_type));
        let top = Directory {
            path: RecordedPath::CURRENT.to_owned(),
            outcome: None,
            names,
            subdirectories: Vec::new(),
        };
        let root_policies = roots.iter().map(|root| root.policy).collect();
        Self { directories: vec![top], root_policies, policy, order: Vec::new() }
    }

    pub fn empty() -> Self {
        Self::of_roots(&[], Policy::NAMED)
    }

    pub fn len(&self) -> usize {
        self.order.len()
    }

    pub fn indices(&self) -> impl DoubleEndedIterator<Item = ItemIndex> + use<> {
        (0..self.len() as u32).map(ItemIndex)
    }

    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        self.indices().map(|index| self.get(index))
    }

    /// The positions of the items whose last name and type pass `test`. This builds no paths.
    pub fn positions(&self, test: impl Fn(&[u8], Option<FileType>) -> bool) -> impl Iterator<Item = usize> {
        let passes =
            move |&index: &ItemIndex| test(self.name(index), self.at(self.order[index.position()]).1);
        self.indices().filter(passes).map(ItemIndex::position)
    }

    /// The positions of the pipes that the user named, and of the `stream`.
    pub fn pipes(&self, cursor: &mut Cursor, stream: Option<&RecordedPath>) -> Vec<usize> {
        let mut is_pipe = |slot: Slot| {
            let (path, file_type) = self.at(slot);
            stream.is_some_and(|stream| stream.as_bytes() == path)
                || self.policy(slot).named
                    && file_type != Some(FileType::File)
                    && cursor.is_pipe(&self.path(slot))
        };
        (0..self.len()).filter(|&at| self.order[at].directory == 0 && is_pipe(self.order[at])).collect()
    }

    /// The item at a position, for work that is shared out by number.
    pub fn nth(&self, position: usize) -> Item<'_> {
        self.get(ItemIndex(position as u32))
    }

    pub fn get(&self, index: ItemIndex) -> Item<'_> {
        let slot = self.order[index.0 as usize];
        let outcome = self.subdirectory(slot).and_then(|directory| directory.outcome.as_ref());
        Item {
            index,
            path: self.path(slot),
            policy: self.policy(slot),
            file_type: self.at(slot).1,
            directory: outcome.map(|outcome| outcome.as_ref().map(|(record, _)| record)),
        }
    }

    /// Keeps the items whose paths pass `test`. They get new indices, and all directories stay known.
    pub fn retain(&mut self, test: impl Fn(&RecordedPath) -> bool) {
        let mut order = std::mem::take(&mut self.order);
        order.retain(|&slot| test(&self.path(slot)));
        self.order = order;
    }

    /// Like [`Self::retain`], for the items that are `kept`.
    pub fn retain_items(&mut self, kept: &PerItem<bool>) {
        let mut kept = kept.0.iter();
        self.order.retain(|_| kept.next() == Some(&true));
    }

    pub fn per_item<T: Clone>(&self, value: T) -> PerItem<T> {
        PerItem(vec![value; self.len()])
    }

    /// The directories that could not be listed, and why.
    pub fn unlisted_directories(&self) -> impl Iterator<Item = (&RecordedPath, &Fault)> {
        self.directories
            .iter()
            .filter_map(|directory| Some((&*directory.path, directory.outcome.as_ref()?.as_ref().err()?)))
    }

    /// The directories on other file systems, which were not entered, in order.
    pub fn mount_points(&self) -> Vec<&RecordedPath> {
        let mut paths = Vec::from_iter(self.directories_of_kind(Kind::Mount).map(|(path, _)| path));
        paths.sort_unstable();
        paths
    }

    /// Whether the walk listed the directory with this identity.
    pub fn has_entered(&self, wanted: FileId) -> bool {
        self.paths_of_directory(wanted).next().is_some()
    }

    /// The paths under which the walk listed the directory with this identity.
    pub fn paths_of_directory(&self, wanted: FileId) -> impl Iterator<Item = &RecordedPath> {
        self.entered_directories().filter(move |&(_, id)| id == wanted).map(|(path, _)| path)
    }

    /// The directories that the walk listed, each with its identity.
    pub fn entered_directories(&self) -> impl Iterator<Item = (&RecordedPath, FileId)> {
        self.directories_of_kind(Kind::Directory)
    }

    fn directories_of_kind(&self, kind: Kind) -> impl Iterator<Item = (&RecordedPath, FileId)> {
        self.directories.iter().filter_map(move |directory| match &directory.outcome {
            Some(Ok((record, id))) if record.kind == kind => Some((&*directory.path, *id)),
            _ => None,
        })
    }

    /// Visits what was found in the directories that are `wanted`, and the roots that were not named: each
    /// path, and whether it is a directory.
    pub fn found_in(
        &self,
        wanted: impl Fn(&RecordedPath) -> bool,
        mut visit: impl FnMut(&RecordedPath, bool),
    ) {
        let all = self.directories.iter().zip(0..);
        for (directory, index) in all.filter(|(directory, index)| *index == 0 || wanted(&directory.path)) {
            for slot in (0..directory.names.len() as u32).map(|name| Slot { directory: index, name }) {
                if !self.policy(slot).named {
                    visit(&self.path(slot), self.subdirectory(slot).is_some());
                }
            }
        }
    }

    /// The last name in an item's path.
    pub fn name(&self, index: ItemIndex) -> &[u8] {
        let (name, _) = self.at(self.order[index.position()]);
        &name[memchr::memrchr(b'/', name).map_or(0, |slash| slash + 1)..]
    }

    /// The name that is kept there, which for a root is its whole path, and its type.
    pub(super) fn at(&self, slot: Slot) -> (&[u8], Option<FileType>) {
        self.directories[slot.directory as usize].names.get(slot.name as usize)
    }

    /// The directory that has this name, if it is one.
    fn subdirectory(&self, slot: Slot) -> Option<&Directory> {
        let all = &self.directories[slot.directory as usize].subdirectories;
        let at = all.binary_search_by_key(&slot.name, |subdirectory| subdirectory.name).ok()?;
        Some(&self.directories[all[at].directory as usize])
    }

    pub(super) fn path(&self, slot: Slot) -> RecordedPathBuf {
        self.directories[slot.directory as usize].path.join(self.at(slot).0)
    }

    pub(super) fn policy(&self, slot: Slot) -> Policy {
        if slot.directory == 0 { self.root_policies[slot.name as usize] } else { self.policy }
    }

    /// The names in `directory` that are directories, or may lead to one.
    pub(super) fn possible_directories(&self, directory: usize) -> impl Iterator<Item = Slot> {
        self.directories[directory].names.iter().zip(0..).filter_map(move |((_, file_type), name)| {
            let slot = Slot { directory: directory as u32, name };
            may_be_directory(file_type, self.policy(slot).follow).then_some(slot)
        })
    }

    /// Depth first is the order of a manifest, unless one root lies within another.
    pub(super) fn put_in_order(&mut self, has_nested_roots: bool) {
        let mut order =
            Vec::with_capacity(self.directories.iter().map(|directory| directory.names.len()).sum());
        // For each open directory: its next name, and its subdirectories from there on.
        let start_of = |directory: u32| {
            (Slot { directory, name: 0 }, &self.directories[directory as usize].subdirectories[..])
        };
        let mut stack = vec![start_of(0)];
        while let Some((next, subdirectories)) = stack.last_mut() {
            let slot = *next;
            if slot.name as usize == self.directories[slot.directory as usize].names.len() {
                stack.pop();
                continue;
            }
            order.push(slot);
            next.name += 1;
            if let [subdirectory, rest @ ..] = *subdirectories
                && subdirectory.name == slot.name
            {
                *subdirectories = rest;
                stack.push(start_of(subdirectory.directory));
            }
        }
        if has_nested_roots {
            order.sort_by_key(|&slot| self.path(slot));
        }
        self.order = order;
    }
}
