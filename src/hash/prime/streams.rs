//! BRW over `C` interleaved streams: block `i` of each row belongs to stream `i`.
//!
//! BRW splits its rows at the largest power of two, so an aligned run of `2^level` rows is a
//! subtree of `2^level − 1` rows and one separator row. Such runs are independent of each other.
//! That is what fills vector lanes, and lets threads share a message.

use zeroize::{Zeroize, Zeroizing};

use super::powers::Powers;
use crate::hash::field::Field;
use crate::kernel::{Cpu, HYBRID_LEVELS, Hybrid, Kernel, Lanes, MAX_LANES, TREE_LEVELS};

/// An aligned run of `2^level` rows, its separator not yet multiplied in.
#[derive(Clone, Copy)]
pub(in crate::hash) struct Run<F, const C: usize> {
    level: u32,
    subtree: [F; C],
    separator: [u128; C],
}

impl<F: Field, const C: usize> Zeroize for Run<F, C> {
    fn zeroize(&mut self) {
        self.subtree.zeroize();
    }
}

/// The runs so far, one for each set bit of the number of rows, the longest first.
pub(super) type Runs<F, const C: usize> = Zeroizing<Vec<Run<F, C>>>;

#[derive(Clone, Copy)]
pub(super) struct Streams<'a, F: Field, const C: usize> {
    pub powers: &'a Powers<F>,
    pub cpu: Cpu,
}

