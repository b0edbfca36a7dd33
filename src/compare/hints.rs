//! Explains a missing name that looks as if it were still there.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use unicode_normalization::UnicodeNormalization;

use super::{Comparison, Difference};
use crate::manifest::{RecordedPath, RecordedPathBuf};

const MAX_HINTS: usize = 10;

impl Comparison<'_> {
    /// Warnings for missing and added names that differ only in Unicode form or letter case, as when
    /// a tree has passed through another file system.
    pub fn name_hints(&self) -> Vec<String> {
        let (hasher, folded) = (RandomState::new(), |path: &RecordedPath| composed(path).to_lowercase());
        let key = |path: &RecordedPath| hasher.hash_one(folded(path));
        let mut gone = HashMap::new();
        for (index, difference) in &self.differences {
            if self.listing.len() > 0 && matches!(difference, Difference::Missing | Difference::Moved(_)) {
                gone.insert(key(&self.list.get(*index).path()), *index);
            }
        }
        if gone.is_empty() {
            return Vec::new();
        }
        let hint = |new: RecordedPathBuf| {
            let old = self.list.get(*gone.get(&key(&new))?).path();
            let are_text = [&*old, &*new].iter().all(|path| str::from_utf8(path.as_bytes()).is_ok());
            // What lies under such a name needs no hint of its own.
            (are_text && folded(&old) == folded(&new) && old.name() != new.name()).then(|| {
                let how = if composed(&old) == composed(&new) { "Unicode form" } else { "letter case" };
                format!("{old} and {new} differ only in {how}")
            })
        };
        self.listing.indices().filter_map(|item| hint(self.listing.get(item).path)).take(MAX_HINTS).collect()
    }
}

fn composed(path: &RecordedPath) -> Cow<'_, str> {
    let text = String::from_utf8_lossy(path.as_bytes());
    if text.is_ascii() { text } else { text.nfc().collect::<String>().into() }
}
