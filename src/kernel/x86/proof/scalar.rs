//! What the instructions on general registers do.

use iced_x86::{ConditionCode, Instruction, Mnemonic, OpKind, Register};

use super::isa::STACK_POINTER as RSP;
use crate::kernel::proof::fault::{Fault, require};
use crate::kernel::proof::linear::Value;
use crate::kernel::proof::machine::{Flags, Machine, flag};
use crate::kernel::proof::word::Word;

fn holds(condition: ConditionCode, flags: Flags) -> Result<bool, Fault> {
    let is_set =
        |flag: Option<Word>| Ok(flag.and_then(|bit| bit.constant()).ok_or(Fault::SecretBranch)? == 1);
    Ok(match condition {
        ConditionCode::e => is_set(flags.zero)?,
        ConditionCode::ne => !is_set(flags.zero)?,
        ConditionCode::b => is_set(flags.carry)?,
        ConditionCode::ae => !is_set(flags.carry)?,
        ConditionCode::be => is_set(flags.carry)? || is_set(flags.zero)?,
        ConditionCode::a => !is_set(flags.carry)? && !is_set(flags.zero)?,
        _ => return Err(Fault::Unknown),
    })
}

/// In bits, that of the first operand.
fn width(instruction: &Instruction) -> u32 {
    match instruction.op0_kind() {
        OpKind::Register => 8 * instruction.op0_register().size() as u32,
        _ => 8 * instruction.memory_size().size() as u32,
    }
}

