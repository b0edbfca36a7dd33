//! `brwsum verify`.

use std::path::PathBuf;

use brwsum::{Finding, Shard, Summary, VerifyOptions};

use crate::cli::changes::ExplainFlags;
use crate::cli::console::Console;
use crate::cli::excludes::{self, ExcuseFlags};
use crate::cli::failure::{Failure, Result};
use crate::cli::flags::{
    ExpectFlags, IgnoreFlags, MapFlags, MtimeFlags, PathFlags, ResourceFlags, TreeFlags,
};
use crate::cli::path_list::PathList;
use crate::cli::results::Results;
use crate::cli::secret::SecretFlags;
use crate::cli::stdin::{self, Stdin};
use crate::cli::sums::SumsFlags;
use crate::cli::{manifest, process, summary};

/// Check files against a manifest
///
/// The seal is checked before any listed file is opened. Then each path that differs gets one
/// line: CHANGED, CORRUPT (other content with no sign of a write), METADATA, MISSING, ADDED,
/// MOVED or UNREADABLE. A file that has moved and differs too is CHANGED at, or CORRUPT at, its new path.
#[derive(clap::Args)]
pub struct Args {
    /// The manifest, or - for standard input
    manifest: PathBuf,
    /// Check only these files and folders; - is standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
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
    /// The entry that standard input stands for; implies the PATH - [default: the only entry]
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    stdin_name: Option<PathBuf>,
    /// Also print a line for each intact path
    #[arg(short, long)]
    verbose: bool,
    /// Print no summary
    #[arg(short, long)]
    quiet: bool,
    /// Print nothing, and only set the exit status
    #[arg(long, hide_short_help = true)]
    pub status: bool,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
    /// Print only the paths that differ; with -0, raw and ended by zero bytes
    ///
    /// Both ends of a move are listed. This is for rsync --files-from and xargs.
    #[arg(long = "list", group = "lists", conflicts_with_all = ["json", "verbose", "explain"], hide_short_help = true)]
    lists_paths: bool,
    #[command(flatten)]
    explain: ExplainFlags,
    #[command(flatten)]
    ignore: IgnoreFlags,
    #[command(flatten)]
    excuse: ExcuseFlags,
    #[command(flatten)]
    mtimes: MtimeFlags,
    /// Check names, kinds, sizes and metadata only
    #[arg(long, conflicts_with = "stdin_name")]
    no_content: bool,
    /// Pass files which match this glob and have only grown; repeatable
    ///
    /// Their recorded bytes must be intact, and their metadata too, but for the mtime. What was appended is
    /// not read.
    #[arg(long, value_name = "PATTERN", hide_short_help = true)]
    allow_growth: Vec<String>,
    /// Check only the K-th of N parts, counting from 1
    ///
    /// Together the parts report all that one run would, except that a move shows as MISSING and ADDED.
    #[arg(long, value_name = "K/N", hide_short_help = true)]
    shard: Option<Shard>,
    /// If the manifest is damaged, check the files whose lines still parse; the status is still 3
    #[arg(long, hide_short_help = true)]
    salvage: bool,
    #[command(flatten)]
    sums: SumsFlags,
    /// Replace the FILE of --sums if it is empty or such a list
    #[arg(long, requires = "sums", hide_short_help = true)]
    force: bool,
    #[command(flatten)]
    resources: ResourceFlags,
}

pub fn run(mut args: Args, console: &Console) -> Result<u8> {
    let mut options = args.options(console)?;
    let mut stdin = Stdin::default();
    let mut input = manifest::open(&args.manifest, &mut stdin)?;
    let secret = args.secret.choose(&mut stdin)?;
    let paths = args.list.gather(
        std::mem::take(&mut args.paths),
        &args.tree,
        args.stdin_name.is_some(),
        &mut stdin,
    )?;
    if paths.has_stdin && args.no_content {
        return Err(Failure::usage(
            "standard input has nothing but content, so --no-content cannot check it",
        ));
    }
    options.paths = paths.files;
    options.excludes = args.excuse.gather(&mut stdin)?;
    let explain = |error| manifest::explain(error, &args.manifest);
    let secret = secret.read(console, || input.peek_kdf().map_err(explain))?;
    let stream = paths.has_stdin.then(stdin::content).transpose()?;

    let mut results = Results::open(console)?.explaining(&args.explain);
    let mut list = args.lists_paths.then(|| PathList::new(args.list.null));
    let report = |finding: &Finding| match &mut list {
        Some(list) => list.add(finding, &mut results),
        None => results.finding(finding, args.json),
    };
    let outcome = console.bar.show_during(|| match stream {
        Some(stream) => {
            brwsum::verify_stream(input, &secret, &options, args.stdin_name.as_deref(), stream, report)
        }
        None => brwsum::verify(input, &secret, &options, report),
    });
    // Asked last, since the writer may have started later than we did.
    if !stdin.is_claimed() && process::stdin_has_data() {
        console.warn("data waits on standard input, and was not checked; to check it, give the PATH -");
    }
    let outcome = outcome.map_err(explain)?;
    summary::finish(
        &outcome,
        results,
        args.json
            .then(|| excludes::add_to_json(summary::to_json(&outcome, !args.no_content), &options.excludes)),
        console,
    )?;
    if !args.quiet {
        console.note(
            describe(&outcome, &options)
                + &args.map.describe()
                + &args.ignore.describe()
                + &excludes::describe(&options.excludes),
        );
    }
    Ok(outcome.status())
}

impl Args {
    /// All options except the paths and the patterns.
    fn options(&self, console: &Console) -> Result<VerifyOptions> {
        let mut options = VerifyOptions::default();
        options.resources = self.resources.resolve(console)?;
        options.directory = self.tree.directory.clone();
        options.map = self.map.map.clone();
        options.no_cache = self.tree.no_cache;
        options.label = self.expect.label.clone();
        options.seal = self.expect.expect_seal;
        options.ignore_missing = self.ignore.ignore_missing;
        options.ignore_added = self.ignore.ignore_added;
        options.ignore_metadata = self.ignore.ignore_metadata;
        options.mtime_window = self.mtimes.mtime_window;
        options.no_content = self.no_content;
        options.sums = self.sums.resolve(self.force, self.json || self.verbose)?;
        options.allow_growth = self.allow_growth.clone();
        options.shard = self.shard;
        options.salvage = self.salvage;
        options.report_ok = self.verbose;
        Ok(options)
    }
}

fn describe(outcome: &Summary, options: &VerifyOptions) -> String {
    let trees = summary::trees(outcome, options.directory.as_deref());
    let shard = options.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
    let read = if options.no_content { "no content was read".into() } else { summary::read(outcome) };
    let verdict = summary::verdict(outcome);
    let growth = if options.allow_growth.is_empty() { "" } else { " (allowing growth)" };
    format!("checked {trees}{shard}: {}, {read}: {verdict}{growth}", summary::entries(outcome))
}
