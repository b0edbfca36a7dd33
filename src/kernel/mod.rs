//! What this processor can do, and safe wrappers around the code that uses it.
//!
//! The safety argument is made once. A token such as [`Lanes`] comes only from [`Cpu`], which
//! detects the instructions behind it. A token's methods take slices, and check that these cover
//! every byte that the kernel reads. Each token stands for one capability. Where an architecture
//! lacks it, the token is a type without values, and callers take their portable path.

#![allow(unsafe_code)]

#[cfg(not(target_arch = "x86_64"))]
mod absent;
mod block;
mod level;
mod power;
#[cfg(test)]
#[cfg(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_endian = "little", target_pointer_width = "64")
))]
#[cfg_attr(target_arch = "aarch64", allow(dead_code, reason = "only x86-64 needs all of it"))]
mod proof;

#[cfg_attr(target_arch = "x86_64", path = "x86/mod.rs")]
#[cfg_attr(
    all(target_arch = "aarch64", target_endian = "little", target_pointer_width = "64"),
    path = "arm/mod.rs"
)]
#[cfg_attr(
    not(any(
        target_arch = "x86_64",
        all(target_arch = "aarch64", target_endian = "little", target_pointer_width = "64")
    )),
    path = "other.rs"
)]
mod arch;

pub(crate) use arch::{Aes, Avx2, Clmul, Gfni, Hybrid, LANE_COUNTS, Lanes, Mulx, Rows};
pub(crate) use block::{Block, BlockWork, ZERO};
pub use level::Kernel;
pub(crate) use power::{Limbs, Power};

/// The most lanes that a vector kernel has.
pub(crate) const MAX_LANES: usize = 8;
// Callers cut work in halves to fill the lanes, and find `x^count` among the key's squares.
const _: () = {
    let mut width = 0;
    while width < LANE_COUNTS.len() {
        assert!(LANE_COUNTS[width].is_power_of_two() && LANE_COUNTS[width] <= MAX_LANES);
        width += 1;
    }
};
/// The heights of the BRW subtrees that [`Lanes::tree`] takes.
pub(crate) const TREE_LEVELS: std::ops::RangeInclusive<u32> = 3..=11;
/// The heights that [`Hybrid::tree_1305`] takes. On a lower tree, its fixed cost outweighs its gain.
pub(crate) const HYBRID_LEVELS: std::ops::RangeInclusive<u32> = 9..=11;
/// How many rows of [`Lanes::horner`] share one reduction.
pub(crate) const HORNER_ROWS: usize = 8;

/// The bytes of the widest register, which fill one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Bytes(pub [u8; 64]);

impl Default for Bytes {
    fn default() -> Self {
        Self([0; 64])
    }
}

/// The kernels that this processor has, up to a ceiling.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cpu {
    pub mulx: Option<Mulx>,
    pub lanes: Option<Lanes>,
    /// BRW of any number of rows in one call, for short input.
    pub rows: Option<Rows>,
    /// Only where [`Self::lanes`] are those of AVX2.
    pub hybrid: Option<Hybrid>,
    pub aes: Option<Aes>,
    pub avx2: Option<Avx2>,
    pub clmul: Option<Clmul>,
    pub gfni: Option<Gfni>,
}

impl Lanes {
    /// How many lanes there are. It comes from [`LANE_COUNTS`], so a table that is made for each
    /// of those fits every kernel.
    #[inline]
    pub fn count(self) -> usize {
        LANE_COUNTS[self.width()]
    }
}

impl Cpu {
    /// Everything that this processor has.
    pub fn best() -> Self {
        arch::detect(Kernel::Auto)
    }

    /// Nothing above `ceiling`, or `None` if the processor lacks that level.
    pub fn up_to(ceiling: Kernel) -> Option<Self> {
        let cpu = arch::detect(ceiling);
        let reached = match ceiling {
            Kernel::Auto | Kernel::Portable => true,
            Kernel::Scalar => cpu.mulx.is_some(),
            Kernel::Hybrid => cpu.hybrid.is_some(),
            _ => cpu.vector_level() == ceiling,
        };
        reached.then_some(cpu)
    }

    /// The level of [`Self::lanes`].
    pub fn vector_level(self) -> Kernel {
        self.lanes.map_or(Kernel::Portable, Lanes::level)
    }
}
