//! The flags for which manifest is expected, and how files are compared with it.

use std::ffi::OsString;
use std::num::NonZeroU64;
use std::time::Duration;

use clap::Args;

use super::tree::MapFlags;
use super::{ReportFlags, ResourceFlags, SecretFlags, TreeFlags, parse_hex, parse_serial};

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

#[derive(Args)]
#[group(skip)]
pub struct MtimeFlags {
    /// Treat mtimes within SECONDS as equal
    ///
    /// The default is 0. tar, exFAT and shares keep mtimes less exactly, which 2 allows for. FAT may also
    /// shift them by an hour, which takes 3602. Telling CORRUPT from CHANGED allows for both without this
    /// flag.
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "0", hide_default_value = true)]
    pub mtime_window: Duration,
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("it takes a number of seconds, such as 2 or 0.5")
}
