//! The result of comparing a manifest with a tree.

use super::Verdict;
use crate::manifest::{EntryIndex, List, Record};
use crate::run::Amount;
use crate::tree::{ItemIndex, Listing, PerItem};

/// How an entry differs from what is at its path. A record in here is what the entry would be now.
pub(crate) enum Difference {
    /// Without a record if the difference showed before any content was read.
    Changed(Option<Box<Record>>),
    Corrupt(Box<Record>),
    Metadata(Box<Record>),
    Missing,
    Moved(ItemIndex),
    Unreadable(Box<str>),
    /// A `u` entry that was not tried again.
    NeverRead,
    /// A `u` entry that can be read now.
    NowReadable(Box<Record>),
    /// The path is now the manifest itself, so the entry can only be dropped.
    IsTheManifest,
}

impl Difference {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Changed(_) | Self::IsTheManifest => Verdict::Changed,
            Self::Corrupt(_) => Verdict::Corrupt,
            Self::Metadata(_) => Verdict::Metadata,
            Self::Missing => Verdict::Missing,
            Self::Moved(_) => Verdict::Moved,
            Self::Unreadable(_) | Self::NeverRead => Verdict::Unreadable,
            Self::NowReadable(_) => Verdict::Added,
        }
    }

    /// The entry's new fields, if it is still at its path and was read.
    pub fn new_record(&self) -> Option<&Record> {
        match self {
            Self::Changed(record) => record.as_deref(),
            Self::Corrupt(record) | Self::Metadata(record) | Self::NowReadable(record) => Some(record),
            _ => None,
        }
    }
}

/// What a path turned out to be that was found in the walk of the additions.
pub(crate) enum Addition {
    /// Without a record if there was no need to read it.
    New(Option<Box<Record>>),
    Unreadable(Box<str>),
    MovedFrom(EntryIndex, Box<Record>),
    /// A recorded path that was read again. It is among the differences.
    Recorded,
}

impl Addition {
    /// The entry that would be added for it.
    pub fn record(&self) -> Option<&Record> {
        match self {
            Self::New(record) => record.as_deref(),
            Self::MovedFrom(_, record) => Some(record),
            Self::Unreadable(_) | Self::Recorded => None,
        }
    }
}

pub(crate) struct Comparison<'a> {
    pub list: &'a List,
    /// The entries that differ and have not been reported yet, in order.
    pub differences: Vec<(EntryIndex, Difference)>,
    /// The paths that are not recorded.
    pub listing: Listing,
    pub additions: PerItem<Addition>,
    /// How many entries are intact and have not been reported.
    pub intact: u64,
    /// Whether every selected file is missing, and was ignored.
    pub excused_everything: bool,
    pub read: Amount,
}

impl<'a> Comparison<'a> {
    /// Starts with every entry unchanged.
    pub(super) fn new(list: &'a List) -> Self {
        Self {
            list,
            differences: Vec::new(),
            listing: Listing::empty(),
            additions: PerItem::default(),
            intact: 0,
            excused_everything: false,
            read: Amount::default(),
        }
    }

    pub fn difference(&self, entry: EntryIndex) -> Option<&Difference> {
        self.position(entry).map(|position| &self.differences[position].1)
    }

    pub(super) fn set_difference(&mut self, entry: EntryIndex, difference: Difference) {
        let position = self.position(entry).expect("only an entry that differs is looked at again");
        self.differences[position].1 = difference;
    }

    /// The entries that are nowhere: neither at their path, nor found at another.
    pub fn missing(&self) -> impl Iterator<Item = EntryIndex> {
        let missing =
            self.differences.iter().filter(|(_, difference)| matches!(difference, Difference::Missing));
        missing.map(|&(entry, _)| entry)
    }

    fn position(&self, entry: EntryIndex) -> Option<usize> {
        self.differences.binary_search_by_key(&entry, |&(entry, _)| entry).ok()
    }
}
