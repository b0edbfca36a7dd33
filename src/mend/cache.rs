//! A map of bounded size that forgets what was not used lately.

use std::collections::HashMap;
use std::hash::Hash;

/// Entries go into `recent`. When that is full it becomes `older`, and what was there is dropped.
pub(super) struct Cache<K, V> {
    recent: HashMap<K, (V, usize)>,
    older: HashMap<K, (V, usize)>,
    recent_bytes: usize,
    most_bytes: usize,
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub fn new(most_bytes: usize) -> Self {
        Self { recent: HashMap::new(), older: HashMap::new(), recent_bytes: 0, most_bytes }
    }

    pub fn get(&mut self, key: &K) -> Option<V> {
        if let Some((value, _)) = self.recent.get(key) {
            return Some(value.clone());
        }
        let (key, (value, bytes)) = self.older.remove_entry(key)?;
        self.insert(key, value.clone(), bytes);
        Some(value)
    }

    /// `bytes` is the memory that the entry takes.
    pub fn insert(&mut self, key: K, value: V, bytes: usize) {
        if self.recent_bytes + bytes > self.most_bytes / 2 {
            std::mem::swap(&mut self.recent, &mut self.older);
            self.recent.clear();
            self.recent_bytes = 0;
        }
        self.recent_bytes += bytes;
        self.recent.insert(key, (value, bytes));
    }
}
