//! The `exclude` patterns.

use globset::{Candidate, GlobBuilder, GlobSet, GlobSetBuilder};

use super::{MAX_PATTERNS, RecordedPath, TOO_MANY_PATTERNS};
use crate::text::escape;

/// globset recurses once for each level of `{…}`, and its regular expressions allow no more.
const MAX_BRACES: usize = 250;

/// What the patterns exclude at one path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Match {
    Nothing,
    DirectoriesOnly,
    Anything,
}

/// Four sets: for anything and for directories only, each by last name and by whole path.
pub(crate) struct Excludes(Option<[[GlobSet; 2]; 2]>);

impl Excludes {
    pub fn new(patterns: &[String]) -> Result<Self, String> {
        if patterns.is_empty() {
            return Ok(Self(None));
        }
        if patterns.len() > MAX_PATTERNS {
            return Err(TOO_MANY_PATTERNS.into());
        }
        let mut sets: [[GlobSetBuilder; 2]; 2] =
            std::array::from_fn(|_| std::array::from_fn(|_| GlobSetBuilder::new()));
        for pattern in patterns {
            let bad = |why: &str| {
                format!("bad pattern `{}`: {}", escape(pattern.as_bytes()), escape(why.as_bytes()))
            };
            if pattern.is_empty() {
                return Err("a pattern cannot be empty".into());
            }
            if pattern.matches('{').count() > MAX_BRACES {
                return Err(bad("too many braces"));
            }
            let glob = pattern.strip_suffix('/').unwrap_or(pattern);
            let set = &mut sets[usize::from(pattern.ends_with('/'))][usize::from(glob.contains('/'))];
            let glob = GlobBuilder::new(glob.strip_prefix("./").unwrap_or(glob))
                .literal_separator(true)
                .backslash_escape(true)
                .build();
            set.add(glob.map_err(|error| bad(&error.kind().to_string()))?);
        }
        let build = |set: &GlobSetBuilder| set.build().map_err(|_| "the patterns are too complex to compile");
        let [[a, b], [c, d]] = &sets;
        Ok(Self(Some([[build(a)?, build(b)?], [build(c)?, build(d)?]])))
    }

    /// What `tag` should say about patterns that may not mean what was intended.
    pub fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    pub fn at(&self, directory: &RecordedPath, name: &[u8]) -> Match {
        let Some([anything, directories]) = &self.0 else { return Match::Nothing };
        let path = directory.join(name);
        let candidates = [Candidate::from_bytes(name), Candidate::from_bytes(path.as_bytes())];
        let matches = |sets: &[GlobSet; 2]| {
            sets.iter().zip(&candidates).any(|(set, candidate)| set.is_match_candidate(candidate))
        };
        if matches(anything) {
            Match::Anything
        } else if matches(directories) {
            Match::DirectoriesOnly
        } else {
            Match::Nothing
        }
    }
}
