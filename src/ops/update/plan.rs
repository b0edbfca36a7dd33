//! Decides which differences are accepted, and writes the manifest that results.

use std::collections::{HashMap, HashSet};
use std::io::Write;

use super::Accept;
use super::vouch::Voucher;
use crate::compare::{Addition, Comparison, Difference, Finding, Subject, Verdict};
use crate::error::Result;
use crate::key::Tag;
use crate::manifest::{Authentic, Entry, EntryIndex, Kind, List, Metadata, PerEntry, Record, Writer};
use crate::tree::{ItemIndex, PerItem};

pub(super) struct Plan<'a> {
    comparison: &'a Comparison<'a>,
    accept: Accept,
    voucher: Option<&'a Voucher<'a>>,
    /// Whether an entry's difference is accepted, so that it is replaced or dropped.
    accepted_entries: PerEntry<bool>,
    accepted_additions: PerItem<bool>,
}

impl<'a> Plan<'a> {
    pub fn new(comparison: &'a Comparison<'a>, accept: Accept, voucher: Option<&'a Voucher<'a>>) -> Self {
        let mut plan = Self {
            comparison,
            voucher,
            accept: Accept { metadata: accept.metadata || accept.changed, ..accept },
            accepted_entries: comparison.list.per_entry(false),
            accepted_additions: comparison.listing.per_item(false),
        };
        plan.decide_entries();
        plan.decide_additions();
        plan
    }

    fn decide_entries(&mut self) {
        let Accept { added, moved, changed, metadata, missing, corrupt } = self.accept;
        // Backwards, so that a directory is decided after all that is in it.
        for (index, difference) in self.comparison.differences.iter().rev() {
            let entry = self.comparison.list.get(*index);
            let is_wanted = match difference {
                Difference::Changed(Some(_)) | Difference::UnreadMetadata(_) => changed,
                Difference::Metadata(_) => metadata,
                Difference::IsTheManifest | Difference::IsExcluded => changed,
                Difference::Displaced { is_corrupt: false, .. } => changed,
                Difference::Corrupt(Some(_)) | Difference::Displaced { is_corrupt: true, .. } => corrupt,
                Difference::Grown(_) => true,
                Difference::NowReadable(_) => added,
                Difference::Moved(_) => moved,
                Difference::Followed(_) | Difference::Missing if self.held_displaced_file(entry) => true,
                Difference::Followed(_) => missing || moved,
                Difference::Missing => missing || moved && self.had_entries(entry),
                Difference::TargetMissing(_) => missing,
                Difference::Changed(None) | Difference::Corrupt(None) => false,
                Difference::Unreadable(_) | Difference::NeverRead => false,
            };
            // An entry becomes a link, or is dropped, only once all entries below it are dropped. Otherwise those
            // would be read through a link, and nothing would list what is added beside them.
            let leaves_room = match difference.new_record() {
                Some(new) => new.kind == Kind::Link,
                None => difference.verdict() == Verdict::Missing,
            };
            let must_wait = || leaves_room && entry.kind() != Kind::Link && !self.drops_all_below(entry);
            let is_vouched = || {
                self.voucher.is_none_or(|voucher| voucher.admits_entry(self.comparison, entry, difference))
            };
            self.accepted_entries[*index] = is_wanted && !must_wait() && is_vouched();
        }
    }

    /// A directory that only waits for a `CORRUPT at` or a `CHANGED at` goes when that is accepted.
    fn held_displaced_file(&self, directory: Entry) -> bool {
        let is_displaced = |entry: Entry| {
            matches!(self.comparison.difference(entry.index), Some(Difference::Displaced { .. }))
        };
        directory.kind() == Kind::Directory
            && self.comparison.list.within(&directory.path()).any(is_displaced)
    }

    fn had_entries(&self, directory: Entry) -> bool {
        directory.kind() == Kind::Directory && self.comparison.list.within(&directory.path()).len() > 1
    }

    fn drops_all_below(&self, top: Entry) -> bool {
        self.comparison.list.within(&top.path()).skip(1).all(|entry| self.accepts(entry))
    }

    /// Whether the entry differs, and is replaced or dropped.
    pub fn accepts(&self, entry: Entry) -> bool {
        self.accepted_entries[entry.index]
    }

    /// What an entry becomes if it is accepted. `None` if it is then dropped.
    fn replacement(&self, entry: Entry) -> Option<&Record> {
        self.comparison.difference(entry.index)?.new_record()
    }

