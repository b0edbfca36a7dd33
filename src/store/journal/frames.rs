//! A journal's bytes: a first line, and then frames that each authenticate all before them.
//!
//! A frame is a length of 4 bytes, that many bytes, and the MAC of the last MAC and those bytes. The
//! first holds the preamble. Each later one holds records, each after a length of 2 bytes.

use std::io::{self, Read};

use crate::key::{MacKey, Tag};
use crate::sys::read_start;

/// A new frame starts once the last has this length. No valid frame is twice as long.
const FRAME: usize = 1 << 20;

/// What a journal is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum JournalKind {
    Resume,
    Scrub,
}

impl JournalKind {
    pub(in crate::store) fn first_line(self) -> &'static [u8] {
        match self {
            Self::Resume => b"brwsum tag journal 1\n",
            Self::Scrub => b"brwsum scrub state 1\n",
        }
    }
}

/// Records that wait to be written, as the bodies of their frames.
#[derive(Default)]
pub(super) struct Pending(pub Vec<Vec<u8>>);

impl Pending {
    pub fn push(&mut self, record: &[u8]) {
        if self.0.last().is_none_or(|body| body.len() >= FRAME) {
            self.0.push(Vec::new());
        }
        let len = u16::try_from(record.len()).expect("records are short");
        self.0.last_mut().expect("there is one").extend(len.to_le_bytes().iter().chain(record));
    }
}

/// The records in the body of an authentic frame.
pub(super) fn records(mut body: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (len, rest) = body.split_first_chunk()?;
        let record;
        (record, body) = rest.split_at_checked(u16::from_le_bytes(*len).into())?;
        Some(record)
    })
}

/// The end of the authentic part of a journal.
#[derive(Clone, Copy)]
pub(super) struct Chain {
    last_mac: Tag,
    /// In bytes.
    pub len: u64,
}

impl Chain {
    /// After the first line.
    pub fn start(kind: JournalKind, key: &MacKey) -> Self {
        Self { last_mac: key.mac(&[kind.first_line()]), len: kind.first_line().len() as u64 }
    }

    /// Appends the frame for `body` to `out`.
    pub fn write(&mut self, key: &MacKey, body: &[u8], out: &mut Vec<u8>) {
        *self = self.after(key, body);
        out.extend((body.len() as u32).to_le_bytes().iter().chain(body).chain(&self.last_mac.0));
    }

    /// Moves past `frame` if it is the authentic next one.
    pub fn accept(&mut self, key: &MacKey, frame: &Frame) -> bool {
        let next = self.after(key, &frame.body);
        let is_authentic = next.last_mac == frame.mac;
        if is_authentic {
            *self = next;
        }
        is_authentic
    }

    fn after(self, key: &MacKey, body: &[u8]) -> Self {
        Self { last_mac: key.mac(&[&self.last_mac.0, body]), len: self.len + 4 + body.len() as u64 + 32 }
    }
}

/// A frame that is not authenticated yet.
pub(super) struct Frame {
    pub body: Vec<u8>,
    mac: Tag,
}

/// What is wrong with a journal from some point on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flaw {
    /// It ends within a frame, as it may after a crash.
    Cut,
    Altered,
}

impl Frame {
    /// `None` at the end of the journal.
    pub fn read(source: &mut impl Read) -> io::Result<Option<Result<Self, Flaw>>> {
        let mut take = |len: usize| read_start(&mut *source, len as u64);
        let len = match take(4)?[..] {
            [] => return Ok(None),
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]) as usize,
            _ => return Ok(Some(Err(Flaw::Cut))),
        };
        if len >= 2 * FRAME {
            return Ok(Some(Err(Flaw::Altered)));
        }
        let body = take(len)?;
        Ok(Some(take(32)?.try_into().map(|mac| Self { body, mac: Tag(mac) }).map_err(|_| Flaw::Cut)))
    }
}
