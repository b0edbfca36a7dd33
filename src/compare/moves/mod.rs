//! Finds out which additions are missing entries in a new place.
//!
//! First come the files whose content proves a move. They show where their directories went, and so where
//! to look for the rest: what has no content to prove it, and what has moved and is different too.

mod displaced;
mod expected;
mod search;

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};

use expected::Expected;
use search::Candidate;

use super::mtime::{MtimeRule, Nanos, nanos};
use super::{Addition, Comparer, Comparison, Difference};
use crate::error::Result;
use crate::key::Content;
use crate::manifest::{Entry, Kind, Record};
use crate::sys::Stat;
use crate::tree::{Item, ItemIndex, Observer};

/// What an added file that may have moved has in it. Boxed, so that no copy of a digest is left behind.
pub(super) type Contents = Vec<(ItemIndex, Box<Content>)>;

/// A missing entry, and the addition that it has become.
type Pair<'a> = (Entry<'a>, ItemIndex);

/// Tells from its size and mtime whether an added file must be read in the search for moves.
#[derive(Default)]
pub(super) struct Wanted {
    sizes: HashSet<u64>,
    /// A file that was cut short has only its mtime left.
    mtimes: BTreeSet<Nanos>,
    rule: MtimeRule,
}

impl Wanted {
    pub fn new(comparison: &Comparison, rule: MtimeRule) -> Self {
        let mut wanted = Self { rule, ..Self::default() };
        for record in lost_files(comparison).map(Entry::record) {
            wanted.sizes.insert(record.size);
            let time = record.metadata.time().filter(|&time| Some(time) != comparison.list.fixed_time());
            wanted.mtimes.extend(time.map(nanos));
        }
        wanted
    }

    pub fn is_empty(&self) -> bool {
        self.sizes.is_empty()
    }

    pub fn has_size(&self, size: u64) -> bool {
        self.sizes.contains(&size)
    }

    pub fn includes(&self, file: &Stat) -> bool {
        let has_any = |range| self.mtimes.range(range).next().is_some();
        self.has_size(file.size)
            || !self.mtimes.is_empty() && self.rule.agreeing(nanos(file.modified)).into_iter().any(has_any)
    }
}

/// The missing files that have content to be known by.
fn lost_files<'a>(comparison: &Comparison<'a>) -> impl Iterator<Item = Entry<'a>> {
    comparison.missing().filter(|&entry| has_content(entry))
}

fn has_content(entry: Entry) -> bool {
    entry.kind() == Kind::File && entry.size() > 0
}

pub(super) struct Matcher<'m, 'a> {
    pub comparer: &'m Comparer<'a>,
    pub comparison: &'m mut Comparison<'a>,
    /// In the order of the listing.
    pub contents: Contents,
}

impl Matcher<'_, '_> {
    pub fn match_all(&mut self) -> Result<()> {
        self.match_by_content();
        let expected = Expected::new(self.comparison);
        self.match_without_content(&expected)?;
        self.match_displaced(&expected);
        Ok(())
    }

    fn match_by_content(&mut self) {
        let lost: Vec<_> = lost_files(self.comparison).collect();
        let mut moves = self.search(&lost);
        let rotten = if moves.is_empty() { Vec::new() } else { self.rotten_copies(&lost, &moves) };
        let has_moved =
            |entry: Entry| moves.binary_search_by_key(&entry.index, |(moved, _)| moved.index).is_ok();
        if rotten.iter().any(|&(entry, _)| has_moved(entry)) {
            for (entry, to) in rotten {
                self.join(entry, Difference::Displaced { to, is_corrupt: true });
            }
            // A sound copy that is free again may be another missing file.
            moves = self.search(&lost_files(self.comparison).collect::<Vec<_>>());
        }
        for (entry, item) in moves {
            self.join(entry, Difference::Moved(item));
        }
    }

