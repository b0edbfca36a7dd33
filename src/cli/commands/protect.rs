//! `brwsum protect`.

use std::path::PathBuf;

use brwsum::{Finding, ProtectOptions, Share, Summary};

use crate::cli::failure::Result;
use crate::cli::flags::{CheckFlags, ParityFlags, set_check_options};
use crate::cli::input::{home, manifest, stdin};
use crate::cli::output::{Console, Report, json, summary};

/// Write parity, so that repair needs no copy
///
/// The default is as much as before, or else 5%. Only bytes that fit the manifest are encoded:
/// a file that does not is reported, as by verify. From then on,
/// update keeps the parity current, scrub checks it, and repair uses it. Run this again to carry on after an
/// interruption, or to join the small groups that updates have made.
#[derive(clap::Args)]
pub struct Args {
    /// A directory that has a manifest, or a manifest
    #[arg(default_value = ".")]
    manifest: PathBuf,
    /// Write this much parity, such as 5%
    #[arg(long = "parity", value_name = "PERCENT")]
    share: Option<Share>,
    #[command(flatten)]
    parity: ParityFlags,
    /// Remove all parity
    #[arg(long, conflicts_with = "share")]
    remove: bool,
    #[command(flatten)]
    check: CheckFlags,
}

pub fn run(args: Args, console: &Console) -> Result<u8> {
    let (check, mut options) = (&args.check, ProtectOptions::default());
    set_check_options!(options, check, console);
    options.share = args.share;
    options.parity_directory = args.parity.parity_dir;
    options.remove = args.remove;
    options.state_directory = home::state_directory();
    stdin::refuse("protect", [&args.manifest])?;
    let secret = check.secret.for_reading()?.read(console, || manifest::peek_kdf(&args.manifest))?;

    let mut report = check.report.open(console)?;
    let outcome = manifest::when_free(&args.manifest, console, |no_wait| {
        options.no_wait = no_wait;
        brwsum::protect(&args.manifest, &secret, &options, |finding: &Finding| report.finding(finding))
    })?;
    report.finish(&outcome, &[json::summary(&outcome, true)])?;
    describe(&outcome, &options, &report);
    Ok(outcome.status())
}

fn describe(outcome: &Summary, options: &ProtectOptions, report: &Report) {
    if options.remove {
        return report.summarize("the manifest has no parity now");
    }
    let work = summary::work_and_verdict(outcome, options.directory.as_deref());
    let done = if outcome.is_success() { "protected" } else { "could not protect all of" };
    report.summarize(format_args!("{done} {work}"));
}
