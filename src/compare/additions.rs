//! Walks what is not recorded, reads as much of it as is needed, and finds moves in it.

use std::collections::HashSet;

use super::Comparison;
use super::moves::{self, Candidate};
use crate::error::Result;
use crate::key::Content;
use crate::manifest::{Kind, Record};
use crate::progress::Amount;
use crate::tree::{Item, Listing, Observer, Root};

pub(crate) struct Additions {
    pub listing: Listing,
    /// For each item that was read: its entry, or why there is none.
    pub records: Vec<Option<Result<Box<Record>, Box<str>>>>,
    /// A missing entry and the item that it has become, by entry.
    pub moves: Vec<(usize, usize)>,
    pub read: Amount,
}

impl Additions {
    /// The new path of an entry that has moved.
    pub fn moved_to(&self, entry: usize) -> Option<Vec<u8>> {
        let at = self.moves.binary_search_by_key(&entry, |&(entry, _)| entry).ok()?;
        Some(self.listing.get(self.moves[at].1).path)
    }

    /// For each item, whether a missing entry has become it.
    pub fn are_moved(&self) -> Vec<bool> {
        let mut moved = vec![false; self.listing.len()];
        self.moves.iter().for_each(|&(_, item)| moved[item] = true);
        moved
    }
}

impl Comparison<'_> {
    /// Walks `roots`, less what is recorded below them. It reads the items that are `wanted`, and
    /// the files that have the size of one of the `missing` entries.
    pub fn additions(
        &self,
        roots: Vec<Root>,
        missing: &[usize],
        wanted: impl Fn(&Item) -> bool + Sync,
    ) -> Result<Additions> {
        let (list, keys) = (self.manifest.list, &self.manifest.keys);
        let listing =
            self.tree.walk(roots, self.rules(), self.follow_added, |path| list.find(path).is_ok())?;
        let sized = missing.iter().filter(|&&entry| listing.len() > 0 && list.kind(entry) == Kind::File);
        let lost: Vec<_> =
            sized.map(|&entry| (entry, list.record(entry).size)).filter(|&(_, size)| size > 0).collect();
        let sizes: HashSet<_> = lost.iter().map(|&(_, size)| size).collect();
        let to_read = |item: &Item, size: &mut dyn FnMut() -> Option<u64>| {
            wanted(item)
                || !sizes.is_empty()
                    && item.directory.is_none()
                    && size().is_some_and(|size| sizes.contains(&size))
        };
        self.reading.progress.expect(|| listing.measure(self.tree, to_read));

        let work = |observer: &mut Observer, index, batch: &mut Batch| {
            let item = listing.get(index);
            let observed =
                to_read(&item, &mut || item.file_size(&mut observer.cursor)).then(|| observer.record(&item));
            batch.records.push(observed.map(|observed| {
                let observed = observed?;
                let record = observed.tagged(keys, &item.path);
                if record.kind.is_file() {
                    batch.read += Amount::file(record.size);
                }
                if record.kind == Kind::File && sizes.contains(&record.size) && list.find(&item.path).is_err()
                {
                    batch.contents.extend(observed.content.map(|content| (index, Box::new(content))));
                }
                Ok(Box::new(record))
            }));
            false
        };
        let mut all = Batch::default();
        self.tree.pool.in_order(
            listing.len(),
            || self.observer(),
            work,
            |batch: Batch| {
                all.records.extend(batch.records);
                all.contents.extend(batch.contents);
                all.read += batch.read;
                Ok(())
            },
        )?;

        let old: Vec<_> =
            lost.iter().map(|&(entry, size)| Candidate { size, path: list.path(entry) }).collect();
        let new: Vec<_> = all
            .contents
            .iter()
            .map(|(item, content)| Candidate { size: content.size, path: listing.get(*item).path.into() })
            .collect();
        let fits = |from: usize, to: usize| {
            keys.tag(Kind::File as u8, &all.contents[to].1, &old[from].path) == list.record(lost[from].0).tag
        };
        let moves = moves::pair(&old, &new, fits)
            .into_iter()
            .map(|(from, to)| (lost[from].0, all.contents[to].0))
            .collect();
        Ok(Additions { listing, records: all.records, moves, read: all.read })
    }
}

#[derive(Default)]
struct Batch {
    records: Vec<Option<Result<Box<Record>, Box<str>>>>,
    /// Of the items that may be moved files. Boxed, so that no copy of a digest is left behind.
    contents: Vec<(usize, Box<Content>)>,
    read: Amount,
}
