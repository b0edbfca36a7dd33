//! Fills in the holes of a sparse tar member.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::ops::Range;

use super::member::require;
use crate::error::Result;

/// The offset and the length of each piece that is stored.
pub(super) type Map = Vec<(u64, u64)>;

pub(super) const BAD_MAP: &str = "its map of holes is malformed, or has over a million pieces";
pub(super) const MAX_PIECES: usize = 1 << 20;

pub(super) struct Sparse<R> {
    stored: R,
    pieces: VecDeque<Range<u64>>,
    position: u64,
}

impl<R> Sparse<R> {
    /// The `map` must use up the `stored_size`, and end at the `size`.
    pub fn new(stored: R, stored_size: u64, map: &Map, size: u64) -> Result<Self> {
        let (mut pieces, mut end, mut total) = (VecDeque::new(), 0, 0);
        for (index, &(offset, len)) in map.iter().enumerate() {
            // GNU tar starts each piece at a block, and others do not. Python drops empty ones.
            let is_plain = if len == 0 { index == 0 || index + 1 == map.len() } else { total % 512 == 0 };
            require(is_plain && end <= offset && offset <= size && len <= size - offset, BAD_MAP)?;
            (end, total) = (offset + len, total + len);
            pieces.push_back(offset..end);
        }
        require(end == size && total == stored_size, BAD_MAP)?;
        Ok(Self { stored, pieces, position: 0 })
    }
}

impl<R: Read> Read for Sparse<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.pieces.front().is_some_and(|piece| piece.end == self.position) {
            self.pieces.pop_front();
        }
        let Some(piece) = self.pieces.front() else { return Ok(0) };
        let is_hole = self.position < piece.start;
        let left = if is_hole { piece.start } else { piece.end } - self.position;
        let len = left.min(buffer.len() as u64) as usize;
        let source: &mut dyn Read = if is_hole { &mut io::repeat(0) } else { &mut self.stored };
        source.read(&mut buffer[..len]).inspect(|&count| self.position += count as u64)
    }
}
