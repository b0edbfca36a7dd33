//! `brwsum tag`.

mod like;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use brwsum::{Finding, Output, Shard, SumKind, Summary, TagOptions, UsedList, Vouching};
use indicatif::HumanCount;
use serde_json::{Value, json};

use super::algorithms::warn_if_weak;
use crate::cli::console::Console;
use crate::cli::excludes::ExcludeFromFlags;
use crate::cli::failure::{Failure, Result, shown};
use crate::cli::flags::{AlgorithmFlags, Column, KdfFlags, PathFlags, ResourceFlags, TreeFlags, parse_hex};
use crate::cli::results::Results;
use crate::cli::secret::SecretFlags;
use crate::cli::stdin::{self, Stdin, is_dash};
use crate::cli::sums::SumsFlags;
use crate::cli::{process, summary};

/// Tag files and whole trees, and write their manifest
///
/// A PATH that does not exist stops the run before any work. What cannot be read later is
/// reported, and recorded as an entry that never verifies. Such a manifest never replaces an
/// existing one: it goes to FILE.partial.
#[derive(clap::Args)]
pub struct Args {
    /// Files and directories; - is standard input
    #[arg(value_name = "PATH", required_unless_present_any = ["files_from", "stdin_name"])]
    paths: Vec<PathBuf>,
    /// Write the manifest here, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace FILE if it is empty or a manifest
    #[arg(long)]
    force: bool,
    /// Keep FILE.journal, and carry on from it
    ///
    /// After an interruption, the same command reads only the files that the journal lacks, or whose size,
    /// times or inode have changed. The journal is removed once the manifest is whole.
    #[arg(long, requires = "output")]
    resume: bool,
    #[command(flatten)]
    secret: SecretFlags,
    /// Record what the manifest is for
    #[arg(long, value_name = "TEXT")]
    label: Option<OsString>,
    /// Leave out what matches this glob; repeatable
    ///
    /// A pattern with a slash in it matches the whole path as it is recorded, and any other the last
    /// name. One that ends in a slash matches directories only.
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    #[command(flatten)]
    exclude_from: ExcludeFromFlags,
    /// Also record: mode, owner, mtime, ... or all
    ///
    /// The others are caps (file capabilities), acl, xattr (all other extended attributes), links (the
    /// count of hard links) and device (the type and numbers of a pipe, socket or device). These five need
    /// format 2, which brwsum 1.0 does not read.
    #[arg(long, value_name = "LIST", value_delimiter = ',', hide_possible_values = true)]
    metadata: Vec<Column>,
    /// Check files against a list such as SHA256SUMS
    ///
    /// LIST is from md5sum, sha256sum, b3sum or the like, openssl dgst, an SFV tool or hashdeep; or it is the
    /// folder of a BagIt bag; or - for standard input. Its paths start at its own folder or at the working
    /// directory, whichever has more of them. Each file is read once. If a listed one is CHANGED or MISSING,
    /// the status is 1 and no manifest is written. Repeatable.
    #[arg(long, value_name = "LIST")]
    against: Vec<PathBuf>,
    /// The hash of the lists, such as blake3 [default: what a line, the list's name or the length says]
    #[arg(long, value_name = "NAME", requires = "against", hide_short_help = true)]
    against_hash: Option<SumKind>,
    #[command(flatten)]
    sums: SumsFlags,
    /// Follow symbolic links in directories
    #[arg(long, hide_short_help = true)]
    follow_links: bool,
    /// Do not enter other file systems
    #[arg(long, hide_short_help = true)]
    one_file_system: bool,
    #[command(flatten)]
    tree: TreeFlags,
    #[command(flatten)]
    list: PathFlags,
    /// Tag standard input under this name; implies the PATH - [default: stdin]
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    stdin_name: Option<PathBuf>,
    #[command(flatten)]
    algorithm: AlgorithmFlags,
    #[command(flatten)]
    kdf: KdfFlags,
    /// Take the salt and the options of this manifest, so that diff can compare the two
    ///
    /// It must be authentic. --label replaces its label; any other flag that contradicts it is an error.
    #[arg(long, value_name = "MANIFEST", hide_short_help = true)]
    like: Option<PathBuf>,
    /// Use this salt of 32 hex digits, for a reproducible manifest
    #[arg(long, value_name = "HEX", value_parser = parse_hex::<16>, hide_short_help = true)]
    salt: Option<[u8; 16]>,
    /// Read only share K of N, and write a part for merge
    ///
    /// All N runs need the same PATHs and options, and the same --salt or --like. Each lists all the trees.
    /// The part must lie outside them, or in a directory that is excluded.
    #[arg(long, value_name = "K/N", conflicts_with_all = ["against", "stdin_name"], hide_short_help = true)]
    shard: Option<Shard>,
    /// Print no summary
    #[arg(short, long, hide_short_help = true)]
    quiet: bool,
    /// Print JSON Lines; the manifest must go to a file
    #[arg(long, requires = "output", hide_short_help = true)]
    json: bool,
    #[command(flatten)]
    resources: ResourceFlags,
}

