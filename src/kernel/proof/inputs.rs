//! The key and the message of a run: any at all, or plain values.

use super::residue::scramble;
use super::word::{Number, Word, ones};

#[derive(Clone, Copy, Debug)]
pub enum Inputs {
    Any,
    AllOnes,
    Random,
}

impl Inputs {
    pub const ALL: [Self; 3] = [Self::Any, Self::AllOnes, Self::Random];

    /// `len` bits of an input, from its bit `from`.
    pub fn bits(self, number: Number, from: u32, len: u32) -> Word {
        match self {
            Self::Any => Word::cut(number, from, len),
            Self::AllOnes => Word::new(ones(len)),
            Self::Random => {
                let name = match number {
                    Number::Message(index) => u64::from(index) << 32,
                    Number::Key(index) => u64::from(index) << 32 | 1 << 31,
                    _ => unreachable!("{number:?} is no input"),
                };
                let word = |index: u32| u128::from(scramble(name | u64::from(index)));
                let both = word(from / 64) | word(from / 64 + 1) << 64;
                Word::new((both >> (from % 64)) as u64 & ones(len))
            }
        }
    }
}
