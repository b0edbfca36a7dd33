//! The threads of one run, and work that is shared between them but delivered in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::error::Result;
use crate::sys;

/// Descriptors left for the standard streams, the manifest, and whatever the caller holds.
const SPARE_DESCRIPTORS: usize = 24;
/// Descriptors that a thread needs beside the directories that it keeps: a file, and one in passing.
const DESCRIPTORS_IN_USE: usize = 2;
const MAX_THREADS: usize = 512;
/// The most items that a thread claims at once.
const MAX_BATCH: usize = 64;

/// Threads start when they are first needed, so a run over one small file never pays for them.
pub(crate) struct Pool {
    threads: usize,
    descriptors: usize,
    started: OnceLock<Option<rayon::ThreadPool>>,
    stopped: AtomicBool,
}

impl Pool {
    /// As many threads as `wanted`, or as there are cores, within the limit on open files.
    pub fn new(wanted: Option<NonZeroUsize>) -> Self {
        let wanted = wanted.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from);
        let descriptors = sys::open_file_limit().saturating_sub(SPARE_DESCRIPTORS);
        let threads = wanted.min(descriptors / (DESCRIPTORS_IN_USE + 1)).clamp(1, MAX_THREADS);
        Self { threads, descriptors, started: OnceLock::new(), stopped: AtomicBool::new(false) }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// How many directories each thread may keep open.
    pub fn directories_per_thread(&self) -> usize {
        (self.descriptors / self.threads).saturating_sub(DESCRIPTORS_IN_USE).clamp(1, 32)
    }

    /// The threads, unless the system refuses them.
    pub fn start(&self) -> Option<&rayon::ThreadPool> {
        let build = || {
            // The threads inherit this for good, so that interrupts reach the caller's thread only.
            let _held = sys::hold_interrupts();
            rayon::ThreadPoolBuilder::new().num_threads(self.threads).build().ok()
        };
        self.started.get_or_init(build).as_ref()
    }

    /// The threads, if there is more than one.
    pub fn parallel(&self) -> Option<&rayon::ThreadPool> {
        if self.threads > 1 { self.start() } else { None }
    }

    /// Whether the run has failed, so that long work may as well stop.
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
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

    /// Does `work` for each index below `count`, and hands the results to `sink` in order.
    ///
    /// Each thread has its own `worker`, and gathers the results of neighbouring items in a batch.
    /// `work` returns true if the batch should not wait for more. The first error of `sink` ends it all.
    pub fn in_order<W, B: Default + Send>(
        &self,
        count: usize,
        worker: impl Fn() -> W + Sync,
        work: impl Fn(&mut W, usize, &mut B) -> bool + Sync,
        sink: impl FnMut(B) -> Result<()> + Send,
    ) -> Result<()> {
        let queue = Mutex::new(Queue { next: 0, early: BTreeMap::new(), sink, outcome: Ok(()) });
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
                    if work(&mut worker, index, &mut batch) || index + 1 == end {
                        if !lock(&queue).deliver(start, index + 1, std::mem::take(&mut batch)) {
                            self.stopped.store(true, Relaxed);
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
        assert_eq!(queue.next, count, "every item is delivered unless the sink fails");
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
            false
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
    /// By first index, each with the index after its last.
    early: BTreeMap<usize, (usize, B)>,
    sink: S,
    outcome: Result<()>,
}

impl<B, S: FnMut(B) -> Result<()>> Queue<B, S> {
    /// Returns whether to go on. This is the serial part of a run, and keeps its name for profiles.
    #[inline(never)]
    fn deliver(&mut self, start: usize, end: usize, batch: B) -> bool {
        self.early.insert(start, (end, batch));
        while self.outcome.is_ok()
            && let Some((end, batch)) = self.early.remove(&self.next)
        {
            self.outcome = (self.sink)(batch);
            self.next = end;
        }
        self.outcome.is_ok()
    }
}

/// A panic elsewhere is passed on when the threads are joined, so poison tells nothing new.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
