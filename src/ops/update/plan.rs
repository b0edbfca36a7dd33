//! Decides which differences are accepted, and writes the manifest that results.

use std::collections::HashSet;
use std::io::Write;

use super::Accept;
use crate::compare::{Addition, Comparison, Difference, Finding, Subject};
use crate::error::Result;
use crate::key::Tag;
use crate::manifest::{Authentic, Entry, Kind, PathSet, PerEntry, Record, RecordedPathBuf, Writer};
use crate::tree::PerItem;

pub(super) struct Plan<'a> {
    comparison: &'a Comparison<'a>,
    accept: Accept,
    /// Whether an entry's difference is accepted, so that it is replaced or dropped.
    accepted_entries: PerEntry<bool>,
    accepted_additions: PerItem<bool>,
}

impl<'a> Plan<'a> {
    pub fn new(comparison: &'a Comparison<'a>, accept: Accept, named: &PathSet) -> Self {
        let mut plan = Self {
            comparison,
            accept,
            accepted_entries: comparison.list.per_entry(false),
            accepted_additions: comparison.listing.per_item(false),
        };
        plan.decide_entries(named);
        plan.decide_additions();
        plan
    }

    fn decide_entries(&mut self, named: &PathSet) {
        let Accept { added, moved, changed, missing } = self.accept;
        // Backwards, so that a directory is decided after all that is in it.
        for (index, difference) in self.comparison.differences.iter().rev() {
            let entry = self.comparison.list.get(*index);
            self.accepted_entries[*index] = match difference {
                Difference::Changed(Some(_)) | Difference::Metadata(_) | Difference::IsTheManifest => changed,
                Difference::Corrupt(_) => changed && named.contains(&entry.path()),
                Difference::NowReadable(_) => added,
                Difference::Moved(_) => moved,
                Difference::Missing => missing || moved && self.was_emptied(entry),
                Difference::Changed(None) | Difference::Unreadable(_) | Difference::NeverRead => false,
            };
        }
    }

    /// Whether this is a directory that had entries, all of which are dropped.
    fn was_emptied(&self, directory: Entry) -> bool {
        if directory.kind() != Kind::Directory {
            return false;
        }
        let mut inside = self.comparison.list.within(&directory.path()).skip(1);
        inside.len() > 0 && inside.all(|entry| self.accepted_entries[entry.index])
    }

    fn decide_additions(&mut self) {
        let Comparison { listing, additions, .. } = self.comparison;
        // Backwards, so that a directory is decided after the moved files that need it.
        let mut needed = HashSet::new();
        for index in listing.indices().rev() {
            let path = listing.get(index).path;
            let is_accepted = match &additions[index] {
                Addition::MovedFrom(..) => self.accept.moved,
                Addition::New(Some(_)) => self.accept.added || needed.remove(&path),
                Addition::New(None) | Addition::Unreadable(_) | Addition::Recorded => false,
            };
            if is_accepted && !self.accept.added {
                needed.extend(path.parent().map(ToOwned::to_owned));
            }
            self.accepted_additions[index] = is_accepted;
        }
    }

    pub fn changes_anything(&self) -> bool {
        self.accepted_differences().next().is_some() || self.new_entries().next().is_some()
    }

    pub fn entries_after(&self) -> u64 {
        let dropped =
            self.accepted_differences().filter(|difference| difference.new_record().is_none()).count();
        let added = self.comparison.listing.indices().filter(|&index| self.accepted_additions[index]).count();
        (self.comparison.list.len() - dropped + added) as u64
    }

    fn accepted_differences(&self) -> impl Iterator<Item = &Difference> {
        let accepted = self.comparison.differences.iter().filter(|(index, _)| self.accepted_entries[*index]);
        accepted.map(|(_, difference)| difference)
    }

    /// The entries for the accepted additions, in order.
    fn new_entries(&self) -> impl Iterator<Item = (RecordedPathBuf, Record)> {
        let Comparison { list, listing, additions, .. } = self.comparison;
        listing.indices().filter(|&index| self.accepted_additions[index]).filter_map(|index| {
            let mut record = *additions[index].record()?;
            // A move proves the content. It is no reason to accept another mode, owner or mtime.
            if let Addition::MovedFrom(entry, _) = additions[index] {
                let old = list.get(entry).record().metadata;
                if !self.accept.changed && record.metadata.differs_from(&old) {
                    record.metadata = old;
                }
            }
            Some((listing.get(index).path, record))
        })
    }

    /// Writes the new manifest. Every line that is not affected stays as it was.
    pub fn write(&self, old: &Authentic, out: impl Write) -> Result<Tag> {
        let mut writer = Writer::new(old, out)?;
        let mut new_entries = self.new_entries().peekable();
        for entry in old.list().entries() {
            let path = entry.path();
            while let Some((new_path, record)) = new_entries.next_if(|(new_path, _)| **new_path < *path) {
                writer.push(&new_path, &record)?;
            }
            if !self.accepted_entries[entry.index] {
                writer.copy(entry)?;
            } else if let Some(record) =
                self.comparison.difference(entry.index).and_then(Difference::new_record)
            {
                writer.push(&path, record)?;
            }
        }
        new_entries.try_for_each(|(path, record)| writer.push(&path, &record))?;
        writer.finish()
    }

    /// Calls `report` for each finding, with whether it is accepted.
    pub fn findings(&self, mut report: impl FnMut(Finding) -> Result<()>) -> Result<()> {
        self.comparison.findings(|subject, finding| {
            let accepted = match subject {
                Subject::Entry(index) => self.accepted_entries[index],
                Subject::Addition(index) => self.accepted_additions[index],
                Subject::MovedMetadata if self.accept.moved && !self.accept.changed => false,
                Subject::MovedMetadata => return Ok(()),
            };
            report(Finding { accepted: Some(accepted), ..finding })
        })
    }
}
