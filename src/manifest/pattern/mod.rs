//! The `exclude` patterns. What they mean is part of the format, and `docs/format.md` defines it.

mod class;
mod glob;
pub(crate) mod list;
mod spelling;
mod trie;
mod usage;

use glob::Token;
pub(crate) use spelling::{pattern_for, pattern_from_git, without_final};
use trie::{NodeIndex, Subject, Trie};
pub(crate) use usage::PatternUsage;

use super::RecordedPath;
use crate::text::escape;
use crate::warning::Warning;

/// Whether the patterns exclude a path, for each thing that it may be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Match {
    pub as_directory: bool,
    /// As anything else.
    pub as_file: bool,
}

impl Match {
    pub fn excludes(self, is_directory: bool) -> bool {
        if is_directory { self.as_directory } else { self.as_file }
    }

    /// Excludes whatever either of the two excludes.
    pub fn or(self, other: Self) -> Self {
        Self { as_directory: self.as_directory || other.as_directory, as_file: self.as_file || other.as_file }
    }
}

/// A parsed pattern.
struct Pattern {
    tokens: Vec<Token>,
    subject: Subject,
    is_exception: bool,
    only_directories: bool,
}

impl Pattern {
    fn parse(pattern: &str) -> Result<Self, String> {
        let is_exception = list::is_exception(pattern);
        let text = &pattern[usize::from(is_exception)..];
        if text.is_empty() {
            return Err("a pattern cannot be empty".into());
        }
        let (text, only_directories) = text.strip_suffix('/').map_or((text, false), |rest| (rest, true));
        let (text, subject) = match text.strip_prefix("./") {
            Some(rest) if rest.starts_with("../") => (rest, Subject::Path),
            Some(rest) => (rest, Subject::PathBelowCurrent),
            None => (text, if text.contains('/') { Subject::Path } else { Subject::Name }),
        };
        let tokens = glob::parse(text).map_err(|why| {
            format!("bad pattern `{}`: {}", escape(pattern.as_bytes()), escape(why.as_bytes()))
        })?;
        Ok(Self { tokens, subject, is_exception, only_directories })
    }
}

/// Of the patterns that match, the one of the highest rank decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Decision {
    rank: u32,
    excludes: bool,
}

/// The decisions of the patterns that end at one node.
#[derive(Default)]
struct Decisions {
    for_directory: Option<Decision>,
    for_file: Option<Decision>,
}

/// Patterns, ready to match.
#[derive(Default)]
pub(crate) struct Excludes {
    trie: Trie<Decisions>,
    count: usize,
    warnings: Vec<Warning>,
}

impl Excludes {
    /// The error says what is wrong with a pattern, or which limit they pass.
    pub fn new(patterns: &[String]) -> Result<Self, String> {
        Self::check_all(patterns)?;
        Ok(Self::of_recorded(patterns))
    }

    /// For the patterns of a manifest, which must always open. One that is malformed matches nothing.
    pub fn of_recorded(patterns: &[String]) -> Self {
        let mut excludes = Self::default();
        patterns.iter().zip(0..).for_each(|(pattern, rank)| excludes.insert(pattern, rank));
        excludes
    }

    /// The error says what is wrong with the pattern.
    pub fn check(pattern: &str) -> Result<(), String> {
        Pattern::parse(pattern).map(drop)
    }

    /// Fails where [`Self::new`] would.
    pub fn check_all(patterns: &[String]) -> Result<(), String> {
        list::check_count(patterns.len())?;
        list::check_size(patterns.iter().map(String::len).sum())?;
        patterns.iter().try_for_each(|pattern| Self::check(pattern))
    }

    /// Adds a pattern that overrides all of a lower `rank`.
    pub fn insert(&mut self, pattern: &str, rank: u32) {
        let Ok(Pattern { tokens, subject, is_exception, only_directories }) = Pattern::parse(pattern) else {
            return;
        };
        if pattern.starts_with([' ', '\t']) {
            self.warnings.push(Warning::pattern_starts_with_blank(escape(pattern.as_bytes())));
        }
        let (decision, (_, end)) =
            (Some(Decision { rank, excludes: !is_exception }), self.trie.insert(subject, &tokens));
        end.for_directory = end.for_directory.max(decision);
        end.for_file = end.for_file.max(decision.filter(|_| !only_directories));
        self.count += 1;
    }

    /// What a run should say about patterns that may not mean what was intended.
    pub fn warnings(&self) -> Vec<Warning> {
        self.warnings.clone()
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Like [`Self::at`], for a whole path.
    pub fn at_path(&self, path: &RecordedPath) -> Match {
        path.split().map_or(Match::default(), |(directory, name)| self.at(directory, name))
    }

    /// Whether the patterns exclude the file at `path`, or a directory that it is in.
    pub fn covers_file(&self, path: &RecordedPath) -> bool {
        self.at_path(path).as_file || path.ancestors().any(|above| self.at_path(above).as_directory)
    }

    pub fn at(&self, directory: &RecordedPath, name: &[u8]) -> Match {
        self.enter(directory).at(name)
    }

    /// For many names in one directory, whose path is then read only once.
    pub fn enter(&self, directory: &RecordedPath) -> DirectoryExcludes<'_> {
        let start = if self.is_empty() { Vec::new() } else { self.trie.enter(directory) };
        DirectoryExcludes { trie: &self.trie, start }
    }
}

/// Patterns, ready to match the names in one directory.
pub(crate) struct DirectoryExcludes<'a> {
    trie: &'a Trie<Decisions>,
    start: Vec<NodeIndex>,
}

impl DirectoryExcludes<'_> {
    pub fn at(&self, name: &[u8]) -> Match {
        if self.start.is_empty() {
            return Match::default();
        }
        let reached = self.trie.advance(self.start.clone(), name);
        let excludes = |is_directory| self.decision(&reached, is_directory) == Some(true);
        Match { as_directory: excludes(true), as_file: excludes(false) }
    }

    /// `None` if no pattern matches `name`, and `false` if the last that does starts with `!`.
    pub fn decide(&self, name: &[u8], is_directory: bool) -> Option<bool> {
        self.decision(&self.trie.advance(self.start.clone(), name), is_directory)
    }

    fn decision(&self, reached: &[NodeIndex], is_directory: bool) -> Option<bool> {
        let ends = reached.iter().map(|&node| self.trie.value(node));
        let last = ends.filter_map(|end| if is_directory { end.for_directory } else { end.for_file }).max();
        last.map(|last| last.excludes)
    }
}

#[cfg(test)]
mod tests;
