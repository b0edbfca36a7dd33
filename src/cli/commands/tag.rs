//! `brwsum tag`.

mod flags;
mod like;
mod outcome;

use std::io::IsTerminal;
use std::path::PathBuf;

use brwsum::{Finding, Output, Shard, TagOptions};
pub use flags::RecordFlags;
pub use outcome::conclude;

use crate::cli::command_line;
use crate::cli::failure::{Failure, Result};
use crate::cli::flags::{OutputFlags, PathFlags, TreeFlags, json_needs_output};
use crate::cli::input::files;
use crate::cli::output::{Console, Results};
use crate::cli::process;

/// Tag files and whole trees, and write their manifest
///
/// A PATH that does not exist stops the run before any work. What cannot be read later is
/// reported, and recorded as an entry that never verifies. Such a manifest never replaces an
/// existing one: it goes to FILE.partial.
#[derive(clap::Args)]
#[command(mut_arg("json", json_needs_output))]
pub struct Args {
    /// Files and directories; - is standard input
    #[arg(value_name = "PATH", required_unless_present_any = ["files_from", "stdin_name", "archive"])]
    paths: Vec<PathBuf>,
    /// Tag the members of this tar or zip
    ///
    /// A FILE of - is standard input. A tar may be compressed by gzip or zstd. Nothing is unpacked, and
    /// whatever unpackers disagree on is an error. The manifest is that of the unpacked tree.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["paths", "files_from", "stdin_name"])]
    archive: Option<PathBuf>,
    /// Keep a journal, to carry on if interrupted
    ///
    /// The journal is FILE.journal. After an interruption, the same command reads only the files that the
    /// journal lacks, or whose size, times or inode have changed. The journal is removed once the manifest is
    /// whole.
    #[arg(long, requires = "output")]
    resume: bool,
    #[command(flatten)]
    record: RecordFlags,
    #[command(flatten)]
    tree: TreeFlags,
    #[command(flatten)]
    list: PathFlags,
    /// Tag standard input as NAME [default: stdin]
    ///
    /// It implies the PATH -.
    #[arg(long, value_name = "NAME")]
    stdin_name: Option<PathBuf>,
    /// Read only share K of N, for merge to join
    ///
    /// All N runs need the same PATHs and options, and the same --salt or --like. Each lists all the trees.
    /// The part must lie outside them, or in a directory that is excluded.
    #[arg(long, value_name = "K/N", conflicts_with_all = ["against", "stdin_name"])]
    shard: Option<Shard>,
    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(args: Args, console: &Console) -> Result<u8> {
    let (record, mut options) = (&args.record, args.options(console)?);
    let output = args.output(console)?;
    args.note_if_unsaved(console);
    let archive = args.archive.as_deref().map(files::archive).transpose()?;
    let secret = record.choose_secret()?;
    let paths = args.list.gather(&args.paths, &args.tree, args.stdin_name.is_some())?;
    options.paths = paths.files;
    let secret = record.read_inputs(&secret, &mut options, console)?;
    let stream = paths.has_stdin.then(files::stream).transpose()?;
    options.input_files = files::used();

    let mut report = record.open_report(&options, args.output.file().is_some(), console)?;
    let print = |finding: &Finding| report.finding(finding);
    let name = args.stdin_name.unwrap_or("stdin".into());
    let outcome = console.bar.show_during(|| match (archive, stream) {
        (Some(archive), _) => brwsum::tag_archive(output, &secret, &options, archive),
        (None, Some(stream)) => brwsum::tag_stream(output, &secret, &options, name, stream, print),
        (None, None) => brwsum::tag(output, &secret, &options, print),
    })?;
    conclude(&outcome, &options, report)
}

impl Args {
    /// All options except those that take reading a file.
    fn options(&self, console: &Console) -> Result<TagOptions> {
        let Self { record, output, .. } = self;
        if self.shard.is_some() && record.salt.is_none() && record.like.is_none() {
            return Err(Failure::usage(
                "--shard needs --salt or --like, since all parts must have the same salt",
            )
            .with_advice("`openssl rand -hex 16` makes one"));
        }
        let mut options = record.options(console)?;
        options.directory = self.tree.directory.clone();
        options.no_cache = self.tree.cache.no_cache;
        options.sums = record.sums.resolve(output.force, record.summary.json || output.file().is_none())?;
        options.shard = self.shard;
        Ok(options)
    }

    /// A large tree takes hours, and its manifest would then scroll by.
    fn note_if_unsaved(&self, console: &Console) {
        let found = |path: &PathBuf| self.tree.directory.clone().unwrap_or_default().join(path);
        let is_unsaved = self.output.file().is_none() && process::stdout().is_ok_and(|out| out.is_terminal());
        if let Some(directory) = self.paths.iter().map(found).find(|path| is_unsaved && path.is_dir()) {
            let directory = command_line::word(&directory);
            console.note(format_args!(
                "the manifest goes to the terminal, and nothing will be saved; \
                 `brwsum init {directory}` keeps one in the directory, and -o FILE in a file"
            ));
        }
    }

    fn output<'a>(&self, console: &'a Console) -> Result<Output<'a>> {
        let is_redirected =
            || process::stdout().and_then(|out| out.metadata()).is_ok_and(|out| out.is_file());
        Ok(match self.output.open_file(self.resume, self.record.summary.json)? {
            Some(file) => file,
            // The manifest may end up on the terminal, so it must clear the bar first.
            None if console.bar.is_enabled() && !is_redirected() => Output::writer(Results::open(console)?),
            None => Output::stdout()?,
        })
    }
}
