//! Counters that the operations raise and a progress bar reads.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Work in files and bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Amount {
    pub files: u64,
    pub bytes: u64,
}

impl Amount {
    pub fn file(bytes: u64) -> Self {
        Self { files: 1, bytes }
    }
}

impl std::ops::AddAssign for Amount {
    fn add_assign(&mut self, more: Self) {
        self.files += more.files;
        self.bytes = self.bytes.saturating_add(more.bytes);
    }
}

impl std::iter::Sum for Amount {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        let mut total = Self::default();
        amounts.for_each(|amount| total += amount);
        total
    }
}

/// Files and bytes done, then files and bytes expected. By default nobody watches, and nothing is
/// counted.
#[derive(Clone, Debug, Default)]
pub(crate) struct Progress(Option<Arc<[AtomicU64; 4]>>);

impl Progress {
    pub fn watched() -> Self {
        Self(Some(Arc::default()))
    }

    /// Adds to the work that is expected. `amount` is only worked out for a watcher.
    pub fn expect(&self, amount: impl FnOnce() -> Amount) {
        if self.0.is_some() {
            self.add(2, amount());
        }
    }

    /// Takes back work that turned out not to be needed.
    pub fn forget(&self, amount: Amount) {
        self.add(2, Amount { files: amount.files.wrapping_neg(), bytes: amount.bytes.wrapping_neg() });
    }

    pub fn advance(&self, amount: Amount) {
        self.add(0, amount);
    }

    /// What is done, and what is expected.
    pub fn read(&self) -> [Amount; 2] {
        let get = |i: usize| self.0.as_ref().map_or(0, |counters| counters[i].load(Relaxed));
        [0, 2].map(|i| Amount { files: get(i), bytes: get(i + 1) })
    }

    fn add(&self, at: usize, amount: Amount) {
        if let Some(counters) = &self.0 {
            counters[at].fetch_add(amount.files, Relaxed);
            counters[at + 1].fetch_add(amount.bytes, Relaxed);
        }
    }
}
