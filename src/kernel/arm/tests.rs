//! The assembly with every limb at its bound. No real key has such powers, so these are made up.

use std::io::Write;
use std::ops::RangeInclusive;

use num_bigint::BigUint;

use crate::kernel::proof::reference::Reference;
use crate::kernel::{Cpu, HORNER_ROWS, Lanes, Limbs, Power, TREE_LEVELS};

/// One prime, with powers and a message whose bits are nearly all ones.
struct Case {
    block: usize,
    table: Vec<Power>,
    reference: Reference,
    bytes: Vec<u8>,
}

impl Case {
    /// Round 0 is all ones. Later rounds clear a few bits, so that reduced values vary and stay large.
    fn new(block: usize, round: u8) -> Self {
        let mut bytes = vec![0; 16 * 12 + (64 << TREE_LEVELS.end())];
        blake3::Hasher::new().update(&[round]).finalize_xof().fill(&mut bytes);
        for byte in &mut bytes {
            *byte = if *byte < 4 * round { !(1 << (*byte % 8)) } else { 0xff };
        }
        let (lows, message) = bytes.split_at(16 * 12);
        let lows = lows.as_chunks().0.iter().map(|&low| u128::from_le_bytes(low));
        Self {
            block,
            table: lows.clone().map(|low| Power::new((low, 3), block)).collect(),
            reference: Reference::new(block, lows.map(|low| (BigUint::from(3u8) << 128) + low).collect()),
            bytes: message.to_vec(),
        }
    }

    fn group_levels(&self) -> RangeInclusive<u32> {
        if self.block == 16 { 2..=5 } else { 4..=5 }
    }

    fn blocks(&self) -> impl Iterator<Item = BigUint> {
        self.bytes.chunks(self.block).map(BigUint::from_bytes_le)
    }

    fn check(&self, values: &[Limbs], expected: impl Fn(usize) -> BigUint) {
        let p = &self.reference.p;
        for (lane, limbs) in values[..4].iter().enumerate() {
            assert!(limbs.iter().all(|&limb| limb < 1 << 45));
            let value = limbs.iter().rfold(BigUint::ZERO, |value, &limb| (value << 44) + limb);
            assert_eq!(value % p, expected(lane) % p, "lane {lane}, blocks of {}", self.block);
        }
    }
}

fn each_case(rounds: u8, check: impl Fn(Lanes, &Case)) {
    let Some(lanes) = Cpu::best().lanes else {
        // The test harness has no word for a test that finds out by itself that it cannot run.
        return writeln!(std::io::stderr().lock(), "SKIPPED: the neon kernel, which this processor lacks")
            .unwrap();
    };
    for round in 0..rounds {
        check(lanes, &Case::new(15, round));
        check(lanes, &Case::new(16, round));
    }
}

#[test]
fn trees_hold_their_bounds_at_every_depth() {
    each_case(12, |lanes, case| {
        let blocks: Vec<_> = case.blocks().collect();
        for level in TREE_LEVELS {
            let start = |lane| lane * case.block;
            let values = lanes.tree(case.block, &case.table, level, &case.bytes, 4 * case.block, start);
            case.check(&values, |lane| {
                let own: Vec<_> = blocks[lane..].iter().step_by(4).take((1 << level) - 1).cloned().collect();
                case.reference.brw(&own)
            });
        }
    });
}

#[test]
fn groups_hold_their_bounds() {
    each_case(12, |lanes, case| {
        for level in case.group_levels() {
            let group = (1 << level) - 1;
            let blocks: Vec<_> = case.blocks().take(20 * 4 * group).collect();
            let values =
                lanes.groups(case.block, &case.table, level, &case.bytes[..blocks.len() * case.block]);
            case.check(&values, |lane| {
                let own = blocks.chunks(group).skip(lane).step_by(4);
                own.fold(BigUint::ZERO, |sum, group| case.reference.add_group(sum, level as usize + 2, group))
            });
        }
    });
}

#[test]
fn horner_holds_its_bounds() {
    each_case(12, |lanes, case| {
        let blocks: Vec<_> = case.blocks().take(20 * 4 * HORNER_ROWS).collect();
        let table = case.table.first_chunk().unwrap();
        let values = lanes.horner(case.block, table, &case.bytes[..blocks.len() * case.block]);
        case.check(&values, |lane| {
            let own: Vec<_> = blocks[lane..].iter().step_by(4).cloned().collect();
            own.chunks(HORNER_ROWS).fold(BigUint::ZERO, |sum, rows| case.reference.add_padded(sum, rows))
        });
    });
}
