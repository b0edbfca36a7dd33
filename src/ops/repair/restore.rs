//! Restores one entry. Directories and links are here, files in `file.rs`, and metadata in `in_place.rs`.

use std::sync::{Arc, Mutex};

use super::backup::Backups;
use super::copies::{TreeCopy, spellings};
use super::directories::Directories;
use super::metadata::Recorded;
use super::options::RepairOptions;
use super::outcome::{Attempt, Donor, OrFail, Restored, refuse};
use super::protected::Protected;
use super::task::Task;
use crate::compare::Verdict;
use crate::error::Result;
use crate::key::Content;
use crate::manifest::{Authentic, Kind, Metadata, Record};
use crate::parity::Parity;
use crate::read::{ReadContext, Reader};
use crate::run::lock;
use crate::store::{FileUse, NotSet, PendingFile};
use crate::sys::FileType;
use crate::tree::Tree;

/// What the threads of a repair share.
pub(super) struct Restorer<'a> {
    pub options: &'a RepairOptions,
    pub tree: &'a Tree<'a>,
    pub reading: &'a ReadContext<'a>,
    pub manifest: &'a Authentic,

    pub parity: Option<&'a Parity<'a>>,
    pub copies: &'a [TreeCopy],
    pub protected: &'a Protected<'a>,
    pub directories: &'a Directories<'a>,
    pub backups: Option<&'a Backups<'a>>,
}

impl Restorer<'_> {
    /// `None` is a file that only a [search](Self::search) can restore.
    pub fn restore(&self, reader: &mut Reader, task: &Task, record: &Record) -> Attempt<Option<Restored>> {
        match record.kind {
            _ if task.verdict == Verdict::Metadata && !record.followed => {
                self.restore_metadata(reader, task, record).map(Some)
            }
            Kind::Unreadable => refuse("it could not be read when it was tagged, so it has no tag"),
            Kind::Stream => refuse("it was tagged as a pipe or device, whose bytes cannot be put back"),
            Kind::Other => refuse("pipes, sockets and devices are not made again"),
            _ if record.followed => {
                refuse("it was tagged through a link, and nothing is written through one")
            }
            _ if task.moved_to.is_some() && !self.options.restore.missing => {
                refuse("it has moved; move it back, or restore missing files too")
            }
            Kind::Directory | Kind::Mount => self.restore_directory(task, record).map(Some),
            Kind::Link => self.restore_link(task, record).map(Some),
            Kind::File => self.restore_file(reader, task, record),
        }
    }

    /// Runs `work` on a thread that has a permit to read. No worker may call this.
    pub fn with_reader<T: Send>(&self, work: impl FnOnce(&mut Reader) -> T + Send) -> Result<T> {
        let work = Mutex::new(Some(work));
        let work = |reader: &mut Reader, _| lock(&work).take().expect("there is one item")(reader);
        Ok(self.tree.pool.map(1, || Reader::new(self.reading), work)?.remove(0))
    }

    /// Whether `content` is what was recorded for the task's path.
    pub fn fits(&self, task: &Task, record: &Record, content: &Content) -> bool {
        let tag = self.manifest.tagger().tag(record.kind as u8, content, task.path.as_bytes());
        content.size == record.size && tag == record.tag
    }

    pub fn link_fits(&self, task: &Task, record: &Record, target: &[u8]) -> bool {
        self.fits(task, record, &self.manifest.tagger().content(target))
    }

    pub fn recorded<'r>(&'r self, task: &'r Task, metadata: &'r Metadata) -> Recorded<'r> {
        Recorded { manifest: self.manifest, path: &task.path, metadata }
    }

    fn restore_directory(&self, task: &Task, record: &Record) -> Attempt<Restored> {
        if task.verdict == Verdict::Unreadable {
            return refuse("a directory that cannot be listed is not replaced");
        }
        // One that is missing may have been made by now, for a file in it.
        let old = if task.is_gone() { None } else { self.old_file(task, record)? };
        match (old, self.options.dry_run) {
            (None, true) => drop(self.directories.find(&task.path)?),
            (Some(_), true) => self.directories.plan(&task.path),
            (None, false) => drop(self.directories.make(&task.path)?),
            (Some(old), false) => {
                let parent = Arc::new(self.directories.make_parent(&task.path)?);
                let name = self.directories.name(&task.path);
                self.replace_old(&task.path, &parent, old, |is_old| {
                    PendingFile::remove_if(&parent, name, is_old)
                })?;
                self.directories.make(&task.path)?;
            }
        }
        Ok(Restored::default())
    }

    fn restore_link(&self, task: &Task, record: &Record) -> Attempt<Restored> {
        let old = self.old_file(task, record)?;
        let spellings = spellings(&task.path, &self.tree.map);
        let fitting = |copy: &TreeCopy| {
            let mut targets = spellings.iter().filter_map(|path| copy.link_target(path).ok());
            let target = targets.find(|target| self.link_fits(task, record, target))?;
            Some((Donor::Copy(copy.path.clone()), target))
        };
        let Some((donor, target)) = self.copies.iter().find_map(fitting) else {
            return refuse("no copy has a link with the recorded target");
        };
        let mut restored = Restored { from: vec![donor], ..Restored::default() };
        if !self.options.dry_run {
            let old_link = old.as_ref().filter(|old| old.stat.file_type == FileType::Link);
            let owner =
                self.recorded(task, &record.metadata).owner().or(old_link.and_then(|old| old.stat.owner));
            let directory = self.directories.make_parent(&task.path)?.into();
            let (new, owned) = PendingFile::link(&directory, FileUse::Repair, &target, owner)
                .or_fail("cannot make the link")?;
            restored.warnings.extend(owned.err().map(|error| NotSet::new("owner", error).to_string()));
            self.put_in_place(&task.path, &directory, old, new)?;
        }
        Ok(restored)
    }
}
