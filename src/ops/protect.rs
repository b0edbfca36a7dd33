//! Writes parity for the files of a manifest.

use std::io;
use std::path::{Path, PathBuf};

use super::scrub::StateDirectory;
use super::shared::options::options;
use super::shared::{Report, Run, Scope, Session, Summary, check_spare};
use crate::compare::{Finding, Goal};
use crate::error::{Context, Error, Result};
use crate::key::Secret;
use crate::manifest::{Authentic, Baseline, PathSet};
use crate::parity::{Merge, Parity, Share};
use crate::store::{Input, Locked, Origin, ParityFile, Place, RunFiles};
use crate::sys::{self, FileType};
use crate::text::shown;
use crate::tree::Extras;
use crate::warning::Warning;

options! {
    /// How to protect. The default keeps what the manifest has, or else takes 5%, beside the manifest.
    pub struct ProtectOptions: location, expected, reading, mtimes, parity {
        /// How much parity to keep.
        pub share: Option<Share>,
        /// Remove all parity instead.
        pub remove: bool,
        /// Where scrubs keep [a state for each copy](crate::ScrubOptions::state_per_copy). They do not miss parity
        /// that this run removes.
        pub state_directory: Option<PathBuf>,
        /// If another run is writing the parity, fail with `WouldBlock`.
        pub no_wait: bool,
    }
}

/// Authenticates the manifest in a file or [of a directory](Input::open), and writes Reed–Solomon parity for
/// its files, from which [`repair`](crate::repair) restores them without a copy.
///
/// Only bytes that fit their tags are encoded. A file that does not goes to `report`, as from
/// [`verify`](crate::verify). Parity that is there is checked and kept, so a run that was interrupted is carried on.
/// That of a signed manifest is all written anew, since anybody could have forged it.
/// From then on, [`update`](crate::update) keeps it current.
///
/// ```
/// use brwsum::{Input, ProtectOptions, RepairOptions, Secret, TagOptions};
///
/// # let scratch = tempfile::tempdir()?;
/// # let (letters, secret) = (scratch.path(), Secret::key(&[7; 32]));
/// std::fs::write(letters.join("long"), "Dear all, ".repeat(10_000))?;
/// std::fs::write(letters.join("short"), "Thank you")?;
/// assert!(brwsum::init(letters, &secret, &TagOptions::default(), |_| Ok(()))?.is_success());
/// assert!(brwsum::protect(letters, &secret, &ProtectOptions::default(), |_| Ok(()))?.is_success());
///
/// std::fs::remove_file(letters.join("short"))?;
/// let mut options = RepairOptions::default();
/// options.restore.missing = true;
/// assert!(brwsum::repair(Input::open(letters)?, &secret, &options, |_| Ok(()))?.is_success());
/// assert_eq!(std::fs::read(letters.join("short"))?, b"Thank you");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn protect(
    manifest: impl AsRef<Path>,
    secret: &Secret,
    options: &ProtectOptions,
    mut report: impl FnMut(&Finding) -> io::Result<()> + Send,
) -> Result<Summary> {
    run(manifest.as_ref(), secret, options, &mut report)
}

fn run(manifest: &Path, secret: &Secret, options: &ProtectOptions, report: Report) -> Result<Summary> {
    let run = Run::new(options.reading());
    let (manifest, origin) = run.authenticate(Input::open(manifest)?, options.expected().trust(secret))?;
    let mut summary = Summary::of(&manifest);
    if options.remove {
        return remove(&run, &manifest, &origin, options, &mut summary).map(|()| summary);
    }
    // All is protected, whichever of the manifest's directories was named.
    let (location, _) = options.location().resolve(&[], Baseline::Authentic(&manifest), &origin)?;
    let (list, files) = (manifest.list(), RunFiles::of(origin));
    let goal = Goal { seeks_moves: false, ..Goal::check(options.mtime_window) };
    let scope = Scope::new(location, PathSet::default(), &files);
    let session = Session::open(&run, Baseline::Authentic(&manifest), goal, scope)?;
    let (origin, named) = (&files.manifest, options.parity_directory.as_deref());
    let beside = origin.parity_directory(manifest.header());
    named.into_iter().chain(beside.as_deref()).try_for_each(|path| refuse_if_in_tree(&session, path))?;

    let mut parity =
        Parity::create(&manifest, origin, named, options.share, &session.reading, !options.no_wait)?;
    let damaged = if parity.is_new() { Vec::new() } else { parity.check(|_| true)? };
    parity.renew_if_forgeable();
    let (unfit, read) = parity.extend(list, &session.tree, Merge::All)?;
    summary.prune_parity(&mut parity, list, &damaged);
    // Only the old parity could restore the files that have got no new one.
    let is_other = |old: Parity| sys::identity(old.path()) != sys::identity(parity.path());
    if !unfit.is_empty() && session.parity(&manifest, None).is_ok_and(|old| old.is_some_and(is_other)) {
        summary.warnings.push(Warning::parity_not_moved(shown(parity.path())));
    } else if let Err(error) = parity.point_to() {
        summary.warnings.push(Warning::parity_not_noted(error, shown(parity.path())));
    }
    // An update locks the manifest first, and then the parity.
    drop(parity);
    if check_spare(&manifest, origin, &session.reading)?.is_some() {
        summary.errors.extend(Locked::renew_spare(origin, || Ok(())).err().map(|error| error.to_string()));
    }

    let (plan, unfit) = (session.plan(Extras::default())?, Vec::from_iter(unfit));
    let comparison = session.comparer(&plan).compare(&unfit, Vec::new(), |it| summary.report(report, it))?;
    session.conclude_check(&comparison, &mut summary, report)?;
    (summary.entries, summary.read) = (list.len() as u64, read);
    if summary.is_success() && !unfit.is_empty() {
        summary.errors.push("some files changed while they were read, and have no parity yet".into());
    }
    Ok(summary)
}

fn remove(
    run: &Run,
    manifest: &Authentic,
    origin: &Origin,
    options: &ProtectOptions,
    summary: &mut Summary,
) -> Result<()> {
    if origin.is_earlier_version() {
        return Err(origin.name_in(Error::usage("only the current manifest changes its parity")));
    }
    let reading = run.read_context();
    match Parity::open(manifest, origin, options.parity_directory.as_deref(), &reading) {
        Ok(Some(mut parity)) if parity.why_read_only().is_none() => {
            parity.lock(!options.no_wait)?;
            parity.remove()?;
        }
        // It is another copy's, or on a disk that may be gone for good.
        Ok(_) => {}
        Err(error) => summary.warnings.push(Warning::parity_not_used(error)),
    }
    Parity::remove_beside(manifest, origin, &reading)?;
    let places = options.state_directory.as_ref().zip(origin.parity_directory(manifest.header()));
    let marker = places.and_then(|(states, parity)| StateDirectory(states).parity_marker(manifest, &parity));
    marker
        .filter(|marker| marker.exists())
        .map_or(Ok(()), |marker| sys::remove_file(&marker).context(&marker, "cannot remove"))
}

/// Every check would report the parity as added, and every update would record it.
fn refuse_if_in_tree(session: &Session, parity: &Path) -> Result<()> {
    let would_list =
        |path: &Path, kind| Place::of(path).is_some_and(|place| session.would_list(&place, kind));
    match would_list(parity, FileType::Directory) || would_list(&parity.join(ParityFile::LOCK), FileType::File) {
        true => Err(Error::usage(
            "parity cannot lie in a recorded directory; exclude it with an update, move the manifest out, or use `init`",
        )
        .about_file(parity)),
        false => Ok(()),
    }
}
