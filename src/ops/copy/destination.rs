//! One destination: where it is, its directories, and what has become of each item there.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::home::Home;
use super::source::{Item, Source};
use super::{CopiedTo, Job, Log};
use crate::error::{Context, Error, ErrorKind, Result, cause};
use crate::manifest::RecordedPath;
use crate::store::{DotBrwsum, NotSet, ParityFile, Properties, set_mtime};
use crate::sys::{self, Dir, Follow, Stat};
use crate::text::shown;
use crate::warning::Warning;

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
    pub top: Option<Top>,
    /// How often each property could not be kept, with the first reason.
    lost: BTreeMap<&'static str, (u64, String)>,
}

pub(super) struct Top {
    pub directory: Arc<Dir>,
    /// The device on which one sync does for all files, and the directory as a file. That is opened before any
    /// write, so that the sync reports every error since.
    pub synced_at_once: Option<(u64, File)>,
}

/// An open directory of a destination.
pub(super) struct Directory {
    pub dir: Arc<Dir>,
    /// Whether [`Destination::sync`] covers it and its files.
    pub is_synced_at_once: bool,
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
            // Parity blocks are never rewritten, so those that are there must be equal.
            Some(home) if takes_manifest => {
                matches!(ParityFile::parse(item.path.name()), Some((_, ParityFile::Blocks(_))))
                    || sys::path_from(item.path.as_bytes()).is_some_and(|path| !home.top.join(path).exists())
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
    pub fn sync(&self) -> Result<()> {
        let Some(Top { directory, synced_at_once: Some((_, file)) }) = &self.top else { return Ok(()) };
        // On some file systems only the second call empties the device's own cache.
        sys::sync_file_system(file).and_then(|()| directory.sync()).context(self.typed, "cannot write")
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
        self.give_up_on(self.sync(), log)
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

/// Gives `file` the `properties` and the time of an `item`, and returns what it did not get.
pub(super) fn keep(properties: &Properties, item: &Item, file: &File) -> Vec<NotSet> {
    let time = set_mtime(file, item.stat.modified).err().map(|error| NotSet::new("time", error));
    properties.apply(file).into_iter().chain(time).collect()
}
