//! Records added, moved or changed files in a manifest.

mod plan;
mod remarks;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use plan::Plan;

use super::Summary;
use super::absence::Absence;
use super::session::{Scope, Session};
use crate::compare::{Finding, Goal, MtimeRule, Update};
use crate::error::{Error, Result};
use crate::key::Secret;
use crate::manifest::{Baseline, Expected, Manifest};
use crate::run::{Pool, Resources};
use crate::store::{Input, Locked};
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
    /// and these select no intact file.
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
    let (file, paths) = (manifest.as_ref(), recorded_paths(&options.paths)?);
    let locked = (!options.dry_run).then(|| Locked::open(file, !options.no_wait)).transpose()?;
    let Input { source, origin } = locked.as_ref().map_or_else(|| Input::open(file), Locked::input)?;
    let pool = Pool::new(&options.resources);
    let expected = Expected { label: options.label.as_deref(), seal: options.seal };
    let manifest = Manifest::read(source, &pool)
        .and_then(|manifest| manifest.authenticate(secret, expected, options.resources.kernel, &pool))
        .map_err(|error| origin.name_in(error))?;
    let scope = Scope {
        directory: options.directory.as_deref(),
        map: &options.map,
        paths,
        manifest: &origin,
        no_cache: options.no_cache,
    };
    let session =
        Session::open(Baseline::Authentic(&manifest), options.goal(), scope, &pool, &options.resources)?;

    let (mut summary, selection) = (Summary::default(), session.select());
    let mut new_trees = session.new_roots(&selection.unrecorded, &mut summary)?;
    if selection.entries.is_empty() && new_trees.is_empty() {
        return Err(Error::usage("there is nothing to update"));
    }
    let (comparer, mut cursor) = (session.comparer(), session.tree.cursor());
    let new_paths = selection.unrecorded.iter().map(|unrecorded| unrecorded.path);
    new_trees.extend(new_paths.flat_map(|path| comparer.new_parents(&mut cursor, path)));
    drop(cursor);
    let comparison = comparer.compare(&selection.entries, new_trees, |_| Ok(()))?;
    let is_named = |path: &_| session.paths().contains(path);
    if let Some(absence) = Absence::find(&manifest, &session.tree, &comparison, is_named) {
        return Err(absence.refusal(&origin, options.directory.as_deref()));
    }
    let plan = Plan::new(&comparison, options.accept, session.paths(), &selection.entries);
    (summary.entries, summary.seal) = (plan.entries_after(), manifest.seal());
    if summary.entries == 0 {
        return Err(origin.name_in(Error::usage("no entry would be left, so nothing was written")));
    }
    pool.fail_if_cancelled()?;
    if let Some(locked) = locked.filter(|_| plan.changes_anything()) {
        summary.warnings.extend(locked.warnings.iter().cloned());
        summary.written = Some(locked.path.clone());
        summary.seal = Some(locked.replace(|out| plan.write(&manifest, out))?.0);
    }

    plan.findings(|finding| summary.report(&mut report, finding)).map_err(|error| {
        match summary.written().zip(summary.seal) {
            Some((file, seal)) => error.after_replacing(file, seal),
            None => error,
        }
    })?;
    remarks::add(&mut summary, &comparison, &plan, options.accept);
    if options.accept.changed {
        let streams = selection.entries.iter().map(|&index| manifest.list().get(index));
        remarks::warn_of_streams(&mut summary, streams.filter(|&entry| comparer.leaves_stream(entry)));
    }
    session.summarize(&comparison, &mut summary);
    Ok(summary)
}

impl UpdateOptions {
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
