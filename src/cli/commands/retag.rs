//! `brwsum retag`.

use std::num::NonZeroU64;
use std::path::PathBuf;

use brwsum::{Finding, Kdf, RetagOptions};
use serde_json::json;

use crate::cli::failure::{Failure, Result};
use crate::cli::flags::{
    AlgorithmFlags, CheckFlags, ColumnName, KdfFlags, OutputFlags, SignFlags, parse_serial, set_check_options,
};
use crate::cli::input::{SecretOrigin, files, manifest, stdin};
use crate::cli::output::{CommandWarning, Console, json, summary};
use crate::cli::process;
use crate::cli::text::only_if;

/// Check the files, and tag them under a new key or salt
///
/// Each file is read once, for its old tag and its new one. If anything differs, nothing is written.
/// The manifest gains today's default metadata. All else that no flag changes stays as it was, the costs of
/// Argon2id too. -k names the key that the manifest has, and --new-key-file the one to change to.
#[derive(clap::Args)]
#[command(mut_arg("output", |flag| flag.help("Write the new manifest here")))]
#[command(mut_arg("force", |flag| flag.requires("output")))]
pub struct Args {
    /// A directory that has a manifest, or a manifest
    ///
    /// A directory stands for the manifest that init has put in it, or above it. The manifest is replaced unless
    /// -o is given.
    #[arg(default_value = ".")]
    manifest: PathBuf,
    /// Keep a journal, to carry on if interrupted
    ///
    /// It lies beside the new manifest, with .journal added to the name. After an interruption or a repair,
    /// the same command reads only the rest.
    #[arg(long)]
    resume: bool,
    /// Change to this key
    #[arg(long, value_name = "FILE", group = "new")]
    new_key_file: Option<PathBuf>,
    /// Change to the passphrase in FILE
    ///
    /// It is FILE's first line.
    #[arg(long, value_name = "FILE", group = "new")]
    new_passphrase_file: Option<PathBuf>,
    /// Change to a passphrase, and ask for it
    #[arg(long, group = "new")]
    new_passphrase: bool,
    /// Sign the new manifest with this SSH key
    ///
    /// FILE is as for tag. The old manifest may be sealed or signed. To go from a signed one to a sealed one, give
    /// --signer and a new secret.
    #[arg(long, value_name = "FILE", group = "new")]
    sign: Option<PathBuf>,
    /// Also record: mode, owner, mtime, ... or all
    ///
    /// LIST is as for tag.
    #[arg(long, value_name = "LIST", value_delimiter = ',', hide_possible_values = true)]
    metadata: Vec<ColumnName>,
    /// Give the new manifest this serial
    ///
    /// The default is one more than the old serial, if there is one. It must be above the old one, unless the
    /// secret is new.
    #[arg(long, value_name = "N", value_parser = parse_serial)]
    serial: Option<NonZeroU64>,
    #[command(flatten)]
    algorithm: AlgorithmFlags,
    #[command(flatten)]
    kdf: KdfFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    check: CheckFlags,
}

pub fn run(args: Args, console: &Console) -> Result<u8> {
    let (check, mut options) = (&args.check, RetagOptions::default());
    set_check_options!(options, check, console);
    options.output = args.output.file().map(Into::into);
    options.replace = args.output.force;
    options.serial = args.serial;
    options.resume = args.resume;
    options.algorithm = args.algorithm.resolve_if_named()?;
    options.metadata = (!args.metadata.is_empty()).then(|| ColumnName::resolve(&args.metadata));
    options.stretch = args.kdf.stretch();
    options.kdf_memory = args.kdf.kdf_memory;
    options.kdf_passes = args.kdf.kdf_passes;
    options.kdf_lanes = args.kdf.kdf_lanes;

    let writes_to_stdout = args.output.output.is_some() && options.output.is_none();
    if stdin::is_dash(&args.manifest) || writes_to_stdout {
        return Err(Failure::usage(
            "retag works on files, not on standard input or output; a file called - is ./-",
        ));
    }
    let (secret, new_secret) = args.secrets()?;
    if let Some(warning) = options.algorithm.and_then(CommandWarning::if_weak) {
        console.warn(warning);
    }
    let secret = secret.read(console, || manifest::peek_kdf(&args.manifest))?;
    let new_secret =
        new_secret.map(|origin| origin.read_new("New passphrase or key: ", console)).transpose()?;
    options.input_files = files::used();

    let mut report = check.report.open(console)?;
    let outcome = manifest::when_free(&args.manifest, console, |no_wait| {
        options.no_wait = no_wait;
        let print = |finding: &Finding| report.finding(finding);
        brwsum::retag(&args.manifest, &secret, new_secret.as_ref(), &options, print)
    })?;
    let own = json!({ "files_resumed": outcome.resumed().files, "written": outcome.is_success() });
    let fields = [json::summary(&outcome, true), own];
    report.finish(&outcome, &fields).map_err(|failure| failure.after_update(&outcome))?;
    let work = summary::work_and_verdict(&outcome, options.directory.as_deref());
    let unwritten = only_if(outcome.written().is_none() && !outcome.is_success(), "; nothing was written");
    let (wrote, map) = (summary::wrote(&outcome), check.map.describe());
    report.summarize(format_args!("checked {work}{wrote}{unwritten}{map}"));
    Ok(outcome.status())
}

impl Args {
    /// The old and the new one. If both manifests are signed, one does for both.
    fn secrets(&self) -> Result<(SecretOrigin, Option<SecretOrigin>)> {
        let flags = &self.check.secret;
        if self.sign.is_some()
            && !flags.names_secret()
            && manifest::peek_kdf(&self.manifest)? == Some(Kdf::None)
        {
            return Ok((flags.for_rewriting(&SignFlags { sign: self.sign.clone() })?, None));
        }
        Ok((flags.for_reading()?, self.new_secret()?))
    }

    fn new_secret(&self) -> Result<Option<SecretOrigin>> {
        let origin = match (&self.new_key_file, &self.new_passphrase_file) {
            (Some(file), _) => SecretOrigin::KeyFile(file.clone()),
            (_, Some(file)) => SecretOrigin::PassphraseFile(file.clone()),
            _ if self.sign.is_some() => {
                SecretOrigin::Ssh { signers: Vec::new(), key: self.sign.clone(), trusts_own_key: true }
            }
            _ if !self.new_passphrase => return Ok(None),
            _ if process::has_terminal() => SecretOrigin::Prompt,
            _ => {
                return Err(Failure::usage(
                    "there is no terminal to ask for a passphrase: use --new-passphrase-file FILE",
                ));
            }
        };
        origin.claim_stdin("the new secret").map(Some)
    }
}
