//! What a run printed.

use std::path::{Path, PathBuf};

use super::options::parse_path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Changed,
    Corrupt,
    Metadata,
    Missing,
    Added,
    Moved,
    Unreadable,
}

impl Verdict {
    pub const ALL: [Self; 7] = [
        Self::Changed,
        Self::Corrupt,
        Self::Metadata,
        Self::Missing,
        Self::Added,
        Self::Moved,
        Self::Unreadable,
    ];
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    pub path: PathBuf,
    pub verdict: Verdict,
    pub to: Option<PathBuf>,
    /// `None` from `verify`.
    pub accepted: Option<bool>,
}

impl Finding {
    pub fn new(path: &Path, verdict: Verdict) -> Self {
        Self { path: path.into(), verdict, to: None, accepted: None }
    }

    /// Its path, and the other end of a move.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.to.iter().chain([&self.path])
    }

    /// Whether it is `CORRUPT at` or `CHANGED at`.
    pub fn is_displaced(&self) -> bool {
        self.to.is_some() && self.verdict != Verdict::Moved
    }

    /// No generated name has a space, or needs an escape.
    pub fn parse(line: &str) -> Self {
        let (rest, accepted) = match line.split_once(" (") {
            None => (line, None),
            Some((rest, "accepted)")) => (rest, Some(true)),
            Some((rest, "not accepted)")) => (rest, Some(false)),
            Some(_) => panic!("unknown ending in `{line}`"),
        };
        let preposition = if rest.contains(": MOVED") { " to " } else { " at " };
        let (rest, to) =
            rest.split_once(preposition).map_or((rest, None), |(rest, to)| (rest, Some(to.into())));
        let (path, word) = rest.split_once(": ").expect("a finding starts with its path");
        let verdict = Verdict::ALL.into_iter().find(|verdict| format!("{verdict:?}").to_uppercase() == word);
        Self { path: parse_path(path), verdict: verdict.expect("a known verdict"), to, accepted }
    }
}

pub struct Report {
    pub findings: Vec<Finding>,
    pub errors: String,
    pub status: i32,
}

/// The exit status of a run that reached its end with these findings.
pub fn status_for(findings: &[Finding]) -> i32 {
    if findings.iter().any(|finding| finding.verdict == Verdict::Unreadable) {
        2
    } else {
        findings.iter().any(|finding| finding.accepted != Some(true)).into()
    }
}
