//! The wrappers and the assembly on this processor, with every limb at its bound. No real key has
//! such powers, so these are made up.

use std::io::Write;

use num_bigint::BigUint;

use crate::kernel::proof::reference::Reference;
use crate::kernel::{Cpu, HORNER_ROWS, HYBRID_LEVELS, Kernel, Lanes, Limbs, Power, TREE_LEVELS};

fn blocks(reference: &Reference, bytes: &[u8]) -> Vec<BigUint> {
    bytes.chunks(reference.block).map(BigUint::from_bytes_le).collect()
}

fn groups<'a>(reference: &Reference, power: usize, groups: impl Iterator<Item = &'a [u8]>) -> BigUint {
    groups.fold(BigUint::ZERO, |sum, group| reference.add_group(sum, power, &blocks(reference, group)))
}

fn check(reference: &Reference, limbs: Limbs, expected: BigUint) {
    assert!(limbs.iter().all(|&limb| limb < 1 << 45));
    let value = limbs.iter().rfold(BigUint::ZERO, |value, &limb| (value << 44) + limb);
    assert_eq!(value % &reference.p, expected % &reference.p);
}

/// Round 0 is all ones. Later rounds clear a few bits, so that reduced values vary and stay large.
fn nearly_all_ones(round: u32, purpose: &str, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    blake3::Hasher::new().update(format!("{purpose} {round}").as_bytes()).finalize_xof().fill(&mut bytes);
    bytes
        .into_iter()
        .map(|byte| if u32::from(byte) < 4 * round { !(1 << (byte % 8)) } else { 0xff })
        .collect()
}

/// The test harness has no word for a test that finds out by itself that it cannot run.
fn skipped(kernel: Kernel) {
    writeln!(
        std::io::stderr().lock(),
        "SKIPPED: the limb bounds of the {kernel} kernel, which this processor lacks"
    )
    .unwrap();
}

fn each_lanes(test: impl Fn(Lanes, &Reference, &[Power], &[u8])) {
    for kernel in [Kernel::Avx2, Kernel::Avx512F, Kernel::Avx512] {
        let Some(lanes) = Cpu::up_to(kernel).and_then(|cpu| cpu.lanes) else {
            skipped(kernel);
            continue;
        };
        for (round, block) in (0..12).flat_map(|round| [(round, 15), (round, 16)]) {
            let lows = nearly_all_ones(round, "powers", 16 * 12);
            let lows = lows.as_chunks().0.iter().map(|&low| u128::from_le_bytes(low));
            let reference =
                Reference::new(block, lows.clone().map(|low| (BigUint::from(3u8) << 128) + low).collect());
            let powers: Vec<_> = lows.map(|low| Power::new((low, 3), block)).collect();
            test(lanes, &reference, &powers, &nearly_all_ones(round, "message", 128 << TREE_LEVELS.end()));
        }
    }
}

#[test]
fn trees_hold_their_bounds_at_every_depth() {
    each_lanes(|lanes, reference, powers, bytes| {
        let (count, row) = (lanes.count(), lanes.count() * reference.block);
        let blocks = blocks(reference, bytes);
        // Lanes side by side, and in reverse, take different loads.
        for (level, flip) in TREE_LEVELS.flat_map(|level| [(level, 0), (level, count - 1)]) {
            let values = lanes
                .tree(reference.block, powers, level, bytes, row, |lane| (lane ^ flip) * reference.block);
            for (lane, &value) in values[..count].iter().enumerate() {
                let own: Vec<_> =
                    blocks[lane ^ flip..].iter().step_by(count).take((1 << level) - 1).cloned().collect();
                check(reference, value, reference.brw(&own));
            }
        }
    });
}

#[test]
fn rows_hold_their_bounds() {
    each_lanes(|lanes, reference, powers, bytes| {
        for (streams, first, rows) in
            [(4, 0, 2), (4, 0, 7), (4, 0, 2047), (8, 0, 1024), (12, 8, 5), (16, 8, 30)]
        {
            let row = streams * reference.block;
            // The last row is whole, or has a single byte.
            for len in [rows * row, (rows - 1) * row + 1] {
                let mut padded = bytes[..len].to_vec();
                padded.resize(rows * row, 0);
                let blocks = blocks(reference, &padded);
                let values = lanes.rows(reference.block, powers, &bytes[..len], streams, first);
                for (lane, &value) in values[..lanes.count().min(streams - first)].iter().enumerate() {
                    let own: Vec<_> = blocks[first + lane..].iter().step_by(streams).cloned().collect();
                    check(reference, value, reference.brw(&own));
                }
            }
        }
    });
}

