//! `brwsum init`.

use std::path::PathBuf;

use brwsum::Finding;
use clap::ValueHint;

use super::tag::RecordFlags;
use crate::cli::failure::Result;
use crate::cli::flags::CacheFlags;
use crate::cli::input::{files, home};
use crate::cli::output::Console;

/// Tag a directory, and keep the manifest in it
///
/// The manifest goes to DIR/.brwsum/manifest. Other commands then take DIR in its place, wherever DIR is
/// moved or copied to. After an interruption, the same command carries on. A manifest is never replaced.
#[derive(clap::Args)]
pub struct Args {
    /// The directory
    #[arg(value_name = "DIR", default_value = ".", value_hint = ValueHint::DirPath)]
    directory: PathBuf,
    #[command(flatten)]
    record: RecordFlags,
    #[command(flatten)]
    cache: CacheFlags,
}

pub fn run(Args { directory, record, cache }: Args, console: &Console) -> Result<u8> {
    let mut options = record.options(console)?;
    options.no_cache = cache.no_cache;
    options.sums = record.sums.resolve(false, record.summary.json)?;
    brwsum::prepare_init(&directory)?;
    let secret = record.read_inputs(&record.choose_secret()?, &mut options, console)?;
    options.state_directory = home::state_directory().filter(|_| record.like.is_none());
    options.input_files = files::used();

    let mut report = record.open_report(&options, true, console)?;
    let print = |finding: &Finding| report.finding(finding);
    let outcome = console.bar.show_during(|| brwsum::init(&directory, &secret, &options, print))?;
    super::tag::conclude(&outcome, &options, report)
}
