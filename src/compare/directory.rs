//! Finds the names that were added to a recorded directory, or that it now spells otherwise.

use std::borrow::Cow;
use std::collections::HashSet;

use super::entry::Recorded;
use super::{Batch, Comparer, Goal};
use crate::manifest::{Entry, Metadata, RecordedPath};
use crate::text::folded;
use crate::tree::{Fault, Observer, Root, Seen};

impl Comparer<'_> {
    /// Merges a directory's listing with the entries after its own, and returns its metadata.
    pub(super) fn find_added(
        &self,
        observer: &mut Observer,
        directory: &Recorded,
        seen: &Seen,
        batch: &mut Batch,
    ) -> Result<Metadata, Fault> {
        let (stat, names) = observer.cursor.list(directory.path, seen.followed.into())?;
        let (mut next, first_added) = (directory.entry.index.next(), batch.added.len());
        for (name, file_type) in names.iter() {
            let path = directory.path.join(name);
            match self.baseline.list().search_from(next, &path) {
                Ok(index) => next = index.next(),
                Err(index) => {
                    next = index;
                    batch.added.push(Root {
                        path: Cow::Owned(path),
                        policy: self.tree.links.for_new_path(),
                        file_type,
                    });
                }
            }
        }
        let added = &batch.added[first_added..];
        if !added.is_empty() && !matches!(self.goal, Goal::Check(check) if check.ignores_missing) {
            let spellings: HashSet<_> = added.iter().map(|root| folded(root.path.name())).collect();
            let children = self.baseline.list().children(directory.path).map(Entry::path);
            for path in children
                .filter(|path| !names.contains(path.name()) && spellings.contains(&folded(path.name())))
            {
                // A name that is mapped, or was tagged in spite of a pattern, need not be in the listing.
                if self.tree.map.at(&path).is_none()
                    && observer.cursor.admits((directory.path, stat.id), path.name(), None)
                {
                    batch.respelled.push(path);
                }
            }
        }
        if directory.path == RecordedPath::CURRENT {
            batch.added.extend(observer.cursor.additions_in_dot_brwsum()?);
        }
        Ok((&stat).into())
    }
}
