//! Finds files that have moved and have other content too.
//!
//! Left as MISSING and ADDED, a file that rots and is then moved would be sealed in by the next update.
//! No tag can prove such a pair, so it rests on name, size, mtime and place. Pairing too much only makes
//! the user accept a change by its name; pairing too little loses a good tag.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use super::{ExpectedPlaces, Matcher, Pair, has_content, has_moved, lost_files};
use crate::compare::mtime::{Nanos, nanos, precise_mtime};
use crate::compare::spelling::folded_key;
use crate::compare::{Comparison, Difference};
use crate::manifest::{Entry, EntryIndex, Kind, List, Record, RecordedPath, RecordedPathBuf};
use crate::sys::Follow;
use crate::text::folded;
use crate::tree::{Fault, ItemIndex};

/// How many added files of one name are looked at for one missing file, under one rule.
const MAX_NAMESAKES: usize = 64;
const ANY_TIME: RangeInclusive<Nanos> = Nanos::MIN..=Nanos::MAX;

/// The added files that no move explains, in the two orders that the rules search.
#[derive(Default)]
struct AddedFiles {
    by_name_and_size: BTreeSet<(u64, u64, Nanos, ItemIndex)>,
    by_name_and_mtime: BTreeSet<(u64, Nanos, ItemIndex)>,
}

/// The key of an added file's name, its size and its mtime.
fn sort_keys(comparison: &Comparison, item: ItemIndex) -> Option<(u64, u64, Nanos)> {
    let record = comparison.additions.record(item).filter(|record| record.kind == Kind::File)?;
    Some((folded_key(comparison.listing.get(item).path.name()), record.size, nanos(record.metadata.time()?)))
}

impl AddedFiles {
    /// `moves` are found, and not joined yet.
    fn new(comparison: &Comparison, moves: &[Pair]) -> Self {
        let mut moved = comparison.listing.per_item(false);
        moves.iter().for_each(|&(_, item)| moved[item] = true);
        let mut added = Self::default();
        let unmatched = comparison.listing.indices().filter(|&item| comparison.is_unmatched(item));
        for item in unmatched.filter(|&item| !moved[item]) {
            if let Some((name, size, mtime)) = sort_keys(comparison, item) {
                added.by_name_and_size.insert((name, size, mtime, item));
                added.by_name_and_mtime.insert((name, mtime, item));
            }
        }
        added
    }

    fn remove(&mut self, comparison: &Comparison, item: ItemIndex) {
        if let Some((name, size, mtime)) = sort_keys(comparison, item) {
            self.by_name_and_size.remove(&(name, size, mtime, item));
            self.by_name_and_mtime.remove(&(name, mtime, item));
        }
    }

    fn with_size(
        &self,
        name: u64,
        size: u64,
        mtimes: RangeInclusive<Nanos>,
    ) -> impl Iterator<Item = ItemIndex> {
        let (first, last) = mtimes.into_inner();
        let range = (name, size, first, ItemIndex::FIRST)..=(name, size, last, ItemIndex::LAST);
        self.by_name_and_size.range(range).map(|&(.., item)| item).take(MAX_NAMESAKES)
    }

    fn with_mtime(&self, name: u64, mtimes: RangeInclusive<Nanos>) -> impl Iterator<Item = ItemIndex> {
        let (first, last) = mtimes.into_inner();
        let range = (name, first, ItemIndex::FIRST)..=(name, last, ItemIndex::LAST);
        self.by_name_and_mtime.range(range).map(|&(.., item)| item).take(MAX_NAMESAKES)
    }
}

