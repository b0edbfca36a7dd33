//! Each kernel's contract, as its file and its wrapper state it, and the tests that prove it.

use iced_x86::CpuidFeature::{AVX, AVX2, AVX512_IFMA, AVX512_VBMI2, AVX512BW, AVX512F, AVX512VL, BMI2};

use super::rows::Rows;
use crate::kernel::arch::{lanes, mulx};
use crate::kernel::proof::call::{Arithmetic, Call};
use crate::kernel::proof::code::Patch;
use crate::kernel::proof::contracts::{
    Body, UNCHANGED, Vectors, assert_holds, assert_loop_holds, message, rows,
};
use crate::kernel::proof::induction::Loop;
use crate::kernel::proof::inputs::Inputs;
use crate::kernel::proof::linear::{Linear, Region};
use crate::kernel::{Kernel, MAX_LANES, TREE_LEVELS};

pub const YMM: Arithmetic = Arithmetic {
    name: "AVX2",
    features: &[AVX, AVX2],
    power_bits: [130, 130],
    limb_tables: true,
    places: &[0, 2, 1, 3],
    limb_step: 64,
    out_bytes: 320,
    radix: 26,
    limb_max: &[(1 << 26) + (1 << 16) - 1; 5],
};

pub const ZMM26: Arithmetic = Arithmetic {
    name: "AVX-512 F",
    features: &[AVX, AVX2, AVX512F, AVX512BW],
    places: &[0, 2, 4, 6, 1, 3, 5, 7],
    ..YMM
};

pub const ZMM: Arithmetic = Arithmetic {
    name: "AVX-512 IFMA",
    features: &[AVX, AVX2, AVX512F, AVX512BW, AVX512VL, AVX512_IFMA, AVX512_VBMI2],
    radix: 44,
    limb_max: &[(1 << 44) + (1 << 20) - 1; 3],
    ..ZMM26
};

/// Only the rows kernel has these four lanes.
const YMM44: Arithmetic = Arithmetic { places: YMM.places, ..ZMM };

pub const LEVELS: [(Kernel, &Arithmetic); 3] =
    [(Kernel::Avx2, &YMM), (Kernel::Avx512F, &ZMM26), (Kernel::Avx512, &ZMM)];

const WORDS: Arithmetic = Arithmetic {
    name: "mulx",
    features: &[BMI2],
    power_bits: [126, 127],
    limb_tables: false,
    places: &[0],
    limb_step: 8,
    out_bytes: 16,
    radix: 64,
    limb_max: &[u64::MAX, (1 << 63) + (1 << 57) - 1],
};

impl<'a> Vectors<'a> {
    /// A call without a count or spans. Lane `i` starts at `first(i)`.
    pub fn call(self, body: Body, stride: Linear, powers: u32, first: impl Fn(usize) -> Linear) -> Call<'a> {
        let (level, _) = LEVELS.into_iter().find(|level| level.1.name == self.arithmetic.name).unwrap();
        let bodies = match body {
            Body::Tree { adjacent } => lanes::tree_bodies(self.block, adjacent),
            Body::Rows => lanes::rows_bodies(self.block, self.lanes()),
            Body::Groups { level } => lanes::groups_bodies(self.block, level),
            Body::Horner => lanes::horner_bodies(self.block),
        };
        let [out, table, lanes] = [Region::Out, Region::Powers, Region::Lanes].map(Linear::start_of);
        Call {
            arithmetic: self.arithmetic,
            entry: lanes::Lanes(level).body(bodies) as usize as u64,
            patch: self.patch,
            block: self.block,
            arguments: vec![out, stride, table, Linear::new(0), lanes],
            powers,
            pointers: (0..MAX_LANES)
                .map(|i| if i < self.lanes() { first(i) } else { Linear::new(0) })
                .collect(),
            spans: Vec::new(),
        }
    }

    /// For any stride. Each four lanes are adjacent, and lie anywhere.
    pub fn rows(self) -> Rows<'a> {
        let first = |lane| message(lane / 4, lane % 4 * self.block);
        let mut call = self.call(Body::Rows, Linear::STRIDE, *TREE_LEVELS.end(), first);
        call.arguments.push(Linear::start_of(Region::ToLastRows));
        Rows { call }
    }
}

