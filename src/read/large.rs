//! Shares one large file between threads.
//!
//! Threads claim its stretches in order. A stretch in the page cache is mapped or read by the thread that
//! claimed it. Reads from storage run in parallel only as far as that has proved faster: at first one at a
//! time, so that a disk sees a single reader going front to back.

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, OnceLock, PoisonError};
use std::thread::Scope;

use super::Sink;
use super::buffer::Buffer;
use super::bypass::Route;
use super::mmap::MmapSupport;
use super::sink::PieceWriter;
use super::source::{OpenFile, Readable};
use crate::run::{Amount, Permit, lock, spawn, spawn_on_idle_core};
use crate::sys;

/// Below this size, mapping and sharing cost more than they save.
pub(super) const MIN_SIZE: u64 = 2 << 20;
/// Pieces in a window of cached data: at most 8 MiB, which bounds the memory of a thread.
const WINDOW: Range<u64> = 4..32;
/// Pieces that are read in order after a miss, before the cache is asked again. Asking reads a
/// page out of order.
const COLD_STRETCH: u64 = 1024;
/// The most pieces in one read from storage. A direct read is longer, since nothing reads ahead of it.
const COLD_READ: u64 = 4;
const DIRECT_READ: u64 = 32;
/// The pieces in the reads of all threads together, unless each has only one.
const ALL_READS: u64 = 64;
/// Pieces that are read through the cache before they are dropped from it, where it is to be bypassed.
const EVICT_EVERY: u64 = 256;

/// Writes the whole pieces in the first `size` bytes to `sink`, and returns how many bytes those
/// are: none for a sink that needs them in order. `UnexpectedEof` means that the file ended early.
pub(super) fn read_pieces<S: Sink>(source: OpenFile, size: u64, sink: &S) -> io::Result<u64> {
    if source.route != Route::Direct {
        sys::expect_forward_reads(source.file);
    }
    let Some(write_pieces) = sink.in_any_order() else { return Ok(0) };
    let (context, piece) = (source.context, sink.piece_len() as u64);
    let (pieces, is_cold) = (size / piece, source.route != Route::Cached || context.throttle.is_some());
    let job = Job {
        source,
        // In a file system in memory, mapping a hole would fill it.
        mmap: context.mmap.filter(|_| S::TAKES_MAPPED_MEMORY && !source.stat.sparse),
        write_pieces,
        piece,
        end: pieces * piece,
        is_remote: OnceLock::new(),
        has_relay: AtomicBool::new(false),
        asked_until: AtomicU64::new(0),
        claims: Mutex::new(Claims {
            next: 0,
            cold_until: if is_cold { u64::MAX } else { 0 },
            in_flight: 0,
            outcome: Ok(()),
        }),
        has_read: Condvar::new(),
    };
    std::thread::scope(|scope| job.work(scope, Role::Owner));
    std::mem::replace(&mut lock(&job.claims).outcome, Ok(()))?;
    Ok(job.end)
}

struct Job<'a> {
    source: OpenFile<'a>,
    mmap: Option<MmapSupport>,
    write_pieces: PieceWriter<'a>,
    /// Lengths in bytes.
    piece: u64,
    end: u64,
    is_remote: OnceLock<bool>,
    has_relay: AtomicBool,
    /// How far the system has been asked to read ahead.
    asked_until: AtomicU64,
    claims: Mutex<Claims>,
    has_read: Condvar,
}

struct Claims {
    next: u64,
    cold_until: u64,
    /// The reads that are waiting for storage.
    in_flight: usize,
    outcome: io::Result<()>,
}

enum Role<'a> {
    /// The thread that opened the file. It has to stay, so it pauses when there are too many.
    Owner,
    /// It has a permit of its own, and leaves when there are too many.
    Helper(Permit<'a>),
    /// It takes turns with a single reader, so that one reads while the other hashes.
    Relay,
}

