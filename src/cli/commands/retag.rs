//! `brwsum retag`.

use std::path::PathBuf;

use brwsum::{Finding, RetagOptions, Summary};

use super::algorithms::warn_if_weak;
use crate::cli::changes::ExplainFlags;
use crate::cli::console::Console;
use crate::cli::failure::{Failure, Result, shown};
use crate::cli::flags::{
    AlgorithmFlags, Column, ExpectFlags, KdfFlags, MapFlags, MtimeFlags, ResourceFlags, TreeFlags,
};
use crate::cli::results::Results;
use crate::cli::secret::{SecretFlags, SecretSource};
use crate::cli::stdin::{Stdin, is_dash};
use crate::cli::{manifest, process, summary};

/// Tag again under a new salt or secret, checking all
///
/// Each file is read once, for its old tag and its new one. If anything differs, nothing is written.
/// All that no flag changes stays as it was, the costs of Argon2id too.
#[derive(clap::Args)]
pub struct Args {
    /// The manifest, which is replaced unless -o is given
    manifest: PathBuf,
    /// Write the new manifest here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace FILE if it is empty or a manifest
    #[arg(long, requires = "output", hide_short_help = true)]
    force: bool,
    /// Keep a journal, and carry on from it
    ///
    /// It lies beside the new manifest, with .journal added to the name. After an interruption or a repair,
    /// the same command reads only the rest.
    #[arg(long)]
    resume: bool,
    #[command(flatten)]
    secret: SecretFlags,
    /// Read the new key from this file
    #[arg(long, value_name = "FILE", group = "new")]
    new_key_file: Option<PathBuf>,
    /// Read the new passphrase from this file's first line
    #[arg(long, value_name = "FILE", group = "new", hide_short_help = true)]
    new_passphrase_file: Option<PathBuf>,
    /// Ask for the new passphrase
    #[arg(long, group = "new")]
    new_passphrase: bool,
    /// Record these instead, or none
    #[arg(long, value_name = "LIST", value_delimiter = ',', hide_possible_values = true)]
    metadata: Vec<Column>,
    #[command(flatten)]
    algorithm: AlgorithmFlags,
    #[command(flatten)]
    kdf: KdfFlags,
    #[command(flatten)]
    expect: ExpectFlags,
    #[command(flatten)]
    tree: TreeFlags,
    #[command(flatten)]
    map: MapFlags,
    #[command(flatten)]
    mtimes: MtimeFlags,
    /// Print no summary
    #[arg(short, long, hide_short_help = true)]
    quiet: bool,
    /// Print JSON Lines
    #[arg(long, hide_short_help = true)]
    json: bool,
    #[command(flatten)]
    explain: ExplainFlags,
    #[command(flatten)]
    resources: ResourceFlags,
}

pub fn run(args: Args, console: &Console) -> Result<u8> {
    let mut options = args.options(console)?;
    let output_is_stdout =
        args.output.as_deref().is_some_and(|file| is_dash(file) || process::is_name_of_stdout(file));
    if is_dash(&args.manifest) || output_is_stdout {
        return Err(Failure::usage(
            "retag works on files, not on standard input or output; a file called - is ./-",
        ));
    }
    let mut stdin = Stdin::default();
    let (secret, new_secret) = (args.secret.choose(&mut stdin)?, args.new_secret(&mut stdin)?);
    options.algorithm.into_iter().for_each(|algorithm| warn_if_weak(algorithm, console));
    let secret = secret.read(console, || manifest::peek_kdf(&args.manifest))?;
    let new_secret =
        new_secret.map(|source| source.read_new("New passphrase or key: ", console)).transpose()?;

    let mut results = Results::open(console)?.explaining(&args.explain);
    let outcome = manifest::when_free(&args.manifest, console, |no_wait| {
        options.no_wait = no_wait;
        let report = |finding: &Finding| results.finding(finding, args.json);
        brwsum::retag(&args.manifest, &secret, new_secret.as_ref(), &options, report)
    });
    let outcome = outcome.map_err(|error| manifest::explain(error, &args.manifest))?;
    let json = args.json.then(|| {
        let mut json = summary::to_json(&outcome, true);
        json["files_resumed"] = outcome.resumed().files.into();
        json["written"] = outcome.is_success().into();
        json
    });
    summary::finish(&outcome, results, json, console).map_err(|failure| failure.after_update(&outcome))?;
    if !args.quiet {
        console.note(describe(&outcome, &options) + &args.map.describe());
    }
    Ok(outcome.status())
}

impl Args {
    fn options(&self, console: &Console) -> Result<RetagOptions> {
        let mut options = RetagOptions::default();
        options.resources = self.resources.resolve(console)?;
        options.output = self.output.clone();
        options.replace = self.force;
        options.resume = self.resume;
        options.directory = self.tree.directory.clone();
        options.map = self.map.map.clone();
        options.no_cache = self.tree.no_cache;
        options.label = self.expect.label.clone();
        options.seal = self.expect.expect_seal;
        options.mtime_window = self.mtimes.mtime_window;
        options.algorithm = self.algorithm.resolve_if_named()?;
        options.metadata = (!self.metadata.is_empty()).then(|| Column::resolve(&self.metadata));
        options.stretch = self.kdf.stretch();
        options.kdf_memory = self.kdf.kdf_memory;
        options.kdf_passes = self.kdf.kdf_passes;
        options.kdf_lanes = self.kdf.kdf_lanes;
        Ok(options)
    }

    fn new_secret(&self, stdin: &mut Stdin) -> Result<Option<SecretSource>> {
        let source = match (&self.new_key_file, &self.new_passphrase_file) {
            (Some(file), _) => SecretSource::KeyFile(file.clone()),
            (_, Some(file)) => SecretSource::PassphraseFile(file.clone()),
            _ if !self.new_passphrase => return Ok(None),
            _ if process::has_terminal() => SecretSource::Prompt,
            _ => {
                return Err(Failure::usage(
                    "there is no terminal to ask for a passphrase: use --new-passphrase-file FILE",
                ));
            }
        };
        source.file().into_iter().try_for_each(|file| stdin.claim_if_named(file, "the new secret"))?;
        Ok(Some(source))
    }
}

fn describe(outcome: &Summary, options: &RetagOptions) -> String {
    let trees = summary::trees(outcome, options.directory.as_deref());
    let written = match outcome.written() {
        Some(file) => format!("; wrote {}", shown(file)),
        None if outcome.is_success() => String::new(),
        None => "; nothing was written".into(),
    };
    let (entries, read, verdict) =
        (summary::entries(outcome), summary::read(outcome), summary::verdict(outcome));
    format!("checked {trees}: {entries}, {read}: {verdict}{written}")
}
