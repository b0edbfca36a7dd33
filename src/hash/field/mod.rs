//! Arithmetic in the two prime fields, in portable Rust that never branches on a value.

mod p1271;
mod p1305;
#[cfg(test)]
mod tests;

pub(super) use p1271::P1271;
pub(super) use p1305::P1305;

use crate::kernel::{Cpu, Kernel, Limbs};

/// An element mod p, only partly reduced.
///
/// Every family is built from one operation, [`Field::mul_add`]. Its operands may be any element,
/// or any element after one [`Field::plus`]. Each implementation states the bounds that allow this.
pub(super) trait Field: Copy + Default + zeroize::DefaultIsZeroes + Send + Sync + 'static {
    /// Bytes in a block.
    const BLOCK: usize;
    /// Bits in a key and in a digest.
    const KEY_BITS: u32;
    /// p − 1.
    const MINUS_ONE: Self;

    /// A block, a key or a length: something below 2^[`Self::KEY_BITS`].
    fn new(value: u128) -> Self;

    /// A whole block with a byte 01 appended.
    fn padded(block: u128) -> Self;

    /// What a vector kernel returned.
    fn from_limbs(limbs: Limbs) -> Self;

    /// `self + block`, not reduced.
    fn plus(self, block: u128) -> Self;

    /// `self·factor + addend`.
    fn mul_add(self, factor: Self, addend: Self) -> Self;

    /// The sum of the products of up to 32 pairs, none of which comes from [`Field::plus`].
    #[inline(always)]
    fn sum_of_products(pairs: impl Iterator<Item = (Self, Self)>) -> Self {
        pairs.fold(Self::default(), |sum, (a, b)| a.mul_add(b, sum))
    }

    /// The least residue: its low 128 bits, and the rest.
    fn residue(self) -> (u128, u64);

    /// `Poly(x^(2^level); BRW of each group)` over whole groups of `2^level − 1` blocks, if a
    /// scalar kernel does that here. `squares[j]` is `x^(2^j)`.
    fn scalar_groups(_cpu: Cpu, _squares: &[Self], _level: u32, _groups: &[u8]) -> Option<Self> {
        None
    }

    /// On fewer bytes than this, entering a vector kernel costs more than it saves.
    #[inline(always)]
    fn least_for_lanes(_level: Kernel) -> usize {
        0
    }

    /// The `index`-th block of `bytes`, which holds it whole.
    #[inline(always)]
    fn block(bytes: &[u8], index: usize) -> u128 {
        let block = &bytes[index * Self::BLOCK..][..Self::BLOCK];
        let word = |at: usize| u64::from_le_bytes(block[at..at + 8].try_into().expect("eight bytes"));
        // The second word ends with the block, so in a 15-byte block it overlaps the first.
        u128::from(word(0)) | u128::from(word(Self::BLOCK - 8) >> (8 * (16 - Self::BLOCK))) << 64
    }

    /// The `index`-th block of `bytes` followed by endless zeros.
    #[inline(always)]
    fn block_or_zeros(bytes: &[u8], index: usize) -> u128 {
        let rest = bytes.get(index * Self::BLOCK..).unwrap_or_default();
        if rest.len() >= Self::BLOCK {
            return Self::block(rest, 0);
        }
        rest.iter().rev().fold(0, |value, &byte| value << 8 | u128::from(byte))
    }
}

#[inline(always)]
fn product(a: u64, b: u64) -> u128 {
    u128::from(a) * u128::from(b)
}
