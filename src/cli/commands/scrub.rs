//! `brwsum scrub`.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use brwsum::{Coverage, Finding, ScrubOptions};
use indicatif::{HumanBytes, HumanDuration};
use serde_json::{Value, json};

use crate::cli::changes::ExplainFlags;
use crate::cli::console::Console;
use crate::cli::excludes::{self, ExcuseFlags};
use crate::cli::failure::{Failure, Result};
use crate::cli::flags::{
    ExpectFlags, IgnoreFlags, MapFlags, MtimeFlags, PathFlags, ResourceFlags, TreeFlags, parse_bytes,
};
use crate::cli::results::Results;
use crate::cli::secret::SecretFlags;
use crate::cli::stdin::{Stdin, is_dash};
use crate::cli::{manifest, summary};

/// Check the files that are most due, from the disk itself
///
/// Every run compares all names, sizes and metadata. It then reads first what was damaged last time,
/// then what was never checked, then what has waited longest, until the budget is used, and always at
/// least one file. Verdicts and statuses are those of verify.
#[derive(clap::Args)]
pub struct Args {
    /// The manifest, or - for standard input
    manifest: PathBuf,
    /// Check only these files and folders
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Keep the history of checks in this file
    #[arg(long, value_name = "FILE")]
    state: PathBuf,
    /// Start no further file after TIME, such as 2h
    #[arg(long = "for", value_name = "TIME", value_parser = parse_time)]
    max_time: Option<Duration>,
    /// Read about SIZE at the most, such as 500G
    ///
    /// K, M, G and T are powers of 1024. The run stops before a file that would not fit, unless that is
    /// the first, or the first after those that were damaged.
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_bytes: Option<NonZeroU64>,
    /// Only tell how much is unchecked, and since when
    #[arg(long)]
    report: bool,
    #[command(flatten)]
    secret: SecretFlags,
    #[command(flatten)]
    expect: ExpectFlags,
    #[command(flatten)]
    tree: TreeFlags,
    #[command(flatten)]
    list: PathFlags,
    #[command(flatten)]
    map: MapFlags,
    /// Also print a line for each intact path
    #[arg(short, long, hide_short_help = true)]
    verbose: bool,
    /// Print no summary
    #[arg(short, long)]
    quiet: bool,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    explain: ExplainFlags,
    #[command(flatten)]
    ignore: IgnoreFlags,
    #[command(flatten)]
    excuse: ExcuseFlags,
    #[command(flatten)]
    mtimes: MtimeFlags,
    #[command(flatten)]
    resources: ResourceFlags,
}

fn parse_time(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(text)
        .map_err(|_| "it takes a time with its unit, such as 30s, 90m, 2h or 1h30m")
}

fn parse_size(text: &str) -> Result<NonZeroU64, &'static str> {
    parse_bytes(text).ok_or("it takes a number of bytes, above zero, such as 800M or 500G")
}

pub fn run(mut args: Args, console: &Console) -> Result<u8> {
    let mut options = args.options(console)?;
    if args.paths.iter().chain([&args.state]).any(|path| is_dash(path)) {
        return Err(Failure::usage("scrub works on files, not on standard input; a file called - is ./-"));
    }
    let mut stdin = Stdin::default();
    let mut input = manifest::open(&args.manifest, &mut stdin)?;
    let secret = args.secret.choose(&mut stdin)?;
    options.paths = args.list.gather(std::mem::take(&mut args.paths), &args.tree, false, &mut stdin)?.files;
    options.excludes = args.excuse.gather(&mut stdin)?;
    let explain = |error| manifest::explain(error, &args.manifest);
    let secret = secret.read(console, || input.peek_kdf().map_err(explain))?;

    let mut results = Results::open(console)?.explaining(&args.explain);
    let report = |finding: &Finding| results.finding(finding, args.json);
    let outcome = console.bar.show_during(|| brwsum::scrub(input, &secret, &args.state, &options, report));
    let outcome = outcome.map_err(explain)?;
    let coverage = outcome.coverage().unwrap_or_default();
    if args.report && !args.json {
        results.line(describe(coverage)).map_err(Failure::cannot_write)?;
    }
    let json = args.json.then(|| match args.report {
        true => with_coverage(json!({ "exit_status": outcome.status() }), coverage),
        false => with_coverage(
            excludes::add_to_json(summary::to_json(&outcome, true), &options.excludes),
            coverage,
        ),
    });
    summary::finish(&outcome, results, json, console)?;
    if !args.quiet && !args.report {
        console.note(format_args!(
            "scrubbed {}: {}, {}: {}{}; {}",
            summary::trees(&outcome, options.directory.as_deref()),
            summary::entries(&outcome),
            summary::read(&outcome),
            summary::verdict(&outcome),
            args.map.describe() + &args.ignore.describe() + &excludes::describe(&options.excludes),
            describe(coverage),
        ));
    }
    Ok(outcome.status())
}

impl Args {
    /// All options except the paths and the patterns.
    fn options(&self, console: &Console) -> Result<ScrubOptions> {
        let mut options = ScrubOptions::default();
        options.resources = self.resources.resolve(console)?;
        options.directory = self.tree.directory.clone();
        options.map = self.map.map.clone();
        options.label = self.expect.label.clone();
        options.seal = self.expect.expect_seal;
        options.max_time = self.max_time;
        options.max_bytes = self.max_bytes.map(u64::from);
        options.coverage_only = self.report;
        options.ignore_missing = self.ignore.ignore_missing;
        options.ignore_added = self.ignore.ignore_added;
        options.ignore_metadata = self.ignore.ignore_metadata;
        options.mtime_window = self.mtimes.mtime_window;
        options.report_ok = self.verbose;
        Ok(options)
    }
}

fn with_coverage(mut object: Value, coverage: Coverage) -> Value {
    object["never_checked"] = coverage.never_checked.files.into();
    object["never_checked_bytes"] = coverage.never_checked.bytes.into();
    object["oldest_check"] = coverage.oldest_check.map(|age| age.as_secs()).into();
    object["damaged"] = coverage.damaged.into();
    object
}

fn describe(coverage: Coverage) -> String {
    let mut parts = vec![match coverage.never_checked {
        never if never.files == 0 => "every file has been checked".to_owned(),
        never => format!(
            "{} ({}) never checked",
            summary::counted(never.files, "file", "files"),
            HumanBytes(never.bytes)
        ),
    }];
    parts.extend(coverage.oldest_check.map(|age| format!("the oldest check was {} ago", HumanDuration(age))));
    if coverage.damaged > 0 {
        parts.push(format!("{} damaged or missing", summary::counted(coverage.damaged, "file", "files")));
    }
    parts.join(", ")
}
