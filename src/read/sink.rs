//! Where the bytes of one pass over a file go.

use std::io;

use crate::hash::{Digest, LazyHasher, MAX_PIECE};
use crate::key::{Content, ContentHasher};

/// Takes one or more consecutive pieces and their offset, from any thread.
pub(crate) type PieceWriter<'a> = Box<dyn Fn(u64, &[u8]) + Sync + 'a>;

/// Takes the bytes of one file: perhaps some whole pieces in any order, then the rest in order.
///
/// [`Hashers`](super::Hashers) lets one pass feed several hash functions. A sink that can fail, such as a
/// writer, takes its bytes in order. Its error ends the pass.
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

macro_rules! hasher_as_sink {
    ($hasher:ty, $output:ty, $finish:expr) => {
        impl Sink for $hasher {
            type Output = $output;
            const TAKES_MAPPED_MEMORY: bool = true;

            fn piece_len(&self) -> usize {
                self.piece_len().unwrap_or(MAX_PIECE)
            }

            fn in_any_order(&self) -> Option<PieceWriter<'_>> {
                self.piece_len().map(|_| Box::new(|offset, bytes: &_| self.pieces(offset, bytes)) as _)
            }

            fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
                self.update(bytes);
                Ok(())
            }

            fn finish(self, last: &[u8], size: u64) -> io::Result<$output> {
                Ok($finish(self, last, size))
            }
        }
    };
}

hasher_as_sink!(ContentHasher<'_>, Content, ContentHasher::finish);
// For bare digests, under a hash key that the caller chose and no manifest uses.
hasher_as_sink!(LazyHasher<'_>, Digest, |hasher, last, _size| LazyHasher::finish(hasher, last));
