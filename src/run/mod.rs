//! What every layer of a run may use: its threads, its limits, and its progress counters.

mod pool;
mod progress;

use std::num::{NonZeroU64, NonZeroUsize};

pub(crate) use pool::{Descriptors, Flush, Gate, Permit, Pool, lock, spawn, spawn_on_idle_core};
pub(crate) use progress::Meter;
pub use progress::{Amount, Progress, Search};

use crate::kernel::Kernel;

/// The resources that an operation may use. None of them changes a result.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Resources {
    /// The most threads. By default one for each core; while they wait for storage, the number that
    /// proves fastest. The limit on open files may allow fewer.
    pub threads: Option<NonZeroUsize>,
    /// Use mmap for large files, which is faster than reading them.
    ///
    /// This **installs a handler for SIGBUS** in the process, permanently, to survive a file that
    /// shrinks under mmap. So it is off by default.
    pub map: bool,
    /// The most bytes of content to read in a second, over all threads.
    pub limit_rate: Option<NonZeroU64>,
    /// The highest instruction set that hashing may use.
    pub kernel: Kernel,
    /// Counts the work here, and lets another thread cancel it.
    pub progress: Option<Progress>,
}
