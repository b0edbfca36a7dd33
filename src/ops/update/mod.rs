//! Records added, moved or changed files in a manifest.

mod exclude;
mod options;
mod plan;
mod remarks;
mod select;
mod vouch;

use std::io;
use std::path::Path;

use exclude::NewPatterns;
pub use options::{Accept, UpdateOptions};
use plan::Plan;
use vouch::Voucher;

use super::shared::advice::absence::Absence;
use super::shared::advice::unused_patterns;
use super::shared::against::Required;
use super::shared::{Report, Run, Scope, Session, Summary, first_and_count};
use crate::compare::{Comparer, Finding, Verdict};
use crate::error::{Error, Hint, Result};
use crate::key::{Secret, Tag};
use crate::manifest::{Authentic, Baseline, Entry, Excludes, PathSet};
use crate::parity::Parity;
use crate::store::{Input, Leftovers, Locked, RunFiles};
use crate::tree::{Extras, KnownFiles, Tree};
use crate::warning::Warning;

/// Authenticates the manifest in a file or [of a directory](Input::open), records the accepted differences, and replaces it.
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
    run(manifest.as_ref(), secret, options, None, &mut report)
}

pub(super) fn run(
    file: &Path,
    secret: &Secret,
    options: &UpdateOptions,
    known: Option<KnownFiles>,
    report: Report,
) -> Result<Summary> {
    // Open.
    options.refuse_conflicts()?;
    let locked = (!options.dry_run).then(|| Locked::open(file, !options.no_wait)).transpose()?;
    let input = locked.as_ref().map_or_else(|| Input::open(file), Locked::input)?;
    let run = Run::new(options.reading());
    let (mut manifest, origin) = run.authenticate(input, options.expected().trust(secret))?;
    if locked.is_some() {
        manifest.check_writable().map_err(|error| origin.name_in(error))?;
    }
    locked.iter().for_each(|locked| Leftovers::of(&locked.path).remove());
    let (location, paths) =
        options.location().resolve(&options.paths, Baseline::Authentic(&manifest), &origin)?;
    let (files, goal, mut summary) = (RunFiles::of(origin), options.goal(), Summary::of(&manifest));
    let scope = |paths| Scope {
        shallow: options.no_recursion,
        only: &options.only,
        ..Scope::new(location.clone(), paths, &files)
    };

    let lists = options.lists().read(None, &run, Some(secret))?;
    let is_revised = options.revise_header(&mut manifest).map_err(|error| files.manifest.name_in(error))?;
    summary.label = manifest.header().label.clone();
    let mut patterns = None;
    if !options.patterns().is_empty() {
        let whole = Session::open(&run, Baseline::Authentic(&manifest), goal, scope(PathSet::default()))?;
        patterns = NewPatterns::plan(&manifest, options.patterns(), &whole.tree)?;
    }
    patterns.iter().try_for_each(|patterns| patterns.apply(&mut manifest, &mut summary))?;
    let (watched, excluded) =
        patterns.as_ref().map(|new| (&new.watched[..], &new.excluded[..])).unwrap_or_default();

    let open =
        |paths| Session::open(&run, Baseline::Authentic(&manifest), goal, Scope { watched, ..scope(paths) });
    let session =
        open(if options.no_recursion { select::known_paths(paths, open, &mut summary)? } else { paths })?;
    excluded.iter().for_each(|(path, is_directory)| session.tree.filter.usage.note(path, *is_directory));
    // List.
    let may_grow = Excludes::new(&options.allow_growth).map_err(Error::usage)?;
    let mut selection = if options.no_recursion {
        select::paths_alone(&session)
    } else {
        select::trees(&session, &mut summary)?
    };
    session.narrow(&mut selection, &mut summary)?;
    let named = options.parity_directory.as_deref();
    let keep = || session.parity_to_keep(&manifest, named, !options.no_wait, &mut summary);
    let parity = locked.is_some().then(keep).transpose()?.flatten();
    let required = Required::beside_paths_unless(options.ignore_missing);
    let (voucher, tally) =
        (!lists.is_empty()).then(|| Voucher::new(lists, &session, &manifest, required)).transpose()?.unzip();
    // Read.
    let note_read =
        voucher.as_ref().map(|voucher| |path: &_, observed: &_| voucher.note_read(path, observed));
    let reads = session.plan(Extras {
        expected: voucher.as_ref().map(|voucher| &voucher.claims as _),
        second: voucher.as_ref().and_then(|voucher| voucher.claims.manifest.as_ref()),
        on_read: note_read.as_ref().map(|note| note as _),
        known,
        ..Extras::default()
    })?;
    let comparer = Comparer { may_grow: Some(&may_grow), ..session.comparer(&reads) };
    let comparison = comparer.compare(&selection.entries, selection.additions, |_| Ok(()))?;

    // Decide.
    session.idle_patterns().into_iter().try_for_each(|error| Err(Error::usage(error)))?;
    let is_named = |path: &_| session.tree.links.is_root(path);
    if let Some(absence) = Absence::find(&manifest, &session.tree, &comparison, is_named) {
        return Err(absence.refusal(&session));
    }
    tally.iter().try_for_each(|tally| tally.refuse_forgeable_guess())?;
    let plan = Plan::new(&comparison, options.accept, voucher.as_ref());
    (summary.entries, summary.refreshed) = (plan.entries_after(), comparison.retimed.len() as u64);
    if summary.entries == 0 {
        return Err(files.manifest.name_in(Error::usage("no entry would be left, so nothing was written")));
    }
    if plan.drops_every_file() && !options.allow_empty {
        let error = Error::usage("no file would be left, so nothing was written");
        return Err(files.manifest.name_in(error.with_hint(Hint::AllowEmpty { has_links: false })));
    }
    // Write.
    run.pool.fail_if_cancelled()?;
    if let Some(locked) = locked.filter(|_| is_revised || patterns.is_some() || plan.changes_anything()) {
        (summary.written, summary.serial) = (Some(locked.path.clone()), manifest.header().serial);
        summary.new_signer = manifest.next_signer().cloned();
        summary.seal = Some(replace(locked, &plan, &manifest, parity, &session.tree, &mut summary)?.0);
    }

    // Report.
    let report_all = || {
        for (path, _) in excluded {
            summary
                .report(report, Finding { accepted: Some(true), ..Finding::new(path, Verdict::Excluded) })?;
        }
        plan.findings(|finding| summary.report(report, finding))?;
        let Some((voucher, tally)) = voucher.as_ref().zip(tally) else { return Ok(()) };
        voucher.conclude(tally, &comparison, |visit| plan.findings(visit), &mut summary, report)
    };
    report_all().map_err(|error| match summary.written().zip(summary.seal) {
        Some((file, seal)) => error.after_replacing(file, seal),
        None => error,
    })?;
    remarks::add(&mut summary, &comparison, &plan, options.accept);
    if options.accept.changed {
        let streams = selection.entries.iter().map(|&index| manifest.list().get(index));
        let unread = streams.filter(|&entry| comparer.leaves_stream(entry)).map(Entry::path);
        summary.warnings.extend(first_and_count(unread).map(Warning::stream_not_read));
    }
    summary.warnings.extend(unused_patterns::warnings(&session.tree, &comparison.listing));
    session.summarize(&comparison, &mut summary);
    Ok(summary)
}

/// Puts the manifest of the `plan` in place, after the parity that it needs.
fn replace(
    locked: Locked,
    plan: &Plan,
    old: &Authentic,
    parity: Option<Parity>,
    tree: &Tree,
    summary: &mut Summary,
) -> Result<Tag> {
    let Some(mut parity) = parity else {
        return locked.replace(&mut summary.warnings, |out| plan.write(old, out));
    };
    let mut text = Vec::new();
    let seal = plan.write(old, &mut text)?;
    let list = old.read_back(&text[..], tree.pool)?.list;
    parity.follow(&plan.new_tags(&list))?;
    summary.extend_parity(&mut parity, &list, tree)?;
    locked.replace(&mut summary.warnings, |out| out.write_all(&text).map_err(Error::cannot_write))?;
    summary.prune_parity(&mut parity, &list, &[]);
    Ok(seal)
}