pub fn run(mut args: Args, console: &Console) -> Result<u8> {
    let mut options = args.options(console)?;
    let output = args.output(console)?;
    let mut stdin = Stdin::default();
    let secret = args.secret.choose(&mut stdin)?;
    let paths = args.list.gather(
        std::mem::take(&mut args.paths),
        &args.tree,
        args.stdin_name.is_some(),
        &mut stdin,
    )?;
    options.paths = paths.files;
    options.excludes = args.exclude_from.gather(&args.exclude, &mut stdin)?;
    for list in &args.against {
        stdin.claim_if_named(list, "a list of checksums")?;
        options.against.push(if is_dash(list) { "/dev/stdin".into() } else { list.clone() });
    }
    options.secret_file = secret.file().map(Into::into);
    let take_from = |file| args.take_from(file, &secret, &mut options, &mut stdin, console);
    let secret_of_like = args.like.as_deref().map(take_from).transpose()?;
    warn_if_weak(options.algorithm, console);
    let secret = secret_of_like.map_or_else(|| secret.read_new("Passphrase or key: ", console), Ok)?;
    let stream = paths.has_stdin.then(stdin::content).transpose()?;

    let stdout_is_free = args.output_file().is_some() && options.sums.iter().all(|list| list.path.is_some());
    let has_results = args.json || stdout_is_free && !args.against.is_empty();
    let mut results = has_results.then(|| Results::open(console)).transpose()?;
    let report = |finding: &Finding| {
        if let Some(results) = &mut results {
            return results.finding(finding, args.json);
        }
        let cause = finding.error.map(|cause| format!(": {cause}")).unwrap_or_default();
        console.error(format_args!("{finding}{cause}"));
        Ok(())
    };
    let outcome = console.bar.show_during(|| match stream {
        Some(stream) => {
            let name = args.stdin_name.unwrap_or("stdin".into());
            brwsum::tag_stream(output, &secret, &options, name, stream, report)
        }
        None => brwsum::tag(output, &secret, &options, report),
    })?;
    match results {
        Some(results) => summary::finish(&outcome, results, args.json.then(|| to_json(&outcome)), console)?,
        None => summary::print_remarks(&outcome, console),
    }
    if let Some(file) = outcome.written().filter(|_| !outcome.is_success()) {
        console
            .error(format_args!("{} has unreadable entries, and will never verify as a whole", shown(file)));
    }
    if !args.quiet {
        for list in outcome.vouching().iter().flat_map(|vouching| &vouching.lists) {
            console.note(describe_list(list));
        }
        console.note(describe(&outcome, &options));
    }
    Ok(outcome.status())
}

