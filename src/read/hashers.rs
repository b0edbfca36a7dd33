//! Sinks that feed several hash functions in one pass over a file.

use std::io;

use super::Sink;
use super::sink::PieceWriter;
use crate::hash::MAX_PIECE;
use crate::key::{Content, ContentHasher};
use crate::sums::{Sum, SumHasher};

/// All that one pass made of a file.
#[derive(Clone, PartialEq)]
pub(crate) struct Hashed {
    pub content: Content,
    /// The same bytes under the keys of a second manifest.
    pub second: Option<Content>,
    pub sums: Vec<Sum>,
}

impl From<Content> for Hashed {
    fn from(content: Content) -> Self {
        Self { content, second: None, sums: Vec::new() }
    }
}

/// All of these must see the very same bytes, so they take no mapped memory.
pub(crate) struct Hashers<'a> {
    pub content: ContentHasher<'a>,
    pub second: Option<ContentHasher<'a>>,
    pub sums: Vec<SumHasher>,
}

impl Sink for Hashers<'_> {
    type Output = Hashed;

    fn piece_len(&self) -> usize {
        self.content.piece_len().unwrap_or(MAX_PIECE)
    }

    fn in_any_order(&self) -> Option<PieceWriter<'_>> {
        let piece_len = self.content.piece_len()?;
        let all = || std::iter::once(&self.content).chain(&self.second);
        let is_possible = self.sums.is_empty() && all().all(|hasher| hasher.piece_len() == Some(piece_len));
        is_possible.then(|| Box::new(move |at, bytes: &_| all().for_each(|to| to.pieces(at, bytes))) as _)
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.content.update(bytes);
        self.second.iter_mut().for_each(|second| second.update(bytes));
        self.sums.iter_mut().for_each(|sum| sum.update(bytes));
        Ok(())
    }

    fn finish(mut self, last: &[u8], size: u64) -> io::Result<Hashed> {
        self.sums.iter_mut().for_each(|sum| sum.update(last));
        Ok(Hashed {
            content: self.content.finish(last, size),
            second: self.second.map(|second| second.finish(last, size)),
            sums: self.sums.into_iter().map(SumHasher::finish).collect(),
        })
    }
}

/// Hashes a file and, on its own, the start of that file.
pub(crate) struct WithPrefix<'a> {
    whole: ContentHasher<'a>,
    prefix: ContentHasher<'a>,
    prefix_len: u64,
    done: u64,
}

impl<'a> WithPrefix<'a> {
    pub fn new(new_hasher: impl Fn() -> ContentHasher<'a>, prefix_len: u64) -> Self {
        Self { whole: new_hasher(), prefix: new_hasher(), prefix_len, done: 0 }
    }
}

impl Sink for WithPrefix<'_> {
    /// The prefix, and then the whole.
    type Output = (Content, Content);

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        let left = self.prefix_len.saturating_sub(self.done);
        self.prefix.update(&bytes[..left.min(bytes.len() as u64) as usize]);
        self.whole.update(bytes);
        self.done += bytes.len() as u64;
        Ok(())
    }

    fn finish(mut self, last: &[u8], size: u64) -> io::Result<Self::Output> {
        self.append(last)?;
        Ok((self.prefix.finish(&[], self.prefix_len.min(size)), self.whole.finish(&[], size)))
    }
}
