//! Finds the names that a file system such as exFAT refuses, or takes for one.

use std::collections::HashMap;
use std::sync::Arc;

use super::source::Item;
use crate::store::try_name;
use crate::sys::Dir;
use crate::text::{escape, folded};

/// The positions of the `items` that cannot have their names in `directory`, each with the reason.
///
/// Each doubtful trait of a name is tried once, on an empty file.
pub(super) fn impossible(items: &[Item], directory: &Arc<Dir>) -> Vec<(usize, String)> {
    let mut trials = HashMap::new();
    let mut trial = |made: &[u8], sought: &[u8]| {
        *trials.entry((made.to_vec(), sought.to_vec())).or_insert_with(|| try_name(directory, made, sought))
    };
    let (mut spellings, mut found) = (HashMap::new(), Vec::new());
    for (at, item) in items.iter().enumerate().skip(1) {
        let name = item.path.name();
        let is_doubtful = |byte: &&u8| **byte < b' ' || br#""*:<>?\|"#.contains(byte);
        let mut traits: Vec<&[u8]> = name.iter().filter(is_doubtful).map(std::slice::from_ref).collect();
        traits.extend(str::from_utf8(name).is_err().then_some(&b"\xff"[..]));
        traits.extend([&b"."[..], b" "].into_iter().filter(|end| name.ends_with(end)));
        // Some file systems drop a last dot or blank.
        if traits.into_iter().any(|odd| trial(odd, b"") != Some(false)) {
            found.push((at, "this name cannot exist here".into()));
        } else if let Some(other) = spellings.insert((item.parent(), folded(name)), name) {
            let is_case = escape(name).to_uppercase() == escape(other).to_uppercase();
            let (made, sought) = if is_case { ("a", "A") } else { ("\u{e9}", "e\u{301}") };
            if trial(made.as_bytes(), sought.as_bytes()) == Some(true) {
                found.push((at, format!("this name and {} are one name here", escape(other))));
            }
        }
    }
    found
}
