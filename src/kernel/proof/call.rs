//! What a kernel is given, and what must hold when it returns.

use num_bigint::BigUint;

use super::code::{Code, Patch};
use super::fault::{Failure, Fault, require};
use super::inputs::Inputs;
use super::isa::{
    ARGUMENTS, CALLEE_SAVED, CALLEE_SAVED_VECTORS, Feature, GENERAL_REGISTERS, LIMB_BITS, STACK_POINTER,
};
use super::linear::{Linear, Region, Value};
use super::machine::{Flags, Machine, State, Vector};
use super::memory::{Memory, Spans};
use super::numbers::Numbers;
use super::reference::Reference;
use super::word::{Number, Word};
use crate::kernel::Power;

/// The place of the count among the arguments.
pub const COUNT: usize = 3;

/// What the kernels of one instruction set share.
pub struct Arithmetic {
    pub name: &'static str,
    pub features: &'static [Feature],
    /// The bits of the first power, and of the others.
    pub power_bits: [u32; 2],
    /// Whether a power is a [`Power`], and not a `u128`.
    pub limb_tables: bool,
    /// For each lane, the place of its lowest limb in the output, counted in limbs.
    pub places: &'static [i64],
    /// The bytes from a limb of the output to the next, and the bytes of all of it.
    pub limb_step: i64,
    pub out_bytes: i64,
    /// Limb `k` weighs `2^(radix·k)`.
    pub radix: usize,
    pub limb_max: &'static [u64],
}

#[derive(Clone)]
pub struct Call<'a> {
    pub arithmetic: &'a Arithmetic,
    pub entry: u64,
    pub patch: Patch<'a>,
    pub block: usize,
    pub arguments: Vec<Linear>,
    /// How many powers can be read.
    pub powers: u32,
    /// The contents of [`Region::Lanes`].
    pub pointers: Vec<Linear>,
    pub spans: Spans,
}

fn left_by_caller(index: usize) -> Word {
    Word::cut(Number::Caller(index as u32), 0, 64)
}

fn vector_on_entry(n: usize) -> Vector {
    std::array::from_fn(|k| left_by_caller(GENERAL_REGISTERS + 8 * n + k))
}

/// The words of a [`Power`] of `number`, which has `size` bits.
fn limb_table(numbers: &mut Numbers, inputs: Inputs, number: Number, size: u32, block: usize) -> Vec<Word> {
    let bits = |from: u32, len: u32| inputs.bits(number, from, len.min(size.saturating_sub(from)));
    let mut table = Vec::new();
    let fold = if block == 16 { 5 } else { 8 };
    for (radix, count, fold) in [(44, 3, 4 * fold), (26, 5, fold)] {
        let limbs: Vec<_> = (0..count).map(|k| bits(radix * k, radix)).collect();
        table.extend(&limbs);
        table.extend(limbs[1..].iter().map(|limb| numbers.product(limb, &Word::new(fold)).bits(0, 64)));
    }
    table.extend([bits(0, 52), bits(52, 52)]);
    if let [Some(low), Some(high), Some(top)] = [0, 64, 128].map(|from| bits(from, 64).constant()) {
        let power = Power::new((u128::from(low) | u128::from(high) << 64, top), block);
        // SAFETY: `Power` is `repr(C)`, and this many `u64`s fill it.
        let real = unsafe { std::mem::transmute::<Power, [u64; 16]>(power) };
        assert_eq!(table, real.map(Word::new), "the checker has another layout than `Power`");
    }
    table
}

impl<'a> Call<'a> {
    /// Word `k` of power `j`.
    fn power_word(&self, inputs: Inputs, j: u32, k: u32) -> Word {
        let bits = self.arithmetic.power_bits[usize::from(j > 0)];
        inputs.bits(Number::Key(j), 64 * k, bits.saturating_sub(64 * k).min(64))
    }

