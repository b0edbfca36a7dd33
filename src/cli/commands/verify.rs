//! `brwsum verify`.

mod against;
mod shard;

use std::path::{Path, PathBuf};

use brwsum::{Finding, Shard, Summary, VerifyOptions};

use crate::cli::failure::{Failure, Result};
use crate::cli::flags::{
    AgainstFlags, SelectionFlags, SilenceFlags, SumsFlags, VerdictFlags, reworded, set_check_options,
    set_verdict_options,
};
use crate::cli::input::{ManifestFile, files, stdin};
use crate::cli::output::{CommandWarning, Console, PathList, Report, json, summary};
use crate::cli::process;
use crate::cli::text::{only_if, shown};

const AGAINST_HELP: &str = "Check against SHA256SUMS or the like; no key\n\n\
    LIST is as for tag, and is not authenticated. Every argument is then a PATH. Without one, each listed file is \
    checked. In a directory, what no list has is ADDED. Repeatable.";

/// The flags that mean nothing without a manifest.
const NEED_MANIFEST: [&str; 17] = [
    "signer",
    "against_signer",
    "key_file",
    "passphrase_file",
    "label",
    "expect_seal",
    "min_serial",
    "map",
    "mtime_window",
    "only",
    "stdin_name",
    "no_content",
    "allow_growth",
    "shard",
    "salvage",
    "sums",
    "ignore_metadata",
];

/// The flags that mean nothing for an archive.
const NEED_DIRECTORY: [&str; 9] = [
    "against",
    "directory",
    "no_cache",
    "stdin_name",
    "no_content",
    "allow_growth",
    "shard",
    "salvage",
    "sums",
];

/// Check files against a manifest
///
/// The seal is checked before any listed file is opened. Then each path that differs gets one
/// line: CHANGED, CORRUPT (other content with no sign of a write), METADATA, MISSING, ADDED,
/// MOVED or UNREADABLE. A file that has moved and differs too is CHANGED at, or CORRUPT at, its new path.
#[derive(clap::Args)]
#[command(mut_arg("against", |flag| reworded(flag, AGAINST_HELP).conflicts_with_all(NEED_MANIFEST)))]
#[command(mut_arg("paths", |paths| paths.help("Only these files and directories; - is standard input")))]
#[command(mut_arg("against_signer", |flag| flag.hide(true)))]
pub struct Args {
    /// Check the members of this tar or zip
    ///
    /// A FILE of - is standard input. A tar may be compressed by gzip or zstd. Nothing is unpacked, and
    /// whatever unpackers disagree on is an error. An archive of a directory with its .brwsum needs no
    /// MANIFEST. The NEW of --map is a name in the archive.
    #[arg(long, value_name = "FILE", conflicts_with_all = NEED_DIRECTORY)]
    archive: Option<PathBuf>,
    #[command(flatten)]
    against: AgainstFlags,
    /// Check standard input as the entry NAME
    ///
    /// It implies the PATH -. The default is the only entry.
    #[arg(long, value_name = "NAME")]
    stdin_name: Option<PathBuf>,
    /// Print only the paths that differ
    ///
    /// With -0, they are raw and end in zero bytes. Both ends of a move are listed. This is for rsync
    /// --files-from and xargs.
    #[arg(long = "list", group = "lists", conflicts_with_all = ["json", "verbose", "explain"])]
    lists_paths: bool,
    /// Check names, kinds, sizes and metadata only
    #[arg(long, conflicts_with = "stdin_name")]
    no_content: bool,
    /// Let matching files grow, as logs do
    ///
    /// PATTERN is a glob, and the flag is repeatable. The recorded bytes of such a file must be intact, and
    /// its metadata too, but for the mtime. What was appended is not read.
    #[arg(long, value_name = "PATTERN")]
    allow_growth: Vec<String>,
    /// Check only share K of N, counting from 1
    ///
    /// Together the shards report all that one run would, except that a move shows as MISSING and ADDED.
    /// merge --results gives the verdict on their JSON.
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Check what is left of a damaged manifest
    ///
    /// The files whose lines still parse are checked. The status is still 3.
    #[arg(long)]
    salvage: bool,
    #[command(flatten)]
    sums: SumsFlags,
    /// Replace the FILE of --sums
    ///
    /// It must be empty, or a list of sums.
    #[arg(long, requires = "sums")]
    force: bool,
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    verdicts: VerdictFlags,
    #[command(flatten)]
    pub silence: SilenceFlags,
}

