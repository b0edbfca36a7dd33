//! Merges neighbouring parts into longer ones, so that a change to a message costs one path of a tree.

use std::any::Any;
use std::ops::Range;

use zeroize::Zeroizing;

use super::Digest;
use super::family::Family;
use super::stream::longest_part;
use crate::kernel::Cpu;

/// A [`Family`] whose parts can have any length, without hashing that many bytes at once.
pub(super) trait Merge: Family {
    /// The part at `range`, from its two halves.
    fn merge(&self, cpu: Cpu, range: Range<u64>, left: &Self::Part, right: &Self::Part) -> Self::Part;

    /// The digest of a message of `length` bytes: `parts`, each shorter than the one before, and a tail.
    fn finish_parts(
        &self,
        cpu: Cpu,
        parts: &[(Range<u64>, &Self::Part)],
        tail: &[u8],
        length: u64,
    ) -> Digest {
        let mut state = Self::State::default();
        parts.iter().for_each(|(_, part)| self.join(cpu, &mut state, part));
        self.finish(cpu, &state, tail, length)
    }
}

/// A part of any algorithm. It is as secret as a digest, and wiped when dropped.
pub(crate) struct Part(Box<dyn Any>);

impl Part {
    fn new<A: Family>(part: A::Part) -> Self {
        Self(Box::new(Zeroizing::new(part)))
    }

    fn of<A: Family>(&self) -> &A::Part {
        self.0.downcast_ref::<Zeroizing<A::Part>>().expect("a part goes back to the algorithm that made it")
    }
}

/// A [`Merge`] with its types erased.
pub(super) trait Merger: Sync {
    fn part_lens(&self) -> (usize, usize);
    fn leaf(&self, cpu: Cpu, offset: u64, bytes: &[u8]) -> Part;
    fn parent(&self, cpu: Cpu, range: Range<u64>, left: &Part, right: &Part) -> Part;
    fn root(&self, cpu: Cpu, parts: &[(Range<u64>, &Part)], tail: &[u8]) -> Digest;
}

impl<A: Merge> Merger for A {
    fn part_lens(&self) -> (usize, usize) {
        (self.unit(), longest_part(self))
    }

    fn leaf(&self, cpu: Cpu, offset: u64, bytes: &[u8]) -> Part {
        Part::new::<A>(self.part(cpu, offset, bytes))
    }

    fn parent(&self, cpu: Cpu, range: Range<u64>, left: &Part, right: &Part) -> Part {
        Part::new::<A>(self.merge(cpu, range, left.of::<A>(), right.of::<A>()))
    }

    fn root(&self, cpu: Cpu, parts: &[(Range<u64>, &Part)], tail: &[u8]) -> Digest {
        let length = parts.last().map_or(0, |(range, _)| range.end) + tail.len() as u64;
        let parts: Vec<_> = parts.iter().map(|(range, part)| (range.clone(), part.of::<A>())).collect();
        self.finish_parts(cpu, &parts, tail, length)
    }
}

/// Makes parts under one key. A part is `2^k` units long and starts at a multiple of its own length.
#[derive(Clone, Copy)]
pub(crate) struct Tree<'a> {
    merger: &'a dyn Merger,
    cpu: Cpu,
}

impl<'a> Tree<'a> {
    pub(super) fn new(merger: &'a dyn Merger, cpu: Cpu) -> Self {
        Self { merger, cpu }
    }

    /// Bytes in the shortest part.
    pub fn unit(&self) -> usize {
        self.merger.part_lens().0
    }

    /// The most bytes that [`Self::hash`] takes.
    pub fn piece_len(&self) -> usize {
        self.merger.part_lens().1
    }

    pub fn hash(&self, offset: u64, bytes: &[u8]) -> Part {
        self.merger.leaf(self.cpu, offset, bytes)
    }

    /// The part at `range`, from its two halves.
    pub fn merge(&self, range: Range<u64>, left: &Part, right: &Part) -> Part {
        self.merger.parent(self.cpu, range, left, right)
    }

    /// The digest of `parts`, each shorter than the one before, and then less than a unit.
    pub fn digest(&self, parts: &[(Range<u64>, &Part)], tail: &[u8]) -> Digest {
        self.merger.root(self.cpu, parts, tail)
    }
}
