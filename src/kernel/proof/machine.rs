//! The state of the processor, and the loop that follows the code.

use std::cmp::Ordering;

use super::code::Code;
use super::fault::{Failure, Fault, require};
use super::isa::{self, GENERAL_REGISTERS, STACK_POINTER, VECTOR_WORDS};
use super::linear::{Least, Linear, Value};
use super::memory::Memory;
use super::numbers::Numbers;
use super::word::{Word, ones};

/// More instructions than any call that is checked needs.
const MOST_STEPS: usize = 1_000_000;

pub type Vector = [Word; VECTOR_WORDS];

/// Each is one bit, or `None` if the checker does not know it.
#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub carry: Option<Word>,
    pub zero: Option<Word>,
}

pub fn flag(set: bool) -> Option<Word> {
    Some(Word::new(set.into()))
}

#[derive(Clone)]
pub struct State {
    pub ip: u64,
    /// In the order of their encoding.
    pub general: [Value; GENERAL_REGISTERS],
    pub vectors: [Vector; 32],
    pub flags: Flags,
    pub memory: Memory,
    pub least_left: i64,
}

impl State {
    /// Puts `value` in the place of `LEFT`.
    pub fn replace_left(&mut self, value: Linear) {
        for place in self.general.iter_mut().chain(self.memory.cells.values_mut()) {
            if let Value::Linear(linear) = *place {
                let replaced = Linear { left: 0, ..linear }.add_multiple(linear.left, value);
                *place = replaced.expect("a count is no pointer").into();
            }
        }
    }
}

pub struct Machine<'a> {
    pub code: Code<'a>,
    pub numbers: Numbers,
    pub state: State,
    /// Where the first jump after the set-up went. Each kernel's outer loop comes back there in every turn.
    pub loop_head: Option<u64>,
}

impl Machine<'_> {
    /// Follows the code up to its `ret`.
    pub fn run_to_return(&mut self) -> Result<(), Failure> {
        self.run(None)
    }

    /// Follows the code until it next comes to `address`, which it must.
    pub fn run_to(&mut self, address: u64) -> Result<(), Failure> {
        self.run(Some(address))
    }

    fn run(&mut self, stop: Option<u64>) -> Result<(), Failure> {
        for _ in 0..MOST_STEPS {
            let (ip, offset) = (self.state.ip, self.state.ip.wrapping_sub(self.code.entry));
            let instruction = self.code.at(ip).map_err(|fault| fault.at(format!("entry + {offset:#x}")))?;
            let place = || format!("{:?} at entry + {offset:#x}", instruction.mnemonic());
            if isa::is_return(&instruction) {
                return require(stop.is_none(), Fault::WrongResult).map_err(|fault| fault.at(place()));
            }
            self.state.ip = instruction.next_ip();
            self.step(&instruction).map_err(|fault| fault.at(place()))?;
            if self.state.ip.abs_diff(instruction.next_ip()) > isa::SET_UP_JUMP {
                self.loop_head.get_or_insert(self.state.ip);
            }
            if stop == Some(self.state.ip) {
                return Ok(());
            }
        }
        Err(Fault::Endless.at("the run"))
    }

    /// `a − b` in `width` bits, and the borrow. Sets the zero flag.
    pub fn difference(&mut self, a: Linear, b: Linear, width: u32) -> Result<(Value, Option<Word>), Fault> {
        let difference = a.add_multiple(-1, b)?;
        if [a, b] == [a.offset, b.offset].map(Linear::new) {
            self.state.flags.zero = flag(a == b);
            let difference = Word::new(difference.offset as u64 & ones(width));
            return Ok((difference.into(), flag((a.offset as u64) < b.offset as u64)));
        }
        let sign = |value: Linear| value.sign(self.least());
        let unsigned = [a, b].iter().all(|&value| sign(value).is_some_and(Ordering::is_ge));
        let borrow = sign(difference).filter(|_| unsigned).and_then(|sign| flag(sign.is_lt()));
        self.state.flags.zero = sign(difference).and_then(|sign| flag(sign.is_eq()));
        Ok((difference.into(), borrow))
    }

    fn least(&self) -> Least {
        Least { stride: self.state.memory.least_stride, left: self.state.least_left }
    }

    pub fn stack_pointer(&self) -> Result<Linear, Fault> {
        let sp = self.state.general[STACK_POINTER].linear()?;
        require(!sp.has_unknowns(), Fault::Unknown)?;
        Ok(sp)
    }

    pub fn load(&self, address: Linear, bytes: usize) -> Result<Value, Fault> {
        self.state.memory.load(address, bytes as i64, self.stack_pointer()?)
    }

    pub fn store(&mut self, address: Linear, value: Value) -> Result<(), Fault> {
        let sp = self.stack_pointer()?;
        self.state.memory.store(address, value, sp)
    }
}
