//! `brwsum repair`.

use std::io::{self, Write};
use std::path::PathBuf;

use brwsum::{Backup, Repair, RepairOptions, Summary, Verdict, escape};
use clap::{ValueEnum, ValueHint};
use indicatif::HumanCount;
use serde_json::{Value, json};

use crate::cli::failure::Result;
use crate::cli::flags::{ParityFlags, SelectionFlags, set_check_options};
use crate::cli::input::{ManifestFile, home, stdin};
use crate::cli::output::{Console, Report, json, summary};

/// Restore damaged files, even without a good copy
///
/// Only bytes that fit the manifest are put in place. They come from a copy, from parity, from several
/// damaged versions spliced together, or from the file itself with one bit flipped back. The status is 0 only
/// if verify would now pass.
#[derive(clap::Args)]
pub struct Args {
    /// Take intact bytes from this copy; repeatable
    ///
    /// It is laid out as -C would find it. It is never written to, and never trusted.
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    from: Vec<PathBuf>,
    /// Also undo: missing, changed, metadata or all
    ///
    /// Corrupt and unreadable files are always restored, which undoes no edit. `changed` undoes edits, and
    /// damage to a file that lacks its recorded time. `metadata` gives what is otherwise intact its recorded
    /// mode, owner and mtime, and clears a setuid or setgid bit that it has gained.
    #[arg(long, value_name = "LIST", value_delimiter = ',', hide_possible_values = true)]
    restore: Vec<Restored>,
    /// Keep replaced files in DIR
    ///
    /// The default is MANIFEST.replaced. An earlier backup is never overwritten.
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    backup_dir: Option<PathBuf>,
    /// Keep no replaced files
    #[arg(long, conflicts_with = "backup_dir")]
    no_backup: bool,
    /// Take only copies that fit as a whole
    ///
    /// Parity is still used. Files at other paths, splices and flipped bits are not tried. That search can take a
    /// minute or more for each large file.
    #[arg(long)]
    no_search: bool,
    /// Report what would be done, and write nothing
    #[arg(short = 'n', long)]
    dry_run: bool,
    #[command(flatten)]
    parity: ParityFlags,
    #[command(flatten)]
    selection: SelectionFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Restored {
    Corrupt,
    Unreadable,
    Missing,
    Changed,
    Metadata,
    All,
}

pub fn run(args: Args, console: &Console) -> Result<u8> {
    let selection = &args.selection;
    let (check, mut options) = (&selection.check, RepairOptions::default());
    set_check_options!(options, check, console);
    options.only.clone_from(&selection.only);
    options.parity_directory = args.parity.parity_dir;
    options.from = args.from;
    options.no_search = args.no_search;
    options.state_directory = home::state_directory();
    options.dry_run = args.dry_run;
    options.backup = match args.backup_dir {
        Some(directory) => Backup::In(directory),
        None if args.no_backup => Backup::None,
        None => Backup::BesideManifest,
    };
    let has = |kind| args.restore.contains(&kind) || args.restore.contains(&Restored::All);
    options.restore.missing = has(Restored::Missing);
    options.restore.changed = has(Restored::Changed);
    options.restore.metadata = has(Restored::Metadata);

    stdin::refuse("repair", &selection.paths)?;
    let mut manifest = ManifestFile::open_to_repair(selection.manifest(), &options.from)?;
    let secret = check.secret.for_reading()?;
    options.paths = selection.all_paths()?;
    let secret = secret.read(console, || manifest.peek_kdf())?;

    let (mut report, mut repairable) = (check.report.open(console)?, 0);
    let print = |repair: &Repair| {
        repairable += u64::from(repair.from.is_some());
        print(repair, &mut report)
    };
    let outcome = console
        .bar
        .show_during(|| manifest.pass_to(|input| brwsum::repair(input, &secret, &options, print)))?;
    let own = json!({ "repaired": outcome.repaired(), "left": outcome.unaccepted() });
    report.finish(&outcome, &[json::summary(&outcome, true), selection.to_json(), own])?;
    report.summarize(describe(&outcome, &options, repairable) + &selection.describe());
    let mut next = selection.next_step(true);
    (next.may_repair, next.may_update) = (false, !args.dry_run);
    next.advise(&outcome, &report);
    Ok(outcome.status())
}

fn print(repair: &Repair, report: &mut Report) -> io::Result<()> {
    report.begin_finding(&repair.finding);
    if report.json {
        report.results.line(to_json(repair))?;
    } else {
        let style = report.style(if repair.repaired { Verdict::Ok } else { repair.finding.verdict });
        let explanation = if repair.repaired { String::new() } else { report.explanation(&repair.finding) };
        let text = repair.highlighted(style.render(), style.render_reset()) + &explanation;
        report.line(&repair.finding, &text, repair.from.is_some())?;
    }
    // The next repair may take long, or be interrupted.
    if repair.from.is_some() || repair.reason.is_some() || repair.finding.error.is_some() {
        report.results.flush()?;
    }
    if let Some(cause) = repair.finding.error.filter(|_| !repair.repaired) {
        report.console.note(format_args!("{}: {cause}", escape(repair.finding.path)));
    }
    Ok(())
}

fn to_json(repair: &Repair) -> Value {
    let mut object = json::finding(&repair.finding);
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
    let (repairable, left) = (HumanCount(repairable), HumanCount(outcome.unaccepted()));
    let done = match summary::differences(outcome) {
        None => "no differences".into(),
        Some(list) if options.dry_run => {
            format!("{list}; {repairable} would be repaired, nothing was written")
        }
        Some(list) => format!("{list}; {repairable} repaired, {left} left"),
    };
    let verdict = if outcome.is_success() { "OK" } else { "FAILED" };
    format!("checked {}: {done}: {verdict}", summary::work(outcome, options.directory.as_deref()))
}
