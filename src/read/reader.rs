//! Reads one file or stream into a sink, and returns a result only if the file held still.

use std::fs::File;
use std::io::{self, Read, Seek};

use super::buffer::Buffer;
use super::bypass::{Caveat, Route};
use super::glance::{Glance, ONE_READ};
use super::source::{InOrder, OpenFile, Readable};
use super::stability::{changed_during_read, ensure_unchanged, is_fresh};
use super::{ReadContext, Sink, large};
use crate::run::Amount;
use crate::sys::{self, Blocking, Stat, Storage};

/// The result of [`Reader::check`].
pub(crate) enum Checked<T> {
    AsExpected,
    Differs(T),
}

/// One thread's buffer and state for reading.
pub(crate) struct Reader<'a> {
    context: &'a ReadContext<'a>,
    buffer: Buffer,
    glance: Glance,
    /// The device of the last file, and its kind of file system.
    last_device: Option<(u64, Storage)>,
}

impl<'a> Reader<'a> {
    pub fn new(context: &'a ReadContext<'a>) -> Self {
        Self { context, buffer: Buffer::default(), glance: Glance::default(), last_device: None }
    }

    /// Like [`Self::record`] with one system call less, if the file turns out to be small and settled. Also
    /// returns its state.
    pub fn record_if_small<S: Sink>(
        &mut self,
        file: &File,
        new_sink: impl Fn() -> S,
    ) -> Option<(Stat, S::Output)> {
        let context = self.context;
        if !self.glance.is_promising() || context.bypass.is_some() || context.throttle.is_some() {
            return None;
        }
        let (stat, bytes) = self.glance.read(file, self.buffer.first(ONE_READ as usize))?;
        context.pool.gate.count(stat.size);
        context.pool.progress.advance(Amount::file(stat.size));
        Some((stat, new_sink().finish(bytes, stat.size).ok()?))
    }

    /// Notes a file that [`Self::record_if_small`] did not take.
    pub fn learn(&mut self, file: &File, stat: &Stat) {
        let storage = self.storage_of(file, stat);
        self.glance.learn(stat, storage);
    }

    /// Reads a regular file that was just opened, and then had the state `before`.
    ///
    /// The result is of the file as it once was, never of two states mixed. That can take more than
    /// one pass, and each gets a `new_sink`.
    pub fn record<S: Sink<Output: PartialEq>>(
        &mut self,
        mut file: &File,
        before: &Stat,
        new_sink: impl Fn() -> S,
    ) -> io::Result<S::Output> {
        let was_fresh = is_fresh(before);
        let mut source = self.prepare(file, before)?;
        let mut outcome = self.read_one_pass(&mut source, u64::MAX, &new_sink);
        if (was_fresh || sys::may_hide_writes(file))
            && let Ok((size, first)) = &outcome
            && *size == before.size
        {
            self.context.pool.progress.expect(|| Amount::bytes(before.size));
            file.rewind()?;
            if self.read_one_pass(&mut source, u64::MAX, &new_sink)?.1 != *first {
                outcome = Err(changed_during_read());
            }
        }
        ensure_unchanged(file, before)?;
        outcome.map(|(_, output)| output)
    }

    /// Like [`Self::record`], but only to learn whether the file has `size` bytes that `is_expected`.
    /// It reads at most one byte more.
    pub fn check<S: Sink>(
        &mut self,
        file: &File,
        before: &Stat,
        size: u64,
        new_sink: impl Fn() -> S,
        is_expected: impl FnOnce(&S::Output) -> bool,
    ) -> io::Result<Checked<S::Output>> {
        let outcome = self.read_start(file, before, size.saturating_add(1), new_sink);
        let checked = outcome.map(|output| match is_expected(&output) {
            true => Checked::AsExpected,
            false => Checked::Differs(output),
        });
        // Skip the second fstat for a file that took one read and matched: at that moment it was intact.
        if !(size < ONE_READ && matches!(checked, Ok(Checked::AsExpected))) {
            ensure_unchanged(file, before)?;
        }
        checked
    }

    /// Like [`Self::check`], for a caller that needs the result in any case.
    pub fn read_up_to<S: Sink>(
        &mut self,
        file: &File,
        before: &Stat,
        size: u64,
        new_sink: impl Fn() -> S,
    ) -> io::Result<S::Output> {
        let outcome = self.read_start(file, before, size.saturating_add(1), new_sink);
        ensure_unchanged(file, before).and(outcome)
    }

    /// Reads the first `len` bytes of a file that may be growing, and does not check that it held still.
    pub fn read_start<S: Sink>(
        &mut self,
        file: &File,
        stat: &Stat,
        len: u64,
        new_sink: impl Fn() -> S,
    ) -> io::Result<S::Output> {
        let mut source = self.prepare(file, stat)?;
        self.read_one_pass(&mut source, len, &new_sink).map(|(_, output)| output)
    }

    /// Closes a file that had the state `stat`, perhaps a little later. A share must not see it open for longer,
    /// since it would refuse to let anyone replace it.
    pub fn close(&mut self, file: File, stat: &Stat) {
        if let Some(closer) = &self.context.closer
            && self.storage_of(&file, stat).is_local()
        {
            closer.close(file);
        }
    }

