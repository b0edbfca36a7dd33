//! One destination: where it is, its directories, and what has become of each item there.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::home::Home;
use super::source::{Item, Source};
use super::{CopiedTo, Job, Log, names};
use crate::compare::Verdict;
use crate::error::{Context, Error, ErrorKind, Result, cause};
use crate::manifest::{Column, RecordedPath};
use crate::store::{DotBrwsum, NotSet, PendingFile, Properties, SHARED, is_from_repair, set_mtime};
use crate::sys::{self, Dir, FileId, FileType, Follow, Stat};
use crate::text::shown;
use crate::tree::{Cursor, Fault};
use crate::warning::Warning;

/// The mode of a new directory until it is filled. By the sticky bit, a later run knows to finish it.
const UNFINISHED: u16 = STICKY | 0o700;
const STICKY: u16 = 0o1000;
pub(super) const CONFLICT: &str = "something else is there already, and is left alone";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Wanted,
    /// A part of the source's manifest, where the destination has another.
    Unwanted,
    /// Something of its kind and size was there. It has yet to be read back, like what is written.
    Present,
    Written,
    /// Something else has its name.
    Differs,
    Failed,
}

pub(super) struct Destination<'a> {
    pub typed: &'a Path,
    pub real: PathBuf,
    /// The manifest that covered it before the run.
    pub home: Option<Home>,
    /// Whether the source's manifest goes along.
    pub takes_manifest: bool,
    /// One for each item of the source.
    pub states: Vec<State>,
    /// Whether its manifest was found to fit.
    pub is_recorded: bool,
    /// `None` until it is prepared, and once it has failed as a whole.
    top: Option<Top>,
    /// How often each property could not be kept, with the first reason.
    lost: BTreeMap<&'static str, (u64, String)>,
}

struct Top {
    directory: Arc<Dir>,
    /// The device on which one sync does for all files, and the directory as a file. That is opened before any
    /// write, so that the sync reports every error since.
    synced_at_once: Option<(u64, File)>,
}

/// An open directory of a destination.
pub(super) struct Directory {
    pub dir: Arc<Dir>,
    /// Whether [`Destination::sync`] covers it and its files.
    pub is_synced_at_once: bool,
}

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

impl<'a> Destination<'a> {
    /// Writes nothing.
    pub fn new(job: &Job, typed: &'a Path, real: PathBuf, source: &Source, log: &mut Log) -> Result<Self> {
        let above = real.parent().filter(|_| !real.exists()).and_then(sys::identity);
        if source.items.iter().any(|item| Some(item.stat.id) == above && item.stat.id.inode != 0) {
            return Err(Error::usage("it lies in the source").about_file(typed));
        }
        // An interrupted copy may have brought only a part of a `.brwsum`.
        let own = DotBrwsum { top: real.clone() };
        let is_partial = own.path().is_dir() && !own.manifest().exists();
        let home = if is_partial { None } else { Home::find(job, &real)? };
        let takes_manifest = source.home.as_ref().is_some_and(|from| {
            let is_same = |to: &Home| to.is_own() && to.manifest.seal() == from.manifest.seal();
            from.is_own() && home.as_ref().is_none_or(is_same)
        });
        let is_wanted = |item: &Item| match &home {
            _ if !item.path.is_in_dot_brwsum() || takes_manifest && !item.is_of_manifest() => true,
            // A manifest that is there keeps what it has, and gets what an interruption has left it without.
            Some(home) if takes_manifest => {
                sys::path_from(item.path.as_bytes()).is_some_and(|path| !home.top.join(path).exists())
            }
            _ if item.is_directory() => {
                let at = source.position(&item.path).unwrap_or_default();
                let mut within = source.items[at..].iter().take_while(|it| it.path.is_within(&item.path));
                within.any(|it| !it.is_directory() && !it.is_of_manifest())
            }
            _ => takes_manifest || !item.is_of_manifest(),
        };
        let states =
            source.items.iter().map(|item| if is_wanted(item) { State::Wanted } else { State::Unwanted });
        let states: Vec<_> = states.collect();
        if !takes_manifest && source.items.iter().any(Item::is_of_manifest) {
            log.summary.warnings.push(Warning::manifest_not_copied(shown(typed)));
        }
        Ok(Self {
            typed,
            real,
            home,
            takes_manifest,
            states,
            is_recorded: false,
            top: None,
            lost: BTreeMap::new(),
        })
    }

    pub fn needs_new_manifest(&self) -> bool {
        self.home.is_none() && !self.takes_manifest
    }

    pub fn is_working(&self) -> bool {
        self.top.is_some()
    }

    /// Finds what is there, and what cannot be. Makes the directories. None may be one that was `seen` in the source or
    /// in another destination.
    pub fn prepare(
        &mut self,
        job: &Job,
        source: &Source,
        seen: &mut HashSet<FileId>,
        log: &mut Log,
    ) -> Result<()> {
        let outcome = self.try_to_prepare(job, source, seen, log);
        self.give_up_on(outcome, log)
    }

