//! Checks files against a manifest.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use super::absence::Absence;
use super::manifest_copies;
use super::session::{Scope, Session};
use super::summary::{Report, Summary};
use super::sums::{SumLists, SumsFile};
use crate::compare::{Check, Comparer, Comparison, Finding, Goal, MtimeRule, Unrecorded};
use crate::error::{Error, ErrorKind, Hint, Result};
use crate::key::Secret;
use crate::manifest::{
    Baseline, Entry, EntryIndex, Excludes, Expected, Kind, List, Manifest, PathSet, Salvaged, Shard,
};
use crate::read::SharedStream;
use crate::run::{Pool, Resources};
use crate::store::{Input, Origin};
use crate::tree::{Mapping, Root, recorded_path, recorded_paths};

/// What to verify, and how. The default checks everything.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// Check only what is at or under these paths. Without any, check everything.
    pub paths: Vec<PathBuf>,
    /// Look for the files in this directory, those with absolute paths too.
    pub directory: Option<PathBuf>,
    /// Look for these parts somewhere else than where they were recorded.
    pub map: Vec<Mapping>,
    /// Fail unless the manifest has this label.
    pub label: Option<OsString>,
    /// Fail unless the manifest has this seal.
    pub seal: Option<[u8; 32]>,
    /// Neither report nor fail on missing paths.
    pub ignore_missing: bool,
    /// Neither report nor fail on added paths.
    pub ignore_added: bool,
    /// Neither report nor fail on other metadata.
    pub ignore_metadata: bool,
    /// Neither report nor fail on additions that match these patterns. Recorded entries are checked anyway.
    pub excludes: Vec<String>,
    /// Take mtimes that are at most this far apart for equal.
    pub mtime_window: Duration,
    /// Check names, kinds, sizes and metadata, and read no file.
    pub no_content: bool,
    /// Glob patterns for files that pass if they still start with their recorded bytes, such as logs.
    pub allow_growth: Vec<String>,
    /// Check only this part.
    pub shard: Option<Shard>,
    /// If the manifest is damaged, check the files whose lines still parse. That is never a success.
    pub salvage: bool,
    /// Report intact paths too.
    pub report_ok: bool,
    /// Read files from their devices, and leave the page cache as it is. Linux only.
    pub no_cache: bool,
    /// Threads, mapping, kernel and progress.
    pub resources: Resources,
    /// Lists for other tools, of the files that are checked.
    pub sums: Vec<SumsFile>,
}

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
    report: impl FnMut(&Finding) -> io::Result<()> + Send,
) -> Result<Summary> {
    run(manifest, secret, options, None, report)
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
    report: impl FnMut(&Finding) -> io::Result<()> + Send,
) -> Result<Summary> {
    if options.no_content {
        return Err(Error::usage("a stream has nothing but content, so it cannot be checked without it"));
    }
    run(manifest, secret, options, Some((name, SharedStream(&Mutex::new(stream)))), report)
}

/// A stream of the caller's, and the name of its entry if one was given.
type NamedStream<'a> = (Option<&'a Path>, SharedStream<'a>);

