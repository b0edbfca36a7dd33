//! Checks the content of files in a chosen order, for as long as a budget lasts.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Instant;

use super::{Batch, Change, Comparer, Comparison, Difference, Finding, MetadataRule, Verdict};
use crate::error::Result;
use crate::manifest::{Entry, EntryIndex};
use crate::run::{Amount, Flush, lock};
use crate::tree::Observer;

/// How long a run may go on starting files, and how many bytes those may have.
pub(crate) struct Budget {
    deadline: Option<Instant>,
    bytes_left: Mutex<u64>,
}

impl Budget {
    pub fn new(deadline: Option<Instant>, bytes: Option<u64>) -> Self {
        Self { deadline, bytes_left: Mutex::new(bytes.unwrap_or(u64::MAX)) }
    }

    pub fn has_time(&self) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() < deadline)
    }

    pub fn bytes_left(&self) -> u64 {
        *lock(&self.bytes_left)
    }

    /// Pays for a file, if there is time and its `bytes` are left.
    pub(super) fn take(&self, bytes: u64) -> bool {
        let mut left = lock(&self.bytes_left);
        let is_allowed = self.has_time() && *left >= bytes;
        *left -= if is_allowed { bytes } else { 0 };
        is_allowed
    }
}

/// A file whose content a comparison with a budget has left for later.
pub(crate) struct Deferred {
    pub index: EntryIndex,
    /// How its metadata differs.
    pub changes: Vec<Change>,
}

impl Deferred {
    /// `None` unless `entry` is a file whose verdict still depends on its content.
    pub(super) fn of(entry: Entry, difference: Option<&Difference>, rule: MetadataRule) -> Option<Self> {
        let is_open =
            entry.kind().is_file() && matches!(difference, None | Some(Difference::UnreadMetadata(_)));
        let changes =
            || difference.and_then(Difference::new_record).map(|new| rule.changes(&entry.record(), new));
        is_open.then(|| Self { index: entry.index, changes: changes().unwrap_or_default() })
    }
}

impl Comparer<'_> {
    /// Starts the files of `queue` strictly in order: the first, and others while `budget` has time.
    /// Returns how many those were.
    ///
    /// `checked` hears of each as soon as it is done, and `report` gets their findings in order.
    pub fn check_in_turn(
        &self,
        queue: &[EntryIndex],
        budget: &Budget,
        comparison: &mut Comparison,
        checked: impl Fn(Entry, Verdict) + Sync,
        mut report: impl FnMut(Finding) -> Result<()> + Send,
    ) -> Result<usize> {
        let (list, pool) = (self.baseline.list(), self.tree.pool);
        let amount =
            |files: &[EntryIndex]| files.iter().map(|&index| Amount::file(list.get(index).size())).sum();
        pool.progress.expect(|| amount(queue));
        // The pool hands out items in stretches, so each item only stands for the next turn.
        let started = Mutex::new(0);
        let next_turn = || {
            let mut started = lock(&started);
            let turn = (*started == 0 || budget.has_time()).then_some(*started)?;
            *started += 1;
            Some(turn)
        };
        let work = |observer: &mut Observer, _, done: &mut Vec<_>| {
            let Some(turn) = next_turn() else { return Flush::Later };
            let (entry, mut batch) = (list.get(queue[turn]), Batch::default());
            let difference = self.compare_entry(observer, entry, &mut batch);
            // A read that was cut short says nothing about its file.
            if !pool.is_stopped() {
                checked(entry, difference.as_ref().map_or(Verdict::Ok, Difference::verdict));
            }
            let flush = if difference.is_some() { Flush::Now } else { Flush::Later };
            done.push((turn, (difference, batch.read, batch.unread)));
            flush
        };
        let (mut waiting, mut reported) = (BTreeMap::new(), 0);
        let deliver = |done: Vec<_>| {
            waiting.extend(done);
            while let Some((difference, read, unread)) = waiting.remove(&reported) {
                comparison.read += read;
                comparison.unread.extend(unread);
                let is_early = self.goal.reports_intact || Option::is_some(&difference);
                comparison.add(queue[reported], difference, is_early, &mut report)?;
                reported += 1;
            }
            Ok(())
        };
        pool.in_order(queue.len(), || self.observer(), work, deliver)?;
        pool.progress.skip(amount(&queue[reported..]));
        Ok(reported)
    }
}
