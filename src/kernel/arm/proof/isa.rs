//! What the checker must know of 64-bit Arm: its registers, its convention, and how to take a step.

use std::ops::Range;

use yaxpeax_arch::{Decoder, U8Reader};
use yaxpeax_arm::armv8::a64::{InstDecoder, Opcode, Operand, SizeCode};

use crate::kernel::proof::code::program_bytes;
use crate::kernel::proof::fault::Fault;
use crate::kernel::proof::machine::Machine;

/// x0 to x30, and sp.
pub const GENERAL_REGISTERS: usize = 32;
pub const STACK_POINTER: usize = 31;
pub const VECTOR_WORDS: usize = 2;
/// The room that a limb has in a vector, and in the output.
pub const LIMB_BITS: u32 = 32;
pub const ARGUMENTS: [usize; 8] = [0, 1, 2, 3, 4, 5, 6, 7];
/// x30 holds the return address.
pub const CALLEE_SAVED: [usize; 13] = [19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, STACK_POINTER];
/// The vector registers whose first word a function must keep.
pub const CALLEE_SAVED_VECTORS: Range<usize> = 8..16;
/// The longest jump before a kernel's outer loop, in bytes. A short loop sets up the frame.
pub const SET_UP_JUMP: u64 = 128;

/// The checker knows only instructions that every processor with NEON has.
pub enum Feature {}

#[derive(Clone, Copy)]
pub struct Instruction {
    address: u64,
    pub opcode: Opcode,
    pub operands: [Operand; 4],
}

impl Instruction {
    pub fn ip(&self) -> u64 {
        self.address
    }

    pub fn next_ip(&self) -> u64 {
        self.address + 4
    }

    pub fn mnemonic(&self) -> Opcode {
        self.opcode
    }

    pub fn from_bytes(address: u64, bytes: &[u8]) -> Self {
        let decoded = InstDecoder::default().decode(&mut U8Reader::new(bytes)).unwrap_or_default();
        Self { address, opcode: decoded.opcode, operands: decoded.operands }
    }
}

pub fn decode(address: u64) -> Instruction {
    Instruction::from_bytes(address, program_bytes(address, 4))
}

pub fn check_allowed(_: &Instruction, _: &[Feature]) -> Result<(), Fault> {
    Ok(())
}

pub fn is_return(instruction: &Instruction) -> bool {
    instruction.opcode == Opcode::RET && instruction.operands[0] == Operand::Register(SizeCode::X, 30)
}

impl Machine<'_> {
    pub fn step(&mut self, instruction: &Instruction) -> Result<(), Fault> {
        match instruction.operands[0] {
            Operand::SIMDRegisterElements(..) => self.vector(instruction),
            _ => self.scalar(instruction),
        }
    }
}
