//! The order of a repair: compare, restore, and look again.

use std::collections::HashSet;
use std::io;

use super::by_content::{Finder, LIKELIEST};
use super::hard_links::{self, Outcomes};
use super::outcome::{Attempt, Repair, Restored, Setback, refuse};
use super::restore::Restorer;
use super::task::Task;
use crate::compare::{Comparer, Comparison, Difference, Finding, Goal, Subject, Verdict};
use crate::error::{Error, Hint, Result};
use crate::manifest::{Entry, EntryIndex, Kind, List, RecordedPathBuf};
use crate::ops::Summary;
use crate::parity::Recovery;
use crate::read::Reader;
use crate::run::Flush;
use crate::store::{PendingFile, Place, is_from_repair};
use crate::sys::{FileType, Follow, Stat};
use crate::tree::{Listing, Root};
use crate::warning::Warning;

pub(super) type Report<'r> = &'r mut (dyn FnMut(&Repair) -> io::Result<()> + Send);

struct Repairs<'r> {
    restorer: &'r Restorer<'r>,
    summary: &'r mut Summary,
    report: Report<'r>,
    /// The entries that were restored.
    restored: Vec<EntryIndex>,
    /// The paths that are reported as differing still.
    left: HashSet<RecordedPathBuf>,
    has_tried: bool,
    recovery: Option<Recovery<'r>>,
}

/// Reports every finding. Returns the comparison from before the repair, and the entries that were restored.
pub(super) fn repair_all<'c>(
    restorer: &Restorer,
    comparer: &Comparer<'c>,
    selected: &[EntryIndex],
    added: Vec<Root>,
    summary: &mut Summary,
    report: Report,
) -> Result<(Comparison<'c>, Vec<EntryIndex>)> {
    let (restored, left) = Default::default();
    let mut repairs = Repairs { restorer, summary, report, restored, left, has_tried: false, recovery: None };
    let (comparison, in_place) = repairs.compare(comparer, selected, added)?;
    let others = repairs.other_tasks(&comparison)?;
    repairs.restore(in_place, others, &comparison.listing)?;
    if repairs.has_tried && !restorer.options.dry_run {
        let goal = Goal { reads_content: false, seeks_moves: false, ..comparer.goal };
        repairs.look_again(&Comparer { goal, ..*comparer }, selected)?;
    }
    Ok((comparison, repairs.restored))
}