pub fn mulx_groups(patch: Patch) -> Loop {
    let [out, powers] = [Region::Out, Region::Powers].map(Linear::start_of);
    let call = Call {
        arithmetic: &WORDS,
        entry: mulx::groups_1271 as *const () as usize as u64,
        patch,
        block: 15,
        arguments: vec![out, message(0, 0), powers, Linear::new(0)],
        powers: 5,
        pointers: Vec::new(),
        spans: Vec::new(),
    };
    Loop {
        call,
        turn_bytes: 225,
        addresses: vec![rows(message(0, 0), Linear::new(15), 15)],
        turn: Box::new(|reference, sum, group| reference.add_group(sum, 4, group)),
    }
}

fn all_vectors() -> impl Iterator<Item = Vectors<'static>> {
    let both_primes = |arithmetic| [15, 16].map(|block| Vectors { arithmetic, block, patch: UNCHANGED });
    LEVELS.map(|level| level.1).into_iter().flat_map(both_primes)
}

fn assert_trees_hold(inputs: Inputs) {
    for vectors in all_vectors() {
        let layouts: &[bool] = if vectors.block == 16 { &[false, true] } else { &[false] };
        for (level, &adjacent) in
            TREE_LEVELS.flat_map(|level| layouts.iter().map(move |layout| (level, layout)))
        {
            let case = format!("level {level}, adjacent: {adjacent}");
            assert_holds(
                vectors.check_tree(inputs, level, adjacent),
                vectors.arithmetic,
                vectors.block,
                &case,
            );
        }
    }
}

#[test]
fn trees_are_right_at_every_depth() {
    assert_trees_hold(Inputs::Any);
}

#[test]
fn trees_are_right_on_plain_values() {
    assert_trees_hold(Inputs::AllOnes);
    assert_trees_hold(Inputs::Random);
}

fn assert_rows_hold(arithmetic: &Arithmetic) {
    let most = (1 << TREE_LEVELS.end()) - 1;
    for block in [15, 16] {
        let kernel = Vectors { arithmetic, block, patch: UNCHANGED }.rows();
        assert_holds(kernel.check_up_to(most), arithmetic, block, "rows");
        for (count, inputs) in
            (1..=24).chain([most]).flat_map(|count| [(count, Inputs::AllOnes), (count, Inputs::Random)])
        {
            assert_holds(
                kernel.check(inputs, count),
                arithmetic,
                block,
                &format!("{count} rows, {inputs:?}"),
            );
        }
    }
}

#[test]
fn avx2_rows_are_right_at_every_count() {
    assert_rows_hold(&YMM);
}

#[test]
fn avx512f_rows_are_right_at_every_count() {
    assert_rows_hold(&ZMM26);
}

#[test]
fn avx512_rows_are_right_at_every_count() {
    assert_rows_hold(&ZMM);
}

#[test]
fn avx512_rows_in_four_lanes_are_right_at_every_count() {
    assert_rows_hold(&YMM44);
}

#[test]
fn groups_are_right_at_every_size_and_length() {
    for (vectors, level) in all_vectors().flat_map(|vectors| (2..=5).map(move |level| (vectors, level))) {
        assert_loop_holds(&vectors.groups(level), &format!("level {level}"));
    }
}

#[test]
fn horner_is_right_at_every_length() {
    all_vectors().for_each(|vectors| assert_loop_holds(&vectors.horner(), "Horner"));
}

#[test]
fn mulx_is_right_at_every_length() {
    assert_loop_holds(&mulx_groups(UNCHANGED), "groups");
}
