//! Warns of patterns with a slash that have left nothing out, and looks for a spelling that would have.

use crate::manifest::{Excludes, Kind, PatternUsage, RecordedPath, RecordedPathBuf, pattern_for};
use crate::text::escape;
use crate::tree::{Listing, Tree};
use crate::warning::Warning;

const MAX_WARNINGS: usize = 10;
/// How many trees a pattern is tried in.
const MAX_TREES: usize = 100;

/// The warnings for the patterns that `tree` has watched. All its recorded directories have been listed,
/// and `listing` has all that is not recorded.
pub(in crate::ops) fn warnings(tree: &Tree, listing: &Listing) -> Vec<Warning> {
    let usage = &tree.filter.usage;
    if usage.is_empty() {
        return Vec::new();
    }
    let unlisted = listing.unlisted_directories().map(|(path, _)| path);
    unlisted.chain(listing.mount_points()).for_each(|path| usage.note_not_entered(path));
    let unseen =
        tree.links.recorded.entries().filter(|entry| matches!(entry.kind(), Kind::Mount | Kind::Unreadable));
    unseen.for_each(|entry| usage.note_not_entered(&entry.path()));

    let mut unused = usage.outcomes().filter(|&(_, is_used)| !is_used).map(|(pattern, _)| pattern);
    let shown: Vec<_> = unused.by_ref().take(MAX_WARNINGS).collect();
    if shown.is_empty() {
        return Vec::new();
    }
    let tops = tops(tree);
    let spellings: Vec<_> = shown.iter().map(|pattern| other_spellings(pattern, &tops, tree)).collect();
    let trial = try_out(&spellings.concat(), tree, listing);
    let matching: Vec<_> =
        trial.outcomes().filter_map(|(spelling, is_used)| is_used.then_some(spelling)).collect();
    let warn = |(pattern, spellings): (&&str, &Vec<String>)| {
        let pattern = escape(pattern.as_bytes());
        match spellings.iter().find(|spelling| matching.contains(&spelling.as_str())) {
            Some(spelling) => Warning::pattern_misspelled(pattern, escape(spelling.as_bytes())),
            None => Warning::pattern_unused(pattern),
        }
    };
    let mut warnings: Vec<_> = shown.iter().zip(&spellings).map(warn).collect();
    let others = unused.count();
    warnings.extend((others > 0).then(|| Warning::more_patterns_unused(others)));
    warnings
}

/// The first of the directories that the run starts from.
fn tops(tree: &Tree) -> Vec<RecordedPathBuf> {
    let recorded = tree.links.recorded.tops().filter(|top| top.kind() == Kind::Directory);
    let named = tree.links.named.iter().map(ToOwned::to_owned);
    recorded.map(|top| top.path()).chain(named).take(MAX_TREES).collect()
}

/// What `pattern` may have been meant to be, the likeliest first.
fn other_spellings(pattern: &str, tops: &[RecordedPathBuf], tree: &Tree) -> Vec<String> {
    let names: Vec<_> = pattern.split('/').filter(|name| !matches!(*name, "" | ".")).collect();
    let (relative, absolute) = (names.join("/"), format!("/{}", names.join("/")));
    let under = |top: &RecordedPath, rest: &str| {
        let mut start = pattern_for(&top.join(b"x"));
        start.pop();
        start + rest
    };

    // It was written from the top of a tree, as for Git and rsync.
    let mut spellings: Vec<_> = tops.iter().map(|top| under(top, &relative)).collect();
    // It has a slash too many, or one too few.
    spellings.extend((names.len() > 1).then(|| relative.clone()));
    spellings.push(absolute.clone());
    spellings.push(format!("./{relative}"));
    // It is the system's own path to a tree that is recorded under another.
    spellings.extend(tops.iter().filter_map(|top| {
        let rest = absolute.strip_prefix(tree.real_path(top)?.to_str()?)?.strip_prefix('/')?;
        Some(under(top, rest))
    }));
    // It was meant for any depth.
    spellings
        .extend((!pattern.starts_with('/') && !pattern.starts_with("./")).then(|| format!("**/{relative}")));

    let end = if pattern.ends_with('/') { "/" } else { "" };
    spellings.into_iter().map(|spelling| spelling + end).filter(|spelling| spelling != pattern).collect()
}

/// Matches `patterns` with all that is recorded or listed. Only in directories that fit are names looked at.
fn try_out(patterns: &[String], tree: &Tree, listing: &Listing) -> PatternUsage {
    let with_plain_name = |pattern: &String| {
        let probe =
            pattern.trim_end_matches('/').rsplit_once('/').map(|(directory, _)| format!("{directory}/x"));
        // The last slash may be in braces.
        probe.filter(|probe| Excludes::check(probe).is_ok()).unwrap_or("x".into())
    };
    let probes = Excludes::new(&patterns.iter().map(with_plain_name).collect::<Vec<_>>()).unwrap_or_default();
    let fits = |directory: &RecordedPath| probes.at(directory, b"x").as_file;

    let (trial, list) = (PatternUsage::new(patterns), tree.links.recorded);
    listing.found_in(fits, |path, is_directory| trial.note(path, is_directory));
    let directories =
        list.entries().filter(|entry| entry.kind() == Kind::Directory).map(|entry| entry.path());
    for directory in directories.filter(|directory| fits(directory)) {
        list.children(&directory)
            .for_each(|child| trial.note(&child.path(), child.kind() == Kind::Directory));
    }
    trial
}
