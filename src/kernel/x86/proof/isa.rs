//! What the checker must know of x86-64: its registers, its convention, and how to take a step.

use iced_x86::{Code, Decoder, DecoderError, DecoderOptions, EncodingKind, Register, RflagsBits};
pub use iced_x86::{CpuidFeature as Feature, Instruction};

use crate::kernel::proof::code::program_bytes;
use crate::kernel::proof::fault::{Fault, require};
use crate::kernel::proof::linear::{Linear, Value};
use crate::kernel::proof::machine::{Flags, Machine};
use crate::kernel::proof::word::Word;

/// rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, and r8 to r15.
pub const GENERAL_REGISTERS: usize = 16;
pub const STACK_POINTER: usize = 4;
pub const VECTOR_WORDS: usize = 8;
/// The room that a limb has in a vector, and in the output.
pub const LIMB_BITS: u32 = 64;
/// rdi, rsi, rdx, rcx, r8 and r9.
pub const ARGUMENTS: [usize; 6] = [7, 6, 2, 1, 8, 9];
/// rbx, rsp, rbp and r12 to r15.
pub const CALLEE_SAVED: [usize; 7] = [3, STACK_POINTER, 5, 12, 13, 14, 15];
/// The vector registers whose first word a function must keep.
pub const CALLEE_SAVED_VECTORS: std::ops::Range<usize> = 0..0;
/// The longest jump before a kernel's outer loop, in bytes.
pub const SET_UP_JUMP: u64 = 0;
/// The longest instruction.
const LONGEST: u64 = 15;

pub fn decode(address: u64) -> Instruction {
    // The next page is touched only if the instruction runs into it.
    let mut len = (4096 - address % 4096).min(LONGEST);
    loop {
        let mut decoder =
            Decoder::with_ip(64, program_bytes(address, len as usize), address, DecoderOptions::NONE);
        let instruction = decoder.decode();
        if decoder.last_error() != DecoderError::NoMoreBytes || len == LONGEST {
            return instruction;
        }
        len = LONGEST;
    }
}

pub fn check_allowed(instruction: &Instruction, features: &[Feature]) -> Result<(), Fault> {
    use Feature::{CMOV, INTEL186, INTEL386, INTEL8086, MULTIBYTENOP, SSE, X64};
    let modified = instruction.op_mask() != Register::None
        || matches!(instruction.segment_prefix(), Register::FS | Register::GS)
        || instruction.has_lock_prefix()
        || instruction.has_rep_prefix()
        || instruction.has_repne_prefix();
    require(!modified, Fault::Unknown)?;
    let baseline = [INTEL8086, INTEL186, INTEL386, X64, CMOV, SSE, MULTIBYTENOP];
    let proved = |feature| baseline.contains(feature) || features.contains(feature);
    require(instruction.cpuid_features().iter().all(proved), Fault::MissingFeature)
}

pub fn is_return(instruction: &Instruction) -> bool {
    instruction.code() == Code::Retnq
}

impl Machine<'_> {
    pub fn step(&mut self, instruction: &Instruction) -> Result<(), Fault> {
        // Whatever flag the instruction may change is forgotten, unless its arm sets it.
        let before = self.state.flags;
        let changed = instruction.rflags_modified();
        let keep = |flag: Option<Word>, bit: u32| flag.filter(|_| changed & bit == 0);
        self.state.flags =
            Flags { carry: keep(before.carry, RflagsBits::CF), zero: keep(before.zero, RflagsBits::ZF) };
        if instruction.encoding() == EncodingKind::Legacy || instruction.cpuid_features() == [Feature::BMI2] {
            self.scalar(instruction, before)
        } else {
            self.vector(instruction)
        }
    }

    /// A general register, or its low end.
    pub fn register(&self, register: Register) -> Result<Value, Fault> {
        self.state.general[general_index(register)?].truncated(8 * register.size() as u32)
    }

    pub fn set_register(&mut self, register: Register, value: Value) -> Result<(), Fault> {
        // A narrower write would keep the upper bits.
        require(register.size() >= 4, Fault::Unknown)?;
        self.state.general[general_index(register)?] = value.truncated(8 * register.size() as u32)?;
        Ok(())
    }

    /// That of the instruction's memory operand.
    pub fn address(&self, instruction: &Instruction) -> Result<Linear, Fault> {
        let displacement = instruction.memory_displacement64() as i64;
        let scale = instruction.memory_index_scale().into();
        let mut address = Linear::new(displacement);
        for (factor, register) in [(1, instruction.memory_base()), (scale, instruction.memory_index())] {
            if register != Register::None {
                require(register.is_gpr64(), Fault::Unknown)?;
                address = address.add_multiple(factor, self.register(register)?.linear()?)?;
            }
        }
        Ok(address)
    }
}

fn general_index(register: Register) -> Result<usize, Fault> {
    require(register.is_gpr() && !(Register::AH..=Register::BH).contains(&register), Fault::Unknown)?;
    Ok(register.full_register().number())
}
