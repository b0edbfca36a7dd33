//! The verdict and the fate of each entry, in little memory even if all of a million differ.

use std::collections::HashMap;

use crate::manifest::Record;
use crate::report::Verdict;

#[derive(Clone)]
pub(super) enum Fate {
    Kept,
    Dropped,
    Replaced(Box<Record>),
}

impl Fate {
    pub fn is_taken(&self) -> bool {
        !matches!(self, Self::Kept)
    }
}

pub(super) struct Differences {
    verdicts: Vec<Verdict>,
    fates: Vec<Fate>,
    causes: HashMap<usize, Box<str>>,
}

impl Differences {
    /// None yet, among so many entries.
    pub fn new(entries: usize) -> Self {
        Self {
            verdicts: vec![Verdict::Ok; entries],
            fates: vec![Fate::Kept; entries],
            causes: HashMap::new(),
        }
    }

    pub fn set(&mut self, entry: usize, verdict: Verdict, fate: Fate) {
        (self.verdicts[entry], self.fates[entry]) = (verdict, fate);
        self.causes.remove(&entry);
    }

    pub fn set_unreadable(&mut self, entry: usize, cause: &str) {
        self.set(entry, Verdict::Unreadable, Fate::Kept);
        self.causes.insert(entry, cause.into());
    }

    pub fn verdict(&self, entry: usize) -> Verdict {
        self.verdicts[entry]
    }

    /// Why an entry is unreadable, if it is.
    pub fn cause(&self, entry: usize) -> Option<&str> {
        self.causes.get(&entry).map(Box::as_ref)
    }

    /// One for each entry.
    pub fn fates(&self) -> impl Iterator<Item = &Fate> {
        self.fates.iter()
    }
}
