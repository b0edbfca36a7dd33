//! `brwsum merge`.

use std::path::{Path, PathBuf};

use brwsum::{Finding, Input, MergeOptions, Output};

use crate::cli::console::Console;
use crate::cli::failure::{Failure, Result, shown};
use crate::cli::results::Results;
use crate::cli::secret::SecretFlags;
use crate::cli::stdin::{Stdin, is_dash};
use crate::cli::{process, summary};

/// Join the parts from tag --shard into one manifest
///
/// The result has the very bytes that one run of tag would write. Nothing is written unless every part is
/// authentic, is given once, and saw the same trees as the others. A manifest with unreadable entries never
/// replaces an existing one: it goes to FILE.partial. A scratch file of the manifest's size is kept beside
/// FILE, or for standard output in TMPDIR.
#[derive(clap::Args)]
pub struct Args {
    /// All the parts, in any order; - is standard input
    #[arg(value_name = "PART", required = true)]
    parts: Vec<PathBuf>,
    /// Write the manifest here, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace FILE if it is empty or a manifest
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    secret: SecretFlags,
    /// Print no summary
    #[arg(short, long)]
    quiet: bool,
    /// Print JSON Lines; the manifest must go to a file
    #[arg(long, requires = "output")]
    json: bool,
}

pub fn run(mut args: Args, console: &Console) -> Result<u8> {
    args.parts = process::expand_wildcards(args.parts, None)?;
    let (output, mut stdin) = (args.output()?, Stdin::default());
    let mut parts = args.parts.iter().map(|path| open(path, &mut stdin)).collect::<Result<Vec<_>>>()?;
    let secret = args.secret.choose(&mut stdin)?.read(console, || Ok(parts[0].peek_kdf()?))?;

    let mut results = args.json.then(|| Results::open(console)).transpose()?;
    let report = |finding: &Finding| match &mut results {
        Some(results) => results.finding(finding, true),
        None => {
            console.error(format_args!("{finding}: {}", finding.error.unwrap_or_default()));
            Ok(())
        }
    };
    let outcome = brwsum::merge(parts, output, &secret, &MergeOptions::default(), report)?;
    match results {
        Some(results) => {
            let mut json = summary::to_json(&outcome, false);
            json["parts"] = args.parts.len().into();
            json["written"] = outcome.written().is_some().into();
            summary::finish(&outcome, results, Some(json), console)?;
        }
        None => summary::print_remarks(&outcome, console),
    }
    if let Some(file) = outcome.written().filter(|_| !outcome.is_success()) {
        console
            .error(format_args!("{} has unreadable entries, and will never verify as a whole", shown(file)));
    }
    if !args.quiet {
        let parts = summary::counted(args.parts.len() as u64, "part", "parts");
        let differences = summary::differences(&outcome).map(|list| format!("; {list}")).unwrap_or_default();
        let file = outcome.written().map(|file| format!("; wrote {}", shown(file))).unwrap_or_default();
        console.note(format_args!("merged {parts}: {}{differences}{file}", summary::entries(&outcome)));
    }
    Ok(outcome.status())
}

fn open(path: &Path, stdin: &mut Stdin) -> Result<Input<'static>> {
    stdin.claim_if_named(path, "a part")?;
    Ok(if is_dash(path) { Input::stdin() } else { Input::open_part(path) }?)
}

impl Args {
    fn output(&self) -> Result<Output<'static>> {
        Ok(match self.output.as_deref().filter(|file| !is_dash(file) && !process::is_name_of_stdout(file)) {
            Some(file) if self.force => Output::replace(file)?,
            Some(file) => Output::create(file)?,
            None if self.json => {
                return Err(Failure::usage("with --json, the manifest cannot go to standard output"));
            }
            None => Output::stdout()?,
        })
    }
}