#[test]
fn groups_hold_their_bounds() {
    each_lanes(|lanes, reference, powers, bytes| {
        for level in 2..=5 {
            let (count, group) = (lanes.count(), ((1 << level) - 1) * reference.block);
            let bytes = &bytes[..20 * count * group];
            for (lane, &value) in
                lanes.groups(reference.block, powers, level, bytes)[..count].iter().enumerate()
            {
                let own = bytes.chunks(group).skip(lane).step_by(count);
                check(reference, value, groups(reference, (level + count.ilog2()) as usize, own));
            }
        }
    });
}

#[test]
fn horner_holds_its_bounds() {
    each_lanes(|lanes, reference, powers, bytes| {
        let count = lanes.count();
        let bytes = &bytes[..20 * HORNER_ROWS * count * reference.block];
        let values = lanes.horner(reference.block, powers.first_chunk().unwrap(), bytes);
        for (lane, &value) in values[..count].iter().enumerate() {
            let own: Vec<_> = blocks(reference, bytes).into_iter().skip(lane).step_by(count).collect();
            let step = |sum, rows| reference.add_padded(sum, rows);
            check(reference, value, own.chunks(HORNER_ROWS).fold(BigUint::ZERO, step));
        }
    });
}

#[test]
fn mulx_holds_its_bounds() {
    let Some(mulx) = Cpu::best().mulx else { return skipped(Kernel::Scalar) };
    for round in 0..2000 {
        let bytes = nearly_all_ones(round % 20, &round.to_string(), 80 + 3 * 225);
        let mut powers: [u128; 5] = std::array::from_fn(|j| u128::from_le_bytes(bytes.as_chunks().0[j]) >> 1);
        powers[0] >>= 1;
        let reference = Reference::new(15, powers.map(BigUint::from).into());
        let value = mulx.groups_1271(&powers, bytes[80..].as_chunks().0);
        assert!(value < (1 << 127) + (1 << 121));
        assert_eq!(value % &reference.p, groups(&reference, 4, bytes[80..].chunks(225)));
    }
}

#[test]
fn hybrids_hold_their_bounds() {
    let Some(hybrid) = Cpu::up_to(Kernel::Hybrid).and_then(|cpu| cpu.hybrid) else {
        return skipped(Kernel::Hybrid);
    };
    for round in 0..12 {
        let lows = nearly_all_ones(round, "powers", 16 * 11);
        let bytes = nearly_all_ones(round, "message", 64 << HYBRID_LEVELS.end());
        // x has the first number of bits, and the other powers the second.
        let powers = |block, bits: [u32; 2]| {
            let values: [_; 11] = std::array::from_fn(|j| {
                let bits = bits[j.min(1)];
                let low = u128::from_le_bytes(lows.as_chunks().0[j]) >> 128u32.saturating_sub(bits);
                (low, (1u64 << bits.saturating_sub(128)) - 1)
            });
            let numbers = values.map(|(low, top)| (BigUint::from(top) << 128) + low);
            (Reference::new(block, numbers.into()), values.map(|value| Power::new(value, block)))
        };

        let (reference, squares) = powers(15, [126, 127]);
        let turns = &bytes[..20 * 8 * 225];
        for (lane, value) in hybrid.groups_1271(&squares, turns).into_iter().enumerate() {
            check(&reference, value, groups(&reference, 7, turns.chunks(225).skip(lane).step_by(8)));
        }

        let (reference, squares) = powers(16, [128, 130]);
        for level in HYBRID_LEVELS {
            let rows = &bytes[..64 * ((1 << level) - 1)];
            for (lane, value) in hybrid.tree_1305(&squares, level, rows).into_iter().enumerate() {
                let own: Vec<_> = blocks(&reference, rows).into_iter().skip(lane).step_by(4).collect();
                check(&reference, value, reference.brw(&own));
            }
        }
    }
}
