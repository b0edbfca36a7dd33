//! The assembly with every limb at its bound. No real key has such powers, so these are made up.

use std::io::Write;

use num_bigint::BigUint;

use crate::kernel::{Cpu, HORNER_ROWS, Kernel, Lanes, Limbs, Power, TREE_LEVELS};

/// Powers and blocks as big integers.
struct Model {
    block: usize,
    p: BigUint,
    powers: Vec<BigUint>,
}

impl Model {
    fn new(block: usize, powers: Vec<BigUint>) -> Self {
        let one = BigUint::from(1u8);
        Self { block, p: if block == 16 { (one << 130) - 5u8 } else { (one << 127) - 1u8 }, powers }
    }

    fn blocks(&self, bytes: &[u8]) -> Vec<BigUint> {
        bytes.chunks(self.block).map(BigUint::from_bytes_le).collect()
    }

    /// Of `2^level − 1` blocks.
    fn brw(&self, blocks: &[BigUint]) -> BigUint {
        let (half, power) = (blocks.len() / 2, &self.powers[blocks.len().ilog2() as usize]);
        match blocks {
            [a, b, c] => (&self.powers[0] + a) * (power + b) + c,
            _ => {
                (self.brw(&blocks[..half]) * (power + &blocks[half]) + self.brw(&blocks[half + 1..]))
                    % &self.p
            }
        }
    }

    fn groups<'a>(&self, power: usize, groups: impl Iterator<Item = &'a [u8]>) -> BigUint {
        groups.fold(BigUint::ZERO, |sum, group| {
            (sum * &self.powers[power] + self.brw(&self.blocks(group))) % &self.p
        })
    }

    fn check(&self, limbs: Limbs, expected: BigUint) {
        assert!(limbs.iter().all(|&limb| limb < 1 << 45));
        let value = limbs.iter().rfold(BigUint::ZERO, |value, &limb| (value << 44) + limb);
        assert_eq!(value % &self.p, expected % &self.p);
    }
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

fn each_lanes(check: impl Fn(Lanes, &Model, &[Power], &[u8])) {
    for kernel in [Kernel::Avx2, Kernel::Avx512] {
        let Some(lanes) = Cpu::up_to(kernel).and_then(|cpu| cpu.lanes) else {
            skipped(kernel);
            continue;
        };
        for (round, block) in (0..12).flat_map(|round| [(round, 15), (round, 16)]) {
            let lows = nearly_all_ones(round, "powers", 16 * 12);
            let lows = lows.as_chunks().0.iter().map(|&low| u128::from_le_bytes(low));
            let model =
                Model::new(block, lows.clone().map(|low| (BigUint::from(3u8) << 128) + low).collect());
            let powers: Vec<_> = lows.map(|low| Power::new((low, 3), block)).collect();
            check(lanes, &model, &powers, &nearly_all_ones(round, "message", 128 << TREE_LEVELS.end()));
        }
    }
}

#[test]
fn trees_hold_their_bounds_at_every_depth() {
    each_lanes(|lanes, model, powers, bytes| {
        let (count, row) = (lanes.count(), lanes.count() * model.block);
        let blocks = model.blocks(bytes);
        // Lanes side by side, and in reverse, take different loads.
        for (level, flip) in TREE_LEVELS.flat_map(|level| [(level, 0), (level, count - 1)]) {
            let values =
                lanes.tree(model.block, powers, level, bytes, row, |lane| (lane ^ flip) * model.block);
            for (lane, &value) in values[..count].iter().enumerate() {
                let own: Vec<_> =
                    blocks[lane ^ flip..].iter().step_by(count).take((1 << level) - 1).cloned().collect();
                model.check(value, model.brw(&own));
            }
        }
    });
}

#[test]
fn groups_hold_their_bounds() {
    each_lanes(|lanes, model, powers, bytes| {
        for level in 2..=5 {
            let (count, group) = (lanes.count(), ((1 << level) - 1) * model.block);
            let bytes = &bytes[..20 * count * group];
            for (lane, &value) in lanes.groups(model.block, powers, level, bytes)[..count].iter().enumerate()
            {
                let own = bytes.chunks(group).skip(lane).step_by(count);
                model.check(value, model.groups((level + count.ilog2()) as usize, own));
            }
        }
    });
}

#[test]
fn horner_holds_its_bounds() {
    each_lanes(|lanes, model, powers, bytes| {
        let count = lanes.count();
        let bytes = &bytes[..20 * HORNER_ROWS * count * model.block];
        let values = lanes.horner(model.block, powers.first_chunk().unwrap(), bytes);
        for (lane, &value) in values[..count].iter().enumerate() {
            let pad = BigUint::from(1u8) << (8 * model.block);
            let own: Vec<_> =
                model.blocks(bytes).into_iter().skip(lane).step_by(count).map(|block| block + &pad).collect();
            let step = |sum: BigUint, rows: &[BigUint]| {
                let scaled = rows.iter().rev().skip(1).zip(&model.powers).map(|(row, power)| row * power);
                (sum * &model.powers[7] + scaled.sum::<BigUint>() + &rows[7]) % &model.p
            };
            model.check(value, own.chunks(HORNER_ROWS).fold(BigUint::ZERO, step));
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
        let model = Model::new(15, powers.map(BigUint::from).into());
        let value = mulx.groups_1271(&powers, bytes[80..].as_chunks().0);
        assert!(value < (1 << 127) + 8);
        assert_eq!(value % &model.p, model.groups(4, bytes[80..].chunks(225)));
    }
}
