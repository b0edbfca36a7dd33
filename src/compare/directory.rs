//! Finds the names that were added to a recorded directory, or that it now spells otherwise.

use std::borrow::Cow;
use std::collections::HashSet;

use super::entry::EntryCheck;
use crate::manifest::{Entry, Metadata, RecordedPath};
use crate::text::folded;
use crate::tree::{Fault, Root, Seen};

impl EntryCheck<'_, '_> {
    /// Merges a directory's listing with the entries after its own, and returns its metadata.
    pub fn find_added(&mut self, seen: &Seen) -> Result<Metadata, Fault> {
        let Self { tree, path: directory, .. } = *self;
        let (list, cursor, batch) =
            (self.comparer.baseline.list(), &mut self.observer.cursor, &mut *self.batch);
        let (stat, names) = cursor.list(directory, seen.followed.into())?;
        let (policy, mut next, first_added) =
            (tree.links.for_new_path(), self.entry.index.next(), batch.added.len());
        for (name, file_type) in names.iter() {
            let path = directory.join(name);
            match list.search_from(next, &path) {
                Ok(index) => next = index.next(),
                Err(index) => {
                    next = index;
                    batch.added.push(Root { path: Cow::Owned(path), policy, file_type });
                }
            }
        }
        let added = &batch.added[first_added..];
        if !added.is_empty() && !self.goal.ignores_missing {
            let spellings: HashSet<_> = added.iter().map(|root| folded(root.path.name())).collect();
            let children = list.children(directory).map(Entry::path);
            for path in children
                .filter(|path| !names.contains(path.name()) && spellings.contains(&folded(path.name())))
            {
                // A name that is mapped, or was tagged in spite of a pattern, need not be in the listing.
                if tree.map.at(&path).is_none() && cursor.admits((directory, stat.id), path.name(), None) {
                    batch.respelled.push(path);
                }
            }
        }
        if directory == RecordedPath::CURRENT {
            batch.added.extend(cursor.additions_in_dot_brwsum()?);
        }
        Ok((&stat).into())
    }
}
