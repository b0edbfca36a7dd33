//! Compares the patterns with globset 0.4.22, which brwsum 1.0 matched them with.

// On Windows, globset takes a backslash beside `**` for a slash.
#![cfg(unix)]

use globset::{Candidate, GlobBuilder, GlobSet};
use proptest::prelude::*;
use proptest::sample::select;

use super::*;

const PIECES: &[&str] =
    &["a", "b", ".", "ä", "/", "/", "*", "**", "**", "**/", "/**", "?", ",", "\\,", "\\{", "\\/", "{}", "./"];
const STRAYS: &[&str] = &["{", "}", "[", "]", "\\"];
#[rustfmt::skip]
const IN_CLASS: &[&str] = &[
    "a", "c", "z", "-", "-", "]", "[", "!", "^", "/", "\\", ":", "&", "~", " ", "ä", "ö", "€", "[:", ":]",
    "[:alnum:]", "[:alpha:]", "[:blank:]", "[:cntrl:]", "[:digit:]", "[:graph:]", "[:lower:]", "[:print:]",
    "[:punct:]", "[:space:]", "[:upper:]", "[:xdigit:]", "[::]", "[:eighteen:]", "[:seventeen:]",
];
const NAMES: &[&str] = &["a", "b", ".a", ",", "{", "ä", "ab", "aa", "a,", "a.", "b.a"];
const DIRECTORIES: &[&str] = &["", "/", "a/", "b/", "/a/", ",/", "a/a/", "a/b/", "b/a/", "../"];

fn joined(part: impl Strategy<Value = impl ToString>, most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(part.prop_map(|part| part.to_string()), 0..=most).prop_map(|parts| parts.concat())
}

fn class() -> impl Strategy<Value = String> {
    joined(select(IN_CLASS), 5).prop_map(|members| format!("[{members}]"))
}

fn pattern() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        40 => select(PIECES).prop_map(String::from),
        1 => select(STRAYS).prop_map(String::from),
        1 => class(),
    ];
    let part = piece.prop_recursive(3, 12, 2, |part| {
        prop::collection::vec(joined(part, 3), 1..4).prop_map(|each| format!("{{{}}}", each.join(",")))
    });
    joined(part, 4)
}

fn paths() -> Vec<Vec<u8>> {
    let names_in = |directory| NAMES.iter().map(move |name| format!("{directory}{name}").into_bytes());
    DIRECTORIES.iter().flat_map(names_in).collect()
}

/// What one pattern excludes at each path, or `None` if it is refused.
fn by_globset(pattern: &str, paths: &[Vec<u8>]) -> Option<Vec<Match>> {
    let text = pattern.strip_suffix('/').unwrap_or(pattern);
    let mut builder = GlobBuilder::new(text.strip_prefix("./").unwrap_or(text));
    let glob = builder.literal_separator(true).backslash_escape(true).build();
    let set = GlobSet::new([glob.ok().filter(|_| !pattern.is_empty())?]).ok()?;
    let at = |path: &Vec<u8>| {
        let subject = if text.contains('/') { path } else { split(path).1 };
        match set.is_match_candidate(&Candidate::from_bytes(subject)) {
            false => Match::Nothing,
            true if pattern.ends_with('/') => Match::DirectoriesOnly,
            true => Match::Anything,
        }
    };
    Some(paths.iter().map(at).collect())
}

fn split(path: &[u8]) -> (&[u8], &[u8]) {
    match path.iter().rposition(|&byte| byte == b'/') {
        Some(slash) => (&path[..slash.max(1)], &path[slash + 1..]),
        None => (b".", path),
    }
}

/// The same patterns are refused, and the others together exclude the most that any one does.
fn compare(mut patterns: Vec<String>, paths: &[Vec<u8>]) {
    let mut expected = vec![Match::Nothing; paths.len()];
    patterns.retain(|pattern| {
        let alone = by_globset(pattern, paths);
        assert_eq!(Excludes::new(std::slice::from_ref(pattern)).is_ok(), alone.is_some(), "{pattern}");
        expected.iter_mut().zip(alone.iter().flatten()).for_each(|(most, &one)| *most = one.max(*most));
        alone.is_some()
    });
    let excludes = Excludes::new(&patterns).unwrap();
    for (path, expected) in paths.iter().zip(expected) {
        let (directory, name) = split(path);
        let directory = RecordedPath::CURRENT.join(directory);
        assert_eq!(excludes.at(&directory, name), expected, "{patterns:?} at {}", escape(path));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn patterns_mean_the_same_alone_and_together(patterns in prop::collection::vec(pattern(), 8)) {
        let paths = paths();
        patterns.iter().for_each(|pattern| compare(vec![pattern.clone()], &paths));
        compare(patterns, &paths);
    }

    #[test]
    fn a_class_matches_the_same_bytes(classes in prop::collection::vec(class(), 8)) {
        let paths: Vec<_> = (1..=u8::MAX).map(|byte| vec![b'x', byte, b'x']).collect();
        classes.iter().for_each(|class| compare(vec![format!("./x{class}x")], &paths));
    }
}
