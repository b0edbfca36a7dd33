//! The wrappers of `kernels/lanes.s`.

use std::mem::MaybeUninit;

use crate::kernel::{HORNER_ROWS, Kernel, Limbs, MAX_LANES, Power, TREE_LEVELS};

/// The most streams that [`Lanes::rows`] takes.
const MAX_STREAMS: usize = 16;

/// Limb `k` of every lane, in the order of the register.
pub(super) type Output = [[u64; MAX_LANES]; 5];
pub(super) type Body =
    unsafe extern "sysv64" fn(&mut Output, usize, *const Power, usize, &[*const u8; MAX_LANES], isize);

/// One body of `lanes.s` for each level: `Avx2`, `Avx512F` and `Avx512`.
type Bodies = [Body; 3];

macro_rules! assemble {
    ($body:literal, block = $block:literal, adjacent = $adjacent:literal) => {
        [
            assemble!(["radix26.s", "avx2.s"], $body, $block, $adjacent),
            assemble!(["radix26.s", "zmm.s", "avx512f.s"], $body, $block, $adjacent),
            assemble!(["zmm.s", "avx512.s"], $body, $block, $adjacent),
        ]
    };
    ([$($arithmetic:literal),+], $body:literal, $block:literal, $adjacent:literal) => {{
        // SAFETY: every body keeps to the System V convention, and returns.
        #[unsafe(naked)]
        unsafe extern "sysv64" fn kernel(
            out: &mut Output,
            stride: usize,
            powers: *const Power,
            count: usize,
            lanes: &[*const u8; MAX_LANES],
            last: isize,
        ) {
            std::arch::naked_asm!(
                concat!(".set .Lblock, ", $block),
                concat!(".set .Ladjacent, ", $adjacent),
                $(include_str!(concat!("../../../kernels/", $arithmetic)),)+
                include_str!("../../../kernels/lanes.s"),
                $body,
                "FORGET_MACROS",
                options(raw)
            )
        }
        kernel as Body
    }};
}

#[inline]
pub(super) fn tree_bodies(block: usize, adjacent: bool) -> Bodies {
    match block {
        16 if adjacent => assemble!("TREE_KERNEL", block = 16, adjacent = 1),
        16 => assemble!("TREE_KERNEL", block = 16, adjacent = 0),
        15 => assemble!("TREE_KERNEL", block = 15, adjacent = 0),
        _ => unreachable!("no prime has blocks of {block} bytes"),
    }
}

/// With four `lanes`, or with as many as each level has.
#[inline(always)]
pub(super) fn rows_bodies(block: usize, lanes: usize) -> Bodies {
    let ([avx2, avx512f, avx512], narrow_avx512) = match block {
        16 => (
            assemble!("ROWS_KERNEL", block = 16, adjacent = 1),
            assemble!(["ymm.s", "avx512.s"], "ROWS_KERNEL", 16, 1),
        ),
        15 => (
            assemble!("ROWS_KERNEL", block = 15, adjacent = 0),
            assemble!(["ymm.s", "avx512.s"], "ROWS_KERNEL", 15, 0),
        ),
        _ => unreachable!("no prime has blocks of {block} bytes"),
    };
    if lanes == 4 { [avx2, avx2, narrow_avx512] } else { [avx2, avx512f, avx512] }
}

pub(super) fn groups_bodies(block: usize, level: u32) -> Bodies {
    match (block, level) {
        (15, 2) => assemble!("GROUPS_KERNEL 2", block = 15, adjacent = 0),
        (15, 3) => assemble!("GROUPS_KERNEL 3", block = 15, adjacent = 0),
        (15, 4) => assemble!("GROUPS_KERNEL 4", block = 15, adjacent = 0),
        (15, 5) => assemble!("GROUPS_KERNEL 5", block = 15, adjacent = 0),
        (16, 2) => assemble!("GROUPS_KERNEL 2", block = 16, adjacent = 0),
        (16, 3) => assemble!("GROUPS_KERNEL 3", block = 16, adjacent = 0),
        (16, 4) => assemble!("GROUPS_KERNEL 4", block = 16, adjacent = 0),
        (16, 5) => assemble!("GROUPS_KERNEL 5", block = 16, adjacent = 0),
        _ => unreachable!("no family has groups of level {level} and blocks of {block} bytes"),
    }
}

