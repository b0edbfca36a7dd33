//! Words of 64 bits, and the operations that only move bits.

use super::fault::{Fault, require};

/// A non-negative integer whose value is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    /// A stretch of the message, as one little-endian number.
    Message(u32),
    /// A power of the key.
    Key(u32),
    /// What the caller left in a register.
    Caller(u32),
    /// An entry of [`super::numbers::Numbers`].
    Computed(u32),
}

/// `len` bits of `number`, starting with its bit `from`, which lie at bit `at` of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    pub number: Number,
    pub from: u32,
    pub len: u8,
    pub at: u8,
}

/// Known bits, and pieces in the places between them, lowest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Word {
    pub known: u64,
    pieces: [Option<Piece>; 4],
}

/// The number with its `len` lowest bits set.
pub fn ones(len: u32) -> u64 {
    ((1u128 << len) - 1) as u64
}

impl Word {
    pub const ZERO: Self = Self::new(0);

    pub const fn new(known: u64) -> Self {
        Self { known, pieces: [None; 4] }
    }

    pub fn cut(number: Number, from: u32, len: u32) -> Self {
        let piece = (len > 0).then_some(Piece { number, from, len: len as u8, at: 0 });
        Self { known: 0, pieces: [piece, None, None, None] }
    }

    pub fn pieces(&self) -> impl Iterator<Item = Piece> {
        self.pieces.iter().map_while(|&piece| piece)
    }

    pub fn constant(&self) -> Option<u64> {
        self.pieces[0].is_none().then_some(self.known)
    }

    /// Whether it may depend on key or message.
    pub fn is_secret(&self) -> bool {
        self.pieces().any(|piece| !matches!(piece.number, Number::Caller(_)))
    }

    /// At most `len` bits from bit `from`, moved to bit `to`. Those that leave the word are lost.
    pub fn moved(&self, from: u32, len: u32, to: u32) -> Self {
        if from >= 64 || to >= 64 {
            return Self::ZERO;
        }
        let len = len.min(64 - to);
        let mut word = Self::new((self.known >> from & ones(len)) << to);
        let mut count = 0;
        for piece in self.pieces() {
            let at = u32::from(piece.at);
            let (start, end) = (at.max(from), (at + u32::from(piece.len)).min(from + len));
            if start < end {
                let (len, new_at) = ((end - start) as u8, (start - from + to) as u8);
                word.pieces[count] = Some(Piece { from: piece.from + start - at, len, at: new_at, ..piece });
                count += 1;
            }
        }
        word
    }

    pub fn bits(&self, from: u32, len: u32) -> Self {
        self.moved(from, len, 0)
    }

    pub fn shifted_left(&self, count: u32) -> Self {
        self.moved(0, 64, count)
    }

    fn possible_ones(&self) -> u64 {
        self.pieces().fold(self.known, |all, piece| all | ones(piece.len.into()) << piece.at)
    }

    /// The bits of both words, which must not overlap. So this is their OR, their XOR and their sum.
    pub fn join(&self, other: &Self) -> Result<Self, Fault> {
        require(self.possible_ones() & other.possible_ones() == 0, Fault::Overlap)?;
        let mut word = Self::new(self.known | other.known);
        let (mut left, mut right) = (self.pieces().peekable(), other.pieces().peekable());
        let mut count = 0usize;
        loop {
            let lowest = left.next_if(|piece| right.peek().is_none_or(|other| piece.at < other.at));
            let Some(piece) = lowest.or_else(|| right.next()) else { return Ok(word) };
            match &mut word.pieces[count.saturating_sub(1)] {
                Some(last) if last.is_continued_by(piece) => last.len += piece.len,
                _ => {
                    *word.pieces.get_mut(count).ok_or(Fault::Unknown)? = Some(piece);
                    count += 1;
                }
            }
        }
    }

    /// One of the two words must be a constant.
    pub fn and(&self, other: &Self) -> Result<Self, Fault> {
        let (word, mut mask) = match (self.constant(), other.constant()) {
            (Some(a), Some(b)) => return Ok(Self::new(a & b)),
            (_, Some(mask)) => (self, mask),
            (Some(mask), _) => (other, mask),
            _ => return Err(Fault::Unknown),
        };
        let mut kept = Self::ZERO;
        while mask != 0 {
            let from = mask.trailing_zeros();
            let len = (mask >> from).trailing_ones();
            kept = kept.join(&word.moved(from, len, from))?;
            mask &= !(ones(len) << from);
        }
        Ok(kept)
    }
}

impl Piece {
    fn is_continued_by(self, next: Self) -> bool {
        self.number == next.number
            && self.from + u32::from(self.len) == next.from
            && self.at + self.len == next.at
    }
}
