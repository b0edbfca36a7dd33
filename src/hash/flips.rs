//! The digests of all messages that differ from one message in a single bit.

use std::ops::Range;

use super::Digest;
use crate::kernel::Cpu;

/// An algorithm whose value mod p is affine in each block.
pub(super) trait Affine: Sync {
    fn flips<'a>(&'a self, cpu: Cpu, message: &'a [u8]) -> Box<dyn Flips + 'a>;
}

/// A message that has been hashed. Threads can share its bits between them.
pub(crate) trait Flips: Sync {
    /// The digest with no bit flipped.
    fn digest(&self) -> Digest;

    /// Visits each bit of these bytes, as `8·offset + bit in byte`, with the digest if it alone were flipped.
    fn each(&self, bytes: Range<usize>, visit: &mut dyn FnMut(u64, &Digest));
}
