//! How the NEON kernels are called, as `neon_lanes.s` and its wrappers state it, and the tests that prove them.

use crate::kernel::TREE_LEVELS;
use crate::kernel::arch::lanes;
use crate::kernel::proof::call::{Arithmetic, Call};
use crate::kernel::proof::code::Patch;
use crate::kernel::proof::contracts::{Body, UNCHANGED, Vectors, assert_holds, assert_loop_holds};
use crate::kernel::proof::inputs::Inputs;
use crate::kernel::proof::linear::{Linear, Region};

const BELOW_2_27: u64 = (1 << 27) - 1;

const NEON: Arithmetic = Arithmetic {
    name: "NEON",
    features: &[],
    power_bits: [130, 130],
    limb_tables: true,
    places: &[0, 1, 2, 3],
    limb_step: 16,
    out_bytes: 80,
    radix: 26,
    limb_max: &[(9 << 26) - 1, BELOW_2_27, BELOW_2_27, BELOW_2_27, BELOW_2_27],
};

pub fn neon(block: usize, patch: Patch) -> Vectors {
    Vectors { arithmetic: &NEON, block, patch }
}

impl<'a> Vectors<'a> {
    /// A call without a count or spans. Lane `i` starts at `first(i)`.
    pub fn call(self, body: Body, stride: Linear, powers: u32, first: impl Fn(usize) -> Linear) -> Call<'a> {
        let entry = match body {
            Body::Tree { .. } => lanes::tree_body(self.block),
            Body::Groups { level } => lanes::groups_body(self.block, level),
            Body::Horner => lanes::horner_body(self.block),
            Body::Rows => unreachable!("NEON has no rows kernel"),
        };
        let [out, table] = [Region::Out, Region::Powers].map(Linear::start_of);
        Call {
            arithmetic: self.arithmetic,
            entry: entry as usize as u64,
            patch: self.patch,
            block: self.block,
            arguments: vec![out, stride, table, Linear::new(0), first(0), first(1), first(2), first(3)],
            powers,
            pointers: Vec::new(),
            spans: Vec::new(),
        }
    }
}

#[test]
fn trees_are_right_at_every_depth() {
    for (block, level) in TREE_LEVELS.flat_map(|level| [(15, level), (16, level)]) {
        for inputs in Inputs::ALL {
            let result = neon(block, UNCHANGED).check_tree(inputs, level, false);
            assert_holds(result, &NEON, block, &format!("level {level}, {inputs:?}"));
        }
    }
}

#[test]
fn groups_are_right_at_every_size_and_length() {
    for (block, level) in [(15, 4), (15, 5), (16, 2), (16, 3), (16, 4), (16, 5)] {
        assert_loop_holds(&neon(block, UNCHANGED).groups(level), &format!("level {level}"));
    }
}

#[test]
fn horner_is_right_at_every_length() {
    for block in [15, 16] {
        assert_loop_holds(&neon(block, UNCHANGED).horner(), "Horner");
    }
}
