//! The elements of a vector, for any instruction set.

use super::fault::{Fault, require};
use super::isa::VECTOR_WORDS;
use super::machine::Vector;
use super::word::{Number, Word};

pub const ZERO: Vector = [Word::ZERO; VECTOR_WORDS];

/// The low `width` bits of a multiplier's operand. It may ignore input bits, or another number that
/// is packed above, but not the top of a computed number.
pub fn factor(word: &Word, width: u32) -> Result<Word, Fault> {
    let is_cut = word.pieces().any(|piece| {
        matches!(piece.number, Number::Computed(_))
            && u32::from(piece.at) < width
            && u32::from(piece.at + piece.len) > width
    });
    require(!is_cut, Fault::Overflow)?;
    Ok(word.bits(0, width))
}

/// Element `index` of a vector whose elements have `bits` bits.
pub fn element(vector: &Vector, bits: u32, index: usize) -> Word {
    let from = index * bits as usize;
    vector[from / 64].bits(from as u32 % 64, bits)
}

/// The first `words` words of a vector, from its elements of `bits` bits. The rest is 0.
pub fn build(
    words: usize,
    bits: u32,
    mut element: impl FnMut(usize) -> Result<Word, Fault>,
) -> Result<Vector, Fault> {
    let mut vector = ZERO;
    let per_word = 64 / bits as usize;
    for (index, word) in vector[..words].iter_mut().enumerate() {
        *word = element(index * per_word)?;
        for place in 1..per_word {
            *word = word.join(&element(index * per_word + place)?.shifted_left(place as u32 * bits))?;
        }
    }
    Ok(vector)
}
