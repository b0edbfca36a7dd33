//! The kernels of 64-bit Arm, and the only place where their tokens are made.

mod aes;
mod clmul;
mod lanes;
#[cfg(test)]
pub(super) mod proof;
#[cfg(test)]
mod tests;

use std::arch::is_aarch64_feature_detected;

pub(crate) use aes::Aes;
pub(crate) use clmul::Clmul;
pub(crate) use lanes::Lanes;

pub(crate) use super::absent::{Avx2, Gfni, Hybrid, Mulx, Rows};
use super::{Cpu, Kernel};

/// The lanes of NEON.
pub(crate) const LANE_COUNTS: [usize; 1] = [4];

pub(super) fn detect(ceiling: Kernel) -> Cpu {
    let neon = matches!(ceiling, Kernel::Auto | Kernel::Neon) && is_aarch64_feature_detected!("neon");
    Cpu {
        lanes: neon.then_some(Lanes(())),
        // Rust's feature "aes" is AES and PMULL together. A Raspberry Pi 4 lacks them.
        clmul: (neon && is_aarch64_feature_detected!("aes")).then_some(Clmul(())),
        aes: (neon && is_aarch64_feature_detected!("aes")).then_some(Aes(())),
        ..Cpu::default()
    }
}
