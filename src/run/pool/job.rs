//! Hands the items of one job to threads, and puts their results back in order.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};

use super::gate::{Gate, Permit};
use super::unclaimed::Unclaimed;
use super::{Flush, Pool, alone, lock, spawn};
use crate::error::Result;

/// Hands the results of one batch to the job's caller.
type Delivery<'d> = Box<dyn FnOnce() -> Result<()> + Send + 'd>;
/// What each thread does: it works through the items that it is given.
type Work<'a, 'd> = &'a (dyn Fn(&mut Items<'_, 'd>) + Sync);
/// Claims more items for a thread whose last claim ended at this index.
type NextClaim<'a> = &'a dyn Fn(usize) -> Range<usize>;

/// Has `work` done for each index below `count`, of which `pipes` may wait for each other.
pub(super) fn run<'d>(pool: &Pool, count: usize, pipes: &[usize], work: Work<'_, 'd>) -> Result<()> {
    let queue = Mutex::new(Queue { next: 0, early: BTreeMap::new(), outcome: Ok(()) });
    let (job, gate) = (Job { pool, work, unclaimed: Mutex::new(Unclaimed::new(count)), queue }, &pool.gate);
    let may_be_quick = count <= alone::MAX_ITEMS && pipes.is_empty() && !pool.was_slow_alone.load(Relaxed);
    if count <= 1 || may_be_quick && !gate.limits.is_fixed() && gate.tuned_limit().is_none() {
        job.start_alone();
    }
    if job.has_work() {
        let (job, most_pipes) = (&job, if pipes.len() > 1 { gate.limits.max_pipes() } else { 0 });
        std::thread::scope(|scope| {
            for &index in pipes.iter().take(most_pipes) {
                if spawn(scope, move || job.work(gate.enter(), index..index + 1, &|_| 0..0)) {
                    lock(&job.unclaimed).take(index, 1);
                }
            }
            job.start_threads();
        });
    }

    let queue = job.queue.into_inner().unwrap_or_else(PoisonError::into_inner);
    queue.outcome?;
    pool.fail_if_cancelled()?;
    assert_eq!(queue.next, count, "every item is delivered unless the run stops");
    Ok(())
}

struct Job<'a, 'd> {
    pool: &'a Pool,
    work: Work<'a, 'd>,
    unclaimed: Mutex<Unclaimed>,
    queue: Mutex<Queue<'d>>,
}

impl Job<'_, '_> {
    fn has_work(&self) -> bool {
        !self.pool.is_stopped() && !lock(&self.unclaimed).is_empty()
    }

    /// Works on `claim` and then on each `next_claim`, until one is empty or the gate wants fewer threads.
    fn work(&self, permit: Permit, claim: Range<usize>, next_claim: NextClaim) {
        let limit = self.pool.gate.tuned_limit();
        (self.work)(&mut Items { job: self, permit: Some(permit), claim, next_claim, limit, batch: 0..0 });
    }

    /// Works on this thread. If that takes long, a new thread takes charge of the items that have not begun.
    fn start_alone(&self) {
        self.pool.gate.restart_tuning();
        std::thread::scope(|scope| {
            let call_for_help = || {
                self.pool.was_slow_alone.store(true, Relaxed);
                if self.has_work() {
                    spawn(scope, || self.start_threads());
                }
            };
            alone::run(self.pool.time_alone, &call_for_help, &|| {
                let claim = |at| if alone::has_time() { lock(&self.unclaimed).take(at, 1) } else { 0..0 };
                let first = lock(&self.unclaimed).take(0, 1);
                if !first.is_empty() {
                    self.work(self.pool.gate.enter(), first, &claim);
                }
            });
        });
    }

