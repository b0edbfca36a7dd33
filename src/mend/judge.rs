//! Tells whether a candidate fits, and hashes as little of it as it can.
//!
//! The parts of a file form a binary tree. Those of the majority are made during the survey. A part that
//! a departure touches is merged from its halves, down to a unit, which is read and hashed. Each part is
//! remembered with the departures in it, so a try pays only for what no earlier one had.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::cache::Cache;
use super::source::Source;
use super::stretch::{self, Stretch};
use crate::key::{ContentHasher, Goal, HiddenPart, Parts};

/// Parts of the majority are kept for good down to this share of the file, or to a piece.
const KEPT_SHARE: u64 = 4096;
/// The memory for parts that are read, and again for those that are merged.
const CACHE_BYTES: usize = 16 << 20;
/// The most memory that a part takes, with its place in a map.
const PART_BYTES: usize = 1200;
/// Looking up a part with more departures than this counts as hashing them.
const FREE_DEPARTURES: usize = 32;

type Part = Rc<HiddenPart>;
/// A part's range, and the departures within it.
type Name = (Range<u64>, Vec<Stretch>);

pub(super) struct Judge<'a> {
    goal: &'a Goal<'a>,
    /// For an algorithm without parts: the majority, until it has been tried.
    majority: Option<ContentHasher<'a>>,
    /// Bytes of the majority that are not yet a piece, and later the bytes that are being hashed.
    buffer: Vec<u8>,
    /// The parts of the majority that wait for their right neighbours.
    unmerged: Vec<(Range<u64>, Part)>,
    kept: HashMap<Range<u64>, Part>,
    /// Parts that would have to be read again. Merged ones are many and cheap, and must not push them out.
    costly: Cache<Name, Part>,
    merged: Cache<Name, Part>,
    /// By all tries so far.
    pub hashed_bytes: u64,
}

impl<'a> Judge<'a> {
    pub fn new(goal: &'a Goal<'a>) -> Self {
        Self {
            goal,
            majority: goal.parts().is_none().then(|| goal.hasher()),
            buffer: Vec::new(),
            unmerged: Vec::new(),
            kept: HashMap::new(),
            costly: Cache::new(CACHE_BYTES),
            merged: Cache::new(CACHE_BYTES),
            hashed_bytes: 0,
        }
    }

    /// Takes the next block of the majority, or less.
    pub fn absorb(&mut self, bytes: &[u8]) {
        let Some(parts) = self.goal.parts() else {
            return self.majority.iter_mut().for_each(|hasher| hasher.update(bytes));
        };
        self.buffer.extend_from_slice(bytes);
        let Some(piece) = self.buffer.get(..parts.piece_len()) else { return };
        let start = self.unmerged.last().map_or(0, |(range, _)| range.end);
        let (mut range, mut part) = (start..start + piece.len() as u64, Rc::new(parts.hash(start, piece)));
        self.buffer.drain(..parts.piece_len());
        loop {
            if len(&range) >= self.goal.size() / KEPT_SHARE {
                self.kept.insert(range.clone(), Rc::clone(&part));
            }
            let Some((before, left)) = self.unmerged.pop_if(|(before, _)| len(before) == len(&range)) else {
                break;
            };
            range.start = before.start;
            part = Rc::new(parts.merge(range.clone(), &left, &part));
        }
        self.unmerged.push((range, part));
    }

    /// Whether the majority fits with these departures. One that cannot be read does not.
    pub fn fits(&mut self, source: &mut Source, departures: &[Stretch]) -> bool {
        match self.goal.parts() {
            Some(parts) => self.fits_in_parts(parts, source, departures),
            None => self.fits_in_order(source, departures),
        }
        .unwrap_or(false)
    }

    fn fits_in_order(&mut self, source: &mut Source, departures: &[Stretch]) -> Option<bool> {
        if let Some(majority) = self.majority.take_if(|_| departures.is_empty()) {
            return Some(self.goal.fits(majority));
        }
        let mut hasher = self.goal.hasher();
        self.hashed_bytes += self.goal.size();
        source.read(0..self.goal.size(), departures, &mut |bytes| hasher.update(bytes))?;
        Some(self.goal.fits(hasher))
    }

    fn fits_in_parts(&mut self, parts: Parts, source: &mut Source, departures: &[Stretch]) -> Option<bool> {
        self.kept.extend(self.unmerged.drain(..));
        let (size, unit) = (self.goal.size(), parts.unit() as u64);
        let (mut longest, mut start) = (Vec::new(), 0);
        while size - start >= unit {
            let range = start..start + (unit << ((size - start) / unit).ilog2());
            start = range.end;
            longest.push((range.clone(), self.part(parts, source, range, departures)?));
        }
        self.read(source, start..size, departures)?;
        let longest: Vec<_> = longest.iter().map(|(range, part)| (range.clone(), &**part)).collect();
        Some(self.goal.fits_parts(&longest, &self.buffer))
    }

    fn part(
        &mut self,
        parts: Parts,
        source: &mut Source,
        range: Range<u64>,
        departures: &[Stretch],
    ) -> Option<Part> {
        let name: Name = (range.clone(), stretch::clip(departures, range.clone()).collect());
        let departures = &name.1[..];
        if departures.is_empty()
            && let Some(part) = self.kept.get(&range)
        {
            return Some(Rc::clone(part));
        }
        self.hashed_bytes += (departures.len().saturating_sub(FREE_DEPARTURES) * size_of::<Stretch>()) as u64;
        let is_uniform = departures.iter().all(|(departure, _)| *departure == range);
        let is_costly = is_uniform || len(&range) == parts.unit() as u64;
        if let Some(part) = self.cache(is_costly).get(&name) {
            return Some(part);
        }
        let part = Rc::new(if is_costly && len(&range) <= parts.piece_len() as u64 {
            self.read(source, range.clone(), departures)?;
            parts.hash(range.start, &self.buffer)
        } else {
            let middle = range.start.midpoint(range.end);
            let left = self.part(parts, source, range.start..middle, departures)?;
            let right = self.part(parts, source, middle..range.end, departures)?;
            parts.merge(range, &left, &right)
        });
        let bytes = PART_BYTES + name.1.capacity() * size_of::<Stretch>();
        self.cache(is_costly).insert(name, Rc::clone(&part), bytes);
        Some(part)
    }

    fn cache(&mut self, is_costly: bool) -> &mut Cache<Name, Part> {
        if is_costly { &mut self.costly } else { &mut self.merged }
    }

    /// Fills the buffer with bytes that are about to be hashed.
    fn read(&mut self, source: &mut Source, range: Range<u64>, departures: &[Stretch]) -> Option<()> {
        self.hashed_bytes += len(&range);
        self.buffer.clear();
        source.read(range, departures, &mut |bytes| self.buffer.extend_from_slice(bytes))
    }
}

fn len(range: &Range<u64>) -> u64 {
    range.end - range.start
}
