//! BRW over many short groups, joined by Horner's rule.

use super::horner::{self, Sum};
use super::powers::Powers;
use super::streams::Streams;
use crate::hash::field::Field;
use crate::kernel::{Cpu, Hybrid, Kernel, Lanes, MAX_LANES};

/// On fewer groups, joining the lanes of AVX2 costs more than they gain over a scalar kernel.
const MIN_GROUPS_FOR_LANES: usize = 32;
/// On fewer groups, the fixed cost of the hybrid kernel outweighs its gain over AVX2.
const MIN_GROUPS_FOR_HYBRID: usize = 64;

/// The vector kernel for groups of this level, unless scalar code is faster.
fn lanes<F: Field>(cpu: Cpu, level: u32) -> Option<Lanes> {
    // Short groups are reduced so often that NEON loses to a Neoverse V2's scalar code mod 2^127 − 1.
    let loses_on_arm = cpu.vector_level() == Kernel::Neon && level < 4;
    cpu.lanes.filter(|_| !(F::BLOCK == 15 && loses_on_arm))
}

/// The hybrid kernel, if it is made for groups of this level.
fn hybrid<F: Field>(cpu: Cpu, level: u32) -> Option<Hybrid> {
    cpu.hybrid.filter(|_| F::BLOCK == 15 && level == 4)
}

/// `Poly(x^(2^level); BRW of each group)`, where `bytes` is whole groups of `2^level − 1` blocks.
pub(super) fn sum<F: Field>(powers: &Powers<F>, cpu: Cpu, level: u32, bytes: &[u8]) -> Sum<F> {
    let group = ((1 << level) - 1) * F::BLOCK;
    let y = powers.square(level);
    let mut rest = bytes;
    let mut value = F::default();
    let is_worth_it = |lanes: &Lanes| {
        let has_scalar_kernel = F::scalar_groups(cpu, &powers.squares, level, &[]).is_some();
        let competes_with_scalar = has_scalar_kernel && lanes.count() <= 4;
        let least = group * if competes_with_scalar { MIN_GROUPS_FOR_LANES } else { lanes.count() };
        bytes.len() >= least.max(F::least_for_lanes(lanes.level()))
    };
    if let Some(lanes) = lanes::<F>(cpu, level).filter(is_worth_it) {
        let hybrid = hybrid::<F>(cpu, level).filter(|_| bytes.len() >= group * MIN_GROUPS_FOR_HYBRID);
        let count = if hybrid.is_some() { MAX_LANES } else { lanes.count() };
        let turns;
        (turns, rest) = bytes.split_at(bytes.len() - bytes.len() % (group * count));
        let values = match hybrid {
            Some(hybrid) => hybrid.groups_1271(&powers.table, turns),
            None => lanes.groups(F::BLOCK, &powers.table, level, turns),
        };
        value = horner::poly(y, value, values[..count].iter().copied().map(F::from_limbs));
    }
    let sum_of = |bytes: &[u8], value| Sum { value, degree: ((bytes.len() / group) as u64) << level };
    let mut sum = sum_of(&bytes[..bytes.len() - rest.len()], value);
    if !rest.is_empty() {
        let value = F::scalar_groups(cpu, &powers.squares, level, rest).unwrap_or_else(|| {
            let stream = Streams::<F, 1> { powers, cpu: Cpu::default() };
            horner::poly(
                y,
                F::default(),
                rest.chunks_exact(group).map(|group| stream.subtree(level, group)[0]),
            )
        });
        sum = sum.then(powers, sum_of(rest, value));
    }
    sum
}

/// The kernel that [`sum`] takes for a long input.
pub(super) fn kernel<F: Field>(powers: &Powers<F>, cpu: Cpu, level: u32) -> Kernel {
    match lanes::<F>(cpu, level).map_or(Kernel::Portable, Lanes::level) {
        Kernel::Portable if F::scalar_groups(cpu, &powers.squares, level, &[]).is_some() => Kernel::Scalar,
        _ if hybrid::<F>(cpu, level).is_some() => Kernel::Hybrid,
        level => level,
    }
}