    /// Keeps as many threads at work as the gate allows, until all is done. This thread does the work itself
    /// if the limit is one thread, or if no thread can be started.
    fn start_threads(&self) {
        /// Lowers the count of threads, even on a panic.
        struct Running<'a>(&'a AtomicUsize, &'a Gate);
        impl Drop for Running<'_> {
            fn drop(&mut self) {
                self.0.fetch_sub(1, SeqCst);
                self.1.signal();
            }
        }
        let (gate, threads, mut seen_events) = (&self.pool.gate, &AtomicUsize::new(0), 0);
        gate.restart_tuning();
        let claim = &|last_end| lock(&self.unclaimed).claim(last_end, gate.limit(), gate.has_extra_threads());
        let mut most = Some(gate.limits.max_threads()).filter(|&most| most > 1).unwrap_or(0);
        std::thread::scope(|scope| {
            loop {
                while threads.load(SeqCst) < most
                    && self.has_work()
                    && let Some(permit) = gate.try_enter()
                {
                    let (first, others) = (claim(0), threads.fetch_add(1, SeqCst));
                    let (running, copy) = (Running(threads, gate), first.clone());
                    if !spawn(scope, move || {
                        self.work(permit, first, claim);
                        drop(running);
                    }) {
                        lock(&self.unclaimed).give_back(copy);
                        most = others;
                    }
                }
                match threads.load(SeqCst) {
                    0 if !self.has_work() => return,
                    0 if most == 0 => self.work(gate.enter(), claim(0), claim),
                    _ => gate.watch(&mut seen_events),
                }
            }
        });
    }
}

/// One thread's items.
pub(super) struct Items<'a, 'd> {
    job: &'a Job<'a, 'd>,
    /// `None` once the thread is one too many.
    permit: Option<Permit<'a>>,
    /// Claimed, but not begun.
    claim: Range<usize>,
    next_claim: NextClaim<'a>,
    /// The tuner's limit after the last item. A claim is too large or too small for another.
    limit: Option<usize>,
    /// Begun, but not delivered.
    batch: Range<usize>,
}

impl<'d> Items<'_, 'd> {
    /// The index to work on, or `None` if the thread is to end.
    pub fn start_next(&mut self) -> Option<usize> {
        if self.permit.is_none() || self.job.pool.is_stopped() {
            return None;
        }
        if self.claim.is_empty() {
            self.claim = (self.next_claim)(self.claim.end);
        }
        let index = self.claim.next()?;
        self.batch = if self.batch.is_empty() { index } else { self.batch.start }..index + 1;
        Some(index)
    }

    /// Ends an item, and says whether its batch must be [delivered](Self::deliver) now.
    pub fn finish(&mut self, flush: Flush) -> bool {
        let (pool, gate) = (self.job.pool, &self.job.pool.gate);
        gate.count_item();
        // The result of interrupted work must not be delivered.
        if pool.is_stopped() {
            return false;
        }
        self.permit = self.permit.take().and_then(Permit::renew);
        let has_new_limit = std::mem::replace(&mut self.limit, gate.tuned_limit()) != self.limit;
        if !self.claim.is_empty() && (self.permit.is_none() || has_new_limit || gate.has_room()) {
            lock(&self.job.unclaimed).give_back(self.claim.clone());
            self.claim.end = self.claim.start;
            gate.signal();
        }
        self.claim.is_empty() || flush == Flush::Now
    }

    pub fn deliver(&mut self, delivery: Delivery<'d>) {
        let mut queue = lock(&self.job.queue);
        queue.deliver(std::mem::take(&mut self.batch), delivery);
        if queue.outcome.is_err() {
            self.job.pool.failed.store(true, Relaxed);
        }
    }
}

/// Puts batches back in order.
struct Queue<'d> {
    next: usize,
    /// Batches that wait for an earlier one, by their first index, each with the index after its last.
    early: BTreeMap<usize, (usize, Delivery<'d>)>,
    outcome: Result<()>,
}

impl<'d> Queue<'d> {
    /// This is the serial part of a run. It is not inlined, so that profiles show it.
    #[inline(never)]
    fn deliver(&mut self, items: Range<usize>, delivery: Delivery<'d>) {
        self.early.insert(items.start, (items.end, delivery));
        while self.outcome.is_ok()
            && let Some((end, delivery)) = self.early.remove(&self.next)
        {
            (self.outcome, self.next) = (delivery(), end);
        }
    }
}
