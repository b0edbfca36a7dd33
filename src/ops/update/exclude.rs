//! Adds patterns to a manifest, and drops the entries that they cover.
//!
//! This comes before the comparison. So a dropped entry is neither read, nor taken for the source of a move.

use std::collections::HashSet;

use crate::error::{Error, Result};
use crate::manifest::{Authentic, Entry, Excludes, Kind, Match, PerEntry, RecordedPathBuf, pattern_list};
use crate::ops::shared::{GivenPatterns, Summary};
use crate::sys::FileType;
use crate::tree::Tree;

/// The patterns that a manifest is to have, and what follows from them.
pub(super) struct PatternChange {
    patterns: Vec<String>,
    watched: Vec<String>,
    covered: Covered,
}

/// What a [`PatternChange`] leaves to report.
#[derive(Default)]
pub(super) struct NewPatterns {
    /// These get a warning if they match nothing.
    pub watched: Vec<String>,
    /// The dropped entries, in order, each with whether it is a directory.
    pub excluded: Vec<(RecordedPathBuf, bool)>,
}

impl PatternChange {
    /// `None` if the manifest has the `given` patterns already.
    pub fn plan(
        manifest: &Authentic,
        given: GivenPatterns,
        tree: &Tree,
        summary: &mut Summary,
    ) -> Result<Option<Self>> {
        let (old, given) = (manifest.header().patterns(), given.gather(|| tree.top_directories())?);
        let patterns = pattern_list::joined(&old, &given.all);
        if patterns == *old {
            return Ok(None);
        }
        pattern_list::check_count(patterns.len()).map_err(Error::usage)?;
        let mut known: HashSet<_> = old.iter().collect();
        let watched: Vec<_> =
            given.watched.iter().filter(|&pattern| known.insert(pattern)).cloned().collect();
        summary.warnings.extend(Excludes::of_recorded(&watched).warnings());
        let covered = Covered::find(manifest, &Excludes::of_recorded(&patterns), tree)?;
        Ok(Some(Self { patterns, watched, covered }))
    }

    pub fn apply(self, manifest: &mut Authentic) -> Result<NewPatterns> {
        manifest.set_patterns(self.patterns)?;
        manifest.remove(&self.covered.entries);
        Ok(NewPatterns { watched: self.watched, excluded: self.covered.paths })
    }
}

/// The entries that `tag` would have left out, had it been given other patterns.
struct Covered {
    entries: PerEntry<bool>,
    /// In order, each with whether it is a directory.
    paths: Vec<(RecordedPathBuf, bool)>,
}

impl Covered {
    /// It is an error if nothing but directories would be left.
    fn find(manifest: &Authentic, patterns: &Excludes, tree: &Tree) -> Result<Self> {
        let list = manifest.list();
        let mut covered = Self { entries: list.per_entry(false), paths: Vec::new() };
        let (mut cursor, follow) = (tree.cursor(), manifest.header().follow_links.into());
        // The last covered entry that lies under no other.
        let mut top: Option<RecordedPathBuf> = None;
        for entry in list.entries() {
            let path = entry.path();
            let (found, is_below) =
                (patterns.at_path(&path), top.as_ref().is_some_and(|top| path.is_within(top)));
            if found == Match::default() && !is_below {
                continue;
            }
            let is_directory = match entry.kind() {
                // The manifest does not say what this was.
                Kind::Unreadable => {
                    cursor.look(&path, follow).is_ok_and(|seen| seen.stat.file_type == FileType::Directory)
                }
                _ => entry.kind().is_directory(),
            };
            let is_left_out = |parent: Entry| covered.entries[parent.index] || found.excludes(is_directory);
            if entry.parent().is_some_and(is_left_out) && !was_named(manifest, entry) {
                covered.entries[entry.index] = true;
                covered.paths.push((path.clone(), is_directory));
                top = if is_below { top } else { Some(path) };
            }
        }
        let mut leaves = list.entries().filter(|&entry| !entry.kind().is_directory()).peekable();
        if leaves.peek().is_some() && leaves.all(|entry| covered.entries[entry.index]) {
            return Err(Error::usage("the patterns cover every recorded file, so nothing was written"));
        }
        Ok(covered)
    }
}

/// Whether no walk could have made this entry, so that it was a path of its own.
fn was_named(manifest: &Authentic, entry: Entry) -> bool {
    entry.kind() == Kind::Stream
        || entry.is_followed() && !manifest.header().follow_links
        || manifest.excludes().at_path(&entry.path()).excludes(entry.kind().is_directory())
}
