//! Undoes differences, with bytes that fit their tags.
//!
//! A check finds the differences, and each becomes a [`task`]. [`restore`] takes one: it looks at what is at
//! the [`site`] now, and finds good [`content`] in the [`copies`], in [`parity`] or [`by_content`]. It writes the new
//! file beside the old one, keeps a [`backup`], and renames. Other names of that file become [`hard_links`].
//! Metadata alone is set [`in_place`]. Nothing is written in a directory that is [`protected`]. A second look at
//! names and metadata then reports what the [`run`] itself has left wrong.

mod backup;
mod by_content;
mod content;
mod copies;
mod directories;
mod file;
mod hard_links;
mod in_place;
mod manifest;
mod metadata;
mod options;
mod outcome;
mod parity;
mod protected;
mod restore;
mod run;
mod site;
mod task;

use std::io;

use backup::Backups;
use copies::TreeCopy;
use directories::Directories;
use manifest::ManifestRestorer;
pub use options::{Backup, RepairOptions, Restore};
pub use outcome::{Donor, Repair};
use protected::Protected;
use restore::Restorer;
use run::Report;

use super::scrub::StateDirectory;
use super::shared::options::Reading;
use super::shared::{Run, Scope, Session, Summary};
use crate::compare::{Comparison, Goal, Selected, Verdict};
use crate::error::{Choice, Hint, Result};
use crate::key::Secret;
use crate::manifest::Baseline;
use crate::run::Pool;
use crate::store::{Input, RunFiles};
use crate::sys;
use crate::tree::{Extras, PathMap};
use crate::warning::Warning;

/// What a thread has open beside its files in the copies: the old file, the new one, a backup, and the
/// directories on the way to each.
const DESCRIPTORS_PER_THREAD: usize = 10;

/// Authenticates a manifest, compares files with it, and restores those that differ in the chosen ways.
///
/// A damaged manifest is restored first, from its spare or a copy: see [`Input::open_to_repair`].
///
/// Only bytes that fit their tag are put in place. They come from any file that has them, from parity, from
/// several damaged versions spliced together, or from the damaged file with one bit flipped back.
/// Each difference goes to `report` once it is dealt with. An error from `report` ends the run,
/// and what was restored by then stays.
/// **`Ok` only means that the run reached its end**: the summary is a success only if a
/// [`verify`](crate::verify) of the same paths would now be one.
///
/// ```
/// use brwsum::{Backup, Input, Output, RepairOptions, Secret, TagOptions};
///
/// # let scratch = tempfile::tempdir()?;
/// # let [archive, copy] = ["archive", "copy"].map(|name| scratch.path().join(name));
/// # for directory in [&archive, &copy] {
/// #     std::fs::create_dir(directory)?;
/// #     std::fs::write(directory.join("letter"), "Dear all")?;
/// # }
/// # let (secret, mut manifest) = (Secret::key(&[7; 32]), Vec::new());
/// # let mut options = TagOptions::default();
/// # (options.directory, options.paths) = (Some(archive.clone()), vec![".".into()]);
/// # assert!(brwsum::tag(Output::writer(&mut manifest), &secret, &options, |_| Ok(()))?.is_success());
/// // Both are damaged: one is gone, and the other has a flipped bit.
/// std::fs::remove_file(archive.join("letter"))?;
/// std::fs::write(copy.join("letter"), "Dear All")?;
///
/// let mut options = RepairOptions::default();
/// options.directory = Some(archive.clone());
/// options.from = vec![copy];
/// options.restore.missing = true;
/// options.backup = Backup::None;
/// let summary = brwsum::repair(Input::reader(&manifest[..]), &secret, &options, |repair| {
///     println!("{repair}");
///     Ok(())
/// })?;
/// assert!(summary.is_success());
/// assert_eq!(summary.repaired(), 1);
/// assert_eq!(std::fs::read(archive.join("letter"))?, b"Dear all");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn repair(
    manifest: Input,
    secret: &Secret,
    options: &RepairOptions,
    mut report: impl FnMut(&Repair) -> io::Result<()> + Send,
) -> Result<Summary> {
    run(manifest, secret, options, &mut report)
}

