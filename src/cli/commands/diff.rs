//! `brwsum diff`.

use std::path::PathBuf;

use brwsum::{DiffOptions, Finding};
use serde_json::json;

use crate::cli::failure::Result;
use crate::cli::flags::{
    MtimeFlags, ReportFlags, SecretFlags, SilenceFlags, VerdictFlags, set_verdict_options,
};
use crate::cli::input::{ManifestFile, manifest};
use crate::cli::output::{Console, json, summary};
use crate::cli::text::{counted, only_if, shown};

/// Compare two manifests, without their files
///
/// Both are authenticated. The results are those of verifying OLD against the tree that NEW describes,
/// except that a move shows as MISSING and ADDED. Contents can be compared only if NEW was made with
/// `tag --like OLD`, or is an update of OLD. If anything cannot be compared, the status is 2.
#[derive(clap::Args)]
#[command(mut_arg("verbose", |flag| flag.help("Also print a line for each equal path")))]
pub struct Args {
    /// The earlier manifest or its directory, or - for standard input
    old: PathBuf,
    /// The later manifest or its directory, or - for standard input
    new: PathBuf,
    #[command(flatten)]
    secret: SecretFlags,
    #[command(flatten)]
    mtimes: MtimeFlags,
    #[command(flatten)]
    verdicts: VerdictFlags,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    pub silence: SilenceFlags,
}

pub fn run(args: Args, console: &Console) -> Result<u8> {
    let mut old = ManifestFile::open_as(&args.old, "the old manifest")?;
    let new = ManifestFile::open_as(&args.new, "the new manifest")?;
    let mut options = DiffOptions::default();
    options.mtime_window = args.mtimes.mtime_window;
    set_verdict_options!(options, args.verdicts);
    let secret = args.secret.for_reading()?.read(console, || old.peek_kdf())?;

    let mut report = args.report.open(console)?;
    let print = |finding: &Finding| report.finding(finding);
    let outcome = brwsum::diff(old.input, new.input, &secret, &options, print).map_err(|error| {
        let path = if error.path() == Some(&args.new) { &args.new } else { &args.old };
        manifest::explain(error, path)
    })?;
    let (uncompared, patterns) = (outcome.uncompared(), outcome.excused());
    let (common, own) = (json::summary(&outcome, uncompared == 0), json!({ "uncompared": uncompared }));
    report.finish(&outcome, &[common, own, VerdictFlags::to_json(patterns)])?;
    report.summarize(format_args!(
        "compared {} with {}: {}{}: {}{}",
        shown(&args.old),
        shown(&args.new),
        summary::entries(&outcome),
        only_if(
            uncompared > 0,
            format_args!(", {} not compared", counted(uncompared, "content", "contents"))
        ),
        summary::verdict(&outcome),
        args.verdicts.describe(patterns)
    ));
    Ok(outcome.status())
}
