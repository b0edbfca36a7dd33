//! `brwsum scrub`.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use brwsum::{Coverage, Finding, ScrubOptions};
use indicatif::HumanDuration;
use serde_json::{Value, json};

use crate::cli::failure::{Failure, Result};
use crate::cli::flags::{
    ParityFlags, SelectionFlags, VerdictFlags, parse_bytes, set_check_options, set_verdict_options,
};
use crate::cli::input::{ManifestFile, files, home, stdin};
use crate::cli::output::{Console, json, summary};
use crate::cli::text::{amount, counted};

/// Check files from the disk itself, the longest unchecked first
///
/// Every run compares all names, sizes and metadata. It then reads first what was damaged last time,
/// then what was never checked, then what has waited longest, until the budget is used, and always at
/// least one file. Verdicts and statuses are those of verify. Known damage is reported until a read finds it
/// gone, even if the budget does not reach it.
#[derive(clap::Args)]
pub struct Args {
    /// Keep the history of checks in this file
    ///
    /// The default is one for each copy, under ~/.local/state/brwsum.
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Start no further file after TIME, such as 2h
    #[arg(long = "for", value_name = "TIME", value_parser = parse_time)]
    max_time: Option<Duration>,
    /// Read at most about SIZE, such as 500G
    ///
    /// K, M, G and T are powers of 1024. The run stops before a file that would not fit, unless that is the
    /// first, or the first after those that were damaged.
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_bytes: Option<NonZeroU64>,
    /// Only say what is damaged or not yet checked
    #[arg(long)]
    report: bool,
    #[command(flatten)]
    parity: ParityFlags,
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    verdicts: VerdictFlags,
}

fn parse_time(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(text)
        .map_err(|_| "it takes a time with its unit, such as 30s, 90m, 2h or 1h30m")
}

fn parse_size(text: &str) -> Result<NonZeroU64, &'static str> {
    parse_bytes(text).ok_or("it takes a number of bytes, above zero, such as 800M or 500G")
}

pub fn run(args: Args, console: &Console) -> Result<u8> {
    let selection = &args.selection;
    let (check, mut options) = (&selection.check, ScrubOptions::default());
    set_check_options!(options, check, console);
    options.only.clone_from(&selection.only);
    options.parity_directory = args.parity.parity_dir;
    options.max_time = args.max_time;
    options.max_bytes = args.max_bytes.map(u64::from);
    options.coverage_only = args.report;
    options.state_per_copy = args.state.is_none();
    let no_home = || Failure::usage("there is no home directory for the state: give --state FILE");
    let state = args.state.clone().or_else(home::state_directory).ok_or_else(no_home)?;

    stdin::refuse("scrub", selection.paths.iter().chain(&args.state))?;
    let mut manifest = ManifestFile::open(selection.manifest())?;
    let secret = check.secret.for_reading()?;
    options.paths = selection.all_paths()?;
    set_verdict_options!(options, args.verdicts);
    let secret = secret.read(console, || manifest.peek_kdf())?;
    options.input_files = files::used();

    let mut report = check.report.open(console)?;
    let print = |finding: &Finding| report.finding(finding);
    let scrub = || manifest.pass_to(|input| brwsum::scrub(input, &secret, &state, &options, print));
    let outcome = console.bar.show_during(scrub)?;
    let (coverage, patterns) = (outcome.coverage().unwrap_or_default(), outcome.excused());
    if args.report {
        if !report.json {
            report.results.line(describe(coverage) + &selection.describe()).map_err(Failure::cannot_write)?;
        }
        report.finish(
            &outcome,
            &[json!({ "exit_status": outcome.status() }), selection.to_json(), to_json(coverage)],
        )?;
    } else {
        let fields = [
            json::summary(&outcome, true),
            VerdictFlags::to_json(patterns),
            selection.to_json(),
            to_json(coverage),
        ];
        report.finish(&outcome, &fields)?;
        let work = summary::work_and_verdict(&outcome, options.directory.as_deref());
        let flags = selection.describe() + &args.verdicts.describe(patterns);
        report.summarize(format_args!("scrubbed {work}{flags}; {}", describe(coverage)));
    }
    let mut next = selection.next_step(true);
    next.may_update = !args.verdicts.hides_paths(&outcome);
    next.advise(&outcome, &report);
    Ok(outcome.status())
}

fn to_json(coverage: Coverage) -> Value {
    json!({
        "never_checked": coverage.never_checked.files,
        "never_checked_bytes": coverage.never_checked.bytes,
        "oldest_check": coverage.oldest_check.map(|age| age.as_secs()),
        "damaged": coverage.damaged,
    })
}

fn describe(coverage: Coverage) -> String {
    let mut parts = vec![match coverage.never_checked {
        never if never.files == 0 => "every file has been checked".to_owned(),
        never => format!("{} never checked", amount(never)),
    }];
    parts.extend(coverage.oldest_check.map(|age| format!("the oldest check was {} ago", HumanDuration(age))));
    if coverage.damaged > 0 {
        parts.push(format!("{} damaged or missing", counted(coverage.damaged, "file", "files")));
    }
    parts.join(", ")
}
