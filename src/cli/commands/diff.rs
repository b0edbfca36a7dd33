//! `brwsum diff`.

use std::path::PathBuf;

use brwsum::{DiffOptions, Finding};

use crate::cli::changes::ExplainFlags;
use crate::cli::console::Console;
use crate::cli::excludes::{self, ExcuseFlags};
use crate::cli::failure::{Result, shown};
use crate::cli::flags::{IgnoreFlags, MtimeFlags};
use crate::cli::results::Results;
use crate::cli::secret::SecretFlags;
use crate::cli::stdin::Stdin;
use crate::cli::{manifest, summary};

/// Compare two manifests, without their files
///
/// Both are authenticated. The results are those of verifying OLD against the tree that NEW describes,
/// except that a move shows as MISSING and ADDED. Contents can be compared only if NEW was made with
/// `tag --like OLD`, or is an update of OLD. If anything cannot be compared, the status is 2.
#[derive(clap::Args)]
pub struct Args {
    /// The earlier manifest, or - for standard input
    old: PathBuf,
    /// The later manifest, or - for standard input
    new: PathBuf,
    #[command(flatten)]
    secret: SecretFlags,
    /// Also print a line for each path that is the same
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
    #[command(flatten)]
    explain: ExplainFlags,
    #[command(flatten)]
    ignore: IgnoreFlags,
    #[command(flatten)]
    excuse: ExcuseFlags,
    #[command(flatten)]
    mtimes: MtimeFlags,
}

pub fn run(args: Args, console: &Console) -> Result<u8> {
    let mut stdin = Stdin::default();
    let mut old = manifest::open_as(&args.old, "the old manifest", &mut stdin)?;
    let new = manifest::open_as(&args.new, "the new manifest", &mut stdin)?;
    let explain = |error: brwsum::Error| {
        let path = if error.path() == Some(&args.new) { &args.new } else { &args.old };
        manifest::explain(error, path)
    };
    let mut options = args.options();
    options.excludes = args.excuse.gather(&mut stdin)?;
    let secret = args.secret.choose(&mut stdin)?.read(console, || old.peek_kdf().map_err(explain))?;

    let mut results = Results::open(console)?.explaining(&args.explain);
    let report = |finding: &Finding| results.finding(finding, args.json);
    let outcome = brwsum::diff(old, new, &secret, &options, report).map_err(explain)?;
    let json = args.json.then(|| {
        let mut json = summary::to_json(&outcome, outcome.uncompared() == 0);
        json["uncompared"] = outcome.uncompared().into();
        excludes::add_to_json(json, &options.excludes)
    });
    summary::finish(&outcome, results, json, console)?;
    if !args.quiet {
        let uncompared = match outcome.uncompared() {
            0 => String::new(),
            count => format!(", {} not compared", summary::counted(count, "content", "contents")),
        };
        console.note(format_args!(
            "compared {} with {}: {}{uncompared}: {}{}",
            shown(&args.old),
            shown(&args.new),
            summary::entries(&outcome),
            summary::verdict(&outcome),
            args.ignore.describe() + &excludes::describe(&options.excludes)
        ));
    }
    Ok(outcome.status())
}

impl Args {
    fn options(&self) -> DiffOptions {
        let mut options = DiffOptions::default();
        options.ignore_missing = self.ignore.ignore_missing;
        options.ignore_added = self.ignore.ignore_added;
        options.ignore_metadata = self.ignore.ignore_metadata;
        options.mtime_window = self.mtimes.mtime_window;
        options.report_ok = self.verbose;
        options
    }
}
