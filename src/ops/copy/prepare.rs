//! Before any data moves: where the destinations are, what they hold already, and their directories.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::destination::{CONFLICT, Destination, State, Top};
use super::source::{Item, Source};
use super::{Job, Log, names};
use crate::compare::Verdict;
use crate::error::{Context, Error, Result};
use crate::manifest::Column;
use crate::store::{NotSet, PendingFile, SHARED, is_from_repair};
use crate::sys::{self, Dir, FileId, FileType, Follow, Stat};
use crate::text::shown;
use crate::tree::{Cursor, Fault};

/// The mode of a new directory until it is filled. By the sticky bit, a later run knows to finish it.
const UNFINISHED: u16 = STICKY | 0o700;
const STICKY: u16 = 0o1000;

/// The paths without links of the destinations. None may be, hold or lie in the source or another one.
pub(super) fn resolve(source: &Path, typed: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let enter = |path: &Path| Dir::open(path).and_then(|_| sys::canonicalize(path));
    let mut places = vec![enter(source).context(source, "cannot enter the directory")?];
    for path in typed {
        let plain: PathBuf = path.components().collect();
        let real = match (plain.symlink_metadata(), plain.parent().zip(plain.file_name())) {
            (Err(error), Some((parent, name))) if error.kind() == io::ErrorKind::NotFound => {
                enter(&Path::new(".").join(parent)).context(path, "cannot enter its parent")?.join(name)
            }
            _ => enter(path).context(path, "cannot enter the directory")?,
        };
        // Identities see through bind mounts and letter case.
        let lies_in = |inner: &Path, outer: &Path| {
            let id = sys::identity(outer).filter(|id| id.inode != 0);
            inner.starts_with(outer)
                || id.is_some() && inner.ancestors().any(|above| sys::identity(above) == id)
        };
        if let Some(at) = places.iter().position(|other| lies_in(&real, other) || lies_in(other, &real)) {
            let other = at.checked_sub(1).map_or(source, |at| &typed[at]);
            let problem = format!("it is {}, or one of the two lies in the other", shown(other));
            return Err(Error::usage(problem).about_file(path));
        }
        places.push(real);
    }
    Ok(places.split_off(1))
}

