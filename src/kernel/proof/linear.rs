//! Addresses and counts, which may hold for every stride and every length of a loop.

use std::cmp::Ordering;

use super::fault::{Fault, require};
use super::word::Word;

/// Memory that starts at an unknown address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Region {
    /// Offset 0 holds the return address.
    Stack,
    /// Offset 0 is where the stack pointer went when it was aligned.
    Frame,
    Out,
    Powers,
    /// The array of pointers to the lanes.
    Lanes,
    Message(u8),
    /// Where the rows kernel finds the last rows of the `Message` of the same index.
    LastRows(u8),
    /// No memory, but the distance from each `Message` to its `LastRows`.
    ToLastRows,
    /// The real memory of this program, for a run in the place of the processor. Offsets are addresses.
    Program,
}

/// `region + offset + strides·STRIDE + done·DONE + left·LEFT`. In a loop, `DONE` is the bytes of
/// the earlier turns, and `LEFT` is the number of turns after this one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Linear {
    pub region: Option<Region>,
    pub offset: i64,
    pub strides: i64,
    pub done: i64,
    pub left: i64,
}

/// The least values of `STRIDE` and `LEFT`. That of `DONE` is 0.
#[derive(Clone, Copy)]
pub struct Least {
    pub stride: i64,
    pub left: i64,
}

impl Linear {
    pub const STRIDE: Self = Self { strides: 1, ..Self::new(0) };
    pub const DONE: Self = Self { done: 1, ..Self::new(0) };
    pub const LEFT: Self = Self { left: 1, ..Self::new(0) };

    pub const fn new(offset: i64) -> Self {
        Self { region: None, offset, strides: 0, done: 0, left: 0 }
    }

    pub fn start_of(region: Region) -> Self {
        Self { region: Some(region), ..Self::default() }
    }

    pub fn plus(self, offset: i64) -> Self {
        Self { offset: self.offset.wrapping_add(offset), ..self }
    }

    /// `self + factor·other`. A pointer can only be added to a number, or taken from one into the
    /// same region.
    pub fn add_multiple(self, factor: i64, other: Self) -> Result<Self, Fault> {
        let region = match (self.region, factor, other.region) {
            (region, _, None) | (None, 1, region) => region,
            (a, -1, b) if a == b => None,
            (Some(Region::Message(index)), 1, Some(Region::ToLastRows)) => Some(Region::LastRows(index)),
            _ => return Err(Fault::Unknown),
        };
        Ok(Self {
            region,
            offset: self.offset.wrapping_add(factor.wrapping_mul(other.offset)),
            strides: self.strides + factor * other.strides,
            done: self.done + factor * other.done,
            left: self.left + factor * other.left,
        })
    }

    /// How it compares with 0, if that is the same for all values of the unknowns.
    pub fn sign(self, least: Least) -> Option<Ordering> {
        let at_least = (self.offset + self.strides * least.stride + self.left * least.left).cmp(&0);
        let agrees = |factor: &i64| *factor == 0 || factor.cmp(&0) == at_least;
        (self.region.is_none() && [self.strides, self.done, self.left].iter().all(agrees)).then_some(at_least)
    }

    pub fn has_unknowns(self) -> bool {
        (self.strides, self.done, self.left) != (0, 0, 0)
    }
}

/// What a general register, or eight bytes of memory, can hold. A constant is always a `Word`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Word(Word),
    Linear(Linear),
    /// An address or a count that a loop has lost track of. It can only be moved.
    Lost,
}

impl From<Linear> for Value {
    fn from(linear: Linear) -> Self {
        if linear == Linear::new(linear.offset) {
            Self::Word(Word::new(linear.offset as u64))
        } else {
            Self::Linear(linear)
        }
    }
}

impl From<Word> for Value {
    fn from(word: Word) -> Self {
        Self::Word(word)
    }
}

impl Value {
    pub fn word(self) -> Result<Word, Fault> {
        match self {
            Self::Word(word) => Ok(word),
            Self::Linear(_) | Self::Lost => Err(Fault::Unknown),
        }
    }

    pub fn linear(self) -> Result<Linear, Fault> {
        match self {
            Self::Linear(linear) => Ok(linear),
            Self::Lost => Err(Fault::Unknown),
            Self::Word(word) => {
                require(word.constant().is_some(), Fault::SecretAddress)?;
                Ok(Linear::new(word.known as i64))
            }
        }
    }

    /// Its low `width` bits.
    pub fn truncated(self, width: u32) -> Result<Self, Fault> {
        if width == 64 { Ok(self) } else { Ok(self.word()?.bits(0, width).into()) }
    }
}
