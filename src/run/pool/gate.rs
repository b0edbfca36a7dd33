//! How many threads may work at once.
//!
//! Each thread that reads holds a [`Permit`]. The limit is the number of cores while they are busy, and the
//! [tuner's](super::tuner) depth while they wait for storage, unless the user has set it.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::tuner::{FIRST_REQUESTS, Sample, Tuner};
use super::{Limits, alone, lock};
use crate::sys;

pub(crate) struct Gate {
    pub(super) limits: Limits,
    state: Mutex<State>,
    /// Wakes threads that have paused, and the one that starts new threads.
    has_changed: Condvar,
    /// Copies that can be read without the lock, after each item.
    is_over_limit: AtomicBool,
    has_room: AtomicBool,
    /// Zero while nothing waits.
    depth: AtomicUsize,
    depth_in_one_file: AtomicUsize,
    tuning: OnceLock<Mutex<Tuning>>,
    is_tuning_paused: AtomicBool,
    /// Of the current job.
    items: AtomicU64,
    reads: AtomicU64,
    bytes: AtomicU64,
    /// How often the watching thread has slept. These are not waits for storage.
    naps: AtomicU64,
}

#[derive(Default)]
struct State {
    working: usize,
    /// Threads that have stopped in the middle of a file. They go on before anything new begins.
    paused: usize,
    /// Threads that sleep until the next event.
    watching: usize,
    /// Raised at each change, to wake the watching thread.
    events: u64,
}

struct Tuning {
    tuner: Tuner,
    began: Instant,
    next_sample: Duration,
}

/// The right to work. It ends when it is dropped.
pub(crate) struct Permit<'a>(&'a Gate);

/// While this lives, the thread's permit is lent to another.
pub(crate) struct LentPermit<'a>(&'a Gate);

impl Gate {
    pub(super) fn new(limits: Limits) -> Self {
        Self {
            limits,
            state: Mutex::default(),
            has_changed: Condvar::new(),
            is_over_limit: false.into(),
            has_room: false.into(),
            depth: 0.into(),
            depth_in_one_file: 1.into(),
            tuning: OnceLock::new(),
            is_tuning_paused: false.into(),
            items: 0.into(),
            reads: 0.into(),
            bytes: 0.into(),
            naps: 0.into(),
        }
    }

    pub fn limit(&self) -> usize {
        self.tuned_limit().unwrap_or_else(|| self.limits.threads())
    }

    /// The tuner's depth, while threads wait for storage and the user has not set their number.
    pub(super) fn tuned_limit(&self) -> Option<usize> {
        Some(self.depth.load(Relaxed)).filter(|&depth| depth > 0 && !self.limits.is_fixed())
    }

    /// Whether threads have been found to wait for storage.
    fn is_waiting(&self) -> bool {
        self.depth.load(Relaxed) > 0
    }

    /// Whether there are extra threads to keep slow storage busy. Each must then use little memory.
    pub fn has_extra_threads(&self) -> bool {
        self.tuned_limit().is_some_and(|limit| limit > self.limits.threads())
    }

    /// How many reads of one file may wait for storage at once.
    pub fn depth_in_one_file(&self) -> usize {
        self.depth_in_one_file.load(Relaxed)
    }

    /// Whether the tuner has cut several threads down to one, and the others have stopped.
    pub fn has_single_reader(&self) -> bool {
        self.tuned_limit() == Some(1) && self.limits.threads() > 1 && !self.is_over_limit.load(Relaxed)
    }

    pub(super) fn has_room(&self) -> bool {
        self.has_room.load(Relaxed)
    }