impl Destination<'_> {
    /// Finds what is there, and what cannot be. Makes the directories. None may be one that was `seen` in the source or
    /// in another destination.
    pub fn prepare(
        &mut self,
        job: &Job,
        source: &Source,
        seen: &mut HashSet<FileId>,
        log: &mut Log,
    ) -> Result<()> {
        let existed = self.real.exists();
        if existed {
            self.survey(job, source, seen, log)?;
        }
        if job.options.dry_run {
            return Ok(());
        }
        let top = Top::open(&self.real, existed).context(self.typed, "cannot write")?;
        if !existed {
            seen.extend(sys::identity(&self.real));
            self.states[0] = State::Written;
        }
        let impossible = names::impossible(&source.items, &top.directory);
        self.top = Some(top);
        for (at, why) in impossible {
            log.error(self.typed, &source.items[at].path, why);
            self.set_tree(source, at, State::Failed);
        }
        for (at, item) in source.items.iter().enumerate().filter(|(_, item)| item.is_directory()) {
            job.run.pool.fail_if_cancelled()?;
            let outcome = match self.states[at] {
                State::Wanted => self.open(item.parent()).and_then(|parent| {
                    parent.dir.create_directory(item.path.name(), UNFINISHED)?;
                    self.states[at] = State::Written;
                    Ok(())
                }),
                State::Present => self.restrict(item).and_then(|()| self.remove_leftovers(source, item)),
                State::Written => self.remove_leftovers(source, item),
                _ => Ok(()),
            };
            if let Err(error) = outcome {
                self.fail(source, at, &error, log);
            }
        }
        Ok(())
    }

    fn survey(
        &mut self,
        job: &Job,
        source: &Source,
        seen: &mut HashSet<FileId>,
        log: &mut Log,
    ) -> Result<()> {
        let tree = source.tree_of(job, &self.real)?;
        let look = |cursor: &mut Cursor, at: usize| cursor.look(&source.items[at].path, Follow::No);
        let found = tree.pool.map(source.items.len(), || tree.cursor(), look)?;
        for (at, (item, found)) in source.items.iter().zip(&found).enumerate() {
            let (verdict, why) = match found.as_ref().map(|found| found.stat) {
                _ if self.states[at] != State::Wanted => continue,
                Err(Fault::Gone(_)) => continue,
                Err(fault) => (Verdict::Unreadable, fault.to_string()),
                Ok(stat) if seen.contains(&stat.id) => (
                    Verdict::Changed,
                    "it is no copy, but shared with the source or another destination".into(),
                ),
                Ok(Stat { file_type, size, .. })
                    if file_type != item.stat.file_type
                        || file_type == FileType::File && size != item.stat.size =>
                {
                    (Verdict::Changed, CONFLICT.into())
                }
                Ok(Stat { mode, .. }) => {
                    let is_unfinished =
                        item.is_directory() && mode.is_some_and(|it| it & 0o1777 == UNFINISHED);
                    self.states[at] = if is_unfinished { State::Written } else { State::Present };
                    continue;
                }
            };
            log.differs(self.typed, &item.path, verdict, Some(&why))?;
            self.set_tree(source, at, State::Differs);
        }
        seen.extend(found.iter().flatten().map(|found| found.stat.id).filter(|id| id.inode != 0));
        match self.states[0] {
            State::Differs => Err(Error::usage("nothing was copied to it").about_file(self.typed)),
            _ => Ok(()),
        }
    }

    /// Takes from a directory that was there the rights that others do not have in the source, which may be all that
    /// keeps its files private. A manifest may record its mode, and a sticky one is everybody's: those stay.
    fn restrict(&mut self, item: &Item) -> io::Result<()> {
        let dir = self.open(&item.path)?.dir;
        let Some((mode, wanted)) = dir.stat(b".", Follow::No)?.mode.zip(item.stat.mode) else {
            return Ok(());
        };
        let (extra, columns) =
            (mode & !wanted & SHARED, self.home.as_ref().map(|it| it.manifest.header().columns));
        if extra != 0 {
            let outcome = match mode & STICKY != 0 || columns.is_some_and(|columns| columns.has(Column::Mode))
            {
                true => {
                    Err(io::Error::other("a directory that was there lets others do more than in the source"))
                }
                false => dir.open_for_metadata(b".").and_then(|file| sys::set_mode(&file, mode & !extra)),
            };
            self.note_lost(outcome.err().map(|error| NotSet::new("mode", error)).into_iter().collect());
        }
        Ok(())
    }

    fn remove_leftovers(&self, source: &Source, item: &Item) -> io::Result<()> {
        let (directory, mut names) = (self.open(&item.path)?.dir, Vec::new());
        directory
            .list(b".", Follow::No, |name, _| names.extend(is_from_repair(name).then(|| name.to_vec())))?;
        for name in names.iter().filter(|name| source.position(&item.path.join(name)).is_none()) {
            PendingFile::remove_leftover(&directory, name);
        }
        Ok(())
    }
}

impl Top {
    fn open(path: &Path, exists: bool) -> io::Result<Self> {
        let (parent, name) = Dir::open_parent(path)?;
        if !exists {
            parent.create_directory(&name, UNFINISHED).and_then(|()| parent.sync())?;
        }
        let directory = Arc::new(Dir::open(path)?);
        let device = directory.stat(b".", Follow::No)?.id.device;
        let file = sys::CAN_SYNC_FILE_SYSTEM.then(|| directory.open_file(b".", Follow::No)).transpose()?;
        // A share or a FUSE program may not hear of a sync of all its files.
        let synced_at_once = file.filter(|file| sys::storage_of(file).is_local()).map(|file| (device, file));
        Ok(Self { directory, synced_at_once })
    }
}
