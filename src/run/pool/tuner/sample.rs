//! What the tuner knows of a stretch of time.

use std::time::Duration;

use crate::sys::CpuUsage;

/// Opening a file takes about as long as reading this many bytes, on disks and network shares alike.
const WORK_PER_ITEM: u64 = 256 << 10;
/// Threads wait if they use less than this share of their cores.
const BUSY: f64 = 0.75;

/// Totals since the start of a job, or the difference between two such.
#[derive(Clone, Copy, Default)]
pub(in crate::run::pool) struct Sample {
    pub time: Duration,
    /// The items that have ended.
    pub items: u64,
    pub reads: u64,
    pub bytes: u64,
    /// `None` if the system does not say. Then throughput alone decides.
    pub usage: Option<CpuUsage>,
}

impl Sample {
    pub fn since(self, start: Self) -> Self {
        let usage = self.usage.zip(start.usage).map(|(now, start)| CpuUsage {
            processor: now.processor.saturating_sub(start.processor),
            waits: now.waits.saturating_sub(start.waits),
            preemptions: now.preemptions.saturating_sub(start.preemptions),
        });
        Self {
            time: self.time - start.time,
            items: self.items - start.items,
            reads: self.reads - start.reads,
            bytes: self.bytes - start.bytes,
            usage,
        }
    }

    /// This measurement, and three quarters of an `earlier` one.
    pub fn after_fading(self, earlier: Self) -> Self {
        Self {
            time: self.time + earlier.time * 3 / 4,
            items: self.items + earlier.items * 3 / 4,
            reads: self.reads + earlier.reads * 3 / 4,
            bytes: self.bytes + earlier.bytes * 3 / 4,
            ..self
        }
    }

    pub fn requests(self) -> u64 {
        self.items + self.reads
    }

    pub fn work(self) -> u64 {
        self.bytes + self.items * WORK_PER_ITEM
    }

    pub fn rate(self) -> f64 {
        self.work() as f64 / self.time.as_secs_f64()
    }

    /// How much longer this took than it would have at the rate of `other`.
    pub fn time_lost(self, other: Self) -> Duration {
        self.time.mul_f64((1.0 - self.rate() / other.rate()).max(0.0))
    }

    /// Whether reading the items takes much less than opening them.
    pub fn has_small_items(self) -> bool {
        self.bytes <= (self.items + 1) * WORK_PER_ITEM / 4
    }

    pub fn shows_a_wait_for_each_item(self) -> bool {
        self.usage.is_none_or(|usage| usage.waits >= self.items)
    }

    fn is_busy(self, usage: CpuUsage, cores: usize) -> bool {
        usage.processor >= self.time.mul_f64(BUSY * cores as f64)
    }

    /// Whether threads are idle because of storage, and not because other programs preempt them.
    pub fn shows_waiting(self, cores: usize) -> bool {
        self.usage.is_none_or(|usage| !self.is_busy(usage, cores) && 4 * usage.waits > usage.preemptions)
    }

    pub fn shows_no_waiting(self, cores: usize) -> bool {
        self.usage.is_some_and(|usage| 64 * usage.waits < self.requests() && self.is_busy(usage, cores))
    }
}
