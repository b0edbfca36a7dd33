//! Lists one directory, less what a manifest leaves out.

use std::collections::BTreeSet;
use std::io;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::names::{Names, may_be_directory};
use crate::manifest::{
    Authentic, DirectoryExcludes, Excludes, Match, PatternUsage, RecordedPath, RecordedPathBuf,
};
use crate::run::lock;
use crate::store::{DotBrwsum, Place, is_temporary_name};
use crate::sys::{FileId, FileType, Follow, Stat};
use crate::tree::{Cursor, Fault, Seen, composed};

/// What is left out of directories.
#[derive(Default)]
pub(crate) struct Filter<'a> {
    /// Gives the patterns and the walk options. A salvaged list has none that could be trusted.
    pub manifest: Option<&'a Authentic>,
    /// Where the manifest itself is.
    pub manifest_place: Option<&'a Place>,
    /// Where the run writes other files: its journal, its state, or lists of sums.
    pub own_files: Vec<Place>,
    /// In a run that records: the temporary files that it has left out. A check leaves out none.
    pub temporary_files: Option<Mutex<BTreeSet<RecordedPathBuf>>>,
    /// More patterns than the manifest has, for this run only.
    pub excused: Excludes,
    /// Learns which patterns have left something out.
    pub usage: PatternUsage,
    /// Set once any name has been left out.
    pub has_left_out: AtomicBool,
}

type Patterns<'a> = [DirectoryExcludes<'a>; 2];

impl Filter<'_> {
    pub fn follows_links(&self) -> bool {
        self.manifest.is_some_and(|manifest| manifest.header().follow_links)
    }

    /// Whether the tree is a directory with its own manifest.
    pub fn has_dot_brwsum(&self) -> bool {
        self.manifest.is_some_and(|manifest| manifest.header().dot_brwsum)
    }

    /// The manifest's patterns and the run's own, for the names in `directory`.
    fn patterns_in(&self, directory: &RecordedPath) -> Option<Patterns<'_>> {
        Some([self.manifest?.excludes(), &self.excused].map(|excludes| excludes.enter(directory)))
    }

    /// Whether a pattern leaves `path` out if it is a directory, and only then.
    pub fn excludes_only_directory(&self, path: &RecordedPath) -> bool {
        let only_directory = Match { as_directory: true, as_file: false };
        self.manifest.is_some_and(|manifest| manifest.excludes().at_path(path) == only_directory)
    }
}

