//! Keeps the recorded names of one file together: one is restored, and the others are linked to it.

use std::collections::{HashMap, HashSet};

use super::outcome::{Attempt, OrFail, Restored, refuse};
use super::restore::Restorer;
use super::task::Task;
use crate::error::Result;
use crate::manifest::{Column, Entry, EntryIndex, Kind, Record};
use crate::parity::Recovery;
use crate::store::{FileUse, PendingFile};
use crate::sys::Follow;

/// What became of each name of one file. `None` if it was not tried.
pub(super) type Outcomes<'t> = Vec<(&'t Task, Option<Attempt<Restored>>)>;

/// Splits `tasks` into those that stand alone, and the groups that are about one file.
pub(super) fn group(tasks: &[Task]) -> (Vec<&Task>, Vec<Vec<&Task>>) {
    let (mut groups, mut positions) = (Vec::<Vec<_>>::new(), HashMap::new());
    for task in tasks {
        let id = task.linked_file().map(|stat| stat.id);
        match id.map(|id| *positions.entry(id).or_insert(groups.len())).and_then(|at| groups.get_mut(at)) {
            Some(group) => group.push(task),
            None => groups.push(vec![task]),
        }
    }
    let alone = groups.extract_if(.., |group| group.len() == 1).flatten().collect();
    (alone, groups)
}

impl Restorer<'_> {
    /// The entries outside `selected` that are other names of the files that `tasks` replace.
    pub fn other_names(&self, tasks: &[Task], selected: &[EntryIndex]) -> Vec<EntryIndex> {
        let list = self.manifest.list();
        let linked =
            tasks.iter().filter_map(|task| Some((list.get(task.entry?).size(), task.linked_file()?.id)));
        let (sizes, ids): (HashSet<_>, HashSet<_>) = linked.unzip();
        if ids.is_empty() {
            return Vec::new();
        }
        let (selected, mut cursor) = (HashSet::<_>::from_iter(selected), self.tree.cursor());
        let is_other_name = |entry: &Entry| {
            entry.kind() == Kind::File
                && sizes.contains(&entry.size())
                && !selected.contains(&entry.index)
                && cursor.look(&entry.path(), Follow::No).is_ok_and(|seen| ids.contains(&seen.stat.id))
        };
        list.entries().filter(is_other_name).map(|entry| entry.index).collect()
    }

    /// Tries the `names` in turn, since a copy may have only some of them. No worker may call this.
    pub fn restore_names<'t>(
        &self,
        names: &[&'t Task],
        mut recovery: Option<&mut Recovery>,
    ) -> Result<Outcomes<'t>> {
        let mut outcomes: Outcomes = names.iter().map(|&task| (task, None)).collect();
        for (position, &first) in names.iter().enumerate() {
            let Some(entry) = first.entry.filter(|_| outcomes[position].1.is_none()) else { continue };
            let record = self.manifest.list().get(entry).record();
            let outcome = match self.with_reader(|reader| self.restore(reader, first, &record).transpose())? {
                Some(outcome) => outcome,
                None => self.search(first, entry, recovery.as_deref_mut())?,
            };
            if let Ok(restored) = &outcome {
                let is_left =
                    |task: &Task, so_far: &_| task.entry != first.entry && !matches!(so_far, Some(Ok(_)));
                for (task, so_far) in outcomes.iter_mut().filter(|(task, so_far)| is_left(task, so_far)) {
                    *so_far = self.link_to(task, first, restored).or(so_far.take());
                }
            }
            outcomes[position].1 = Some(outcome);
        }
        Ok(outcomes)
    }

    /// Makes the path of `task` a name of the file that was `restored` for `first`. `None` if they were not
    /// recorded alike, and so must be two files.
    fn link_to(&self, task: &Task, first: &Task, restored: &Restored) -> Option<Attempt<Restored>> {
        let [record, of_first] =
            [task.entry?, first.entry?].map(|entry| self.manifest.list().get(entry).record());
        let differs = |column| record.metadata.differs_in(&of_first.metadata, column);
        let is_alike = record.kind == Kind::File
            && !record.followed
            && self.fits(task, &record, restored.content.as_ref()?)
            && ![Column::Mode, Column::Owner, Column::Mtime, Column::Setid].into_iter().any(differs);
        let linked = || Restored { warnings: Vec::new(), ..restored.clone() };
        is_alike.then(|| self.link(task, &record, first, restored).map(|()| linked()))
    }

    fn link(&self, task: &Task, record: &Record, first: &Task, restored: &Restored) -> Attempt<()> {
        let old = self.old_file(task, record)?;
        if self.options.dry_run {
            return Ok(());
        }
        let directory = self.directories.make_parent(&task.path)?.into();
        let (from, name) = (self.directories.make_parent(&first.path)?, self.directories.name(&first.path));
        let new = PendingFile::hard_link(&directory, FileUse::Repair, &from, name)
            .or_fail(format_args!("cannot link it to {}", first.path))?;
        if Some(new.stat().or_fail("cannot look at it")?.id) != restored.id {
            return refuse(format_args!("{} has changed since it was repaired", first.path));
        }
        // The old file is kept already, under its first name.
        Restorer { backups: None, ..*self }.put_in_place(&task.path, &directory, old, new)
    }
}
