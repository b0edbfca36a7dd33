//! Reads any stretch of a file, from any thread, for work that cannot be done in one pass.

use std::fs::File;
use std::io;
use std::ops::Range;

use super::ReadContext;
use super::bypass::Route;
use super::source::OpenFile;
use crate::run::Amount;
use crate::sys::{self, Stat};

/// A regular file. It may change between two reads, so the caller must check what it makes of them.
pub(crate) struct RandomAccess<'a> {
    context: &'a ReadContext<'a>,
    pub file: File,
    /// Its state when it was opened.
    pub stat: Stat,
    route: Route,
}

impl<'a> RandomAccess<'a> {
    pub fn new(context: &'a ReadContext<'a>, file: File, stat: Stat) -> Self {
        let bypass = context.bypass.as_ref().filter(|_| stat.size > 0);
        // Where the cache cannot be bypassed, its bytes are better than none.
        let route = bypass.and_then(|bypass| bypass.route(&file, stat.size, sys::storage_of(&file)).ok());
        Self { context, file, stat, route: route.unwrap_or(Route::Cached) }
    }

    /// For a file that the run itself has just written.
    pub fn cached(context: &'a ReadContext<'a>, file: File, stat: Stat) -> Self {
        Self { context, file, stat, route: Route::Cached }
    }

    /// Fills `bytes`, with zeros for the sectors that cannot be read, and returns those. It fails only if the run
    /// was stopped.
    pub fn read_skipping_errors(&self, bytes: &mut [u8], offset: u64) -> io::Result<Vec<Range<usize>>> {
        /// A direct read takes a buffer of its own length.
        const LONGEST_READ: usize = 4 << 20;
        const SECTOR: usize = 4096;
        let (mut unreadable, mut start, mut suspect_end) = (Vec::new(), 0, 0);
        while start < bytes.len() {
            let (at, is_suspect) = (offset + start as u64, start < suspect_end);
            let len = if is_suspect { SECTOR - (at % SECTOR as u64) as usize } else { LONGEST_READ };
            let range = start..bytes.len().min(start + len);
            if self.read_exact_at(&mut bytes[range.clone()], at).is_err() {
                self.context.fail_if_stopped()?;
                if !is_suspect {
                    suspect_end = range.end;
                    continue;
                }
                bytes[range.clone()].fill(0);
                unreadable.push(range.clone());
            }
            start = range.end;
        }
        Ok(unreadable)
    }

    /// Whether the byte at `offset` would come from the page cache.
    pub fn is_cached(&self, offset: u64) -> bool {
        self.route == Route::Cached && sys::is_cached(&self.file, offset) == Some(true)
    }

    /// Fills all of `bytes`, or fails.
    pub fn read_exact_at(&self, bytes: &mut [u8], offset: u64) -> io::Result<()> {
        let Self { context, ref file, ref stat, route } = *self;
        context.fail_if_stopped()?;
        let (source, amount) = (OpenFile { context, file, stat, route }, Amount::bytes(bytes.len() as u64));
        context.pool.progress.expect(|| amount);
        let mut count = source.read_into(bytes, offset);
        if source.is_refused(&count) {
            let cached = OpenFile { route: Route::Cached, ..source };
            count = sys::set_direct(file, false).and_then(|()| cached.read_into(bytes, offset));
        }
        context.pool.progress.advance(amount);
        if count? == bytes.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    }
}

impl Drop for RandomAccess<'_> {
    fn drop(&mut self) {
        if self.route == Route::Evicted {
            sys::forget(&self.file, 0);
        }
    }
}
