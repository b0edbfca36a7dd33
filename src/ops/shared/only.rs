//! What is left of a selection under the patterns of `only`.

use super::{Session, Summary};
use crate::compare::{Only, Selected};
use crate::error::Result;
use crate::manifest::Kind;
use crate::tree::Cursor;

impl Session<'_> {
    /// Drops the entries that the run's patterns do not select. A directory among those is not compared, but is
    /// still listed, since what was added there may be selected. The comparison narrows the additions.
    pub fn narrow(&self, selected: &mut Selected, summary: &mut Summary) -> Result<()> {
        let Some(only) = &self.only else { return Ok(()) };
        let (list, mut selects, mut directories) = (self.baseline.list(), only.selector(), Vec::new());
        let lists =
            !self.goal.ignores_added && self.baseline.authentic().is_some() && !self.tree.links.shallow;
        selected.entries.retain(|&index| {
            let (entry, path) = (list.get(index), list.get(index).path());
            let is_selected = selects(&path, entry.kind().is_directory());
            let is_listed = lists && !is_selected && entry.kind() == Kind::Directory;
            if is_listed && self.goal.shard.is_none_or(|shard| shard.contains(&path)) {
                directories.push(entry);
            }
            is_selected
        });
        let look =
            |cursor: &mut Cursor, at: usize| cursor.additions_in_entry(directories[at], !self.goal.is_update);
        let found = self.tree.pool.map(directories.len(), || self.tree.cursor(), look)?;
        for (directory, found) in directories.iter().zip(found) {
            match found {
                Ok(additions) => selected.additions.extend(additions),
                Err(fault) => summary.cannot_list(&directory.path(), &fault),
            }
        }
        Ok(())
    }

    /// An error for each pattern that has selected nothing so far.
    pub fn idle_patterns(&self) -> Vec<String> {
        self.only.iter().flat_map(Only::errors).collect()
    }
}
