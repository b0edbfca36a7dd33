//! The contracts of the vector kernels that every instruction set has.

use super::call::{Arithmetic, COUNT, Call};
use super::code::Patch;
use super::fault::Failure;
use super::induction::Loop;
use super::inputs::Inputs;
use super::linear::{Linear, Region};
use super::memory::Span;
use super::reference::Reference;
use crate::kernel::HORNER_ROWS;

pub const UNCHANGED: Patch = &|_| {};

pub fn message(region: usize, offset: usize) -> Linear {
    Linear::start_of(Region::Message(region as u8)).plus(offset as i64)
}

pub fn rows(first: Linear, stride: Linear, count: usize) -> Vec<Linear> {
    (0..count as i64).map(|row| first.add_multiple(row, stride).expect("a stride is no pointer")).collect()
}

/// Which of the vector kernels.
#[derive(Clone, Copy)]
pub enum Body {
    Tree { adjacent: bool },
    Rows,
    Groups { level: u32 },
    Horner,
}

/// The vector kernels for one instruction set and one prime. Each architecture adds `call`, which
/// finds a body and passes it its arguments.
#[derive(Clone, Copy)]
pub struct Vectors<'a> {
    pub arithmetic: &'a Arithmetic,
    pub block: usize,
    pub patch: Patch<'a>,
}

impl<'a> Vectors<'a> {
    pub fn lanes(self) -> usize {
        self.arithmetic.places.len()
    }

    /// For any stride. Each lane, or each four if they are adjacent, lies anywhere.
    pub fn check_tree(self, inputs: Inputs, level: u32, adjacent: bool) -> Result<(), Failure> {
        let together = if adjacent { 4 } else { 1 };
        let first = |lane| message(lane / together, lane % together * self.block);
        let count = (1 << level) - 1;
        let mut call = self.call(Body::Tree { adjacent }, Linear::STRIDE, level, first);
        call.arguments[COUNT] = Linear::new(1 << (level - 3));
        let span = Span { strides: count as i64 - 1, bytes: (together * self.block) as i64 };
        call.spans = (0..self.lanes() / together).map(|index| (Region::Message(index as u8), span)).collect();
        call.check(inputs, |lane| rows(first(lane), Linear::STRIDE, count), Reference::brw)
    }

    pub fn groups(self, level: u32) -> Loop<'a> {
        let (count, stride) = ((1 << level) - 1, Linear::new(self.block as i64));
        let first = |lane| message(0, lane * count * self.block);
        let power = (level + self.lanes().ilog2()) as usize;
        Loop {
            call: self.call(Body::Groups { level }, stride, power as u32 + 1, first),
            turn_bytes: (self.lanes() * count * self.block) as i64,
            addresses: (0..self.lanes()).map(|lane| rows(first(lane), stride, count)).collect(),
            turn: Box::new(move |reference, sum, group| reference.add_group(sum, power, group)),
        }
    }

    pub fn horner(self) -> Loop<'a> {
        let stride = Linear::new((self.lanes() * self.block) as i64);
        let first = |lane| message(0, lane * self.block);
        Loop {
            call: self.call(Body::Horner, stride, HORNER_ROWS as u32, first),
            turn_bytes: stride.offset * HORNER_ROWS as i64,
            addresses: (0..self.lanes()).map(|lane| rows(first(lane), stride, HORNER_ROWS)).collect(),
            turn: Box::new(Reference::add_padded),
        }
    }
}

pub fn assert_holds(result: Result<(), Failure>, arithmetic: &Arithmetic, block: usize, case: &str) {
    if let Err(Failure { fault, place }) = result {
        panic!("{fault:?} in {place}: {}, blocks of {block} bytes, {case}", arithmetic.name);
    }
}

pub fn assert_loop_holds(kernel: &Loop, name: &str) {
    let Call { arithmetic, block, .. } = kernel.call;
    assert_holds(kernel.check_any_length(), arithmetic, block, &format!("{name}, any length"));
    for inputs in Inputs::ALL {
        assert_holds(kernel.check_turns(inputs, 4), arithmetic, block, &format!("{name}, {inputs:?}"));
    }
}
