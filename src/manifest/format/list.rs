//! The entries of a manifest, packed into less than half the size of their text.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Index, IndexMut, Range};
use std::sync::OnceLock;

use super::Columns;
use super::entry::{Kind, Layout, Record};
use super::packed::{Packed, take};
use crate::error::{Error, Result};
use crate::key::Tag;
use crate::manifest::path::common_len;
use crate::manifest::{RecordedPath, RecordedPathBuf, TOO_LARGE};
use crate::sys::Time;

/// Every 16th path is kept whole.
const WHOLE_PATH_EVERY: usize = 16;
/// More than an entry takes beside its path.
const MAX_PACKED: usize = 256;

/// The position of an entry in its [`List`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct EntryIndex(u32);

impl EntryIndex {
    pub const FIRST: Self = Self(0);

    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// One value for each entry of a list.
pub(crate) struct PerEntry<T>(Vec<T>);

impl<T> Index<EntryIndex> for PerEntry<T> {
    type Output = T;

    fn index(&self, entry: EntryIndex) -> &T {
        &self.0[entry.0 as usize]
    }
}

impl<T> IndexMut<EntryIndex> for PerEntry<T> {
    fn index_mut(&mut self, entry: EntryIndex) -> &mut T {
        &mut self.0[entry.0 as usize]
    }
}

/// Entries in order.
///
/// A path leaves out what it shares with the last one that was kept whole. So an entry is: how far back that
/// one starts, the length of what they share, the length of the rest, the rest, and the packed record.
pub(crate) struct List {
    pub(super) layout: Layout,
    bytes: Vec<u8>,
    /// Where each entry starts.
    starts: Vec<u32>,
    /// Where the last whole path is.
    whole_path: Range<usize>,
    fixed_time: OnceLock<Option<Time>>,
}

impl List {
    pub(in crate::manifest) fn new(layout: Layout) -> Self {
        Self { layout, bytes: Vec::new(), starts: Vec::new(), whole_path: 0..0, fixed_time: OnceLock::new() }
    }

    /// An empty list with the same layout.
    pub fn emptied(&self) -> Self {
        Self::new(self.layout)
    }

    /// A list without entries, for a tree without a manifest.
    pub fn empty() -> Self {
        Self::new(Layout { tag_len: 0, columns: Columns::NONE, is_signed: false })
    }

    pub fn push(&mut self, path: &RecordedPath, record: &Record) -> Result<()> {
        let (path, start) = (path.as_bytes(), self.bytes.len());
        self.reserve(1, path.len() + MAX_PACKED)?;
        let is_whole = self.len().is_multiple_of(WHOLE_PATH_EVERY);
        let shared = if is_whole { 0 } else { common_len(&self.bytes[self.whole_path.clone()], path) };
        for number in [start - self.whole_path.start, shared, path.len() - shared] {
            number.pack(&mut self.bytes);
        }
        self.bytes.extend_from_slice(&path[shared..]);
        if is_whole {
            self.whole_path = self.bytes.len() - path.len()..self.bytes.len();
        }
        record.pack(self.layout, &mut self.bytes);
        self.starts.push(start as u32);
        Ok(())
    }

    /// Adds the entries of a list with the same layout.
    pub(super) fn append(&mut self, later: &Self) -> Result<()> {
        self.reserve(later.len(), later.bytes.len())?;
        let shift = self.bytes.len() as u32;
        self.starts.extend(later.starts.iter().map(|start| shift + start));
        self.bytes.extend_from_slice(&later.bytes);
        Ok(())
    }

    #[inline]
    pub(super) fn reserve(&mut self, entries: usize, bytes: usize) -> Result<()> {
        if u32::try_from(self.bytes.len() + bytes).is_err() {
            return Err(Error::damaged(TOO_LARGE));
        }
        let reserved = self.bytes.try_reserve(bytes).and(self.starts.try_reserve(entries));
        reserved.map_err(|_| Error::out_of_memory("not enough memory for the entries of the manifest"))
    }

    /// Removes the `dropped` entries. The others get new indices.
    pub(in crate::manifest) fn remove(&mut self, dropped: &PerEntry<bool>) {
        let mut dropped = dropped.0.iter();
        self.starts.retain(|_| dropped.next() == Some(&false));
    }

    pub(in crate::manifest) fn nth(&self, position: usize) -> Option<Entry<'_>> {
        (position < self.len()).then(|| self.get(EntryIndex(position as u32)))
    }

    pub fn is_signed(&self) -> bool {
        self.layout.is_signed
    }

    pub fn columns(&self) -> Columns {
        self.layout.columns
    }

