//! The one comparison of a manifest with a tree, for every operation.
//!
//! Each entry is checked on its own, and a `d` entry merges its directory's listing with its
//! recorded children. So there is no walk to wait for, any selection of entries can be checked
//! without the rest, and all of it runs on all threads.

mod additions;
mod budget;
mod change;
mod comparison;
mod directory;
mod entry;
mod finding;
mod goal;
mod growth;
mod lists;
mod moves;
mod mtime;
mod only;
mod order;
mod select;
mod spelling;
mod unrecorded;

pub(crate) use additions::{Addition, Additions};
pub(crate) use budget::{Budget, Deferred};
pub use change::Change;
use change::MetadataRule;
pub(crate) use comparison::{Comparison, Difference};
pub use finding::{Finding, Verdict};
pub(crate) use goal::Goal;
pub(crate) use lists::ListComparer;
pub(crate) use moves::{Files, find_each};
pub(crate) use mtime::{MtimeRule, Nanos, nanos};
pub(crate) use only::Only;
pub(crate) use order::Subject;
pub(crate) use select::{Selected, Selection, Unrecorded};

use crate::error::Result;
use crate::key::Tag;
use crate::manifest::{
    Attributes, Baseline, Entry, EntryIndex, Excludes, Kind, Metadata, PathSet, Record, RecordedPathBuf,
    Written,
};

use crate::run::{Amount, Flush};
use crate::sums::Sum;
use crate::tree::{Observer, ReadPlan, Root, Tree};

pub(crate) struct Comparer<'a> {
    pub baseline: Baseline<'a>,
    pub tree: &'a Tree<'a>,
    pub plan: &'a ReadPlan<'a>,
    pub goal: Goal,

    /// For a scrub. A check without content then defers the files that may be intact. The added files
    /// that it reads in search of moves count against the budget.
    pub budget: Option<&'a Budget>,
    /// The patterns of the files that pass if they have only grown.
    pub may_grow: Option<&'a Excludes>,
    /// Which additions count, if not all.
    pub only: Option<&'a Only>,
}

/// What was seen of an intact entry, for a run that wants [extras](crate::tree::Extras).
#[derive(Default)]
pub(crate) struct Intact {
    pub metadata: Metadata,
    pub sums: Vec<Sum>,
    pub second_tag: Option<Tag>,
    pub second_attributes: Attributes,
}

/// The results for neighbouring entries.
#[derive(Default)]
struct Batch {
    /// `None` is an intact entry.
    outcomes: Vec<(EntryIndex, Option<Difference>)>,
    /// Names in recorded directories that are neither recorded nor excluded.
    added: Vec<Root<'static>>,
    /// Recorded names that their directory now lists in another letter case or Unicode form.
    respelled: Vec<RecordedPathBuf>,
    read: Amount,
    unread: Vec<(EntryIndex, Box<Record>)>,
    retimed: Vec<(EntryIndex, Written)>,

    /// One for each of the `outcomes`, if extras are wanted.
    all_seen: Vec<Intact>,
}