    /// Reads any source to its end, or to `limit` bytes.
    pub fn stream<S: Sink>(&mut self, source: impl Read, limit: u64, sink: S) -> io::Result<S::Output> {
        let context = self.context;
        if let Some(bypass) = &context.bypass {
            bypass.note(Caveat::Stream);
        }
        // Its writer may be waiting for another of our streams to be read.
        let _lent = context.pool.gate.lend_permit();
        self.read_remainder(InOrder { context, source }, 0, limit, sink, || {}).map(|(_, output)| output)
    }

    /// Some file systems refuse direct reads only when one is made. Then the route of `source` changes.
    fn read_one_pass<S: Sink>(
        &mut self,
        source: &mut OpenFile,
        limit: u64,
        new_sink: impl Fn() -> S,
    ) -> io::Result<(u64, S::Output)> {
        let mut outcome = self.read_file(*source, limit, &new_sink);
        if let Some(bypass) = &self.context.bypass
            && source.is_refused(&outcome)
        {
            sys::set_direct(source.file, false)?;
            source.route = bypass.evict(source.file, source.stat.size)?;
            outcome = self.read_file(*source, limit, &new_sink);
        }
        if source.route == Route::Evicted {
            sys::forget(source.file, 0);
        }
        outcome
    }

    fn read_file<S: Sink>(
        &mut self,
        source: OpenFile,
        limit: u64,
        new_sink: impl Fn() -> S,
    ) -> io::Result<(u64, S::Output)> {
        let OpenFile { context, file, stat, route } = source;
        let (mut sink, mut done) = (new_sink(), 0);
        let size = stat.size.min(limit);
        if size >= large::MIN_SIZE {
            match large::read_pieces(source, size, &sink) {
                Ok(len) => done = len,
                // The size lied, or the file shrank. Plain reads will find its end, or its bad sector.
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => sink = new_sink(),
                Err(error) => return Err(error),
            }
        }
        let pause = || context.pool.gate.pause_if_over_limit();
        // A file that takes no room may be made up as it is read, and allow no reads by offset.
        let (total, output) = match stat.stored || size >= large::MIN_SIZE || route == Route::Direct {
            true => self.read_remainder(source, done, limit, sink, pause)?,
            false => {
                self.read_remainder(InOrder { context, source: Blocking(file) }, 0, limit, sink, pause)?
            }
        };
        if total < size && (stat.stored || sys::storage_of(file) != Storage::Generated) {
            return Err(io::Error::other(format!("reading ended after {total} of its {} bytes", stat.size)));
        }
        Ok((total, output))
    }

    /// Reads on after the `done` bytes that `sink` already has. Also returns the total.
    fn read_remainder<S: Sink>(
        &mut self,
        mut source: impl Readable,
        mut done: u64,
        limit: u64,
        mut sink: S,
        between_pieces: impl Fn(),
    ) -> io::Result<(u64, S::Output)> {
        let piece_len = sink.piece_len() as u64;
        loop {
            let len = piece_len.min(limit - done) as usize;
            let bytes = source.read(&mut self.buffer, done, len)?;
            done += bytes.len() as u64;
            self.context.pool.progress.advance(Amount::bytes(bytes.len() as u64));
            // The kind of a sink's error is hidden, so that it is not taken for a refused read or a short file.
            if bytes.len() < len || done == limit {
                return Ok((done, sink.finish(bytes, done).map_err(io::Error::other)?));
            }
            sink.append(bytes).map_err(io::Error::other)?;
            self.context.fail_if_stopped()?;
            between_pieces();
        }
    }

    /// Chooses the route for a file, and sets the file up for it.
    fn prepare<'f>(&mut self, file: &'f File, stat: &'f Stat) -> io::Result<OpenFile<'f>>
    where
        'a: 'f,
    {
        let route = match &self.context.bypass {
            Some(bypass) if stat.size > 0 => bypass.route(file, stat.size, self.storage_of(file, stat))?,
            _ => Route::Cached,
        };
        Ok(OpenFile { context: self.context, file, stat, route })
    }