pub(super) fn horner_bodies(block: usize) -> Bodies {
    match block {
        16 => assemble!("HORNER_KERNEL", block = 16, adjacent = 1),
        15 => assemble!("HORNER_KERNEL", block = 15, adjacent = 0),
        _ => unreachable!("no prime has blocks of {block} bytes"),
    }
}

/// Proof that the processor has AVX2, and all that its level needs: `Avx2`, `Avx512F` or `Avx512`.
///
/// In every method `block` is 16 for the prime 2^130 − 5, or 15 for 2^127 − 1. Each returns one
/// value for each lane, in the first [`Self::count`] places.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lanes(pub(super) Kernel);

impl Lanes {
    pub fn level(self) -> Kernel {
        self.0
    }

    /// This kernel's place in [`super::LANE_COUNTS`].
    pub fn width(self) -> usize {
        usize::from(self.0 != Kernel::Avx2)
    }

    #[inline(always)]
    pub(super) fn body(self, [avx2, avx512f, avx512]: Bodies) -> Body {
        match self.0 {
            Kernel::Avx512 => avx512,
            Kernel::Avx512F => avx512f,
            _ => avx2,
        }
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
        assert!(TREE_LEVELS.contains(&level) && squares.len() >= level as usize);
        assert!((block..=bytes.len() >> 2).contains(&stride));
        let span = stride.saturating_mul((1 << level) - 2).saturating_add(block);
        let lanes = pointers(self.count(), |lane| &bytes[start(lane)..][..span]);
        let adjacent =
            (0..self.count()).all(|lane| lane % 4 == 0 || lanes[lane] == lanes[lane - 1].wrapping_add(16));
        let bodies = tree_bodies(block, adjacent);
        // SAFETY: each lane is a slice of the span that 2^level − 1 rows cover, the adjacent body
        // is taken only where lanes are adjacent, and it reads `level` squares.
        self.values(&unsafe { self.run(bodies, stride, squares, 1 << (level - 3), &lanes, 0) }, self.count())
    }

    /// Whether [`Self::rows`] is the fastest way for so many rows of so many streams.
    pub fn takes_rows(self, streams: usize, rows: usize) -> bool {
        // Lanes beyond the streams would idle, so a long message is better cut into subtrees.
        let limit = if self.count() > streams { 128 } else { 1 << TREE_LEVELS.end() };
        streams.is_multiple_of(4) && streams <= MAX_STREAMS && (3..limit).contains(&rows)
    }

    /// BRW of the interleaved `streams` in `bytes`, from stream `first` on, which is a multiple of four.
    /// Zeros fill the last row. Lanes beyond the last stream give no result. `squares[j]` is `x^(2^j)`.
    #[inline(always)]
    pub fn rows(
        self,
        block: usize,
        squares: &[Power],
        bytes: &[u8],
        streams: usize,
        first: usize,
    ) -> [Limbs; MAX_LANES] {
        let (stride, levels) = (block * streams, *TREE_LEVELS.end() as usize);
        let rows = bytes.len().div_ceil(stride);
        assert!(streams.is_multiple_of(4) && streams <= MAX_STREAMS && first.is_multiple_of(4));
        assert!((1..1 << levels).contains(&rows) && squares.len() >= levels && bytes.len() >= stride);
        // Four lanes are faster than eight of which half idle.
        let count = self.count().min(streams);
        let bodies = rows_bodies(block, count);
        // The end of the message, then zeros. Fixed lengths make for a copy without a call or a branch.
        let mut room = [MaybeUninit::<u8>::uninit(); 5 * 16 * MAX_STREAMS];
        let (copy, zeros) = room[..5 * stride].split_at_mut(4 * stride);
        zeros.fill(MaybeUninit::new(0));
        let fill = |to: &mut [MaybeUninit<u8>], from: &[u8]| {
            to.iter_mut().zip(from).for_each(|(to, &byte)| _ = to.write(byte))
        };
        match bytes.len().checked_sub(4 * stride) {
            Some(start) => fill(copy, &bytes[start..][..4 * stride]),
            None => fill(&mut copy[4 * stride - bytes.len()..], bytes),
        }
        let last_rows = bytes.len() - (rows - 1) / 4 * 4 * stride;
        let last =
            room[4 * stride - last_rows..].as_ptr().expose_provenance().wrapping_sub(bytes.as_ptr().addr())
                as isize;
        let lanes = pointers(count, |lane| &bytes[(first + lane) % streams * block..]);
        // SAFETY: each lane starts at a block of the first row, and each four are adjacent. The body reads
        // the rows before the last ones, and perhaps one byte of those. At `last` it reads the rest: their
        // bytes, less than a row of zeros to fill them, and perhaps one more. It reads `levels` squares.
        self.values(&unsafe { self.run(bodies, stride, squares, rows, &lanes, last) }, count)
    }

