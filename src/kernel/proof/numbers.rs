//! Exact sums and products of words, each with its range and its polynomial.

use std::collections::HashMap;

use num_bigint::BigUint;

use super::fault::{Fault, require};
use super::residue::{Field, Residue};
use super::word::{Number, Piece, Word, ones};

/// A result before it is cut to fit a register.
#[derive(Clone, Copy)]
pub enum Exact {
    Constant(u128),
    Computed { index: u32, bits: u32 },
}

impl Exact {
    pub fn bits(self, from: u32, len: u32) -> Word {
        match self {
            Self::Constant(value) => Word::new((value >> from) as u64 & ones(len)),
            Self::Computed { index, bits } => {
                Word::cut(Number::Computed(index), from, len.min(bits.saturating_sub(from)))
            }
        }
    }

    /// All of it, which must fit in `width` bits.
    pub fn within(self, width: u32) -> Result<Word, Fault> {
        require(self.bits(width, 64) == Word::ZERO, Fault::Overflow)?;
        Ok(self.bits(0, width))
    }
}

struct Computed {
    max: u128,
    residue: Residue,
}

pub struct Numbers {
    field: Field,
    computed: Vec<Computed>,
    /// Products of which one half has been taken.
    half_used: HashMap<(Word, Word), Exact>,
}

impl Numbers {
    pub fn new(block: usize) -> Self {
        Self { field: Field { block }, computed: Vec::new(), half_used: HashMap::new() }
    }

    fn push(&mut self, max: u128, residue: Residue) -> Exact {
        let index = self.computed.len() as u32;
        self.computed.push(Computed { max, residue });
        Exact::Computed { index, bits: 128 - max.leading_zeros() }
    }

    /// How many numbers have been made.
    pub fn mark(&self) -> usize {
        self.computed.len()
    }

    /// Frees the numbers made since `mark`. No word that holds one may be used again.
    pub fn forget_since(&mut self, mark: usize) {
        self.computed.truncate(mark);
        self.half_used.clear();
    }

    /// A new variable, which stands for any number up to `max`.
    pub fn any_up_to(&mut self, max: u64) -> Word {
        let residue = variable(Number::Computed(self.computed.len() as u32), 0);
        self.push(max.into(), residue).bits(0, 64)
    }

    pub fn max(&self, word: &Word) -> u64 {
        let of_piece = |piece: Piece| match piece.number {
            Number::Computed(index) => {
                (self.computed[index as usize].max >> piece.from).min(ones(piece.len.into()).into()) as u64
            }
            _ => ones(piece.len.into()),
        };
        word.pieces().fold(word.known, |max, piece| max + (of_piece(piece) << piece.at))
    }

    /// `number div 2^bit`, or `None` if its range makes that 0.
    fn quotient(&self, number: Number, bit: u32) -> Option<Residue> {
        if let Number::Computed(index) = number {
            let computed = &self.computed[index as usize];
            if bit == 0 {
                return Some(computed.residue);
            } else if computed.max.unbounded_shr(bit) == 0 {
                return None;
            }
        }
        Some(variable(number, bit))
    }

    /// `sum + word`.
    fn add_residue(&self, mut sum: Residue, word: &Word) -> Residue {
        if word.known != 0 {
            sum = self.field.add_multiple(sum, 1, Residue::new(word.known.into()));
        }
        for Piece { number, from, len, at } in word.pieces() {
            if let Some(with_upper_bits) = self.quotient(number, from) {
                sum = self.field.add_multiple(sum, 1 << at, with_upper_bits);
            }
            if let Some(upper_bits) = self.quotient(number, from + u32::from(len)) {
                sum = self.field.add_multiple(sum, -(1 << (at + len)), upper_bits);
            }
        }
        sum
    }

    fn residue(&self, word: &Word) -> Residue {
        self.add_residue(Residue::default(), word)
    }

    /// A constant itself, or else a number congruent to the value of the word's polynomial.
    pub fn integer(&self, word: &Word) -> BigUint {
        word.constant().map_or_else(|| self.field.integer(self.residue(word)), BigUint::from)
    }

    pub fn sum(&mut self, terms: &[&Word]) -> Exact {
        let max = terms.iter().map(|term| u128::from(self.max(term))).sum();
        if terms.iter().all(|term| term.constant().is_some()) {
            return Exact::Constant(max);
        }
        let residue = terms.iter().fold(Residue::default(), |sum, term| self.add_residue(sum, term));
        self.push(max, residue)
    }

    pub fn product(&mut self, a: &Word, b: &Word) -> Exact {
        let max = u128::from(self.max(a)) * u128::from(self.max(b));
        if max == 0 || a.constant().and(b.constant()).is_some() {
            return Exact::Constant(max);
        }
        self.push(max, self.field.multiply(self.residue(a), self.residue(b)))
    }

    /// The product, for an instruction that takes half of it. The next one with the same factors
    /// gets the same number, so that the halves fit together.
    pub fn shared_product(&mut self, a: Word, b: Word) -> Exact {
        if a.constant().and(b.constant()).is_some() {
            return self.product(&a, &b);
        }
        self.half_used.remove(&(a, b)).unwrap_or_else(|| {
            let product = self.product(&a, &b);
            self.half_used.insert((a, b), product);
            product
        })
    }
}

/// The variable that stands for `number div 2^bit`.
fn variable(number: Number, bit: u32) -> Residue {
    let (kind, index) = match number {
        Number::Message(index) => (0, index),
        Number::Key(index) => (1, index),
        Number::Caller(index) => (2, index),
        Number::Computed(index) => (3, index),
    };
    assert!(bit < 1 << 30);
    Residue::variable(u64::from(index) << 32 | u64::from(bit) << 2 | kind)
}
