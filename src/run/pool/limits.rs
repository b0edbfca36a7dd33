//! How many threads a run may have.

use std::sync::OnceLock;

use crate::sys;

const MAX_THREADS: usize = 512;
/// The most threads for slow storage, unless the user sets a number. Each has up to 512 KiB of buffers.
const MAX_DEPTH: usize = 128;
/// The C library may reserve this much for each thread, which matters under a limit on address space.
const ADDRESS_SPACE_PER_THREAD: usize = 256 << 20;

/// Counting the cores means reading cgroup files, so it waits until a second thread is wanted.
pub(super) struct Limits {
    /// The number that the user has set.
    asked: Option<usize>,
    /// The threads that the limit on open files allows.
    allowed: usize,
    cores: OnceLock<usize>,
}

impl Limits {
    pub fn new(asked: Option<usize>, allowed: usize) -> Self {
        Self { asked, allowed: allowed.max(1), cores: OnceLock::new() }
    }

    pub fn is_fixed(&self) -> bool {
        self.asked.is_some()
    }

    /// True until anything has asked how many threads there may be. So long, there is only one.
    pub fn is_untouched(&self) -> bool {
        self.cores.get().is_none()
    }

    pub fn cores(&self) -> usize {
        *self.cores.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    /// The threads for which descriptors are set aside.
    pub fn reserved(&self) -> usize {
        self.asked.unwrap_or(MAX_DEPTH.max(self.allowed / 2)).min(self.allowed).min(MAX_THREADS)
    }

    /// For work that keeps the processor busy.
    pub fn threads(&self) -> usize {
        let cores = self.cores();
        self.asked.unwrap_or(cores).min(self.reserved())
    }

    /// For work that waits.
    pub fn max_threads(&self) -> usize {
        let depth = || MAX_DEPTH.min(sys::address_space_limit() / ADDRESS_SPACE_PER_THREAD);
        self.asked.unwrap_or_else(depth).clamp(self.threads(), self.reserved())
    }

    /// For pipes, beside those.
    pub fn max_pipes(&self) -> usize {
        (self.allowed.min(MAX_THREADS) - self.threads()) / 2
    }
}
