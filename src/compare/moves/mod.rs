//! Finds out which additions are missing entries in a new place.
//!
//! First come the files whose content proves a move. They show where their directories went, and so where
//! to look for the rest: what has no content to prove it, and what has moved and is different too.

mod displaced;
mod expected;
mod search;

use std::ops::RangeInclusive;

use expected::ExpectedPlaces;
pub(super) use search::pair;
pub(crate) use search::{Files, find_each};

use super::mtime::{MtimeRule, Nanos, nanos};
use super::{Addition, Comparer, Comparison, Difference, Goal};
use crate::error::Result;
use crate::key::Content;
use crate::manifest::{Entry, EntryIndex, Kind, List, RecordedPathBuf};
use crate::sys::Stat;
use crate::tree::{Item, ItemIndex, Observed, Observer};

/// The most entries without content that are looked for at a time.
const FOLLOWERS_AT_A_TIME: usize = 4096;

/// A missing entry, and the addition that it has become.
type Pair = (EntryIndex, ItemIndex);

/// The sizes and mtimes of the missing files. An added file that has one is read in the search for moves.
#[derive(Default)]
pub(super) struct LostFiles {
    /// Sorted, like the mtimes.
    sizes: Vec<u64>,
    /// A file that was cut short has only its mtime left.
    mtimes: Vec<i64>,
    rule: MtimeRule,
}

impl LostFiles {
    pub fn new(comparison: &Comparison, goal: &Goal) -> Self {
        let mut lost = Self { rule: goal.mtimes, ..Self::default() };
        for record in lost_files(comparison).take_while(|_| goal.seeks_moves).map(Entry::record) {
            lost.sizes.push(record.size);
            let time = record.metadata.time().filter(|&time| Some(time) != comparison.list.fixed_time());
            lost.mtimes.extend(time.map(nanos).map(clamped));
        }
        lost.sizes.sort_unstable();
        lost.mtimes.sort_unstable();
        lost
    }

    pub fn is_empty(&self) -> bool {
        self.sizes.is_empty()
    }

    pub fn has_size(&self, size: u64) -> bool {
        self.sizes.binary_search(&size).is_ok()
    }

    pub fn includes(&self, file: &Stat) -> bool {
        let has_any = |range: RangeInclusive<Nanos>| {
            let first = self.mtimes.partition_point(|&time| time < clamped(*range.start()));
            self.mtimes.get(first).is_some_and(|&time| time <= clamped(*range.end()))
        };
        self.has_size(file.size)
            || !self.mtimes.is_empty() && self.rule.agreeing(nanos(file.modified)).into_iter().any(has_any)
    }
}

/// Times that are centuries away all count as one, which at worst has a file read in vain.
fn clamped(time: Nanos) -> i64 {
    time.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

impl Files for (&List, &[EntryIndex]) {
    fn len(&self) -> u32 {
        self.1.len() as u32
    }

    fn size(&self, file: u32) -> u64 {
        self.0.get(self.1[file as usize]).size()
    }

    fn mtime(&self, file: u32) -> Option<Nanos> {
        self.0.get(self.1[file as usize]).record().metadata.time().map(nanos)
    }

    fn path(&self, file: u32) -> RecordedPathBuf {
        self.0.get(self.1[file as usize]).path()
    }
}

impl Files for (&Comparison<'_>, &[ItemIndex]) {
    fn len(&self) -> u32 {
        self.1.len() as u32
    }

    fn size(&self, file: u32) -> u64 {
        self.0.additions.seen(self.1[file as usize]).map_or(0, |record| record.size)
    }

    fn mtime(&self, file: u32) -> Option<Nanos> {
        self.0.additions.seen(self.1[file as usize])?.metadata.time().map(nanos)
    }

    fn path(&self, file: u32) -> RecordedPathBuf {
        self.0.listing.get(self.1[file as usize]).path
    }
}

/// The missing files that have content to be known by.
fn lost_files<'a>(comparison: &Comparison<'a>) -> impl Iterator<Item = Entry<'a>> {
    comparison.missing().filter(|&entry| has_content(entry))
}

/// `moves` are in the order of their entries.
fn has_moved(entry: EntryIndex, moves: &[Pair]) -> bool {
    moves.binary_search_by_key(&entry, |&(moved, _)| moved).is_ok()
}

pub(super) fn has_content(entry: Entry) -> bool {
    entry.kind() == Kind::File && entry.size() > 0
}

pub(super) struct Matcher<'m, 'a> {
    pub comparer: &'m Comparer<'a>,
    pub comparison: &'m mut Comparison<'a>,
}

impl Matcher<'_, '_> {
    pub fn match_all(&mut self) -> Result<()> {
        self.match_by_content();
        let expected = ExpectedPlaces::new(self.comparison);
        self.match_without_content(&expected)?;
        self.match_displaced(&expected);
        Ok(())
    }

