//! The field of 2^130 − 5.

use super::{Field, product};
use crate::kernel::Limbs;

const MASK44: u64 = (1 << 44) - 1;
const MASK42: u64 = (1 << 42) - 1;

/// Three limbs of weight 2^(44k). Each is below 2^45, and below 2^46 after `plus`.
#[derive(Clone, Copy, Default)]
pub(in crate::hash) struct P1305(Limbs);

impl zeroize::DefaultIsZeroes for P1305 {}

impl Field for P1305 {
    const BLOCK: usize = 16;
    const KEY_BITS: u32 = 128;
    const MINUS_ONE: Self = Self([MASK44 - 5, MASK44, MASK42]);

    #[inline(always)]
    fn new(value: u128) -> Self {
        Self([value as u64 & MASK44, (value >> 44) as u64 & MASK44, (value >> 88) as u64])
    }

    #[inline(always)]
    fn padded(block: u128) -> Self {
        let [l0, l1, l2] = Self::new(block).0;
        Self([l0, l1, l2 | 1 << 40])
    }

    #[inline(always)]
    fn from_limbs(limbs: Limbs) -> Self {
        Self(limbs)
    }

    #[inline(always)]
    fn plus(self, block: u128) -> Self {
        let ([a0, a1, a2], [b0, b1, b2]) = (self.0, Self::new(block).0);
        Self([a0 + b0, a1 + b1, a2 + b2])
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        reduce(columns(self, factor), addend)
    }

    /// Each limb is below 2^45, so 32 products leave the columns below 41·2^95, and the top one below 2^97.
    #[inline(always)]
    fn sum_of_products(pairs: impl Iterator<Item = (Self, Self)>) -> Self {
        let add = |sum: [u128; 3], more: [u128; 3]| [sum[0] + more[0], sum[1] + more[1], sum[2] + more[2]];
        reduce(pairs.map(|(a, b)| columns(a, b)).fold([0; 3], add), Self::default())
    }

    #[inline(always)]
    fn residue(self) -> (u128, u64) {
        /// Carries up from `l0 + extra`: the value mod 2^130 in tight limbs, and what is above.
        fn carry([l0, l1, l2]: Limbs, extra: u64) -> (Limbs, u64) {
            let l0 = l0 + extra;
            let l1 = l1 + (l0 >> 44);
            let l2 = l2 + (l1 >> 44);
            ([l0 & MASK44, l1 & MASK44, l2 & MASK42], l2 >> 42)
        }
        // v = low + 5·above is below 2p. It is at least p just when v + 5 reaches 2^130, and then
        // v − p is v + 5 without that bit.
        let (low, above) = carry(self.0, 0);
        let (_, at_least_p) = carry(low, 5 * above + 5);
        let ([l0, l1, l2], _) = carry(low, 5 * (above + at_least_p));
        (u128::from(l0) | u128::from(l1) << 44 | u128::from(l2) << 88, l2 >> 40)
    }
}

/// A product as three columns of weight 2^(44k). 2^132 = 20, so terms past the top column wrap round.
/// Columns are below 41·2^92, and the top one, with nothing wrapped into it, is below 2^94.
#[inline(always)]
fn columns(P1305([a0, a1, a2]): P1305, P1305([b0, b1, b2]): P1305) -> [u128; 3] {
    let (f1, f2) = (20 * b1, 20 * b2);
    [
        product(a0, b0) + product(a1, f2) + product(a2, f1),
        product(a0, b1) + product(a1, b0) + product(a2, f2),
        product(a0, b2) + product(a1, b1) + product(a2, b0),
    ]
}

/// Takes columns below 2^101, the top one below 2^97. It splits all at once, which leaves limbs below
/// 2^58, and then carries those.
#[inline(always)]
fn reduce([d0, d1, d2]: [u128; 3], P1305([c0, c1, c2]): P1305) -> P1305 {
    let r0 = (d0 as u64 & MASK44) + 5 * (d2 >> 42) as u64 + c0;
    let r1 = (d1 as u64 & MASK44) + (d0 >> 44) as u64 + c1;
    let r2 = (d2 as u64 & MASK42) + (d1 >> 44) as u64 + c2;
    P1305([(r0 & MASK44) + 5 * (r2 >> 42), (r1 & MASK44) + (r0 >> 44), (r2 & MASK42) + (r1 >> 44)])
}