impl<'a> Comparer<'a> {
    /// Compares the `selected` entries, and then walks what was added there and under `roots`.
    ///
    /// A check may take hours, so it gives the findings that [come first](order) to `report_early`
    /// as they are made. The comparison holds all the others.
    pub fn compare(
        &self,
        selected: &[EntryIndex],
        roots: Vec<Root>,
        report_early: impl FnMut(Finding) -> Result<()> + Send,
    ) -> Result<Comparison<'a>> {
        self.compare_with_extras(selected, roots, report_early, |_, _| Ok(()))
    }

    /// Like [`Self::compare`], and gives `take` the plan's extras for each intact entry, in order.
    pub fn compare_with_extras(
        &self,
        selected: &[EntryIndex],
        mut roots: Vec<Root>,
        mut report_early: impl FnMut(Finding) -> Result<()> + Send,
        mut take: impl FnMut(Entry, Intact) -> Result<()> + Send,
    ) -> Result<Comparison<'a>> {
        let list = self.baseline.list();
        if self.goal.reads_content {
            let files = selected.iter().map(|&index| list.get(index)).filter(|entry| entry.kind().is_file());
            self.tree.pool.progress.expect(|| files.map(|entry| Amount::file(entry.size())).sum());
        }

        let work = |observer: &mut Observer, position: usize, batch: &mut Batch| {
            let difference = self.compare_entry(observer, list.get(selected[position]), batch);
            let flush = if self.goal.reports_early(difference.as_ref()) { Flush::Now } else { Flush::Later };
            batch.outcomes.push((selected[position], difference));
            flush
        };
        let (mut comparison, mut respelled) =
            (Comparison::new(list, self.baseline.authentic(), self.metadata_rule()), PathSet::default());
        let deliver = |batch: Batch| {
            roots.extend(batch.added);
            comparison.read += batch.read;
            comparison.unread.extend(batch.unread);

            batch.respelled.iter().for_each(|path| respelled.insert(path));
            let is_in_place = |&(index, _): &(_, _)| !respelled.covers(&list.get(index).path());
            comparison.retimed.extend(batch.retimed.into_iter().filter(is_in_place));
            let mut all_seen = batch.all_seen.into_iter();
            for (index, mut difference) in batch.outcomes {
                // Some disks still open the old spelling. A directory is delivered before what is in it.
                if !respelled.is_empty() && respelled.covers(&list.get(index).path()) {
                    difference = Some(Difference::Missing);
                }
                if let Some(seen) = all_seen.next().filter(|_| difference.is_none()) {
                    take(list.get(index), seen)?;
                }
                let defer = |_| Deferred::of(list.get(index), difference.as_ref(), comparison.rule);
                if let Some(file) = self.budget.and_then(defer) {
                    comparison.deferred.push(file);
                    continue;
                }
                let is_early = self.goal.reports_early(difference.as_ref());
                comparison.add(index, difference, is_early, &mut report_early)?;
            }
            Ok(())
        };
        let is_pipe = |entry: Entry| {
            self.plan.stream_path().is_some_and(|stream| *stream == *entry.path())
                || entry.kind() == Kind::Stream && self.tree.cursor().is_pipe(&entry.path())
        };
        let pipes: Vec<_> =
            (0..selected.len()).filter(|&position| is_pipe(list.get(selected[position]))).collect();
        self.tree.pool.in_order_with_pipes(selected.len(), &pipes, || self.observer(), work, deliver)?;

        if self.goal.ignores_missing {
            self.excuse_missing(&mut comparison, selected);
        }
        if self.goal.ignores_added {
            roots.clear();
        }
        self.examine_additions(&mut comparison, roots)?;
        Ok(comparison)
    }

    /// Drops the differences of a check, all of which are missing entries by now.
    fn excuse_missing(&self, comparison: &mut Comparison, selected: &[EntryIndex]) {
        comparison.excused_everything = comparison.is_all_missing(selected);
        let (list, missing) = (comparison.list, &mut comparison.differences);
        missing.retain(|(_, difference)| matches!(difference, Difference::Missing));
        // A path behind a new link is not gone. A whole run reports that link, but a part may not.
        if !self.is_of_a_part() {
            missing.clear();
        }
        self.tree.retain_reachable(missing, |&(index, _)| list.get(index).path());
    }

    /// An update reads a pipe or device only if it is named. What it gives now need not be a new version
    /// of what was tagged, and it may give nothing for ever.
    pub fn leaves_stream(&self, entry: Entry) -> bool {
        self.goal.is_update && entry.kind() == Kind::Stream && !self.tree.links.named.contains(&entry.path())
    }

    /// Whether paths or patterns limit the run.
    fn is_of_a_part(&self) -> bool {
        !self.tree.links.named.is_empty() || self.only.is_some()
    }

    /// Without the seal, recorded metadata proves nothing.
    fn metadata_rule(&self) -> MetadataRule {
        let is_ignored = self.goal.ignores_metadata || self.baseline.authentic().is_none();
        MetadataRule { mtimes: self.goal.mtimes, is_ignored }
    }

    fn observer(&self) -> Observer<'a> {
        Observer::new(self.tree, self.plan)
    }
}
