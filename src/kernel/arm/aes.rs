//! Arm's AES instructions and PMULL as a [`Block`]. AESE takes its key before the round, so it gets zeros.

use std::arch::aarch64::*;
use std::mem::transmute;
use std::ops::{BitAnd, BitXor};

use crate::kernel::{Block, BlockWork, Kernel};

/// Proof that the processor has NEON, AES and PMULL.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Aes(pub(super) ());

/// Only [`Aes::run`] makes the first one.
#[derive(Clone, Copy)]
struct Register(uint8x16_t);

impl Aes {
    pub fn level(self) -> Kernel {
        Kernel::Neon
    }

    pub fn run(self, work: impl BlockWork) {
        #[target_feature(enable = "neon,aes")]
        fn enabled(work: impl BlockWork) {
            work.run(Register(vdupq_n_u8(0)));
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
        unsafe { Self(veorq_u8(self.0, other.0)) }
    }
}

impl BitAnd for Register {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        // SAFETY: `self` proves the instructions.
        unsafe { Self(vandq_u8(self.0, other.0)) }
    }
}

impl Block for Register {
    #[inline(always)]
    fn with(self, bytes: [u8; 16]) -> Self {
        // SAFETY: any 16 bytes are a vector.
        Self(unsafe { transmute::<[u8; 16], uint8x16_t>(bytes) })
    }

    #[inline(always)]
    fn bytes(self) -> [u8; 16] {
        // SAFETY: a vector is 16 bytes.
        unsafe { transmute::<uint8x16_t, [u8; 16]>(self.0) }
    }

    #[inline(always)]
    fn round(self, key: Self) -> Self {
        // SAFETY: `self` proves the instructions.
        unsafe { Self(vaesmcq_u8(vaeseq_u8(self.0, vdupq_n_u8(0)))) ^ key }
    }

    #[inline(always)]
    fn last_round(self, key: Self) -> Self {
        // SAFETY: `self` proves the instructions.
        unsafe { Self(vaeseq_u8(self.0, vdupq_n_u8(0))) ^ key }
    }

    #[inline(always)]
    fn shuffle(self, from: [u8; 16]) -> Self {
        // SAFETY: `self` proves the instructions.
        unsafe { Self(vqtbl1q_u8(self.0, self.with(from).0)) }
    }

    #[inline(always)]
    fn blend(self, other: Self, mask: [u8; 16]) -> Self {
        // SAFETY: `self` proves the instructions.
        unsafe { Self(vbslq_u8(self.with(mask).0, other.0, self.0)) }
    }

    #[inline(always)]
    fn shift_bytes(self) -> (Self, Self) {
        // SAFETY: `self` proves the instructions.
        unsafe { (Self(vaddq_u8(self.0, self.0)), Self(vcltzq_s8(vreinterpretq_s8_u8(self.0)))) }
    }

    #[inline(always)]
    fn low_product(self, other: Self) -> Self {
        // SAFETY: `self` proves the instructions.
        unsafe {
            let (a, b) = (vreinterpretq_p64_u8(self.0), vreinterpretq_p64_u8(other.0));
            Self(vreinterpretq_u8_p128(vmull_p64(vgetq_lane_p64::<0>(a), vgetq_lane_p64::<0>(b))))
        }
    }

    #[inline(always)]
    fn high_product(self, other: Self) -> Self {
        // SAFETY: `self` proves the instructions.
        unsafe {
            Self(vreinterpretq_u8_p128(vmull_high_p64(
                vreinterpretq_p64_u8(self.0),
                vreinterpretq_p64_u8(other.0),
            )))
        }
    }
}
