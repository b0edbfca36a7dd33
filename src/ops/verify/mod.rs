//! Checks files against a manifest.

#[cfg(feature = "archive")]
mod archive;
mod options;
mod salvage;

use std::io::{self, Read};
use std::path::Path;
use std::sync::Mutex;

#[cfg(feature = "archive")]
pub use archive::verify_archive;
pub use options::VerifyOptions;
use salvage::Replayable;

use super::shared::{Report, Run, SumLists, Summary};
use crate::compare::{Comparer, Finding, Selected};
use crate::error::{Error, ErrorKind, Hint, Result};
use crate::key::Secret;
use crate::manifest::{Baseline, Entry, Excludes, Kind, List, PathSet};
use crate::read::SharedStream;
use crate::store::{Input, Origin, RunFiles};
use crate::tree::{Extras, recorded_path};

/// Authenticates a manifest, and then compares files with it.
///
/// Each difference goes to `report`, in manifest order, except for missing, moved and added paths,
/// which come last. An error from `report` ends the run. **`Ok` only means that the run reached its
/// end**: ask the summary.
///
/// ```
/// use brwsum::{Input, Output, Secret, TagOptions, Verdict, VerifyOptions};
///
/// # let scratch = tempfile::tempdir()?;
/// # let release = scratch.path().to_owned();
/// # std::fs::write(release.join("app"), "version 1")?;
/// # let (secret, mut manifest) = (Secret::key(&[7; 32]), Vec::new());
/// # let mut options = TagOptions::default();
/// # (options.directory, options.paths) = (Some(release.clone()), vec![".".into()]);
/// # assert!(brwsum::tag(Output::writer(&mut manifest), &secret, &options, |_| Ok(()))?.is_success());
/// std::fs::write(release.join("app"), "version 2")?;
///
/// let mut options = VerifyOptions::default();
/// options.directory = Some(release);
/// let mut lines = Vec::new();
/// let summary = brwsum::verify(Input::reader(&manifest[..]), &secret, &options, |finding| {
///     lines.push(finding.to_string());
///     Ok(())
/// })?;
/// assert!(!summary.is_success());
/// assert_eq!(summary.count(Verdict::Changed), 1);
/// assert_eq!(lines, ["app: CHANGED"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn verify(
    manifest: Input,
    secret: &Secret,
    options: &VerifyOptions,
    mut report: impl FnMut(&Finding) -> io::Result<()> + Send,
) -> Result<Summary> {
    run(manifest, secret, options, None, &mut report)
}

/// Like [`verify`], and checks the bytes of `stream` as the entry called `name`. A manifest with one
/// entry needs no name.
///
/// Of the other entries, only those at or under `options.paths` are checked.
///
/// ```
/// use brwsum::{Input, Output, Secret, TagOptions, VerifyOptions};
///
/// let (secret, mut manifest) = (Secret::key(&[7; 32]), Vec::new());
/// let (output, options) = (Output::writer(&mut manifest), TagOptions::default());
/// let _ = brwsum::tag_stream(output, &secret, &options, "dump.sql", &b"SELECT 1"[..], |_| Ok(()))?;
///
/// let check = |download: &[u8]| {
///     let options = VerifyOptions::default();
///     brwsum::verify_stream(Input::reader(&manifest[..]), &secret, &options, None, download, |_| Ok(()))
/// };
/// assert!(check(b"SELECT 1")?.is_success());
/// assert!(!check(b"SELECT 2")?.is_success());
/// # Ok::<(), brwsum::Error>(())
/// ```
pub fn verify_stream(
    manifest: Input,
    secret: &Secret,
    options: &VerifyOptions,
    name: Option<&Path>,
    stream: impl Read + Send,
    mut report: impl FnMut(&Finding) -> io::Result<()> + Send,
) -> Result<Summary> {
    if options.no_content {
        return Err(Error::usage("a stream has nothing but content, so it cannot be checked without it"));
    }
    if !options.only.is_empty() {
        return Err(Error::usage(
            "a stream cannot go with patterns that select, since they could pass it over",
        ));
    }
    run(manifest, secret, options, Some((name, SharedStream(&Mutex::new(stream)))), &mut report)
}

/// A stream of the caller's, and the name of its entry if one was given.
type Stream<'a> = (Option<&'a Path>, SharedStream<'a>);

