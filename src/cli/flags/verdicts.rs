//! The flags for what counts as a difference.

use brwsum::Summary;
use clap::Args;
use serde_json::{Value, json};

use super::ExcludeFlags;
use crate::cli::text::{counted, only_if, shown_text};

/// Which verdicts are reported, in the commands that only check.
#[derive(Args)]
pub struct VerdictFlags {
    /// Also print a line for each intact path
    #[arg(short, long)]
    pub verbose: bool,
    /// Do not report or fail on missing paths
    #[arg(long)]
    pub ignore_missing: bool,
    /// Do not report or fail on added paths
    #[arg(long)]
    pub ignore_added: bool,
    /// Do not report or fail on changed metadata
    #[arg(long)]
    pub ignore_metadata: bool,
    #[command(flatten)]
    pub excludes: ExcludeFlags,
}

/// Copies [`VerdictFlags`] to the options of an operation, and reads the lists of patterns.
macro_rules! set_verdict_options {
    ($options:ident, $flags:expr) => {
        $options.report_ok = $flags.verbose;
        $options.ignore_missing = $flags.ignore_missing;
        $options.ignore_added = $flags.ignore_added;
        $options.ignore_metadata = $flags.ignore_metadata;
        ($options.excludes, $options.exclude_files) = $flags.excludes.read()?;
    };
}
pub(crate) use set_verdict_options;

impl VerdictFlags {
    /// Whether this run has ignored paths that an update would report.
    pub fn hides_paths(&self, outcome: &Summary) -> bool {
        self.ignore_missing || self.ignore_added || !outcome.excused().is_empty()
    }

    /// What the patterns of a run add to its JSON summary.
    pub fn to_json(patterns: &[String]) -> Value {
        let patterns: Vec<_> = patterns.iter().map(shown_text).collect();
        if patterns.is_empty() { json!({}) } else { json!({ "excludes": patterns }) }
    }

    /// Such as " (ignoring missing) (excusing additions that match `*.tmp`)", for the end of a summary.
    pub fn describe(&self, patterns: &[String]) -> String {
        let kinds = [
            (self.ignore_missing, "missing"),
            (self.ignore_added, "added"),
            (self.ignore_metadata, "metadata"),
        ];
        let ignored: Vec<_> =
            kinds.into_iter().filter_map(|(is_ignored, name)| is_ignored.then_some(name)).collect();
        let ignoring = only_if(!ignored.is_empty(), format_args!(" (ignoring {})", ignored.join(", ")));
        let Some((first, others)) = patterns.split_first() else { return ignoring };
        let count = counted(others.len() as u64, "other pattern", "other patterns");
        let others = only_if(!others.is_empty(), format_args!(" or {count}"));
        format!("{ignoring} (excusing additions that match `{}`{others})", shown_text(first))
    }
}
