//! The groups of flags that several commands take. Each is declared once, and copied to the options once.

mod against;
mod algorithm;
mod comparison;
mod excludes;
mod header;
mod only;
mod output;
mod paths;
mod report;
mod resources;
mod secret;
mod tree;

pub(super) use against::{AgainstFlags, set_list_options};
pub use algorithm::AlgorithmFlags;
pub(super) use comparison::{
    CheckFlags, MtimeFlags, VerdictFlags, parse_hex, parse_serial, set_check_options, set_verdict_options,
};
pub use excludes::ExcludeFlags;
pub use header::{ColumnName, KdfFlags};
pub use only::OnlyFlags;
pub use output::{OutputFlags, SumsFlags, json_needs_output};
pub use paths::PathFlags;
pub use report::{ReportFlags, SilenceFlags, SummaryFlags};
pub use resources::{ResourceFlags, parse_bytes};
pub use secret::{SecretFlags, SignFlags};
pub use tree::{CacheFlags, ParityFlags, TreeFlags};

/// For `mut_arg`: gives a flag another `help`, whose first line is its summary.
pub fn reworded(flag: clap::Arg, help: &'static str) -> clap::Arg {
    flag.help(help.lines().next().unwrap_or_default()).long_help(help)
}
