//! Records added, moved or changed files in a manifest.

mod exclude;
mod plan;
mod remarks;
mod select;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use exclude::Covered;
use plan::Plan;

use super::absence::Absence;
use super::session::{Scope, Session};
use super::{Summary, unused_patterns};
use crate::compare::{Finding, Goal, MtimeRule, Update, Verdict};
use crate::error::{Error, Result};
use crate::key::Secret;
use crate::manifest::{Authentic, Baseline, Excludes, Expected, Manifest, PathSet, Usage};
use crate::run::{Pool, Resources};
use crate::store::{Input, Locked, Origin};
use crate::tree::{Mapping, recorded_paths};

/// The differences that an update accepts. By default `added` and `moved`, which lose nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Accept {
    /// New paths, and those that were unreadable and can be read now.
    pub added: bool,
    /// Files that are proven to have moved, and the directories, links and empty files that went along.
    pub moved: bool,
    /// Other content or metadata. A corrupt file is accepted only if it is itself one of the paths,
    /// and these select no intact file; without recursion, never.
    pub changed: bool,
    /// Paths that are gone.
    pub missing: bool,
    /// Corrupt files. This gives up the only proof of what they held.
    pub corrupt: bool,
}

impl Default for Accept {
    fn default() -> Self {
        Self { added: true, moved: true, changed: false, missing: false, corrupt: false }
    }
}

/// What to update, and how.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct UpdateOptions {
    /// Limit the run to these parts, or add them as new trees. Without any, update everything.
    pub paths: Vec<PathBuf>,
    /// Take each of the `paths` alone, as from a package's list of files: nothing in a directory is
    /// selected, and no tree is new. A path that is neither an entry nor an addition is
    /// [passed over](Summary::passed_over).
    pub no_recursion: bool,
    /// Add these patterns to the header, and drop the entries that they cover, each as
    /// [`Verdict::Excluded`]. That concerns the whole manifest, so there must be no `paths`.
    pub excludes: Vec<String>,
    /// Give the manifest this label. An empty one removes it.
    pub set_label: Option<OsString>,
    /// Look for the files in this directory, those with absolute paths too.
    pub directory: Option<PathBuf>,
    /// Look for these parts somewhere else than where they were recorded.
    pub map: Vec<Mapping>,
    /// Fail unless the manifest has this label.
    pub label: Option<OsString>,
    /// Fail unless the manifest has this seal.
    pub seal: Option<[u8; 32]>,
    /// Which differences to accept. Recorded files are read only to accept `changed` or `corrupt`.
    pub accept: Accept,
    /// Glob patterns for files whose growth is accepted, if they still start with their recorded bytes.
    pub allow_growth: Vec<String>,
    /// Do not read files whose recorded size and mtime still hold.
    pub trust_mtime: bool,
    /// Take mtimes that are at most this far apart for equal.
    pub mtime_window: Duration,
    /// Report what would be done, and write nothing.
    pub dry_run: bool,
    /// If another update holds the manifest, fail with [`io::ErrorKind::WouldBlock`] instead of waiting.
    pub no_wait: bool,
    /// Read files from their devices, and leave the page cache as it is. Linux only.
    pub no_cache: bool,
    /// Threads, mapping, kernel and progress.
    pub resources: Resources,
}