    /// Deals the groups of `2^level − 1` blocks in `bytes` out to the `n` lanes in turn, and gives
    /// `Poly(x^(2^level·n); BRW of each of its groups)` for each. `bytes` is a whole number of
    /// turns, at least one. `squares[j]` is `x^(2^j)`.
    pub fn groups(self, block: usize, squares: &[Power], level: u32, bytes: &[u8]) -> [Limbs; MAX_LANES] {
        let bodies = groups_bodies(block, level);
        let group = ((1 << level) - 1) * block;
        let turn = group * self.count();
        assert!(!bytes.is_empty() && bytes.len().is_multiple_of(turn) && squares.len() > level as usize + 3);
        let lanes = pointers(self.count(), |lane| &bytes[lane * group..]);
        // SAFETY: the body reads the turns that `bytes` holds, and squares up to level + 3.
        self.values(&unsafe { self.run(bodies, block, squares, bytes.len() / turn, &lanes, 0) }, self.count())
    }

    /// Deals the blocks of `bytes` out to the lanes in turn, each with a byte 01 appended, and
    /// gives `Poly(y; its blocks)` for each. `bytes` is a whole number of steps of
    /// [`HORNER_ROWS`] rows, at least one. `powers[j]` is `y^(j + 1)`.
    pub fn horner(self, block: usize, powers: &[Power; HORNER_ROWS], bytes: &[u8]) -> [Limbs; MAX_LANES] {
        let bodies = horner_bodies(block);
        let row = block * self.count();
        let step = row * HORNER_ROWS;
        assert!(!bytes.is_empty() && bytes.len().is_multiple_of(step));
        let lanes = pointers(self.count(), |lane| &bytes[lane * block..]);
        // SAFETY: the body reads the steps that `bytes` holds, in adjacent lanes, and eight powers.
        self.values(&unsafe { self.run(bodies, row, powers, bytes.len() / step, &lanes, 0) }, self.count())
    }

    /// # Safety
    ///
    /// With these arguments, the body must read only live memory at `powers`, `lanes` and `last`.
    #[inline(always)]
    unsafe fn run(
        self,
        bodies: Bodies,
        stride: usize,
        powers: &[Power],
        count: usize,
        lanes: &[*const u8; MAX_LANES],
        last: isize,
    ) -> Output {
        let mut out = Output::default();
        let body = self.body(bodies);
        // SAFETY: `self` proves the instructions, the caller vouches for the reads, and a body
        // writes only `out` and its own frame.
        unsafe {
            #[cfg(test)]
            let body = super::proof::model::stand_in(self.0, body);
            body(&mut out, stride, powers.as_ptr(), count, lanes, last);
        }
        out
    }

    /// The results of a body with `count` lanes.
    #[inline(always)]
    fn values(self, out: &Output, count: usize) -> [Limbs; MAX_LANES] {
        let lane = |place: usize| match self.0 {
            Kernel::Avx512 => [out[0][place], out[1][place], out[2][place]],
            _ => from_radix26(out, place),
        };
        // A register interleaves the first half of the lanes with the second.
        match count {
            4 => [lane(0), lane(2), lane(1), lane(3), [0; 3], [0; 3], [0; 3], [0; 3]],
            _ => [0, 2, 4, 6, 1, 3, 5, 7].map(lane),
        }
    }
}

#[inline(always)]
fn pointers<'a>(count: usize, lane: impl Fn(usize) -> &'a [u8]) -> [*const u8; MAX_LANES] {
    std::array::from_fn(|i| if i < count { lane(i).as_ptr() } else { std::ptr::null() })
}

/// The five limbs at `place`, below 2^27 and of weight 2^(26k), as three of weight 2^(44k).
#[inline(always)]
pub(super) fn from_radix26(out: &Output, place: usize) -> Limbs {
    const MASK: u64 = (1 << 44) - 1;
    let limbs = [out[0][place], out[1][place], out[2][place], out[3][place], out[4][place]];
    let low = limbs[0] + (limbs[1] << 26);
    let middle = (low >> 44) + (limbs[2] << 8) + (limbs[3] << 34);
    [low & MASK, middle & MASK, (middle >> 44) + (limbs[4] << 16)]
}
