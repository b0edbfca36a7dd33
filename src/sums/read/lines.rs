//! From a list as it was saved to its lines, a block at a time.
//!
//! Unlike a manifest, a list may have paths that end in blanks or hold a CR, so lines are kept as they are.

use std::io::Read;

use super::{Malformed, SumList, at_line};
use crate::error::{Error, Result};
use crate::manifest::{LINE_TOO_LONG, MAX_LINE, MAX_SIZE};
use crate::text::encoding::Encoding;

/// The first block holds a whole line in any encoding, and so shows how lines end.
const BLOCK: usize = 4 * MAX_LINE;

/// An encoding that is declared outside the file, as a bag does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Charset {
    Unicode(Encoding),
    Latin1,
}

pub(super) struct Lines<R> {
    source: R,
    charset: Charset,
    bytes_read: u64,
    ended: bool,
    /// Read but not yet decoded.
    raw: Vec<u8>,
    /// Decoded but not yet handed out.
    text: Vec<u8>,
}

impl<R: Read> Lines<R> {
    /// A byte-order mark wins over a `declared` encoding.
    pub fn open(source: R, declared: Option<Charset>) -> Result<Self> {
        let charset = declared.unwrap_or(Charset::Unicode(Encoding::Utf8));
        let mut lines = Self { source, charset, bytes_read: 0, ended: false, raw: vec![], text: vec![] };
        lines.read_block()?;
        if let (encoding, mark @ 1..) = Encoding::detect(&lines.raw) {
            lines.charset = Charset::Unicode(encoding);
            lines.raw.drain(..mark);
        }
        lines.decode()?;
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
        let mut number = 1;
        loop {
            if self.ended {
                self.text.push(end);
            }
            let mut taken = 0;
            for at in memchr::memchr_iter(end, &self.text) {
                let line = &self.text[taken..at];
                // A run of empty lines counts as one, so that an endless one soon reaches the limit.
                if line.is_empty() && taken >= 2 && self.text[taken - 2] == end {
                    (taken, number) = (at + 1, number + 1);
                    continue;
                }
                let line = line.strip_suffix(b"\r").filter(|_| drops_cr).unwrap_or(line);
                // Lists that were joined each bring their own byte-order mark.
                let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
                check(line).and_then(|()| each(number, line)).map_err(|problem| at_line(number, problem))?;
                (taken, number) = (at + 1, number + 1);
            }
            if self.ended {
                return Ok(());
            }
            self.text.drain(..taken);
            if self.text.len() > MAX_LINE + 1 {
                return Err(at_line(number, LINE_TOO_LONG));
            }
            self.read_block()?;
            self.decode()?;
        }
    }

    /// The byte that ends each line, and whether a CR before it is part of the line end.
    ///
    /// In a list with LF alone, a CR belongs to the path, as in the `Icon\r` of macOS.
    fn line_end(&self) -> (u8, bool) {
        let (text, first_lf) = (&self.text, memchr::memchr(b'\n', &self.text));
        // A run of zeros, or one in a list that ends otherwise, is damage.
        let is_zero_terminated = text.contains(&0)
            && memchr::memmem::find(text, &[0, 0]).is_none()
            && (!self.ended || first_lf.is_none() || text.ends_with(&[0]));
        match first_lf {
            _ if is_zero_terminated => (0, false),
            Some(at) => (b'\n', text[..at].ends_with(b"\r")),
            None => (b'\r', false),
        }
    }

    fn read_block(&mut self) -> Result<()> {
        let read = self.source.by_ref().take(BLOCK as u64).read_to_end(&mut self.raw);
        let count = read.map_err(|error| Error::io("cannot read", error))?;
        self.ended = count < BLOCK;
        self.bytes_read += count as u64;
        if self.bytes_read > MAX_SIZE {
            return Err(Error::usage(SumList::TOO_LARGE));
        }
        Ok(())
    }

    fn decode(&mut self) -> Result<()> {
        let used = match self.charset {
            Charset::Unicode(encoding) => {
                encoding.decode(&self.raw, !self.ended, &mut self.text).map_err(Error::usage)?
            }
            Charset::Latin1 => {
                self.text.extend(self.raw.iter().copied().map(char::from).collect::<String>().bytes());
                self.raw.len()
            }
        };
        self.raw.drain(..used);
        Ok(())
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
