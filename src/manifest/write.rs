//! Writes a manifest and seals it.

use std::io::Write;

use super::{Header, LINE_TOO_LONG, MAX_LINE, MAX_SIZE, TOO_LARGE};
use crate::error::{Error, Result};
use crate::escape::{escape, hex};
use crate::key::{Keys, Sealer, Tag};

/// Text is sealed and written in blocks of this size, which BLAKE3 takes in all its lanes.
const BLOCK: usize = 256 << 10;
const SEAL_LINE: u64 = "seal \n".len() as u64 + 64;

pub(crate) struct Writer<W> {
    out: W,
    sealer: Sealer,
    pending: Vec<u8>,
    size: u64,
}

impl<W: Write> Writer<W> {
    pub fn new(header: &Header, keys: &Keys, out: W) -> Result<Self> {
        let mut writer = Self { out, sealer: keys.sealer(), pending: Vec::new(), size: SEAL_LINE };
        writer.push(header.to_string().as_bytes())?;
        Ok(writer)
    }

    /// Appends whole lines, each with its line end. Entries must come in order.
    pub fn push(&mut self, lines: &[u8]) -> Result<()> {
        if lines.len() > MAX_LINE
            && let Some(long) = lines.split(|&byte| byte == b'\n').find(|line| line.len() > MAX_LINE)
        {
            return Err(Error::usage(format_args!(
                "the line `{}…` would be {LINE_TOO_LONG}",
                escape(&long[..120])
            )));
        }
        self.size += lines.len() as u64;
        if self.size > MAX_SIZE {
            return Err(Error::usage(format_args!("the result would be {TOO_LARGE}")));
        }
        self.pending.extend_from_slice(lines);
        let blocks = self.pending.len() - self.pending.len() % BLOCK;
        if blocks > 0 {
            self.sealer.update(&self.pending[..blocks]);
            self.out.write_all(&self.pending[..blocks]).map_err(Error::cannot_write)?;
            self.pending.drain(..blocks);
        }
        Ok(())
    }

    /// Writes the seal, and returns it.
    pub fn finish(mut self) -> Result<Tag> {
        self.sealer.update(&self.pending);
        let seal = self.sealer.finish();
        self.pending.extend_from_slice(format!("seal {}\n", hex(&seal.0)).as_bytes());
        self.out.write_all(&self.pending).map_err(Error::cannot_write)?;
        Ok(seal)
    }
}
