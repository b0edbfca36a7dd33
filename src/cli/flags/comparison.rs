//! The flags for which manifest is expected, and for what counts as a difference.

use std::ffi::OsString;
use std::time::Duration;

use clap::Args;

#[derive(Args)]
pub(in crate::cli) struct ExpectFlags {
    /// Fail unless the manifest's label is TEXT
    #[arg(long, value_name = "TEXT")]
    pub label: Option<OsString>,
    /// Fail unless the manifest's seal is HEX
    #[arg(long, value_name = "HEX", value_parser = parse_hex::<32>, hide_short_help = true)]
    pub expect_seal: Option<[u8; 32]>,
}

pub(in crate::cli) fn parse_hex<const N: usize>(text: &str) -> Result<[u8; N], String> {
    let bytes = base16ct::mixed::decode_vec(text.trim()).ok().and_then(|bytes| bytes.try_into().ok());
    bytes.ok_or_else(|| format!("it takes {} hex digits", 2 * N))
}

#[derive(Args)]
pub(in crate::cli) struct MtimeFlags {
    /// Take mtimes that are at most SECONDS apart for equal
    ///
    /// tar, exFAT and shares keep mtimes less exactly, which 2 allows for. FAT may also shift them by an
    /// hour, which takes 3602. Telling CORRUPT from CHANGED allows for both without this flag.
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "0", hide_short_help = true)]
    pub mtime_window: Duration,
}

#[derive(Args)]
pub(in crate::cli) struct IgnoreFlags {
    /// Do not report or fail on missing paths
    #[arg(long, hide_short_help = true)]
    pub ignore_missing: bool,
    /// Do not report or fail on added paths
    #[arg(long, hide_short_help = true)]
    pub ignore_added: bool,
    /// Do not report or fail on other metadata
    #[arg(long, hide_short_help = true)]
    pub ignore_metadata: bool,
}

impl IgnoreFlags {
    /// Such as " (ignoring missing, added)", for the end of a summary.
    pub fn describe(&self) -> String {
        let kinds = [
            (self.ignore_missing, "missing"),
            (self.ignore_added, "added"),
            (self.ignore_metadata, "metadata"),
        ];
        let ignored: Vec<_> =
            kinds.into_iter().filter_map(|(is_ignored, name)| is_ignored.then_some(name)).collect();
        if ignored.is_empty() { String::new() } else { format!(" (ignoring {})", ignored.join(", ")) }
    }
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("it takes a number of seconds, such as 2 or 0.5")
}
