//! Explains a name that only looks as if it were still there.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use unicode_normalization::UnicodeNormalization;

use crate::escape::escape;
use crate::manifest::{List, path};
use crate::tree::Listing;

const MAX_HINTS: usize = 10;

/// Hints for missing and added names that differ only in Unicode form or letter case, as when a
/// tree has passed through another file system.
pub(crate) fn name_hints(list: &List, missing: &[usize], added: &Listing) -> Vec<String> {
    if missing.is_empty() || added.len() == 0 {
        return Vec::new();
    }
    let (hasher, folded) = (RandomState::new(), |path: &[u8]| composed(path).to_lowercase());
    let key = |path: &[u8]| hasher.hash_one(folded(path));
    let gone: HashMap<_, _> = missing.iter().map(|&entry| (key(&list.path(entry)), entry)).collect();
    let hint = |new: Vec<u8>| {
        let old = Some(list.path(*gone.get(&key(&new))?)).filter(|old| folded(old) == folded(&new))?;
        // What lies under such a name needs no hint of its own.
        let is_text = str::from_utf8(&old).is_ok() && str::from_utf8(&new).is_ok();
        (is_text && path::split(&old)?.1 != path::split(&new)?.1).then(|| {
            let how = if composed(&old) == composed(&new) { "Unicode form" } else { "letter case" };
            format!("{} and {} differ only in {how}", escape(&old), escape(&new))
        })
    };
    (0..added.len()).filter_map(|item| hint(added.get(item).path)).take(MAX_HINTS).collect()
}

fn composed(path: &[u8]) -> Cow<'_, str> {
    let text = String::from_utf8_lossy(path);
    if text.is_ascii() { text } else { text.nfc().collect::<String>().into() }
}
