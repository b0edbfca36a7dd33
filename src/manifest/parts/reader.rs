//! Reads a part a block at a time, so that many can be merged in little memory.

use std::io::Read;

use crate::error::{Error, Result};
use crate::key::{SealUse, Sealer};
use crate::manifest::format::{Lines, Parser};
use crate::manifest::{Authentic, Entry, Header, Part};
use crate::run::Pool;

/// A part whose header has been read. Nothing in it is authentic until [`Self::advance`] finds its end.
pub(crate) struct PartReader<R> {
    pub part: Part,
    lines: Lines<R>,
    /// Its list holds the entries of the latest block.
    parser: Parser,
    /// How many of those have been handed out.
    taken: usize,
    /// The text of the entries that came with the header, until there is a sealer for it.
    first_entries: Vec<u8>,
    /// Present from [`Self::start`] on.
    sealer: Option<Sealer>,
    is_authentic: bool,
}

impl<R: Read> PartReader<R> {
    /// Reads `block` bytes at a time. Also returns the header, without its `part` line.
    pub fn open(source: R, block: u64, pool: &Pool) -> Result<(Self, Header)> {
        let (mut lines, mut parser) = (Lines::in_blocks_of(source, block), Parser::new());
        let mut first_entries = Vec::new();
        while parser.list.is_none() {
            let Some((text, lines)) = lines.next_block()? else { return Err(parser.cut_short()) };
            first_entries = parser.block(text, &lines, pool)?.to_vec();
        }
        let not_a_part = || Error::damaged("not a part: it has no `part` line, as from `brwsum tag --shard`");
        let part = parser.header.part.ok_or_else(not_a_part)?;
        // Patterns may be very long, and all parts have the same, so the reader keeps no copy.
        let excludes = std::mem::take(&mut parser.header.excludes);
        let header = Header { part: None, excludes, ..parser.header.clone() };
        Ok((Self { part, lines, parser, taken: 0, first_entries, sealer: None, is_authentic: false }, header))
    }

    /// Begins to check the seal. `whole` must have the header that [`Self::open`] returned.
    pub fn start(&mut self, whole: &Authentic) {
        let header = Header { part: Some(self.part), ..whole.header().clone() };
        let sealer = self.sealer.insert(whole.keys().sealer(SealUse::Read));
        sealer.update(header.to_string().as_bytes());
        sealer.update(&std::mem::take(&mut self.first_entries));
    }

    /// The entry that the last [`Self::advance`] returned.
    pub fn current(&self) -> Option<Entry<'_>> {
        self.parser.list.as_ref()?.nth(self.taken.checked_sub(1)?)
    }

    /// The next entry, which is **not authenticated** yet. `None` says that the seal holds.
    pub fn advance(&mut self, pool: &Pool) -> Result<Option<Entry<'_>>> {
        self.taken += 1;
        while self.current().is_none() {
            if !self.read_block(pool)? {
                return Ok(None);
            }
        }
        Ok(self.current())
    }

    /// Parses and seals the next block. At the end: checks the seal, returns false.
    fn read_block(&mut self, pool: &Pool) -> Result<bool> {
        pool.fail_if_cancelled()?;
        let (Some(list), Some(sealer)) = (&mut self.parser.list, &mut self.sealer) else {
            unreachable!("a part is started before it is read");
        };
        let Some((text, lines)) = self.lines.next_block()? else {
            let seal = self.parser.seal.ok_or_else(|| self.parser.cut_short())?;
            sealer.check(seal, self.parser.signature.as_deref())?;
            self.is_authentic = true;
            return Ok(false);
        };
        *list = list.emptied();
        self.taken = 1;
        sealer.update(self.parser.block(text, &lines, pool)?);
        Ok(true)
    }

    /// Reads what is left, and fails unless the seal holds.
    pub fn authenticate_rest(&mut self, pool: &Pool) -> Result<()> {
        while !self.is_authentic && self.advance(pool)?.is_some() {}
        Ok(())
    }
}