impl<'a> Matcher<'_, 'a> {
    /// Applies the rules, from the strongest evidence to the weakest.
    pub(super) fn match_displaced(&mut self, expected: &ExpectedPlaces) {
        let seeks_outside = self.comparer.seeks_rot_outside_selection();
        if lost_files(self.comparison).next().is_none() && !seeks_outside {
            return;
        }
        let added = &mut AddedFiles::new(self.comparison, &[]);
        let in_expected_place = |this: &Self, entry: Entry, needs_rot: bool| {
            expected
                .places(this.comparison, entry.index)
                .find(|&item| this.is_rot(entry, item) || !needs_rot && this.has_size_of(entry, item))
        };
        self.apply(added, |this, _, entry| in_expected_place(this, entry, true));
        self.apply(added, |this, added, entry| this.rotten_namesake(added, entry));
        if seeks_outside {
            self.match_rot_outside_selection(added);
        }
        let unique = self.unique_by_size_and_mtime(added);
        self.apply(added, |_, _, entry| unique.get(&size_and_mtime(&entry.record())?).copied());
        self.apply(added, |this, _, entry| in_expected_place(this, entry, false));
        let mut emptied = HashMap::new();
        self.apply(added, |this, added, entry| this.left_behind(added, entry, &mut emptied));
    }

    /// An update of a new path must not take in the rotten copy of a file that it was not asked about.
    fn match_rot_outside_selection(&mut self, added: &mut AddedFiles) {
        if added.by_name_and_size.is_empty() {
            return;
        }
        let mut cursor = self.comparer.tree.cursor();
        let is_suspect = |entry: &Entry| {
            self.rotten_namesake(added, *entry).is_some()
                && self.comparison.difference(entry.index).is_none()
                && matches!(cursor.look(&entry.path(), Follow::No), Err(Fault::Gone(_)))
        };
        let suspects: Vec<_> =
            self.comparison.list.entries().filter(is_suspect).map(|entry| entry.index).collect();
        // What has merely moved stays an addition, since its old entry is not to be touched.
        for (entry, to) in self.rotten_copies(&suspects, &self.search(&suspects)) {
            added.remove(self.comparison, to);
            let difference = Difference::Displaced { to, is_corrupt: true };
            self.arrive(self.comparison.list.get(entry), &difference);
            self.comparison.differences.push((entry, difference));
        }
        self.comparison.differences.sort_by_key(|&(entry, _)| entry);
    }

    /// Pairs `lost` files with rotten namesakes that none of the `moves` explains.
    ///
    /// What looks like a move may be a sound copy of a file that has rotted elsewhere. So a file that has
    /// moved is paired too, after the others, unless its mtime may be one that a build gives to all files.
    pub(super) fn rotten_copies(&self, lost: &[EntryIndex], moves: &[Pair]) -> Vec<Pair> {
        let mut added = AddedFiles::new(self.comparison, moves);
        if added.by_name_and_size.is_empty() {
            return Vec::new();
        }
        if !moves.is_empty() {
            self.remove_known_empty_files(&mut added);
        }
        let list = self.comparison.list;
        let unmoved = lost.iter().filter(|&&entry| !has_moved(entry, moves)).map(|&entry| list.get(entry));
        let moved = moves.iter().map(|&(entry, _)| list.get(entry));
        let precise = moved.filter(|entry| precise_mtime(&entry.record()).is_some());
        let pair = |entry: Entry| {
            let to = self.rotten_namesake(&added, entry).filter(|&to| !self.fits(entry, to))?;
            added.remove(self.comparison, to);
            Some((entry.index, to))
        };
        unmoved.chain(precise).filter_map(pair).collect()
    }

    /// An empty file with the name and mtime of a recorded empty file is that file, which has moved with the
    /// others. It is no sign that a namesake was cut short.
    fn remove_known_empty_files(&self, added: &mut AddedFiles) {
        if !added.by_name_and_size.iter().any(|&(_, size, ..)| size == 0) {
            return;
        }
        for entry in
            self.comparison.list.entries().filter(|entry| entry.kind() == Kind::File && entry.size() == 0)
        {
            let (name, time) = (folded_key(entry.path().name()), entry.record().metadata.time());
            for mtimes in time.into_iter().flat_map(|time| self.comparer.goal.mtimes.agreeing(nanos(time))) {
                for item in added.with_size(name, 0, mtimes).collect::<Vec<_>>() {
                    added.remove(self.comparison, item);
                }
            }
        }
    }

    /// Joins each missing file with the added one that `rule` gives for it.
    fn apply(
        &mut self,
        added: &mut AddedFiles,
        mut rule: impl FnMut(&Self, &AddedFiles, Entry<'a>) -> Option<ItemIndex>,
    ) {
        if added.by_name_and_size.is_empty() {
            return;
        }
        for entry in lost_files(self.comparison).collect::<Vec<_>>() {
            let Some(to) = rule(self, added, entry) else { continue };
            added.remove(self.comparison, to);
            // The search by content is bounded, and may not have tried this pair.
            let difference = match self.fits(entry, to) {
                true => Difference::Moved(to),
                false => Difference::Displaced { to, is_corrupt: self.is_rot(entry, to) },
            };
            self.join(entry, difference);
        }
    }

    /// An added file of the same name, with a size and an mtime that would be rot in one place.
    fn rotten_namesake(&self, added: &AddedFiles, entry: Entry) -> Option<ItemIndex> {
        let name = folded_key(entry.path().name());
        added.with_mtime(name, ANY_TIME).next().filter(|_| has_content(entry))?;
        let record = entry.record();
        let agreeing = self.comparer.goal.mtimes.agreeing(nanos(record.metadata.time()?));
        let same_size = agreeing.iter().flat_map(|mtimes| added.with_size(name, record.size, mtimes.clone()));
        let mut candidates =
            same_size.chain(agreeing.iter().flat_map(|mtimes| added.with_mtime(name, mtimes.clone())));
        candidates.find(|&item| self.is_rot(entry, item) && self.has_name_of(entry, item))
    }

    /// The sizes and precise mtimes that exactly one missing file and one added file have, with the latter.
    fn unique_by_size_and_mtime(&self, added: &AddedFiles) -> HashMap<(u64, Nanos), ItemIndex> {
        let mut groups: HashMap<_, (usize, Vec<ItemIndex>)> = HashMap::new();
        for key in lost_files(self.comparison).filter_map(|entry| size_and_mtime(&entry.record())) {
            groups.entry(key).or_default().0 += 1;
        }
        for &(_, size, mtime, item) in &added.by_name_and_size {
            groups.entry((size, mtime)).and_modify(|(_, added)| added.push(item));
        }
        let alone = groups.into_iter().filter(|(_, (missing, added))| *missing == 1 && added.len() == 1);
        alone.map(|(key, (_, added))| (key, added[0])).collect()
    }

    /// An added file of the same name and size in a recorded directory, if all files have left the old directory.
    /// That is how a pair looks once an update has recorded the moves of the files beside it. `emptied` remembers
    /// the answer for each old directory.
    fn left_behind(
        &self,
        added: &AddedFiles,
        entry: Entry,
        emptied: &mut HashMap<RecordedPathBuf, bool>,
    ) -> Option<ItemIndex> {
        let (path, list) = (entry.path(), self.comparison.list);
        let mut namesakes = added.with_size(folded_key(path.name()), entry.size(), ANY_TIME).peekable();
        let old_directory = namesakes.peek().and(path.parent())?;
        let has_left = |file: Entry| self.comparison.difference(file.index).is_some_and(Difference::is_gone);
        if !*emptied
            .entry(old_directory.to_owned())
            .or_insert_with(|| files_in(list, old_directory).all(has_left))
        {
            return None;
        }
        let is_recorded = |directory: &RecordedPath| list.find(directory).is_some();
        namesakes.find(|&item| {
            let new_path = self.comparison.listing.get(item).path;
            self.has_name_of(entry, item) && new_path.parent().is_some_and(is_recorded)
        })
    }

    fn added_file(&self, item: ItemIndex) -> Option<Record> {
        self.comparison.additions.record(item).filter(|record| record.kind == Kind::File)
    }

    fn is_rot(&self, entry: Entry, item: ItemIndex) -> bool {
        let mtimes = self.comparer.goal.mtimes;
        self.added_file(item).is_some_and(|new| {
            mtimes.is_rot(self.comparison.list, &entry.record(), new.size, new.metadata.time())
        })
    }

    fn has_size_of(&self, entry: Entry, item: ItemIndex) -> bool {
        self.added_file(item).is_some_and(|new| new.size == entry.size())
    }

    fn has_name_of(&self, entry: Entry, item: ItemIndex) -> bool {
        folded(entry.path().name()) == folded(self.comparison.listing.get(item).path.name())
    }
}

fn size_and_mtime(record: &Record) -> Option<(u64, Nanos)> {
    Some((record.size, precise_mtime(record)?))
}

fn files_in<'a>(list: &'a List, directory: &RecordedPath) -> impl Iterator<Item = Entry<'a>> {
    list.children(directory).filter(|child| child.kind() == Kind::File)
}
