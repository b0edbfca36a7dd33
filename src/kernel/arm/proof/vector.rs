//! What the instructions on the elements of a vector do.

use yaxpeax_arm::armv8::a64::Opcode;
use yaxpeax_arm::armv8::a64::Operand::{self, *};
use yaxpeax_arm::armv8::a64::SIMDSizeCode::{B, D, Q, S};

use super::isa::{Instruction, VECTOR_WORDS};
use crate::kernel::proof::elements::{build, element};
use crate::kernel::proof::fault::Fault;
use crate::kernel::proof::machine::{Machine, Vector};
use crate::kernel::proof::word::{Word, ones};

/// What `operand` gives to element `k` of a result whose elements have `bits` bits.
fn source(vectors: &[Vector], operand: Operand, bits: u32, k: usize) -> Result<Word, Fault> {
    let of = |n: u16, bits, k| Ok(element(&vectors[usize::from(n)], bits, k));
    match operand {
        // A widening instruction reads one half of a register: the upper, if it names all of it.
        SIMDRegisterElements(half, n, S) if bits == 64 => of(n, 32, if half == Q { k + 2 } else { k }),
        SIMDRegisterElements(Q, n, B | S | D) => of(n, bits, k),
        SIMDRegisterElementsLane(_, n, S, lane) => of(n, 32, lane.into()),
        ImmShift(value, shift) => Ok(Word::new(u64::from(value) << shift)),
        _ => Err(Fault::Unknown),
    }
}

fn inverted(word: Word, bits: u32) -> Result<Word, Fault> {
    Ok(Word::new(!word.constant().ok_or(Fault::Unknown)? & ones(bits)))
}

impl Machine<'_> {
    pub fn vector(&mut self, i: &Instruction) -> Result<(), Fault> {
        use Opcode::{ADD, AND, BIC, DUP, MLA, MOVI, MVNI, ORR, SHL, SLI, UADDW, USHR, USRA};
        use Opcode::{UMLAL, UMLAL2, UMULL, UMULL2, UZP1, UZP2, ZIP1, ZIP2};
        let (to, bits) = match i.operands[0] {
            SIMDRegisterElements(Q, to, S) => (to, 32),
            SIMDRegisterElements(Q, to, D) => (to, 64),
            // These work bit by bit, so any size of element will do.
            SIMDRegisterElements(Q, to, B) if matches!(i.opcode, AND | ORR | BIC) => (to, 64),
            _ => return Err(Fault::Unknown),
        };
        let (numbers, count) = (&mut self.numbers, 128 / bits as usize);
        let get = |operand: usize, k| source(&self.state.vectors, i.operands[operand], bits, k);
        let result = build(VECTOR_WORDS, bits, |k| match (i.opcode, i.operands[2]) {
            (MOVI | DUP, _) => get(1, k),
            (MVNI, _) => inverted(get(1, k)?, bits),
            (UZP1 | UZP2, _) => get(1 + 2 * k / count, 2 * k % count + usize::from(i.opcode == UZP2)),
            (ZIP1 | ZIP2, _) => get(1 + k % 2, (k + if i.opcode == ZIP2 { count } else { 0 }) / 2),
            (AND, _) => get(1, k)?.and(&get(2, k)?),
            (ORR, _) => get(1, k)?.join(&get(2, k)?),
            (BIC, Nothing) => get(0, k)?.and(&inverted(get(1, k)?, bits)?),
            (BIC, _) => get(1, k)?.and(&inverted(get(2, k)?, bits)?),
            (USHR, Immediate(shift)) => Ok(get(1, k)?.bits(shift, bits)),
            (SHL, Immediate(shift)) => Ok(get(1, k)?.moved(0, bits - shift, shift)),
            (SLI, Immediate(shift)) => {
                get(1, k)?.moved(0, bits - shift, shift).join(&get(0, k)?.bits(0, shift))
            }
            (USRA, Immediate(shift)) => {
                numbers.sum(&[&get(0, k)?, &get(1, k)?.bits(shift, bits)]).within(bits)
            }
            (ADD | UADDW, _) => numbers.sum(&[&get(1, k)?, &get(2, k)?]).within(bits),
            (UMULL | UMULL2, _) => numbers.product(&get(1, k)?, &get(2, k)?).within(bits),
            (UMLAL | UMLAL2 | MLA, _) => {
                let product = numbers.product(&get(1, k)?, &get(2, k)?).within(bits)?;
                numbers.sum(&[&get(0, k)?, &product]).within(bits)
            }
            _ => Err(Fault::Unknown),
        })?;
        self.state.vectors[usize::from(to)] = result;
        Ok(())
    }
}
