//! Finds a file's bytes under another path: among the tree's own files, or in a copy.

use std::cell::RefCell;
use std::collections::HashSet;
use std::io;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::copies::regular_file;
use super::outcome::Donor;
use super::restore::Restorer;
use super::task::{FoundFile, Task};
use crate::compare::{Files, MtimeRule, Nanos, find_each, nanos};
use crate::error::Result;
use crate::key::Content;
use crate::manifest::{Entry, Kind, RecordedPathBuf};
use crate::read::{RandomAccess, Reader};
use crate::run::{Amount, Flush};
use crate::sys::{self, FileId, FileType, Follow, Stat};
use crate::tree::{Cursor, Listing, Tree};

/// How many candidates are read for one file, in each place, before parity and the searches have had their turn.
pub(super) const LIKELIEST: usize = 2;

/// A file that has the size of one that is to be restored.
struct Candidate {
    source: FoundFile,
    size: u64,
    mtime: Nanos,
    id: FileId,
    /// `None` if it cannot be read. Boxed, so that a move leaves no copy of the digest behind.
    content: OnceLock<Option<Box<Content>>>,
}

impl Files for Vec<Candidate> {
    fn len(&self) -> u32 {
        self[..].len() as u32
    }

    fn size(&self, file: u32) -> u64 {
        self[file as usize].size
    }

    fn mtime(&self, file: u32) -> Option<Nanos> {
        Some(self[file as usize].mtime)
    }

    fn path(&self, file: u32) -> RecordedPathBuf {
        self[file as usize].source.path.clone()
    }
}

/// Lists each place once and reads each candidate once, until it is told to [forget](Self::forget) them.
pub(super) struct Finder<'a> {
    restorer: &'a Restorer<'a>,
    /// What the comparison has found, and what it has walked.
    tasks: Vec<&'a Task>,
    additions: &'a Listing,
    /// Those of the tree, and then those of each copy that has been listed.
    candidates: Vec<Vec<Candidate>>,
}

impl<'a> Finder<'a> {
    pub fn new(restorer: &'a Restorer<'a>, tasks: Vec<&'a Task>, additions: &'a Listing) -> Self {
        Self { restorer, tasks, additions, candidates: Vec::new() }
    }

    /// Gives a [`Task::source`] to each of the `tasks` that it can, and reads at most `most_reads` new candidates in
    /// each place for each. No worker may call this.
    pub fn find(&mut self, tasks: &[&Task], most_reads: usize) -> Result<()> {
        let Restorer { manifest, options, copies, tree, .. } = *self.restorer;
        if options.no_search || manifest.header().algorithm.has_weak_bound() {
            return Ok(());
        }
        // A file that may be replaced is no source: of two that were swapped, one would be lost.
        let replaced = HashSet::<_>::from_iter(tasks.iter().filter_map(|task| identity(task.seen?.id)));
        for (place, copy) in [None].into_iter().chain((0..copies.len()).map(Some)).enumerate() {
            let lacking = tasks.iter().filter(|task| task.source.get().is_none());
            let mut sought =
                Vec::from_iter(lacking.filter_map(|&task| Some((self.file_of(task)?.index, task))));
            if sought.is_empty() {
                break;
            }
            sought.sort_by_key(|&(entry, _)| entry);
            if place == self.candidates[..].len() {
                self.candidates.push(self.list(copy)?);
            }
            let (candidates, entries) =
                (&self.candidates[place], Vec::from_iter(sought.iter().map(|it| it.0)));
            self.restorer.with_reader(|reader| {
                let (reader, reads) = (RefCell::new(reader), RefCell::new(vec![0; sought.len()]));
                let fits = |from: u32, to: u32| {
                    let (candidate, (entry, task)) = (&candidates[from as usize], sought[to as usize]);
                    let (is_new, reads) =
                        (candidate.content.get().is_none(), &mut reads.borrow_mut()[to as usize]);
                    let is_damaged = replaced.contains(&candidate.id) || candidate.source.path == task.path;
                    if is_damaged || is_new && *reads == most_reads {
                        return false;
                    }
                    *reads += usize::from(is_new);
                    let content =
                        candidate.content.get_or_init(|| self.read(&mut reader.borrow_mut(), candidate));
                    let fits =
                        |content| self.restorer.fits(task, &manifest.list().get(entry).record(), content);
                    content.as_deref().is_some_and(fits) && task.source.set(candidate.source.clone()).is_ok()
                };
                let mtimes = MtimeRule { window: options.mtime_window };
                find_each(&(manifest.list(), &entries[..]), candidates, mtimes, &fits);
            })?;
        }
        tree.pool.fail_if_cancelled()
    }

