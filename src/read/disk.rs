//! One file at a time from a rotational disk, whose head would otherwise jump between them.
//!
//! Only a thread that needs the disk waits for its turn. What is in the page cache is read by all
//! threads at once, which matters since many virtual disks call themselves rotational.

use std::collections::HashMap;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use crate::run::{Pool, lock};
use crate::sys;

pub(super) struct Disks {
    /// False if the user chose the number of threads.
    enabled: bool,
    rotational: Mutex<HashMap<u64, bool>>,
    busy: Mutex<bool>,
    freed: Condvar,
}

impl Disks {
    pub fn new(enabled: bool) -> Self {
        Self { enabled, rotational: Mutex::default(), busy: Mutex::new(false), freed: Condvar::new() }
    }

    pub fn takes_turns(&self, device: u64) -> bool {
        self.enabled && *lock(&self.rotational).entry(device).or_insert_with(|| sys::is_rotational(device))
    }

    /// A turn that is not taken yet.
    pub fn turn<'a>(&'a self, pool: &'a Pool) -> Turn<'a> {
        Turn { disks: Some((self, pool)), taken: false }
    }
}

/// Exclusive use of the disk for one file. Once taken, it is held until the file is done.
pub(super) struct Turn<'a> {
    disks: Option<(&'a Disks, &'a Pool)>,
    taken: bool,
}

impl Turn<'_> {
    /// For a file that may be read at any time.
    pub fn not_needed() -> Self {
        Self { disks: None, taken: false }
    }

    /// Whether [`Self::take`] must come before any read that waits for the disk.
    pub fn is_needed(&self) -> bool {
        self.disks.is_some() && !self.taken
    }

    pub fn is_taken(&self) -> bool {
        self.taken
    }

    pub fn take(&mut self) {
        let Some((disks, pool)) = self.disks.filter(|_| !self.taken) else { return };
        while std::mem::replace(&mut *lock(&disks.busy), true) {
            // Meanwhile, help to hash the file whose turn it is.
            if !pool.help() {
                let wait =
                    disks.freed.wait_timeout_while(lock(&disks.busy), Duration::from_millis(5), |busy| *busy);
                drop(wait.unwrap_or_else(PoisonError::into_inner));
            }
        }
        self.taken = true;
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        if let Some((disks, _)) = self.disks.filter(|_| self.taken) {
            *lock(&disks.busy) = false;
            disks.freed.notify_one();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    #[test]
    fn only_one_thread_has_its_turn() {
        let (disks, pool, inside) = (Disks::new(true), Pool::new(&Default::default()), AtomicUsize::new(0));
        let take_turns = || {
            for _ in 0..200 {
                let mut turn = disks.turn(&pool);
                assert!(turn.is_needed());
                turn.take();
                assert_eq!(inside.fetch_add(1, SeqCst), 0);
                std::thread::yield_now();
                inside.fetch_sub(1, SeqCst);
            }
        };
        std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(take_turns))));
    }
}