fn run(
    manifest: Input,
    secret: &Secret,
    options: &VerifyOptions,
    stream: Option<NamedStream>,
    report: impl Report,
) -> Result<Summary> {
    if options.no_content && !options.sums.is_empty() {
        return Err(Error::usage("sums cannot be made without reading content"));
    }
    if !options.allow_growth.is_empty() && !options.sums.is_empty() {
        return Err(Error::usage(
            "sums cannot be made of files that may have grown, since nothing vouches for their ends",
        ));
    }
    let Input { source, origin } = manifest;
    let (pool, kernel) = (Pool::new(&options.resources), options.resources.kernel);
    let verifier = Verifier { options, pool: &pool, origin: &origin, stream };
    let expected = Expected { label: options.label.as_deref(), seal: options.seal };

    let mut source = Replayable { source, copy: options.salvage.then(Vec::new) };
    let opened = Manifest::read(&mut source, &pool)
        .and_then(|manifest| manifest.authenticate(secret, expected, kernel, &pool));
    match (opened.map_err(|error| origin.name_in(error)), source.copy.take()) {
        (Ok(manifest), copy) => {
            drop((source, copy));
            let mut summary = Summary::default();
            summary.seal = manifest.seal();
            verifier.check(Baseline::Authentic(&manifest), summary, report)
        }
        (Err(damage), Some(copy)) if damage.kind() == ErrorKind::Damaged => {
            let again = io::Cursor::new(copy).chain(source.source);
            let outcome = Salvaged::read(again, secret, kernel, &pool).and_then(|mut lines| {
                verifier.find_key(&mut lines)?;
                verifier.check(Baseline::Salvaged(&lines), salvage_summary(&damage, &lines), report)
            });
            // Whatever else goes wrong, the manifest is not authentic.
            outcome.map_err(|error| match error.kind() {
                ErrorKind::WrongSecret => origin.name_in(error),
                ErrorKind::Cancelled => error,
                _ => error.with_kind(ErrorKind::Damaged).about(&damage),
            })
        }
        (Err(error), _) => Err(error),
    }
}

fn salvage_summary(damage: &Error, lines: &Salvaged) -> Summary {
    let mut summary = Summary::default();
    summary.salvaged = true;
    summary.errors.push(damage.to_string());
    summary.errors.push(format!(
        "the list itself proves nothing, since entries may have been lost: only files whose lines still parse were checked (lines that do not: {})",
        lines.lost_lines
    ));
    summary
}

/// Keeps a copy of what is read, for a second try at a manifest that cannot be read twice.
struct Replayable<R> {
    source: R,
    copy: Option<Vec<u8>>,
}

impl<R: Read> Read for Replayable<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        if let Some(copy) = &mut self.copy {
            copy.try_reserve(count)?;
            copy.extend_from_slice(&buffer[..count]);
        }
        Ok(count)
    }
}

/// The steps of a check, which a scrub takes too.
pub(super) struct Verifier<'a> {
    pub options: &'a VerifyOptions,
    pub pool: &'a Pool,
    pub origin: &'a Origin,
    pub stream: Option<NamedStream<'a>>,
}

impl<'a> Verifier<'a> {
    fn check(&self, baseline: Baseline, mut summary: Summary, mut report: impl Report) -> Result<Summary> {
        let (mut paths, mut stream) = (recorded_paths(&self.options.paths)?, None);
        if let Some((name, source)) = self.stream {
            let entry = entry_for_stream(baseline.list(), name)?;
            paths.insert(&entry.path());
            stream = Some((entry.index, source));
        }
        let mut lists = SumLists::open(&self.options.sums, &self.origin.place)?;
        let mut session = self.open(baseline, paths)?;
        session.allow_growth(&self.options.allow_growth)?;
        session.refuse_recorded(lists.origins())?;
        session.tree.extras.kinds = lists.kinds();
        let comparer = Comparer { stream, ..session.comparer() };
        let (selected, added) = self.select(&session, &comparer, &mut summary);
        let entries = selected.iter().map(|&index| baseline.list().get(index));
        lists.check_names(entries.filter(|entry| entry.kind().is_file()).map(Entry::path))?;
        let report_early = |finding: Finding| summary.report(&mut report, finding);
        let comparison = comparer.compare_with_extras(&selected, added, report_early, |entry, intact| {
            lists.add(&entry.path(), &intact.sums);
            Ok(())
        })?;
        self.conclude(&session, &comparison, &mut summary, report)?;
        lists.write(&mut summary)?;
        Ok(summary)
    }