impl Args {
    /// All options except the paths, the patterns and the secret's file.
    fn options(&self, console: &Console) -> Result<TagOptions> {
        if self.shard.is_some() && self.salt.is_none() && self.like.is_none() {
            return Err(Failure::usage(
                "--shard needs --salt or --like, since all parts must have the same salt",
            )
            .with_advice("`openssl rand -hex 16` makes one"));
        }
        let mut options = TagOptions::default();
        options.algorithm = self.algorithm.resolve()?;
        options.algorithm.require_fit_for_tags()?;
        options.kdf = self.kdf.resolve()?;
        options.resources = self.resources.resolve(console)?;
        options.directory = self.tree.directory.clone();
        options.no_cache = self.tree.no_cache;
        options.sums = self.sums.resolve(self.force, self.json || self.output_file().is_none())?;
        options.against_hash = self.against_hash;
        options.salt = self.salt;
        options.shard = self.shard;
        options.label = self.label.clone();
        options.follow_links = self.follow_links;
        options.one_file_system = self.one_file_system;
        options.metadata = Column::resolve(&self.metadata);
        Ok(options)
    }

    fn output_file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|file| !is_dash(file) && !process::is_name_of_stdout(file))
    }

    fn output<'a>(&self, console: &'a Console) -> Result<Output<'a>> {
        let file = self.output_file();
        let is_redirected =
            || process::stdout().and_then(|out| out.metadata()).is_ok_and(|out| out.is_file());
        if file.is_none() && (self.resume || self.json) {
            let flag = if self.resume { "--resume" } else { "--json" };
            return Err(Failure::usage(format_args!(
                "with {flag}, the manifest cannot go to standard output"
            )));
        }
        Ok(match file {
            Some(file) if self.resume => Output::resumable(file, self.force)?,
            Some(file) if self.force => Output::replace(file)?,
            Some(file) => Output::create(file)?,
            // The manifest may end up on the terminal, so it must clear the bar first.
            None if console.bar.is_enabled() && !is_redirected() => Output::writer(Results::open(console)?),
            None => Output::stdout()?,
        })
    }
}

fn to_json(outcome: &Summary) -> Value {
    let mut json = summary::to_json(outcome, true);
    json["files_resumed"] = outcome.resumed().files.into();
    json["written"] = outcome.written().is_some().into();
    if let Some(vouching) = outcome.vouching() {
        json["vouched"] = vouching.vouched.into();
        json["unvouched"] = vouching.unvouched.into();
        json["passed_over"] = vouching.passed_over.into();
        json["lists"] = vouching.lists.iter().map(list_to_json).collect();
    }
    json
}

fn list_to_json(list: &UsedList) -> Value {
    json!({ "path": shown(&list.path), "base": shown(&list.base), "hashes": hashes(list) })
}

fn hashes(list: &UsedList) -> Vec<String> {
    list.hashes.iter().map(SumKind::to_string).collect()
}

fn describe_list(list: &UsedList) -> String {
    let base = match &list.base {
        base if base == Path::new(".") => "the working directory".into(),
        base => shown(base),
    };
    format!("against {}: {}, with paths from {base}", shown(&list.path), hashes(list).join(", "))
}

/// Such as "; 3 files vouched for, 1 unvouched".
fn describe_vouching(vouching: &Vouching) -> String {
    let (vouched, unvouched) =
        (summary::counted(vouching.vouched, "file", "files"), HumanCount(vouching.unvouched));
    let passed_over = match vouching.passed_over {
        0 => String::new(),
        count => format!(", {} passed over", summary::counted(count, "listed path", "listed paths")),
    };
    format!("; {vouched} vouched for, {unvouched} unvouched{passed_over}")
}

fn describe(outcome: &Summary, options: &TagOptions) -> String {
    let trees = summary::trees(outcome, options.directory.as_deref());
    let part = options.shard.map(|shard| format!("part {shard} of ")).unwrap_or_default();
    let vouching = outcome.vouching().map(describe_vouching).unwrap_or_default();
    let differences = summary::differences(outcome).map(|list| format!("; {list}")).unwrap_or_default();
    let (verb, file) = match outcome.written() {
        _ if outcome.seal().is_none() => ("checked", "; no manifest was written".into()),
        file => ("tagged", file.map(|file| format!("; wrote {}", shown(file))).unwrap_or_default()),
    };
    let resumed = match outcome.resumed().files {
        0 => String::new(),
        files => format!(", {} from the journal", summary::counted(files, "file", "files")),
    };
    format!(
        "{verb} {part}{trees}: {}, {}{resumed}{vouching}{differences}{file}",
        summary::entries(outcome),
        summary::read(outcome)
    )
}
