//! A digest as a list gives it. Where only its length names the hash, the files decide.

use std::sync::{Arc, OnceLock};

use super::{Sum, SumKind};

/// The hash of some lines of a list.
#[derive(Clone, Debug)]
pub(crate) enum ListedHash {
    Named(SumKind),
    /// All digests of one length in one list share this.
    Guessed(Arc<Guess>),
}

/// The first file that fits one of the `candidates` decides for all. A damaged file fits none.
#[derive(Debug)]
pub(crate) struct Guess {
    /// The usual one comes first.
    candidates: Vec<SumKind>,
    decided: OnceLock<SumKind>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ListedSum {
    pub hash: ListedHash,
    pub digest: Vec<u8>,
}

impl ListedHash {
    /// One of the hashes that are as long as the `usual` one.
    pub(super) fn guess(usual: SumKind) -> Self {
        let candidates = SumKind::of_len(usual.len()).collect();
        Self::Guessed(Arc::new(Guess { candidates, decided: OnceLock::new() }))
    }

    /// What it may still be, the likeliest first.
    pub fn candidates(&self) -> &[SumKind] {
        match self {
            Self::Named(kind) => std::slice::from_ref(kind),
            Self::Guessed(guess) => guess.decided.get().map_or(&guess.candidates, std::slice::from_ref),
        }
    }

    pub fn likeliest(&self) -> SumKind {
        self.candidates()[0]
    }

    pub fn is_guessed(&self) -> bool {
        matches!(self, Self::Guessed(_))
    }
}

/// Two hashes are equal if they are sure to be the same, whatever the files decide.
impl PartialEq for ListedHash {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Named(one), Self::Named(other)) => one == other,
            (Self::Guessed(one), Self::Guessed(other)) => Arc::ptr_eq(one, other),
            _ => false,
        }
    }
}

impl Eq for ListedHash {}

impl ListedSum {
    /// Whether a file with these `sums` fits. The first that does settles a guess.
    pub fn is_among(&self, sums: &[Sum]) -> bool {
        let mut equal = sums.iter().filter(|sum| sum.digest == self.digest).map(|sum| sum.kind);
        equal.any(|kind| match &self.hash {
            ListedHash::Named(named) => *named == kind,
            ListedHash::Guessed(guess) => {
                guess.candidates.contains(&kind) && *guess.decided.get_or_init(|| kind) == kind
            }
        })
    }

    /// Whether a file does not fit by these `sums`, but may by one that is not among them.
    pub fn needs_more_than(&self, sums: &[Sum]) -> bool {
        let is_untried = |&kind: &SumKind| sums.iter().all(|sum| sum.kind != kind);
        !self.is_among(sums) && self.hash.candidates().iter().any(is_untried)
    }
}

impl From<Sum> for ListedSum {
    fn from(Sum { kind, digest }: Sum) -> Self {
        Self { hash: ListedHash::Named(kind), digest }
    }
}
