//! The memory that a kernel is promised, and the check of each access.

use std::collections::BTreeMap;

use super::code::program_bytes;
use super::fault::{Fault, require};
use super::inputs::Inputs;
use super::linear::{Linear, Region, Value};
use super::word::{Number, Word};

/// A kernel keeps within one page of stack, so that it cannot step over a guard.
const PAGE: i64 = 4096;
/// How far before the start of its row a read may begin.
const REACH_BACK: i64 = 64;

/// The size of a region of the message: `strides·STRIDE + bytes`.
#[derive(Clone, Copy)]
pub struct Span {
    pub strides: i64,
    pub bytes: i64,
}

/// The regions of the message that can be read.
pub type Spans = Vec<(Region, Span)>;

#[derive(Clone)]
pub struct Memory {
    pub inputs: Inputs,
    /// The tables, and all that has been written, in aligned cells of eight bytes.
    pub cells: BTreeMap<(Region, i64), Value>,
    pub spans: Spans,
    /// Whether the spans start `DONE` bytes into their regions.
    pub in_loop: bool,
    pub least_stride: i64,
    pub out_bytes: i64,
    /// Once the stack pointer is aligned: the offsets in `Stack` between which `Frame` surely fits.
    pub frame: Option<(i64, i64)>,
}

impl Memory {
    /// Rounds the stack pointer down to 64 bytes. How far it moves is not known, so the
    /// frame's size is taken to be only the room between `rsp` and what is on the stack.
    pub fn align_stack(&mut self, rsp: Linear) -> Result<Linear, Fault> {
        require(
            self.frame.is_none() && rsp.region == Some(Region::Stack) && !rsp.has_unknowns(),
            Fault::Unknown,
        )?;
        // The convention puts the return address 8 bytes above a multiple of 16.
        let lowest = rsp.offset - (rsp.offset + 8).rem_euclid(16) - 48;
        require(lowest >= -PAGE, Fault::OutOfBounds)?;
        let pushed = self.cells.keys().filter(|cell| cell.0 == Region::Stack).map(|cell| cell.1);
        self.frame = Some((rsp.offset, pushed.min().unwrap_or(0)));
        Ok(Linear::start_of(Region::Frame))
    }

    pub fn check_alignment(&self, address: Linear, bytes: i64) -> Result<(), Fault> {
        let aligned_region = matches!(address.region, Some(Region::Frame | Region::Powers));
        require(aligned_region && address.offset % bytes == 0, Fault::Misaligned)
    }

    /// The cell that holds all of an access, and the bit at which the access starts.
    fn cell(&self, address: Linear, bytes: i64, rsp: Linear) -> Result<((Region, i64), u32), Fault> {
        let region = address.region.filter(|_| !address.has_unknowns()).ok_or(Fault::OutOfBounds)?;
        // A signal handler may overwrite what lies below the stack pointer.
        let (start, end) = match (region, rsp.region, self.frame) {
            (Region::Stack, Some(Region::Stack), None) => (rsp.offset.max(-PAGE), 0),
            (Region::Stack, Some(Region::Stack), Some((_, top))) => (rsp.offset.max(top), 0),
            (Region::Stack, Some(Region::Frame), Some((_, top))) if rsp.offset <= 0 => (top, 0),
            (Region::Frame, Some(Region::Frame), Some((bottom, top))) => (rsp.offset.max(0), top - bottom),
            (Region::Out, ..) => (0, self.out_bytes),
            // The tables end where their cells do.
            (Region::Powers | Region::Lanes, ..) => (0, i64::MAX),
            _ => return Err(Fault::OutOfBounds),
        };
        require(start <= address.offset && address.offset + bytes <= end, Fault::OutOfBounds)?;
        let within = address.offset.rem_euclid(8);
        require(within + bytes <= 8, Fault::Unknown)?;
        Ok(((region, address.offset - within), 8 * within as u32))
    }

    /// Reads up to eight bytes.
    pub fn load(&self, address: Linear, bytes: i64, rsp: Linear) -> Result<Value, Fault> {
        match address.region {
            Some(Region::Message(_) | Region::LastRows(_)) => self.message(address, bytes).map(Value::Word),
            Some(Region::Program) => {
                let bytes = program_bytes(address.offset as u64, bytes as usize);
                Ok(Word::new(bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))).into())
            }
            _ => {
                let (cell, bit) = self.cell(address, bytes, rsp)?;
                let value = *self.cells.get(&cell).ok_or(Fault::OutOfBounds)?;
                if bytes == 8 { Ok(value) } else { Ok(value.word()?.bits(bit, 8 * bytes as u32).into()) }
            }
        }
    }

    /// Writes eight bytes.
    pub fn store(&mut self, address: Linear, value: Value, rsp: Linear) -> Result<(), Fault> {
        let (cell, _) = self.cell(address, 8, rsp)?;
        require(matches!(cell.0, Region::Stack | Region::Frame | Region::Out), Fault::OutOfBounds)?;
        self.cells.insert(cell, value);
        Ok(())
    }

    /// Reads up to eight bytes of the message. Rows that are a multiple of `STRIDE` apart count as
    /// unrelated numbers, which covers every way in which they may overlap.
    pub fn message(&self, address: Linear, bytes: i64) -> Result<Word, Fault> {
        let &(region, span) =
            self.spans.iter().find(|span| Some(span.0) == address.region).ok_or(Fault::OutOfBounds)?;
        let index = match region {
            Region::Message(index) => 2 * index,
            Region::LastRows(index) => 2 * index + 1,
            _ => return Err(Fault::OutOfBounds),
        };
        // An access that is inside at the least stride stays inside as the stride grows.
        let start = address.strides * self.least_stride + address.offset;
        let inside = (0..=span.strides).contains(&address.strides)
            && start >= 0
            && start + bytes <= span.strides * self.least_stride + span.bytes;
        require(inside && address.done == self.in_loop.into() && address.left == 0, Fault::OutOfBounds)?;
        let row =
            Number::Message((address.strides as u32) << 9 | u32::from(self.in_loop) << 8 | u32::from(index));
        let from = u32::try_from(address.offset + REACH_BACK).map_err(|_| Fault::Unknown)?;
        Ok(self.inputs.bits(row, 8 * from, 8 * bytes as u32))
    }
}
