//! The threads of one run, and work that is shared between them but delivered in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::{Meter, Resources};
use crate::error::{Error, ErrorKind, Result};
use crate::sys;

/// Descriptors left for the standard streams, the manifest, and whatever the caller holds.
const SPARE_DESCRIPTORS: usize = 24;
/// Descriptors that a thread needs beside the directories that it keeps: a file, and one in passing.
const DESCRIPTORS_IN_USE: usize = 2;
const MAX_THREADS: usize = 512;
/// The most items that a thread claims at once.
const MAX_BATCH: usize = 64;

/// Whether a worker's results are delivered at once, or may wait for the rest of their batch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flush {
    Now,
    Later,
}

/// Threads start when they are first needed, so a run over one small file never pays for them.
pub(crate) struct Pool {
    threads: usize,
    descriptors: usize,
    started: OnceLock<Option<rayon::ThreadPool>>,
    failed: AtomicBool,
    pub progress: Meter,
}

impl Pool {
    /// As many threads as were asked for, or as there are cores, within the limit on open files.
    pub fn new(resources: &Resources) -> Self {
        let wanted =
            resources.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from);
        let descriptors = sys::open_file_limit().saturating_sub(SPARE_DESCRIPTORS);
        let threads = wanted.min(descriptors / (DESCRIPTORS_IN_USE + 1)).clamp(1, MAX_THREADS);
        let progress = Meter::new(resources.progress.clone());
        Self { threads, descriptors, started: OnceLock::new(), failed: AtomicBool::new(false), progress }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// How many directories each thread may keep open.
    pub fn directories_per_thread(&self) -> usize {
        (self.descriptors / self.threads).saturating_sub(DESCRIPTORS_IN_USE).clamp(1, 32)
    }

    /// The threads, unless the system refuses them.
    fn start(&self) -> Option<&rayon::ThreadPool> {
        let build = || {
            // The threads inherit this for good, so that interrupts reach the caller's thread only.
            let _held = sys::hold_interrupts();
            rayon::ThreadPoolBuilder::new().num_threads(self.threads).build().ok()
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

    /// The threads, if there is more than one.
    pub fn parallel(&self) -> Option<&rayon::ThreadPool> {
        if self.threads > 1 { self.start() } else { None }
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

    /// Runs `job` here, and on up to `helpers` other threads as they come free.
    pub fn share(&self, helpers: usize, job: impl Fn() + Sync) {
        let Some(pool) = (helpers > 0).then(|| self.parallel()).flatten() else { return job() };
        pool.in_place_scope(|scope| {
            (0..helpers.min(self.threads - 1)).for_each(|_| scope.spawn(|_| job()));
            job();
        });
    }

    /// Lends this thread to a job of [`Self::share`], if one is waiting.
    pub fn help(&self) -> bool {
        let pool = self.started.get().and_then(Option::as_ref);
        pool.and_then(rayon::ThreadPool::yield_now) == Some(rayon::Yield::Executed)
    }

    /// Does `work` for each index below `count`, and hands the results to `deliver` in order.
    ///
    /// Each thread has its own `worker`, and gathers the results of neighbouring items in a batch.
    /// The first error from `deliver` stops the run.
    pub fn in_order<W, B: Default + Send>(
        &self,
        count: usize,
        worker: impl Fn() -> W + Sync,
        work: impl Fn(&mut W, usize, &mut B) -> Flush + Sync,
        deliver: impl FnMut(B) -> Result<()> + Send,
    ) -> Result<()> {
        let queue = Mutex::new(Queue { next: 0, early: BTreeMap::new(), consumer: deliver, outcome: Ok(()) });
        let claimed = AtomicUsize::new(0);
        let run = || {
            let mut worker = worker();
            loop {
                // Batches shrink towards the end, so that the threads finish together.
                let size =
                    (count.saturating_sub(claimed.load(Relaxed)) / (8 * self.threads)).clamp(1, MAX_BATCH);
                let first = claimed.fetch_add(size, Relaxed);
                let (mut start, end, mut batch) = (first, count.min(first + size), B::default());
                if first >= count {
                    return;
                }
                for index in first..end {
                    if self.is_stopped() {
                        return;
                    }
                    let flush = work(&mut worker, index, &mut batch);
                    // Work that was cut short has no true result, and must not be delivered.
                    if (flush == Flush::Now || index + 1 == end) && !self.is_stopped() {
                        let mut queue = lock(&queue);
                        queue.deliver(start, index + 1, std::mem::take(&mut batch));
                        if queue.outcome.is_err() {
                            self.failed.store(true, Relaxed);
                        }
                        start = index + 1;
                    }
                }
                self.help();
            }
        };
        match (count > 1).then(|| self.parallel()).flatten() {
            Some(pool) => drop(pool.broadcast(|_| run())),
            None => run(),
        }
        let queue = queue.into_inner().unwrap_or_else(PoisonError::into_inner);
        queue.outcome?;
        self.fail_if_cancelled()?;
        assert_eq!(queue.next, count, "every item is delivered unless the run stops");
        Ok(())
    }

    /// The results of `work` for each index below `count`.
    pub fn map<W, T: Send>(
        &self,
        count: usize,
        worker: impl Fn() -> W + Sync,
        work: impl Fn(&mut W, usize) -> T + Sync,
    ) -> Result<Vec<T>> {
        let mut all = Vec::with_capacity(count);
        let gather = |worker: &mut W, index, batch: &mut Vec<T>| {
            batch.push(work(worker, index));
            Flush::Later
        };
        self.in_order(count, worker, gather, |batch| {
            all.extend(batch);
            Ok(())
        })?;
        Ok(all)
    }
}

/// Puts batches back in order.
struct Queue<B, S> {
    next: usize,
    /// Batches that wait for an earlier one, by their first index, each with the index after its last.
    early: BTreeMap<usize, (usize, B)>,
    consumer: S,
    outcome: Result<()>,
}

impl<B, S: FnMut(B) -> Result<()>> Queue<B, S> {
    /// This is the serial part of a run. It is not inlined, so that profiles show it.
    #[inline(never)]
    fn deliver(&mut self, start: usize, end: usize, batch: B) {
        self.early.insert(start, (end, batch));
        while self.outcome.is_ok()
            && let Some((end, batch)) = self.early.remove(&self.next)
        {
            self.outcome = (self.consumer)(batch);
            self.next = end;
        }
    }
}

/// Locks a mutex and ignores poisoning, since a panic is passed on when its thread is joined.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests;
