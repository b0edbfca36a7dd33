//! Decides what becomes of each difference, and writes the manifest that results.

use std::collections::HashSet;
use std::io::Write;

use super::Accept;
use super::differences::{Differences, Fate};
use crate::compare::{Additions, Comparison, Outcome};
use crate::error::Result;
use crate::key::Tag;
use crate::manifest::{Authentic, Kind, Record, Writer, path};
use crate::progress::Amount;
use crate::report::{Finding, Verdict};
use crate::tree::{Fault, Reach, Root};

/// What happens to an item of the additions.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Arrival {
    Left,
    Taken,
    /// It is an entry that was read again, and is among the [`Differences`].
    Recorded,
}

pub(super) struct Plan<'a> {
    manifest: &'a Authentic<'a>,
    differences: Differences,
    pub missing: Vec<usize>,
    /// Entries for the manifest itself, which are dropped.
    pub own: Vec<usize>,
    /// Items that moved, and keep a recorded metadata that they no longer have.
    stale: HashSet<usize>,
    pub additions: Additions,
    arrivals: Vec<Arrival>,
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

    pub fn changes_anything(&self) -> bool {
        self.arrivals.contains(&Arrival::Taken) || self.differences.fates().any(Fate::is_taken)
    }

    pub fn entries_after(&self) -> u64 {
        let dropped = self.differences.fates().filter(|fate| matches!(fate, Fate::Dropped)).count();
        (self.manifest.list.len() - dropped + self.taken().count()) as u64
    }

    /// The additions that are taken in, in order.
    fn taken(&self) -> impl Iterator<Item = (Vec<u8>, &Record)> {
        let Additions { listing, records, .. } = &self.additions;
        records.iter().enumerate().filter_map(|(index, record)| match record {
            Some(Ok(record)) if self.arrivals[index] == Arrival::Taken => {
                Some((listing.get(index).path, &**record))
            }
            _ => None,
        })
    }

    /// Writes the new manifest, in which all that was not told to change is as it was.
    pub fn write(&self, out: impl Write) -> Result<Tag> {
        let Authentic { header, list, keys, .. } = self.manifest;
        let mut writer = Writer::new(header, keys, out)?;
        let line_of = |path: &[u8], record: &Record| {
            let mut line = Vec::new();
            record.write(path, header.layout(), &mut line);
            line
        };
        let mut taken = self.taken().peekable();
        for (entry, fate) in self.differences.fates().enumerate() {
            let path = list.path(entry);
            while let Some((new, record)) = taken.next_if(|(new, _)| path::compare(new, &path).is_lt()) {
                writer.push(&line_of(&new, record))?;
            }
            match fate {
                Fate::Kept => writer.push(list.line(entry))?,
                Fate::Replaced(record) => writer.push(&line_of(&path, record))?,
                Fate::Dropped => {}
            }
        }
        taken.try_for_each(|(new, record)| writer.push(&line_of(&new, record)))?;
        writer.finish()
    }

    /// Each difference and whether it is taken in, in the order that `verify` would give.
    pub fn findings(&self, mut report: impl FnMut(Finding) -> Result<()>) -> Result<()> {
        let Additions { listing, records, .. } = &self.additions;
        let rank = |verdict| match verdict {
            Verdict::Ok => None,
            Verdict::Missing | Verdict::Moved => Some(1),
            Verdict::Added => Some(2),
            _ => Some(0),
        };
        for turn in 0..3 {
            for (entry, fate) in self.differences.fates().enumerate() {
                let verdict = self.differences.verdict(entry);
                if rank(verdict) != Some(turn) {
                    continue;
                }
                let to = self.additions.moved_to(entry);
                report(Finding {
                    moved_to: to.as_deref(),
                    error: self.differences.cause(entry),
                    accepted: Some(fate.is_taken()),
                    ..Finding::new(&self.manifest.list.path(entry), verdict)
                })?;
            }
        }
        for (index, moved) in self.additions.are_moved().into_iter().enumerate() {
            if self.stale.contains(&index) {
                report(Finding {
                    accepted: Some(false),
                    ..Finding::new(&listing.get(index).path, Verdict::Metadata)
                })?;
            }
            if moved || self.arrivals[index] == Arrival::Recorded {
                continue;
            }
            let path = listing.get(index).path;
            let finding = match &records[index] {
                Some(Err(cause)) => Finding::unreadable(&path, cause),
                _ => Finding::new(&path, Verdict::Added),
            };
            report(Finding { accepted: Some(self.arrivals[index] == Arrival::Taken), ..finding })?;
        }
        Ok(())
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