pub fn run(args: Args, console: &Console) -> Result<u8> {
    if !args.against.against.is_empty() {
        return against::run(&args, console);
    }
    let selection = &args.selection;
    let (check, mut options) = (&selection.check, VerifyOptions::default());
    set_check_options!(options, check, console);
    options.only.clone_from(&selection.only);
    options.no_content = args.no_content;
    options.sums = args.sums.resolve(args.force, check.report.summary.json || args.verdicts.verbose)?;
    options.allow_growth = args.allow_growth.clone();
    options.shard = args.shard;
    options.salvage = args.salvage;

    stdin::refuse("--archive", selection.paths.iter().filter(|_| args.archive.is_some()))?;
    let mut archive = args.archive.as_deref().map(files::archive).transpose()?;
    let mut manifest = match archive.as_mut().filter(|_| selection.manifest.is_none()) {
        Some(archive) => ManifestFile::in_archive(archive)?,
        None => ManifestFile::open(selection.manifest())?,
    };
    let secret = check.secret.for_reading()?;
    let paths = selection.gather(args.stdin_name.is_some())?;
    if paths.has_stdin && args.no_content {
        return Err(Failure::usage(
            "standard input has nothing but content, so --no-content cannot check it",
        ));
    }
    options.paths = paths.files;
    set_verdict_options!(options, args.verdicts);
    let secret = secret.read(console, || manifest.peek_kdf())?;
    let stream = paths.has_stdin.then(files::stream).transpose()?;
    options.input_files = files::used();

    let mut report = check.report.open(console)?;
    let print = args.printer(&mut report);
    let name = args.stdin_name.as_deref();
    let outcome = console.bar.show_during(|| {
        manifest.pass_to(|input| match (archive, stream) {
            (Some(archive), _) => brwsum::verify_archive(input, &secret, &options, archive, print),
            (None, Some(stream)) => brwsum::verify_stream(input, &secret, &options, name, stream, print),
            (None, None) => brwsum::verify(input, &secret, &options, print),
        })
    });
    // Asked last, since the writer may have started later than we did.
    if !stdin::is_claimed() && process::stdin_has_data() {
        console.warn(CommandWarning::UnreadStdin);
    }
    let outcome = outcome?;
    let patterns = outcome.excused();
    let own = shard::to_json(&outcome, &options, paths.has_stdin.then(|| name.unwrap_or("-".as_ref())));
    let shared = json::summary(&outcome, !args.no_content);
    report.finish(&outcome, &[shared, VerdictFlags::to_json(patterns), selection.to_json(), own])?;
    report.summarize(
        describe(&outcome, &options, args.archive.as_deref())
            + &selection.describe()
            + &args.verdicts.describe(patterns),
    );
    let mut next = selection.next_step(true);
    next.may_repair = !paths.has_stdin;
    next.may_update = !paths.has_stdin && args.shard.is_none() && !args.verdicts.hides_paths(&outcome);
    if args.archive.is_none() {
        next.advise(&outcome, &report);
    }
    Ok(outcome.status())
}

impl Args {
    /// Prints each finding, or for `--list` only its paths.
    fn printer(&self, report: &mut Report) -> impl FnMut(&Finding) -> std::io::Result<()> + Send {
        let mut list = self.lists_paths.then(|| PathList::new(self.selection.list.null));
        move |finding| match &mut list {
            Some(list) => list.add(finding, report),
            None => report.finding(finding),
        }
    }
}

fn describe(outcome: &Summary, options: &VerifyOptions, archive: Option<&Path>) -> String {
    let archive = archive.map(|file| format!(" in {}", shown(file))).unwrap_or_default();
    let trees = summary::trees(outcome, options.directory.as_deref()) + &archive;
    let shard = options.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
    let read = if options.no_content { "no content was read".into() } else { summary::read(outcome) };
    let verdict = summary::verdict(outcome);
    let growth = only_if(!options.allow_growth.is_empty(), " (allowing growth)");
    format!("checked {trees}{shard}: {}, {read}: {verdict}{growth}", summary::entries(outcome))
}