fn run(
    manifest: Input,
    secret: &Secret,
    options: &VerifyOptions,
    stream: Option<Stream>,
    report: Report,
) -> Result<Summary> {
    options.refuse_conflicts()?;
    let (run, Input { source, origin, .. }) = (&Run::new(options.reading()), manifest);
    let mut source = Replayable { source, copy: options.salvage.then(Vec::new) };
    let outcome = run.authenticate(Input::new(&mut source, origin.clone()), options.expected().trust(secret));
    let verifier = Verifier { run, options, origin: &origin, stream };
    match (outcome, source) {
        (Ok((manifest, _)), source) => {
            drop(source);
            verifier.check(Baseline::Authentic(&manifest), Summary::of(&manifest), report)
        }
        (Err(damage), Replayable { source, copy: Some(copy) }) if damage.kind() == ErrorKind::Damaged => {
            // Whatever else goes wrong, the manifest is not authentic.
            verifier.salvage(io::Cursor::new(copy).chain(source), &damage, secret, report).map_err(|error| {
                match error.kind() {
                    ErrorKind::WrongSecret => origin.name_in(error),
                    ErrorKind::Cancelled => error,
                    _ => error.with_kind(ErrorKind::Damaged).about(&damage),
                }
            })
        }
        (Err(error), _) => Err(error),
    }
}

struct Verifier<'a> {
    run: &'a Run,
    options: &'a VerifyOptions,
    origin: &'a Origin,
    stream: Option<Stream<'a>>,
}

impl Verifier<'_> {
    fn check(&self, baseline: Baseline, mut summary: Summary, report: Report) -> Result<Summary> {
        let (Self { run, options, origin, stream }, list) = (self, baseline.list());
        let (location, mut paths) = options.location().resolve(&options.paths, baseline, origin)?;
        summary.selection = (options.shard.is_some() && !paths.is_empty()).then(|| hash_of(&paths));
        let stream_path = stream.map(|(name, _)| entry_for_stream(list, name)).transpose()?.map(Entry::path);
        stream_path.iter().for_each(|path| paths.insert(path));
        let mut sums = SumLists::open(&options.sums, None)?;
        let files = RunFiles::new(Origin::clone(origin), options.inputs().files(), sums.files())?;
        let session = options.open(run, baseline, location, paths, &files)?;

        let may_grow = Excludes::new(&options.allow_growth).map_err(Error::usage)?;
        let Selected { entries, additions } = session.select_to_check(&mut summary)?;
        let selected = entries.iter().map(|&index| list.get(index));
        sums.check_names(selected.filter(|entry| entry.kind().is_file()).map(Entry::path))?;

        let stream = stream_path.as_deref().zip(stream.map(|(_, stream)| stream));
        let plan = session.plan(Extras { sums: sums.kinds(), stream, ..Extras::default() })?;
        let comparer = Comparer { may_grow: Some(&may_grow), ..session.comparer(&plan) };
        let report_early = |finding: Finding| summary.report(report, finding);
        let comparison =
            comparer.compare_with_extras(&entries, additions, report_early, |entry, intact| {
                sums.add(&entry.path(), &intact.sums);
                Ok(())
            })?;
        session.conclude_check(&comparison, &mut summary, report)?;
        sums.write(&mut summary, None)?;
        Ok(summary)
    }
}

fn hash_of(paths: &PathSet) -> [u8; 32] {
    let mut hasher = blake3::Hasher::new();
    for path in paths.iter() {
        hasher.update(path.as_bytes()).update(b"\0");
    }
    hasher.finalize().into()
}

fn entry_for_stream<'a>(list: &'a List, name: Option<&Path>) -> Result<Entry<'a>> {
    let entry = match name {
        Some(name) => list
            .find(&recorded_path(name)?)
            .ok_or_else(|| Error::usage("the manifest has no entry of this name").about_file(name))?,
        None => list.entries().next().filter(|_| list.len() == 1).ok_or_else(|| {
            Error::usage("the manifest has several entries, and the stream could be any")
                .with_hint(Hint::NameTheStream)
        })?,
    };
    if !entry.kind().is_file() && entry.kind() != Kind::Unreadable {
        return Err(Error::usage("a stream can only stand for a file").about_entry(&entry.path()));
    }
    Ok(entry)
}
