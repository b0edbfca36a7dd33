//! Where the bytes of one pass over a file go.

use std::io::{self, Write};

use crate::hash::{Digest, LazyHasher, MAX_PIECE};
use crate::key::{Content, ContentHasher};

/// Takes one piece and its offset, from any thread.
pub(crate) type PieceWriter<'a> = Box<dyn Fn(u64, &[u8]) -> io::Result<()> + Sync + 'a>;

/// Takes the bytes of one file: perhaps some whole pieces in any order, then the rest in order.
///
/// A pair of sinks is a sink too, so one pass can feed any number.
pub(crate) trait Sink {
    type Output;

    /// Whether the sink reads each byte once, and only as a number to hash. Only then may it be
    /// given mapped memory, which can change or vanish under it.
    const TAKES_MAPPED_MEMORY: bool = false;

    /// The length of a piece, and of a read that suits this sink. From half of [`MAX_PIECE`] to all of it.
    fn piece_len(&self) -> usize {
        MAX_PIECE
    }

    /// A way to write pieces in any order, or `None` if this sink takes bytes only in order.
    /// Afterwards the pieces must cover the start of the file without a gap.
    fn in_any_order(&self) -> Option<PieceWriter<'_>> {
        None
    }

    /// Appends bytes to those written so far.
    fn append(&mut self, bytes: &[u8]) -> io::Result<()>;

    /// Appends the `last` bytes, which make `size` in all.
    fn finish(self, last: &[u8], size: u64) -> io::Result<Self::Output>;
}

impl Sink for ContentHasher<'_> {
    type Output = Content;
    const TAKES_MAPPED_MEMORY: bool = true;

    fn piece_len(&self) -> usize {
        self.piece_len().unwrap_or(MAX_PIECE)
    }

    fn in_any_order(&self) -> Option<PieceWriter<'_>> {
        self.piece_len().map(|_| infallible(|offset, piece| self.piece(offset, piece)))
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.update(bytes);
        Ok(())
    }

    fn finish(self, last: &[u8], size: u64) -> io::Result<Content> {
        Ok(self.finish(last, size))
    }
}

/// For bare digests, under a hash key that the caller chose and no manifest uses.
impl Sink for LazyHasher<'_> {
    type Output = Digest;
    const TAKES_MAPPED_MEMORY: bool = true;

    fn piece_len(&self) -> usize {
        self.piece_len().unwrap_or(MAX_PIECE)
    }

    fn in_any_order(&self) -> Option<PieceWriter<'_>> {
        self.piece_len().map(|_| infallible(|offset, piece| self.piece(offset, piece)))
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.update(bytes);
        Ok(())
    }

    fn finish(self, last: &[u8], _size: u64) -> io::Result<Digest> {
        Ok(self.finish(last))
    }
}

/// Any writer takes bytes in order: a copy being written, or another tool's hash.
impl<W: Write> Sink for Box<W> {
    type Output = W;

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.write_all(bytes)
    }

    fn finish(mut self, last: &[u8], _size: u64) -> io::Result<W> {
        self.write_all(last).and_then(|()| self.flush()).map(|()| *self)
    }
}

/// Both sinks must see the very same bytes, so a pair never takes mapped memory.
impl<A: Sink, B: Sink> Sink for (A, B) {
    type Output = (A::Output, B::Output);

    fn piece_len(&self) -> usize {
        self.0.piece_len()
    }

    fn in_any_order(&self) -> Option<PieceWriter<'_>> {
        if self.0.piece_len() != self.1.piece_len() {
            return None;
        }
        let (first, second) = (self.0.in_any_order()?, self.1.in_any_order()?);
        Some(Box::new(move |offset, piece| first(offset, piece).and_then(|()| second(offset, piece))))
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.append(bytes)?;
        self.1.append(bytes)
    }

    fn finish(self, last: &[u8], size: u64) -> io::Result<Self::Output> {
        Ok((self.0.finish(last, size)?, self.1.finish(last, size)?))
    }
}

pub(super) fn infallible<'a>(write: impl Fn(u64, &[u8]) + Sync + 'a) -> PieceWriter<'a> {
    Box::new(move |offset, piece| {
        write(offset, piece);
        Ok(())
    })
}