/// Authenticates the manifest in a file, records the accepted differences, and replaces it.
///
/// The file is locked meanwhile, and is replaced whole or not at all. Once that is done, each
/// difference goes to `report`, with whether it was accepted. Should that fail, the error has the
/// [new seal](Error::new_seal).
///
/// ```
/// use brwsum::{Output, Secret, TagOptions, UpdateOptions, Verdict};
///
/// # let scratch = tempfile::tempdir()?;
/// # let (photos, manifest) = (scratch.path().to_owned(), scratch.path().join("photos.brwsum"));
/// # std::fs::write(photos.join("a.jpg"), "a picture")?;
/// # let secret = Secret::key(&[7; 32]);
/// # let mut options = TagOptions::default();
/// # (options.directory, options.paths) = (Some(photos.clone()), vec![".".into()]);
/// # assert!(brwsum::tag(Output::create(&manifest)?, &secret, &options, |_| Ok(()))?.is_success());
/// std::fs::rename(photos.join("a.jpg"), photos.join("beach.jpg"))?;
/// std::fs::write(photos.join("b.jpg"), "another picture")?;
///
/// let mut options = UpdateOptions::default();
/// options.directory = Some(photos);
/// let summary = brwsum::update(&manifest, &secret, &options, |_| Ok(()))?;
/// assert!(summary.is_success());
/// assert_eq!([Verdict::Moved, Verdict::Added].map(|verdict| summary.count(verdict)), [1, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn update(
    manifest: impl AsRef<Path>,
    secret: &Secret,
    options: &UpdateOptions,
    mut report: impl FnMut(&Finding) -> io::Result<()> + Send,
) -> Result<Summary> {
    options.check()?;
    let (file, paths) = (manifest.as_ref(), recorded_paths(&options.paths)?);
    let locked = (!options.dry_run).then(|| Locked::open(file, !options.no_wait)).transpose()?;
    let Input { source, origin } = locked.as_ref().map_or_else(|| Input::open(file), Locked::input)?;
    let pool = Pool::new(&options.resources);
    let expected = Expected { label: options.label.as_deref(), seal: options.seal };
    let mut manifest = Manifest::read(source, &pool)
        .and_then(|manifest| manifest.authenticate(secret, expected, options.resources.kernel, &pool))
        .map_err(|error| origin.name_in(error))?;
    let is_relabelled = options.relabel(&mut manifest);
    let patterns = exclude::new_patterns(&manifest, &options.excludes);
    let (mut summary, mut excluded) = (Summary::default(), Vec::new());
    if !patterns.is_empty() {
        let excludes = Excludes::new(&patterns).map_err(Error::usage)?;
        summary.warnings.extend(excludes.warnings());
        let whole = options.open(&manifest, PathSet::default(), &origin, &pool)?;
        let covered = Covered::find(&manifest, &excludes, &whole.tree)?;
        drop(whole);
        manifest.exclude(&patterns, &covered.entries)?;
        excluded = covered.paths;
    }

    let mut session = options.open(&manifest, paths, &origin, &pool)?;
    session.tree.pattern_usage = Usage::new(&patterns);
    excluded.iter().for_each(|(path, is_directory)| session.tree.pattern_usage.note(path, *is_directory));
    session.allow_growth(&options.allow_growth)?;
    let selection = match options.no_recursion {
        true => select::paths_alone(&mut session, &mut summary)?,
        false => select::trees(&session, &mut summary)?,
    };
    let comparer = session.comparer();
    let comparison = comparer.compare(&selection.entries, selection.additions, |_| Ok(()))?;
    let is_named = |path: &_| session.tree.links.is_root(path);
    if let Some(absence) = Absence::find(&manifest, &session.tree, &comparison, is_named) {
        return Err(absence.refusal(&origin, options.directory.as_deref()));
    }
    // A package's list may have just one file in the trees, so it says nothing about rot.
    let named = Some(session.paths()).filter(|_| !options.no_recursion);
    let plan = Plan::new(&comparison, options.accept, named, &selection.entries);
    (summary.entries, summary.seal) = (plan.entries_after(), manifest.seal());
    if summary.entries == 0 {
        return Err(origin.name_in(Error::usage("no entry would be left, so nothing was written")));
    }
    pool.fail_if_cancelled()?;
    if let Some(locked) = locked.filter(|_| is_relabelled || !patterns.is_empty() || plan.changes_anything())
    {
        summary.warnings.extend(locked.warnings.iter().cloned());
        summary.written = Some(locked.path.clone());
        summary.seal = Some(locked.replace(|out| plan.write(&manifest, out))?.0);
    }

    let mut pass_on = |finding: Finding| summary.report(&mut report, finding);
    let reported = excluded
        .iter()
        .try_for_each(|(path, _)| {
            pass_on(Finding { accepted: Some(true), ..Finding::new(path, Verdict::Excluded) })
        })
        .and_then(|()| plan.findings(pass_on));
    reported.map_err(|error| match summary.written().zip(summary.seal) {
        Some((file, seal)) => error.after_replacing(file, seal),
        None => error,
    })?;
    remarks::add(&mut summary, &comparison, &plan, options.accept);
    if options.accept.changed {
        let streams = selection.entries.iter().map(|&index| manifest.list().get(index));
        remarks::warn_of_streams(&mut summary, streams.filter(|&entry| comparer.leaves_stream(entry)));
    }
    summary.warnings.extend(unused_patterns::warnings(&session.tree, &comparison.listing));
    session.summarize(&comparison, &mut summary);
    Ok(summary)
}

impl UpdateOptions {
    fn check(&self) -> Result<()> {
        if self.no_recursion && self.paths.is_empty() {
            return Err(Error::usage("an update without recursion needs at least one path"));
        }
        if !self.excludes.is_empty() && !self.paths.is_empty() {
            return Err(Error::usage(
                "a pattern holds for the whole manifest, so it cannot go with paths; quote it, if the shell expanded it",
            ));
        }
        Ok(())
    }

    /// Returns whether the label has changed.
    fn relabel(&self, manifest: &mut Authentic) -> bool {
        let Some(label) = &self.set_label else { return false };
        let label = Some(label.as_encoded_bytes().to_vec()).filter(|label| !label.is_empty());
        let is_new = label != manifest.header().label;
        manifest.set_label(label);
        is_new
    }

    fn open<'a>(
        &'a self,
        manifest: &'a Authentic,
        paths: PathSet,
        origin: &'a Origin,
        pool: &'a Pool,
    ) -> Result<Session<'a>> {
        let scope = Scope {
            directory: self.directory.as_deref(),
            map: &self.map,
            paths,
            manifest: origin,
            no_cache: self.no_cache,
        };
        Session::open(Baseline::Authentic(manifest), self.goal(), scope, pool, &self.resources)
    }

    fn goal(&self) -> Goal {
        Goal::Update(Update {
            records_added: self.accept.added,
            records_changes: self.accept.changed,
            records_rot: self.accept.corrupt,
            trusts_mtime: self.trust_mtime,
            mtimes: MtimeRule { window: self.mtime_window },
        })
    }
}
