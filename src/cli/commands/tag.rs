//! `brwsum tag`.

mod like;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use brwsum::{Finding, Output, Shard, SumKind, Summary, TagOptions, UsedList, Vouching};
use indicatif::HumanCount;
use serde_json::{Value, json};

use crate::cli::failure::{Failure, Result};
use crate::cli::flags::{
    AlgorithmFlags, ColumnName, ExcludeFlags, KdfFlags, OutputFlags, PathFlags, ResourceFlags, SecretFlags,
    SummaryFlags, SumsFlags, TreeFlags, json_needs_output, long_help_only, parse_hex, reworded,
};
use crate::cli::input::stdin::{self, is_dash};
use crate::cli::input::used;
use crate::cli::output::{CommandWarning, Console, Results, summary};
use crate::cli::process;
use crate::cli::text::{counted, only_if, shown};

const EXCLUDE_HELP: &str = "Leave out what matches this glob; repeatable\n\n\
    A pattern with a slash in it matches the whole path as it is recorded, and any other the last \
    name. One that ends in a slash matches directories only. One that starts with ! brings back what \
    an earlier one has left out.";

/// Tag files and whole trees, and write their manifest
///
/// A PATH that does not exist stops the run before any work. What cannot be read later is
/// reported, and recorded as an entry that never verifies. Such a manifest never replaces an
/// existing one: it goes to FILE.partial.
#[derive(clap::Args)]
#[command(mut_arg("quiet", long_help_only), mut_arg("json", |flag| long_help_only(json_needs_output(flag))))]
#[command(mut_arg("exclude", |flag| reworded(flag, EXCLUDE_HELP).hide_short_help(false)))]
pub struct Args {
    /// Files and directories; - is standard input
    #[arg(value_name = "PATH", required_unless_present_any = ["files_from", "stdin_name"])]
    paths: Vec<PathBuf>,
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
    #[command(flatten)]
    excludes: ExcludeFlags,
    /// Leave out .git, and what each .gitignore ignores
    ///
    /// Their patterns are recorded in the manifest, so a later edit of a .gitignore hides nothing. --exclude and
    /// --exclude-from override them.
    #[arg(long)]
    gitignore: bool,
    /// Also record: mode, owner, mtime, ... or all
    ///
    /// The others are caps (file capabilities), acl, xattr (all other extended attributes), links (the
    /// count of hard links) and device (the type and numbers of a pipe, socket or device).
    ///
    /// Every manifest records written (the mtime, only to tell rot from an edit) and setid (gaining setuid or
    /// setgid is a difference), unless the list has `none`. mtime and mode are their strict forms.
    #[arg(long, value_name = "LIST", value_delimiter = ',', hide_possible_values = true)]
    metadata: Vec<ColumnName>,
    /// Check files against a list such as SHA256SUMS
    ///
    /// LIST is from md5sum, sha256sum, b3sum or the like, openssl dgst, an SFV tool or hashdeep; or it is the
    /// directory of a BagIt bag; or - for standard input. Its paths start at its own directory or at the working
    /// directory, whichever has more of them. Each file is read once. If a listed one is CHANGED or MISSING,
    /// the status is 1 and no manifest is written. Repeatable.
    #[arg(long, value_name = "LIST")]
    against: Vec<PathBuf>,
    /// The hash of the lists, such as blake3 [default: what a line, the list's name or the length says]
    #[arg(long, value_name = "NAME", requires = "against", hide_short_help = true)]
    against_hash: Option<SumKind>,
    #[command(flatten)]
    sums: SumsFlags,
    /// Write the manifest even if it covers no file
    #[arg(long, hide_short_help = true)]
    allow_empty: bool,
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
    #[command(flatten)]
    resources: ResourceFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    summary: SummaryFlags,
}

