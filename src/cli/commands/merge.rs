//! `brwsum merge`.

mod results;
mod total;

use std::path::{Path, PathBuf};

use brwsum::{Finding, Input, MergeOptions, Output};
use serde_json::json;

use crate::cli::failure::{Failure, Result};
use crate::cli::flags::{OutputFlags, SecretFlags, SignFlags, SummaryFlags};
use crate::cli::input::{expand_wildcards, files, stdin};
use crate::cli::output::{CommandWarning, Console, Report, json, summary};
use crate::cli::text::counted;

/// Join the parts from tag --shard, or the results of verify --shard
///
/// The manifest has the very bytes that one run of tag would write. Nothing is written unless every part is
/// authentic, is given once, and saw the same trees as the others. A manifest with unreadable entries never
/// replaces an existing one: it goes to FILE.partial. A scratch file of the manifest's size is kept beside
/// FILE, or for standard output in TMPDIR.
#[derive(clap::Args)]
#[command(mut_arg("json", |json| json.help("Print JSON Lines; needs -o or --results")))]
pub struct Args {
    /// All the parts, in any order; - is standard input
    #[arg(value_name = "PART", required = true)]
    parts: Vec<PathBuf>,
    /// Give the verdict on the JSON from verify --shard
    ///
    /// Each PART is then what one or more shards printed. The findings and the status are those of
    /// verify. Each shard must be there once, finished, and of the same manifest, directory, PATHs and flags.
    /// Results are not sealed, so no secret is needed.
    #[arg(long, conflicts_with_all = ["output", "force", "key_file", "passphrase_file", "signer", "sign"])]
    results: bool,
    #[command(flatten)]
    secret: SecretFlags,
    #[command(flatten)]
    sign: SignFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    summary: SummaryFlags,
}

pub fn run(args: Args, console: &Console) -> Result<u8> {
    let paths = expand_wildcards(&args.parts, None)?;
    if args.results {
        let report = args.summary.open(console, true)?;
        return results::run(&paths, Report { explains: report.results.on_terminal, ..report });
    }
    let output = args.output.open_file(false, args.summary.json)?.map_or_else(Output::stdout, Ok)?;
    let mut parts = Vec::new();
    for path in &paths {
        let mut part = open(path)?;
        // `parts/*` also matches what `tag --resume` keeps there.
        match path.is_file() && part.is_journal()? {
            true => console.warn(CommandWarning::JournalAmongParts(path)),
            false => parts.push(part),
        }
    }
    let count = parts.len() as u64;
    let first = parts.first_mut().ok_or_else(|| Failure::usage("no part is finished yet"))?;
    let secret = args.secret.for_rewriting(&args.sign)?.read(console, || Ok(first.peek_kdf()?))?;
    let mut options = MergeOptions::default();
    options.input_files = files::used();

    let mut report = args.summary.open(console, args.summary.json)?;
    let print = |finding: &Finding| report.finding(finding);
    let outcome = brwsum::merge(parts, output, &secret, &options, print)?;
    let own = json!({ "parts": count, "written": outcome.written().is_some() });
    report.finish(&outcome, &[json::summary(&outcome, false), own])?;
    report.note_if_incomplete(&outcome);
    let (parts, entries) = (counted(count, "part", "parts"), summary::entries(&outcome));
    let differences = summary::differences(&outcome).map(|list| format!("; {list}")).unwrap_or_default();
    report.summarize(format_args!("merged {parts}: {entries}{differences}{}", summary::wrote(&outcome)));
    Ok(outcome.status())
}

fn open(path: &Path) -> Result<Input<'static>> {
    stdin::claim_if_named(path, "a part")?;
    Ok(if stdin::is_dash(path) { Input::stdin() } else { Input::open_part(path) }?)
}
