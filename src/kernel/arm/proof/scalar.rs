//! What branches, loads, stores and the instructions on single words do.

use yaxpeax_arm::armv8::a64::Operand::{self, *};
use yaxpeax_arm::armv8::a64::SIMDSizeCode::{D, Q, S};
use yaxpeax_arm::armv8::a64::{Opcode, ShiftStyle, SizeCode::X};

use super::isa::{Instruction, STACK_POINTER};
use crate::kernel::proof::elements::ZERO;
use crate::kernel::proof::fault::{Fault, require};
use crate::kernel::proof::linear::{Linear, Value};
use crate::kernel::proof::machine::Machine;
use crate::kernel::proof::word::Word;

const XZR: Operand = Register(X, 31);
/// Apple and Windows reserve it, and may read it at any time.
const PLATFORM_REGISTER: u16 = 18;

impl Machine<'_> {
    pub fn scalar(&mut self, i: &Instruction) -> Result<(), Fault> {
        use Opcode::*;
        let linear = |operand| self.read(operand)?.linear();
        let constant = |operand| self.read(operand)?.word()?.constant().ok_or(Fault::SecretAddress);
        let result = match (i.opcode, i.operands) {
            // nop
            (HINT, [ControlReg(0), Immediate(0), ..]) => return Ok(()),
            (B, [target, ..]) => return self.branch_if(i, target, Some(Word::ZERO), 0),
            // b.eq and b.ne
            (Bcc(not @ (0 | 1)), [target, ..]) => {
                return self.branch_if(i, target, self.state.flags.zero, (1 - not).into());
            }
            (TBZ | TBNZ, [Register(_, n), Imm16(bit), target, _]) => {
                let bit = self.read(Register(X, n))?.word()?.bits(bit.into(), 1);
                return self.branch_if(i, target, Some(bit), (i.opcode == TBNZ).into());
            }
            (LDR | STR, [one, memory, ..]) => return self.transfer(i.opcode == LDR, &[one], memory),
            (LDP | STP, [one, other, memory, _]) if one != other || i.opcode == STP => {
                return self.transfer(i.opcode == LDP, &[one, other], memory);
            }
            (MOVZ | MOVI | FMOV | INS, [_, from, ..]) | (ORR, [_, XZR, from, _]) => self.read(from)?,
            (MOVK, [to, ImmShift(bits, at), ..]) => {
                Word::new(constant(to)? & !(0xffff << at) | u64::from(bits) << at).into()
            }
            (RBIT, [_, a, ..]) => Word::new(constant(a)?.reverse_bits()).into(),
            (CLZ, [_, a, ..]) => Word::new(constant(a)?.leading_zeros().into()).into(),
            // lsr
            (UBFM, [_, a, Immediate(count), Immediate(63)]) => self.read(a)?.word()?.bits(count, 64).into(),
            (ADD, [_, a, b, _]) => linear(a)?.add_multiple(1, linear(b)?)?.into(),
            (SUB, [_, a, b, _]) => linear(a)?.add_multiple(-1, linear(b)?)?.into(),
            // It is the only one here that changes the flags.
            (SUBS, [_, a, b, _]) => self.difference(linear(a)?, linear(b)?, 64)?.0,
            _ => return Err(Fault::Unknown),
        };
        self.write(i.operands[0], result)
    }

    /// Branches if `bit` is `when`.
    fn branch_if(
        &mut self,
        i: &Instruction,
        target: Operand,
        bit: Option<Word>,
        when: u64,
    ) -> Result<(), Fault> {
        let PCOffset(offset) = target else { return Err(Fault::Unknown) };
        if bit.and_then(|bit| bit.constant()).ok_or(Fault::SecretBranch)? == when {
            self.state.ip = i.ip().wrapping_add_signed(offset);
        }
        Ok(())
    }

    fn read(&self, operand: Operand) -> Result<Value, Fault> {
        Ok(match operand {
            XZR => Word::ZERO.into(),
            Register(X, n) | RegisterOrSP(X, n) => self.state.general[usize::from(n)],
            RegShift(ShiftStyle::LSL, shift, X, n) => {
                Linear::new(0).add_multiple(1 << shift, self.read(Register(X, n))?.linear()?)?.into()
            }
            SIMDRegister(D, n) => self.state.vectors[usize::from(n)][0].into(),
            Immediate(value) => Word::new(value.into()).into(),
            Imm64(value) => Word::new(value).into(),
            ImmShift(value, shift) => Word::new(u64::from(value) << shift).into(),
            _ => return Err(Fault::Unknown),
        })
    }

    fn write(&mut self, operand: Operand, value: Value) -> Result<(), Fault> {
        match operand {
            XZR => {}
            Register(X, n) | RegisterOrSP(X, n) => {
                require(n != PLATFORM_REGISTER, Fault::NotRestored)?;
                self.state.general[usize::from(n)] = value;
            }
            SIMDRegister(D, n) => self.state.vectors[usize::from(n)] = [value.word()?, Word::ZERO],
            SIMDRegisterElementsLane(_, n, D, lane) => {
                self.state.vectors[usize::from(n)][usize::from(lane)] = value.word()?;
            }
            _ => return Err(Fault::Unknown),
        }
        Ok(())
    }

    /// Loads or stores vector registers, which lie one after the other in memory.
    fn transfer(&mut self, loads: bool, registers: &[Operand], memory: Operand) -> Result<(), Fault> {
        // What is added to the base for the address, and what is added to it for good.
        let (base, offset, step) = match memory {
            RegPreIndex(base, offset, keeps) => {
                (base, Linear::new(offset.into()), if keeps { offset } else { 0 })
            }
            RegPostIndex(base, step) => (base, Linear::new(0), step),
            RegRegOffset(base, n, X, ShiftStyle::LSL, 0) => (base, self.read(Register(X, n))?.linear()?, 0),
            _ => return Err(Fault::Unknown),
        };
        let start = self.read(RegisterOrSP(X, base))?.linear()?;
        require(usize::from(base) != STACK_POINTER || start.offset % 16 == 0, Fault::Misaligned)?;
        // The access is checked against the lower of the stack pointers before and after it.
        self.write(RegisterOrSP(X, base), start.plus(step.min(0).into()).into())?;
        let mut address = start.add_multiple(1, offset)?;
        for &register in registers {
            let (n, words, bytes) = match register {
                SIMDRegister(Q, n) => (usize::from(n), 2, 8),
                SIMDRegister(D, n) => (usize::from(n), 1, 8),
                SIMDRegister(S, n) if loads => (usize::from(n), 1, 4),
                _ => return Err(Fault::Unknown),
            };
            if loads {
                self.state.vectors[n] = ZERO;
            }
            for k in 0..words {
                if loads {
                    self.state.vectors[n][k] = self.load(address, bytes)?.word()?;
                } else {
                    self.store(address, self.state.vectors[n][k].into())?;
                }
                address = address.plus(bytes as i64);
            }
        }
        self.write(RegisterOrSP(X, base), start.plus(step.into()).into())
    }
}
