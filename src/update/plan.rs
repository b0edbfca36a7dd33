//! Decides what becomes of each difference.

use std::collections::HashSet;

use super::Accept;
use super::differences::{Differences, Fate};
use crate::compare::{Additions, Comparison, Outcome};
use crate::error::Result;
use crate::manifest::{Authentic, Kind, path};
use crate::progress::Amount;
use crate::report::Verdict;
use crate::tree::{Fault, Reach, Root};

/// What happens to an item of the additions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arrival {
    Left,
    Taken,
    /// It is an entry that was read again, and is among the [`Differences`].
    Recorded,
}

pub(super) struct Plan<'a> {
    pub manifest: &'a Authentic<'a>,
    pub differences: Differences,
    pub missing: Vec<usize>,
    /// Entries for the manifest itself, which are dropped.
    pub own: Vec<usize>,
    /// Items that moved, and keep a recorded metadata that they no longer have.
    pub stale: HashSet<usize>,
    pub additions: Additions,
    pub arrivals: Vec<Arrival>,
    pub same: u64,
    pub read: Amount,
}

impl<'a> Plan<'a> {
    pub fn new(
        comparison: &Comparison<'a>,
        selected: &[u32],
        mut roots: Vec<Root<'a>>,
        named: &path::Set,
        accept: Accept,
    ) -> Result<Self> {
        let Comparison { manifest, tree, .. } = *comparison;
        let list = manifest.list;
        let (mut differences, mut missing, mut same) = (Differences::new(list.len()), Vec::new(), 0);
        // Entries that are recorded anew, by the same way as additions.
        let mut again = Vec::new();
        let extras = comparison.run(selected, false, |entry, outcome| {
            let (verdict, _) = outcome.verdict();
            let taken = accept.changed && (verdict != Verdict::Corrupt || named.contains(&list.path(entry)));
            match outcome {
                Outcome::Same => same += 1,
                Outcome::Missing => missing.push(entry),
                Outcome::Changed(Some(record)) | Outcome::Corrupt(record) | Outcome::Metadata(record)
                    if taken =>
                {
                    differences.set(entry, verdict, Fate::Replaced(record));
                }
                Outcome::Unreadable(cause) => {
                    again.extend((list.kind(entry) == Kind::Unreadable).then_some(entry));
                    differences.set_unreadable(entry, &cause);
                }
                _ => {
                    again.extend(taken.then_some(entry));
                    differences.set(entry, verdict, Fate::Kept);
                }
            }
            Ok(())
        })?;

        let mut cursor = tree.cursor();
        let mut is_own =
            |entry: usize| comparison.own.is_some_and(|own| cursor.is_at(&list.path(entry), own));
        let own: Vec<_> = selected
            .iter()
            .map(|&entry| entry as usize)
            .filter(|&entry| accept.changed && is_own(entry))
            .collect();
        own.iter().for_each(|&entry| differences.set(entry, Verdict::Changed, Fate::Dropped));
        for entry in again.into_iter().filter(|entry| !own.contains(entry)) {
            let root = root_of(manifest, entry, named);
            if list.kind(entry) != Kind::Unreadable {
                roots.push(root);
            } else if matches!(cursor.look(&root.path, root.reach.follow), Err(Fault::Gone(_))) {
                missing.push(entry);
            } else if accept.added {
                roots.push(root);
            }
        }
        drop(cursor);
        missing.sort_unstable();
        roots.extend(extras.added);
        let additions = comparison.additions(roots, &missing, |item| {
            accept.added || item.directory.is_some() || list.find(&item.path).is_ok()
        })?;
        let mut read = extras.read;
        read += additions.read;
        let (arrivals, stale) = Default::default();
        let mut plan = Self { manifest, differences, missing, own, stale, additions, arrivals, same, read };
        plan.settle_missing(accept);
        plan.settle_additions(accept);
        if accept.moved && !accept.changed {
            plan.keep_metadata_of_moves();
        }
        Ok(plan)
    }

    fn settle_missing(&mut self, accept: Accept) {
        let list = self.manifest.list;
        // Backwards, so that a directory comes after all in it. `dropped` is the run of entries
        // that were dropped last.
        let mut dropped = 0..0;
        for &entry in self.missing.iter().rev() {
            if dropped.start != entry + 1 {
                dropped = entry + 1..entry + 1;
            }
            let emptied = || {
                let inside = entry + 1..list.within(&list.path(entry)).end;
                list.kind(entry) == Kind::Directory && !inside.is_empty() && inside.end <= dropped.end
            };
            let (verdict, taken) = match self.additions.moved_to(entry) {
                Some(_) => (Verdict::Moved, accept.moved),
                None => (Verdict::Missing, accept.missing || accept.moved && emptied()),
            };
            dropped.start -= usize::from(taken);
            self.differences.set(entry, verdict, if taken { Fate::Dropped } else { Fate::Kept });
        }
    }

    fn settle_additions(&mut self, accept: Accept) {
        let moved = self.additions.are_moved();
        let Additions { listing, records, .. } = &mut self.additions;
        self.arrivals = vec![Arrival::Left; listing.len()];
        // Backwards, so that a directory comes after the moved files that need it.
        let mut needed = HashSet::new();
        for index in (0..listing.len()).rev() {
            let path = listing.get(index).path;
            if let Ok(entry) = self.manifest.list.find(&path) {
                let was_unread = self.manifest.list.kind(entry) == Kind::Unreadable;
                let verdict = if was_unread { Verdict::Added } else { Verdict::Changed };
                match records[index].take().expect("an entry that is listed again is read again") {
                    Ok(record) => self.differences.set(entry, verdict, Fate::Replaced(record)),
                    Err(cause) => self.differences.set_unreadable(entry, &cause),
                }
                self.arrivals[index] = Arrival::Recorded;
                continue;
            }
            let taken = if moved[index] { accept.moved } else { accept.added || needed.remove(&path) };
            if taken && !accept.added {
                needed.extend(path::parent(&path).map(<[u8]>::to_vec));
            }
            match &records[index] {
                Some(Ok(_)) if taken => self.arrivals[index] = Arrival::Taken,
                // It was only opened in search of a move.
                Some(Err(_)) if !taken => records[index] = None,
                _ => {}
            }
        }
    }

    /// A move proves the content. It is no reason to take in another mode, owner or mtime.
    fn keep_metadata_of_moves(&mut self) {
        for &(entry, item) in &self.additions.moves {
            let old = self.manifest.list.record(entry).metadata;
            if let Some(Ok(record)) = &mut self.additions.records[item]
                && record.metadata.differs_from(&old)
            {
                record.metadata = old;
                self.stale.insert(item);
            }
        }
    }

    /// Whether an entry was looked for and is nowhere, under its own path or another.
    pub fn is_lost(&self, entry: usize) -> bool {
        self.differences.verdict(entry) == Verdict::Missing
    }
}

/// An entry as the start of a walk, reached as it was when it was tagged.
fn root_of<'a>(manifest: &Authentic<'a>, entry: usize, named: &path::Set) -> Root<'a> {
    let (list, path) = (manifest.list, manifest.list.path(entry));
    let record = list.record(entry);
    let reach = if named.contains(&path) || record.kind == Kind::Unreadable && list.parent_of(&path).is_none()
    {
        Reach::NAMED
    } else {
        Reach {
            named: record.kind == Kind::Stream,
            ..Reach::unnamed(record.followed || manifest.header.follow_links)
        }
    };
    Root { path, reach, file_type: None }
}
