//! Faults that the checker must find. Each is planted in a real kernel, as it is decoded.

use iced_x86::{Code, Decoder, DecoderOptions, Instruction, Mnemonic, OpKind, Register};

use super::kernels::{LEVELS, YMM, ZMM, ZMM26, mulx_groups};
use crate::kernel::TREE_LEVELS;
use crate::kernel::proof::contracts::{UNCHANGED, Vectors};
use crate::kernel::proof::fault::Fault;
use crate::kernel::proof::inputs::Inputs;
use crate::kernel::proof::planting::{Check, found, found_in_each};

const AVX2: Check = |patch| Vectors { arithmetic: &YMM, block: 16, patch }.groups(3).check_any_length();
const AVX512F: Check = |patch| Vectors { arithmetic: &ZMM26, block: 15, patch }.groups(3).check_any_length();
const AVX512: Check = |patch| Vectors { arithmetic: &ZMM, block: 15, patch }.groups(3).check_any_length();
const MULX: Check = |patch| mulx_groups(patch).check_any_length();

fn is(mnemonic: Mnemonic) -> impl Fn(&Instruction) -> bool {
    move |i| i.mnemonic() == mnemonic
}

fn has_immediate(i: &Instruction, value: u64) -> bool {
    (0..i.op_count()).any(|operand| i.try_immediate(operand).is_ok_and(|immediate| immediate == value))
}

fn replace_with(bytes: &[u8]) -> impl Fn(&mut Instruction) {
    move |i| {
        let next = i.next_ip();
        *i = Decoder::new(64, bytes, DecoderOptions::NONE).decode();
        i.set_next_ip(next);
    }
}

const NOP: &[u8] = &[0x90];

#[test]
fn each_dropped_vector_carry_is_found() {
    for (check, radix) in [(AVX2, 26), (AVX512, 44)] {
        let is_carry = |i: &Instruction| i.mnemonic() == Mnemonic::Vpsrlq && has_immediate(i, radix);
        let faults = found_in_each(check, is_carry, |i| i.set_immediate8(64));
        assert!(faults.iter().all(|&fault| fault == Some(Fault::WrongResult)), "{faults:?}");
    }
}

/// Some of these carries come once in 2^64 inputs, so that no plain value shows their loss.
#[test]
fn each_dropped_scalar_carry_is_found() {
    let adds_only_carry = |i: &Instruction| i.mnemonic() == Mnemonic::Adc && has_immediate(i, 0);
    let faults = found_in_each(MULX, adds_only_carry, replace_with(NOP));
    assert!(faults.iter().all(|&fault| fault == Some(Fault::WrongResult)), "{faults:?}");
}

#[test]
fn a_wider_mask_is_found() {
    let wider = |i: &mut Instruction| i.set_immediate_u64(1, i.immediate(1) << 1 | 1);
    for (check, mask) in [(AVX2, (1 << 26) - 1), (AVX512, (1 << 44) - 1)] {
        let fault = found(check, |i| has_immediate(i, mask), wider);
        assert!(matches!(fault, Some(Fault::Overflow | Fault::OutputTooLarge)), "{fault:?}");
    }
}

#[test]
fn a_shuffle_that_keeps_the_byte_of_a_neighbour_is_found() {
    let is_pattern = |i: &Instruction| has_immediate(i, 0x8080_8080_8080_0e0d);
    let wider = |i: &mut Instruction| i.set_immediate_u64(1, 0x8080_8080_800f_0e0d);
    assert_eq!(found(AVX512F, is_pattern, wider), Some(Fault::WrongResult));
}

#[test]
fn limbs_that_outgrow_a_multiplier_are_found() {
    for (check, radix) in [(AVX2, 26), (AVX512, 44)] {
        let is_carry = |i: &Instruction| i.mnemonic() == Mnemonic::Vpsrlq && has_immediate(i, radix);
        assert_eq!(found(check, is_carry, |i| i.set_immediate8(0)), Some(Fault::Overflow));
    }
}

#[test]
fn a_column_that_outgrows_its_lane_is_found() {
    let is_scaling = |i: &Instruction| i.mnemonic() == Mnemonic::Vpsllq && has_immediate(i, 8);
    let in_place = |i: &Instruction| is_scaling(i) && i.op0_register() == i.op1_register();
    assert_eq!(found(AVX512, in_place, |i| i.set_immediate8(40)), Some(Fault::Overflow));
}

#[test]
fn a_tree_one_level_too_deep_is_found() {
    for (_, arithmetic) in LEVELS {
        let vectors = Vectors { arithmetic, block: 16, patch: UNCHANGED };
        let failure = vectors.check_tree(Inputs::Any, TREE_LEVELS.end() + 1, true).unwrap_err();
        assert_eq!(failure.fault, Fault::OutOfBounds);
    }
}

