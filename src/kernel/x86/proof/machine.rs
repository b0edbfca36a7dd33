//! The state of the processor, and the loop that follows the code.

use iced_x86::{EncodingKind, Instruction, Mnemonic, Register, RflagsBits};

use super::code::Code;
use super::fault::{Failure, Fault, require};
use super::linear::{Least, Linear, Value};
use super::memory::Memory;
use super::numbers::Numbers;
use super::word::Word;

/// More instructions than any call that is checked needs.
const MOST_STEPS: usize = 1_000_000;
pub const RSP: usize = 4;

pub type Vector = [Word; 8];

/// Each is one bit, or `None` if the checker does not know it.
#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub carry: Option<Word>,
    pub overflow: Option<Word>,
    pub zero: Option<Word>,
}

#[derive(Clone)]
pub struct State {
    pub ip: u64,
    /// In the order of their encoding: rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8 to r15.
    pub general: [Value; 16],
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
    /// Where the first jump went. Each kernel's outer loop comes back there in every turn.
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
            if instruction.code() == iced_x86::Code::Retnq {
                return require(stop.is_none(), Fault::WrongResult).map_err(|fault| fault.at(place()));
            }
            self.step(&instruction).map_err(|fault| fault.at(place()))?;
            if self.state.ip != instruction.next_ip() {
                self.loop_head.get_or_insert(self.state.ip);
            }
            if stop == Some(self.state.ip) {
                return Ok(());
            }
        }
        Err(Fault::Endless.at("the run"))
    }

    fn step(&mut self, instruction: &Instruction) -> Result<(), Fault> {
        self.state.ip = instruction.next_ip();
        // Whatever flag the instruction may change is forgotten, unless its arm sets it.
        let before = self.state.flags;
        let changed = instruction.rflags_modified();
        let keep = |flag: Option<Word>, bit: u32| flag.filter(|_| changed & bit == 0);
        self.state.flags = Flags {
            carry: keep(before.carry, RflagsBits::CF),
            overflow: keep(before.overflow, RflagsBits::OF),
            zero: keep(before.zero, RflagsBits::ZF),
        };
        if instruction.encoding() == EncodingKind::Legacy || instruction.mnemonic() == Mnemonic::Mulx {
            self.scalar(instruction, before)
        } else {
            self.vector(instruction)
        }
    }

    pub fn least(&self) -> Least {
        Least { stride: self.state.memory.least_stride, left: self.state.least_left }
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

    pub fn stack_pointer(&self) -> Result<Linear, Fault> {
        let rsp = self.state.general[RSP].linear()?;
        require(!rsp.has_unknowns(), Fault::Unknown)?;
        Ok(rsp)
    }

    pub fn load(&self, address: Linear, bytes: usize) -> Result<Value, Fault> {
        self.state.memory.load(address, bytes as i64, self.stack_pointer()?)
    }

    pub fn store(&mut self, address: Linear, value: Value) -> Result<(), Fault> {
        let rsp = self.stack_pointer()?;
        self.state.memory.store(address, value, rsp)
    }
}

fn general_index(register: Register) -> Result<usize, Fault> {
    require(register.is_gpr() && !(Register::AH..=Register::BH).contains(&register), Fault::Unknown)?;
    Ok(register.full_register().number())
}