    /// Pairs files from `lost`, which is in order, with unmatched additions that fit their tags.
    fn search<'e>(&self, lost: &[Entry<'e>]) -> Vec<Pair<'e>> {
        if lost.is_empty() {
            return Vec::new();
        }
        let Comparison { listing, additions, .. } = &*self.comparison;
        let candidate = |record: &Record, path| Candidate {
            size: record.size,
            mtime: record.metadata.time().map(nanos),
            path,
        };
        let describe = |entry: &Entry<'e>| {
            let record = entry.record();
            (candidate(&record, Cow::Owned(entry.path())), record.tag)
        };
        let (old, tags): (Vec<_>, Vec<_>) = lost.iter().map(describe).unzip();
        let (mut new, mut contents) = (Vec::new(), Vec::new());
        for (item, content) in &self.contents {
            if let Addition::New(record) = &additions[*item] {
                new.push(candidate(record, Cow::Owned(listing.get(*item).path)));
                contents.push((*item, content));
            }
        }
        let tagger = self.comparer.baseline.tagger();
        let fits = |from: usize, to: usize| {
            tagger.tag(Kind::File as u8, contents[to].1, old[from].path.as_bytes()) == tags[from]
        };
        let pairs = search::pair(&old, &new, self.comparer.goal.mtimes(), fits);
        pairs.into_iter().map(|(from, to)| (lost[from], contents[to].0)).collect()
    }

    /// Empty files, links, directories, pipes and devices follow the files that were beside them.
    fn match_without_content(&mut self, expected: &Expected) -> Result<()> {
        let (comparer, comparison) = (self.comparer, &*self.comparison);
        let can_follow =
            |entry: &Entry| !has_content(*entry) && !matches!(entry.kind(), Kind::Stream | Kind::Unreadable);
        let followers: Vec<_> = comparison.missing().filter(can_follow).collect();
        let look = |observer: &mut Observer, position: usize| {
            let entry = followers[position];
            let items = expected.places(comparison, entry);
            let alike = items.filter_map(|item| {
                Some((item, comparer.observe_if_alike(observer, entry, &comparison.listing.get(item))?))
            });
            alike.collect::<Vec<_>>()
        };
        let found = comparer.tree.pool.map(followers.len(), || comparer.observer(), look)?;
        for (entry, alike) in followers.into_iter().zip(found) {
            if let Some((item, record)) =
                alike.into_iter().find(|&(item, _)| self.comparison.is_unmatched(item))
            {
                self.comparison.additions[item] = Addition::New(Box::new(record));
                self.join(
                    entry,
                    if entry.kind().has_tag() { Difference::Moved(item) } else { Difference::Followed(item) },
                );
            }
        }
        Ok(())
    }

    /// Whether the content of an added file fits the tag of `entry`.
    fn fits(&self, entry: Entry, item: ItemIndex) -> bool {
        let position = self.contents.binary_search_by_key(&item, |&(item, _)| item);
        position.is_ok_and(|position| self.comparer.fits(entry, &self.contents[position].1))
    }

    /// Makes one finding of a missing entry and the addition that `difference` leads to.
    fn join(&mut self, entry: Entry, difference: Difference) {
        self.arrive(entry, &difference);
        self.comparison.set_difference(entry.index, difference);
    }

    /// Marks the addition that `difference` leads to, which has been read, as coming from `entry`.
    fn arrive(&mut self, entry: Entry, difference: &Difference) {
        let to = difference.destination().expect("it has moved");
        let record = Box::new(*self.comparison.additions[to].record().expect("it was read to be matched"));
        let has_other_metadata = !matches!(difference, Difference::Displaced { .. })
            && self
                .comparison
                .rule
                .differs(&self.comparison.moved(entry.index, to).metadata, &record.metadata);
        self.comparison.additions[to] = Addition::Arrived { from: entry.index, record, has_other_metadata };
    }
}

impl Comparer<'_> {
    fn fits(&self, entry: Entry, content: &Content) -> bool {
        self.baseline.tagger().tag(entry.kind() as u8, content, entry.path().as_bytes()) == entry.record().tag
    }

    /// The record of `item`, if it is the kind of thing that `entry` is, and fits its tag if it has one.
    fn observe_if_alike(&self, observer: &mut Observer, entry: Entry, item: &Item) -> Option<Record> {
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
        observed.content.as_ref().is_none_or(|content| self.fits(entry, content)).then_some(observed.record)
    }
}
