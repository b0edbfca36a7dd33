//! `brwsum copy`.

use std::path::{Path, PathBuf};

use brwsum::{Copied, CopiedTo, CopyOptions, Finding, Input};
use clap::ValueHint;
use serde_json::{Value, json};

use crate::cli::failure::Result;
use crate::cli::flags::{ResourceFlags, SecretFlags, SignFlags, SummaryFlags};
use crate::cli::input::manifest;
use crate::cli::output::{Console, json, summary};
use crate::cli::text::{amount, first_few, only_if, shown};

/// How many excluded paths the last line names.
const EXCLUDED_SHOWN: usize = 5;

/// Copy a directory, and read each copy back
///
/// Each DEST becomes a copy of SOURCE, and gets a manifest. Files must fit the manifest of SOURCE, or else are
/// read twice. Nothing is overwritten, so the same command finishes an interrupted copy, or adds new files.
/// The last line says whether SOURCE may be wiped.
#[derive(clap::Args)]
pub struct Args {
    /// The directory to copy
    #[arg(value_hint = ValueHint::DirPath)]
    source: PathBuf,
    /// The copy, in a directory that exists
    #[arg(value_name = "DEST", required = true, value_hint = ValueHint::DirPath)]
    destinations: Vec<PathBuf>,
    /// Leave out what matches this glob; repeatable
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// Count what would be copied, and write nothing
    #[arg(short = 'n', long)]
    dry_run: bool,
    /// Read SOURCE once, even without a manifest
    ///
    /// By default, a file that no manifest covers is read a second time.
    #[arg(long)]
    read_once: bool,
    #[command(flatten)]
    secret: SecretFlags,
    #[command(flatten)]
    sign: SignFlags,
    #[command(flatten)]
    resources: ResourceFlags,
    #[command(flatten)]
    summary: SummaryFlags,
}

pub fn run(args: Args, console: &Console) -> Result<u8> {
    let mut options = CopyOptions::default();
    options.excludes = args.exclude.clone();
    options.read_once = args.read_once;
    options.dry_run = args.dry_run;
    options.resources = args.resources.resolve(console)?;
    // If the source, a destination or the parent of a new one has a manifest, its secret is used.
    let existing = |path: &PathBuf| {
        if path.exists() { path.clone() } else { Path::new(".").join(path).with_file_name("") }
    };
    let mut directories = [&args.source].into_iter().chain(&args.destinations).map(existing);
    let secret = match directories.find(|path| path.is_dir() && Input::open(path).is_ok()) {
        Some(tagged) => {
            args.secret.for_rewriting(&args.sign)?.read(console, || manifest::peek_kdf(&tagged))?
        }
        None => args.secret.for_new(&args.sign)?.for_kdf(None)?.read_new("Passphrase or key: ", console)?,
    };

    let mut report = args.summary.open(console, true)?;
    let print = |finding: &Finding| report.finding(finding);
    let copied = console
        .bar
        .show_during(|| brwsum::copy(&args.source, &args.destinations, &secret, &options, print))?;
    report.finish(&copied.summary, &[json::summary(&copied.summary, !args.dry_run), to_json(&copied)])?;
    copied.destinations.iter().for_each(|copy| report.summarize(describe(copy, args.dry_run)));
    report.summarize(conclusion(&copied, &args));
    Ok(copied.summary.status())
}

fn to_json(copied: &Copied) -> Value {
    let destination = |copy: &CopiedTo| {
        json!({
            "path": shown(&copy.path),
            "files_written": copy.written.files,
            "bytes_written": copy.written.bytes,
            "files_present": copy.present.files,
            "not_kept": copy.not_kept,
            "complete": copy.is_complete,
        })
    };
    json!({
        "destinations": Value::from_iter(copied.destinations.iter().map(destination)),
        "excluded_paths": copied.excluded,
        "from_devices": copied.is_from_devices,
        "may_wipe_source": copied.may_wipe_source(),
    })
}

fn describe(copy: &CopiedTo, is_dry_run: bool) -> String {
    let present = only_if(copy.present.files > 0, format_args!(", {} there already", amount(copy.present)));
    let (verb, end) = match (is_dry_run, copy.is_complete) {
        (true, _) => ("would copy", ""),
        (false, true) => ("copied", ": OK"),
        (false, false) => ("copied", ": INCOMPLETE"),
    };
    format!("{}: {verb} {}{present}{end}", shown(&copy.path), amount(copy.written))
}

fn conclusion(copied: &Copied, args: &Args) -> String {
    let source = shown(&args.source);
    let excluded = first_few(copied.excluded.iter(), copied.excluded.len() as u64, EXCLUDED_SHOWN);
    let but = only_if(!excluded.is_empty(), format_args!(" but the excluded {excluded}"));
    let holds = format!("every destination holds every file of {source}{but}");
    if args.dry_run {
        "this was a dry run: nothing was written, and no content was compared".into()
    } else if !copied.summary.is_success() {
        let differences = summary::differences(&copied.summary).map(|list| format!(", {list}"));
        format!("FAILED{}: keep {source}", differences.unwrap_or_default())
    } else if copied.may_wipe_source() {
        format!("{holds}, read back from its device: the source may be wiped")
    } else if copied.is_from_devices {
        format!("{holds}: what is excluded is only in the source")
    } else {
        format!(
            "{holds}, but the cache could not be passed: verify again after a remount, before you wipe it"
        )
    }
}
