//! Faults that the checker must find. Each is planted in a real kernel, as it is decoded.

use yaxpeax_arm::armv8::a64::Opcode::{self, *};
use yaxpeax_arm::armv8::a64::Operand::{self, *};
use yaxpeax_arm::armv8::a64::SIMDSizeCode::{D, Q, S};

use super::isa::Instruction;
use super::kernels::neon;
use crate::kernel::TREE_LEVELS;
use crate::kernel::proof::contracts::UNCHANGED;
use crate::kernel::proof::fault::Fault;
use crate::kernel::proof::inputs::Inputs;
use crate::kernel::proof::planting::{Check, found, found_in_each};

const TREE: Check = |patch| neon(15, patch).check_tree(Inputs::Any, 4, false);
const GROUPS: Check = |patch| neon(16, patch).groups(2).check_any_length();

const NOP: u32 = 0xd503_201f;

fn has(opcode: Opcode, operand: Operand) -> impl Fn(&Instruction) -> bool {
    move |i| i.opcode == opcode && i.operands.contains(&operand)
}

fn set(place: usize, operand: Operand) -> impl Fn(&mut Instruction) {
    move |i| i.operands[place] = operand
}

fn replace_with(encoding: u32) -> impl Fn(&mut Instruction) {
    move |i| *i = Instruction::from_bytes(i.ip(), &encoding.to_le_bytes())
}

#[test]
fn each_dropped_carry_is_found() {
    let is_carry = |i: &Instruction| has(USRA, Immediate(26))(i) || i.opcode == MLA;
    for check in [TREE, GROUPS] {
        let faults = found_in_each(check, is_carry, replace_with(NOP));
        assert!(faults.iter().all(|&fault| fault == Some(Fault::WrongResult)), "{faults:?}");
    }
}

#[test]
fn limbs_that_outgrow_their_bounds_are_found() {
    // The mask is then 2^31 − 1.
    assert_eq!(
        found(GROUPS, has(MVNI, ImmShift(0xfc, 24)), set(1, ImmShift(0x80, 24))),
        Some(Fault::Overflow)
    );
    // The fourth limb, which is at its bound, is then added to the fifth.
    let limb = |n| SIMDRegisterElements(Q, n, S);
    assert_eq!(found(TREE, has(ADD, limb(28)), set(2, limb(13))), Some(Fault::OutputTooLarge));
    // The sum of a limb and 32 times it is then 33 bits long.
    assert_eq!(found(GROUPS, has(SHL, Immediate(2)), set(2, Immediate(5))), Some(Fault::Overflow));
}

#[test]
fn a_tree_one_level_too_deep_is_found() {
    let failure = neon(16, UNCHANGED).check_tree(Inputs::Any, TREE_LEVELS.end() + 1, false).unwrap_err();
    assert_eq!(failure.fault, Fault::OutOfBounds);
}

#[test]
fn a_byte_of_the_next_block_is_found() {
    assert_eq!(found(TREE, has(BIC, ImmShift(0xff, 24)), replace_with(NOP)), Some(Fault::WrongResult));
    assert_eq!(found(TREE, has(ADD, Immediate(7)), set(2, Immediate(8))), Some(Fault::OutOfBounds));
}

/// A single turn is right here, so only the induction can find it.
#[test]
fn a_wrong_step_between_turns_is_found() {
    assert_eq!(found(GROUPS, has(ADD, Immediate(144)), set(2, Immediate(145))), Some(Fault::OutOfBounds));
    let reads_x16 = |i: &Instruction| matches!(i.operands[1], RegPreIndex(2, 512.., _));
    let reads_x8 = |i: &mut Instruction| {
        if let RegPreIndex(_, offset, _) = &mut i.operands[1] {
            *offset -= 128;
        }
    };
    assert_eq!(found(GROUPS, reads_x16, reads_x8), Some(Fault::WrongResult));
}

#[test]
fn a_branch_or_an_address_from_a_secret_is_found() {
    let (fmov_x11_d0, fmov_x9_d0) = (0x9e66_000b, 0x9e66_0009);
    let copies_count = |i: &Instruction| matches!((i.opcode, i.operands[2]), (ORR, RegShift(.., 3)));
    assert_eq!(found(TREE, copies_count, replace_with(fmov_x11_d0)), Some(Fault::SecretBranch));
    assert_eq!(found(TREE, has(ADD, Immediate(7)), replace_with(fmov_x9_d0)), Some(Fault::SecretAddress));
}

#[test]
fn a_secret_left_behind_is_found() {
    assert_eq!(found(TREE, has(MOVI, SIMDRegister(D, 28)), replace_with(NOP)), Some(Fault::NotWiped));
    assert_eq!(
        found(TREE, has(STP, RegPostIndex(10, 32)), set(2, RegPostIndex(10, 64))),
        Some(Fault::NotWiped)
    );
}

#[test]
fn a_breach_of_the_convention_is_found() {
    let restores_d14 = has(LDR, SIMDRegister(D, 14));
    assert_eq!(found(TREE, restores_d14, set(1, RegPreIndex(31, 24, false))), Some(Fault::NotRestored));
    // mov x18, #0 and mov x30, #0
    for encoding in [0xd280_0012, 0xd280_001e] {
        assert_eq!(
            found(TREE, has(MOVI, SIMDRegister(D, 28)), replace_with(encoding)),
            Some(Fault::NotRestored)
        );
    }
    assert_eq!(found(TREE, has(SUB, Immediate(2816)), set(2, Immediate(2824))), Some(Fault::Misaligned));
    assert_eq!(
        found(TREE, has(STR, SIMDRegister(Q, 0)), set(1, RegPreIndex(31, -16, false))),
        Some(Fault::OutOfBounds)
    );
}

#[test]
fn an_unknown_instruction_is_refused() {
    let (mul, add_8h, add_w9, ldr_scaled, invalid) =
        (0x4ea0_9c00, 0x4e60_8400, 0x1100_0529, 0x3ce8_7890, u32::MAX);
    for encoding in [mul, add_8h, add_w9, ldr_scaled, invalid] {
        assert_eq!(found(TREE, has(ADD, Immediate(7)), replace_with(encoding)), Some(Fault::Unknown));
    }
}
