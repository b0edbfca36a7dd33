//! Horner's rule: term by term, in grouped steps, and across the parts of a message.

use zeroize::{DefaultIsZeroes, Zeroizing};

use super::powers::Powers;
use crate::hash::field::Field;
use crate::kernel::{Cpu, HORNER_ROWS, LANE_COUNTS, Power};

/// `Poly(y; start, terms…)`.
#[inline]
pub(super) fn poly<F: Field>(y: F, start: F, terms: impl Iterator<Item = F>) -> F {
    terms.fold(start, |sum, term| sum.mul_add(y, term))
}

/// The blocks of `bytes` as terms, the last perhaps short.
pub(super) fn blocks<F: Field>(bytes: &[u8]) -> impl Iterator<Item = F> {
    bytes.chunks(F::BLOCK).map(|block| F::new(F::block_or_zeros(block, 0)))
}

/// `Poly(x; start, the blocks of bytes)`. It takes two blocks a step, which halves the chain of dependent products.
pub(super) fn in_pairs<F: Field>(powers: &Powers<F>, start: F, bytes: &[u8]) -> F {
    let pairs = bytes.chunks_exact(2 * F::BLOCK);
    let rest = blocks(pairs.remainder());
    let terms = pairs.map(|pair| F::new(F::block(pair, 0)).mul_add(powers.x(), F::new(F::block(pair, 1))));
    poly(powers.x(), poly(powers.square(1), start, terms), rest)
}

/// The blocks of `bytes`, each with a byte 01 appended.
pub(super) fn padded_blocks<F: Field>(bytes: &[u8]) -> impl Iterator<Item = F> {
    bytes.chunks(F::BLOCK).map(|block| match F::block_or_zeros(block, 0) {
        value if block.len() == F::BLOCK => F::padded(value),
        value => F::new(value | 1 << (8 * block.len())),
    })
}

/// Horner's rule over a stretch of a message. Appending it multiplies the earlier value by `x^degree`.
#[derive(Clone, Copy, Default)]
pub(in crate::hash) struct Sum<F> {
    pub value: F,
    pub degree: u64,
}

impl<F: Field> DefaultIsZeroes for Sum<F> {}

impl<F: Field> Sum<F> {
    /// This stretch followed by `next`.
    pub(super) fn then(self, powers: &Powers<F>, next: Self) -> Self {
        if self.degree == 0 {
            return next;
        }
        let (mut value, mut bits) = (self.value, next.degree);
        while bits != 0 {
            let power = powers.square(bits.trailing_zeros());
            bits &= bits - 1;
            value = value.mul_add(power, if bits == 0 { next.value } else { F::default() });
        }
        Self { value, degree: self.degree + next.degree }
    }
}

/// What the vector kernels need for `Poly` of padded blocks: `y` to `y^8`, where `y = x^n` for
/// each number `n` of lanes.
pub(super) struct Grouped([Zeroizing<[Power; HORNER_ROWS]>; LANE_COUNTS.len()]);

impl Grouped {
    pub fn new<F: Field>(powers: &Powers<F>) -> Self {
        Self(LANE_COUNTS.map(|count| {
            let (y, mut power) = (powers.square(count.ilog2()), F::new(1));
            Zeroizing::new(std::array::from_fn(|_| {
                power = power.mul_add(y, F::default());
                Power::new(power.residue(), F::BLOCK)
            }))
        }))
    }

    /// `Poly(x; each block of bytes with a byte 01 appended)`.
    ///
    /// One chain of multiplications would wait on itself. So `n` chains each take every `n`-th
    /// block, with `x^n` for `x`, and are then the first `n` terms of the whole.
    pub fn sum<F: Field>(&self, powers: &Powers<F>, cpu: Cpu, bytes: &[u8]) -> Sum<F> {
        let whole = |step: usize| bytes.split_at(bytes.len() - bytes.len() % step);
        let (x, zero) = (powers.x(), F::default());
        let (value, rest) = match cpu.lanes {
            Some(lanes)
                if bytes.len()
                    >= F::least_for_lanes(lanes.level()).max(HORNER_ROWS * lanes.count() * F::BLOCK) =>
            {
                let (steps, rest) = whole(HORNER_ROWS * lanes.count() * F::BLOCK);
                let chains = lanes.horner(F::BLOCK, &self.0[lanes.width()], steps);
                (poly(x, zero, chains[..lanes.count()].iter().copied().map(F::from_limbs)), rest)
            }
            _ if bytes.len() >= 16 * F::BLOCK => {
                let (rows, rest) = whole(4 * F::BLOCK);
                let mut chains = [zero; 4];
                for row in rows.chunks_exact(4 * F::BLOCK) {
                    for (i, chain) in chains.iter_mut().enumerate() {
                        *chain = chain.mul_add(powers.square(2), F::padded(F::block(row, i)));
                    }
                }
                (poly(x, zero, chains.into_iter()), rest)
            }
            _ => (zero, bytes),
        };
        Sum { value: poly(x, value, padded_blocks(rest)), degree: bytes.len().div_ceil(F::BLOCK) as u64 }
    }
}
