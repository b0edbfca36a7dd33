//! The result of comparing a manifest with a tree.

use std::collections::HashMap;

use super::{Addition, Additions, Deferred, MetadataRule, Verdict};
use crate::manifest::{Authentic, Entry, EntryIndex, List, Record, Written};
use crate::run::Amount;
use crate::tree::{ItemIndex, Listing};

/// How an entry differs from what is at its path. A record in here is what the entry would be now.
pub(crate) enum Difference {
    /// Without a record if the difference showed before any content was read.
    Changed(Option<Box<Record>>),
    Corrupt(Option<Box<Record>>),
    Metadata(Box<Record>),
    /// The same, for a file whose content was not read, and so may differ too.
    UnreadMetadata(Box<Record>),
    /// From an update: a file that may grow has done that, and nothing else.
    Grown(Box<Record>),
    Missing,
    /// A followed link leads nowhere. With the record of the bare link, where `tag` would make one.
    TargetMissing(Option<Box<Record>>),
    Moved(ItemIndex),
    /// A directory, pipe or device is where the files beside it went. No tag proves this, so it is
    /// reported as missing and added.
    Followed(ItemIndex),
    /// A file has evidently moved, and does not fit its tag.
    Displaced {
        to: ItemIndex,
        is_corrupt: bool,
    },
    #[allow(clippy::box_collection, reason = "a thin pointer keeps every difference small")]
    Unreadable(Box<String>),
    /// It was recorded as unreadable, and was not tried again.
    NeverRead,
    /// It was recorded as unreadable, and can be read now.
    NowReadable(Box<Record>),
    /// The path is now the manifest itself, so the entry can only be dropped.
    IsTheManifest,
    /// The path is now a directory that a pattern excludes, so the entry can only be dropped.
    IsExcluded,
}

impl Difference {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Changed(_) | Self::Grown(_) | Self::IsTheManifest | Self::IsExcluded => Verdict::Changed,
            Self::Displaced { is_corrupt: false, .. } => Verdict::Changed,
            Self::Corrupt(_) | Self::Displaced { is_corrupt: true, .. } => Verdict::Corrupt,
            Self::Metadata(_) | Self::UnreadMetadata(_) => Verdict::Metadata,
            Self::Missing | Self::TargetMissing(_) | Self::Followed(_) => Verdict::Missing,
            Self::Moved(_) => Verdict::Moved,
            Self::Unreadable(_) | Self::NeverRead => Verdict::Unreadable,
            Self::NowReadable(_) => Verdict::Added,
        }
    }

    /// The entry's new fields, if it is still at its path and was read.
    pub fn new_record(&self) -> Option<&Record> {
        match self {
            Self::Changed(record) | Self::Corrupt(record) | Self::TargetMissing(record) => record.as_deref(),
            Self::Metadata(record)
            | Self::UnreadMetadata(record)
            | Self::Grown(record)
            | Self::NowReadable(record) => Some(record),
            _ => None,
        }
    }

    /// The addition that the entry has become.
    pub fn destination(&self) -> Option<ItemIndex> {
        match *self {
            Self::Moved(to) | Self::Followed(to) | Self::Displaced { to, .. } => Some(to),
            _ => None,
        }
    }

    /// Whether what was recorded is no longer at its path.
    pub fn is_gone(&self) -> bool {
        matches!(self, Self::Missing | Self::TargetMissing(_)) || self.destination().is_some()
    }
}

pub(crate) struct Comparison<'a> {
    pub list: &'a List,
    /// The manifest, unless the list is all that is known of it.
    manifest: Option<&'a Authentic>,
    pub(super) rule: MetadataRule,
    /// What is at the paths of entries that differ and were not read. These records have no tags.
    pub(super) unread: HashMap<EntryIndex, Box<Record>>,
    /// The entries that differ and have not been reported yet, in order.
    pub differences: Vec<(EntryIndex, Difference)>,
    /// From an update: the files that were read and found intact under another time, in order.
    pub retimed: Vec<(EntryIndex, Written)>,
    /// The files that a comparison with a budget has not read yet, in order.
    pub deferred: Vec<Deferred>,
    /// The paths that are not recorded.
    pub listing: Listing,
    pub additions: Additions,
    /// How many entries are intact and have not been reported.
    pub intact: u64,
    /// From two lists: how many entries of equal size may or may not have equal content.
    pub uncompared: u64,
    /// Whether every selected file is missing, and was ignored.
    pub excused_everything: bool,
    pub read: Amount,
    /// The METADATA findings that a window for mtimes would remove, because the times agree.
    pub coarse_mtimes: CoarseMtimes,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct CoarseMtimes {
    pub count: u64,
    /// In seconds.
    pub window: u64,
}

impl<'a> Comparison<'a> {
    /// Starts with every entry unchanged.
    pub(super) fn new(list: &'a List, manifest: Option<&'a Authentic>, rule: MetadataRule) -> Self {
        Self {
            list,
            manifest,
            retimed: Vec::new(),
            rule,
            unread: HashMap::new(),
            differences: Vec::new(),
            deferred: Vec::new(),
            listing: Listing::empty(),
            additions: Additions::none(list.columns()),
            intact: 0,
            uncompared: 0,
            excused_everything: false,
            read: Amount::default(),
            coarse_mtimes: CoarseMtimes::default(),
        }
    }

    pub fn difference(&self, entry: EntryIndex) -> Option<&Difference> {
        self.position(entry).map(|position| &self.differences[position].1)
    }

    pub(super) fn set_difference(&mut self, entry: EntryIndex, difference: Difference) {
        let position = self.position(entry).expect("only an entry that differs is looked at again");
        self.differences[position].1 = difference;
    }

    /// The record of an entry that has moved, with its metadata as it would be recorded at the new path.
    pub fn moved(&self, from: EntryIndex, to: ItemIndex) -> Record {
        let (entry, path) = (self.list.get(from), self.listing.get(to).path);
        let record = entry.record();
        Record {
            metadata: self.manifest.map_or(record.metadata, |manifest| manifest.moved_metadata(entry, &path)),
            ..record
        }
    }

    /// The entries that are nowhere: neither at their path, nor found at another.
    pub fn missing(&self) -> impl Iterator<Item = Entry<'a>> {
        let missing =
            self.differences.iter().filter(|(_, difference)| matches!(difference, Difference::Missing));
        missing.map(|&(entry, _)| self.list.get(entry))
    }

    /// Whether no file among the `selected` entries is left. All differences must be missing entries by now.
    pub(super) fn is_all_missing(&self, selected: &[EntryIndex]) -> bool {
        let (is_file, missing) = (|index| self.list.get(index).kind().is_file(), &self.differences);
        let selected_files = selected.iter().filter(|&&index| is_file(index)).count();
        let missing_files = missing.iter().filter(|&&(index, _)| is_file(index)).count();
        missing_files > 0 && missing_files == selected_files
            || !missing.is_empty() && missing.len() == selected.len()
    }

    /// Whether this is a new path that no missing entry has been found at.
    pub fn is_unmatched(&self, item: ItemIndex) -> bool {
        matches!(self.additions[item], Addition::New { .. } | Addition::Unread)
    }

    fn position(&self, entry: EntryIndex) -> Option<usize> {
        self.differences.binary_search_by_key(&entry, |&(entry, _)| entry).ok()
    }
}
