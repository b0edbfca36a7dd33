//! The rows kernel, at every count.
//!
//! A call for each count would take minutes. But all counts above `8m` take their first `m` runs of
//! eight rows alike, so those are followed once, with the count unknown. Each of the next eight counts
//! then goes on from a copy of that state.

use std::collections::HashMap;

use num_bigint::BigUint;

use crate::kernel::proof::call::{COUNT, Call, compare};
use crate::kernel::proof::fault::Failure;
use crate::kernel::proof::inputs::Inputs;
use crate::kernel::proof::linear::{Linear, Region};
use crate::kernel::proof::machine::Machine;
use crate::kernel::proof::memory::{Span, Spans};
use crate::kernel::proof::reference::Reference;

const RUN: usize = 8;

pub struct Rows<'a> {
    /// Its count and its spans are set here.
    pub call: Call<'a>,
}

/// How many rows are read in their place, and not from the copy.
fn in_place(count: usize) -> usize {
    (count - 1) / 4 * 4
}

impl<'a> Rows<'a> {
    fn lanes(&self) -> usize {
        self.call.arithmetic.places.len()
    }

    /// So many rows of each four lanes, and one byte more.
    fn spans(&self, in_place: usize, copied: usize) -> Spans {
        let span = |rows: usize| Span { strides: rows as i64 - 1, bytes: 4 * self.call.block as i64 + 1 };
        let both =
            |index| [(Region::Message(index), span(in_place)), (Region::LastRows(index), span(copied))];
        (0..self.lanes() as u8 / 4).flat_map(both).collect()
    }

    fn spans_of(&self, count: usize) -> Spans {
        self.spans(in_place(count), count - in_place(count))
    }

    fn call_with(&self, count: Linear, spans: Spans) -> Call<'a> {
        let mut call = Call { spans, ..self.call.clone() };
        call.arguments[COUNT] = count;
        call
    }

    fn address(&self, lane: usize, row: usize, count: usize) -> Linear {
        let first = self.call.pointers[lane];
        match row.checked_sub(in_place(count)) {
            Some(row) => {
                Linear { region: Some(Region::LastRows(lane as u8 / 4)), strides: row as i64, ..first }
            }
            None => Linear { strides: row as i64, ..first },
        }
    }

    pub fn check(&self, inputs: Inputs, count: usize) -> Result<(), Failure> {
        let addresses = |lane| (0..count).map(|row| self.address(lane, row, count)).collect();
        self.call_with(Linear::new(count as i64), self.spans_of(count)).check(
            inputs,
            addresses,
            Reference::brw,
        )
    }

    /// Every count from 1 to `most`, with any inputs.
    pub fn check_up_to(&self, most: usize) -> Result<(), Failure> {
        let head = self.call_with(Linear::new(RUN as i64), self.spans_of(RUN)).loop_head()?;
        let mut machine = self.call_with(Linear::LEFT.plus(1), Spans::new()).start(Inputs::Any);
        let reference = self.call.reference(&machine);
        let mut lanes: Vec<_> = (0..self.lanes()).map(|_| Lane::default()).collect();
        for done in (0..most).step_by(RUN) {
            // Here the count is done + 1 + LEFT.
            machine.state.memory.spans = self.spans(done, 0);
            machine.run_to(head)?;
            let (shared, mark) = (machine.state.clone(), machine.numbers.mark());
            for count in done + 1..=most.min(done + RUN) {
                machine.state.replace_left(Linear::new((count - done - 1) as i64));
                self.finish(&mut machine, &reference, &mut lanes, count)
                    .map_err(|Failure { fault, place }| fault.at(format!("{place}, with {count} rows")))?;
                machine.state.clone_from(&shared);
                machine.numbers.forget_since(mark);
            }
            machine.state.replace_left(Linear::LEFT.plus(RUN as i64));
        }
        Ok(())
    }

    fn finish(
        &self,
        machine: &mut Machine,
        reference: &Reference,
        lanes: &mut [Lane],
        count: usize,
    ) -> Result<(), Failure> {
        machine.state.memory.spans = self.spans_of(count);
        let values = self.call.finish(machine)?;
        let mut expected = Vec::new();
        for (index, lane) in lanes.iter_mut().enumerate() {
            // The rows that the count before had in the copy may now be in their place.
            lane.blocks.truncate(in_place(count).saturating_sub(4));
            let addresses = (lane.blocks.len()..count).map(|row| self.address(index, row, count));
            lane.blocks.extend(self.call.blocks(machine, addresses));
            expected.push(lane.brw(reference, in_place(count)));
        }
        compare(reference, &values, |lane| expected[lane].clone())
    }
}

/// The blocks of a lane, and the terms of their BRW that longer counts have too.
#[derive(Default)]
struct Lane {
    blocks: Vec<BigUint>,
    /// By the number of blocks up to the end of the term.
    terms: HashMap<usize, BigUint>,
}

impl Lane {
    /// BRW has one term for each set bit of the count from bit 2 up, which is BRW of that many blocks.
    /// The first `settled` blocks never change again.
    fn brw(&mut self, reference: &Reference, settled: usize) -> BigUint {
        let (mut sum, mut start) = (BigUint::ZERO, 0);
        while self.blocks.len() - start >= 4 {
            let end = start + (1 << (self.blocks.len() - start).ilog2());
            let term = || reference.brw(&self.blocks[start..end]);
            if end <= settled {
                sum += &*self.terms.entry(end).or_insert_with(term);
            } else {
                sum += term();
            }
            start = end;
        }
        sum + reference.brw(&self.blocks[start..])
    }
}
