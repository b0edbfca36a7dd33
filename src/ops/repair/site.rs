//! The place of one entry: what is there now, whether it may be replaced, and the replacing.

use std::io;

use super::backup::Kept;
use super::content::OldFile;
use super::copies::identify;
use super::outcome::{Attempt, OrFail, refuse};
use super::restore::Restorer;
use super::task::Task;
use crate::compare::{MtimeRule, Verdict};
use crate::manifest::{Column, Record, RecordedPath};
use crate::read::RandomAccess;
use crate::store::PendingFile;
use crate::sys::{self, Dir, FileType, Follow, Stat};
use crate::text::shown;

pub(super) const CHANGED_MEANWHILE: &str = "it has changed since it was compared";
const APPEARED: &str = "something has appeared in its place";
pub(super) const MAY_BE_AN_EDIT: &str = "it may have been edited, and changed files are not being restored";

impl<'a> Restorer<'a> {
    /// Returns what is now at the task's path, and fails unless that may be replaced.
    pub fn old_file(&self, task: &Task, record: &Record) -> Attempt<Option<OldFile<'a>>> {
        let name = self.directories.name(&task.path);
        let Some(directory) = self.directories.find_parent(&task.path)? else {
            return if task.is_gone() { Ok(None) } else { refuse(CHANGED_MEANWHILE) };
        };
        let stat = match (look(&directory, name)?, task.is_gone()) {
            (None, true) => return Ok(None),
            (Some(_), true) => return refuse(APPEARED),
            (Some(stat), false) if task.seen.is_some_and(|seen| is_unchanged(&seen, &stat)) => stat,
            (_, false) => return refuse(CHANGED_MEANWHILE),
        };
        if stat.file_type == FileType::Directory {
            return refuse("a directory is in its place");
        }
        if self.tree.cursor().is_the_manifest(&task.path) {
            return refuse("the manifest itself is in its place");
        }
        let is_intact = task.verdict == Verdict::Metadata;
        if !is_intact && !self.options.restore.changed && self.shows_write(task, record, &stat) {
            return refuse(MAY_BE_AN_EDIT);
        }
        if stat.file_type != FileType::File {
            return Ok(Some(OldFile { stat, content: None }));
        }
        let opened =
            if is_intact { directory.open_for_metadata(name) } else { directory.open_file(name, Follow::No) };
        let content = match opened {
            Ok(file) if sys::stat_file(&file).is_ok_and(|open| open.version() == stat.version()) => {
                Some(RandomAccess::new(self.reading, file, stat))
            }
            Ok(_) => return refuse(CHANGED_MEANWHILE),
            // A new file would get the same mode and owner.
            Err(error)
                if error.kind() == io::ErrorKind::PermissionDenied
                    && ![Column::Mode, Column::Owner]
                        .iter()
                        .any(|&column| record.metadata.differs_in(&(&stat).into(), column)) =>
            {
                return refuse("its permissions keep this user out, which is not damage");
            }
            // Nothing shows damage here, so another time counts as an edit.
            Err(error)
                if error.kind() == io::ErrorKind::PermissionDenied
                    && record.metadata.time().is_some()
                    && !(self.options.restore.changed || self.is_rot(record, &stat)) =>
            {
                return refuse(MAY_BE_AN_EDIT);
            }
            Err(_) => None,
        };
        Ok(Some(OldFile { stat, content }))
    }

    /// Backs up `old`, and calls `replace` if it is still at `path`, in `directory`. That gets a test for
    /// the old file, and says whether it has replaced that one.
    pub fn replace_old(
        &self,
        path: &RecordedPath,
        directory: &Dir,
        old: OldFile,
        replace: impl FnOnce(&dyn Fn(&Stat) -> bool) -> io::Result<bool>,
    ) -> Attempt<()> {
        let (stat, name) = (old.stat, self.directories.name(path));
        let is_still_there = || {
            self.ensure_reachable(path, directory)?;
            let now = look(directory, name)?;
            Ok(now.is_some_and(|now| now.id == stat.id && is_unchanged(&stat, &now)))
        };
        let last_check = || if is_still_there()? { Ok(()) } else { refuse(CHANGED_MEANWHILE) };
        let mut kept = None;
        if let Some(backups) = self.backups {
            last_check()?;
            let operation = format!("cannot keep the old one in {}", shown(&backups.path));
            kept = Some(backups.keep(directory, name, path, &old).or_fail(operation)?);
        }
        // Windows and SMB refuse to rename over an open file.
        drop(old);
        // Taking it from its name has moved its ctime.
        let is_old = |taken: &Stat| taken.id == stat.id && state(taken) == state(&stat);
        let (outcome, is_needless) = match last_check().map(|()| replace(&is_old)) {
            Ok(Ok(true)) => (Ok(()), false),
            Ok(Ok(false)) => (refuse(CHANGED_MEANWHILE), true),
            Ok(Err(error)) => (Err(error).or_fail("cannot replace it"), matches!(is_still_there(), Ok(true))),
            Err(setback) => (Err(setback), true),
        };
        kept.filter(|_| is_needless).inspect(Kept::discard);
        outcome
    }

    /// Gives `new`, which is in `directory`, the name of `path`. `old` is what was found there.
    pub fn put_in_place(
        &self,
        path: &RecordedPath,
        directory: &Dir,
        old: Option<OldFile>,
        mut new: PendingFile,
    ) -> Attempt<()> {
        let name = self.directories.name(path);
        match old {
            Some(old) => self.replace_old(path, directory, old, |is_old| {
                // Linux's SMB client may remove the old file and still fail. Then the new one must stay.
                new.replace_if(name, is_old).inspect_err(|_| {
                    if directory.stat(name, Follow::No).is_err() {
                        new.keep();
                    }
                })
            })?,
            None => {
                self.ensure_reachable(path, directory)?;
                match new.rename_new(name) {
                    Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return refuse(APPEARED),
                    named => named.or_fail("cannot give it its name")?,
                }
            }
        }
        self.directories.touch_parent(path)
    }

    /// Fails unless `directory` still holds `path`. It could have been moved out of the tree.
    fn ensure_reachable(&self, path: &RecordedPath, directory: &Dir) -> Attempt<()> {
        let id = identify(directory).or_fail("cannot look at its directory")?;
        match self.directories.find_parent(path)? {
            Some(found) if identify(&found).is_ok_and(|found| found == id) => Ok(()),
            _ => refuse("its directory has moved since it was compared"),
        }
    }

    /// Whether the file's kind, size or mtime say that someone has written to it.
    fn shows_write(&self, task: &Task, record: &Record, stat: &Stat) -> bool {
        // Without a strict mtime, another time on an unreadable file may only mean that it was copied.
        let is_as_recorded = self.is_rot(record, stat)
            || record.metadata.mtime.is_none()
                && task.verdict == Verdict::Unreadable
                && stat.size == record.size;
        stat.file_type != FileType::File || !is_as_recorded
    }

    /// Whether the file's size and mtime rule out a write.
    pub fn is_rot(&self, record: &Record, stat: &Stat) -> bool {
        let rule = MtimeRule { window: self.options.mtime_window };
        rule.is_rot(self.manifest.list(), record, stat.size, Some(stat.modified))
    }
}

fn look(directory: &Dir, name: &[u8]) -> Attempt<Option<Stat>> {
    match directory.stat(name, Follow::No) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        found => found.map(Some).or_fail("cannot look at it"),
    }
}

fn state(stat: &Stat) -> impl PartialEq + use<> {
    (stat.file_type, stat.size, stat.mode, stat.owner, stat.modified)
}

/// The ctime of a file with several names also moves when a backup adds one, or a repair takes one.
fn is_unchanged(before: &Stat, now: &Stat) -> bool {
    state(before) == state(now) && (before.changed == now.changed || before.links > 1 || now.links > 1)
}
