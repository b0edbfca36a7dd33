//! For a terminal: one line for a directory that has moved, gone or appeared as a whole.
//!
//! A MISSING or ADDED directory stands for the findings in it that read alike, if those are more than half.
//! Every other finding keeps its line.

use std::collections::HashMap;

use brwsum::{Finding, Verdict, escape};

use crate::cli::text::counted;

/// The line of a finding that may be folded.
pub struct Line {
    path: Vec<u8>,
    moved_to: Option<Vec<u8>>,
    seems_moved: bool,
    is_added: bool,
    /// Whether the run has accepted or repaired it.
    is_settled: bool,
    /// The text after the path, cut where it names `moved_to`.
    words: (String, String),
}

/// What the lines that fold into one have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Pattern<'a> {
    /// Where their directory has moved.
    moved_to: Option<&'a [u8]>,
    is_settled: bool,
    words: &'a (String, String),
}

impl Line {
    /// `None` if the `text` of this finding is never folded.
    pub fn new(finding: &Finding, text: &str, is_settled: bool) -> Option<Self> {
        let can_fold = matches!(finding.verdict, Verdict::Missing | Verdict::Moved | Verdict::Added);
        let words =
            text.strip_prefix(&*escape(finding.path)).filter(|_| can_fold && !finding.is_from_earlier_run)?;
        let (before, after) = match finding.moved_to {
            Some(to) => words.split_once(&destination(to))?,
            None => (words, ""),
        };
        Some(Self {
            path: finding.path.into(),
            moved_to: finding.moved_to.map(Vec::from),
            seems_moved: finding.seems_moved,
            is_added: finding.verdict == Verdict::Added,
            is_settled,
            words: (before.into(), after.into()),
        })
    }

    fn contains(&self, other: &Self) -> bool {
        self.is_added == other.is_added && is_below(&other.path, &self.path)
    }

    /// `None` if this path has moved on its own, and not along with `directory`.
    fn pattern_in(&self, directory: &Self) -> Option<Pattern<'_>> {
        let moved_to = match &self.moved_to {
            Some(to) => Some(to.strip_suffix(&self.path[directory.path.len()..])?),
            None => None,
        };
        Some(Pattern { moved_to, is_settled: self.is_settled, words: &self.words })
    }
}

pub fn is_below(path: &[u8], directory: &[u8]) -> bool {
    path.strip_prefix(directory).is_some_and(|rest| rest.starts_with(b"/"))
}

fn destination(path: &[u8]) -> String {
    format!(" to {}", escape(path))
}

fn text(path: &[u8], moved_to: Option<&[u8]>, (before, after): &(String, String)) -> String {
    format!("{}{before}{}{after}", escape(path), moved_to.map(destination).unwrap_or_default())
}

/// The text of the `lines` once they are folded: first what is gone, and then what was added.
pub fn fold(mut lines: Vec<Line>) -> Vec<String> {
    // In this order, all that is in a directory follows it.
    let is_slash = |byte: &u8| *byte == b'/';
    lines.sort_by(|a, b| {
        a.is_added.cmp(&b.is_added).then_with(|| a.path.split(is_slash).cmp(b.path.split(is_slash)))
    });
    let additions = lines.iter().enumerate().filter(|(_, line)| line.is_added);
    let mut folding = Folding {
        lines: &lines,
        additions: additions.map(|(at, line)| (&line.path[..], at)).collect(),
        is_folded: vec![false; lines.len()],
    };
    (0..lines.len()).filter_map(|at| folding.text_at(at)).collect()
}

struct Folding<'a> {
    lines: &'a [Line],
    additions: HashMap<&'a [u8], usize>,
    is_folded: Vec<bool>,
}

impl Folding<'_> {
    fn text_at(&mut self, at: usize) -> Option<String> {
        let line = Some(&self.lines[at]).filter(|_| !self.is_folded[at])?;
        Some(self.fold_into(at).unwrap_or_else(|| text(&line.path, line.moved_to.as_deref(), &line.words)))
    }

    fn fold_into(&mut self, head: usize) -> Option<String> {
        let (lines, directory) = (self.lines, &self.lines[head]);
        let end = head + 1 + lines[head + 1..].iter().take_while(|line| directory.contains(line)).count();
        let is_file = |at: usize| {
            !lines[at].seems_moved && !lines.get(at + 1).is_some_and(|next| lines[at].contains(next))
        };
        let files = (head + 1..end).filter(|&at| is_file(at) && !self.is_folded[at]);
        let pattern = majority(files.map(|at| lines[at].pattern_in(directory)))??;
        if !self.fits(directory, directory, pattern) {
            return None;
        }
        // Backwards, so that a directory comes after the lines of what is in it.
        let mut folded = Vec::<usize>::new();
        for at in (head + 1..end).rev().filter(|&at| !self.is_folded[at]) {
            let contains_folded = folded.last().is_some_and(|&last| lines[at].contains(&lines[last]));
            let went_along = contains_folded || lines[at].seems_moved && pattern.moved_to.is_some();
            let is_alike = match is_file(at) {
                true => lines[at].pattern_in(directory) == Some(pattern),
                false => went_along && self.fits(&lines[at], directory, pattern),
            };
            folded.extend(is_alike.then_some(at));
        }
        for &at in folded.iter().chain([&head]) {
            let added = self.added_line(&lines[at], directory, pattern);
            added.into_iter().chain([at]).for_each(|at| self.is_folded[at] = true);
        }
        let count = counted(folded.len() as u64, "entry", "entries");
        Some(format!("{}, with {count} in it", text(&directory.path, pattern.moved_to, pattern.words)))
    }

    /// Whether the line of an `inner` directory says no more than the `pattern` of what is in it.
    fn fits(&self, inner: &Line, directory: &Line, pattern: Pattern) -> bool {
        inner.is_settled == pattern.is_settled
            && match pattern.moved_to {
                Some(_) => self.added_line(inner, directory, pattern).is_some(),
                None => inner.is_settled || inner.words == *pattern.words,
            }
    }

    /// A directory that has moved is MISSING and ADDED. This finds the second line.
    fn added_line(&self, inner: &Line, directory: &Line, pattern: Pattern) -> Option<usize> {
        let path = [pattern.moved_to?, &inner.path[directory.path.len()..]].concat();
        self.additions.get(&path[..]).copied().filter(|&at| self.lines[at].is_settled == pattern.is_settled)
    }
}

/// The value that more than half of the `items` have.
fn majority<T: Copy + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = HashMap::<T, usize>::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    let all: usize = counts.values().sum();
    counts.into_iter().find_map(|(item, count)| (2 * count > all).then_some(item))
}
