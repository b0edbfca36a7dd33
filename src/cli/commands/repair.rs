//! `brwsum repair`.

use std::io::{self, Write};
use std::path::PathBuf;

use brwsum::{Backup, Repair, RepairOptions, Summary, Verdict, escape};
use clap::{ValueEnum, ValueHint};
use indicatif::HumanCount;
use serde_json::{Value, json};

use crate::cli::changes::ExplainFlags;
use crate::cli::console::Console;
use crate::cli::failure::{Failure, Result};
use crate::cli::flags::{ExpectFlags, MapFlags, MtimeFlags, PathFlags, ResourceFlags, TreeFlags};
use crate::cli::results::{self, Results};
use crate::cli::secret::SecretFlags;
use crate::cli::stdin::{Stdin, is_dash};
use crate::cli::{manifest, summary};

/// Restore damaged files, even without a good copy
///
/// Only bytes that fit the manifest are put in place. They come from a copy, from several damaged
/// versions spliced together, or from the file itself with one bit flipped back. The status is 0 only
/// if verify would now pass.
#[derive(clap::Args)]
pub struct Args {
    /// The manifest, or - for standard input
    manifest: PathBuf,
    /// Repair only these files and folders
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    secret: SecretFlags,
    /// A copy to take from; can be repeated
    ///
    /// It is laid out as -C would find it. It is never written to, and never trusted.
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    from: Vec<PathBuf>,
    /// Undo corrupt,unreadable,missing,changed
    ///
    /// The default is corrupt,unreadable, which undoes no edit. In a manifest without mtimes, damage
    /// shows as `changed`.
    #[arg(long, value_name = "LIST", value_delimiter = ',', hide_possible_values = true)]
    restore: Vec<Kind>,
    /// Keep replaced files in DIR
    ///
    /// The default is MANIFEST.replaced. An earlier backup is never overwritten.
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    backup_dir: Option<PathBuf>,
    /// Keep no replaced files
    #[arg(long, conflicts_with = "backup_dir")]
    no_backup: bool,
    /// Report what would be done, and write nothing
    #[arg(short = 'n', long)]
    dry_run: bool,
    #[command(flatten)]
    mtimes: MtimeFlags,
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
enum Kind {
    Corrupt,
    Unreadable,
    Missing,
    Changed,
}

pub fn run(mut args: Args, console: &Console) -> Result<u8> {
    let mut options = args.options(console)?;
    if args.paths.iter().any(|path| is_dash(path)) {
        return Err(Failure::usage("repair works on files, not on standard input; a file called - is ./-"));
    }
    let mut stdin = Stdin::default();
    let mut input = manifest::open(&args.manifest, &mut stdin)?;
    let secret = args.secret.choose(&mut stdin)?;
    options.paths = args.list.gather(std::mem::take(&mut args.paths), &args.tree, false, &mut stdin)?.files;
    let explain = |error| manifest::explain(error, &args.manifest);
    let secret = secret.read(console, || input.peek_kdf().map_err(explain))?;

    let (mut results, mut repairable) = (Results::open(console)?.explaining(&args.explain), 0);
    let report = |repair: &Repair| {
        repairable += u64::from(repair.from.is_some());
        print(repair, args.json, &mut results, console)
    };
    let outcome =
        console.bar.show_during(|| brwsum::repair(input, &secret, &options, report)).map_err(explain)?;
    let json = args.json.then(|| {
        let mut json = summary::to_json(&outcome, true);
        json["repaired"] = outcome.repaired().into();
        json["left"] = outcome.unaccepted().into();
        json
    });
    summary::finish(&outcome, results, json, console)?;
    if !args.quiet {
        console.note(describe(&outcome, &options, repairable) + &args.map.describe());
    }
    Ok(outcome.status())
}

impl Args {
    /// All options except the paths.
    fn options(&self, console: &Console) -> Result<RepairOptions> {
        let mut options = RepairOptions::default();
        options.resources = self.resources.resolve(console)?;
        options.directory = self.tree.directory.clone();
        options.map = self.map.map.clone();
        options.no_cache = self.tree.no_cache;
        options.label = self.expect.label.clone();
        options.seal = self.expect.expect_seal;
        options.mtime_window = self.mtimes.mtime_window;
        options.from = self.from.clone();
        options.dry_run = self.dry_run;
        options.backup = match &self.backup_dir {
            Some(directory) => Backup::In(directory.clone()),
            None if self.no_backup => Backup::None,
            None => Backup::BesideManifest,
        };
        if !self.restore.is_empty() {
            options.restore.corrupt = self.restore.contains(&Kind::Corrupt);
            options.restore.unreadable = self.restore.contains(&Kind::Unreadable);
            options.restore.missing = self.restore.contains(&Kind::Missing);
            options.restore.changed = self.restore.contains(&Kind::Changed);
        }
        Ok(options)
    }
}

fn print(repair: &Repair, as_json: bool, results: &mut Results, console: &Console) -> io::Result<()> {
    if as_json {
        results.line(to_json(repair))?;
    } else {
        let style = results.style(if repair.repaired { Verdict::Ok } else { repair.finding.verdict });
        let explanation = if repair.repaired { String::new() } else { results.explanation(&repair.finding) };
        results.line(repair.highlighted(style.render(), style.render_reset()) + &explanation)?;
    }
    // The next repair may take long, or be interrupted.
    if repair.from.is_some() || repair.reason.is_some() || repair.finding.error.is_some() {
        results.flush()?;
    }
    if let Some(cause) = repair.finding.error.filter(|_| !repair.repaired) {
        console.error(format_args!("{}: {cause}", escape(repair.finding.path)));
    }
    Ok(())
}

fn to_json(repair: &Repair) -> Value {
    let mut object = results::to_json(&repair.finding);
    object["repaired"] = repair.repaired.into();
    if let Some(from) = repair.from {
        object["from"] = from.iter().map(ToString::to_string).collect();
        let ranges = repair.damaged.iter();
        object["damaged"] =
            ranges.map(|range| json!({ "offset": range.start, "length": range.end - range.start })).collect();
    }
    if repair.more_damaged > 0 {
        object["more_damaged"] = repair.more_damaged.into();
    }
    if let Some(bit) = repair.flipped_bit {
        object["flipped_bit"] = json!({ "offset": bit / 8, "bit": bit % 8 });
    }
    if let Some(reason) = repair.reason {
        object["reason"] = reason.into();
    }
    object
}

/// `repairable` counts the paths that were repaired, or in a dry run would be.
fn describe(outcome: &Summary, options: &RepairOptions, repairable: u64) -> String {
    let trees = summary::trees(outcome, options.directory.as_deref());
    let (repairable, left) = (HumanCount(repairable), HumanCount(outcome.unaccepted()));
    let done = match summary::differences(outcome) {
        None => "no differences".into(),
        Some(list) if options.dry_run => {
            format!("{list}; {repairable} would be repaired, nothing was written")
        }
        Some(list) => format!("{list}; {repairable} repaired, {left} left"),
    };
    let verdict = if outcome.is_success() { "OK" } else { "FAILED" };
    format!("checked {trees}: {}, {}: {done}: {verdict}", summary::entries(outcome), summary::read(outcome))
}
