//! Hashes open files and streams: small ones in one read, large ones on all threads.

mod buffer;
mod disk;
mod large;
mod map;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::time::{Duration, SystemTime};

use buffer::Buffer;
use disk::{Disks, Turn};
use map::Mapper;

use crate::hash::{Digest, HashKey, Hasher};
use crate::options::Resources;
use crate::pool::Pool;
use crate::progress::{Amount, Progress};
use crate::sys::{self, Cached, Stat};

/// How many bytes were read, and their digest.
pub(crate) type Hashed = (u64, Digest);

/// What the readers of one run share.
pub(crate) struct Reading<'a> {
    pub key: &'a HashKey,
    pub pool: &'a Pool,
    pub progress: &'a Progress,
    mapper: Option<Mapper>,
    disks: Disks,
}

impl<'a> Reading<'a> {
    pub fn new(key: &'a HashKey, pool: &'a Pool, resources: &'a Resources) -> Self {
        let disks = Disks::new(resources.threads.is_none() && pool.threads() > 1);
        Self {
            key,
            pool,
            progress: &resources.progress,
            mapper: resources.map.then(Mapper::new).flatten(),
            disks,
        }
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader { shared: self, buffer: Buffer::default(), last_device: None }
    }
}

/// Why a file is read, which decides how far and how carefully.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    /// To make a tag, which must be of the file as it once was, never of two states mixed.
    Record,
    /// To check a tag for this size. One byte more settles it.
    Check(u64),
}

impl Purpose {
    fn limit(self) -> u64 {
        match self {
            Self::Record => u64::MAX,
            Self::Check(size) => size.saturating_add(1),
        }
    }
}

/// One thread's means of reading.
pub(crate) struct Reader<'a> {
    shared: &'a Reading<'a>,
    buffer: Buffer,
    /// The device of the last file, and whether it is read one file at a time.
    last_device: Option<(u64, bool)>,
}

impl<'a> Reader<'a> {
    /// Hashes a regular file from its start. `before` is its state just after it was opened.
    ///
    /// A check that finds other content than it expected must go on to ask [`is_unchanged`].
    pub fn file(&mut self, mut file: &File, before: &Stat, purpose: Purpose) -> io::Result<Hashed> {
        let unsettled = matches!(purpose, Purpose::Record) && is_unsettled(before);
        let mut turn = self.turn(before.id.device);
        let mut hashed = self.once(file, before, purpose.limit(), &mut turn);
        if unsettled
            && let Ok(first) = &hashed
            && first.0 == before.size
        {
            self.shared.progress.expect(|| Amount { files: 0, bytes: before.size });
            file.rewind()?;
            if self.once(file, before, purpose.limit(), &mut turn)? != *first {
                hashed = Err(changed());
            }
        }
        // One read that finds the recorded bytes might as well have ended before any change began.
        // So that case, the usual one, is spared a system call.
        let at_once = matches!(purpose, Purpose::Check(size) if size < self.shared.key.piece_len() as u64);
        if !at_once {
            is_unchanged(file, before)?;
        }
        hashed
    }

    /// Hashes a pipe, a device or standard input, from where it stands.
    pub fn stream(&mut self, file: &File, purpose: Purpose) -> io::Result<Hashed> {
        sys::widen_pipe(file);
        self.rest(Source { file, turn: &mut Turn::free(), ends_at: None }, None, 0, purpose.limit())
    }

    fn once(&mut self, mut file: &File, stat: &Stat, limit: u64, turn: &mut Turn<'a>) -> io::Result<Hashed> {
        let (mut hasher, mut done) = (None, 0);
        let size = stat.size.min(limit);
        if size >= large::LEAST {
            match large::hash_pieces(self.shared, file, size, stat.sparse, turn) {
                Ok((start, len)) => (hasher, done) = (Some(start), len),
                // The size lied, or the file shrank. Plain reads will find its end, or its bad sector.
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {}
                Err(error) => return Err(error),
            }
            file.seek(SeekFrom::Start(done))?;
        }
        self.rest(Source { file, turn, ends_at: stat.stored.then_some(stat.size) }, hasher, done, limit)
    }

