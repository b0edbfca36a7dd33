//! The field of 2^127 − 1.

use super::{Field, product};
use crate::kernel::{Cpu, Kernel, Limbs};

const P: u128 = (1 << 127) - 1;

/// A value below 2^127 + 2^90, and below 2^127 + 2^121 after `plus`.
#[derive(Clone, Copy, Default)]
pub(in crate::hash) struct P1271(u128);

impl zeroize::DefaultIsZeroes for P1271 {}

/// The same value mod p, at most 2^127.
#[inline(always)]
fn fold(value: u128) -> u128 {
    (value & P) + (value >> 127)
}

impl Field for P1271 {
    const BLOCK: usize = 15;
    const KEY_BITS: u32 = 126;
    const MINUS_ONE: Self = Self(P - 1);

    #[inline(always)]
    fn new(value: u128) -> Self {
        Self(value)
    }

    #[inline(always)]
    fn padded(block: u128) -> Self {
        Self(block | 1 << 120)
    }

    #[inline(always)]
    fn from_limbs([l0, l1, l2]: Limbs) -> Self {
        // Bit 39 of the top limb weighs 2^127 = 1.
        Self(u128::from(l0 + (l2 >> 39)) + (u128::from(l1) << 44) + (u128::from(l2) << 88 & P))
    }

    #[inline(always)]
    fn plus(self, block: u128) -> Self {
        Self(self.0 + block)
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        let words = |value: u128| (value as u64, (value >> 64) as u64);
        let ((a0, a1), (b0, b1), (c0, c1)) = (words(self.0), words(factor.0), words(addend.0));
        // A product of two words and two more words never overflow 128 bits.
        let (w0, carry) = words(product(a0, b0) + u128::from(c0));
        let (w1, carry) = words(product(a0, b1) + u128::from(c1) + u128::from(carry));
        let (w1, other_carry) = words(product(a1, b0) + u128::from(w1));
        let high = product(a1, b1) + u128::from(carry) + u128::from(other_carry);
        // The whole is below 2^255: two parts of 127 bits and one bit, each of weight 1.
        let low = u128::from(w0) | u128::from(w1) << 64;
        let middle = (high << 1 | low >> 127) & P;
        Self(fold((low & P) + middle + (high >> 126)))
    }

    fn residue(self) -> (u128, u64) {
        // The folded value is at least p just when one more reaches 2^127.
        let value = fold(self.0);
        ((value + ((value + 1) >> 127)) & P, 0)
    }

    /// A Neoverse V2 multiplies so quickly in scalar code that NEON gains only a little on each block.
    #[inline(always)]
    fn least_for_lanes(level: Kernel) -> usize {
        if level == Kernel::Neon { 7000 } else { 0 }
    }

    fn scalar_groups(cpu: Cpu, squares: &[Self], level: u32, groups: &[u8]) -> Option<Self> {
        let mulx = cpu.mulx.filter(|_| level == 4)?;
        if groups.is_empty() {
            return Some(Self::default());
        }
        let powers = zeroize::Zeroizing::new(std::array::from_fn(|j| squares[j].residue().0));
        Some(Self(fold(mulx.groups_1271(&powers, groups.as_chunks().0))))
    }
}
