//! A regular file as a plain source of bytes.

use std::fs::File;
use std::io::{self, Read};

use super::disk::Turn;
use crate::sys::{self, Cached};

/// A file whose size can be believed. It is read by offset, which takes no lock in the kernel.
pub(super) struct StoredFile<'s, 'a> {
    file: &'s File,
    turn: &'s mut Turn<'a>,
    size: u64,
    offset: u64,
    ended: bool,
}

impl<'s, 'a> StoredFile<'s, 'a> {
    pub fn new(file: &'s File, size: u64, offset: u64, turn: &'s mut Turn<'a>) -> Self {
        Self { file, turn, size, offset, ended: false }
    }

    fn read_at_offset(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.turn.is_needed() && self.offset != self.size {
            if let Cached::Read(count) = sys::read_cached(self.file, buffer, self.offset) {
                return Ok(count);
            }
            self.turn.take();
        }
        sys::read_at(self.file, buffer, self.offset)
    }
}

impl Read for StoredFile<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ended {
            return Ok(0);
        }
        let count = self.read_at_offset(buffer)?;
        self.offset += count as u64;
        // A short read that stops exactly at the size is the end, which saves one more read.
        self.ended = count < buffer.len() && self.offset == self.size;
        Ok(count)
    }
}

/// Reads until `buffer` is full or `source` ends, and returns how many bytes it read.
pub(super) fn fill(source: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        match source.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}