pub fn run(args: Args, console: &Console) -> Result<u8> {
    let mut options = args.options(console)?;
    let output = args.output(console)?;
    let secret = args.secret.choose()?;
    let paths = args.list.gather(&args.paths, &args.tree, args.stdin_name.is_some())?;
    options.paths = paths.files;
    (options.excludes, options.exclude_files) = args.excludes.read()?;
    for list in &args.against {
        stdin::claim_if_named(list, "a list of checksums")?;
        options.against.push(if is_dash(list) { "/dev/stdin".into() } else { list.clone() });
    }
    options.secret_file = secret.file().map(Into::into);
    let take_from = |file| args.take_from(file, &secret, &mut options, console);
    let secret_of_like = args.like.as_deref().map(take_from).transpose()?;
    if let Some(warning) = CommandWarning::if_weak(options.algorithm) {
        console.warn(warning);
    }
    let secret = secret_of_like.map_or_else(|| secret.read_new("Passphrase or key: ", console), Ok)?;
    let stream = paths.has_stdin.then(stdin::content).transpose()?;
    options.input_files = used::files();

    let stdout_is_free = args.output.file().is_some() && options.sums.iter().all(|list| list.path.is_some());
    let mut report =
        args.summary.open(console, args.summary.json || stdout_is_free && !args.against.is_empty())?;
    let print = |finding: &Finding| report.finding(finding);
    let name = args.stdin_name.unwrap_or("stdin".into());
    let outcome = console.bar.show_during(|| match stream {
        Some(stream) => brwsum::tag_stream(output, &secret, &options, name, stream, print),
        None => brwsum::tag(output, &secret, &options, print),
    })?;
    let own = json!({ "files_resumed": outcome.resumed().files, "written": outcome.written().is_some() });
    let vouching = outcome.vouching().map(vouching_to_json).unwrap_or_default();
    report.finish(&outcome, &[summary::to_json(&outcome, true), own, vouching])?;
    report.note_if_incomplete(&outcome);
    for list in outcome.vouching().iter().flat_map(|vouching| &vouching.lists) {
        report.summarize(describe_list(list));
    }
    report.summarize(describe(&outcome, &options));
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
        options.sums =
            self.sums.resolve(self.output.force, self.summary.json || self.output.file().is_none())?;
        options.against_hash = self.against_hash;
        options.salt = self.salt;
        options.shard = self.shard;
        options.label = self.label.clone();
        options.follow_links = self.follow_links;
        options.gitignore = self.gitignore;
        options.allow_empty = self.allow_empty;
        options.one_file_system = self.one_file_system;
        options.metadata = ColumnName::resolve(&self.metadata);
        Ok(options)
    }

    fn output<'a>(&self, console: &'a Console) -> Result<Output<'a>> {
        let is_redirected =
            || process::stdout().and_then(|out| out.metadata()).is_ok_and(|out| out.is_file());
        Ok(match self.output.open_file(self.resume, self.summary.json)? {
            Some(file) => file,
            // The manifest may end up on the terminal, so it must clear the bar first.
            None if console.bar.is_enabled() && !is_redirected() => Output::writer(Results::open(console)?),
            None => Output::stdout()?,
        })
    }
}

fn vouching_to_json(vouching: &Vouching) -> Value {
    let list = |list: &UsedList| json!({ "path": shown(&list.path), "base": shown(&list.base), "hashes": hashes(list) });
    json!({
        "vouched": vouching.vouched,
        "unvouched": vouching.unvouched,
        "passed_over": vouching.passed_over,
        "lists": vouching.lists.iter().map(list).collect::<Value>(),
    })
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
    let (vouched, unvouched) = (counted(vouching.vouched, "file", "files"), HumanCount(vouching.unvouched));
    let paths = counted(vouching.passed_over, "listed path", "listed paths");
    let passed_over = only_if(vouching.passed_over > 0, format_args!(", {paths} passed over"));
    format!("; {vouched} vouched for, {unvouched} unvouched{passed_over}")
}

fn describe(outcome: &Summary, options: &TagOptions) -> String {
    let work = summary::work(outcome, options.directory.as_deref());
    let part = options.shard.map(|shard| format!("part {shard} of ")).unwrap_or_default();
    let vouching = outcome.vouching().map(describe_vouching).unwrap_or_default();
    let differences = summary::differences(outcome).map(|list| format!("; {list}")).unwrap_or_default();
    let (verb, file) = match outcome.seal() {
        Some(_) => ("tagged", summary::wrote(outcome)),
        None => ("checked", "; no manifest was written".into()),
    };
    let files = counted(outcome.resumed().files, "file", "files");
    let resumed = only_if(outcome.resumed().files > 0, format_args!(", {files} from the journal"));
    format!("{verb} {part}{work}{resumed}{vouching}{differences}{file}")
}
