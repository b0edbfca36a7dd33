//! Restores the metadata of an entry whose content is intact.

use super::metadata;
use super::outcome::{Attempt, OrFail, Restored, refuse};
use super::restore::Restorer;
use super::site::CHANGED_MEANWHILE;
use super::task::Task;
use crate::manifest::{Column, Kind, Metadata, Record, SetId};
use crate::read::Reader;
use crate::store::NotSet;
use crate::sys::{Follow, Stat};

/// The columns whose values can be put back. Of attributes, a manifest has only tags.
const RESTORABLE: [Column; 4] = [Column::Mode, Column::Owner, Column::Mtime, Column::Setid];

/// What could not be set, in words.
type Problems = Vec<String>;

impl Restorer<'_> {
    /// Sets all that can be set, and fails if anything is left.
    pub fn restore_metadata(&self, reader: &mut Reader, task: &Task, record: &Record) -> Attempt<Restored> {
        let differs = |column: Column| task.changes.iter().any(|change| change.field == column.name());
        let mut problems = match record.kind {
            _ if !RESTORABLE.into_iter().any(differs) => Vec::new(),
            Kind::Directory | Kind::Mount => self.reset_directory(task, record)?,
            Kind::Link => self.reset_link(task, record)?,
            Kind::File => self.reset_file(reader, task, record)?,
            _ => return refuse("pipes, sockets and devices are left as they are"),
        };
        // An ACL holds the mode too, so it may be right by now. The second look will tell.
        let is_left = |column: &Column| {
            differs(*column)
                && !RESTORABLE.contains(column)
                && !(*column == Column::Acl && differs(Column::Mode))
        };
        let left = Column::ALL.into_iter().filter(is_left);
        problems.extend(left.map(|column| format!("`{}` cannot be put back", column.name())));
        if problems.is_empty() { Ok(Restored::default()) } else { refuse(problems.join("; ")) }
    }

    fn reset_directory(&self, task: &Task, record: &Record) -> Attempt<Problems> {
        let Some(directory) = self.directories.find(&task.path)? else { return refuse(CHANGED_MEANWHILE) };
        // Its times move with each repair in it.
        let state = |stat: Stat| (stat.id, stat.mode, stat.owner);
        if task.seen.map(state) != Some(state(directory.stat(b".", Follow::No).or_fail("cannot look at it")?))
        {
            return refuse(CHANGED_MEANWHILE);
        }
        if self.options.dry_run {
            return Ok(Vec::new());
        }
        let directory = directory.open_file(b".", Follow::No).or_fail("cannot open it")?;
        let present = metadata::present(&directory).or_fail("cannot look at it")?;
        let lost = self.recorded(task, &record.metadata).over(present).apply(&directory);
        Ok(lost.iter().map(NotSet::to_string).collect())
    }

    fn reset_link(&self, task: &Task, record: &Record) -> Attempt<Problems> {
        let (old, directory) = (self.old_file(task, record)?, self.directories.find_parent(&task.path)?);
        let Some((old, directory)) = old.zip(directory) else { return refuse(CHANGED_MEANWHILE) };
        refuse_other_names(&old.stat)?;
        let name = self.directories.name(&task.path);
        if !directory.read_link(name).is_ok_and(|target| self.link_fits(task, record, &target)) {
            return refuse(CHANGED_MEANWHILE);
        }
        let owner = self.recorded(task, &record.metadata).owner().filter(|_| !self.options.dry_run);
        let failure = owner.and_then(|owner| directory.set_link_owner(name, owner).err());
        Ok(Vec::from_iter(failure.map(|error| NotSet::new("owner", error).to_string())))
    }

    fn reset_file(&self, reader: &mut Reader, task: &Task, record: &Record) -> Attempt<Problems> {
        let Some(old) = self.old_file(task, record)? else { return refuse(CHANGED_MEANWHILE) };
        refuse_other_names(&old.stat)?;
        if gains_privilege(&record.metadata, &old.stat) {
            return Ok(self.write_again(reader, task, record, old)?.warnings);
        }
        let Some(content) = &old.content else { return refuse("it cannot be opened to be changed") };
        if self.options.dry_run {
            return Ok(Vec::new());
        }
        // Only a read through this very descriptor shows that the recorded time will not hide an edit.
        if !self.fits_whole(reader, &content.file, task, record).or_fail("cannot read it again")? {
            return refuse(CHANGED_MEANWHILE);
        }
        // Only a strict mtime that differs is set.
        let mtime = record.metadata.mtime.filter(|&mtime| mtime != old.stat.modified);
        let recorded = Metadata { mtime, written: None, ..record.metadata };
        let old = Metadata { mtime: None, ..Metadata::from(&old.stat) };
        let present = metadata::present(&content.file).or_fail("cannot look at it")?;
        Ok(self.recorded(task, &recorded).set_on_file(&content.file, present, &old))
    }
}

/// Another name may lie in a copy, or outside the tree.
fn refuse_other_names(stat: &Stat) -> Attempt<()> {
    if stat.links > 1 { refuse("it has other hard links, which would change too") } else { Ok(()) }
}

/// True if the file is to run as its recorded owner again. Only a new file may: whoever could write to this one
/// may still have it open.
fn gains_privilege(recorded: &Metadata, now: &Stat) -> bool {
    recorded.mode.is_some_and(|mode| mode & SetId::BITS != 0)
        && recorded.owner.is_some()
        && (recorded.mode, recorded.owner) != (now.mode, now.owner)
}
