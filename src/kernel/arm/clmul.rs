//! Carry-less products, with PMULL. They are exact, so there are no bounds to keep.

use std::arch::aarch64::*;
use std::mem::transmute;

use crate::kernel::Kernel;

/// Proof that the processor has NEON and PMULL.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clmul(pub(super) ());

impl Clmul {
    pub fn level(self) -> Kernel {
        Kernel::Neon
    }

    /// Calls `work` where this token's methods can be inlined into it.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce(Self) -> T) -> T {
        #[target_feature(enable = "neon,aes")]
        fn enabled<T>(work: impl FnOnce(Clmul) -> T) -> T {
            work(Clmul(()))
        }
        // SAFETY: `self` proves the instructions.
        unsafe { enabled(work) }
    }

    /// `a ⋆ b`.
    #[inline(always)]
    pub fn product(self, a: u64, b: u64) -> u128 {
        // SAFETY: `self` proves PMULL.
        unsafe { vmull_p64(a, b) }
    }

    /// The XOR of `low(w) ⋆ high(w)` over each `w = pairs[i] ⊕ key[i]`.
    #[inline(always)]
    pub fn sum(self, key: &[[u8; 16]], pairs: &[[u8; 16]]) -> u128 {
        // SAFETY: `self` proves the instructions, and any 16 bytes are a vector or a `u128`.
        unsafe {
            let vector = transmute::<[u8; 16], uint64x2_t>;
            let add = |sum, product| veorq_u64(sum, vreinterpretq_u64_p128(product));
            let (fours, rest) = pairs.as_chunks::<4>();
            // One chain of XORs would wait on itself.
            let mut sums = [vdupq_n_u64(0); 4];
            for (key, pairs) in key.as_chunks::<4>().0.iter().zip(fours) {
                for at in [0, 2] {
                    let first = vreinterpretq_p64_u64(veorq_u64(vector(key[at]), vector(pairs[at])));
                    let second = vreinterpretq_p64_u64(veorq_u64(vector(key[at + 1]), vector(pairs[at + 1])));
                    // PMULL takes two low words or two high ones. This has the partner of each.
                    let inner = vextq_p64::<1>(first, second);
                    let low = vmull_p64(vgetq_lane_p64::<0>(first), vgetq_lane_p64::<0>(inner));
                    sums[at] = add(sums[at], low);
                    sums[at + 1] = add(sums[at + 1], vmull_high_p64(second, inner));
                }
            }
            let mut sum = veorq_u64(veorq_u64(sums[0], sums[1]), veorq_u64(sums[2], sums[3]));
            for (&key, &pair) in key[4 * fours.len()..].iter().zip(rest) {
                let words = veorq_u64(vector(key), vector(pair));
                sum = add(sum, vmull_p64(vgetq_lane_u64::<0>(words), vgetq_lane_u64::<1>(words)));
            }
            vreinterpretq_p128_u64(sum)
        }
    }
}
