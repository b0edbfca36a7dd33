//! The flags for which manifest is expected, and for what counts as a difference.

use std::ffi::OsString;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::Duration;

use brwsum::{Mapping, Summary};
use clap::Args;
use serde_json::{Value, json};

use super::tree::MapFlags;
use super::{ExcludeFlags, PathFlags, ReportFlags, ResourceFlags, SecretFlags, TreeFlags};
use crate::cli::output::NextStep;
use crate::cli::text::{counted, only_if, shown_text};

/// The flags of every command that compares files with a manifest.
#[derive(Args)]
pub struct CheckFlags {
    /// Fail unless the manifest's label is TEXT
    #[arg(long, value_name = "TEXT")]
    pub label: Option<OsString>,
    /// Fail unless the manifest's seal is HEX
    ///
    /// This pins the manifest's text. Whoever has the secret can still alter a file under its tag, unless the
    /// algorithm resists collisions, as blake3 does and the default does not.
    #[arg(long, value_name = "HEX", value_parser = parse_hex::<32>)]
    pub expect_seal: Option<[u8; 32]>,
    /// Fail unless the manifest's serial is at least N
    ///
    /// An older manifest is as authentic as the latest. This refuses one that was put back, and one without a serial.
    #[arg(long, value_name = "N", value_parser = parse_serial)]
    pub min_serial: Option<NonZeroU64>,
    #[command(flatten)]
    pub secret: SecretFlags,
    #[command(flatten)]
    pub tree: TreeFlags,
    #[command(flatten)]
    pub map: MapFlags,
    #[command(flatten)]
    pub mtimes: MtimeFlags,
    #[command(flatten)]
    pub resources: ResourceFlags,
    #[command(flatten)]
    pub report: ReportFlags,
}

impl CheckFlags {
    /// What another command needs to work on the same files, and to expect the same manifest.
    pub fn next_step(&self, manifest: &Path, paths: &[PathBuf], list: &PathFlags) -> NextStep {
        let (mut next, window) = (NextStep::new(manifest, paths), self.mtimes.mtime_window.as_secs_f64());
        list.repeat_in(&mut next);
        self.secret.repeat_in(&mut next);
        next.flag("-C", &self.tree.directory);
        next.flag("--map", self.map.map.iter().map(Mapping::to_text));
        next.flag("--mtime-window", (window > 0.0).then(|| window.to_string()));
        next.flag("--label", &self.label);
        next.flag("--min-serial", self.min_serial.map(|serial| serial.to_string()));
        next.flag("--expect-seal", self.expect_seal.map(|seal| base16ct::lower::encode_string(&seal)));
        next
    }
}

/// Copies [`CheckFlags`] to the options of an operation. All of them name these fields alike.
macro_rules! set_check_options {
    ($options:ident, $flags:expr, $console:expr) => {
        set_check_options!($options, $flags, $console, without_mtimes);
        $options.mtime_window = $flags.mtimes.mtime_window;
    };
    ($options:ident, $flags:expr, $console:expr, without_mtimes) => {
        $options.resources = $flags.resources.resolve($console)?;
        $options.directory = $flags.tree.directory.clone();
        $options.no_cache = $flags.tree.cache.no_cache;
        $options.map = $flags.map.map.clone();
        $options.label = $flags.label.clone();
        $options.seal = $flags.expect_seal;
        $options.min_serial = $flags.min_serial;
    };
}
pub(crate) use set_check_options;

pub fn parse_serial(text: &str) -> Result<NonZeroU64, String> {
    text.parse().map_err(|_| format!("it takes a whole number from 1 to {}", u64::MAX))
}

pub fn parse_hex<const N: usize>(text: &str) -> Result<[u8; N], String> {
    let bytes = base16ct::mixed::decode_vec(text.trim()).ok().and_then(|bytes| bytes.try_into().ok());
    bytes.ok_or_else(|| format!("it takes {} hex digits", 2 * N))
}

#[derive(Args)]
pub struct MtimeFlags {
    /// Treat mtimes within SECONDS as equal
    ///
    /// The default is 0. tar, exFAT and shares keep mtimes less exactly, which 2 allows for. FAT may also
    /// shift them by an hour, which takes 3602. Telling CORRUPT from CHANGED allows for both without this
    /// flag.
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "0", hide_default_value = true)]
    pub mtime_window: Duration,
}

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
    /// Whether an update would come upon paths that this run has kept quiet about.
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

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("it takes a number of seconds, such as 2 or 0.5")
}