impl<F: Field, const C: usize> Streams<'_, F, C> {
    pub const ROW: usize = C * F::BLOCK;

    /// The hybrid kernel, if it is made for these streams.
    fn hybrid(&self) -> Option<Hybrid> {
        self.cpu.hybrid.filter(|_| F::BLOCK == 16 && C == 4)
    }

    /// The kernel that a long input takes.
    pub fn kernel(&self) -> Kernel {
        self.hybrid().map_or(self.cpu.vector_level(), |_| Kernel::Hybrid)
    }

    /// `bytes` holds a power of two of rows, at least four. Zeros fill the last.
    pub fn run(&self, bytes: &[u8]) -> Run<F, C> {
        let level = bytes.len().div_ceil(Self::ROW).ilog2();
        let (subtree, separator) = bytes.split_at(((1 << level) - 1) * Self::ROW);
        Run {
            level,
            subtree: self.subtree(level, subtree),
            separator: std::array::from_fn(|i| F::block_or_zeros(separator, i)),
        }
    }

    /// Appends a run that is no longer than the last one.
    pub fn push(&self, runs: &mut Runs<F, C>, run: Run<F, C>) {
        // Growing later would leave copies behind that nothing wipes.
        let room = u64::BITS as usize - runs.len();
        runs.reserve_exact(room);
        let (earlier, merged) = self.merge(runs, run);
        let kept = earlier.len();
        runs.truncate(kept);
        runs.push(merged);
    }

    /// Two neighbouring runs of one length as one.
    pub fn pair(&self, left: &Run<F, C>, right: &Run<F, C>) -> Run<F, C> {
        Run { level: right.level + 1, subtree: self.attach(left, right.subtree), separator: right.separator }
    }

    /// BRW of each stream of `runs` and then `tail`. Zeros fill the last row. The tail has no more
    /// rows than the last run.
    #[inline(always)]
    pub fn finish(&self, mut runs: &[Run<F, C>], tail: &[u8]) -> [F; C] {
        let rows = tail.len().div_ceil(Self::ROW);
        let value = if runs.last().is_some_and(|last| rows == 1 << last.level) {
            let last;
            (runs, last) = self.merge(runs, self.run(tail));
            self.attach(&last, [F::default(); C])
        } else {
            self.brw(tail)
        };
        runs.iter().rev().fold(value, |right, left| self.attach(left, right))
    }

    /// Merges `run` with the runs of its length before it, as a carry does in a binary counter.
    fn merge<'r>(&self, mut runs: &'r [Run<F, C>], mut run: Run<F, C>) -> (&'r [Run<F, C>], Run<F, C>) {
        while let Some((left, earlier)) = runs.split_last().filter(|(left, _)| left.level == run.level) {
            run = self.pair(left, &run);
            runs = earlier;
        }
        (runs, run)
    }

    /// BRW of the run `left` and the rows after it. `right` is BRW of those rows alone.
    #[inline(always)]
    fn attach(&self, left: &Run<F, C>, mut right: [F; C]) -> [F; C] {
        let power = self.powers.square(left.level);
        for (i, right) in right.iter_mut().enumerate() {
            *right = left.subtree[i].mul_add(power.plus(left.separator[i]), *right);
        }
        right
    }

    /// BRW of any number of rows.
    #[inline(always)]
    fn brw(&self, bytes: &[u8]) -> [F; C] {
        let rows = bytes.len().div_ceil(Self::ROW);
        let has_hybrid_run = self.hybrid().is_some() && rows >= 1 << HYBRID_LEVELS.start();
        let Some(lanes) = self.cpu.rows.filter(|lanes| lanes.takes_rows(C, rows) && !has_hybrid_run) else {
            return self.brw_in_parts(bytes);
        };
        let mut values = [F::default(); C];
        for first in (0..C).step_by(lanes.count().min(C)) {
            let limbs = lanes.rows(F::BLOCK, &self.powers.table, bytes, C, first);
            for lane in 0..lanes.count().min(C) {
                values[first + lane] = F::from_limbs(limbs[lane]);
            }
        }
        values
    }

    /// [`Self::brw`], split into the longest run and the remaining rows.
    fn brw_in_parts(&self, bytes: &[u8]) -> [F; C] {
        let rows = bytes.len().div_ceil(Self::ROW);
        if rows >= 4 {
            let (left, right) = bytes.split_at(bytes.len().min(Self::ROW << rows.ilog2()));
            let left = self.run(left);
            return self.attach(&left, self.brw(right));
        }
        let mut values = [F::default(); C];
        for (i, value) in values.iter_mut().enumerate() {
            let block = |row: usize| F::block_or_zeros(bytes, row * C + i);
            *value = match rows {
                0 => F::default(),
                1 => F::new(block(0)),
                2 => F::new(block(0)).mul_add(self.powers.x(), F::new(block(1))),
                _ => self.leaf(block(0), block(1), block(2)),
            };
        }
        values
    }

    #[inline(always)]
    fn leaf(&self, first: u128, second: u128, third: u128) -> F {
        self.powers.x().plus(first).mul_add(self.powers.square(1).plus(second), F::new(third))
    }

    /// BRW of the `2^level − 1` whole rows of `bytes`.
    pub fn subtree(&self, level: u32, bytes: &[u8]) -> [F; C] {
        if let Some(hybrid) = self.hybrid().filter(|_| HYBRID_LEVELS.contains(&level)) {
            let values = hybrid.tree_1305(&self.powers.table, level, bytes);
            return std::array::from_fn(|i| F::from_limbs(values[i]));
        }
        if let Some(lanes) = self.cpu.lanes.filter(|lanes| bytes.len() >= F::least_for_lanes(lanes.level())) {
            // With more lanes than streams, each stream is cut into subtrees that lie side by side.
            let cuts = (lanes.count() / C).max(1).ilog2();
            if TREE_LEVELS.contains(&level.saturating_sub(cuts)) {
                return self.subtree_in_lanes(lanes, level - cuts, bytes);
            }
        }
        if level > 3 {
            let (left, right) = bytes.split_at(Self::ROW << (level - 1));
            let left = self.run(left);
            return self.attach(&left, self.subtree(level - 1, right));
        }
        let mut values = [F::default(); C];
        for (i, value) in values.iter_mut().enumerate() {
            let block = |row: usize| F::block(bytes, row * C + i);
            *value = self.leaf(block(0), block(1), block(2));
            if level == 3 {
                let right = self.leaf(block(4), block(5), block(6));
                *value = value.mul_add(self.powers.square(2).plus(block(3)), right);
            }
        }
        values
    }

    /// [`Self::subtree`], where each lane takes `2^level − 1` rows of one stream.
    fn subtree_in_lanes(&self, lanes: Lanes, mut level: u32, bytes: &[u8]) -> [F; C] {
        // Piece `n` is stream `n % C` of the `n / C`-th run.
        const { assert!(C <= 2 * MAX_LANES) };
        let mut pieces = [F::default(); 2 * MAX_LANES];
        let count = lanes.count().max(C);
        for first in (0..count).step_by(lanes.count()) {
            let start = |lane| (first + lane) / C * (Self::ROW << level) + (first + lane) % C * F::BLOCK;
            let values = lanes.tree(F::BLOCK, &self.powers.table, level, bytes, Self::ROW, start);
            for (piece, &limbs) in pieces[first..].iter_mut().zip(&values[..lanes.count()]) {
                *piece = F::from_limbs(limbs);
            }
        }
        // Join neighbouring runs, level by level.
        let mut runs = count / C;
        while runs > 1 {
            runs /= 2;
            for pair in 0..runs {
                let separator = ((2 * pair + 1) << level) - 1;
                for i in 0..C {
                    let factor = self.powers.square(level).plus(F::block(bytes, separator * C + i));
                    pieces[pair * C + i] =
                        pieces[2 * pair * C + i].mul_add(factor, pieces[(2 * pair + 1) * C + i]);
                }
            }
            level += 1;
        }
        std::array::from_fn(|i| pieces[i])
    }
}