    fn match_by_content(&mut self) {
        let lost_now = |this: &Self| Vec::from_iter(lost_files(this.comparison).map(|entry| entry.index));
        let (list, lost) = (self.comparison.list, lost_now(self));
        let mut moves = self.search(&lost);
        let rotten = if moves.is_empty() { Vec::new() } else { self.rotten_copies(&lost, &moves) };
        if rotten.iter().any(|&(entry, _)| has_moved(entry, &moves)) {
            for (entry, to) in rotten {
                self.join(list.get(entry), Difference::Displaced { to, is_corrupt: true });
            }
            // A sound copy that is free again may be another missing file.
            moves = self.search(&lost_now(self));
        }
        for (entry, item) in moves {
            self.join(list.get(entry), Difference::Moved(item));
        }
    }

    /// Pairs files from `lost`, which is in order, with unmatched additions that fit their tags.
    fn search(&self, lost: &[EntryIndex]) -> Vec<Pair> {
        if lost.is_empty() {
            return Vec::new();
        }
        let comparison = &*self.comparison;
        let is_candidate =
            |&item: &_| matches!(comparison.additions[item], Addition::New { is_candidate: true });
        let added: Vec<_> = comparison.listing.indices().filter(is_candidate).collect();
        let fits =
            |from: u32, to: u32| self.fits(comparison.list.get(lost[from as usize]), added[to as usize]);
        let (old, new) = ((comparison.list, lost), (comparison, &added[..]));
        let pairs = pair(&old, &new, self.comparer.goal.mtimes, &fits);
        pairs.map(|(from, to)| (lost[from as usize], added[to as usize])).collect()
    }

    /// Empty files, links, directories, pipes and devices follow the files that were beside them.
    fn match_without_content(&mut self, expected: &ExpectedPlaces) -> Result<()> {
        let can_follow =
            |entry: &Entry| !has_content(*entry) && !matches!(entry.kind(), Kind::Stream | Kind::Unreadable);
        let followers = self.comparison.missing().filter(can_follow).map(|entry| entry.index);
        let followers: Vec<_> =
            followers.filter(|&entry| expected.places(self.comparison, entry).next().is_some()).collect();
        followers
            .chunks(FOLLOWERS_AT_A_TIME)
            .try_for_each(|followers| self.match_followers(followers, expected))
    }

    fn match_followers(&mut self, followers: &[EntryIndex], expected: &ExpectedPlaces) -> Result<()> {
        let (comparer, comparison, list) = (self.comparer, &*self.comparison, self.comparison.list);
        let look = |observer: &mut Observer, position: usize| {
            let entry = list.get(followers[position]);
            let items = expected.places(comparison, entry.index);
            let alike = items.filter_map(|item| {
                let observed = comparer.observe_if_alike(observer, entry, &comparison.listing.get(item))?;
                Some((item, Box::new(observed)))
            });
            alike.collect::<Vec<_>>()
        };
        let found = comparer.tree.pool.map(followers.len(), || comparer.observer(), look)?;
        for (entry, alike) in followers.iter().map(|&entry| list.get(entry)).zip(found) {
            let free = alike.into_iter().find(|&(item, _)| self.comparison.is_unmatched(item));
            let Some((item, observed)) = free else { continue };
            self.comparison.additions.note(item, &observed.record, observed.content.as_ref())?;
            let difference = if entry.kind().has_tag() { Difference::Moved } else { Difference::Followed };
            self.join(entry, difference(item));
        }
        Ok(())
    }

    /// Whether the content of an added file fits the tag of `entry`.
    fn fits(&self, entry: Entry, item: ItemIndex) -> bool {
        self.comparison.additions.content(item).is_some_and(|content| self.comparer.fits(entry, &content))
    }

    /// Makes one finding of a missing entry and the addition that `difference` leads to.
    fn join(&mut self, entry: Entry, difference: Difference) {
        self.arrive(entry, &difference);
        self.comparison.set_difference(entry.index, difference);
    }

    /// Marks the addition that `difference` leads to, which has been read, as coming from `entry`.
    fn arrive(&mut self, entry: Entry, difference: &Difference) {
        let (to, comparison) = (difference.destination().expect("it has moved"), &mut *self.comparison);
        let record = comparison.additions.seen(to).expect("it was read to be matched");
        let has_other_metadata = !matches!(difference, Difference::Displaced { .. })
            && comparison.rule.differs(&comparison.moved(entry.index, to).metadata, &record.metadata);
        comparison.additions[to] = Addition::Arrived { from: entry.index, has_other_metadata };
    }
}

impl Comparer<'_> {
    fn fits(&self, entry: Entry, content: &Content) -> bool {
        self.baseline.tagger().tag(entry.kind() as u8, content, entry.path().as_bytes()) == entry.record().tag
    }

    /// What `item` is, if it is the kind of thing that `entry` is, and fits its tag if it has one.
    fn observe_if_alike(&self, observer: &mut Observer, entry: Entry, item: &Item) -> Option<Observed> {
        if item.directory.is_none() {
            // Look first, so that neither a large file nor a pipe is read.
            let seen = observer.cursor.look(&item.path, item.policy.follow).ok()?;
            if seen.kind(item.policy.named) != entry.kind()
                || entry.kind() == Kind::File && seen.stat.size > 0
            {
                return None;
            }
        }
        let observed = observer.record(item).ok().filter(|observed| observed.record.kind == entry.kind())?;
        observed.content.as_ref().is_none_or(|content| self.fits(entry, content)).then_some(observed)
    }
}