impl Cursor<'_> {
    /// Returns the directory's state as it was opened, and the names in it that are not left out.
    pub fn list(&mut self, path: &RecordedPath, follow: Follow) -> Result<(Stat, Names), Fault> {
        let mut names = Names::default();
        let (parent, name) = self.locate(path, follow)?;
        let listed = parent.list(&name, follow, |name, file_type| names.push(name, file_type));
        let (directory, stat) = listed.map_err(|error| match error.kind() {
            io::ErrorKind::NotADirectory => Fault::Swapped,
            _ => Fault::in_lookup(error),
        })?;
        if follow == Follow::No {
            self.keep_open(path, directory);
        }
        self.tree.use_recorded_forms(path, &mut names);
        let patterns = self.tree.filter.patterns_in(path);
        names.retain(|name, file_type| self.admits_by(patterns.as_ref(), (path, stat.id), name, file_type));
        names.sort();
        Ok((stat, names))
    }

    /// Whether the listing of `directory` includes `name`.
    pub fn admits(
        &mut self,
        directory: (&RecordedPath, FileId),
        name: &[u8],
        file_type: Option<FileType>,
    ) -> bool {
        self.admits_by(self.tree.filter.patterns_in(directory.0).as_ref(), directory, name, file_type)
    }

    fn admits_by(
        &mut self,
        patterns: Option<&Patterns>,
        directory: (&RecordedPath, FileId),
        name: &[u8],
        file_type: Option<FileType>,
    ) -> bool {
        let is_admitted = self.passes_filter(patterns, directory, name, file_type)
            && !(is_temporary_name(name) && self.leaves_out_as_temporary(&directory.0.join(name)));
        if !is_admitted {
            self.tree.filter.has_left_out.store(true, Relaxed);
            let is_directory = may_be_directory(file_type, self.tree.filter.follows_links().into());
            self.tree.filter.usage.note_left_out(directory.0, name, is_directory);
        }
        is_admitted
    }

    fn passes_filter(
        &mut self,
        patterns: Option<&Patterns>,
        (directory, id): (&RecordedPath, FileId),
        name: &[u8],
        file_type: Option<FileType>,
    ) -> bool {
        let Filter { manifest_place, own_files, .. } = &self.tree.filter;
        let is_here = |place: &Place| place.directory == id && place.name == name;
        if manifest_place.is_some_and(is_here) || own_files.iter().any(is_here) {
            return false;
        }
        if self.tree.map.has_taken(id, name) || self.is_kept_by_brwsum(directory, name) {
            return false;
        }
        let Some([recorded, excused]) = patterns else { return true };
        let matched = |name: &[u8]| recorded.at(name).or(excused.at(name));
        // A copy may have decomposed a name that was excluded. `tag` has no entries yet, and takes names as they are.
        let original = composed(name).filter(|_| self.tree.links.recorded.len() > 0);
        let found = matched(name).or(original.map(|name| matched(name.as_bytes())).unwrap_or_default());
        let is_directory = match file_type {
            Some(FileType::Link) | None if found.as_directory != found.as_file => {
                self.is_directory(&directory.join(name), self.tree.filter.follows_links().into())
            }
            _ => file_type == Some(FileType::Directory),
        };
        !found.excludes(is_directory)
    }

    /// Whether this is a `.brwsum` that the manifest leaves out, or one of brwsum's own names in there.
    pub(super) fn is_kept_by_brwsum(&mut self, directory: &RecordedPath, name: &[u8]) -> bool {
        let kept =
            DotBrwsum::type_of(directory.as_bytes(), name).filter(|_| self.tree.filter.has_dot_brwsum());
        kept.is_some_and(|kept| match self.look(&directory.join(name), Follow::No) {
            Ok(seen) => seen.stat.file_type == kept,
            // Another run has just removed it.
            Err(fault) => matches!(fault, Fault::Gone(_)),
        })
    }

    /// Whether the directory `seen` at `path` is on another file system, where a walk must stay on one.
    pub fn is_mount_point(&mut self, path: &RecordedPath, seen: &Seen) -> Result<bool, Fault> {
        let stays = self.tree.filter.manifest.is_some_and(|manifest| manifest.header().one_file_system);
        match (self.tree.map.at(path), path.parent()) {
            (Some(redirect), _) if stays => Ok(redirect.home_id.device != seen.stat.id.device),
            (None, Some(parent)) if stays => Ok(self.identify(parent)?.device != seen.stat.id.device),
            _ => Ok(false),
        }
    }

    /// Whether `path` is the manifest itself, which can never be one of its own entries.
    pub fn is_the_manifest(&mut self, path: &RecordedPath) -> bool {
        self.tree.filter.manifest_place.is_some_and(|place| self.is_at(path, place))
    }

    /// Whether `path` is a temporary file of some run, which this run would otherwise record.
    pub fn leaves_out_as_temporary(&mut self, path: &RecordedPath) -> bool {
        let Some(left_out) = &self.tree.filter.temporary_files else { return false };
        let is_temporary = is_temporary_name(path.name())
            && self.tree.links.recorded.find(path).is_none()
            && !self.is_directory(path, Follow::No);
        if is_temporary {
            lock(left_out).insert(path.to_owned());
        }
        is_temporary
    }

    pub fn is_own_file(&mut self, path: &RecordedPath) -> bool {
        self.tree.filter.own_files.iter().any(|place| self.is_at(path, place))
    }
}