    /// A permit, if the limit allows one more.
    pub fn try_enter(&self) -> Option<Permit<'_>> {
        let mut state = lock(&self.state);
        (state.working + state.paused < self.limit()).then(|| {
            state.working += 1;
            self.publish(&state);
            Permit(self)
        })
    }

    /// A permit even beyond the limit, for work that cannot be left to another thread.
    pub(super) fn enter(&self) -> Permit<'_> {
        self.change(|state| state.working += 1);
        Permit(self)
    }

    /// Lends the permit out during a wait that may depend on another thread, such as for a pipe's writer.
    pub fn lend_permit(&self) -> LentPermit<'_> {
        self.change(|state| state.working = state.working.saturating_sub(1));
        LentPermit(self)
    }

    /// Waits while too many threads are at work. For a thread that cannot hand its work back.
    pub fn pause_if_over_limit(&self) {
        let Some(mut state) = self.is_over_limit.load(Relaxed).then(|| lock(&self.state)) else { return };
        if state.working > self.limit() {
            (state.working, state.paused) = (state.working - 1, state.paused + 1);
            let waited = self.has_changed.wait_while(state, |state| state.working >= self.limit());
            state = waited.unwrap_or_else(PoisonError::into_inner);
            (state.working, state.paused) = (state.working + 1, state.paused - 1);
        }
    }

    pub(super) fn count_item(&self) {
        alone::check_time();
        if self.is_counting() {
            self.items.fetch_add(1, Relaxed);
        }
    }

    /// Counts one read of so many bytes.
    pub fn count(&self, bytes: u64) {
        alone::check_time();
        if self.is_counting() {
            self.reads.fetch_add(1, Relaxed);
            self.bytes.fetch_add(bytes, Relaxed);
        }
    }

    fn is_counting(&self) -> bool {
        self.is_waiting() || self.items.load(Relaxed) + self.reads.load(Relaxed) < FIRST_REQUESTS
    }

    /// Starts the tuner's measurement anew, for another kind of work.
    pub(super) fn restart_tuning(&self) {
        let Some(mut tuning) = self.tuning.get().map(lock) else { return };
        let now = self.first_sample(tuning.began.elapsed());
        tuning.tuner.restart(now);
        self.apply(&mut tuning, now.time);
    }

    /// Keeps the depth as it is during work that `stalls` the storage, as a sync does. The tuner would take the
    /// end of a stall for the success of whatever step it is trying.
    pub fn without_tuning<T>(&self, stalls: impl FnOnce() -> T) -> T {
        self.is_tuning_paused.store(true, Relaxed);
        let result = stalls();
        self.restart_tuning();
        self.is_tuning_paused.store(false, Relaxed);
        result
    }

    /// The tuner is made when it is first needed, since it must know the cores.
    fn tuning(&self) -> &Mutex<Tuning> {
        self.tuning.get_or_init(|| {
            let mut tuner = Tuner::new(self.limits.cores(), self.limits.max_threads());
            tuner.restart(self.first_sample(Duration::ZERO));
            Mutex::new(Tuning { next_sample: tuner.tick(), tuner, began: Instant::now() })
        })
    }

    /// Gives the tuner a sample, if one is due.
    pub fn tune(&self) {
        let Ok(mut tuning) = self.tuning().try_lock() else { return };
        let time = tuning.began.elapsed();
        if time >= tuning.next_sample && !self.is_tuning_paused.load(Relaxed) {
            let working = lock(&self.state).working;
            // Under a fixed limit, the threads stay, and only their reads are held to the depth.
            let working = tuning
                .tuner
                .depth()
                .filter(|_| self.limits.is_fixed())
                .map_or(working, |depth| working.min(depth));
            tuning.tuner.observe(self.sample(time), working);
            self.apply(&mut tuning, time);
        }
    }

    /// Sleeps until there is a new event, or a sample is due. `saw` counts the events seen so far.
    pub(super) fn watch(&self, saw: &mut u64) {
        let tick = if self.limits.is_fixed() { Duration::MAX } else { lock(self.tuning()).tuner.tick() };
        let mut state = lock(&self.state);
        state.watching += 1;
        self.naps.fetch_add(u64::from(state.events == *saw), Relaxed);
        let waited = self.has_changed.wait_timeout_while(state, tick, |state| state.events == *saw);
        (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        (*saw, state.watching) = (state.events, state.watching - 1);
        drop(state);
        if !self.limits.is_fixed() {
            self.tune();
        }
    }

    /// Wakes the thread that [watches](Self::watch).
    pub(super) fn signal(&self) {
        self.change(|_| {});
    }

    fn first_sample(&self, time: Duration) -> Sample {
        [&self.items, &self.reads, &self.bytes].iter().for_each(|counter| counter.store(0, Relaxed));
        self.sample(time)
    }

    fn sample(&self, time: Duration) -> Sample {
        let naps = self.naps.load(Relaxed);
        let usage =
            sys::usage().map(|usage| sys::CpuUsage { waits: usage.waits.saturating_sub(naps), ..usage });
        let [items, reads, bytes] =
            [&self.items, &self.reads, &self.bytes].map(|counter| counter.load(Relaxed));
        Sample { time, items, reads, bytes, usage }
    }

    fn apply(&self, tuning: &mut Tuning, time: Duration) {
        tuning.next_sample = time + tuning.tuner.tick();
        self.depth_in_one_file.store(tuning.tuner.depth_in_one_file(), Relaxed);
        let depth = tuning.tuner.depth().unwrap_or(0);
        if depth != self.depth.load(Relaxed) {
            self.change(|_| self.depth.store(depth, Relaxed));
        }
    }

    fn change(&self, edit: impl FnOnce(&mut State)) {
        let mut state = lock(&self.state);
        edit(&mut state);
        self.announce(state);
    }

    fn announce(&self, mut state: MutexGuard<State>) {
        // A thread that is alone has nobody to tell.
        if self.limits.is_untouched() {
            return;
        }
        state.events += 1;
        self.publish(&state);
        // Waking nobody would cost a system call all the same.
        if state.paused + state.watching > 0 {
            drop(state);
            self.has_changed.notify_all();
        }
    }

    fn publish(&self, state: &State) {
        let (threads, limit) = (state.working + state.paused, self.limit());
        self.is_over_limit.store(threads > limit, Relaxed);
        self.has_room.store(threads < limit, Relaxed);
    }
}

impl Permit<'_> {
    /// Gives the permit up if there are more threads than the limit allows, and otherwise returns it.
    pub fn renew(self) -> Option<Self> {
        let gate = self.0;
        let Some(mut state) = gate.is_over_limit.load(Relaxed).then(|| lock(&gate.state)) else {
            return Some(self);
        };
        if state.working + state.paused <= gate.limit() {
            return Some(self);
        }
        // Under the same lock, or all threads might leave at once.
        std::mem::forget(self);
        state.working = state.working.saturating_sub(1);
        gate.announce(state);
        None
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.0.change(|state| state.working = state.working.saturating_sub(1));
    }
}

impl Drop for LentPermit<'_> {
    fn drop(&mut self) {
        self.0.change(|state| state.working += 1);
    }
}
