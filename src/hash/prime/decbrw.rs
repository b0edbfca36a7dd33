//! `C-decbrwhash`: the terms are `Poly(x^d; BRW of each of C streams)` and the length.

use super::UNIT_BLOCKS;
use super::powers::Powers;
use super::streams::{Run, Runs, Streams};
use crate::hash::Digest;
use crate::hash::family::Family;
use crate::hash::field::Field;
use crate::kernel::{Cpu, Kernel};

pub(in crate::hash) struct DecBrw<F: Field, const C: usize>(Powers<F>);

impl<F: Field, const C: usize> DecBrw<F, C> {
    pub fn new(key: &[u8; 16]) -> Self {
        Self(Powers::new(key))
    }

    fn streams(&self, cpu: Cpu) -> Streams<'_, F, C> {
        Streams { powers: &self.0, cpu }
    }
}

impl<F: Field, const C: usize> Family for DecBrw<F, C> {
    type Part = Run<F, C>;
    type State = Runs<F, C>;

    fn unit(&self) -> usize {
        UNIT_BLOCKS * F::BLOCK
    }

    fn kernel(&self, cpu: Cpu) -> Kernel {
        cpu.vector_level()
    }

    fn part(&self, cpu: Cpu, _offset: u64, bytes: &[u8]) -> Self::Part {
        self.streams(cpu).run(bytes)
    }

    fn join(&self, cpu: Cpu, runs: &mut Self::State, run: &Self::Part) {
        self.streams(cpu).push(runs, *run);
    }

    fn finish(&self, cpu: Cpu, runs: &Self::State, tail: &[u8], length: u64) -> Digest {
        let mut values = self.streams(cpu).finish(runs, tail);
        let rows = length.div_ceil(Streams::<F, C>::ROW as u64);
        // d is the smallest power of two above the number of rows.
        let log_d = u64::BITS - rows.leading_zeros();
        // Joining neighbours, then pairs of them, gives the polynomial with products that do not wait for each other.
        for step in 0..C.ilog2() {
            for pair in 0..C >> (step + 1) {
                values[pair] = values[2 * pair].mul_add(self.0.square(log_d + step), values[2 * pair + 1]);
            }
        }
        self.0.digest_with_length(values[0], length)
    }
}
