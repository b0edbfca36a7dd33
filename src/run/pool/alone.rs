//! The start of a small job, which the calling thread does alone.
//!
//! A few small files take less time than starting a thread does. But nobody knows beforehand that they are small
//! and cached, so the thread looks at the clock after each read, even in the middle of a file.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// A job with more items gets its threads at once.
pub(super) const MAX_ITEMS: usize = 32;
/// A few times what it costs to start the threads.
pub(super) const TIME: Duration = Duration::from_micros(500);

struct Alone<'a> {
    /// `None` once it has passed.
    deadline: Cell<Option<Instant>>,
    call_for_help: &'a dyn Fn(),
}

scoped_tls_hkt::scoped_thread_local!(static ALONE: for<'a> &'a Alone<'a>);

/// Does `work`. The first [`check_time`] within it that comes after `time` calls for help.
pub(super) fn run(time: Duration, call_for_help: &dyn Fn(), work: &dyn Fn()) {
    ALONE.set(&Alone { deadline: Cell::new(Some(Instant::now() + time)), call_for_help }, work);
}

/// Does nothing on a thread that is not within [`run`].
pub(super) fn check_time() {
    if has_time() {
        ALONE.with(|alone| {
            if alone.deadline.get().is_some_and(|deadline| Instant::now() >= deadline) {
                alone.deadline.set(None);
                (alone.call_for_help)();
            }
        });
    }
}

/// Whether this thread is within [`run`], and has not called for help.
pub(super) fn has_time() -> bool {
    ALONE.is_set() && ALONE.with(|alone| alone.deadline.get().is_some())
}