fn run(manifest: Input, secret: &Secret, options: &RepairOptions, report: Report) -> Result<Summary> {
    let copies = options.from.iter().map(|path| TreeCopy::open(path)).collect::<Result<Vec<_>>>()?;
    let files_in_copies = copies.len() * if options.map.is_empty() { 1 } else { 2 };
    let pool = Pool::with_open_files(&options.resources, DESCRIPTORS_PER_THREAD + files_in_copies);
    let run = Run { pool, reading: Reading { no_cache: true, ..options.reading() } };
    let (manifest, mut origin, mended) =
        manifest::open(&run, manifest, options.expected().trust(secret), &options.from)?;
    let (location, paths) =
        options.location().resolve(&options.paths, Baseline::Authentic(&manifest), &origin)?;
    let mut summary = Summary::of(&manifest);
    let (list, header, dry_run) = (manifest.list(), manifest.header(), options.dry_run);
    let is_manifest_good = mended.is_none();
    if let Some(mended) = mended {
        let protected = &Protected::new(&copies, list, location.directory.as_deref(), &PathMap::default())?;
        let backups = Backups::open(&options.backup, &origin, header, protected)?;
        let (reading, backups, summary) = (&run.read_context(), backups.as_ref(), &mut summary);
        origin = ManifestRestorer { reading, protected, backups, dry_run, summary, report }
            .manifest(mended, origin)?;
    }

    let (files, goal) = (RunFiles::of(origin), Goal::check(options.mtime_window));
    let scope = Scope { only: &options.only, ..Scope::new(location, paths, &files) };
    // A copy that is read from cannot be the one to repair.
    let is_source = |choice: &Choice| {
        let is_from =
            |directory| options.from.iter().any(|from| sys::identity(from) == sys::identity(directory));
        choice.directory.as_deref().is_some_and(is_from)
    };
    let mut session = Session::open(&run, Baseline::Authentic(&manifest), goal, scope)
        .map_err(|error| error.without_choices(is_source))?;
    session.hint = session.hint.and_then(|hint| hint.without_choices(is_source));
    if let Some(tree) = session.own_directory() {
        copies.iter().try_for_each(|copy| copy.refuse_if_below_top(list, tree))?;
    }

    let (tree, reading, directory) = (&session.tree, &session.reading, session.directory.as_deref());
    let protected = &Protected::new(&copies, list, directory, &tree.map)?;
    let backups = Backups::open(&options.backup, &files.manifest, header, protected)?;
    let (manifest, copies, backups) = (&manifest, &copies[..], backups.as_ref());
    let directories = &Directories::new(tree, copies, manifest, protected);
    if is_manifest_good || summary.repaired() > 0 {
        let restorer =
            ManifestRestorer { reading, protected, backups, dry_run, summary: &mut summary, report };
        restorer.spare(manifest, &files.manifest)?;
    }
    let parity = match session.parity(manifest, options.parity_directory.as_deref()) {
        // The copies may well be enough.
        Err(error) if options.parity_directory.is_none() => {
            summary.warnings.push(Warning::parity_not_used(error));
            None
        }
        parity => parity?,
    };
    let restorer = &Restorer {
        options,
        tree,
        reading,
        manifest,
        parity: parity.as_ref(),
        copies,
        protected,
        directories,
        backups,
    };
    let plan = session.plan(Extras::default())?;
    let Selected { entries, additions } = session.select_to_check(&mut summary)?;
    let (comparison, restored) =
        run::repair_all(restorer, &session.comparer(&plan), &entries, additions, &mut summary, report)?;

    if let Some(states) = &options.state_directory {
        let noted = StateDirectory(states).note_mended(&restored, manifest, tree);
        summary.warnings.extend(noted.err().map(Warning::repairs_not_noted));
    }

    if let Some(parity) = parity.filter(|parity| !dry_run && parity.why_read_only().is_none())
        && let Err(error) = parity::renew(parity, tree, &entries, &mut summary)
    {
        run.pool.fail_if_cancelled()?;
        summary.errors.push(error.to_string());
    }

    conclude(&session, &comparison, &mut summary)?;
    if !options.no_cache {
        summary.warnings.retain(|warning| warning.kind() != "cache");
    }
    Ok(summary)
}

/// Adds all that a check has to say beside its findings. Advice about absent trees holds only if nothing was restored.
fn conclude(session: &Session, comparison: &Comparison, summary: &mut Summary) -> Result<()> {
    let mut remarks = Summary::default();
    session.conclude_check(comparison, &mut remarks, &mut |_| Ok(()))?;
    summary.errors.append(&mut remarks.errors);
    session.summarize(comparison, summary);
    let gone = summary.count_left(Verdict::Missing) + summary.count_left(Verdict::Moved);
    if gone > 0 && summary.repaired() == 0 {
        remarks.warnings.retain(|warning| !summary.warnings.contains(warning));
        summary.warnings.append(&mut remarks.warnings);
        summary.hints.extend(remarks.hints.into_iter().filter(|hint| matches!(hint, Hint::Directory(_))));
    }
    Ok(())
}
