//! The groups of flags that several commands take. Each is declared once, and copied to the options once.
//!
//! `#[group(skip)]` spares each start the building of an `ArgGroup` that nothing uses.

mod against;
mod algorithm;
mod check;
mod excludes;
mod kdf;
mod metadata;
mod output;
mod paths;
mod report;
mod resources;
mod secret;
mod selection;
mod tree;
mod values;
mod verdicts;

pub(super) use against::{AgainstFlags, set_list_options};
pub use algorithm::AlgorithmFlags;
pub(super) use check::{CheckFlags, MtimeFlags, set_check_options};
pub use excludes::ExcludeFlags;
pub use kdf::KdfFlags;
pub use metadata::ColumnName;
pub use output::{OutputFlags, SumsFlags, json_needs_output};
pub use paths::PathFlags;
pub use report::{ReportFlags, SilenceFlags, SummaryFlags};
pub use resources::ResourceFlags;
pub use secret::{SecretFlags, SignFlags};
pub use selection::SelectionFlags;
pub use tree::{CacheFlags, ParityFlags, TreeFlags};
pub use values::{parse_bytes, parse_hex, parse_serial};
pub(super) use verdicts::{VerdictFlags, set_verdict_options};

/// For `mut_arg`: gives a flag another `help`, whose first line is its summary.
pub fn reworded(flag: clap::Arg, help: &'static str) -> clap::Arg {
    flag.help(help.lines().next().unwrap_or_default()).long_help(help)
}