impl Job<'_> {
    fn work<'s>(&'s self, scope: &'s Scope<'s, '_>, mut role: Role<'s>) {
        let (context, mut buffer) = (self.source.context, Buffer::default());
        let gate = &context.pool.gate;
        let mut limit = gate.limit();
        loop {
            gate.tune();
            // The length of reads follows the limit, and a thread that pauses needs no room for them.
            if gate.limit() != limit {
                (limit, buffer) = (gate.limit(), Buffer::default());
            }
            match role {
                Role::Owner => gate.pause_if_over_limit(),
                Role::Helper(permit) => match permit.renew() {
                    Some(permit) => role = Role::Helper(permit),
                    None => return,
                },
                Role::Relay if gate.has_single_reader() => {}
                Role::Relay => return self.has_relay.store(false, Relaxed),
            }
            let Some((range, is_cached)) = self.claim() else { return };
            let len = range.end - range.start;
            // Each new helper calls others in turn, so their number soon fills the gate.
            for _ in 0..((self.end - range.end) / len).min(2) {
                if let Some(permit) = gate.try_enter() {
                    let help = move || self.work(scope, Role::Helper(permit));
                    _ = if is_cached { spawn_on_idle_core(scope, help) } else { spawn(scope, help) };
                } else if gate.has_single_reader() && !self.has_relay.swap(true, Relaxed) {
                    spawn(scope, move || self.work(scope, Role::Relay));
                }
            }
            let outcome = match &context.bypass {
                _ if is_cached => self.read_cached(&mut buffer, range),
                Some(bypass) => bypass.with_buffer(len as usize, |buffer| self.read_cold(buffer, range)),
                None => self.read_cold(&mut buffer, range),
            };
            context.pool.progress.advance(Amount::bytes(len));
            if let Err(error) = outcome.and_then(|()| context.fail_if_stopped()) {
                lock(&self.claims).outcome = Err(error);
            }
        }
    }

    /// The next stretch to read, and whether the page cache has it.
    fn claim(&self) -> Option<(Range<u64>, bool)> {
        let gate = &self.source.context.pool.gate;
        let is_done = |claims: &Claims| claims.next == self.end || claims.outcome.is_err();
        let must_wait =
            |claims: &mut Claims| !is_done(claims) && claims.in_flight >= gate.depth_in_one_file();
        let mut claims =
            self.has_read.wait_while(lock(&self.claims), must_wait).unwrap_or_else(PoisonError::into_inner);
        if is_done(&claims) || claims.in_flight + 1 < gate.depth_in_one_file() {
            self.has_read.notify_one();
        }
        if is_done(&claims) {
            return None;
        }
        // Windows shrink towards the end, so that the threads finish together.
        let (start, threads) = (claims.next, self.source.context.pool.threads() as u64);
        let window = ((self.end - start) / self.piece / (2 * threads)).clamp(WINDOW.start, WINDOW.end);
        claims.next = self.end.min(start + window * self.piece);
        if start >= claims.cold_until && !self.is_cached(start..claims.next) {
            claims.cold_until = start + COLD_STRETCH * self.piece;
        }
        if start >= claims.cold_until {
            self.has_read.notify_one();
            return Some((start..claims.next, true));
        }
        let most = match self.source.route {
            _ if self.source.context.throttle.is_some() => 1,
            Route::Direct => DIRECT_READ,
            Route::Cached | Route::Evicted => COLD_READ,
        };
        claims.next = self.end.min(start + (ALL_READS / gate.limit() as u64).clamp(1, most) * self.piece);
        claims.in_flight += 1;
        Some((start..claims.next, false))
    }

    /// Whether the page cache has both ends of `range`. Where the system cannot say, only a file that
    /// is far away is taken to be cold.
    fn is_cached(&self, range: Range<u64>) -> bool {
        [range.start, range.end - 1]
            .into_iter()
            .all(|offset| sys::is_cached(self.source.file, offset).unwrap_or_else(|| !self.is_remote()))
    }

    fn is_remote(&self) -> bool {
        *self.is_remote.get_or_init(|| sys::storage_of(self.source.file).is_remote())
    }

    fn read_cold(&self, buffer: &mut Buffer, range: Range<u64>) -> io::Result<()> {
        self.read_ahead_of(range.clone());
        let bytes = self.read(buffer, range.clone());
        lock(&self.claims).in_flight -= 1;
        self.has_read.notify_one();
        let stretch = EVICT_EVERY * self.piece;
        if self.source.route == Route::Evicted && range.start / stretch != range.end / stretch {
            sys::forget(self.source.file, range.start);
        }
        bytes.map(|bytes| (self.write_pieces)(range.start, bytes))
    }

    /// Asks the system to fetch `range`, and one more stretch of that length for each reader.
    ///
    /// Linux reads ahead for one reader, but often not for several in one file. On a share, two would then be no
    /// faster than one, and the tuner would not go on to try more.
    ///
    /// Each byte is asked for once and in order. A gap would make a disk seek, and when two threads ask for the
    /// same bytes, Linux fetches them in many small requests.
    fn read_ahead_of(&self, range: Range<u64>) {
        let OpenFile { context, file, route, .. } = self.source;
        let (readers, len) = (context.pool.gate.depth_in_one_file() as u64, range.end - range.start);
        if readers > 1 && route != Route::Direct && self.is_remote() {
            let end = range.end + readers * len;
            let start = self.asked_until.fetch_max(end, Relaxed).max(range.start);
            (start..end).step_by(len as usize).for_each(|offset| sys::read_ahead(file, offset, len));
        }
    }

    fn read_cached(&self, buffer: &mut Buffer, range: Range<u64>) -> io::Result<()> {
        let gate = &self.source.context.pool.gate;
        let mmap = self.mmap.filter(|_| !gate.has_extra_threads());
        let write = |bytes: &[u8]| (self.write_pieces)(range.start, bytes);
        if let Some(outcome) = mmap.and_then(|mmap| mmap.read(self.source.file, range.clone(), write)) {
            gate.count(range.end - range.start);
            return outcome;
        }
        for offset in range.step_by(self.piece as usize) {
            (self.write_pieces)(offset, self.read(buffer, offset..offset + self.piece)?);
        }
        Ok(())
    }

    fn read<'b>(&self, buffer: &'b mut Buffer, range: Range<u64>) -> io::Result<&'b [u8]> {
        let (mut source, len) = (self.source, (range.end - range.start) as usize);
        let bytes = source.read(buffer, range.start, len)?;
        if bytes.len() == len { Ok(bytes) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    }
}