    /// A machine at the first instruction.
    pub fn start(&self, inputs: Inputs) -> Machine<'a> {
        let mut numbers = Numbers::new(self.block);
        let mut memory = Memory {
            inputs,
            cells: (0..)
                .zip(&self.pointers)
                .map(|(k, &lane)| ((Region::Lanes, 8 * k), lane.into()))
                .collect(),
            spans: self.spans.clone(),
            in_loop: false,
            least_stride: self.block as i64,
            out_bytes: self.arithmetic.out_bytes,
            frame: None,
        };
        for j in 0..self.powers {
            let (size, words) = if self.arithmetic.limb_tables {
                let bits = self.arithmetic.power_bits[usize::from(j > 0)];
                (size_of::<Power>(), limb_table(&mut numbers, inputs, Number::Key(j), bits, self.block))
            } else {
                (size_of::<u128>(), vec![self.power_word(inputs, j, 0), self.power_word(inputs, j, 1)])
            };
            let offsets = (i64::from(j) * size as i64..).step_by(8);
            memory.cells.extend(offsets.zip(words).map(|(at, word)| ((Region::Powers, at), word.into())));
        }
        let state = State {
            ip: self.entry,
            general: self.general_registers(),
            vectors: std::array::from_fn(vector_on_entry),
            flags: Flags::default(),
            memory,
            least_left: 0,
        };
        let code = Code::new(self.entry, self.arithmetic.features, self.patch);
        Machine { code, numbers, state, loop_head: None }
    }

    fn general_registers(&self) -> [Value; GENERAL_REGISTERS] {
        let mut general = std::array::from_fn(|n| left_by_caller(n).into());
        general[STACK_POINTER] = Linear::start_of(Region::Stack).into();
        for (&register, &argument) in ARGUMENTS.iter().zip(&self.arguments) {
            general[register] = argument.into();
        }
        general
    }

    pub fn reference(&self, machine: &Machine) -> Reference {
        let word = |j, k| machine.numbers.integer(&self.power_word(machine.state.memory.inputs, j, k));
        let power = |j| word(j, 0) + (word(j, 1) << 64) + (word(j, 2) << 128);
        Reference::new(self.block, (0..self.powers).map(power).collect())
    }

    /// The blocks of the message at these addresses.
    pub fn blocks(&self, machine: &Machine, addresses: impl Iterator<Item = Linear>) -> Vec<BigUint> {
        let read = |address: Linear, bytes| {
            let word = machine.state.memory.message(address, bytes).expect("a block lies in its span");
            machine.numbers.integer(&word)
        };
        addresses.map(|at| read(at, 8) + (read(at.plus(8), self.block as i64 - 8) << 64)).collect()
    }

    /// Runs to the end, checks what the kernel leaves behind, and gives the value of each lane.
    pub fn finish(&self, machine: &mut Machine) -> Result<Vec<BigUint>, Failure> {
        machine.run_to_return()?;
        self.check_clean(&machine.state).map_err(|fault| fault.at("the return"))?;
        let lane = |&place| self.output(machine, place).map_err(|fault| fault.at("the output"));
        self.arithmetic.places.iter().map(lane).collect()
    }

    fn check_clean(&self, state: &State) -> Result<(), Fault> {
        let on_entry = self.general_registers();
        require(CALLEE_SAVED.iter().all(|&n| state.general[n] == on_entry[n]), Fault::NotRestored)?;
        let is_kept = |n: usize| state.vectors[n][0] == vector_on_entry(n)[0];
        require(CALLEE_SAVED_VECTORS.into_iter().all(is_kept), Fault::NotRestored)?;
        let stack =
            state.memory.cells.iter().filter(|(cell, _)| matches!(cell.0, Region::Stack | Region::Frame));
        let scalars =
            stack.map(|(_, value)| value).chain(&state.general).filter_map(|value| value.word().ok());
        let mut words = scalars.chain(state.vectors.as_flattened().iter().copied());
        require(!words.any(|word| word.is_secret()), Fault::NotWiped)
    }

    fn output(&self, machine: &Machine, place: i64) -> Result<BigUint, Fault> {
        let (mut value, bytes) = (BigUint::ZERO, i64::from(LIMB_BITS / 8));
        for (k, &max) in self.arithmetic.limb_max.iter().enumerate() {
            let address =
                Linear::start_of(Region::Out).plus(bytes * place + k as i64 * self.arithmetic.limb_step);
            let limb = machine.load(address, bytes as usize)?.word()?;
            require(machine.numbers.max(&limb) <= max, Fault::OutputTooLarge)?;
            value += machine.numbers.integer(&limb) << (self.arithmetic.radix * k);
        }
        Ok(value)
    }

    /// The head of the outer loop, from a call that goes round it. The checks hold for any address that
    /// they reach, so this need not be trusted.
    pub fn loop_head(&self) -> Result<u64, Failure> {
        let mut machine = self.start(Inputs::Random);
        machine.run_to_return()?;
        machine.loop_head.ok_or(Fault::Unknown.at("a kernel without a loop"))
    }

    /// Checks the whole call. Each lane must give `formula` of the blocks at `addresses(lane)`.
    pub fn check(
        &self,
        inputs: Inputs,
        addresses: impl Fn(usize) -> Vec<Linear>,
        formula: impl Fn(&Reference, &[BigUint]) -> BigUint,
    ) -> Result<(), Failure> {
        let mut machine = self.start(inputs);
        let values = self.finish(&mut machine)?;
        let reference = self.reference(&machine);
        let expected = |lane| formula(&reference, &self.blocks(&machine, addresses(lane).into_iter()));
        compare(&reference, &values, expected)
    }
}

pub fn compare(
    reference: &Reference,
    values: &[BigUint],
    expected: impl Fn(usize) -> BigUint,
) -> Result<(), Failure> {
    match (0..values.len()).find(|&lane| &values[lane] % &reference.p != expected(lane) % &reference.p) {
        Some(lane) => Err(Fault::WrongResult.at(format!("lane {lane}"))),
        None => Ok(()),
    }
}
