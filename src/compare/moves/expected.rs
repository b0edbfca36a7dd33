//! Where a missing path would be, had it gone along with the files that are known to have moved.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use crate::compare::spelling::folded_key;
use crate::compare::{Comparison, Difference};
use crate::manifest::{EntryIndex, RecordedPath, RecordedPathBuf};
use crate::text::folded;
use crate::tree::ItemIndex;

/// Of a directory whose files were scattered, only the places that got the most are kept.
const MAX_DESTINATIONS: usize = 16;
/// The most places that one path is looked for at, by the moves of all directories above it.
const MAX_PLACES: usize = 4 * MAX_DESTINATIONS;

/// The old and the new path of a directory.
type Move<'a> = (&'a RecordedPath, &'a RecordedPath);

/// For each missing entry, the additions that are where it is expected, the likeliest first.
#[derive(Default)]
pub(super) struct ExpectedPlaces(Vec<(EntryIndex, ItemIndex)>);

impl ExpectedPlaces {
    pub fn new(comparison: &Comparison) -> Self {
        let additions = comparison.missing().next().map(|_| Unmatched::new(comparison));
        let Some(additions) = additions.filter(|additions| !additions.by_key.is_empty()) else {
            return Self::default();
        };
        let moved_files = moved_files(comparison);
        let moves = moved_directories(&moved_files);
        // Directories and entries are both in order, so one pass meets each directory before all that is in it.
        let mut directories = moves.chunk_by(|(a, _), (b, _)| a == b).peekable();
        let (mut above, mut expected) = (Above::default(), Vec::new());
        for entry in comparison.missing() {
            let path = entry.path();
            while let Some(moves) = directories.next_if(|moves| *moves[0].0 <= *path) {
                above.enter(moves);
            }
            let mut places = additions.spelled_like(&path);
            for (old, new) in above.moves_for(&path) {
                places.extend(additions.spelled_like(&path.with_prefix(old, new)));
            }
            expected.extend(places.into_iter().map(|item| (entry.index, item)));
        }
        Self(expected)
    }

    /// Those of the places for `entry` that are still unmatched.
    pub fn places(&self, comparison: &Comparison, entry: EntryIndex) -> impl Iterator<Item = ItemIndex> {
        let from_entry = &self.0[self.0.partition_point(|&(other, _)| other < entry)..];
        let places = from_entry.iter().take_while(move |&&(other, _)| other == entry).map(|&(_, item)| item);
        places.filter(|&item| comparison.is_unmatched(item))
    }
}

/// The moved directories around the current path, the outermost first. Each has its own moves, and then those
/// from above that lead elsewhere. So a renamed tree gives a path one place, however deep it lies.
#[derive(Default)]
struct Above<'a>(Vec<(&'a RecordedPath, Vec<Move<'a>>)>);

impl<'a> Above<'a> {
    /// Takes the moves of one directory, the likeliest first.
    fn enter(&mut self, own: &[Move<'a>]) {
        let (directory, own) = (own[0].0, &own[..own.len().min(MAX_DESTINATIONS)]);
        let leads_elsewhere = |&&(old, new): &&Move| {
            let place = directory.with_prefix(old, new);
            own.iter().all(|&(_, known)| *known != *place)
        };
        let inherited = self.moves_for(directory).iter().filter(leads_elsewhere);
        let moves = own.iter().chain(inherited).take(MAX_PLACES).copied().collect();
        self.0.push((directory, moves));
    }

    /// Paths must come in order.
    fn moves_for(&mut self, path: &RecordedPath) -> &[Move<'a>] {
        while self.0.pop_if(|(directory, _)| !path.is_within(directory)).is_some() {}
        let holds_path = |directory| path.self_and_ancestors().any(|above| above == directory);
        self.0.last().filter(|&&(directory, _)| holds_path(directory)).map_or(&[], |(_, moves)| moves)
    }
}

/// The additions that no move explains.
struct Unmatched<'a> {
    comparison: &'a Comparison<'a>,
    /// Sorted by the keys of their paths.
    by_key: Vec<(u64, ItemIndex)>,
}

impl<'a> Unmatched<'a> {
    fn new(comparison: &'a Comparison<'a>) -> Self {
        let unmatched = comparison.listing.indices().filter(|&item| comparison.is_unmatched(item));
        let key = |item| (folded_key(comparison.listing.get(item).path.as_bytes()), item);
        let mut by_key: Vec<_> = unmatched.map(key).collect();
        by_key.sort_unstable();
        Self { comparison, by_key }
    }

    /// Those at `path` in any letter case or Unicode form, its own spelling first.
    fn spelled_like(&self, path: &RecordedPath) -> Vec<ItemIndex> {
        let (key, path_of) = (folded_key(path.as_bytes()), |item| self.comparison.listing.get(item).path);
        let from_key = &self.by_key[self.by_key.partition_point(|&(other, _)| other < key)..];
        let candidates = from_key.iter().take_while(|&&(other, _)| other == key).map(|&(_, item)| item);
        let mut items: Vec<_> = candidates.take(MAX_DESTINATIONS).collect();
        items.retain(|&item| folded(path_of(item).as_bytes()) == folded(path.as_bytes()));
        items.sort_by_key(|&item| *path_of(item) != *path);
        items
    }
}

/// How many files went from one directory to another.
type MovedFiles = HashMap<(RecordedPathBuf, RecordedPathBuf), u64>;

fn moved_files(comparison: &Comparison) -> MovedFiles {
    let mut counts = HashMap::new();
    for (entry, difference) in &comparison.differences {
        if let Difference::Moved(item) = difference
            && let Some(old) = comparison.list.get(*entry).path().parent()
            && let Some(new) = comparison.listing.get(*item).path.parent()
            && old != new
        {
            *counts.entry((old.to_owned(), new.to_owned())).or_default() += 1;
        }
    }
    counts
}

/// In the order of their old paths, and for each of these, the move that most files show first.
fn moved_directories(files: &MovedFiles) -> Vec<Move<'_>> {
    let mut counts: BTreeMap<Move, u64> =
        files.iter().map(|((old, new), &count)| ((&**old, &**new), count)).collect();
    let mut ranked = Vec::new();
    // Backwards, so that a directory has the counts of all below it before it passes them to its parent.
    while let Some(((old, new), count)) = counts.pop_last() {
        ranked.push((old, Reverse(count), new));
        if let Some(parents) = old.parent().zip(new.parent()).filter(|_| old.name() == new.name()) {
            *counts.entry(parents).or_default() += count;
        }
    }
    ranked.sort_unstable();
    ranked.into_iter().map(|(old, _, new)| (old, new)).collect()
}
