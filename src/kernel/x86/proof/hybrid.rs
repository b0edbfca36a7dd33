//! The contracts of the hybrid kernels, and the tests that prove them.

use iced_x86::CpuidFeature::{AVX, AVX2, BMI2};
use iced_x86::{Code, Instruction, Register};

use super::kernels::YMM;
use crate::kernel::arch::hybrid;
use crate::kernel::proof::call::{Arithmetic, Call};
use crate::kernel::proof::code::Patch;
use crate::kernel::proof::contracts::{UNCHANGED, assert_holds, assert_loop_holds, message, rows};
use crate::kernel::proof::fault::{Failure, Fault};
use crate::kernel::proof::induction::Loop;
use crate::kernel::proof::inputs::Inputs;
use crate::kernel::proof::linear::{Linear, Region};
use crate::kernel::proof::memory::Span;
use crate::kernel::proof::planting::{Check, found};
use crate::kernel::proof::reference::Reference;
use crate::kernel::{HYBRID_LEVELS, TREE_LEVELS};

const TREE: Arithmetic =
    Arithmetic { name: "hybrid", features: &[AVX, AVX2, BMI2], power_bits: [128, 130], ..YMM };
const GROUPS: Arithmetic = Arithmetic { power_bits: [126, 127], places: &[0, 2, 1, 3, 4, 5, 6, 7], ..TREE };

/// A call without spans.
fn call<'a>(
    arithmetic: &'a Arithmetic,
    entry: *const (),
    block: usize,
    count: i64,
    patch: Patch<'a>,
) -> Call<'a> {
    let [out, powers] = [Region::Out, Region::Powers].map(Linear::start_of);
    Call {
        arithmetic,
        entry: entry as usize as u64,
        patch,
        block,
        arguments: vec![out, message(0, 0), powers, Linear::new(count)],
        powers: *TREE_LEVELS.end(),
        pointers: Vec::new(),
        spans: Vec::new(),
    }
}

fn groups(patch: Patch) -> Loop {
    Loop {
        call: call(&GROUPS, hybrid::groups_1271 as *const (), 15, 0, patch),
        turn_bytes: 8 * 225,
        addresses: (0..8).map(|lane| rows(message(0, 225 * lane), Linear::new(15), 15)).collect(),
        turn: Box::new(|reference, sum, group| reference.add_group(sum, 7, group)),
    }
}

fn check_tree(inputs: Inputs, level: u32, patch: Patch) -> Result<(), Failure> {
    let count = (1 << level) - 1;
    let mut call = call(&TREE, hybrid::tree_1305 as *const (), 16, 1 << (level - 4), patch);
    call.spans = vec![(Region::Message(0), Span { strides: 0, bytes: 64 * count as i64 })];
    call.check(inputs, |lane| rows(message(0, 16 * lane), Linear::new(64), count), Reference::brw)
}

#[test]
fn groups_are_right_at_every_length() {
    assert_loop_holds(&groups(UNCHANGED), "groups");
}

#[test]
fn trees_are_right_at_every_depth() {
    let plain = [Inputs::AllOnes, Inputs::Random].map(|inputs| (inputs, *HYBRID_LEVELS.start()));
    for (inputs, level) in HYBRID_LEVELS.map(|level| (Inputs::Any, level)).chain(plain) {
        assert_holds(check_tree(inputs, level, UNCHANGED), &TREE, 16, &format!("level {level}, {inputs:?}"));
    }
}

/// The kernel takes trees from level 5, which are quick to check.
#[test]
fn faults_planted_in_the_scalar_leaves_are_found() {
    let tree: Check = |patch| check_tree(Inputs::Any, 5, patch);
    assert!(tree(UNCHANGED).is_ok());
    let is = |code| move |i: &Instruction| i.code() == code;
    let drop_carry = |i: &mut Instruction| i.set_code(Code::Add_rm64_imm8);
    assert_eq!(found(tree, is(Code::Adc_rm64_imm8), drop_carry), Some(Fault::WrongResult));
    let widen_factor = |i: &mut Instruction| i.set_op1_register(Register::R11);
    assert_eq!(found(tree, is(Code::Imul_r64_rm64), widen_factor), Some(Fault::Overflow));
}

#[test]
fn faults_planted_in_the_groups_are_found() {
    let check: Check = |patch| groups(patch).check_any_length();
    let drop_carry = |i: &mut Instruction| i.set_code(Code::Add_rm64_imm8);
    assert_eq!(found(check, |i| i.code() == Code::Adc_rm64_imm8, drop_carry), Some(Fault::WrongResult));
    // The last scalar lane ends with the turn.
    let read_on = |i: &mut Instruction| i.set_memory_displacement64(i.memory_displacement64() + 1);
    assert_eq!(found(check, |i| i.memory_base() == Register::RSI, read_on), Some(Fault::OutOfBounds));
}
