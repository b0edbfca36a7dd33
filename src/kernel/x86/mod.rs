//! The x86-64 kernels, and the only place where their tokens are made.

mod aes;
mod avx2;
mod clmul;
mod gfni;
mod hybrid;
mod lanes;
mod mulx;
#[cfg(test)]
pub(super) mod proof;
#[cfg(test)]
mod tests;

pub(crate) use aes::Aes;
pub(crate) use avx2::Avx2;
pub(crate) use clmul::Clmul;
pub(crate) use gfni::Gfni;
pub(crate) use hybrid::Hybrid;
pub(crate) use lanes::{Lanes, Lanes as Rows};
pub(crate) use mulx::Mulx;

use super::{Cpu, Kernel};

/// The lanes of AVX2 and of AVX-512.
pub(crate) const LANE_COUNTS: [usize; 2] = [4, 8];

macro_rules! has {
    ($($feature:tt),+) => { $(std::arch::is_x86_feature_detected!($feature))&&+ };
}

pub(super) fn detect(ceiling: Kernel) -> Cpu {
    let allows = |level: Kernel| ceiling == Kernel::Auto || level as u8 <= ceiling as u8;
    let scalar = allows(Kernel::Scalar);
    let mulx = scalar && has!("bmi2", "adx");
    let avx2 = allows(Kernel::Avx2) && has!("avx2");
    let avx512f = allows(Kernel::Avx512F) && avx2 && has!("avx512f", "avx512bw");
    let avx512 = allows(Kernel::Avx512) && avx512f && has!("avx512vl", "avx512ifma", "avx512vbmi2");
    let highest = |levels: &[(bool, Kernel)]| levels.iter().find(|level| level.0).map(|level| level.1);
    let lanes =
        highest(&[(avx512, Kernel::Avx512), (avx512f, Kernel::Avx512F), (avx2, Kernel::Avx2)]).map(Lanes);
    let wide_clmul =
        highest(&[(avx512, Kernel::Avx512), (avx2, Kernel::Avx2)]).filter(|_| has!("vpclmulqdq"));
    Cpu {
        mulx: mulx.then_some(Mulx(())),
        lanes,
        rows: lanes,
        hybrid: (allows(Kernel::Hybrid) && avx2 && mulx && !avx512f).then_some(Hybrid(())),
        aes: (scalar && has!("aes", "pclmulqdq", "ssse3", "sse4.1")).then_some(Aes(())),
        avx2: avx2.then_some(Avx2(())),
        clmul: (scalar && has!("pclmulqdq")).then_some(Clmul(wide_clmul.unwrap_or(Kernel::Scalar))),
        gfni: (avx512 && has!("gfni", "avx512vbmi")).then_some(Gfni(())),
    }
}
