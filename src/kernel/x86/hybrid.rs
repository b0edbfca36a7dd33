//! The wrappers of `kernels/hybrid1271.s` and `kernels/hybrid1305.s`.

use super::lanes::{Output, from_radix26};
use crate::kernel::{HYBRID_LEVELS, Limbs, MAX_LANES, Power, TREE_LEVELS};

/// `x^(2^j)` for each level of a tree. x is below 2^128. Mod 2^127 − 1, it is below 2^126 and the
/// others are below 2^127.
type Squares = [Power; *TREE_LEVELS.end() as usize];

macro_rules! assemble {
    ($name:ident, $body:literal, block = $block:literal, adjacent = $adjacent:literal) => {
        // SAFETY: the body keeps to the System V convention, and returns.
        #[unsafe(naked)]
        pub(super) unsafe extern "sysv64" fn $name(
            out: &mut Output,
            message: *const u8,
            powers: &Squares,
            count: usize,
        ) {
            std::arch::naked_asm!(
                concat!(".set .Lblock, ", $block),
                concat!(".set .Ladjacent, ", $adjacent),
                include_str!("../../../kernels/radix26.s"),
                include_str!("../../../kernels/avx2.s"),
                include_str!("../../../kernels/mulx.s"),
                include_str!("../../../kernels/hybrid.s"),
                include_str!(concat!("../../../kernels/", $body)),
                options(raw)
            )
        }
    };
}

assemble!(groups_1271, "hybrid1271.s", block = 15, adjacent = 0);
assemble!(tree_1305, "hybrid1305.s", block = 16, adjacent = 1);

/// Proof that the processor has AVX2, BMI2 and ADX.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hybrid(pub(super) ());

impl Hybrid {
    /// Deals the groups of 15 blocks in `bytes` out to eight lanes in turn, and gives
    /// `Poly(x^128; BRW of each of its groups)` mod 2^127 − 1 for each. `bytes` is a whole number of
    /// turns, at least one.
    pub fn groups_1271(self, squares: &Squares, bytes: &[u8]) -> [Limbs; MAX_LANES] {
        const TURN: usize = 8 * 225;
        assert!(!bytes.is_empty() && bytes.len().is_multiple_of(TURN));
        let mut out = Output::default();
        // SAFETY: `self` proves the instructions. The kernel reads the turns that `bytes` holds and
        // eight squares, and writes only `out` and its own frame.
        unsafe { groups_1271(&mut out, bytes.as_ptr(), squares, bytes.len() / TURN) };
        [0, 2, 1, 3, 4, 5, 6, 7].map(|place| from_radix26(&out, place))
    }

    /// BRW mod 2^130 − 5 of each of four interleaved streams. `bytes` holds `2^level − 1` rows.
    pub fn tree_1305(self, squares: &Squares, level: u32, bytes: &[u8]) -> [Limbs; 4] {
        assert!(HYBRID_LEVELS.contains(&level) && bytes.len() == 64 * ((1 << level) - 1));
        let mut out = Output::default();
        // SAFETY: `self` proves the instructions. The count is a power of two from 2 to 128. The kernel
        // reads the rows that `bytes` holds and the squares, and writes only `out` and its own frame.
        unsafe { tree_1305(&mut out, bytes.as_ptr(), squares, 1 << (level - 4)) };
        [0, 2, 1, 3].map(|place| from_radix26(&out, place))
    }
}