impl Machine<'_> {
    /// `before` holds the flags from before the instruction.
    pub fn scalar(&mut self, i: &Instruction, before: Flags) -> Result<(), Fault> {
        use Mnemonic::*;
        match i.mnemonic() {
            Nop => {}
            // It cannot fault, so it may point anywhere that does not depend on a secret.
            Prefetcht0 => drop(self.address(i)?),
            Mov => self.write(i, self.read(i, 1)?)?,
            Lea => self.write(i, self.address(i)?.into())?,
            Cmove | Cmovne | Cmovb | Cmovae | Cmova | Cmovbe => {
                let (old, new) = (self.read(i, 0)?, self.read(i, 1)?);
                self.write(i, if holds(i.condition_code(), before)? { new } else { old })?;
            }
            Jmp | Je | Jne | Jb | Jae | Ja | Jbe => {
                require(i.op0_kind() == OpKind::NearBranch64, Fault::Unknown)?;
                if i.mnemonic() == Jmp || holds(i.condition_code(), before)? {
                    self.state.ip = i.near_branch64();
                }
            }
            Push if i.stack_pointer_increment() == -8 => {
                let (value, rsp) = (self.read(i, 0)?, self.stack_pointer()?.plus(-8));
                self.state.general[RSP] = rsp.into();
                self.store(rsp, value)?;
            }
            Pop if i.stack_pointer_increment() == 8 => {
                let rsp = self.stack_pointer()?;
                let value = self.load(rsp, 8)?;
                self.state.general[RSP] = rsp.plus(8).into();
                self.write(i, value)?;
            }
            Add => self.state.flags.carry = self.add(i, Some(Word::ZERO))?,
            Adc => self.state.flags.carry = self.add(i, before.carry)?,
            Sub | Cmp => {
                let (difference, borrow) = self.subtract(i, self.read(i, 1)?)?;
                self.state.flags.carry = borrow;
                if i.mnemonic() == Sub {
                    self.write(i, difference)?;
                }
            }
            Dec => {
                let (difference, _) = self.subtract(i, Word::new(1).into())?;
                self.write(i, difference)?;
            }
            Mulx if width(i) == 64 => {
                let (a, b) = (self.register(Register::RDX)?.word()?, self.read(i, 2)?.word()?);
                let product = self.numbers.product(&a, &b);
                self.set_register(i.op1_register(), product.bits(0, 64).into())?;
                self.write(i, product.bits(64, 64).into())?;
            }
            Imul if i.op_count() == 2 && width(i) == 64 => {
                let (a, b) = (self.read(i, 0)?.word()?, self.read(i, 1)?.word()?);
                let product = self.numbers.product(&a, &b).within(64)?;
                self.write(i, product.into())?;
            }
            And if i.op0_register() == Register::RSP && self.constant(i, 1)? as i64 == -64 => {
                let rsp = self.stack_pointer()?;
                self.state.general[RSP] = self.state.memory.align_stack(rsp)?.into();
            }
            And | Test => {
                let result = self.read(i, 0)?.word()?.and(&self.read(i, 1)?.word()?)?;
                self.set_logic_flags(result);
                if i.mnemonic() == And {
                    self.write(i, result.into())?;
                }
            }
            Xor if i.op1_kind() == OpKind::Register && i.op0_register() == i.op1_register() => {
                self.set_logic_flags(Word::ZERO);
                self.write(i, Word::ZERO.into())?;
            }
            Shr => {
                let (word, count) = (self.read(i, 0)?.word()?, self.shift_count(i)?);
                let result = word.bits(count, 64);
                self.state.flags.carry = Some(word.bits(count - 1, 1));
                self.state.flags.zero = result.constant().and_then(|value| flag(value == 0));
                self.write(i, result.into())?;
            }
            Shl => self.write(i, self.read(i, 0)?.word()?.shifted_left(self.shift_count(i)?).into())?,
            Shrx => self.write(i, self.read(i, 1)?.word()?.bits(self.shift_count(i)?, 64).into())?,
            Shrd if width(i) == 64 => {
                let (low, high, count) =
                    (self.read(i, 0)?.word()?, self.read(i, 1)?.word()?, self.shift_count(i)?);
                self.write(i, low.bits(count, 64).join(&high.shifted_left(64 - count))?.into())?;
            }
            Btr if i.op1_kind() == OpKind::Immediate8 => {
                let (word, bit) = (self.read(i, 0)?.word()?, u32::from(i.immediate8()) % width(i));
                self.state.flags.carry = Some(word.bits(bit, 1));
                self.write(i, word.and(&Word::new(!(1 << bit)))?.into())?;
            }
            _ => return Err(Fault::Unknown),
        }
        Ok(())
    }

    pub fn read(&self, i: &Instruction, operand: u32) -> Result<Value, Fault> {
        match i.op_kind(operand) {
            OpKind::Register => self.register(i.op_register(operand)),
            OpKind::Memory => self.load(self.address(i)?, i.memory_size().size()),
            _ => Ok(Word::new(i.try_immediate(operand).map_err(|_| Fault::Unknown)?).into()),
        }
    }

    fn constant(&self, i: &Instruction, operand: u32) -> Result<u64, Fault> {
        self.read(i, operand)?.word()?.constant().ok_or(Fault::SecretAddress)
    }

    /// The last operand, which must be above 0 and below the width.
    fn shift_count(&self, i: &Instruction) -> Result<u32, Fault> {
        let count = self.constant(i, i.op_count() - 1)?;
        require((1..width(i).into()).contains(&count), Fault::Unknown)?;
        Ok(count as u32)
    }

    /// To the first operand.
    fn write(&mut self, i: &Instruction, value: Value) -> Result<(), Fault> {
        match i.op0_kind() {
            OpKind::Register => self.set_register(i.op0_register(), value),
            OpKind::Memory if width(i) == 64 => self.store(self.address(i)?, value),
            _ => Err(Fault::Unknown),
        }
    }

    fn set_logic_flags(&mut self, result: Word) {
        let zero = result.constant().and_then(|value| flag(value == 0));
        self.state.flags = Flags { carry: flag(false), zero };
    }

    /// Adds the second operand and `carry` to the first, and returns the carry out.
    fn add(&mut self, i: &Instruction, carry: Option<Word>) -> Result<Option<Word>, Fault> {
        let (carry, width) = (carry.ok_or(Fault::Unknown)?, width(i));
        match (self.read(i, 0)?, self.read(i, 1)?.truncated(width)?) {
            (Value::Word(a), Value::Word(b)) => {
                let sum = self.numbers.sum(&[&a, &b, &carry]);
                self.write(i, sum.bits(0, width).into())?;
                Ok(Some(sum.bits(width, 1)))
            }
            (a, b) => {
                require(carry == Word::ZERO, Fault::Unknown)?;
                self.write(i, a.linear()?.add_multiple(1, b.linear()?)?.into())?;
                Ok(None)
            }
        }
    }

    /// The first operand less `b`, and the borrow. Sets the zero flag.
    fn subtract(&mut self, i: &Instruction, b: Value) -> Result<(Value, Option<Word>), Fault> {
        let (a, b) = (self.read(i, 0)?, b.truncated(width(i))?);
        let (Ok(a), Ok(b)) = (a.linear(), b.linear()) else {
            // A comparison of secrets leaves flags that nothing can use.
            require(i.mnemonic() == Mnemonic::Cmp, Fault::Unknown)?;
            return Ok((a, None));
        };
        self.difference(a, b, width(i))
    }
}
