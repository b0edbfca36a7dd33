//! Copies a directory, and proves that each copy holds all of it.

mod destination;
mod home;
mod names;
mod prepare;
mod read_back;
mod record;
mod source;
mod tee;
mod transfer;

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use destination::Destination;
use home::NewManifest;
use source::Source;

use super::shared::options::options;
use super::shared::{Report, Run, Summary};
use crate::compare::{Finding, Verdict};
use crate::error::{Error, Result};
use crate::key::{Content, Secret, Tagger};
use crate::manifest::{RecordedPath, RecordedPathBuf};
use crate::read::ReadContext;
use crate::run::{Amount, Pool};
use crate::text::as_typed;

options! {
    /// How to copy. The copies are read back from their devices, with or without `no_cache`.
    pub struct CopyOptions: reading {
        /// Glob patterns for what is not to be copied. Paths start at the source.
        pub excludes: Vec<String>,
        /// Do not read a second time what no manifest of the source vouches for.
        pub read_once: bool,
        /// Count what would be copied, read no content, and write nothing.
        pub dry_run: bool,
    }
}

/// The outcome of a [`copy`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[must_use = "a copy that ended may still be incomplete"]
pub struct Copied {
    /// The findings, errors, warnings and status. It counts the first read of the source.
    pub summary: Summary,
    /// In the order in which they were given.
    pub destinations: Vec<CopiedTo>,
    /// What the patterns left out, [escaped](crate::escape). A directory stands for all that is in it.
    pub excluded: Vec<String>,
    /// Whether every read that was to come from a device is known to have.
    pub is_from_devices: bool,
}

/// What a [`copy`] did at one destination.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CopiedTo {
    /// As it was given.
    pub path: PathBuf,
    /// The files and links that were written, or in a dry run would be.
    pub written: Amount,
    /// Those that were there already, and are equal. A dry run compares only kinds and sizes.
    pub present: Amount,
    /// How many times, modes, owners, attributes and hard links could not be kept.
    pub not_kept: u64,
    /// Whether it holds all that was to be copied, and its manifest fits.
    pub is_complete: bool,
}

impl Copied {
    /// Whether every destination holds every file of the source, as read back from its device.
    pub fn may_wipe_source(&self) -> bool {
        let are_complete = self.destinations.iter().all(|copy| copy.is_complete);
        self.summary.is_success() && are_complete && self.excluded.is_empty() && self.is_from_devices
    }
}

/// Makes each of the `destinations` a copy of the directory `source`, in one read, and then reads each back.
///
/// Files must fit the manifest of the source, if it has one. No file is overwritten: one that differs is
/// [`Changed`](Verdict::Changed). Each destination ends up with a manifest. The path of a finding starts with the
/// source or the destination that it is about.
///
/// ```
/// # let scratch = tempfile::tempdir()?;
/// # let [card, disk] = ["card", "disk"].map(|name| scratch.path().join(name));
/// # std::fs::create_dir(&card)?;
/// # std::fs::write(card.join("a.jpg"), "a picture")?;
/// # let secret = brwsum::Secret::key(&[7; 32]);
/// let copied = brwsum::copy(&card, &[disk], &secret, &Default::default(), |_| Ok(()))?;
/// assert!(copied.summary.is_success());
/// assert_eq!(copied.destinations[0].written.files, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn copy(
    source: impl AsRef<Path>,
    destinations: &[PathBuf],
    secret: &Secret,
    options: &CopyOptions,
    mut report: impl FnMut(&Finding) -> io::Result<()> + Send,
) -> Result<Copied> {
    run(source.as_ref(), destinations, secret, options, &mut report)
}

/// What all steps of a copy use.
struct Job<'a> {
    run: &'a Run,
    secret: &'a Secret,
    options: &'a CopyOptions,
    /// For the reads that must come from a device.
    device: ReadContext<'a>,
}

/// The source as it was read.
struct Original<'a> {
    source: &'a Source<'a>,
    tagger: &'a Tagger,
    /// What the tagger made of each file and link, unless the source failed to give it.
    contents: &'a [Option<Content>],
}

struct Log<'r> {
    summary: Summary,
    report: Report<'r>,
}

impl Log<'_> {
    /// Reports a difference at `path` in the directory `top`.
    fn differs(
        &mut self,
        top: &Path,
        path: &RecordedPath,
        verdict: Verdict,
        why: Option<&str>,
    ) -> Result<()> {
        let path = under(&as_typed(top), path);
        let accepted = (verdict == Verdict::Added && why.is_none()).then_some(true);
        self.summary.report(self.report, Finding { error: why, accepted, ..Finding::new(&path, verdict) })
    }

    fn error(&mut self, top: &Path, path: &RecordedPath, problem: impl Display) {
        self.summary.errors.push(format!("{}: {problem}", under(&as_typed(top), path)));
    }
}

fn under(top: &[u8], path: &RecordedPath) -> RecordedPathBuf {
    RecordedPathBuf::normalize(&[top, b"/", path.as_bytes()].concat())
}

fn run(
    from: &Path,
    to: &[PathBuf],
    secret: &Secret,
    options: &CopyOptions,
    report: Report,
) -> Result<Copied> {
    if to.is_empty() {
        return Err(Error::usage("a copy needs at least one destination"));
    }
    // Open. A thread has a directory, a file of the source, one for each destination, and a copy of one to close.
    let pool = Pool::with_open_files(&options.resources, 3 + to.len());
    let run = Run { pool, reading: options.reading() };
    let job =
        Job { run: &run, secret, options, device: ReadContext::new(&run.pool, &options.resources, true) };
    let mut log = Log { summary: Summary::default(), report };
    let places = prepare::resolve(from, to)?;
    let source = Source::open(&job, from, &mut log)?;
    let open = |(typed, real)| Destination::new(&job, typed, real, &source, &mut log);
    let mut copies = to.iter().map(PathBuf::as_path).zip(places).map(open).collect::<Result<Vec<_>>>()?;
    let is_needed = source.home.is_none() || copies.iter().any(Destination::needs_new_manifest);
    let new = is_needed.then(|| NewManifest::prepare(&job)).transpose()?;
    let keys = source.home.as_ref().map(|home| &home.manifest).or(new.as_ref().map(|new| &new.keys));
    let tagger = keys.expect("a source without a manifest needs a new one").tagger();

    let mut seen = source.identities();
    for copy in &mut copies {
        let outcome = copy.prepare(&job, &source, &mut seen, &mut log);
        copy.give_up_on(outcome, &mut log)?;
    }
    if !options.dry_run {
        let contents = transfer::all(&job, &source, tagger, &mut copies, &mut log)?;
        let original = Original { source: &source, tagger, contents: &contents };
        for copy in &mut copies {
            copy.finish_directories(&job, &source, &mut log)?;
            if copy.is_working() {
                let outcome = record::destination(&job, &original, new.as_ref(), copy, &mut log);
                copy.give_up_on(outcome, &mut log)?;
            }
        }
        source.report_changes(&job, &mut log)?;
    }

    let destinations = copies.iter().map(|copy| copy.conclude(&job, &source, &mut log)).collect();
    let (mut summary, cached) = (log.summary, job.device.warnings());
    let is_from_devices = cached.is_empty() && !options.dry_run;
    summary.warnings.extend(cached);
    let excluded = source.excluded.iter().map(ToString::to_string).collect();
    Ok(Copied { summary, destinations, excluded, is_from_devices })
}