    pub fn open<'s>(&self, baseline: Baseline<'s>, paths: PathSet) -> Result<Session<'s>>
    where
        'a: 's,
    {
        let options = self.options;
        let scope = Scope {
            directory: options.directory.as_deref(),
            map: &options.map,
            paths,
            manifest: self.origin,
            no_cache: options.no_cache,
        };
        let mut session =
            Session::open(baseline, Goal::Check(options.as_check()), scope, self.pool, &options.resources)?;
        session.tree.excused = Excludes::new(&options.excludes).map_err(Error::usage)?;
        Ok(session)
    }

    /// The entries to check, and the named paths that are additions.
    pub fn select<'s>(
        &self,
        session: &'s Session,
        comparer: &Comparer,
        summary: &mut Summary,
    ) -> (Vec<EntryIndex>, Vec<Root<'s>>) {
        let (baseline, mut selection) = (comparer.baseline, session.select());
        let added = self.added_among(comparer, &selection.unrecorded, summary);
        let is_checked = |entry: Entry| baseline.vouches_for(entry) && self.is_in_shard(entry);
        selection.entries.retain(|&index| is_checked(baseline.list().get(index)));
        summary.entries = selection.entries.len() as u64;
        (selection.entries, added)
    }

    /// Reports the findings that come last, and all else that there is to say.
    pub fn conclude(
        &self,
        session: &Session,
        comparison: &Comparison,
        summary: &mut Summary,
        mut report: impl Report,
    ) -> Result<()> {
        comparison.findings(|_, finding| summary.report(&mut report, finding))?;
        if let Some(manifest) = session.tree.filter.manifest
            && let Some(absence) = Absence::find(manifest, &session.tree, comparison, |_| false)
        {
            summary.warnings.push(absence.to_string());
            summary.hints.extend(absence.hint(self.origin, self.options.directory.as_deref()));
        }
        if let Some(manifest) = session.tree.filter.manifest.filter(|_| !self.options.no_content) {
            summary.hints.extend(manifest_copies::hints(manifest, self.origin, &session.tree, comparison));
        }
        summary.warnings.extend(session.tree.excused.warnings());
        if comparison.excused_everything {
            summary.errors.push("nothing was checked: every selected file is missing".into());
        }
        for (path, fault) in comparison.listing.unlisted_directories() {
            summary.errors.push(format!("{path}: cannot list what was added: {fault}"));
        }
        session.summarize(comparison, summary);
        Ok(())
    }

    /// The named paths that are additions. It is an error if one is neither that nor selects an entry.
    fn added_among<'p>(
        &self,
        comparer: &Comparer,
        paths: &[Unrecorded<'p>],
        summary: &mut Summary,
    ) -> Vec<Root<'p>> {
        let reports_added = !self.options.ignore_added && comparer.baseline.authentic().is_some();
        let (mut added, mut cursor) = (Vec::new(), comparer.tree.cursor());
        for &Unrecorded { path, has_entries_below } in paths {
            let cause = match comparer.as_added(&mut cursor, path) {
                Ok(Some((directory, root))) if reports_added => {
                    added.extend(self.is_in_shard(directory).then_some(root));
                    continue;
                }
                Ok(_) if has_entries_below => continue,
                Ok(_) => "the manifest has nothing at or under this path".to_owned(),
                Err(fault) => fault.to_string(),
            };
            summary.errors.push(format!("{path}: nothing was checked: {cause}"));
        }
        added
    }

    fn is_in_shard(&self, entry: Entry) -> bool {
        self.options.shard.is_none_or(|shard| shard.contains(&entry.path()))
    }
}

impl VerifyOptions {
    pub(super) fn as_check(&self) -> Check {
        Check {
            reads_content: !self.no_content,
            // A move takes content to prove, and both of its ends in one run.
            seeks_moves: !self.no_content && self.shard.is_none(),
            reports_intact: self.report_ok,
            ignores_missing: self.ignore_missing,
            ignores_added: self.ignore_added,
            ignores_metadata: self.ignore_metadata,
            mtimes: MtimeRule { window: self.mtime_window },
        }
    }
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
