//! `brwsum cat`.

use std::io::Read;
use std::path::PathBuf;

use brwsum::{CatOptions, Finding};

use crate::cli::failure::{Failure, Result};
use crate::cli::flags::{CheckFlags, set_check_options};
use crate::cli::input::stdin::{self, is_dash};
use crate::cli::input::{ManifestFile, files};
use crate::cli::output::{Console, Results, summary};
use crate::cli::text::only_if;

/// Print a recorded file, but only once all of it has verified
///
/// If it does not, nothing goes to standard output. What is written is what was checked, even if the file changes
/// meanwhile. Beyond 8 MiB, it waits in an unnamed file in TMPDIR. Verdicts go to standard error.
#[derive(clap::Args)]
#[command(mut_arg("json", |flag| flag.hide(true)), mut_arg("mtime_window", |flag| flag.hide(true)))]
pub struct Args {
    /// A manifest, a directory that has one, or - for standard input
    manifest: PathBuf,
    /// The recorded file
    path: PathBuf,
    /// Take its bytes from here; - is standard input
    file: Option<PathBuf>,
    #[command(flatten)]
    check: CheckFlags,
}

pub fn run(args: Args, console: &Console) -> Result<u8> {
    let (check, mut options) = (&args.check, CatOptions::default());
    set_check_options!(options, check, console, without_mtimes);
    if check.report.summary.json {
        return Err(Failure::usage("cat has no --json, since standard output is for the file"));
    }
    stdin::refuse("the PATH of cat", [&args.path])?;
    let mut manifest = ManifestFile::open(&args.manifest)?;
    stdin::claim_if_among(&args.file, stdin::CONTENT)?;
    let secret = check.secret.for_reading()?.read(console, || manifest.peek_kdf())?;
    let open = |file: &PathBuf| if is_dash(file) { files::stream() } else { files::open(file, "file") };
    let mut file = args.file.as_ref().map(open).transpose()?;
    let source = file.as_mut().map(|file| file as &mut (dyn Read + Send));

    let (mut report, mut out) = (check.report.summary.open(console, false)?, Results::open(console)?);
    let print = |finding: &Finding| report.finding(finding);
    let cat = |input| brwsum::cat(input, &secret, &options, &args.path, source, &mut out, print);
    let outcome = console.bar.show_during(|| manifest.pass_to(cat))?;
    out.finish()?;
    report.finish(&outcome, &[])?;
    let work = summary::work_and_verdict(&outcome, options.directory.as_deref());
    let withheld = only_if(!outcome.is_success(), "; nothing was written");
    report.summarize(format_args!("checked {work}{withheld}"));
    Ok(outcome.status())
}
