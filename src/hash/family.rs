//! What an algorithm must define to be hashed at once, as a stream, or by several threads.

use std::ops::Range;

use zeroize::Zeroize;

use super::Digest;
use super::parts::{Flips, PartHash, PartHasher, Placed};
use crate::kernel::{Cpu, Kernel};

/// The most bytes in a piece: small enough to stay in a core's cache between reading and hashing.
pub(crate) const MAX_PIECE: usize = 256 << 10;

/// An algorithm under one key.
///
/// A message is a sequence of *parts* and then a *tail*. A part is `2^k` units long and starts at a
/// multiple of its own length. Parts are hashed in any order, and joined in the message's order.
/// Each call may get another [`Cpu`], so parts and states mean the same to every kernel.
pub(super) trait Family: Send + Sync + 'static {
    /// The hash of one part.
    type Part: Zeroize + Send;
    /// The parts joined so far. It wipes itself when dropped.
    type State: Default + Send;

    /// Bytes in the shortest part.
    fn unit(&self) -> usize;

    /// Bytes in the longest part that is hashed at once.
    fn longest_part(&self) -> usize {
        self.unit() << (MAX_PIECE / self.unit()).ilog2()
    }

    /// The kernel that a long message gets from `cpu`.
    fn kernel(&self, cpu: Cpu) -> Kernel;

    fn part(&self, cpu: Cpu, offset: u64, bytes: &[u8]) -> Self::Part;

    fn join(&self, cpu: Cpu, state: &mut Self::State, part: &Self::Part);

    /// The digest of a message of `length` bytes. The tail is shorter than a unit, or else it is
    /// the whole message.
    fn finish(&self, cpu: Cpu, state: &Self::State, tail: &[u8], length: u64) -> Digest;

    /// The hash of the part at `range`, from those of its two halves.
    fn merge(&self, cpu: Cpu, range: Range<u64>, left: &Self::Part, right: &Self::Part) -> Self::Part;

    /// The digest of the `length` bytes of `parts` and `tail`. Parts must shrink in length.
    fn finish_parts(&self, cpu: Cpu, parts: &[Placed<Self::Part>], tail: &[u8], length: u64) -> Digest {
        let mut state = Self::State::default();
        parts.iter().for_each(|(_, part)| self.join(cpu, &mut state, part));
        self.finish(cpu, &state, tail, length)
    }

    /// `None` unless the algorithm can tell what a flipped bit of `message` does to its digest.
    fn flips<'a>(&'a self, _cpu: Cpu, _message: &'a [u8]) -> Option<Box<dyn Flips + 'a>> {
        None
    }
}

impl<A: Family> PartHasher for A {
    fn part_lens(&self) -> (usize, usize) {
        (self.unit(), self.longest_part())
    }

    fn leaf(&self, cpu: Cpu, offset: u64, bytes: &[u8]) -> PartHash {
        PartHash::new(self.part(cpu, offset, bytes))
    }

    fn parent(&self, cpu: Cpu, range: Range<u64>, left: &PartHash, right: &PartHash) -> PartHash {
        PartHash::new(self.merge(cpu, range, left.get(), right.get()))
    }

    fn root(&self, cpu: Cpu, parts: &[Placed<PartHash>], tail: &[u8]) -> Digest {
        let length = parts.last().map_or(0, |(range, _)| range.end) + tail.len() as u64;
        let parts: Vec<_> = parts.iter().map(|(range, part)| (range.clone(), part.get())).collect();
        self.finish_parts(cpu, &parts, tail, length)
    }
}
