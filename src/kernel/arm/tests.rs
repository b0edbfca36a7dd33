//! The assembly with every limb at its bound, and what it leaves behind. No real key has such
//! powers, so these are made up.

use std::io::Write;
use std::ops::RangeInclusive;

use num_bigint::BigUint;

use super::lanes::{Body, groups_body, horner_body, tree_body};
use crate::kernel::{Cpu, HORNER_ROWS, Lanes, Limbs, Power, TREE_LEVELS};

/// One prime, with powers and a message whose bits are nearly all ones.
struct Case {
    block: usize,
    p: BigUint,
    table: Vec<Power>,
    powers: Vec<BigUint>,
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
        let one = BigUint::from(1u8);
        Self {
            block,
            p: if block == 16 { (one << 130) - 5u8 } else { (one << 127) - 1u8 },
            table: lows.clone().map(|low| Power::new((low, 3), block)).collect(),
            powers: lows.map(|low| (BigUint::from(3u8) << 128) + low).collect(),
            bytes: message.to_vec(),
        }
    }

    fn group_levels(&self) -> RangeInclusive<u32> {
        if self.block == 16 { 2..=5 } else { 4..=5 }
    }

    fn blocks(&self) -> impl Iterator<Item = BigUint> {
        self.bytes.chunks(self.block).map(BigUint::from_bytes_le)
    }

    /// Of `2^level − 1` blocks.
    fn brw(&self, blocks: &[BigUint]) -> BigUint {
        if let [first, second, third] = blocks {
            return (&self.powers[0] + first) * (&self.powers[1] + second) + third;
        }
        let middle = blocks.len() / 2;
        let factor = &self.powers[blocks.len().ilog2() as usize] + &blocks[middle];
        (self.brw(&blocks[..middle]) * factor + self.brw(&blocks[middle + 1..])) % &self.p
    }

    fn check(&self, values: &[Limbs], expected: impl Fn(usize) -> BigUint) {
        for (lane, limbs) in values[..4].iter().enumerate() {
            assert!(limbs.iter().all(|&limb| limb < 1 << 45));
            let value = limbs.iter().rfold(BigUint::ZERO, |value, &limb| (value << 44) + limb);
            assert_eq!(value % &self.p, expected(lane) % &self.p, "lane {lane}, blocks of {}", self.block);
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
                case.brw(&own)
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
            let y = &case.powers[level as usize + 2];
            case.check(&values, |lane| {
                let own = blocks.chunks(group).skip(lane).step_by(4);
                own.fold(BigUint::ZERO, |sum, group| (sum * y + case.brw(group)) % &case.p)
            });
        }
    });
}

#[test]
fn horner_holds_its_bounds() {
    each_case(12, |lanes, case| {
        let pad = BigUint::from(1u8) << (8 * case.block);
        let blocks: Vec<_> = case.blocks().take(20 * 4 * HORNER_ROWS).map(|block| block + &pad).collect();
        let table = case.table.first_chunk().unwrap();
        let values = lanes.horner(case.block, table, &case.bytes[..blocks.len() * case.block]);
        let step = |sum: BigUint, rows: &[&BigUint]| {
            let scaled: BigUint = (0..7).map(|row| rows[row] * &case.powers[6 - row]).sum();
            (sum * &case.powers[7] + scaled + rows[7]) % &case.p
        };
        case.check(&values, |lane| {
            let own: Vec<_> = blocks[lane..].iter().step_by(4).collect();
            own.chunks(HORNER_ROWS).fold(BigUint::ZERO, step)
        });
    });
}

/// Runs `body` with zeros in every vector register and in the page below the stack pointer, but for
/// a mark in the low halves that a function must keep. Returns the registers and the page after it.
fn left_behind(body: Body, case: &Case, count: usize) -> ([u128; 32], Vec<u128>) {
    let (mut out, mut registers, mut page) = ([0u32; 20], [0u128; 32], vec![0u128; 256]);
    let bytes = case.bytes.as_ptr();
    // SAFETY: the caller has a `Lanes`. Every lane reads at most 2,047 neighbouring blocks of the
    // case, and its 12 powers. The block writes the three buffers within their lengths, and the stack
    // below the pointer, which it may use. It declares all that a call may change.
    unsafe {
        std::arch::asm!(
            "sub sp, sp, #4096",
            ".rept 256", "stp xzr, xzr, [sp], #16", ".endr",
            ".irp n, 0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31", "movi d\\n, #0", ".endr",
            ".irp n, 8,9,10,11,12,13,14,15", "movi d\\n, #0xff", ".endr",
            "blr x9",
            "sub sp, sp, #4096",
            ".rept 256", "ldp x0, x1, [sp], #16", "stp x0, x1, [x21], #16", ".endr",
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
            "str q\\n, [x20], #16",
            ".endr",
            in("x0") out.as_mut_ptr(), in("x1") case.block, in("x2") case.table.as_ptr(), in("x3") count,
            in("x4") bytes, in("x5") bytes, in("x6") bytes, in("x7") bytes, in("x9") body,
            inout("x20") registers.as_mut_ptr() => _, inout("x21") page.as_mut_ptr() => _,
            clobber_abi("C"),
        );
    }
    assert_ne!(out, [0; 20]);
    (registers, page)
}

#[test]
fn a_kernel_wipes_its_secrets_and_keeps_the_registers_of_its_caller() {
    each_case(1, |_, case| {
        let trees = TREE_LEVELS.map(|level| (tree_body(case.block), 1 << (level - 3)));
        let groups = case.group_levels().map(|level| (groups_body(case.block, level), 3));
        for (body, count) in trees.chain(groups).chain([(horner_body(case.block), 3)]) {
            let (registers, page) = left_behind(body, case, count);
            // The last three registers hold constants, and the top of the page the caller's marks.
            let expected: [u128; 29] = std::array::from_fn(|n| if (8..16).contains(&n) { 0xff } else { 0 });
            assert_eq!(registers[..29], expected);
            assert_eq!(page[..253], [0; 253]);
        }
    });
}
