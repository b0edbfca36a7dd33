//! AES-NI and PCLMULQDQ as a [`Block`].

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{BitAnd, BitXor};

use crate::kernel::{Block, BlockWork, Kernel};

/// Proof that the processor has AES-NI, PCLMULQDQ, SSSE3 and SSE4.1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Aes(pub(super) ());

/// Only [`Aes::run`] makes the first one.
#[derive(Clone, Copy)]
struct Register(__m128i);

impl Aes {
    pub fn level(self) -> Kernel {
        Kernel::Scalar
    }

    pub fn run(self, work: impl BlockWork) {
        #[target_feature(enable = "aes,pclmulqdq,ssse3,sse4.1")]
        fn enabled(work: impl BlockWork) {
            work.run(Register(_mm_setzero_si128()));
        }
        // SAFETY: `self` proves the instructions.
        unsafe { enabled(work) }
    }
}

impl BitXor for Register {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        // SAFETY: `self` proves the instructions.
        unsafe { Self(_mm_xor_si128(self.0, other.0)) }
    }
}

impl BitAnd for Register {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        // SAFETY: `self` proves the instructions.
        unsafe { Self(_mm_and_si128(self.0, other.0)) }
    }
}

impl Block for Register {
    #[inline(always)]
    fn with(self, bytes: [u8; 16]) -> Self {
        // SAFETY: any 16 bytes are a vector.
        Self(unsafe { transmute::<[u8; 16], __m128i>(bytes) })
    }

    #[inline(always)]
    fn bytes(self) -> [u8; 16] {
        // SAFETY: a vector is 16 bytes.
        unsafe { transmute::<__m128i, [u8; 16]>(self.0) }
    }

    #[inline(always)]
    fn round(self, key: Self) -> Self {
        // SAFETY: `self` proves the instructions.
        unsafe { Self(_mm_aesenc_si128(self.0, key.0)) }
    }

    #[inline(always)]
    fn last_round(self, key: Self) -> Self {
        // SAFETY: `self` proves the instructions.
        unsafe { Self(_mm_aesenclast_si128(self.0, key.0)) }
    }

    #[inline(always)]
    fn shuffle(self, from: [u8; 16]) -> Self {
        // SAFETY: `self` proves the instructions.
        unsafe { Self(_mm_shuffle_epi8(self.0, self.with(from).0)) }
    }

    #[inline(always)]
    fn blend(self, other: Self, mask: [u8; 16]) -> Self {
        // SAFETY: `self` proves the instructions.
        unsafe { Self(_mm_blendv_epi8(self.0, other.0, self.with(mask).0)) }
    }

    #[inline(always)]
    fn shift_bytes(self) -> (Self, Self) {
        // SAFETY: `self` proves the instructions.
        unsafe { (Self(_mm_add_epi8(self.0, self.0)), Self(_mm_cmplt_epi8(self.0, _mm_setzero_si128()))) }
    }

    #[inline(always)]
    fn low_product(self, other: Self) -> Self {
        // SAFETY: `self` proves the instructions.
        unsafe { Self(_mm_clmulepi64_si128::<0x00>(self.0, other.0)) }
    }

    #[inline(always)]
    fn high_product(self, other: Self) -> Self {
        // SAFETY: `self` proves the instructions.
        unsafe { Self(_mm_clmulepi64_si128::<0x11>(self.0, other.0)) }
    }
}
