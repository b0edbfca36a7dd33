//! `C-decbrwhash`: the terms are `Poly(x^d; BRW of each of C streams)` and the length.

use std::ops::Range;
use std::sync::OnceLock;

use zeroize::Zeroizing;

use super::UNIT_BLOCKS;
use super::coefficients::Coefficients;
use super::powers::Powers;
use super::streams::{Run, Runs, Streams};
use crate::hash::family::Family;
use crate::hash::field::Field;
use crate::hash::{Digest, Flips};
use crate::kernel::{Cpu, Kernel};

/// Weights are cached for messages of fewer than 2^15 rows. Longer ones would not gain from it.
const KEPT_WEIGHTS: usize = 16;

/// What each stream is multiplied by in the digest.
type Weights<F, const C: usize> = Zeroizing<[F; C]>;

pub(in crate::hash) struct DecBrw<F: Field, const C: usize> {
    powers: Powers<F>,
    /// By the logarithm of d, each made when it is first needed.
    weights: [OnceLock<Weights<F, C>>; KEPT_WEIGHTS],
}

impl<F: Field, const C: usize> DecBrw<F, C> {
    pub fn new(key: &[u8; 16]) -> Self {
        Self { powers: Powers::new(key), weights: Default::default() }
    }

    /// Stream `i` has the weight `x^(d·(C − 1 − i) + 2)`. With these, the digest is one sum of products,
    /// none of which waits for another.
    fn weights_for(&self, log_d: u32) -> Weights<F, C> {
        let mut weights = Zeroizing::new([self.powers.square(1); C]);
        for i in (1..C).rev() {
            weights[i - 1] = weights[i].mul_add(self.powers.square(log_d), F::default());
        }
        weights
    }

    fn streams(&self, cpu: Cpu) -> Streams<'_, F, C> {
        Streams { powers: &self.powers, cpu }
    }
}

impl<F: Field, const C: usize> Family for DecBrw<F, C> {
    type Part = Run<F, C>;
    type State = Runs<F, C>;

    fn unit(&self) -> usize {
        UNIT_BLOCKS * F::BLOCK
    }

    fn kernel(&self, cpu: Cpu) -> Kernel {
        self.streams(cpu).kernel()
    }

    fn part(&self, cpu: Cpu, _offset: u64, bytes: &[u8]) -> Self::Part {
        self.streams(cpu).run(bytes)
    }

    fn join(&self, cpu: Cpu, runs: &mut Self::State, run: &Self::Part) {
        self.streams(cpu).push(runs, *run);
    }

    fn finish(&self, cpu: Cpu, runs: &Self::State, tail: &[u8], length: u64) -> Digest {
        let rows = length.div_ceil(Streams::<F, C>::ROW as u64);
        // d is the smallest power of two above the number of rows.
        let log_d = u64::BITS - rows.leading_zeros();
        let fresh;
        let weights = match self.weights.get(log_d as usize) {
            Some(known) => known.get_or_init(|| self.weights_for(log_d)),
            None => {
                fresh = self.weights_for(log_d);
                &fresh
            }
        };
        let values = self.streams(cpu).finish(runs, tail);
        let terms = values.into_iter().zip(weights.iter().copied());
        Powers::truncate(F::sum_of_products(terms.chain([(F::new(8 * u128::from(length)), self.powers.x())])))
    }

    fn merge(&self, cpu: Cpu, _range: Range<u64>, left: &Self::Part, right: &Self::Part) -> Self::Part {
        self.streams(cpu).pair(left, right)
    }

    fn flips<'a>(&'a self, cpu: Cpu, message: &'a [u8]) -> Option<Box<dyn Flips + 'a>> {
        let rows = message.len().div_ceil(Streams::<F, C>::ROW);
        let weights = self.weights_for(usize::BITS - rows.leading_zeros());
        Some(Box::new(Coefficients::new(self.streams(cpu), weights, message)))
    }
}
