//! Names that differ only in letter case or Unicode form, which some file systems take for one.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Comparison, Difference};
use crate::manifest::RecordedPathBuf;
use crate::text::folded;
use crate::tree::composed;
use crate::warning::Warning;

const MAX_HINTS: usize = 10;

/// A short key for [`folded`]. Others may have the same, so a match is only a candidate.
pub(super) fn folded_key(name: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    folded(name).hash(&mut hasher);
    hasher.finish()
}

impl Comparison<'_> {
    /// Warnings for missing and added names that differ only in Unicode form or letter case, as when
    /// a tree has passed through another file system.
    pub fn spelling_warnings(&self) -> Vec<Warning> {
        let mut gone = Vec::new();
        for (index, difference) in &self.differences {
            let has_left = matches!(difference, Difference::Missing) || difference.destination().is_some();
            if self.listing.len() > 0 && has_left {
                gone.push((folded_key(self.list.get(*index).path().as_bytes()), *index));
            }
        }
        if gone.is_empty() {
            return Vec::new();
        }
        gone.sort_unstable();
        let warn = |new: RecordedPathBuf| {
            let key = folded_key(new.as_bytes());
            let up_to_key = &gone[..gone.partition_point(|&(other, _)| other <= key)];
            let old = self.list.get(up_to_key.last().filter(|&&(other, _)| other == key)?.1).path();
            let (old_bytes, new_bytes) = (old.as_bytes(), new.as_bytes());
            // What lies under such a name needs no warning of its own.
            (folded(old_bytes) == folded(new_bytes) && old.name() != new.name()).then(|| {
                let is_other_form = composed(old_bytes).is_some_and(|old| Some(old) == composed(new_bytes));
                Warning::spelled_alike(&old, &new, if is_other_form { "Unicode form" } else { "letter case" })
            })
        };
        self.listing.indices().filter_map(|item| warn(self.listing.get(item).path)).take(MAX_HINTS).collect()
    }
}
