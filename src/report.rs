//! What the operations tell their caller.

use std::path::PathBuf;
use std::{fmt, io};

use crate::error::{Error, Result};
use crate::escape::escape;
use crate::progress::Amount;

/// How a path compares with its entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// Nothing differs.
    Ok,
    /// Other content, size, link target or kind.
    Changed,
    /// Other content under the recorded size and mtime: rot, or someone hiding a change.
    Corrupt,
    /// The same content, with another mode, owner or mtime than was recorded.
    Metadata,
    /// Recorded, and gone.
    Missing,
    /// In a recorded directory, and neither recorded nor excluded.
    Added,
    /// Gone, and found under a new path with content that fits its tag.
    Moved,
    /// It could not be read to its end, changed while it was read, or was recorded as unreadable.
    Unreadable,
}

impl Verdict {
    pub(crate) const ALL: [Self; 8] = [
        Self::Ok,
        Self::Changed,
        Self::Corrupt,
        Self::Metadata,
        Self::Missing,
        Self::Added,
        Self::Moved,
        Self::Unreadable,
    ];
}

/// In capitals, as the command prints it.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(
            ["OK", "CHANGED", "CORRUPT", "METADATA", "MISSING", "ADDED", "MOVED", "UNREADABLE"]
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
    /// The new path of a file that has moved.
    pub moved_to: Option<&'a [u8]>,
    /// Why the path is unreadable.
    pub error: Option<&'a str>,
    /// From an update: whether it took this difference in.
    pub accepted: Option<bool>,
}

impl<'a> Finding<'a> {
    pub(crate) fn new(path: &'a [u8], verdict: Verdict) -> Self {
        Self { path, verdict, moved_to: None, error: None, accepted: None }
    }

    pub(crate) fn unreadable(path: &'a [u8], error: &'a str) -> Self {
        Self { error: Some(error), ..Self::new(path, Verdict::Unreadable) }
    }

    /// The command's line, with the verdict set off by two marks.
    pub(crate) fn line(&self, before: impl fmt::Display, after: impl fmt::Display) -> String {
        let to = self.moved_to.map(|to| format!(" to {}", escape(to))).unwrap_or_default();
        let taken =
            self.accepted.map_or("", |accepted| if accepted { " (accepted)" } else { " (not accepted)" });
        format!("{}: {before}{}{after}{to}{taken}", escape(self.path), self.verdict)
    }
}

impl fmt::Display for Finding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.line("", ""))
    }
}

/// How a run that reached its end went. Only [`Self::is_success`] says that all is well.
#[derive(Clone, Debug, Default)]
#[must_use = "a run that ended may still have found differences"]
pub struct Summary {
    counts: [u64; Verdict::ALL.len()],
    /// Differences that no update took in.
    pub(crate) left: u64,
    pub(crate) entries: u64,
    pub(crate) read: Amount,
    /// The first few paths that the run started from, escaped.
    pub(crate) trees: Vec<String>,
    pub(crate) seal: Option<[u8; 32]>,
    pub(crate) warnings: Vec<String>,
    pub(crate) errors: Vec<String>,
    pub(crate) salvaged: bool,
    /// The manifest file that was written, if one was.
    pub(crate) written: Option<PathBuf>,
}

impl Summary {
    /// How many of [`Self::trees`] are kept: one more than the command shows.
    pub(crate) const TREES: usize = 4;

    /// Whether everything asked for was done, and nothing differs.
    pub fn is_success(&self) -> bool {
        self.status() == 0
    }

    /// The exit status of the command: 0 for success; 1 if files differ; 2 if something could not
    /// be read, or nothing was checked; 3 if the manifest was only salvaged.
    pub fn status(&self) -> u8 {
        if self.salvaged {
            3
        } else if self.count(Verdict::Unreadable) > 0 || !self.errors.is_empty() {
            2
        } else {
            u8::from(self.left > 0)
        }
    }

    /// How many paths got this verdict.
    pub fn count(&self, verdict: Verdict) -> u64 {
        self.counts[verdict as usize]
    }

    /// The seal of the manifest that was written or verified, which pins that very version.
    pub fn seal(&self) -> Option<[u8; 32]> {
        self.seal
    }

    /// What kept the run from doing all that was asked, beside unreadable paths.
    pub fn errors(&self) -> &[String] {
        &self.errors
    }

    /// What the user should know, though it changes no status.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(crate) fn count_ok(&mut self, more: u64) {
        self.counts[Verdict::Ok as usize] += more;
    }

    /// Counts a finding, and passes it on.
    pub(crate) fn report(&mut self, to: &mut impl Report, finding: Finding) -> Result<()> {
        self.counts[finding.verdict as usize] += 1;
        self.left += u64::from(finding.verdict != Verdict::Ok && finding.accepted != Some(true));
        to(&finding).map_err(|error| Error::io("cannot write the results", &error))
    }
}

/// The warning for a manifest that is among its own files, where it could never verify.
pub(crate) fn left_out(path: &[u8]) -> String {
    format!("{} is the manifest itself, and is left out", escape(path))
}

/// Where findings go. An error ends the run.
pub(crate) trait Report: FnMut(&Finding) -> io::Result<()> + Send {}

impl<T: FnMut(&Finding) -> io::Result<()> + Send> Report for T {}
