//! The verdict on one path.

use std::fmt;
use std::path::PathBuf;

use super::Change;
use crate::error::Hint;
use crate::manifest::RecordedPath;
use crate::sys;
use crate::text::escape;

/// How a path compares with its entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// Nothing differs.
    Ok,
    /// Other content, size, link target or kind.
    Changed,
    /// Other content, with a size and mtime that show no write: rot, or someone hiding a change.
    Corrupt,
    /// Other metadata than was recorded. The content is the same, unless the finding says that it is unchecked.
    Metadata,
    /// Recorded, and gone.
    Missing,
    /// In a recorded directory, and neither recorded nor excluded.
    Added,
    /// Gone, and found under a new path with content that fits its tag.
    Moved,
    /// It could not be read to its end, changed while it was read, or was recorded as unreadable.
    Unreadable,
    /// From an update: recorded, and dropped since a new pattern leaves it out.
    Excluded,
}

impl Verdict {
    /// Every verdict.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter()
    }

    pub(crate) const ALL: [Self; 9] = [
        Self::Ok,
        Self::Changed,
        Self::Corrupt,
        Self::Metadata,
        Self::Missing,
        Self::Added,
        Self::Moved,
        Self::Unreadable,
        Self::Excluded,
    ];
}

/// In capitals, as the command prints it.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(
            ["OK", "CHANGED", "CORRUPT", "METADATA", "MISSING", "ADDED", "MOVED", "UNREADABLE", "EXCLUDED"]
                [*self as usize],
        )
    }
}

/// The verdict on one path. Paths are raw bytes with `/` between names; `Display` escapes them.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Finding<'a> {
    /// The path, as the manifest has it or would have it.
    pub path: &'a [u8],
    /// What was found.
    pub verdict: Verdict,
    /// The new path of a file that has moved. It is also set if such a file is changed or corrupt.
    pub moved_to: Option<&'a [u8]>,
    /// A missing directory, pipe or device is where the files beside it went. No tag proves this, so its new
    /// path is reported as added.
    pub seems_moved: bool,
    /// Why the path is unreadable.
    pub error: Option<&'a str>,
    /// From an update: whether it accepted this difference.
    pub accepted: Option<bool>,
    /// The kind, size and recorded metadata that differ. Content that differs is only in the verdict.
    pub changes: &'a [Change],
    /// For an addition: its `kind`, its `size` and each recorded column, spelled as in a [`Change`].
    pub found: &'a [(&'static str, String)],
    /// The verdict is [`Verdict::Metadata`] for a file whose content was not compared, and so may differ too.
    pub content_unchecked: bool,
    /// From a scrub: an earlier run gave this verdict, and none has read the file since.
    pub is_from_earlier_run: bool,
    /// Only in the first finding of a run: a hint that may explain them all. The summary has it too.
    pub hint: Option<&'a Hint>,
}

impl<'a> Finding<'a> {
    pub(crate) fn new(path: &'a RecordedPath, verdict: Verdict) -> Self {
        Self {
            path: path.as_bytes(),
            verdict,
            moved_to: None,
            seems_moved: false,
            error: None,
            accepted: None,
            changes: &[],
            found: &[],
            content_unchecked: false,
            is_from_earlier_run: false,
            hint: None,
        }
    }

    /// The path as this system spells it. `None` only on Windows, for a name that is not Unicode.
    ///
    /// It is the recorded path: if the run had a `directory`, the file is found under that.
    pub fn to_path(&self) -> Option<PathBuf> {
        sys::path_from(self.path)
    }

    /// The same for [`Self::moved_to`].
    pub fn moved_to_path(&self) -> Option<PathBuf> {
        sys::path_from(self.moved_to?)
    }

    /// The line that `Display` gives, with marks such as colour codes around the verdict.
    pub fn highlighted(&self, before: impl fmt::Display, after: impl fmt::Display) -> String {
        let preposition = if self.verdict == Verdict::Moved { "to" } else { "at" };
        let to = self.moved_to.map(|to| format!(" {preposition} {}", escape(to))).unwrap_or_default();
        let decision =
            self.accepted.map_or("", |accepted| if accepted { " (accepted)" } else { " (not accepted)" });
        let unchecked = if self.content_unchecked { " (content not checked)" } else { "" };
        let earlier = if self.is_from_earlier_run { " (known from an earlier run)" } else { "" };
        format!("{}: {before}{}{after}{to}{unchecked}{earlier}{decision}", escape(self.path), self.verdict)
    }
}

impl fmt::Display for Finding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.highlighted("", ""))
    }
}
