//! From a file as it was saved to the lines that the seal covers, a block at a time.

use std::io::Read;
use std::ops::Range;

use crate::error::{Error, Result};
use crate::manifest::{LINE_TOO_LONG, MAX_LINE, MAX_SIZE, TOO_LARGE};
use crate::text::{Charset, TextReader};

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
    source: TextReader<R>,
    block: u64,
    last_block: u64,
    /// Decoded. What lies before `taken` has been handed out.
    text: Vec<u8>,
    taken: usize,
    /// The number of the line that starts at `taken`.
    number: u64,
    /// The bytes of line ends and trailing blanks so far, less those of text.
    blank: i64,
    /// An error that is reported after the lines that come before it.
    pending_error: Option<Error>,
    /// Skips lines that are too long, such as a run of zeros from a bad disk.
    lenient: bool,
}

pub(super) fn at_line(number: u64, problem: impl std::fmt::Display) -> Error {
    Error::damaged(problem).at_line(number)
}

impl<R: Read> Lines<R> {
    pub fn new(source: R, lenient: bool) -> Self {
        Self {
            source: TextReader::new(source, Some(Charset::UTF_8)),
            block: FIRST_BLOCK,
            last_block: LAST_BLOCK,
            text: Vec::new(),
            taken: 0,
            number: 1,
            blank: 0,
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
        if self.source.has_ended {
            return Ok(None);
        }
        self.text.drain(..std::mem::take(&mut self.taken));
        let decoded = self.source.read_block(self.block, &mut self.text).map_err(Error::cannot_read)?;
        if self.source.bytes_read > MAX_SIZE {
            return Err(Error::damaged(TOO_LARGE));
        }
        self.block = self.last_block.min(2 * self.block);
        // The last line may lack its end.
        self.text.extend((self.source.has_ended && decoded.is_ok()).then_some(b'\n'));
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
            self.source.has_ended = true;
            self.refuse(problem);
        }
        Ok(Some((&self.text, lines)))
    }

    fn refuse(&mut self, problem: impl std::fmt::Display) {
        if !self.lenient {
            self.pending_error.get_or_insert(at_line(self.number, problem));
        }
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
