//! What has changed about an entry, in words.

use std::fmt::Write;
use std::time::{Duration, UNIX_EPOCH};

use brwsum::Change;

/// Such as " [mode 0755 -> 4755, caps added]", for the end of a line.
pub fn describe(changes: &[Change]) -> String {
    describe_fields(changes.iter().map(|change| (change.field, change.old.clone(), change.new.clone())))
}

/// The same for each field's name, old value and new value.
pub fn describe_fields<'a>(changes: impl Iterator<Item = (&'a str, String, String)>) -> String {
    let describe = |(field, old, new): (&str, String, String)| match (field, &*old, &*new) {
        ("caps" | "acl" | "xattr", "none", _) => format!("{field} added"),
        ("caps" | "acl" | "xattr", _, "none") => format!("{field} removed"),
        ("caps" | "acl" | "xattr", ..) => format!("{field} changed"),
        ("mtime", ..) => format!("mtime {} -> {}", date(&old).unwrap_or(old), date(&new).unwrap_or(new)),
        _ => format!("{field} {old} -> {new}"),
    };
    let changes: Vec<_> = changes.map(describe).collect();
    if changes.is_empty() { String::new() } else { format!(" [{}]", changes.join(", ")) }
}

/// `None` before 1970 and after 9999.
fn date(mtime: &str) -> Option<String> {
    let (seconds, nanos) = mtime.split_once('.')?;
    let since_1970 =
        Duration::from_secs(seconds.parse().ok()?).checked_add(Duration::from_nanos(nanos.parse().ok()?))?;
    let mut text = String::new();
    write!(text, "{}", humantime::format_rfc3339(UNIX_EPOCH.checked_add(since_1970)?)).ok().map(|()| text)
}
