//! Pieces of messages.

use std::ffi::OsStr;

use brwsum::{Amount, Secret};
use indicatif::{HumanBytes, HumanCount};

/// A path, escaped for a message.
pub fn shown(path: impl AsRef<OsStr>) -> String {
    brwsum::escape_path(path.as_ref())
}

/// A pattern, a label or another word that the user gave, escaped for a message.
pub fn shown_text(text: impl AsRef<OsStr>) -> String {
    brwsum::escape(text.as_ref().as_encoded_bytes()).into_owned()
}

/// Escapes what could control a terminal. Unlike [`shown_text`], it leaves text that is escaped already as it is.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            ' '..='~' => safe.push(c),
            _ => safe += &shown_text(c.to_string()),
        }
    }
    safe
}

/// Masks a key that was typed in place of a path or a word.
pub fn without_keys(text: &str) -> String {
    let mut parts = text.split(Secret::KEY_PREFIX);
    let mut masked = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let after = part.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
        masked.extend([Secret::KEY_PREFIX, if after.len() < part.len() { "…" } else { "" }, after]);
    }
    masked
}

/// Such as "1 file" or "2,000 files".
pub fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", HumanCount(count), if count == 1 { one } else { many })
}

/// Such as "7 files (2 MiB)".
pub fn amount(Amount { files, bytes, .. }: Amount) -> String {
    format!("{} ({})", counted(files, "file", "files"), HumanBytes(bytes))
}

/// Such as "a, b and 3 more": the `most` first of these `names`, of which there are `count`.
pub fn first_few(names: impl Iterator<Item = impl ToString>, count: u64, most: usize) -> String {
    let named: Vec<_> = names.take(most).map(|name| name.to_string()).collect();
    let others = count - named.len() as u64;
    named.join(", ") + &only_if(others > 0, format_args!(" and {others} more"))
}

/// `text` if `condition` holds, and otherwise nothing.
pub fn only_if(condition: bool, text: impl ToString) -> String {
    if condition { text.to_string() } else { String::new() }
}
