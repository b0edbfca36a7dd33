//! What an algorithm must define to be hashed at once, as a stream, or by several threads.

use zeroize::Zeroize;

use super::Digest;
use super::flips::Affine;
use super::tree::Merger;
use crate::kernel::{Cpu, Kernel};

/// An algorithm under one key.
///
/// A message is a row of *parts* and then a *tail*. A part is `2^k` units long and starts at a
/// multiple of its own length. Parts are hashed in any order, and joined in the message's order.
pub(super) trait Family: Send + Sync + 'static {
    type Part: Zeroize + Send;
    /// The parts joined so far. It wipes itself when dropped.
    type State: Default + Send;

    /// Bytes in the shortest part.
    fn unit(&self) -> usize;

    /// The kernel that a long message gets from `cpu`.
    fn kernel(&self, cpu: Cpu) -> Kernel;

    fn part(&self, cpu: Cpu, offset: u64, bytes: &[u8]) -> Self::Part;

    fn join(&self, cpu: Cpu, state: &mut Self::State, part: &Self::Part);

    /// The digest of a message of `length` bytes. The tail is shorter than a unit, or else it is
    /// the whole message.
    fn finish(&self, cpu: Cpu, state: &Self::State, tail: &[u8], length: u64) -> Digest;

    /// The algorithm itself, if its parts can be merged.
    fn merger(&self) -> Option<&dyn Merger> {
        None
    }

    /// The algorithm itself, if it can tell what a flipped bit does to a digest.
    fn affine(&self) -> Option<&dyn Affine> {
        None
    }
}
