//! Carry-less products, with PCLMULQDQ and its wider forms. They are exact, so there are no bounds to keep.

use std::arch::x86_64::*;
use std::mem::transmute;

use crate::kernel::Kernel;

/// Proof that the processor has PCLMULQDQ. At a vector level, it has that and VPCLMULQDQ too.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clmul(pub(super) Kernel);

impl Clmul {
    pub fn level(self) -> Kernel {
        self.0
    }

    /// Calls `work` where this token's methods can be inlined into it.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce(Self) -> T) -> T {
        #[target_feature(enable = "pclmulqdq")]
        fn scalar<T>(work: impl FnOnce(Clmul) -> T) -> T {
            work(Clmul(Kernel::Scalar))
        }
        #[target_feature(enable = "pclmulqdq,vpclmulqdq,avx2")]
        fn avx2<T>(work: impl FnOnce(Clmul) -> T) -> T {
            work(Clmul(Kernel::Avx2))
        }
        #[target_feature(enable = "pclmulqdq,vpclmulqdq,avx512f")]
        fn avx512<T>(work: impl FnOnce(Clmul) -> T) -> T {
            work(Clmul(Kernel::Avx512))
        }
        // SAFETY: `self` proves the instructions of its level.
        unsafe {
            match self.0 {
                Kernel::Avx512 => avx512(work),
                Kernel::Avx2 => avx2(work),
                _ => scalar(work),
            }
        }
    }

    /// `a ⋆ b`.
    #[inline(always)]
    pub fn product(self, a: u64, b: u64) -> u128 {
        // SAFETY: `self` proves PCLMULQDQ, and any 16 bytes are a `u128`.
        unsafe {
            transmute(_mm_clmulepi64_si128(_mm_cvtsi64_si128(a as i64), _mm_cvtsi64_si128(b as i64), 0))
        }
    }

    /// The XOR of `low(w) ⋆ high(w)` over each `w = pairs[i] ⊕ key[i]`.
    #[inline(always)]
    pub fn sum(self, key: &[[u8; 16]], pairs: &[[u8; 16]]) -> u128 {
        /// Takes `$width` pairs at a time, and leaves one sum for each of them.
        macro_rules! sums {
            ($key:expr, $pairs:expr, $width:literal, $vector:ty, $xor:ident, $multiply:ident) => {{
                let load = transmute::<[[u8; 16]; $width], $vector>;
                let mut sums = load([[0; 16]; $width]);
                for (&key, &pairs) in $key.as_chunks().0.iter().zip($pairs.as_chunks().0) {
                    let words = $xor(load(key), load(pairs));
                    sums = $xor(sums, $multiply(words, words, 0x10));
                }
                transmute::<$vector, [__m128i; $width]>(sums)
            }};
        }
        // SAFETY: `self` proves the instructions of its level, and each `transmute` is between
        // types of one size for which any bytes are valid.
        unsafe {
            let (wide, done) = match self.0 {
                Kernel::Avx512 => {
                    let [a, b, c, d] =
                        sums!(key, pairs, 4, __m512i, _mm512_xor_si512, _mm512_clmulepi64_epi128);
                    (_mm_xor_si128(_mm_xor_si128(a, c), _mm_xor_si128(b, d)), pairs.len() / 4 * 4)
                }
                Kernel::Avx2 => {
                    let [a, b] = sums!(key, pairs, 2, __m256i, _mm256_xor_si256, _mm256_clmulepi64_epi128);
                    (_mm_xor_si128(a, b), pairs.len() / 2 * 2)
                }
                _ => (_mm_setzero_si128(), 0),
            };
            let [rest] = sums!(key[done..], pairs[done..], 1, __m128i, _mm_xor_si128, _mm_clmulepi64_si128);
            transmute(_mm_xor_si128(wide, rest))
        }
    }
}
