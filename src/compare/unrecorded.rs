//! Walks what is not recorded, reads as much of it as is needed, and finds moves in it.

use std::borrow::Cow;

use super::moves::{LostFiles, Matcher};
use super::{Addition, Comparer, Comparison, Difference};
use crate::error::Result;
use crate::key::Content;
use crate::manifest::{Entry, EntryIndex, Kind, Record};
use crate::run::{Amount, Flush};
use crate::sys::Stat;
use crate::tree::{Item, ItemIndex, Observer, Root};

/// The results for neighbouring items.
#[derive(Default)]
struct Batch {
    additions: Vec<(ItemIndex, Addition)>,
    /// Contents are boxed, so that no copy of a digest is left behind.
    records: Vec<(ItemIndex, Record, Option<Box<Content>>)>,
    causes: Vec<(ItemIndex, String)>,
    /// New results for entries that were read again.
    differences: Vec<(EntryIndex, Difference)>,
    read: Amount,
    /// The same, with the bytes that hard links saved.
    progress: Amount,
}

impl Batch {
    fn add_unread(&mut self, observer: &mut Observer, item: &Item) -> Addition {
        let seen = observer.describe(&item.path, item.policy.follow, item.policy.named);
        self.records.extend(seen.map(|record| (item.index, record, None)));
        Addition::Unread
    }
}

impl<'a> Comparer<'a> {
    /// Completes a comparison in which each entry has been compared with its own path.
    pub(super) fn examine_additions(
        &self,
        comparison: &mut Comparison<'a>,
        mut roots: Vec<Root>,
    ) -> Result<()> {
        let list = self.baseline.list();
        // An entry that needs a new record may have become a whole tree, so it is walked like an addition.
        for (index, difference) in &comparison.differences {
            let entry = list.get(*index);
            if !self.reads_again(entry, difference) {
                continue;
            }
            let path = Cow::Owned(entry.path());
            roots.push(Root { path, policy: self.tree.links.for_entry(entry), file_type: None });
        }
        if roots.is_empty() {
            return Ok(());
        }
        let mut listing = self.tree.walk(roots)?;
        self.only.inspect(|only| only.narrow(&mut listing, list, self.goal.is_update));
        let lost = LostFiles::new(comparison, &self.goal);
        let mut estimate =
            listing.estimate(self.tree, |item, file| self.needs_record(item) || lost.includes(file));

        let work = |observer: &mut Observer, position, batch: &mut Batch| {
            let item = listing.nth(position);
            let addition = self.examine_item(observer, &item, &lost, batch);
            batch.additions.push((item.index, addition));
            Flush::Later
        };
        comparison.additions.make_room_for(&listing, self.baseline.tagger());
        let deliver = |batch: Batch| {
            estimate.correct(&self.tree.pool.progress, batch.additions.len(), batch.progress);
            batch.additions.into_iter().for_each(|(item, addition)| comparison.additions[item] = addition);
            for (item, record, content) in &batch.records {
                comparison.additions.note(*item, record, content.as_deref())?;
            }
            comparison.additions.causes.extend(batch.causes);
            batch.differences.into_iter().for_each(|(entry, found)| comparison.set_difference(entry, found));
            comparison.read += batch.read;
            Ok(())
        };
        let pipes = listing.pipes(&mut self.tree.cursor(), None);
        self.tree.pool.in_order_with_pipes(listing.len(), &pipes, || self.observer(), work, deliver)?;
        comparison.listing = listing;
        drop(lost);
        if self.goal.seeks_moves {
            Matcher { comparer: self, comparison }.match_all()?;
        }
        Ok(())
    }

    fn reads_again(&self, entry: Entry, difference: &Difference) -> bool {
        match difference {
            Difference::Changed(None) => self.goal.records_changes && !self.leaves_stream(entry),
            Difference::NeverRead => self.goal.records_added,
            _ => false,
        }
    }

    /// A file that was replaced by a link to its own rotten copy is no less corrupt.
    fn is_rot_behind_link(&self, entry: Entry, new: &Record) -> bool {
        let old = entry.record();
        new.kind == old.kind
            && new.tag != old.tag
            && self.goal.mtimes.is_rot(self.baseline.list(), &old, new.size, new.metadata.mtime)
    }

    /// Whether this is an update of some paths, in a manifest that can tell rot.
    pub(super) fn seeks_rot_outside_selection(&self) -> bool {
        let has_mtimes =
            self.baseline.authentic().is_some_and(|manifest| manifest.header().columns.has_time());
        let may_take_it = self.goal.is_update && (self.goal.records_added || self.goal.reads_content);
        has_mtimes && may_take_it && self.is_of_a_part()
    }

    /// Whether an update might take this item in. A move can need the directories on its way.
    fn needs_record(&self, item: &Item) -> bool {
        let is_needed =
            self.goal.records_added || self.seeks_rot_outside_selection() || item.directory.is_some();
        self.goal.is_update && (is_needed || self.baseline.list().find(&item.path).is_some())
            || self.baseline.list().find(&item.path).is_some()
    }

    /// Reads an item if it needs a record, or may be a file that has moved.
    fn examine_item(
        &self,
        observer: &mut Observer,
        item: &Item,
        lost: &LostFiles,
        batch: &mut Batch,
    ) -> Addition {
        let mut may_have_moved = || {
            let may_be_file = !lost.is_empty() && item.directory.is_none();
            let is_worth_reading =
                |file: Stat| lost.includes(&file) && self.budget.is_none_or(|budget| budget.take(file.size));
            may_be_file && item.file_stat(&mut observer.cursor).is_some_and(is_worth_reading)
        };
        let is_read = self.needs_record(item) || may_have_moved();
        if !is_read {
            return batch.add_unread(observer, item);
        }
        let observed = observer.record(item);
        if let Ok(observed) = &observed {
            batch.read += observed.read;
            batch.progress += observed.progress();
        }
        if let Some(entry) = self.baseline.list().find(&item.path) {
            let difference = match observed.map(|observed| Box::new(observed.record)) {
                Ok(record) if entry.kind() == Kind::Unreadable => Difference::NowReadable(record),
                Ok(record) if self.is_rot_behind_link(entry, &record) => Difference::Corrupt(Some(record)),
                Ok(record) => Difference::Changed(Some(record)),
                Err(cause) => Difference::Unreadable(cause.into()),
            };
            batch.differences.push((entry.index, difference));
            return Addition::Recorded;
        }
        match observed {
            Ok(observed) => {
                let may_be_matched =
                    lost.has_size(observed.record.size) || self.seeks_rot_outside_selection();
                batch.records.push((item.index, observed.record, observed.content.map(Box::new)));
                Addition::New { is_candidate: observed.record.kind == Kind::File && may_be_matched }
            }
            Err(cause) if self.goal.records_added => {
                batch.causes.push((item.index, cause));
                Addition::Unreadable
            }
            // It was only opened in search of a move.
            Err(_) => batch.add_unread(observer, item),
        }
    }
}
