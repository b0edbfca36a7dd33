//! Shares one large file between threads.
//!
//! Threads claim its windows in order. One that is in the page cache is mapped, or read, by its
//! thread alone. What must come from the disk is read while the claim is still held, so the disk
//! sees one reader going front to back, and only the hashing is context.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::Mutex;

use super::buffer::Buffer;
use super::disk::Turn;
use super::map::Mapper;
use super::sink::PieceWriter;
use super::{ReadContext, Sink};
use crate::run::{Amount, lock};
use crate::sys::{self, Cached};

/// Below this size, mapping and sharing cost more than they save.
pub(super) const MIN_SIZE: u64 = 2 << 20;
/// Pieces in a window: at most 8 MiB, which bounds the memory of a thread.
const WINDOW: Range<u64> = 4..32;
/// Pieces that are read in order after a miss, before the cache is asked again. Asking reads a
/// page out of order.
const COLD_STRETCH: u64 = 1024;
/// Pieces in one such read. Hashing them must take long enough for another thread to start the next.
const COLD_READ: u64 = 4;

/// Writes the whole pieces in the first `size` bytes to `sink`, and returns how many bytes those
/// are: none for a sink that needs them in order. `UnexpectedEof` means that the file ended early.
pub(super) fn read_pieces<S: Sink>(
    context: &ReadContext,
    file: &File,
    size: u64,
    sparse: bool,
    turn: &mut Turn,
    sink: &S,
) -> io::Result<u64> {
    sys::expect_forward_reads(file);
    let Some(write_piece) = sink.in_any_order() else { return Ok(0) };
    let piece = sink.piece_len() as u64;
    let pieces = size / piece;
    let window = (pieces / (2 * context.pool.threads() as u64)).clamp(WINDOW.start, WINDOW.end);
    if turn.is_needed() && is_cached(file, 0..size) != Some(true) {
        turn.take();
    }
    let job = Job {
        context,
        file,
        // In a file system in memory, mapping a hole would fill it.
        mapper: context.mapper.filter(|_| S::TAKES_MAPPED_MEMORY && !sparse),
        write_piece,
        piece,
        window: window * piece,
        end: pieces * piece,
        cached_if_unknown: !turn.is_taken(),
        claims: Mutex::new(Claims { next: 0, cold_until: 0, outcome: Ok(()) }),
    };
    let helpers = usize::try_from(pieces.div_ceil(window) - 1).unwrap_or(usize::MAX);
    context.pool.share(helpers, || {
        if let Err(error) = job.work() {
            lock(&job.claims).outcome = Err(error);
        }
    });
    std::mem::replace(&mut lock(&job.claims).outcome, Ok(()))?;
    Ok(job.end)
}

struct Job<'a> {
    context: &'a ReadContext<'a>,
    file: &'a File,
    mapper: Option<Mapper>,
    write_piece: PieceWriter<'a>,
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
            self.context.fail_if_stopped()?;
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
                self.write(start, bytes)?;
            } else {
                claims.next = end;
                drop(claims);
                self.read_cached(&mut buffer, start..end)?;
            }
            self.context.pool.progress.advance(Amount::bytes(end - start));
        }
    }

    fn read_cached(&self, buffer: &mut Buffer, range: Range<u64>) -> io::Result<()> {
        if let Some(window) = self.mapper.and_then(|mapper| mapper.map(self.file, range.clone())) {
            return window.read(|bytes| self.write(range.start, bytes))?;
        }
        for offset in range.step_by(self.piece as usize) {
            self.write(offset, self.read(buffer, offset..offset + self.piece)?)?;
        }
        Ok(())
    }

    fn write(&self, start: u64, bytes: &[u8]) -> io::Result<()> {
        let offsets = (start..).step_by(self.piece as usize);
        offsets
            .zip(bytes.chunks(self.piece as usize))
            .try_for_each(|(offset, piece)| (self.write_piece)(offset, piece))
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