    /// Reads on after `done` bytes that `hasher` has seen, to the end or to `limit`.
    fn rest(
        &mut self,
        mut source: Source,
        mut hasher: Option<Hasher>,
        mut done: u64,
        limit: u64,
    ) -> io::Result<Hashed> {
        let key = self.shared.key;
        loop {
            let room = (key.piece_len() as u64).min(limit - done) as usize;
            let room = self.buffer.first(room);
            let (count, ended) = source.fill(room, done)?;
            let bytes = &room[..count];
            done += count as u64;
            self.shared.progress.advance(Amount { files: 0, bytes: count as u64 });
            let last = ended || done == limit;
            if last && hasher.is_none() {
                return Ok((done, key.digest(bytes)));
            }
            let hasher = hasher.get_or_insert_with(|| key.hasher());
            hasher.update(bytes);
            if last {
                return Ok((done, hasher.finalize()));
            }
            stop_with(self.shared.pool)?;
        }
    }

    fn turn(&mut self, device: u64) -> Turn<'a> {
        let disks = &self.shared.disks;
        let known = self.last_device.filter(|&(last, _)| last == device);
        let (_, in_turns) =
            *self.last_device.insert(known.unwrap_or_else(|| (device, disks.takes_turns(device))));
        if in_turns { disks.turn(self.shared.pool) } else { Turn::free() }
    }
}

struct Source<'s, 'a> {
    file: &'s File,
    turn: &'s mut Turn<'a>,
    /// A size that can be believed. Such a file is read by offset, which takes no lock.
    ends_at: Option<u64>,
}

impl Source<'_, '_> {
    /// Fills `buffer` from `offset`, which is the position of a file without a size. Returns how
    /// far, and whether the file ended.
    fn fill(&mut self, buffer: &mut [u8], offset: u64) -> io::Result<(usize, bool)> {
        let mut filled = 0;
        while filled < buffer.len() {
            let (room, offset) = (&mut buffer[filled..], offset + filled as u64);
            let at_the_end = self.ends_at == Some(offset);
            // A short read that stops just at the size saves asking once more.
            if at_the_end && filled > 0 {
                return Ok((filled, true));
            }
            if self.turn.is_due() && !at_the_end && self.ends_at.is_some() {
                if let Cached::Read(count) = sys::read_cached(self.file, room, offset) {
                    filled += count;
                    continue;
                }
                self.turn.take();
            }
            let read = match self.ends_at {
                Some(_) => sys::read_at(self.file, room, offset),
                None => self.file.read(room),
            };
            match read {
                Ok(0) => return Ok((filled, true)),
                Ok(count) => filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok((filled, false))
    }
}

/// Fails if `file` has changed since it was in the state `before`.
pub(crate) fn is_unchanged(file: &File, before: &Stat) -> io::Result<()> {
    let state = |stat: &Stat| (stat.size, stat.modified, stat.changed);
    if state(&sys::stat_file(file)?) == state(before) { Ok(()) } else { Err(changed()) }
}

fn changed() -> io::Error {
    io::Error::other("it changed while it was read")
}

fn stop_with(pool: &Pool) -> io::Result<()> {
    if pool.is_stopped() { Err(io::Error::other("the run was stopped")) } else { Ok(()) }
}

/// Whether the file changed so lately that its times might not show a change during our read.
///
/// File times move in ticks, and a write sets them when it starts, not when it ends. Such a file is
/// read twice. The margin is a tick, and the longest that one write of the whole file should take.
fn is_unsettled(stat: &Stat) -> bool {
    let (seconds, nanos) = stat.changed;
    let tick = if nanos == 0 { Duration::from_secs(2) } else { Duration::from_millis(20) };
    let longest_write = Duration::from_nanos(stat.size.min(2 << 30));
    let changed = u64::try_from(seconds)
        .ok()
        .and_then(|seconds| SystemTime::UNIX_EPOCH.checked_add(Duration::new(seconds, nanos)));
    // A time in the future, from another machine's clock, counts if it is as near.
    let distance = changed.map(|changed| changed.elapsed().unwrap_or_else(|ahead| ahead.duration()));
    stat.size > 0 && distance.is_some_and(|distance| distance < tick + longest_write)
}
