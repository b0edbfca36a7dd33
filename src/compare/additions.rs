//! Walks what is not recorded, reads as much of it as is needed, and finds moves in it.

use std::borrow::Cow;
use std::collections::HashSet;

use super::moves::{self, Candidate};
use super::{Addition, Comparer, Comparison, Difference, Goal};
use crate::error::Result;
use crate::key::Content;
use crate::manifest::{Entry, EntryIndex, Kind};
use crate::run::{Amount, Flush};
use crate::tree::{Item, ItemIndex, Observer, PerItem, Root};

/// The results for neighbouring items.
#[derive(Default)]
struct Batch {
    additions: Vec<Addition>,
    /// New results for entries that were read again.
    differences: Vec<(EntryIndex, Difference)>,
    /// Of the files that may have moved. Boxed, so that no copy of a digest is left behind.
    contents: Vec<(ItemIndex, Box<Content>)>,
    read: Amount,
}

impl Comparer<'_> {
    /// Completes a comparison in which each entry has been compared with its own path.
    pub(super) fn examine_additions(&self, comparison: &mut Comparison, mut roots: Vec<Root>) -> Result<()> {
        let list = self.baseline.list();
        // An entry that needs a new record may have become a whole tree, so it is walked like an addition.
        for (index, _) in comparison.differences.iter().filter(|(_, difference)| self.reads_again(difference))
        {
            let entry = list.get(*index);
            let path = Cow::Owned(entry.path().into_owned());
            roots.push(Root { path, policy: self.tree.links.for_entry(entry), file_type: None });
        }
        if roots.is_empty() {
            return Ok(());
        }
        let listing = self.tree.walk(roots)?;
        let seeks_moves = !matches!(self.goal, Goal::Check(check) if !check.seeks_moves);
        let can_move = |entry: &Entry| seeks_moves && entry.kind() == Kind::File && entry.size() > 0;
        let lost: Vec<_> = comparison.missing().map(|index| list.get(index)).filter(can_move).collect();
        let sizes: HashSet<_> = lost.iter().map(|entry| entry.size()).collect();
        self.tree.pool.progress.expect(|| {
            listing.measure(self.tree, |item, size| self.needs_record(item) || sizes.contains(&size))
        });

        let work = |observer: &mut Observer, position, batch: &mut Batch| {
            let addition = self.examine_item(observer, &listing.nth(position), &sizes, batch);
            batch.additions.push(addition);
            Flush::Later
        };
        let (mut additions, mut contents) = (PerItem::default(), Vec::new());
        let deliver = |batch: Batch| {
            additions.extend(batch.additions);
            contents.extend(batch.contents);
            batch.differences.into_iter().for_each(|(entry, found)| comparison.set_difference(entry, found));
            comparison.read += batch.read;
            Ok(())
        };
        self.tree.pool.in_order(listing.len(), || self.observer(), work, deliver)?;
        (comparison.listing, comparison.additions) = (listing, additions);
        self.find_moves(comparison, &lost, &contents);
        Ok(())
    }

    fn reads_again(&self, difference: &Difference) -> bool {
        match difference {
            Difference::Changed(None) => self.goal.records_changes(),
            Difference::NeverRead => self.goal.records_added(),
            _ => false,
        }
    }

    /// Whether an update might take this item in. A move can need the directories on its way.
    fn needs_record(&self, item: &Item) -> bool {
        let Goal::Update(update) = self.goal else { return false };
        update.records_added || item.directory.is_some() || self.baseline.list().find(&item.path).is_some()
    }

    /// Reads an item if it needs a record, or has one of the `sizes` of the files that may have moved.
    fn examine_item(
        &self,
        observer: &mut Observer,
        item: &Item,
        sizes: &HashSet<u64>,
        batch: &mut Batch,
    ) -> Addition {
        let mut may_have_moved = || {
            let may_be_file = !sizes.is_empty() && item.directory.is_none();
            may_be_file && item.file_size(&mut observer.cursor).is_some_and(|size| sizes.contains(&size))
        };
        if !self.needs_record(item) && !may_have_moved() {
            return Addition::New(None);
        }
        let observed = observer.record(item);
        if let Some(observed) = observed.as_ref().ok().filter(|observed| observed.record.kind.is_file()) {
            batch.read += Amount::file(observed.record.size);
        }
        if let Some(entry) = self.baseline.list().find(&item.path) {
            let difference = match observed.map(|observed| Box::new(observed.record)) {
                Ok(record) if entry.kind() == Kind::Unreadable => Difference::NowReadable(record),
                Ok(record) => Difference::Changed(Some(record)),
                Err(cause) => Difference::Unreadable(cause.into()),
            };
            batch.differences.push((entry.index, difference));
            return Addition::Recorded;
        }
        match observed {
            Ok(observed) => {
                if observed.record.kind == Kind::File && sizes.contains(&observed.record.size) {
                    batch.contents.extend(observed.content.map(|content| (item.index, Box::new(content))));
                }
                Addition::New(Some(Box::new(observed.record)))
            }
            Err(cause) if self.goal.records_added() => Addition::Unreadable(cause.into()),
            // It was only opened in search of a move.
            Err(_) => Addition::New(None),
        }
    }

    fn find_moves(
        &self,
        comparison: &mut Comparison,
        lost: &[Entry],
        contents: &[(ItemIndex, Box<Content>)],
    ) {
        let old: Vec<_> =
            lost.iter().map(|entry| Candidate { size: entry.size(), path: entry.path() }).collect();
        let new_path = |item| Cow::Owned(comparison.listing.get(item).path);
        let new: Vec<_> = contents
            .iter()
            .map(|(item, content)| Candidate { size: content.size, path: new_path(*item) })
            .collect();
        let fits = |from: usize, to: usize| {
            let tag =
                self.baseline.tagger().tag(Kind::File as u8, &contents[to].1, old[from].path.as_bytes());
            tag == lost[from].record().tag
        };
        for (from, to) in moves::pair(&old, &new, fits) {
            let (entry, item) = (lost[from].index, contents[to].0);
            if let Addition::New(record) = &mut comparison.additions[item]
                && let Some(record) = record.take()
            {
                comparison.additions[item] = Addition::MovedFrom(entry, record);
                comparison.set_difference(entry, Difference::Moved(item));
            }
        }
    }
}
