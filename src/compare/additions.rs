//! What the paths that are not recorded turned out to be, packed.

use std::collections::HashMap;
use std::ops::{Index, IndexMut};

use crate::error::{Error, Result};
use crate::key::{Content, Contents, Tagger};
use crate::manifest::{Columns, EntryIndex, Layout, Record, TOO_LARGE};
use crate::tree::{ItemIndex, Listing, PerItem};

/// What a path turned out to be that was found in the walk of the additions.
#[derive(Clone, Copy)]
pub(crate) enum Addition {
    New {
        /// It is a file that the search for moves tries.
        is_candidate: bool,
    },
    /// There was no need to read it.
    Unread,
    Unreadable,
    /// The [destination](super::Difference::destination) of an entry.
    Arrived {
        from: EntryIndex,
        has_other_metadata: bool,
    },
    /// A recorded path that was read again. It is among the differences.
    Recorded,
}

/// An [`Addition`] for each item of a listing, and what was seen of it.
///
/// The records have no tags. A tag follows from the content, which the search for moves needs anyway.
pub(crate) struct Additions {
    layout: Layout,
    /// Each with where its record starts, or zero.
    items: PerItem<(Addition, u32)>,
    records: Vec<u8>,
    contents: Contents,
    /// Why items are unreadable.
    pub(super) causes: HashMap<ItemIndex, String>,
}

impl Additions {
    /// Of each record, this keeps the `columns` and a time.
    pub(super) fn none(columns: Columns) -> Self {
        let columns = Columns { written: columns.written || !columns.mtime, ..columns };
        Self {
            layout: Layout { tag_len: 0, columns, is_signed: false },
            items: PerItem::default(),
            records: vec![0],
            contents: Contents::default(),
            causes: HashMap::new(),
        }
    }

    pub(super) fn make_room_for(&mut self, listing: &Listing, tagger: &Tagger) {
        self.items = listing.per_item((Addition::Unread, 0));
        self.contents = Contents::new(listing.len(), tagger);
    }

    pub(super) fn note(&mut self, item: ItemIndex, record: &Record, content: Option<&Content>) -> Result<()> {
        let too_many = |_| Error::usage(format_args!("a list of what was added would be {TOO_LARGE}"));
        self.items[item].1 = self.records.len().try_into().map_err(too_many)?;
        record.pack(self.layout, &mut self.records);
        content.into_iter().for_each(|content| self.contents.set(item.position(), content));
        Ok(())
    }

    /// What an item looks like, whether or not it was read.
    pub(super) fn seen(&self, item: ItemIndex) -> Option<Record> {
        let start = self.items[item].1 as usize;
        (start > 0).then(|| Record::unpack(&self.records[start..], self.layout))
    }

    /// The entry that would be added for an item, but for its tag.
    pub fn record(&self, item: ItemIndex) -> Option<Record> {
        matches!(self[item], Addition::New { .. } | Addition::Arrived { .. }).then(|| self.seen(item))?
    }

    /// What was read of an item.
    pub fn content(&self, item: ItemIndex) -> Option<Content> {
        self.contents.get(item.position(), self.seen(item)?.size)
    }
}

impl Index<ItemIndex> for Additions {
    type Output = Addition;

    fn index(&self, item: ItemIndex) -> &Addition {
        &self.items[item].0
    }
}

impl IndexMut<ItemIndex> for Additions {
    fn index_mut(&mut self, item: ItemIndex) -> &mut Addition {
        &mut self.items[item].0
    }
}