    fn decide_additions(&mut self) {
        let Comparison { listing, additions, .. } = self.comparison;
        // Backwards, so that a directory is decided after the moved files that need it.
        let mut needed = HashSet::new();
        for index in listing.indices().rev() {
            let path = listing.get(index).path;
            let is_wanted = match additions[index] {
                Addition::Arrived { from, .. } => match self.comparison.difference(from) {
                    Some(Difference::Followed(_)) => {
                        self.accept.added || self.accept.moved || needed.remove(&path)
                    }
                    _ => self.accepted_entries[from],
                },
                Addition::New { .. } => self.accept.added || needed.remove(&path),
                Addition::Unread | Addition::Unreadable | Addition::Recorded => false,
            };
            let is_accepted =
                is_wanted && self.voucher.is_none_or(|it| it.admits_addition(self.comparison, index));
            if is_accepted && !self.accept.added {
                needed.extend(path.parent().map(ToOwned::to_owned));
            }
            self.accepted_additions[index] = is_accepted;
        }
    }

    pub fn changes_anything(&self) -> bool {
        !self.comparison.retimed.is_empty()
            || self.accepted_differences().next().is_some()
            || self.new_entries().next().is_some()
    }

    /// True if the manifest covers a file now, and would cover none afterwards.
    pub fn drops_every_file(&self) -> bool {
        let (list, may_be_file) =
            (self.comparison.list, |kind: Kind| kind.is_file() || kind == Kind::Unreadable);
        let kind_after = |entry| {
            if self.accepts(entry) { self.replacement(entry).map(|new| new.kind) } else { Some(entry.kind()) }
        };
        let mut kinds_after =
            list.entries().filter_map(kind_after).chain(self.new_entries().map(|(_, new)| new.kind));
        !kinds_after.any(may_be_file) && list.entries().any(|entry| entry.kind().is_file())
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

    /// The entries for the accepted additions, in order, but for their tags.
    fn new_entries(&self) -> impl Iterator<Item = (ItemIndex, Record)> {
        let Comparison { listing, additions, .. } = self.comparison;
        listing.indices().filter(|&index| self.accepted_additions[index]).filter_map(|index| {
            let mut record = additions.record(index)?;
            // A move proves the content. It is no reason to accept another mode, owner or mtime.
            if let Addition::Arrived { from, .. } = additions[index]
                && !matches!(self.comparison.difference(from), Some(Difference::Displaced { .. }))
                && !self.accept.metadata
            {
                record.metadata = Metadata {
                    written: record.metadata.written,
                    ..self.comparison.moved(from, index).metadata
                };
            }
            Some((index, record))
        })
    }

    /// For each entry whose file has another tag in the `new` list, that tag, and whether the content is the same.
    pub fn new_tags(&self, new: &List) -> HashMap<EntryIndex, (Tag, bool)> {
        let Comparison { list, listing, differences, .. } = self.comparison;
        let new_tag = |(index, difference): &(EntryIndex, Difference)| {
            let (old, to) =
                (list.get(*index), difference.destination().filter(|&to| self.accepted_additions[to]));
            let tag = new.find(&to.map_or_else(|| old.path(), |to| listing.get(to).path))?.unique_tag();
            (tag != old.unique_tag()).then_some((*index, (tag, matches!(difference, Difference::Moved(_)))))
        };
        differences.iter().filter_map(new_tag).collect()
    }

    /// Writes the new manifest. Every line that is not affected stays as it was.
    pub fn write(&self, old: &Authentic, out: impl Write) -> Result<Tag> {
        let mut writer = Writer::new(old, out)?;
        let with_tag = |(index, mut record): (ItemIndex, Record)| {
            let path = self.comparison.listing.get(index).path;
            if record.kind.has_tag() {
                let content = self.comparison.additions.content(index).expect("an update reads what it adds");
                record.tag = old.tagger().tag(record.kind as u8, &content, path.as_bytes());
            }
            (path, record)
        };
        let (mut new_entries, mut retimed) =
            (self.new_entries().map(with_tag).peekable(), self.comparison.retimed.iter().peekable());
        for entry in old.list().entries() {
            let path = entry.path();
            while let Some((new_path, record)) = new_entries.next_if(|(new_path, _)| **new_path < *path) {
                writer.push(&new_path, &record)?;
            }
            if let Some(&(_, written)) = retimed.next_if(|&&(index, _)| index == entry.index) {
                let mut record = entry.record();
                record.metadata.written = Some(written);
                writer.push(&path, &record)?;
            } else if !self.accepted_entries[entry.index] {
                writer.copy(entry)?;
            } else if let Some(record) = self.replacement(entry) {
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
                Subject::MovedMetadata(index) => self.accepted_additions[index] && self.accept.metadata,
            };
            report(Finding { accepted: Some(accepted), ..finding })
        })
    }
}
