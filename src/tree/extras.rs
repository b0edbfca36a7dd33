//! What else a run wants of each file, from the one read that makes or checks its tag.

use crate::key::Tagger;
use crate::manifest::RecordedPath;
use crate::read::Hashers;
use crate::sums::{Sum, SumHasher, SumKind};

/// What other tools' lists say of files.
pub(crate) trait Expectations: Sync {
    /// The sums that the file at `path` should have.
    fn of(&self, path: &RecordedPath) -> &[Sum];

    /// Every kind of sum that any file should have.
    fn kinds(&self) -> &[SumKind];
}

#[derive(Default)]
pub(crate) struct Extras<'a> {
    /// The sums that are made of every file.
    pub kinds: Vec<SumKind>,
    /// These are made too. A file that does not have them is neither saved in a journal nor taken from one.
    pub expected: Option<&'a dyn Expectations>,
    /// The keys of a second manifest.
    pub second_tagger: Option<&'a Tagger>,
}

impl<'a> Extras<'a> {
    pub fn are_wanted(&self) -> bool {
        !self.kinds.is_empty() || self.expected.is_some() || self.second_tagger.is_some()
    }

    /// The sums to make of the file at `path`. One with several names is read once for all of them.
    pub(super) fn kinds_for(&self, path: &RecordedPath, has_other_names: bool) -> Vec<SumKind> {
        let mut kinds = self.kinds.clone();
        match self.expected {
            Some(expected) if has_other_names => kinds.extend(expected.kinds()),
            _ => kinds.extend(self.expected_of(path).iter().map(|sum| sum.kind)),
        }
        kinds.sort_unstable();
        kinds.dedup();
        kinds
    }

    pub(super) fn hashers(&self, tagger: &'a Tagger, kinds: &[SumKind]) -> Hashers<'a> {
        Hashers {
            content: tagger.hasher(),
            second: self.second_tagger.map(Tagger::hasher),
            sums: kinds.iter().copied().map(SumHasher::new).collect(),
        }
    }

    /// Whether `sums` has all that is wanted of the file at `path`, and all that is expected.
    pub(super) fn are_met_by(&self, path: &RecordedPath, sums: &[Sum]) -> bool {
        self.kinds.iter().all(|&kind| sums.iter().any(|sum| sum.kind == kind))
            && self.expected_of(path).iter().all(|expected| sums.contains(expected))
    }

    fn expected_of(&self, path: &RecordedPath) -> &[Sum] {
        self.expected.map_or(&[], |expected| expected.of(path))
    }
}
