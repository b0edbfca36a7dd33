//! From a file as it was saved to the lines that the seal covers, a block at a time.

use std::io::Read;
use std::ops::Range;

use encoding_rs::{Decoder, UTF_8};

use crate::error::{Error, Result};
use crate::manifest::{LINE_TOO_LONG, MAX_LINE, MAX_SIZE, TOO_LARGE};
use crate::text::{decode_block, sniff};

/// Blocks start small, so that a wrong file is refused at once and a small one costs little.
const FIRST_BLOCK: u64 = 16 << 10;
const LAST_BLOCK: u64 = 2 << 20;
/// By how many bytes line ends and trailing blanks may outweigh the text. This ends endless empty lines.
const MAX_BLANK: i64 = 16 << 20;

/// A line that is not empty, without its trailing blanks. In the text, one LF follows it, and then the next line.
pub(in crate::manifest) struct Line {
    /// The line number, as an editor would show it.
    pub number: u64,
    pub span: Range<usize>,
}

pub(in crate::manifest) struct Lines<R> {
    source: R,
    decoder: Option<Decoder>,
    block: u64,
    last_block: u64,
    bytes_read: u64,
    /// Decoded. What lies before `taken` has been handed out.
    text: Vec<u8>,
    taken: usize,
    /// The number of the line that starts at `taken`.
    number: u64,
    /// The bytes of line ends and trailing blanks so far, less those of text.
    blank: i64,
    ended: bool,
    /// An error that is reported after the lines that come before it.
    pending_error: Option<Error>,
    /// Skips lines that are too long, such as a run of zeros from a bad disk.
    lenient: bool,
}

pub(super) fn at_line(number: u64, problem: impl std::fmt::Display) -> Error {
    Error::damaged(format_args!("line {number}: {problem}"))
}

impl<R: Read> Lines<R> {
    pub fn new(source: R, lenient: bool) -> Self {
        Self {
            source,
            decoder: None,
            block: FIRST_BLOCK,
            last_block: LAST_BLOCK,
            bytes_read: 0,
            text: Vec::new(),
            taken: 0,
            number: 1,
            blank: 0,
            ended: false,
            pending_error: None,
            lenient,
        }
    }

    /// A strict reader that takes at most `block` bytes at a time.
    pub fn in_blocks_of(source: R, block: u64) -> Self {
        Self { block: block.min(FIRST_BLOCK), last_block: block, ..Self::new(source, false) }
    }

    /// Some text and the lines in it, or `None` at the end.
    pub fn next_block(&mut self) -> Result<Option<(&[u8], Vec<Line>)>> {
        if let Some(pending_error) = self.pending_error.take() {
            return Err(pending_error);
        }
        if self.ended {
            return Ok(None);
        }
        self.text.drain(..std::mem::take(&mut self.taken));
        let start = self.text.len();
        self.read_block()?;
        let decoded = self.decode_from(start);
        let lines = self.split();
        if self.blank > MAX_BLANK {
            return Err(Error::damaged("past the limit of 16 MiB more white space than text"));
        }
        // Trailing blanks do not count towards a line's limit, but the buffer must stay bounded.
        if self.text.len() - self.taken > 2 * MAX_LINE {
            self.taken = self.text.len();
            self.refuse(LINE_TOO_LONG);
        }
        if let Err(problem) = decoded {
            self.ended = true;
            self.refuse(problem);
        }
        Ok(Some((&self.text, lines)))
    }

    fn refuse(&mut self, problem: impl std::fmt::Display) {
        if !self.lenient {
            self.pending_error.get_or_insert(at_line(self.number, problem));
        }
    }

    /// Appends the next block to the text, undecoded.
    fn read_block(&mut self) -> Result<()> {
        self.text.reserve(self.block as usize);
        let read = self.source.by_ref().take(self.block).read_to_end(&mut self.text);
        let count = read.map_err(|error| Error::io("cannot read", error))? as u64;
        if self.bytes_read == 0 {
            let (decoder, mark) = sniff(&self.text, UTF_8);
            self.decoder = decoder;
            self.text.drain(..mark);
        }
        self.ended = count < self.block;
        self.block = self.last_block.min(2 * self.block);
        self.bytes_read += count;
        if self.bytes_read > MAX_SIZE { Err(Error::damaged(TOO_LARGE)) } else { Ok(()) }
    }

    /// Decodes the block at `start`. The last one gets a line end.
    fn decode_from(&mut self, start: usize) -> Result<(), &'static str> {
        if let Some(decoder) = &mut self.decoder {
            decode_block(decoder, &self.text.split_off(start), self.ended, &mut self.text)?;
        }
        self.text.extend(self.ended.then_some(b'\n'));
        Ok(())
    }

    /// Finds the whole lines, and moves them together as the seal covers them.
    fn split(&mut self) -> Vec<Line> {
        let (mut lines, mut kept) = (Vec::new(), 0);
        while self.pending_error.is_none() {
            // Runs of empty lines are skipped in bulk, so that endless input soon reaches the limit.
            let empty = self.text[self.taken..].iter().take_while(|&&byte| byte == b'\n').count();
            self.taken += empty;
            self.number += empty as u64;
            self.blank += empty as i64;
            let rest = &self.text[self.taken..];
            let Some(end) = memchr::memchr2(b'\n', b'\r', rest) else { break };
            let line_end = match rest[end..] {
                [b'\r'] => break, // Its LF may be in the next block.
                [b'\r', b'\n', ..] => 2,
                _ => 1,
            };
            let len = rest[..end].iter().rposition(|byte| !b" \t".contains(byte)).map_or(0, |last| last + 1);
            self.blank += (end + line_end - len) as i64 - len as i64;
            match len {
                0 => {}
                1..=MAX_LINE => {
                    if kept < self.taken {
                        self.text.copy_within(self.taken..self.taken + len, kept);
                    }
                    self.text[kept + len] = b'\n';
                    lines.push(Line { number: self.number, span: kept..kept + len });
                    kept += len + 1;
                }
                _ => self.refuse(LINE_TOO_LONG),
            }
            self.taken += end + line_end;
            self.number += 1;
        }
        lines
    }
}