#[test]
fn rows_that_are_read_in_the_wrong_place_are_found() {
    let rows: Check = |patch| Vectors { arithmetic: &ZMM, block: 15, patch }.rows().check_up_to(40);
    // Only the counts that are multiples of four need the move.
    assert_eq!(found(rows, is(Mnemonic::Cmovae), replace_with(NOP)), Some(Fault::OutOfBounds));
    // Only counts from 16 up add a product that waited in the second slot.
    let next_slot = |i: &Instruction| i.mnemonic() == Mnemonic::Add && has_immediate(i, 128);
    assert!(!found_in_each(rows, next_slot, replace_with(NOP)).contains(&None));
}

#[test]
fn a_branch_on_key_or_message_is_found() {
    // cmp qword ptr [r8], 0 and cmp qword ptr [rdx], 0
    for compare in [[0x49, 0x83, 0x38, 0], [0x48, 0x83, 0x3a, 0]] {
        for check in [AVX2, AVX512] {
            assert_eq!(found(check, is(Mnemonic::Dec), replace_with(&compare)), Some(Fault::SecretBranch));
        }
    }
    // The loop's branch then sees the flags of the last sum.
    let moves_on = |i: &Instruction| i.mnemonic() == Mnemonic::Dec || has_immediate(i, 225);
    assert_eq!(found(MULX, moves_on, replace_with(NOP)), Some(Fault::SecretBranch));
}

#[test]
fn an_address_from_the_message_is_found() {
    let add_rax_from_r8 = [0x49, 0x03, 0x00];
    let steps = |i: &Instruction| i.mnemonic() == Mnemonic::Add && i.op0_register() == Register::RAX;
    assert_eq!(found(AVX2, steps, replace_with(&add_rax_from_r8)), Some(Fault::SecretAddress));
}

#[test]
fn a_read_one_byte_outside_is_found() {
    for distance in [-1, 1] {
        let shift = |i: &mut Instruction| {
            i.set_memory_displacement64(i.memory_displacement64().wrapping_add_signed(distance))
        };
        assert_eq!(found(MULX, |i| i.memory_base() == Register::RSI, shift), Some(Fault::OutOfBounds));
        assert_eq!(found(AVX512, |i| i.memory_index() == Register::RAX, shift), Some(Fault::OutOfBounds));
    }
}

/// A single turn is right here, so only the induction can find it.
#[test]
fn a_wrong_step_between_turns_is_found() {
    assert_eq!(
        found(MULX, |i| has_immediate(i, 225), |i| i.set_immediate_u64(1, 226)),
        Some(Fault::OutOfBounds)
    );
    let reads_x16 = |i: &Instruction| i.memory_base() == Register::RSP && i.memory_displacement64() == 64;
    let loads_x16 = |i: &Instruction| reads_x16(i) && i.op1_kind() == OpKind::Memory;
    assert_eq!(found(MULX, loads_x16, |i| i.set_memory_displacement64(48)), Some(Fault::WrongResult));
}

#[test]
fn a_secret_left_behind_is_found() {
    assert_eq!(found(AVX512, is(Mnemonic::Vpxord), replace_with(NOP)), Some(Fault::NotWiped));
    let wipes_stack = |i: &Instruction| {
        i.code() == Code::Mov_rm64_r64 && i.memory_base() == Register::RSP && i.memory_displacement64() == 0
    };
    assert_eq!(found(MULX, wipes_stack, replace_with(NOP)), Some(Fault::NotWiped));
}

#[test]
fn a_register_that_is_not_restored_is_found() {
    let pops_rbx = |i: &Instruction| i.mnemonic() == Mnemonic::Pop && i.op0_register() == Register::RBX;
    assert_eq!(found(AVX2, pops_rbx, |i| i.set_op0_register(Register::RAX)), Some(Fault::NotRestored));
}

#[test]
fn an_unknown_or_unproved_instruction_is_refused() {
    let (vpmulld, neg_rax) = ([0xc4, 0xe2, 0x7d, 0x40, 0xc0], [0x48, 0xf7, 0xd8]);
    let (vpaddq_zmm, masked_vpaddq) =
        ([0x62, 0xf1, 0xfd, 0x48, 0xd4, 0xc0], [0x62, 0xf1, 0xfd, 0x49, 0xd4, 0xc0]);
    let planted = |check, bytes: &[u8]| found(check, is(Mnemonic::Prefetcht0), replace_with(bytes));
    assert_eq!(planted(AVX2, &vpmulld), Some(Fault::Unknown));
    assert_eq!(planted(MULX, &neg_rax), Some(Fault::Unknown));
    assert_eq!(planted(AVX512, &masked_vpaddq), Some(Fault::Unknown));
    assert_eq!(planted(AVX2, &vpaddq_zmm), Some(Fault::MissingFeature));
    let vpmadd52luq = [0x62, 0xf2, 0xfd, 0x48, 0xb4, 0xc0];
    assert_eq!(planted(AVX512F, &vpmadd52luq), Some(Fault::MissingFeature));
    assert_eq!(found(AVX512F, is(Mnemonic::Vpternlogq), |i| i.set_immediate8(0xea)), Some(Fault::Unknown));
}
