//! Loops of any length.
//!
//! The state at the head of the loop is widened until one more turn stays within it. From that
//! state, the kernel is then run to its end twice: with one turn, and with two. The second result
//! must follow from the first by the formula of one turn. A call with one turn starts the induction.

use num_bigint::BigUint;

use super::call::{COUNT, Call, compare};
use super::fault::{Failure, Fault};
use super::inputs::Inputs;
use super::isa::LIMB_BITS;
use super::linear::{Linear, Region, Value};
use super::machine::{Flags, Machine, State};
use super::memory::{Span, Spans};
use super::numbers::Numbers;
use super::reference::Reference;
use super::word::Word;

/// Ranges that still grow after this many turns are taken to grow for ever.
const MOST_WIDENINGS: usize = 20;

/// The value of a lane after a turn, from its value before and its blocks.
pub type Turn = Box<dyn Fn(&Reference, BigUint, &[BigUint]) -> BigUint>;

/// A kernel that takes its message in turns of equal size.
pub struct Loop<'a> {
    /// Its count and its spans are set here.
    pub call: Call<'a>,
    pub turn_bytes: i64,
    /// For each lane, where its blocks of the first turn lie.
    pub addresses: Vec<Vec<Linear>>,
    pub turn: Turn,
}

impl<'a> Loop<'a> {
    fn spans(&self, turns: i64) -> Spans {
        vec![(Region::Message(0), Span { strides: 0, bytes: turns * self.turn_bytes })]
    }

    fn call_with(&self, count: Linear, readable_turns: i64) -> Call<'a> {
        let mut call = Call { spans: self.spans(readable_turns), ..self.call.clone() };
        call.arguments[COUNT] = count;
        call
    }

    fn addresses(&self, lane: usize, turn: i64) -> impl Iterator<Item = Linear> {
        self.addresses[lane].iter().map(move |address| address.plus(turn * self.turn_bytes))
    }

    pub fn check_turns(&self, inputs: Inputs, turns: i64) -> Result<(), Failure> {
        self.call_with(Linear::new(turns), turns).check(
            inputs,
            |lane| (0..turns).flat_map(|turn| self.addresses(lane, turn)).collect(),
            |reference, blocks| {
                let each_turn = blocks.chunks(self.addresses[0].len());
                each_turn.fold(BigUint::ZERO, |sum, blocks| (self.turn)(reference, sum, blocks))
            },
        )
    }

    pub fn check_any_length(&self) -> Result<(), Failure> {
        self.check_turns(Inputs::Any, 1)?;
        let mut machine = self.call_with(Linear::LEFT.plus(1), 1).start(Inputs::Any);
        let invariant = self.invariant(&mut machine)?;
        let mut finish_with = |turns: i64| {
            machine.state = invariant.clone();
            machine.state.memory.spans = self.spans(turns);
            machine.state.replace_left(Linear::new(turns - 1));
            self.call.finish(&mut machine)
        };
        let (after_one, after_two) = (finish_with(1)?, finish_with(2)?);
        let reference = self.call.reference(&machine);
        compare(&reference, &after_two, |lane| {
            let addresses = self.addresses(lane, 1).map(|address| Linear { done: 1, ..address });
            (self.turn)(&reference, after_one[lane].clone(), &self.call.blocks(&machine, addresses))
        })
    }

    /// A state that covers the head of the loop in every turn. `machine` is at the entry.
    fn invariant(&self, machine: &mut Machine) -> Result<State, Failure> {
        let head = self.call_with(Linear::new(2), 2).loop_head()?;
        machine.run_to(head)?;
        machine.state.flags = Flags::default();
        machine.state.least_left = 1;
        let mut invariant = machine.state.clone();

        // Guess that what moved by one turn's bytes always does. In the first turn, DONE is 0.
        machine.run_to(head)?;
        for_each_pair(&mut invariant, &machine.state, |value, next| {
            if let Ok(linear) = value.linear()
                && next == linear.plus(self.turn_bytes).into()
            {
                *value = linear.add_multiple(1, Linear::DONE).expect("DONE is no pointer").into();
            }
        });
        invariant.memory.in_loop = true;

        let mut widener = Widener { turn_bytes: self.turn_bytes, variables: Vec::new(), changed: false };
        for _ in 0..MOST_WIDENINGS {
            machine.state = invariant.clone();
            machine.run_to(head)?;
            if machine.state.memory.frame != invariant.memory.frame {
                return Err(Fault::Unknown.at("a frame that is made in the loop"));
            }
            widener.changed = false;
            for &cell in machine.state.memory.cells.keys() {
                invariant
                    .memory
                    .cells
                    .entry(cell)
                    .or_insert_with(|| widener.variable(&mut machine.numbers, u64::MAX));
            }
            for_each_pair(&mut invariant, &machine.state, |value, next| {
                widener.cover(&mut machine.numbers, value, next)
            });
            if !widener.changed {
                return Ok(invariant);
            }
        }
        Err(Fault::Endless.at("the search for a fixed point"))
    }
}

struct Widener {
    turn_bytes: i64,
    /// The words that stand for anything in their range. Each is in one place only.
    variables: Vec<Word>,
    changed: bool,
}

impl Widener {
    fn variable(&mut self, numbers: &mut Numbers, max: u64) -> Value {
        let word = numbers.any_up_to(max);
        self.variables.push(word);
        self.changed = true;
        word.into()
    }

    /// Widens `value` so that it also covers `next`, which is in its place one turn later.
    fn cover(&mut self, numbers: &mut Numbers, value: &mut Value, next: Value) {
        let max = |value: Value| value.word().map_or(u64::MAX, |word| numbers.max(&word));
        let covered = match *value {
            Value::Lost => next.word().is_err(),
            Value::Linear(linear) => next == linear.plus(linear.done * self.turn_bytes - linear.left).into(),
            Value::Word(word) => next == *value || self.variables.contains(&word) && max(next) <= max(*value),
        };
        if covered {
            return;
        }
        if value.word().is_err() && next.word().is_err() {
            (*value, self.changed) = (Value::Lost, true);
        } else {
            let max = max(*value).max(max(next));
            *value = self.variable(numbers, max);
        }
    }
}

/// Visits each general register, cell and limb of a vector in `state`, with what is in the same place in the later `next`.
fn for_each_pair(state: &mut State, next: &State, mut visit: impl FnMut(&mut Value, Value)) {
    state.general.iter_mut().zip(next.general).for_each(|(value, next)| visit(value, next));
    state.memory.cells.iter_mut().for_each(|(cell, value)| visit(value, next.memory.cells[cell]));
    for (word, &next) in state.vectors.as_flattened_mut().iter_mut().zip(next.vectors.as_flattened()) {
        let mut limbs = Word::ZERO;
        for at in (0..64).step_by(LIMB_BITS as usize) {
            let mut value = Value::Word(word.bits(at, LIMB_BITS));
            visit(&mut value, next.bits(at, LIMB_BITS).into());
            let limb = value.word().expect("a vector does not count the turns");
            limbs = limbs.join(&limb.shifted_left(at)).expect("a limb fits its place");
        }
        *word = limbs;
    }
}
