//! The wrappers of `kernels/neon_lanes.s`.

use super::LANE_COUNTS;
use crate::kernel::{HORNER_ROWS, Kernel, Limbs, MAX_LANES, Power, TREE_LEVELS};

const LANES: usize = LANE_COUNTS[0];

/// Limb `k` of every lane.
type Output = [[u32; LANES]; 5];
type Lane = *const u8;
pub(super) type Body = unsafe extern "C" fn(&mut Output, usize, *const Power, usize, Lane, Lane, Lane, Lane);

/// Assembles one body of `neon_lanes.s`.
macro_rules! assemble {
    ($body:literal, block = $block:literal) => {{
        // SAFETY: every body keeps to the Arm calling convention, leaves x18 alone, and returns.
        #[unsafe(naked)]
        unsafe extern "C" fn kernel(
            out: &mut Output,
            stride: usize,
            powers: *const Power,
            count: usize,
            lane0: Lane,
            lane1: Lane,
            lane2: Lane,
            lane3: Lane,
        ) {
            std::arch::naked_asm!(
                concat!(".set .Lblock, ", $block),
                include_str!("../../../kernels/neon.s"),
                include_str!("../../../kernels/neon_lanes.s"),
                $body,
                "FORGET_MACROS",
                options(raw)
            )
        }
        kernel as Body
    }};
}

pub(super) fn tree_body(block: usize) -> Body {
    match block {
        15 => assemble!("TREE_KERNEL", block = 15),
        16 => assemble!("TREE_KERNEL", block = 16),
        _ => unreachable!("no prime has blocks of {block} bytes"),
    }
}

pub(super) fn groups_body(block: usize, level: u32) -> Body {
    match (block, level) {
        (15, 4) => assemble!("GROUPS_KERNEL 4", block = 15),
        (15, 5) => assemble!("GROUPS_KERNEL 5", block = 15),
        (16, 2) => assemble!("GROUPS_KERNEL 2", block = 16),
        (16, 3) => assemble!("GROUPS_KERNEL 3", block = 16),
        (16, 4) => assemble!("GROUPS_KERNEL 4", block = 16),
        (16, 5) => assemble!("GROUPS_KERNEL 5", block = 16),
        _ => unreachable!("NEON takes no groups of level {level} with blocks of {block} bytes"),
    }
}

pub(super) fn horner_body(block: usize) -> Body {
    match block {
        15 => assemble!("HORNER_KERNEL", block = 15),
        16 => assemble!("HORNER_KERNEL", block = 16),
        _ => unreachable!("no prime has blocks of {block} bytes"),
    }
}

/// Proof that the processor has NEON.
///
/// In every method `block` is 16 for the prime 2^130 − 5, or 15 for 2^127 − 1. Each returns one
/// value for each lane, in the first [`Self::count`] places.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lanes(pub(super) ());

impl Lanes {
    pub fn level(self) -> Kernel {
        Kernel::Neon
    }

    /// This kernel's place in [`LANE_COUNTS`].
    pub fn width(self) -> usize {
        0
    }

    /// BRW of `2^level − 1` blocks in each lane. Those of lane `i` lie `stride` bytes apart in
    /// `bytes`, from `start(i)`. `squares[j]` is `x^(2^j)`.
    #[inline]
    pub fn tree(
        self,
        block: usize,
        squares: &[Power],
        level: u32,
        bytes: &[u8],
        stride: usize,
        start: impl Fn(usize) -> usize,
    ) -> [Limbs; MAX_LANES] {
        assert!(TREE_LEVELS.contains(&level) && squares.len() >= level as usize && stride >= block);
        let span = stride.saturating_mul((1 << level) - 2).saturating_add(block);
        let lanes = std::array::from_fn(|lane| bytes[start(lane)..][..span].as_ptr());
        // SAFETY: each lane is a slice of the span that 2^level − 1 rows cover, and the body reads
        // `level` squares.
        unsafe { self.run(tree_body(block), stride, squares, 1 << (level - 3), lanes) }
    }

    /// Deals the groups of `2^level − 1` blocks in `bytes` out to the four lanes in turn, and gives
    /// `Poly(x^(2^level·4); BRW of each of its groups)` for each. `bytes` is a whole number of
    /// turns, at least one. `squares[j]` is `x^(2^j)`. With blocks of 15 bytes, `level` is 4 or 5.
    pub fn groups(self, block: usize, squares: &[Power], level: u32, bytes: &[u8]) -> [Limbs; MAX_LANES] {
        let body = groups_body(block, level);
        let group = ((1 << level) - 1) * block;
        let turn = group * LANES;
        assert!(!bytes.is_empty() && bytes.len().is_multiple_of(turn) && squares.len() > level as usize + 2);
        let lanes = std::array::from_fn(|lane| bytes[lane * group..].as_ptr());
        // SAFETY: the body reads the turns that `bytes` holds, and squares up to level + 2.
        unsafe { self.run(body, block, squares, bytes.len() / turn, lanes) }
    }

    /// Deals the blocks of `bytes` out to the lanes in turn, each with a byte 01 appended, and
    /// gives `Poly(y; its blocks)` for each. `bytes` is a whole number of steps of
    /// [`HORNER_ROWS`] rows, at least one. `powers[j]` is `y^(j + 1)`.
    pub fn horner(self, block: usize, powers: &[Power; HORNER_ROWS], bytes: &[u8]) -> [Limbs; MAX_LANES] {
        let body = horner_body(block);
        let row = block * LANES;
        let step = row * HORNER_ROWS;
        assert!(!bytes.is_empty() && bytes.len().is_multiple_of(step));
        let lanes = std::array::from_fn(|lane| bytes[lane * block..].as_ptr());
        // SAFETY: the body reads the steps that `bytes` holds, and eight powers.
        unsafe { self.run(body, row, powers, bytes.len() / step, lanes) }
    }

    /// # Safety
    ///
    /// With these arguments, the body must read only live memory at `powers` and in the lanes.
    #[inline]
    unsafe fn run(
        self,
        body: Body,
        stride: usize,
        powers: &[Power],
        count: usize,
        [a, b, c, d]: [Lane; LANES],
    ) -> [Limbs; MAX_LANES] {
        let mut out = Output::default();
        // SAFETY: `self` proves the instructions, the caller vouches for the reads, and a body
        // writes only `out` and its own frame.
        unsafe { body(&mut out, stride, powers.as_ptr(), count, a, b, c, d) };
        let mut values = [Limbs::default(); MAX_LANES];
        for (lane, value) in values[..LANES].iter_mut().enumerate() {
            *value = from_radix26(out.map(|limb| u64::from(limb[lane])));
        }
        values
    }
}

/// Five limbs of weight 2^(26k) as three of weight 2^(44k). The first is below 2^30, the others below 2^27.
#[inline]
fn from_radix26([l0, l1, l2, l3, l4]: [u64; 5]) -> Limbs {
    const MASK: u64 = (1 << 44) - 1;
    let low = l0 + (l1 << 26);
    let middle = (low >> 44) + (l2 << 8) + (l3 << 34);
    [low & MASK, middle & MASK, (middle >> 44) + (l4 << 16)]
}