    fn try_to_prepare(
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

    /// Opens a directory, through no link.
    pub fn open(&self, path: &RecordedPath) -> io::Result<Directory> {
        let top = self.top.as_ref().ok_or_else(|| io::Error::other("the destination has failed"))?;
        let mut dir = top.directory.clone();
        for name in path.names().filter(|&name| name != b".") {
            dir = dir.enter(name, Follow::No)?.into();
        }
        Ok(Directory { is_synced_at_once: self.is_synced_at_once(&dir.stat(b".", Follow::No)?), dir })
    }

    pub fn is_synced_at_once(&self, stat: &Stat) -> bool {
        self.top
            .as_ref()
            .is_some_and(|top| matches!(top.synced_at_once, Some((it, _)) if it == stat.id.device))
    }

    /// Makes all durable that [is synced at once](Directory::is_synced_at_once).
    pub fn sync(&mut self, log: &mut Log) -> Result<()> {
        let Some(Top { directory, synced_at_once: Some((_, file)) }) = &self.top else { return Ok(()) };
        // On some file systems only the second call empties the device's own cache.
        let outcome = sys::sync_file_system(file).and_then(|()| directory.sync());
        self.give_up_on(outcome.context(self.typed, "cannot write"), log)
    }

    /// Gives the new directories their modes and times, from the deepest up, and makes all names durable.
    pub fn finish_directories(&mut self, job: &Job, source: &Source, log: &mut Log) -> Result<()> {
        if self.needs_new_manifest() && self.is_working() {
            // Later, this would change the time of the top, or be refused by its mode.
            self.give_up_on(DotBrwsum { top: self.real.clone() }.create(), log)?;
        }
        let tree = source.tree(job)?;
        let mut cursor = tree.cursor();
        for (at, item) in source.items.iter().enumerate().rev().filter(|(_, item)| item.is_directory()) {
            if !self.is_working() || !matches!(self.states[at], State::Written | State::Present) {
                continue;
            }
            let finished = self.open(&item.path).and_then(|directory| {
                if self.states[at] == State::Written {
                    let mut apply = || {
                        let original =
                            cursor.open(&item.path).map_err(|it| io::Error::other(it.to_string()))?;
                        Ok(keep(&Properties::of(&original)?, item, &directory.dir.open_for_metadata(b".")?))
                    };
                    self.note_lost(apply().unwrap_or_else(|error| vec![NotSet::new("mode", error)]));
                }
                if directory.is_synced_at_once { Ok(()) } else { directory.dir.sync() }
            });
            if let Err(error) = finished {
                self.fail(source, at, &error, log);
            }
        }
        self.sync(log)
    }

    pub fn note_lost(&mut self, lost: Vec<NotSet>) {
        lost.into_iter().for_each(|NotSet { part, why }| self.lost.entry(part).or_insert((0, why)).0 += 1);
    }

    /// Gives the item `at`, and all in it, this `state`.
    pub fn set_tree(&mut self, source: &Source, at: usize, state: State) {
        let within = source.items[at..].iter().take_while(|item| item.path.is_within(&source.items[at].path));
        self.states[at..][..within.count()].fill(state);
    }

    /// Notes that the item `at` could not be written. After that, a full destination is not written to.
    pub fn fail(&mut self, source: &Source, at: usize, error: &io::Error, log: &mut Log) {
        use io::ErrorKind::{QuotaExceeded, ReadOnlyFilesystem, StorageFull};
        if self.is_working() {
            log.error(self.typed, &source.items[at].path, format_args!("cannot write: {}", cause(error)));
        }
        self.set_tree(source, at, State::Failed);
        self.top.take_if(|_| matches!(error.kind(), StorageFull | QuotaExceeded | ReadOnlyFilesystem));
    }

    /// An error ends the work on this destination alone.
    pub fn give_up_on(&mut self, outcome: Result<()>, log: &mut Log) -> Result<()> {
        match outcome {
            Err(error) if error.kind() != ErrorKind::Cancelled => {
                log.summary.errors.push(error.to_string());
                self.top = None;
                Ok(())
            }
            outcome => outcome,
        }
    }

    pub fn conclude(&self, job: &Job, source: &Source, log: &mut Log) -> CopiedTo {
        let total = |wanted| {
            let items = source.items.iter().zip(&self.states);
            items
                .filter(|(item, state)| **state == wanted && !item.is_of_manifest())
                .map(|(item, _)| item.amount())
                .sum()
        };
        for (part, (count, why)) in &self.lost {
            log.summary.warnings.push(Warning::not_kept(shown(self.typed), part, count, why));
        }
        let has_all =
            self.states.iter().all(|it| matches!(it, State::Written | State::Present | State::Unwanted));
        let is_complete = has_all && self.is_recorded && source.is_whole;
        if !is_complete && !job.options.dry_run && log.summary.is_success() {
            log.error(self.typed, RecordedPath::CURRENT, "the copy is not complete");
        }
        CopiedTo {
            path: self.typed.into(),
            written: total(if job.options.dry_run { State::Wanted } else { State::Written }),
            present: total(State::Present),
            not_kept: self.lost.values().map(|(count, _)| count).sum(),
            is_complete,
        }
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

/// Gives `file` the `properties` and the time of an `item`, and returns what it did not get.
pub(super) fn keep(properties: &Properties, item: &Item, file: &File) -> Vec<NotSet> {
    let time = set_mtime(file, item.stat.modified).err().map(|error| NotSet::new("time", error));
    properties.apply(file).into_iter().chain(time).collect()
}
