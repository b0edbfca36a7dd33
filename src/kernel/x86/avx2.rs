//! AVX2 for code that the compiler writes, and the two gates of bitsliced code.

use std::arch::x86_64::{__m256i, _mm256_and_si256, _mm256_xor_si256};
use std::mem::transmute;

/// Proof that the processor has AVX2.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(pub(super) ());

impl Avx2 {
    /// Calls `work`, and lets the compiler use AVX2 for whatever is inlined into it.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2")]
        #[inline(never)]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` proves AVX2.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    pub fn xor(self, a: [u8; 32], b: [u8; 32]) -> [u8; 32] {
        // SAFETY: `self` proves AVX2, and any 32 bytes are a vector.
        unsafe {
            transmute(_mm256_xor_si256(transmute::<[u8; 32], __m256i>(a), transmute::<[u8; 32], __m256i>(b)))
        }
    }

    #[inline(always)]
    pub fn and(self, a: [u8; 32], b: [u8; 32]) -> [u8; 32] {
        // SAFETY: `self` proves AVX2, and any 32 bytes are a vector.
        unsafe {
            transmute(_mm256_and_si256(transmute::<[u8; 32], __m256i>(a), transmute::<[u8; 32], __m256i>(b)))
        }
    }
}
