//! `brwsum scrub`.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use brwsum::{Coverage, Finding, ScrubOptions};
use indicatif::{HumanBytes, HumanDuration};
use serde_json::{Value, json};

use crate::cli::failure::{Failure, Result};
use crate::cli::flags::{
    CheckFlags, OnlyFlags, ParityFlags, PathFlags, VerdictFlags, parse_bytes, set_check_options,
    set_verdict_options,
};
use crate::cli::input::{ManifestFile, home, stdin, used};
use crate::cli::output::{Console, summary};
use crate::cli::text::counted;

/// Check files from the disk itself, the longest unchecked first
///
/// Every run compares all names, sizes and metadata. It then reads first what was damaged last time,
/// then what was never checked, then what has waited longest, until the budget is used, and always at
/// least one file. Verdicts and statuses are those of verify. Known damage is reported until a read finds it
/// gone, even if the budget does not reach it.
#[derive(clap::Args)]
pub struct Args {
    /// A directory that has a manifest, or a manifest
    ///
    /// A directory stands for the manifest that init has put in it, or above it. - is standard input.
    #[arg(default_value = ".")]
    manifest: PathBuf,
    /// Check only these files and directories
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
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
    list: PathFlags,
    #[command(flatten)]
    only: OnlyFlags,
    #[command(flatten)]
    parity: ParityFlags,
    #[command(flatten)]
    check: CheckFlags,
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
    let (check, mut options) = (&args.check, ScrubOptions::default());
    set_check_options!(options, check, console);
    options.only.clone_from(&args.only.only);
    options.parity_directory = args.parity.parity_dir;
    options.max_time = args.max_time;
    options.max_bytes = args.max_bytes.map(u64::from);
    options.coverage_only = args.report;
    options.state_per_copy = args.state.is_none();
    let no_home = || Failure::usage("there is no home directory for the state: give --state FILE");
    let state = args.state.clone().or_else(home::state_directory).ok_or_else(no_home)?;

    stdin::refuse("scrub", args.paths.iter().chain(&args.state))?;
    let mut manifest = ManifestFile::open(&args.manifest)?;
    let secret = check.secret.choose()?;
    options.paths = args.list.gather(&args.paths, &check.tree, false)?.files;
    set_verdict_options!(options, args.verdicts);
    let secret = secret.read(console, || manifest.peek_kdf())?;
    options.input_files = used::files();

    let mut report = check.report.open(console)?;
    let print = |finding: &Finding| report.finding(finding);
    let scrub = || manifest.pass_to(|input| brwsum::scrub(input, &secret, &state, &options, print));
    let outcome = console.bar.show_during(scrub)?;
    let (coverage, patterns) = (outcome.coverage().unwrap_or_default(), outcome.excused());
    if args.report {
        if !report.json {
            report.results.line(describe(coverage) + &args.only.describe()).map_err(Failure::cannot_write)?;
        }
        report.finish(
            &outcome,
            &[json!({ "exit_status": outcome.status() }), args.only.to_json(), to_json(coverage)],
        )?;
    } else {
        let json = [
            summary::to_json(&outcome, true),
            VerdictFlags::to_json(patterns),
            args.only.to_json(),
            to_json(coverage),
        ];
        report.finish(&outcome, &json)?;
        let (work, verdict) =
            (summary::work(&outcome, options.directory.as_deref()), summary::verdict(&outcome));
        let flags = check.map.describe() + &args.only.describe() + &args.verdicts.describe(patterns);
        report.summarize(format_args!("scrubbed {work}: {verdict}{flags}; {}", describe(coverage)));
    }
    let mut next = check.next_step(&args.manifest, &args.paths, &args.list);
    next.flag("--only", &args.only.only);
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
        never => {
            format!("{} ({}) never checked", counted(never.files, "file", "files"), HumanBytes(never.bytes))
        }
    }];
    parts.extend(coverage.oldest_check.map(|age| format!("the oldest check was {} ago", HumanDuration(age))));
    if coverage.damaged > 0 {
        parts.push(format!("{} damaged or missing", counted(coverage.damaged, "file", "files")));
    }
    parts.join(", ")
}