    /// The time that a build has given to its files, if one has: a whole second that most files share.
    pub fn fixed_time(&self) -> Option<Time> {
        *self.fixed_time.get_or_init(|| {
            let times = || self.entries().filter_map(|entry| entry.record().metadata.time());
            // Boyer and Moore's vote finds the only time that can have a majority.
            let (candidate, _) = times().fold(((0, 0), 0u64), |(candidate, lead), time| match lead {
                0 => (time, 1),
                _ => (candidate, if time == candidate { lead + 1 } else { lead - 1 }),
            });
            let shared = times().filter(|&time| time == candidate).count();
            (candidate.1 == 0 && shared > 1 && 2 * shared > times().count()).then_some(candidate)
        })
    }

    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn get(&self, index: EntryIndex) -> Entry<'_> {
        Entry { list: self, index }
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = Entry<'_>> + ExactSizeIterator {
        self.range(0, self.len() as u32)
    }

    pub fn per_entry<T: Clone>(&self, value: T) -> PerEntry<T> {
        PerEntry(vec![value; self.len()])
    }

    pub fn find(&self, path: &RecordedPath) -> Option<Entry<'_>> {
        self.search_from(EntryIndex::FIRST, path).ok().map(|index| self.get(index))
    }

    /// Like `binary_search`, for a `path` at or after `start`. The nearer it is, the faster it is found.
    pub fn search_from(&self, start: EntryIndex, path: &RecordedPath) -> Result<EntryIndex, EntryIndex> {
        let is_at = |index: EntryIndex| self.nth(index.0 as usize).is_some_and(|entry| entry.has_path(path));
        if is_at(start) {
            return Ok(start);
        }
        let index = EntryIndex(self.skip_while(start.0, |other| other < path));
        if is_at(index) { Ok(index) } else { Err(index) }
    }

    /// The entries at or under `top`.
    pub fn within(
        &self,
        top: &RecordedPath,
    ) -> impl DoubleEndedIterator<Item = Entry<'_>> + ExactSizeIterator + use<'_> {
        let start = self.skip_while(0, |path| path < top);
        self.range(start, self.skip_while(start, |path| path.is_within(top)))
    }

    /// The entries that lie under no other.
    pub fn tops(&self) -> impl Iterator<Item = Entry<'_>> {
        self.outermost(0, self.len() as u32)
    }

    /// The entries that a listing of `directory` would show.
    pub fn children<'s, 'p>(
        &'s self,
        directory: &'p RecordedPath,
    ) -> impl Iterator<Item = Entry<'s>> + use<'s, 'p> {
        let start = self.skip_while(0, |path| path <= directory);
        let below = self.outermost(start, self.skip_while(start, |path| path.is_within(directory)));
        below.filter(move |entry| entry.path().parent() == Some(directory))
    }

    /// The entries in a range that lie under no other in it.
    fn outermost(&self, start: u32, end: u32) -> impl Iterator<Item = Entry<'_>> {
        let at = move |index: u32| self.range(index, end).next();
        std::iter::successors(at(start), move |top| {
            let top_path = top.path();
            at(self.skip_while(top.index.0, |path| path.is_within(&top_path)))
        })
    }

    fn range(&self, start: u32, end: u32) -> impl DoubleEndedIterator<Item = Entry<'_>> + ExactSizeIterator {
        (start..end).map(|index| self.get(EntryIndex(index)))
    }

    /// Like `partition_point`, from `start` on, by exponential search.
    fn skip_while(&self, start: u32, test: impl Fn(&RecordedPath) -> bool) -> u32 {
        let passes = |index: usize| test(&self.get(EntryIndex(index as u32)).path());
        let (mut low, mut step) = (start as usize, 1);
        while low + step <= self.len() && passes(low + step - 1) {
            low += step;
            step *= 2;
        }
        let mut high = self.len().min(low + step - 1);
        while low < high {
            let middle = low.midpoint(high);
            if passes(middle) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low as u32
    }
}

/// One path in a manifest, and what is recorded of it.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    list: &'a List,
    pub(crate) index: EntryIndex,
}

impl<'a> Entry<'a> {
    /// What kind of thing was at the path.
    pub fn kind(self) -> Kind {
        self.record_start().0
    }

    /// The bytes in a file or stream, or in the text of a link. Zero for other kinds.
    pub fn size(self) -> u64 {
        self.record_start().2
    }

    /// The path as raw bytes, with `/` between names.
    pub fn path_bytes(self) -> Cow<'a, [u8]> {
        self.unpack().0.concat().into()
    }

    pub(crate) fn path(self) -> RecordedPathBuf {
        let ([shared, rest], _) = self.unpack();
        RecordedPathBuf::from_pieces(shared, rest)
    }

    fn has_path(self, path: &RecordedPath) -> bool {
        let ([shared, rest], _) = self.unpack();
        path.as_bytes().strip_prefix(shared) == Some(rest)
    }

    pub(crate) fn record(self) -> Record {
        Record::unpack(self.unpack().1, self.list.layout)
    }

    /// Stands for this content at this path. That is its tag, unless the manifest is signed.
    pub(crate) fn unique_tag(self) -> Tag {
        let tag = self.record().tag;
        match self.list.is_signed() {
            true => Tag(blake3::keyed_hash(&tag.0, self.path().as_bytes()).into()),
            false => tag,
        }
    }

    /// Whether the path was a link, and the entry describes its target.
    pub(crate) fn is_followed(self) -> bool {
        self.record_start().1
    }

    /// The `d` entry that lists this one, if there is one.
    pub(crate) fn parent(self) -> Option<Self> {
        self.list.find(self.path().parent()?).filter(|parent| parent.kind() == Kind::Directory)
    }

    #[inline]
    fn record_start(self) -> (Kind, bool, u64) {
        Record::unpack_start(&mut self.unpack().1)
    }

    /// The two pieces of the path, and the bytes from the record on.
    #[inline]
    fn unpack(self) -> ([&'a [u8]; 2], &'a [u8]) {
        let (before, mut bytes) = self.list.bytes.split_at(self.list.starts[self.index.0 as usize] as usize);
        let (back, (shared, rest)): (usize, (usize, usize)) = Packed::unpack(&mut bytes);
        ([&before[before.len() - back..][..shared], take(&mut bytes, rest)], bytes)
    }
}

impl fmt::Debug for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entry")
            .field("kind", &self.kind())
            .field("path", &&*self.path())
            .finish_non_exhaustive()
    }
}
