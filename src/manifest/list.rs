//! The entries of a manifest, kept as their text: a million of them take little more than their file.

use std::borrow::Cow;
use std::ops::Range;

use super::entry::{Kind, Layout, Record};
use super::path;
use crate::error::{Error, Result};
use crate::escape::unescape_leniently;

/// Lines that have been checked, in order. They are parsed again when they are needed.
pub(crate) struct List {
    pub(super) layout: Layout,
    /// All that the seal covers: the header, then the entries.
    pub(super) text: Vec<u8>,
    /// Where each entry's line starts, and its path. The limit of 4 GiB makes these fit.
    places: Vec<[u32; 2]>,
}

impl List {
    pub(super) fn new(layout: Layout, header: Vec<u8>) -> Self {
        Self { layout, text: header, places: Vec::new() }
    }

    /// Appends a line that has been checked, and whose path takes its last `path_len` bytes.
    pub(super) fn push(&mut self, line: &[u8], path_len: usize) -> Result<()> {
        let start = self.text.len();
        if u32::try_from(start + line.len()).is_err() {
            return Err(Error::damaged(super::TOO_LARGE));
        }
        if self.text.try_reserve(line.len() + 1).and(self.places.try_reserve(1)).is_err() {
            return Err(Error::out_of_memory(format_args!(
                "not enough memory for more than {} MiB of manifest",
                start >> 20
            )));
        }
        self.places.push([start as u32, (start + line.len() - path_len) as u32]);
        self.text.extend_from_slice(line);
        self.text.push(b'\n');
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// An entry's line, with its line end.
    pub fn line(&self, index: usize) -> &[u8] {
        &self.text[self.places[index][0] as usize..self.end(index)]
    }

    pub fn record(&self, index: usize) -> Record {
        Record::parse(self.line(index), self.layout).expect("the line was checked").0
    }

    pub fn kind(&self, index: usize) -> Kind {
        Kind::from_letter(self.line(index)[0]).expect("the line was checked")
    }

    pub fn path(&self, index: usize) -> Cow<'_, [u8]> {
        unescape_leniently(&self.text[self.places[index][1] as usize..self.end(index) - 1])
            .expect("the line was checked")
    }

    fn end(&self, index: usize) -> usize {
        self.places.get(index + 1).map_or(self.text.len(), |next| next[0] as usize)
    }

    /// The index of `path`, or else the index that it would have.
    pub fn find(&self, path: &[u8]) -> Result<usize, usize> {
        self.find_from(0, path)
    }

    /// The same, for a path that is not before `start`. The nearer it is, the less this takes.
    pub fn find_from(&self, start: usize, path: &[u8]) -> Result<usize, usize> {
        let index = self.skip_while(start, |other| path::compare(other, path).is_lt());
        if index < self.len() && self.path(index) == path { Ok(index) } else { Err(index) }
    }

    /// The entries at or under `top`.
    pub fn within(&self, top: &[u8]) -> Range<usize> {
        let start = self.find(top).unwrap_or_else(|next| next);
        start..self.skip_while(start, |path| path::is_within(path, top))
    }

    /// The `d` entry that lists `path`, if there is one.
    pub fn parent_of(&self, path: &[u8]) -> Option<usize> {
        self.find(path::parent(path)?).ok().filter(|&parent| self.kind(parent) == Kind::Directory)
    }

    /// Whether a link may be followed on the way through `path`. It may not where a real directory
    /// is recorded. Anywhere else the way is part of a path that the user named.
    pub fn may_follow(&self, path: &[u8]) -> bool {
        self.find(path).map_or(true, |index| !matches!(self.line(index), [b'd' | b'm', b' ', ..]))
    }

    /// The first index from `start` whose path fails `test`, which must hold for none after it.
    fn skip_while(&self, start: usize, test: impl Fn(&[u8]) -> bool) -> usize {
        let (mut low, mut step) = (start, 1);
        while low + step <= self.len() && test(&self.path(low + step - 1)) {
            low += step;
            step *= 2;
        }
        let mut high = self.len().min(low + step - 1);
        while low < high {
            let middle = low.midpoint(high);
            if test(&self.path(middle)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }
}
