//! Tells whether a file held still while it was read.

use std::fs::File;
use std::io;
use std::time::{Duration, SystemTime};

use crate::sys::{self, Stat};

/// Fails if `file` has changed since it was in the state `before`.
pub(super) fn ensure_unchanged(file: &File, before: &Stat) -> io::Result<()> {
    let state = |stat: &Stat| (stat.size, stat.modified, stat.changed);
    if state(&sys::stat_file(file)?) == state(before) { Ok(()) } else { Err(changed_during_read()) }
}

pub(super) fn changed_during_read() -> io::Error {
    io::Error::other("it changed while it was read")
}

/// Whether the file changed so recently that its times might not show a change during our read.
///
/// File times move in ticks, and a write sets them when it starts, not when it ends. The margin is
/// a tick, plus the longest that one write of the whole file should take.
pub(super) fn is_fresh(stat: &Stat) -> bool {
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
