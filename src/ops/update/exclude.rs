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
pub(super) struct NewPatterns {
    all: Vec<String>,
    /// The entries that `tag` would have left out under them.
    dropped: PerEntry<bool>,
    /// Their paths, in order, each with whether it is a directory.
    pub excluded: Vec<(RecordedPathBuf, bool)>,
    /// These get a warning if they match nothing.
    pub watched: Vec<String>,
}

impl NewPatterns {
    /// `None` if the manifest has the `given` patterns already.
    pub fn plan(manifest: &Authentic, given: GivenPatterns, tree: &Tree) -> Result<Option<Self>> {
        let (old, given) = (manifest.header().patterns(), given.gather(|| tree.top_directories())?);
        let patterns = pattern_list::joined(&old, &given.all);
        if patterns == *old {
            return Ok(None);
        }
        pattern_list::check_count(patterns.len()).map_err(Error::usage)?;
        let mut known: HashSet<_> = old.iter().collect();
        let watched: Vec<_> =
            given.watched.iter().filter(|&pattern| known.insert(pattern)).cloned().collect();
        let mut new =
            Self { all: patterns, dropped: manifest.list().per_entry(false), excluded: Vec::new(), watched };
        new.find_dropped(manifest, tree).map(|()| Some(new))
    }

    pub fn apply(&self, manifest: &mut Authentic, summary: &mut Summary) -> Result<()> {
        summary.warnings.extend(Excludes::of_recorded(&self.watched).warnings());
        manifest.set_patterns(self.all.clone()).map(|()| manifest.remove(&self.dropped))
    }

    /// It is an error if nothing but directories would be left.
    fn find_dropped(&mut self, manifest: &Authentic, tree: &Tree) -> Result<()> {
        let (list, patterns) = (manifest.list(), Excludes::of_recorded(&self.all));
        let (mut cursor, follow) = (tree.cursor(), manifest.header().follow_links.into());
        // The last dropped entry that lies under no other.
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
            let is_left_out = |parent: Entry| self.dropped[parent.index] || found.excludes(is_directory);
            if entry.parent().is_some_and(is_left_out) && !was_named(manifest, entry) {
                self.dropped[entry.index] = true;
                self.excluded.push((path.clone(), is_directory));
                top = if is_below { top } else { Some(path) };
            }
        }
        let mut leaves = list.entries().filter(|&entry| !entry.kind().is_directory()).peekable();
        if leaves.peek().is_some() && leaves.all(|entry| self.dropped[entry.index]) {
            return Err(Error::usage("the patterns cover every recorded file, so nothing was written"));
        }
        Ok(())
    }
}

/// Whether no walk could have made this entry, so that it was a path of its own.
fn was_named(manifest: &Authentic, entry: Entry) -> bool {
    entry.kind() == Kind::Stream
        || entry.is_followed() && !manifest.header().follow_links
        || manifest.excludes().at_path(&entry.path()).excludes(entry.kind().is_directory())
}
