//! The threads of one run.

mod alone;
mod gate;
mod job;
mod limits;
mod ordered;
mod tuner;
mod unclaimed;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::Scope;
use std::time::Duration;

pub(crate) use gate::{Gate, Permit};
use limits::Limits;
pub(crate) use ordered::Flush;

use super::{Meter, Resources};
use crate::error::{Error, ErrorKind, Result};
use crate::sys;

/// Descriptors left for the standard streams, the manifest, and whatever the caller holds.
const SPARE_DESCRIPTORS: usize = 24;
/// The least that a thread needs: a directory, a file, and a temporary one.
const DESCRIPTORS_PER_THREAD: usize = 3;
/// The most directories that a thread keeps open beyond that.
const MAX_EXTRA_DIRECTORIES: usize = 31;

/// Threads start when they are first needed, so a run over a few small files never pays for them.
pub(crate) struct Pool {
    /// How long the calling thread works on a few items before it starts others.
    time_alone: Duration,
    /// Once that time has run out, later jobs start their threads at once.
    was_slow_alone: AtomicBool,
    spare_descriptors: AtomicUsize,
    started: OnceLock<Option<rayon::ThreadPool>>,
    failed: AtomicBool,
    pub gate: Gate,
    pub progress: Meter,
}

/// The right to keep a number of directories open. It ends when it is dropped.
pub(crate) struct Descriptors<'a> {
    pool: &'a Pool,
    extra: usize,
}

impl Descriptors<'_> {
    pub fn count(&self) -> usize {
        1 + self.extra
    }
}

impl Drop for Descriptors<'_> {
    fn drop(&mut self) {
        self.pool.spare_descriptors.fetch_add(self.extra, Relaxed);
    }
}

impl Pool {
    /// As many threads as were asked for. Otherwise one for each core, and more or fewer while they wait
    /// for storage. The limit on open files may allow fewer.
    pub fn new(resources: &Resources) -> Self {
        Self::with_open_files(resources, DESCRIPTORS_PER_THREAD)
    }

    /// Like [`Self::new`], for threads that each hold `per_thread` descriptors at once.
    pub fn with_open_files(resources: &Resources, per_thread: usize) -> Self {
        let descriptors = sys::open_file_limit().saturating_sub(SPARE_DESCRIPTORS);
        let limits = Limits::new(resources.threads.map(usize::from), descriptors / per_thread);
        Self {
            time_alone: alone::TIME,
            was_slow_alone: AtomicBool::new(false),
            spare_descriptors: descriptors.saturating_sub(limits.reserved() * per_thread).into(),
            started: OnceLock::new(),
            failed: AtomicBool::new(false),
            gate: Gate::new(limits),
            progress: Meter(resources.progress.clone()),
        }
    }

    pub fn threads(&self) -> usize {
        self.gate.limits.threads()
    }

    /// Descriptors for one thread's directories. Earlier callers get more.
    pub fn directories(&self) -> Descriptors<'_> {
        let threads = if self.gate.limits.is_untouched() { 1 } else { self.threads() };
        let share = |spare: usize| (spare / (threads + 1)).min(MAX_EXTRA_DIRECTORIES);
        let spare = self.spare_descriptors.fetch_update(Relaxed, Relaxed, |spare| Some(spare - share(spare)));
        Descriptors { pool: self, extra: spare.map_or(0, share) }
    }

    /// Sets `count` descriptors aside for the rest of the run, if the threads will not miss them.
    pub fn reserve_descriptors(&self, count: usize) -> bool {
        let take = |spare: usize| (spare >= 4 * count).then(|| spare - count);
        self.spare_descriptors.fetch_update(Relaxed, Relaxed, take).is_ok()
    }

    /// Rayon's threads, for work that needs no tuning, unless the system refuses them.
    fn start(&self) -> Option<&rayon::ThreadPool> {
        let build = || {
            // The threads inherit the signal mask, so that interrupts reach the caller's thread only.
            let _held = sys::hold_interrupts();
            rayon::ThreadPoolBuilder::new().num_threads(self.threads()).build().ok()
        };
        self.started.get_or_init(build).as_ref()
    }

    /// Runs a `job` that uses rayon by itself: on the threads, or else on this one alone.
    pub fn install<T: Send>(&self, job: impl FnOnce() -> T + Send) -> T {
        if let Some(threads) = self.start() {
            return threads.install(job);
        }
        // Outside any pool, rayon would try to start its global one, and panic. So this thread becomes
        // a pool, which cannot be undone. That fails only if it is in a pool already.
        let this_thread = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build();
        std::mem::forget(this_thread);
        job()
    }

    /// Like [`Self::install`], while this thread does something that `waits`.
    pub fn meanwhile<T>(&self, job: impl FnOnce() + Send, waits: impl FnOnce() -> T) -> T {
        let Some(threads) = self.parallel() else {
            self.install(job);
            return waits();
        };
        threads.in_place_scope(|scope| {
            scope.spawn(|_| job());
            waits()
        })
    }

    /// The threads, if there is more than one.
    pub fn parallel(&self) -> Option<&rayon::ThreadPool> {
        if self.threads() > 1 { self.start() } else { None }
    }

    /// Whether the run has failed or was cancelled, so that long work should stop.
    pub fn is_stopped(&self) -> bool {
        self.failed.load(Relaxed) || self.progress.is_cancelled()
    }

    pub fn fail_if_cancelled(&self) -> Result<()> {
        match self.progress.is_cancelled() {
            true => Err(Error::new(ErrorKind::Cancelled, "the operation was cancelled")),
            false => Ok(()),
        }
    }
}

/// Starts a thread, and says whether the system allowed it. If not, `job` is dropped.
pub(crate) fn spawn<'s>(scope: &'s Scope<'s, '_>, job: impl FnOnce() + Send + 's) -> bool {
    // Boxed, so that the code that starts a thread is compiled once.
    let job: Box<dyn FnOnce() + Send + 's> = Box::new(|| {
        sys::unshare_credentials();
        job()
    });
    // The thread inherits the signal mask, so that interrupts reach the caller's thread only.
    let _held = sys::hold_interrupts();
    std::thread::Builder::new().spawn_scoped(scope, job).is_ok()
}

/// Like [`spawn`], for a caller that keeps its own core busy.
///
/// Linux often queues a new thread behind its parent for some milliseconds, although another core is idle. It
/// does find that core for a thread that wakes. So the caller sleeps until the new thread runs.
pub(crate) fn spawn_on_idle_core<'s>(scope: &'s Scope<'s, '_>, job: impl FnOnce() + Send + 's) -> bool {
    let (is_waiting, has_started) = std::sync::mpsc::sync_channel::<()>(0);
    let is_allowed = spawn(scope, || {
        drop(is_waiting);
        job()
    });
    let _ = has_started.recv();
    is_allowed
}

/// Locks a mutex and ignores poisoning, since a panic is passed on when its thread is joined.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests;
