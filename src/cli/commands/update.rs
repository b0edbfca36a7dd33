//! `brwsum update`.

use std::ffi::OsString;
use std::path::PathBuf;

use brwsum::{Finding, Summary, UpdateOptions, Verdict};
use clap::ValueEnum;
use indicatif::HumanCount;

use crate::cli::changes::ExplainFlags;
use crate::cli::console::Console;
use crate::cli::excludes::ExcludeFromFlags;
use crate::cli::failure::{Failure, Result, shown, shown_text};
use crate::cli::flags::{ExpectFlags, MapFlags, MtimeFlags, PathFlags, ResourceFlags, TreeFlags};
use crate::cli::results::Results;
use crate::cli::secret::SecretFlags;
use crate::cli::stdin::{Stdin, is_dash};
use crate::cli::{manifest, summary};

/// Record added, moved or changed files in a manifest
///
/// Each difference is printed with whether it was accepted. All other entries stay as they
/// are. Recorded files are read only to accept `changed` or `corrupt`.
#[derive(clap::Args)]
pub struct Args {
    /// The manifest, which is replaced
    manifest: PathBuf,
    /// Update only these parts, or add them as new trees
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    secret: SecretFlags,
    /// Accept added,moved,changed,missing,all,corrupt
    ///
    /// The default is added,moved, which loses nothing that was recorded. `all` leaves out `corrupt`.
    /// `changed` accepts a CORRUPT file only if it is itself a PATH, and the PATHs select no intact file.
    #[arg(long, value_name = "LIST", value_delimiter = ',', hide_possible_values = true)]
    accept: Vec<Accepted>,
    /// Take each PATH alone, as from dpkg -L: not what is in a directory
    ///
    /// A PATH that is neither recorded nor new in a recorded tree is passed over. One that leads through
    /// a link into a recorded tree finds its entry there. Only `--accept corrupt` takes a CORRUPT file.
    #[arg(long, hide_short_help = true)]
    no_recursion: bool,
    /// Add this glob to the manifest's patterns, and drop the entries that it covers; repeatable
    ///
    /// Each dropped entry is printed as EXCLUDED. It cannot go with PATHs.
    #[arg(long, value_name = "PATTERN", hide_short_help = true)]
    exclude: Vec<String>,
    #[command(flatten)]
    exclude_from: ExcludeFromFlags,
    /// Give the manifest this label; an empty one removes it
    #[arg(long, value_name = "TEXT", hide_short_help = true)]
    set_label: Option<OsString>,
    /// Skip files whose size and mtime are unchanged
    #[arg(long)]
    trust_mtime: bool,
    /// Accept that files which match this glob have grown; repeatable
    ///
    /// Their recorded bytes must be intact, and their metadata too, but for the mtime.
    #[arg(long, value_name = "PATTERN", hide_short_help = true)]
    allow_growth: Vec<String>,
    #[command(flatten)]
    mtimes: MtimeFlags,
    /// Report what would be done, and write nothing
    #[arg(short = 'n', long)]
    dry_run: bool,
    #[command(flatten)]
    expect: ExpectFlags,
    #[command(flatten)]
    tree: TreeFlags,
    #[command(flatten)]
    list: PathFlags,
    #[command(flatten)]
    map: MapFlags,
    /// Print no summary
    #[arg(short, long, hide_short_help = true)]
    quiet: bool,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    explain: ExplainFlags,
    #[command(flatten)]
    resources: ResourceFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Accepted {
    Added,
    Moved,
    Changed,
    Missing,
    All,
    Corrupt,
}

pub fn run(mut args: Args, console: &Console) -> Result<u8> {
    let mut options = args.options(console)?;
    if args.paths.iter().chain([&args.manifest]).any(|path| is_dash(path)) {
        return Err(Failure::usage("update works on files, not on standard input; a file called - is ./-"));
    }
    let mut stdin = Stdin::default();
    let secret = args.secret.choose(&mut stdin)?;
    options.paths = args.list.gather(std::mem::take(&mut args.paths), &args.tree, false, &mut stdin)?.files;
    options.excludes = args.exclude_from.gather(&args.exclude, &mut stdin)?;
    let explain = |error| manifest::explain(error, &args.manifest);
    let secret = secret.read(console, || manifest::peek_kdf(&args.manifest))?;

    let mut results = Results::open(console)?.explaining(&args.explain);
    let mut has_left_rot = false;
    let mut report = |finding: &Finding| {
        has_left_rot |= finding.verdict == Verdict::Corrupt && finding.accepted == Some(false);
        results.finding(finding, args.json)
    };
    let outcome = manifest::when_free(&args.manifest, console, |no_wait| {
        options.no_wait = no_wait;
        brwsum::update(&args.manifest, &secret, &options, &mut report)
    });
    let outcome = outcome.map_err(explain)?;
    let json = args.json.then(|| {
        let mut json = summary::to_json(&outcome, reads_recorded_files(&options));
        json["excluded"] = outcome.count(Verdict::Excluded).into();
        json["passed_over"] = outcome.passed_over().into();
        json["left"] = outcome.unaccepted().into();
        json["written"] = outcome.written().is_some().into();
        json
    });
    summary::finish(&outcome, results, json, console).map_err(|failure| failure.after_update(&outcome))?;
    if !args.quiet {
        if has_left_rot && options.accept.changed {
            console.note(
                "restore the CORRUPT files from a backup; if their content is right, use --accept corrupt",
            );
        }
        console.note(describe(&outcome, &options) + &args.map.describe());
    }
    Ok(outcome.status())
}

fn reads_recorded_files(options: &UpdateOptions) -> bool {
    options.accept.changed || options.accept.corrupt
}

impl Args {
    /// All options except the paths and the patterns.
    fn options(&self, console: &Console) -> Result<UpdateOptions> {
        let mut options = UpdateOptions::default();
        options.resources = self.resources.resolve(console)?;
        options.directory = self.tree.directory.clone();
        options.map = self.map.map.clone();
        options.no_cache = self.tree.no_cache;
        options.label = self.expect.label.clone();
        options.seal = self.expect.expect_seal;
        options.no_recursion = self.no_recursion;
        options.set_label = self.set_label.clone();
        options.allow_growth = self.allow_growth.clone();
        options.trust_mtime = self.trust_mtime;
        options.mtime_window = self.mtimes.mtime_window;
        options.dry_run = self.dry_run;
        if !self.accept.is_empty() {
            let has = |kind| self.accept.contains(&kind) || self.accept.contains(&Accepted::All);
            options.accept.added = has(Accepted::Added);
            options.accept.moved = has(Accepted::Moved);
            options.accept.changed = has(Accepted::Changed);
            options.accept.missing = has(Accepted::Missing);
            options.accept.corrupt = self.accept.contains(&Accepted::Corrupt);
        }
        Ok(options)
    }
}

fn describe(outcome: &Summary, options: &UpdateOptions) -> String {
    let trees = summary::trees(outcome, options.directory.as_deref());
    let found = match summary::differences(outcome) {
        Some(list) => format!("{list}; {} not accepted", HumanCount(outcome.unaccepted())),
        None => "no differences".into(),
    };
    let written = match outcome.written() {
        Some(file) => format!("wrote {} with {}", shown(file), summary::entries(outcome)),
        None if options.dry_run => "dry run, nothing was written".into(),
        None => "the manifest stays as it is".into(),
    };
    let unchecked = if reads_recorded_files(options) {
        ""
    } else {
        "; recorded files were not checked, run `verify` for that"
    };
    let passed_over = match outcome.passed_over() {
        0 => String::new(),
        count => format!("; {} passed over", summary::counted(count, "path", "paths")),
    };
    let label = match &options.set_label {
        None => String::new(),
        Some(label) if label.is_empty() => "; no label".into(),
        Some(label) => format!("; label `{}`", shown_text(label)),
    };
    format!("compared {trees}: {}: {found}{passed_over}{label}; {written}{unchecked}", summary::read(outcome))
}