    /// Asks the system only if the last file was on another device.
    fn storage_of(&mut self, file: &File, stat: &Stat) -> Storage {
        self.last_device.take_if(|(device, _)| *device != stat.id.device);
        self.last_device.get_or_insert_with(|| (stat.id.device, sys::storage_of(file))).1
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::hash::{HashKey, Kernel, LazyHasher};
    use crate::key::{Kdf, Keys, Secret, Tagger};
    use crate::read::Hashers;
    use crate::run::{Pool, Resources};
    use crate::sums::{SumHasher, SumKind};

    fn key(name: &str, byte: u8) -> HashKey {
        HashKey::new(name.parse().unwrap(), &[byte; 16]).unwrap()
    }

    fn message(len: usize) -> Vec<u8> {
        let mut bytes = vec![0; len];
        blake3::Hasher::new().finalize_xof().fill(&mut bytes);
        bytes
    }

    fn with_reader(test: impl FnOnce(&mut Reader)) {
        let resources = Resources { threads: 3.try_into().ok(), map: true, ..Resources::default() };
        test(&mut Reader::new(&ReadContext::new(&Pool::new(&resources), &resources, false)));
    }

    fn tagger(name: &str, byte: u8) -> Tagger {
        let (secret, pool) = (Secret::key(&[byte; 32]), Pool::new(&Resources::default()));
        Keys::derive(&secret, name.parse().unwrap(), Kdf::Key, &[0; 16], Kernel::Auto, &pool).unwrap().tagger
    }

    #[test]
    fn one_pass_feeds_several_hashers_whatever_order_they_need() {
        let taggers = [tagger("4-decbrwhash1305", 1), tagger("4-decbrwhash1305", 2), tagger("4-hash1271", 3)];
        let [first, same_pieces, other_pieces] = &taggers;
        let hashers = |second, sum: Option<SumKind>| Hashers {
            content: first.hasher(),
            second: Some(Tagger::hasher(second)),
            sums: sum.into_iter().map(SumHasher::new).collect(),
        };
        assert!(hashers(same_pieces, None).in_any_order().is_some());
        assert!(hashers(other_pieces, None).in_any_order().is_none());
        assert!(hashers(same_pieces, Some(SumKind::Blake3)).in_any_order().is_none());

        for len in [0, 1, 256 << 10, (256 << 10) + 1, 2 << 20, (9 << 20) + 5] {
            let (bytes, mut file) = (message(len), tempfile::tempfile().unwrap());
            file.write_all(&bytes).unwrap();
            let stat = sys::stat_file(&file).unwrap();
            let [a, b, c] = taggers.each_ref().map(|tagger| tagger.content(&bytes));
            with_reader(|reader| {
                file.rewind().unwrap();
                let two_keys = reader.record(&file, &stat, || hashers(same_pieces, None)).unwrap();
                assert!(two_keys.content == a && two_keys.second == Some(b), "{len}");
                file.rewind().unwrap();
                let with_sum =
                    reader.record(&file, &stat, || hashers(other_pieces, Some(SumKind::Blake3))).unwrap();
                assert!(with_sum.content == a && with_sum.second == Some(c), "{len}");
                assert_eq!(with_sum.sums[0].digest, blake3::hash(&bytes).as_bytes(), "{len}");
            });
        }
    }

    /// Gives a few bytes at a time, and is interrupted in between.
    struct Trickle<'a>(&'a [u8], bool);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.1 = !self.1;
            if self.1 {
                Err(io::ErrorKind::Interrupted.into())
            } else {
                self.0.by_ref().take(999).read(buffer)
            }
        }
    }

    #[test]
    fn any_source_is_read_to_its_end_or_to_the_limit() {
        let (key, bytes) = (key("4-hash1271", 1), message(600_000));
        with_reader(|reader| {
            for limit in [1, 300_000, 600_000, u64::MAX] {
                let digest = reader.stream(Trickle(&bytes, false), limit, LazyHasher::new(&key));
                assert_eq!(digest.unwrap(), key.digest(&bytes[..limit.min(600_000) as usize]));
            }
        });
    }

    /// Fails once it has this many bytes.
    struct Full(usize);

    impl Sink for Full {
        type Output = ();

        fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
            self.0 = self.0.checked_sub(bytes.len()).ok_or(io::ErrorKind::StorageFull)?;
            Ok(())
        }

        fn finish(mut self, last: &[u8], _size: u64) -> io::Result<()> {
            self.append(last)
        }
    }

    #[test]
    fn the_error_of_a_sink_ends_the_pass() {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&message(3 << 20 | 5)).unwrap();
        let stat = sys::stat_file(&file).unwrap();
        with_reader(|reader| {
            for room in [0, 3 << 20] {
                let error = reader.record(&file, &stat, || Full(room)).unwrap_err();
                let cause = error.get_ref().and_then(|cause| cause.downcast_ref::<io::Error>());
                assert_eq!(cause.map(io::Error::kind), Some(io::ErrorKind::StorageFull));
            }
            assert!(reader.record(&file, &stat, || Full(4 << 20)).is_ok());
        });
    }

    #[test]
    fn a_check_that_differs_fails_if_the_file_changed_meanwhile() {
        let (key, mut file) = (key("4-hash1271", 1), tempfile::tempfile().unwrap());
        file.write_all(b"abc").unwrap();
        let before = sys::stat_file(&file).unwrap();
        with_reader(|reader| {
            let mut check = |meddle: &dyn Fn()| {
                (&file).rewind().unwrap();
                let never_expected = |_: &_| {
                    meddle();
                    false
                };
                reader.check(&file, &before, 3, || LazyHasher::new(&key), never_expected)
            };
            assert!(matches!(check(&|| ()), Ok(Checked::Differs(digest)) if digest == key.digest(b"abc")));
            assert!(check(&|| file.set_len(9).unwrap()).is_err());
        });
    }
}
