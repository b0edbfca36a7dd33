//! An architecture without kernels.

pub(crate) use super::absent::{Aes, Avx2, Clmul, Gfni, Hybrid, Lanes, Mulx, Rows};
use super::{Cpu, Kernel};

pub(crate) const LANE_COUNTS: [usize; 0] = [];

pub(super) fn detect(_ceiling: Kernel) -> Cpu {
    Cpu::default()
}