impl Repairs<'_> {
    /// Also returns the tasks for the entries that are still at their paths.
    fn compare<'c>(
        &mut self,
        comparer: &Comparer<'c>,
        selected: &[EntryIndex],
        added: Vec<Root>,
    ) -> Result<(Comparison<'c>, Vec<Task>)> {
        let (list, restore) = (comparer.baseline.list(), self.restorer.options.restore);
        let (mut in_place, mut cursor) = (Vec::new(), comparer.tree.cursor());
        let mut may_be_damage = false;
        let mut add_task = |tasks: &mut Vec<Task>, finding: Finding| {
            let entry = list.find(&RecordedPathBuf::normalize(finding.path));
            let mut task = Task::new(&finding, entry.map(|entry| entry.index), restore);
            let mut look = || cursor.look(&task.path, Follow::No).ok().map(|seen| seen.stat);
            if task.entry.is_some() {
                task.seen = look();
            } else if task.verdict == Verdict::Changed && !may_be_damage {
                may_be_damage = entry.zip(look()).is_some_and(|(entry, now)| looks_like_damage(entry, &now));
            }
            tasks.push(task);
            Ok(())
        };
        let comparison = comparer.compare(selected, added, |finding| add_task(&mut in_place, finding))?;
        // A file is repaired under all of its recorded names, whichever were selected.
        let other_names = self.restorer.other_names(&in_place, selected);
        if !other_names.is_empty() {
            let goal = Goal { seeks_moves: false, ..comparer.goal };
            Comparer { goal, ..*comparer }
                .compare(&other_names, Vec::new(), |it| add_task(&mut in_place, it))?;
        }
        if may_be_damage && !self.has_kept_times(list) {
            self.summary.hints.push(Hint::RestoreChanged);
        }
        Ok((comparison, in_place))
    }

    /// The tasks for what is missing, moved or added.
    fn other_tasks(&mut self, comparison: &Comparison) -> Result<Vec<Task>> {
        let (restore, mut others) = (self.restorer.options.restore, Vec::new());
        comparison.findings(|subject, finding| {
            let blocked = |reason| Task::blocked(&finding, reason, restore);
            others.push(match subject {
                Subject::Entry(entry) => match comparison.difference(entry) {
                    Some(Difference::Followed(_)) => blocked("it seems to have moved with the files in it"),
                    _ => Task::new(&finding, Some(entry), restore),
                },
                Subject::Addition(_) => Task::new(&finding, None, restore),
                Subject::MovedMetadata(_) => blocked("it has moved; move it back first"),
            });
            Ok(())
        })?;
        others.retain(|task| !self.remove_leftover(&task.finding()));

        Ok(others)
    }

    fn restore(&mut self, mut in_place: Vec<Task>, others: Vec<Task>, additions: &Listing) -> Result<()> {
        let list = self.restorer.manifest.list();
        self.recovery = self.restorer.recovery(in_place.iter().chain(&others));

        // A directory gets its mode before the repairs in it, unless that mode would forbid them. It may also
        // have to take the place of a file before what is missing in it can be restored.
        let recorded = |task: &Task| task.entry.map(|entry| list.get(entry).record());
        let is_of_directory = |task: &mut Task| {
            task.verdict == Verdict::Metadata
                && recorded(task).is_some_and(|record| record.kind.is_directory())
        };
        let is_writable = |task: &Task| {
            recorded(task).and_then(|record| record.metadata.mode).is_none_or(|mode| mode & 0o200 != 0)
        };
        let (writable, read_only) = in_place.extract_if(.., is_of_directory).partition(is_writable);
        let stages = [writable, in_place, others, read_only];
        let mut finder = Finder::new(self.restorer, stages.iter().flatten().collect(), additions);
        let outcome = stages.iter().try_for_each(|tasks| self.work_through(list, tasks, &mut finder));
        // On FUSE and NFS, its scratch file shows under a hidden name until it is closed.
        self.recovery = None;
        self.restorer.directories.finish(self.summary);
        outcome
    }

    /// True if some file still has its recorded time. If none has, the tree was copied without its times, and a
    /// CHANGED file may as well be damaged.
    fn has_kept_times(&self, list: &List) -> bool {
        let mut cursor = self.restorer.tree.cursor();
        let has_its_time = |entry: Entry| {
            let record = entry.record();
            record.metadata.time().is_some()
                && cursor
                    .look(&entry.path(), Follow::No)
                    .is_ok_and(|now| self.restorer.is_rot(&record, &now.stat))
        };
        list.entries().any(has_its_time)
    }

    /// Takes the cheapest sources first: copies at the recorded paths, the likeliest files at other paths, parity
    /// and the searches, and then any file of the size. A search takes all threads, so those run one at a time.
    fn work_through<'t>(&mut self, list: &List, tasks: &'t [Task], finder: &mut Finder) -> Result<()> {
        let (restorer, (tasks, groups)) = (self.restorer, hard_links::group(tasks));
        let has_source = |task: &&Task| task.source.get().is_some();
        let lacking = self.restore_without_search(list, &tasks)?;
        finder.find(&lacking, LIKELIEST)?;
        let (found, mut searches): (Vec<_>, Vec<_>) = lacking.into_iter().partition(has_source);
        searches.extend(self.restore_without_search(list, &found)?);
        // Among a million files of one size, the candidates take as much memory as parity is about to.
        if self.recovery.is_some() && !searches.is_empty() {
            finder.forget();
        }

        let mut refused = Vec::new();
        let mut conclude_or_keep = |this: &mut Self, names: Outcomes<'t>| {
            let is_refused = |(_, outcome): &_| matches!(outcome, None | Some(Err(Setback::Refused(_))));
            if !names.iter().all(is_refused) {
                return this.conclude_names(names);
            }
            refused.push(names);
            Ok(())
        };
        for (task, entry) in searches.into_iter().filter_map(|task| Some((task, task.entry?))) {
            let outcome = restorer.search(task, entry, self.recovery.as_mut())?;
            conclude_or_keep(self, vec![(task, Some(outcome))])?;
        }
        for names in groups {
            let outcomes = restorer.restore_names(&names, self.recovery.as_mut())?;
            conclude_or_keep(self, outcomes)?;
        }

        finder.find(&Vec::from_iter(refused.iter().flatten().map(|&(task, _)| task)), usize::MAX)?;
        for mut outcomes in refused {
            let mut names = Vec::from_iter(outcomes.iter().map(|&(task, _)| task));
            if names.iter().any(has_source) {
                names.sort_by_key(|task| !has_source(task));
                outcomes = restorer.restore_names(&names, self.recovery.as_mut())?;
            }
            self.conclude_names(outcomes)?;
        }
        Ok(())
    }

    /// Works on all threads. Returns the tasks whose bytes are still to be found.
    fn restore_without_search<'t>(&mut self, list: &List, tasks: &[&'t Task]) -> Result<Vec<&'t Task>> {
        let (restorer, mut lacking) = (self.restorer, Vec::new());
        let work = |reader: &mut Reader, position: usize, batch: &mut Vec<_>| {
            let task = tasks[position];
            let outcome = task.entry.map(|entry| restorer.restore(reader, task, &list.get(entry).record()));
            batch.push((task, outcome));
            if task.entry.is_some() { Flush::Now } else { Flush::Later }
        };
        let deliver = |batch: Vec<(_, Option<Attempt<_>>)>| {
            for (task, outcome) in batch {
                match outcome.map(Attempt::transpose) {
                    Some(None) => lacking.push(task),
                    outcome => self.conclude_names(vec![(task, outcome.flatten())])?,
                }
            }
            Ok(())
        };
        restorer.tree.pool.in_order(tasks.len(), || Reader::new(restorer.reading), work, deliver)?;
        Ok(lacking)
    }

    /// Concludes the tasks that are about one file, and warns if it lives on under other names.
    fn conclude_names(&mut self, names: Outcomes) -> Result<()> {
        let replaced = names.iter().filter(|(_, outcome)| matches!(outcome, Some(Ok(_))));
        if let Some((task, _)) = replaced.clone().next()
            && let Some(old) = task.linked_file()
            && let left @ 1.. = old.links.saturating_sub(replaced.count() as u64)
        {
            self.summary.warnings.push(Warning::other_names_left(&task.path, old.id.inode, left));
        }
        names.into_iter().try_for_each(|(task, outcome)| self.conclude(task, outcome))
    }

    /// Counts and reports a task. Without an `outcome`, it was not tried.
    fn conclude(&mut self, task: &Task, outcome: Option<Attempt<Restored>>) -> Result<()> {
        let outcome = outcome.or(task.obstacle.map(refuse));
        let not_set = |problem| Warning::metadata_not_set(&task.path, problem);
        match &outcome {
            Some(Ok(restored)) => self.summary.warnings.extend(restored.warnings.iter().map(not_set)),
            Some(Err(Setback::Failed(cause))) => self.summary.errors.push(format!("{}: {cause}", task.path)),
            Some(Err(Setback::Refused(_))) | None => {}
        }
        let repair = Repair::new(task.finding(), outcome.as_ref(), self.restorer.options.dry_run);
        if repair.repaired {
            self.restored.extend(task.entry);
        } else {
            self.left.extend(task.moved_to.iter().chain([&task.path]).cloned());
        }
        if task.verdict == Verdict::Added {
            self.advise_if_backup(task);
        }
        self.has_tried |= outcome.is_some();
        self.summary.count_repair(task.verdict, repair.repaired);
        let hint = self.summary.lead.take();
        (self.report)(&Repair { finding: Finding { hint: hint.as_ref(), ..repair.finding }, ..repair })
            .map_err(Error::cannot_report)
    }

    /// Reports what a check would now find, and has not been reported: metadata that could not be set, or
    /// a backup in the tree. No content is read, since each new file has been read back.
    fn look_again(&mut self, comparer: &Comparer, selected: &[EntryIndex]) -> Result<()> {
        let (list, restore) = (comparer.baseline.list(), self.restorer.options.restore);
        // A new file or a backup changes the count of links of other names too.
        let may_have_changed =
            |entry: &EntryIndex| list.columns().links || list.get(*entry).kind().is_directory();
        let mut entries: Vec<_> = selected.iter().copied().filter(may_have_changed).collect();
        entries.extend(&self.restored);
        entries.sort_unstable();
        entries.dedup();
        let mut report_if_new = |finding: Finding| {
            let task = match finding.verdict {
                Verdict::Metadata => Task::blocked(&finding, "it still differs after the repair", restore),
                _ => Task::new(&finding, None, restore),
            };
            if self.left.contains(&task.path) || self.remove_leftover(&finding) {
                Ok(())
            } else {
                self.conclude(&task, None)
            }
        };
        comparer
            .compare(&entries, Vec::new(), &mut report_if_new)?
            .findings(|_, finding| report_if_new(finding))
    }

    /// Removes an addition that is the temporary file of a repair that was killed, and says whether it did.
    fn remove_leftover(&mut self, finding: &Finding) -> bool {
        let path = RecordedPathBuf::normalize(finding.path);
        let is_candidate = finding.verdict == Verdict::Added && is_from_repair(path.name());
        let parent = path.parent().filter(|_| is_candidate && !self.restorer.options.dry_run);
        let directory = parent.and_then(|parent| self.restorer.directories.find(parent).ok()?);
        let is_removed =
            directory.is_some_and(|directory| PendingFile::remove_leftover(&directory, path.name()));
        if is_removed {
            self.summary.warnings.push(Warning::leftover_removed(path));
        }
        is_removed
    }

    fn advise_if_backup(&mut self, added: &Task) {
        let Some(backups) = self.restorer.backups else { return };
        let has_its_name =
            backups.path.file_name().is_some_and(|name| name.as_encoded_bytes() == added.path.name());
        let is_at = |place: Place| self.restorer.tree.cursor().is_at(&added.path, &place);
        if has_its_name && Place::of(&backups.path).is_some_and(is_at) {
            self.summary.hints.push(Hint::MoveBackup(backups.path.clone()));
        }
    }
}

/// True if only a time could tell a CHANGED file from a damaged one. Damage never makes a file longer.
fn looks_like_damage(entry: Entry, now: &Stat) -> bool {
    entry.kind() == Kind::File && now.file_type == FileType::File && now.size <= entry.size()
}
