//! What the vector instructions do.

use iced_x86::{Instruction, Mnemonic, OpKind};

use crate::kernel::proof::elements::{ZERO, build, element, factor};
use crate::kernel::proof::fault::{Fault, require};
use crate::kernel::proof::machine::{Machine, Vector};
use crate::kernel::proof::word::Word;

/// A shift count. All from 64 up have the same effect.
fn count(word: Word) -> Result<u32, Fault> {
    Ok(word.constant().ok_or(Fault::SecretAddress)?.min(64) as u32)
}

/// How many words a register or memory operand has.
fn words(i: &Instruction, operand: u32) -> usize {
    match i.op_kind(operand) {
        OpKind::Register => i.op_register(operand).size() / 8,
        _ => i.memory_size().size() / 8,
    }
}

impl Machine<'_> {
    pub fn vector(&mut self, i: &Instruction) -> Result<(), Fault> {
        use Mnemonic::*;
        if i.mnemonic() == Vzeroupper {
            self.state.vectors[..16].iter_mut().for_each(|vector| vector[2..].fill(Word::ZERO));
            return Ok(());
        }
        let (a, b) = (self.source(i, 1)?, self.source(i, 2)?);
        let (n, immediate) = (words(i, 0), u32::from(i.immediate8()));
        let by_immediate = i.op2_kind() == OpKind::Immediate8;
        let dword = |vector: &Vector, k: usize| element(vector, 32, k);
        let result = match i.mnemonic() {
            Vmovdqu | Vmovdqu64 => a,
            Vmovdqa | Vmovdqa64 => {
                if i.op0_kind() == OpKind::Memory || i.op1_kind() == OpKind::Memory {
                    self.state.memory.check_alignment(self.address(i)?, 8 * n as i64)?;
                }
                a
            }
            Vmovq => build(1, 64, |_| Ok(a[0]))?,
            Vpbroadcastq => [a[0]; 8],
            Vbroadcasti128 => build(n, 64, |k| Ok(a[k % 2]))?,
            Vinserti128 | Vinserti32x4 => {
                let place = immediate as usize % (n / 2);
                build(n, 64, |k| Ok(if k / 2 == place { b[k % 2] } else { a[k] }))?
            }
            Vpunpcklqdq => build(n, 64, |k| Ok([&a, &b][k % 2][k & !1]))?,
            Vpunpckhqdq => build(n, 64, |k| Ok([&a, &b][k % 2][k | 1]))?,
            Vpblendd => build(n, 32, |k| Ok(dword([&a, &b][immediate as usize >> k & 1], k)))?,
            Vpshufb => build(n, 8, |k| {
                let choice = element(&b, 8, k).constant().ok_or(Fault::SecretAddress)? as usize;
                Ok(if choice < 128 { element(&a, 8, k & !15 | choice & 15) } else { Word::ZERO })
            })?,
            Vpxor | Vpxord if i.op2_kind() == OpKind::Register && i.op1_register() == i.op2_register() => {
                ZERO
            }
            Vpand | Vpandq => build(n, 64, |k| a[k].and(&b[k]))?,
            Vpor | Vporq => build(n, 64, |k| a[k].join(&b[k]))?,
            // The truth table of (first | second) & third.
            Vpternlogq if immediate == 0xa8 => {
                let first = self.source(i, 0)?;
                build(n, 64, |k| first[k].join(&a[k])?.and(&b[k]))?
            }
            Vpsrlq if by_immediate => build(n, 64, |k| Ok(a[k].bits(immediate, 64)))?,
            Vpsllq if by_immediate => build(n, 64, |k| Ok(a[k].shifted_left(immediate)))?,
            Vpsrlvd => build(n, 32, |k| Ok(dword(&a, k).bits(count(dword(&b, k))?, 32)))?,
            Vpshrdq => {
                let count = immediate % 64;
                build(n, 64, |k| a[k].bits(count, 64).join(&b[k].shifted_left(64 - count)))?
            }
            Vpaddq => build(n, 64, |k| self.numbers.sum(&[&a[k], &b[k]]).within(64))?,
            Vpaddd => build(n, 32, |k| self.numbers.sum(&[&dword(&a, k), &dword(&b, k)]).within(32))?,
            Vpmuludq => {
                build(n, 64, |k| self.numbers.product(&factor(&a[k], 32)?, &factor(&b[k], 32)?).within(64))?
            }
            Vpmadd52luq | Vpmadd52huq => {
                let (sum, from) = (self.source(i, 0)?, if i.mnemonic() == Vpmadd52luq { 0 } else { 52 });
                build(n, 64, |k| {
                    let product = self.numbers.shared_product(factor(&a[k], 52)?, factor(&b[k], 52)?);
                    self.numbers.sum(&[&sum[k], &product.bits(from, 52)]).within(64)
                })?
            }
            _ => return Err(Fault::Unknown),
        };
        self.write_vector(i, &result[..n])
    }

    /// An operand as a vector, which is 0 if the operand is an immediate or absent.
    fn source(&self, i: &Instruction, operand: u32) -> Result<Vector, Fault> {
        if operand >= i.op_count() {
            return Ok(ZERO);
        }
        match i.op_kind(operand) {
            OpKind::Register if i.op_register(operand).is_vector_register() => {
                Ok(self.state.vectors[i.op_register(operand).number()])
            }
            OpKind::Immediate8 => Ok(ZERO),
            OpKind::Memory if i.is_broadcast() => {
                require(words(i, operand) == 1, Fault::Unknown)?;
                Ok([self.read(i, operand)?.word()?; 8])
            }
            OpKind::Memory if words(i, operand) > 1 => {
                let address = self.address(i)?;
                build(words(i, operand), 64, |k| self.load(address.plus(8 * k as i64), 8)?.word())
            }
            _ => build(1, 64, |_| self.read(i, operand)?.word()),
        }
    }

    /// To the first operand. The rest of a register is cleared.
    fn write_vector(&mut self, i: &Instruction, result: &[Word]) -> Result<(), Fault> {
        if i.op0_kind() == OpKind::Memory && !result.is_empty() {
            let address = self.address(i)?;
            return (0..).zip(result).try_for_each(|(k, &word)| self.store(address.plus(8 * k), word.into()));
        }
        require(i.op0_register().is_vector_register(), Fault::Unknown)?;
        let (low, high) = self.state.vectors[i.op0_register().number()].split_at_mut(result.len());
        low.copy_from_slice(result);
        high.fill(Word::ZERO);
        Ok(())
    }
}