    pub fn forget(&mut self) {
        self.candidates.clear();
    }

    fn read(&self, reader: &mut Reader, Candidate { source, size, .. }: &Candidate) -> Option<Box<Content>> {
        let RandomAccess { file, stat, .. } = &self.restorer.open(source).ok()?.1;
        self.restorer.tree.pool.progress.expect(|| Amount::file(*size));
        reader.read_up_to(file, stat, *size, || self.restorer.manifest.tagger().hasher()).ok().map(Box::new)
    }

    /// The entry that `task` is to restore, if that is a file with content.
    fn file_of(&self, task: &Task) -> Option<Entry<'a>> {
        Some(self.restorer.manifest.list().get(task.entry?))
            .filter(|entry| entry.kind() == Kind::File && entry.size() > 0)
    }

    /// The candidates in the tree, or in a `copy`, in the order of their paths.
    fn list(&self, copy: Option<usize>) -> Result<Vec<Candidate>> {
        let Restorer { manifest, copies, protected, tree, .. } = *self.restorer;
        let sizes =
            HashSet::<_>::from_iter(self.tasks.iter().filter_map(|task| Some(self.file_of(task)?.size())));
        let mut found = match copy {
            Some(position) => {
                let holds_tree = protected.copy_among(&[copies[position].id]).is_none();
                let look = |tree: &Tree, all: &Listing| {
                    look_at(tree, copy, all.len(), |at| all.nth(at).path, &sizes)
                };
                copies[position].walk(tree, holds_tree, look)??
            }
            None => {
                let recorded = manifest.list().entries().filter(|entry| sizes.contains(&entry.size()));
                let mut paths = Vec::from_iter(recorded.map(Entry::path));
                paths.extend(self.tasks.iter().map(|task| task.path.clone()));
                paths.extend(self.additions.items().map(|item| item.path));
                paths.sort_unstable();
                paths.dedup();
                look_at(tree, None, paths.len(), |position| paths[position].clone(), &sizes)?
            }
        };
        let mut known = HashSet::new();
        found.retain(|file| identity(file.id).is_none_or(|id| known.insert(id)));
        Ok(found)
    }
}

/// Some file systems have no inode numbers.
fn identity(id: FileId) -> Option<FileId> {
    (id.inode != 0).then_some(id)
}

/// The regular files among `count` paths that have one of the `sizes`.
fn look_at(
    tree: &Tree,
    copy: Option<usize>,
    count: usize,
    path_at: impl Fn(usize) -> RecordedPathBuf + Sync,
    sizes: &HashSet<u64>,
) -> Result<Vec<Candidate>> {
    let look = |cursor: &mut Cursor, position| {
        let path = path_at(position);
        let Stat { file_type, size, modified, id, .. } = cursor.look(&path, Follow::No).ok()?.stat;
        let (source, mtime, content) = (FoundFile { copy, path }, nanos(modified), OnceLock::new());
        let is_candidate = file_type == FileType::File && sizes.contains(&size);
        is_candidate.then_some(Candidate { source, size, mtime, id, content })
    };
    let work = |cursor: &mut Cursor, position, batch: &mut Vec<_>| {
        batch.extend(look(cursor, position));
        Flush::Later
    };
    let mut found = Vec::new();
    let deliver = |batch| {
        found.extend(batch);
        Ok(())
    };
    tree.pool.in_order(count, || tree.cursor(), work, deliver).map(|()| found)
}

impl<'a> Restorer<'a> {
    pub fn open(&self, FoundFile { copy, path }: &FoundFile) -> io::Result<(Donor, RandomAccess<'a>)> {
        let name = PathBuf::from(sys::os_string(path.as_bytes().to_vec()).unwrap_or_default());
        Ok(match copy.map(|copy| &self.copies[copy]) {
            Some(copy) => (
                Donor::File(copy.path.join(name.strip_prefix("/").unwrap_or(&name))),
                copy.file(path, self.reading)?,
            ),
            None => {
                let file =
                    self.tree.cursor().open(path).map_err(|fault| io::Error::other(fault.to_string()))?;
                (Donor::File(name), regular_file(file, self.reading)?)
            }
        })
    }
}
