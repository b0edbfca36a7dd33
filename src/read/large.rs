//! Shares one large file between threads.
//!
//! Threads claim its windows in order. One that is in the page cache is mapped, or read, by its
//! thread alone. What must come from the disk is read while the claim is still held, so the disk
//! sees one reader going front to back, and only the hashing is shared.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::Mutex;

use super::buffer::Buffer;
use super::disk::Turn;
use super::map::Mapper;
use super::{Reading, stop_with};
use crate::hash::Hasher;
use crate::pool::lock;
use crate::progress::Amount;
use crate::sys::{self, Cached};

/// Below this size, mapping and sharing cost more than they save.
pub(super) const LEAST: u64 = 2 << 20;
/// Pieces in a window: at most 8 MiB, which bounds the memory of a thread.
const WINDOW: Range<u64> = 4..32;
/// Pieces that are read in order after a miss, before the cache is asked again. Asking reads a
/// page out of order.
const COLD_STRETCH: u64 = 1024;
/// Pieces in one such read. Hashing them must take long enough for another thread to start the next.
const COLD_READ: u64 = 4;

/// Hashes the whole pieces in the first `size` bytes, and returns how many bytes those are.
/// `UnexpectedEof` means that the file did not have them.
pub(super) fn hash_pieces(
    shared: &Reading,
    file: &File,
    size: u64,
    sparse: bool,
    turn: &mut Turn,
) -> io::Result<(Hasher, u64)> {
    let piece = shared.key.piece_len() as u64;
    let pieces = size / piece;
    let window = (pieces / (2 * shared.pool.threads() as u64)).clamp(WINDOW.start, WINDOW.end);
    sys::expect_forward_reads(file);
    if turn.is_due() && is_cached(file, 0..size) != Some(true) {
        turn.take();
    }
    let job = Job {
        shared,
        file,
        // In a file system in memory, mapping a hole would fill it.
        mapper: shared.mapper.filter(|_| !sparse),
        hasher: shared.key.hasher(),
        piece,
        window: window * piece,
        end: pieces * piece,
        cached_if_unknown: !turn.is_taken(),
        claims: Mutex::new(Claims { next: 0, cold_until: 0, outcome: Ok(()) }),
    };
    let helpers = usize::try_from(pieces.div_ceil(window) - 1).unwrap_or(usize::MAX);
    shared.pool.share(helpers, || {
        if let Err(error) = job.work() {
            lock(&job.claims).outcome = Err(error);
        }
    });
    std::mem::replace(&mut lock(&job.claims).outcome, Ok(()))?;
    Ok((job.hasher, job.end))
}

struct Job<'a> {
    shared: &'a Reading<'a>,
    file: &'a File,
    mapper: Option<Mapper>,
    hasher: Hasher,
    /// Lengths in bytes.
    piece: u64,
    window: u64,
    end: u64,
    cached_if_unknown: bool,
    claims: Mutex<Claims>,
}

struct Claims {
    next: u64,
    cold_until: u64,
    outcome: io::Result<()>,
}

impl Job<'_> {
    fn work(&self) -> io::Result<()> {
        let mut buffer = Buffer::default();
        loop {
            stop_with(self.shared.pool)?;
            let mut claims = lock(&self.claims);
            let start = claims.next;
            if start == self.end || claims.outcome.is_err() {
                return Ok(());
            }
            let mut end = self.end.min(start + self.window);
            if start >= claims.cold_until
                && !is_cached(self.file, start..end).unwrap_or(self.cached_if_unknown)
            {
                claims.cold_until = start + COLD_STRETCH * self.piece;
            }
            if start < claims.cold_until {
                end = end.min(start + COLD_READ * self.piece);
                claims.next = end;
                let bytes = self.read(&mut buffer, start..end)?;
                drop(claims);
                self.hash(start, bytes);
            } else {
                claims.next = end;
                drop(claims);
                self.hash_cached(&mut buffer, start..end)?;
            }
            self.shared.progress.advance(Amount { files: 0, bytes: end - start });
        }
    }

    fn hash_cached(&self, buffer: &mut Buffer, range: Range<u64>) -> io::Result<()> {
        if let Some(window) = self.mapper.and_then(|mapper| mapper.map(self.file, range.clone())) {
            return window.read(|bytes| self.hash(range.start, bytes));
        }
        for offset in range.step_by(self.piece as usize) {
            self.hash(offset, self.read(buffer, offset..offset + self.piece)?);
        }
        Ok(())
    }

    fn hash(&self, start: u64, bytes: &[u8]) {
        for (piece, offset) in bytes.chunks(self.piece as usize).zip((start..).step_by(self.piece as usize)) {
            self.hasher.piece(offset, piece);
        }
    }

    fn read<'b>(&self, buffer: &'b mut Buffer, range: Range<u64>) -> io::Result<&'b [u8]> {
        let (bytes, mut filled) = (buffer.first((range.end - range.start) as usize), 0);
        while filled < bytes.len() {
            match sys::read_at(self.file, &mut bytes[filled..], range.start + filled as u64) {
                Ok(0) => return Err(io::ErrorKind::UnexpectedEof.into()),
                Ok(count) => filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(bytes)
    }
}

/// Whether the page cache has both ends of `range`, if the system can say.
fn is_cached(file: &File, range: Range<u64>) -> Option<bool> {
    for offset in [range.start, range.end - 1] {
        match sys::read_cached(file, &mut [0], offset) {
            Cached::Read(_) => {}
            Cached::Miss => return Some(false),
            Cached::Unknown => return None,
        }
    }
    Some(true)
}
