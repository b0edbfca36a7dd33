//! Work that is shared between threads, and delivered in order.

use std::sync::Mutex;

use super::{Pool, job, lock};
use crate::error::Result;

/// Whether a worker's results are delivered at once, or may wait for the rest of their batch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flush {
    Now,
    Later,
}

impl Pool {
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
        self.in_order_with_pipes(count, &[], worker, work, deliver)
    }

    /// Like [`Self::in_order`], with pipes at these ascending indices. If there are several, one writer may feed
    /// them all, in any order. So each gets a thread of its own, as far as descriptors are to spare.
    pub fn in_order_with_pipes<W, B: Default + Send>(
        &self,
        count: usize,
        pipes: &[usize],
        worker: impl Fn() -> W + Sync,
        work: impl Fn(&mut W, usize, &mut B) -> Flush + Sync,
        deliver: impl FnMut(B) -> Result<()> + Send,
    ) -> Result<()> {
        // This is compiled anew for each caller, so all that needs no type of theirs is in `job`.
        let deliver = &Mutex::new(deliver);
        job::run(self, count, pipes, &|items| {
            let (mut worker, mut batch) = (worker(), B::default());
            while let Some(index) = items.start_next() {
                if items.finish(work(&mut worker, index, &mut batch)) {
                    let batch = std::mem::take(&mut batch);
                    items.deliver(Box::new(move || lock(deliver)(batch)));
                }
            }
        })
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
