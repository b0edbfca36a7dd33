//! `brwsum update`.

use std::ffi::OsString;
use std::num::NonZeroU64;

use brwsum::{Finding, Summary, UpdateOptions, Verdict};
use clap::ValueEnum;
use indicatif::HumanCount;
use serde_json::json;

use crate::cli::failure::Result;
use crate::cli::flags::{
    AgainstFlags, ExcludeFlags, ParityFlags, SelectionFlags, SignFlags, parse_serial, reworded,
    set_check_options, set_list_options,
};
use crate::cli::input::{manifest, stdin};
use crate::cli::output::{Console, json, summary, vouching};
use crate::cli::text::{counted, only_if, shown, shown_text};

const EXCLUDE_HELP: &str = "Drop what matches this glob, and keep it out\n\n\
    The pattern is added to the manifest's, and each dropped entry is printed as EXCLUDED. It cannot go with \
    PATHs. Repeatable.";

const AGAINST_HELP: &str = "Accept only content that fits these checksums\n\n\
    LIST is as for tag. The default of --accept is then added,moved,changed. A link that no manifest vouches for, \
    other metadata than the time, and a new file with setuid, setgid or capabilities are not accepted. Repeatable.";

/// Record added, moved or changed files in a manifest
///
/// Each difference is printed with whether it was accepted; by default, only additions and moves are. All
/// other entries stay as they are, but for the times of files that were read and are intact. To accept
/// `changed` or `corrupt`, all recorded files are read; otherwise only those whose metadata differs.
/// The manifest is replaced.
#[derive(clap::Args)]
#[command(mut_arg("exclude", |flag| reworded(flag, EXCLUDE_HELP)))]
#[command(mut_arg("against", |flag| reworded(flag, AGAINST_HELP)))]
#[command(mut_arg("paths", |paths| paths.help("Update only these parts, or add them as new trees")))]
pub struct Args {
    /// What to record, such as changed,missing or all
    ///
    /// The words are added, moved, metadata, changed, missing, all and corrupt. The default is added,moved,
    /// which loses nothing that was recorded. `metadata` takes it only where the content was read and is
    /// intact, and `changed` includes it. Only `corrupt` takes a CORRUPT file, and `all` leaves it out.
    #[arg(long, value_name = "LIST", value_delimiter = ',', hide_possible_values = true)]
    accept: Vec<Accepted>,
    /// Take each PATH alone, without what is in it
    ///
    /// This is for lists such as those of dpkg -L. A PATH that is neither recorded nor new in a recorded tree
    /// is passed over. One that leads through a link into a recorded tree finds its entry there.
    #[arg(long)]
    no_recursion: bool,
    #[command(flatten)]
    excludes: ExcludeFlags,
    /// Change the label; an empty TEXT removes it
    #[arg(long, value_name = "TEXT")]
    set_label: Option<OsString>,
    /// Give the manifest this serial
    ///
    /// It must be above the present one. The default is one more, if the manifest has one.
    #[arg(long, value_name = "N", value_parser = parse_serial)]
    serial: Option<NonZeroU64>,
    /// Skip files whose size and mtime are unchanged
    #[arg(long)]
    trust_mtime: bool,
    /// Accept that matching files grew, as logs do
    ///
    /// PATTERN is a glob, and the flag is repeatable. The recorded bytes of such a file must be intact, and
    /// its metadata too, but for the mtime.
    #[arg(long, value_name = "PATTERN")]
    allow_growth: Vec<String>,
    /// Write the manifest even if it covers no file
    #[arg(long)]
    allow_empty: bool,
    /// Report what would be done, and write nothing
    #[arg(short = 'n', long)]
    dry_run: bool,
    #[command(flatten)]
    lists: AgainstFlags,
    /// Skip files that LIST has and the tree lacks
    #[arg(long, requires = "against")]
    ignore_missing: bool,
    #[command(flatten)]
    parity: ParityFlags,
    #[command(flatten)]
    sign: SignFlags,
    #[command(flatten)]
    selection: SelectionFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Accepted {
    Added,
    Moved,
    Metadata,
    Changed,
    Missing,
    All,
    Corrupt,
}

pub fn run(args: Args, console: &Console) -> Result<u8> {
    let selection = &args.selection;
    let (check, mut options) = (&selection.check, UpdateOptions::default());
    set_check_options!(options, check, console);
    options.only.clone_from(&selection.only);
    options.parity_directory = args.parity.parity_dir;
    options.no_recursion = args.no_recursion;
    options.serial = args.serial;
    options.set_label = args.set_label;
    options.allow_growth = args.allow_growth;
    options.trust_mtime = args.trust_mtime;
    options.dry_run = args.dry_run;
    options.allow_empty = args.allow_empty;
    set_list_options!(options, args.lists);
    options.ignore_missing = args.ignore_missing;
    options.accept.changed = !options.against.is_empty();
    if !args.accept.is_empty() {
        let has = |kind| args.accept.contains(&kind) || args.accept.contains(&Accepted::All);
        options.accept.added = has(Accepted::Added);
        options.accept.moved = has(Accepted::Moved);
        options.accept.changed = has(Accepted::Changed);
        options.accept.metadata = has(Accepted::Metadata);
        options.accept.missing = has(Accepted::Missing);
        options.accept.corrupt = args.accept.contains(&Accepted::Corrupt);
    }

    stdin::refuse("update", selection.paths.iter().chain(&selection.manifest))?;
    let secret = check.secret.for_rewriting(&args.sign)?;
    options.paths = selection.all_paths()?;
    (options.excludes, options.exclude_files) = args.excludes.read()?;
    let secret = secret.read(console, || manifest::peek_kdf(selection.manifest()))?;

    let (mut report, mut has_left_rot) = (check.report.open(console)?, false);
    let outcome = manifest::when_free(selection.manifest(), console, |no_wait| {
        options.no_wait = no_wait;
        brwsum::update(selection.manifest(), &secret, &options, |finding: &Finding| {
            has_left_rot |= finding.verdict == Verdict::Corrupt && finding.accepted == Some(false);
            report.finding(finding)
        })
    })?;
    let own = json!({
        "excluded": outcome.count(Verdict::Excluded),
        "passed_over": outcome.passed_over(),
        "refreshed": outcome.refreshed(),
        "left": outcome.unaccepted(),
        "written": outcome.written().is_some(),
    });
    let fields = [
        vouching::to_json(&outcome),
        json::summary(&outcome, reads_recorded_files(&options)),
        selection.to_json(),
        own,
    ];
    report.finish(&outcome, &fields).map_err(|failure| failure.after_update(&outcome))?;
    if has_left_rot && options.accept.changed {
        report.summarize(
            "`brwsum repair` restores CORRUPT files; if their content is right, use --accept corrupt",
        );
    }
    vouching::summarize(&outcome, &report);
    report.summarize(describe(&outcome, &options) + &selection.describe());
    // A PATH may be a new tree, which a repair would not know.
    let mut next = selection.next_step(false);
    next.may_update = false;
    next.advise(&outcome, &report);
    Ok(outcome.status())
}

fn reads_recorded_files(options: &UpdateOptions) -> bool {
    options.accept.changed || options.accept.corrupt
}

fn describe(outcome: &Summary, options: &UpdateOptions) -> String {
    let trees = summary::trees(outcome, options.directory.as_deref());
    let found = match summary::differences(outcome) {
        Some(list) => format!("{list}; {} not accepted", HumanCount(outcome.unaccepted())),
        None => "no differences".into(),
    };
    let serial = outcome.serial().map(|serial| format!(" (serial {serial})")).unwrap_or_default();
    let written = match outcome.written() {
        Some(file) => format!("wrote {} with {}", shown(file), summary::entries(outcome)),
        None if options.dry_run => format!("dry run, nothing was written{serial}"),
        None => format!("the manifest stays as it is{serial}"),
    };
    let unchecked =
        only_if(!reads_recorded_files(options), "; recorded files were not checked, run `verify` for that");
    let paths = counted(outcome.passed_over(), "path", "paths");
    let passed_over = only_if(outcome.passed_over() > 0, format_args!("; {paths} passed over"));
    let files = counted(outcome.refreshed(), "intact file has", "intact files have");
    let refreshed = only_if(outcome.refreshed() > 0, format_args!("; {files} a new time"));
    let label = match &options.set_label {
        None => String::new(),
        Some(label) if label.is_empty() => "; no label".into(),
        Some(label) => format!("; label `{}`", shown_text(label)),
    };
    format!(
        "compared {trees}: {}: {found}{passed_over}{refreshed}{label}; {written}{unchecked}",
        summary::read(outcome)
    )
}
