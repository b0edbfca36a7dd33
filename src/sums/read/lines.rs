//! From a list as it was saved to its lines, a block at a time.
//!
//! Unlike a manifest, a list may have paths that end in blanks or hold a CR, so lines are kept as they are.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::io::Read;

use super::{Malformed, SumList, at_line};
use crate::error::{Error, Result};
use crate::manifest::{LINE_TOO_LONG, MAX_LINE, MAX_SIZE};
use crate::text::{Charset, TextReader};

/// The first block holds a whole line in any encoding, and so shows how lines end.
const BLOCK: u64 = 4 * MAX_LINE as u64;
/// By how many the repeated lines may outnumber the others. This ends endless input.
const MAX_REPEATS: u64 = 1_000_000;

pub(super) struct ListLines<R> {
    source: TextReader<R>,
    /// Decoded but not yet handed out.
    text: Vec<u8>,
}

impl<R: Read> ListLines<R> {
    pub fn open(source: R, charset: Charset) -> Result<Self> {
        let mut lines = Self { source: TextReader::new(source, Some(charset)), text: Vec::new() };
        lines.read_block()?;
        if let [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..] = lines.text[..] {
            return Err(Error::usage("it looks like UTF-16 without a byte-order mark"));
        }
        Ok(lines)
    }

    /// The first block of the text.
    pub fn start(&self) -> &[u8] {
        &self.text
    }

    /// Gives `each` every line with its number, and stops at the first that is malformed.
    pub fn for_each(mut self, mut each: impl FnMut(u64, &[u8]) -> Result<(), Malformed>) -> Result<()> {
        let (end, drops_cr) = self.line_end();
        let (mut number, mut distinct, hasher) = (1, HashSet::new(), RandomState::new());
        loop {
            if self.source.has_ended {
                self.text.push(end);
            }
            let mut taken = 0;
            for at in memchr::memchr_iter(end, &self.text) {
                let line = &self.text[taken..at];
                distinct.insert(hasher.hash_one(line));
                if number > 2 * distinct.len() as u64 + MAX_REPEATS {
                    return Err(at_line(
                        number,
                        "past the limit of a million more repeated lines than others",
                    ));
                }
                let line = line.strip_suffix(b"\r").filter(|_| drops_cr).unwrap_or(line);
                // Lists that were joined each bring their own byte-order mark.
                let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
                check(line).and_then(|()| each(number, line)).map_err(|problem| at_line(number, problem))?;
                (taken, number) = (at + 1, number + 1);
            }
            if self.source.has_ended {
                return Ok(());
            }
            self.text.drain(..taken);
            if self.text.len() > MAX_LINE + 1 {
                return Err(at_line(number, LINE_TOO_LONG));
            }
            self.read_block()?;
        }
    }

    /// The byte that ends each line, and whether a CR before it is part of the line end.
    ///
    /// In a list with LF alone, a CR belongs to the path, as in the `Icon\r` of macOS.
    fn line_end(&self) -> (u8, bool) {
        let (text, first_lf) = (&self.text, memchr::memchr(b'\n', &self.text));
        // Zeros in a row are damage, and so is a zero in a list that has LFs and does not end in a zero.
        let is_zero_terminated = text.contains(&0)
            && memchr::memmem::find(text, &[0, 0]).is_none()
            && (!self.source.has_ended || first_lf.is_none() || text.ends_with(&[0]));
        match first_lf {
            _ if is_zero_terminated => (0, false),
            Some(at) => (b'\n', text[..at].ends_with(b"\r")),
            None => (b'\r', false),
        }
    }

    fn read_block(&mut self) -> Result<()> {
        let decoded = self.source.read_block(BLOCK, &mut self.text).map_err(Error::cannot_read)?;
        if self.source.bytes_read > MAX_SIZE {
            return Err(Error::usage(SumList::TOO_LARGE));
        }
        decoded.map_err(Error::usage)
    }
}

fn check(line: &[u8]) -> Result<(), Malformed> {
    if line.len() > MAX_LINE {
        Err(LINE_TOO_LONG.into())
    } else if line.contains(&0) {
        Err("it has zero bytes in it".into())
    } else {
        Ok(())
    }
}
