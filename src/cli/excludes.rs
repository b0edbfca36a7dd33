//! What the commands that take `--exclude` share.

use std::path::PathBuf;

use serde_json::Value;

use super::failure::{Failure, Result, shown_text};
use super::stdin::{self, Stdin};

#[derive(clap::Args)]
pub(super) struct ExcludeFromFlags {
    /// Read more patterns for --exclude from FILE; - is standard input; repeatable
    ///
    /// Each line is one pattern, unless it is blank or starts with #. Blanks at the end of a line are
    /// dropped, unless a backslash comes before them.
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    exclude_from: Vec<PathBuf>,
}

impl ExcludeFromFlags {
    pub fn is_given(&self) -> bool {
        !self.exclude_from.is_empty()
    }

    /// The `typed` patterns, and then those of each file.
    pub fn gather(&self, typed: &[String], stdin: &mut Stdin) -> Result<Vec<String>> {
        let mut patterns = typed.to_vec();
        for list in &self.exclude_from {
            stdin.claim_if_named(list, "a list of patterns")?;
            let file =
                stdin::open(list).map_err(|error| Failure::io("cannot open the list of patterns", error));
            let listed = file.and_then(|file| Ok(brwsum::read_pattern_list(file)?));
            patterns.extend(listed.map_err(|failure| failure.about_file(list))?);
        }
        Ok(patterns)
    }
}

/// The flags of the commands that only check.
#[derive(clap::Args)]
pub(super) struct ExcuseFlags {
    /// Do not report or fail on additions that match this glob; repeatable
    ///
    /// It holds for this run only. Recorded entries are checked even if they match.
    #[arg(long, value_name = "PATTERN", hide_short_help = true)]
    exclude: Vec<String>,
    #[command(flatten)]
    from: ExcludeFromFlags,
}

impl ExcuseFlags {
    pub fn gather(&self, stdin: &mut Stdin) -> Result<Vec<String>> {
        self.from.gather(&self.exclude, stdin)
    }
}

/// Such as " (excusing additions that match `*.tmp`)", for the end of a summary.
pub(super) fn describe(patterns: &[String]) -> String {
    let Some((first, others)) = patterns.split_first() else { return String::new() };
    let others = match others.len() as u64 {
        0 => String::new(),
        count => format!(" or {}", super::summary::counted(count, "other pattern", "other patterns")),
    };
    format!(" (excusing additions that match `{}`{others})", shown_text(first))
}

/// Adds the patterns of a check to its JSON summary, if it had any.
pub(super) fn add_to_json(mut summary: Value, patterns: &[String]) -> Value {
    if !patterns.is_empty() {
        summary["excludes"] = patterns.iter().map(shown_text).collect();
    }
    summary
}
