//! Makes a new manifest of the files of an old one, and checks each against the old in the same read.

mod options;
mod target;

use std::io;
use std::num::NonZeroU64;
use std::path::Path;

pub use options::RetagOptions;
use target::Target;

use super::shared::{Report, Resume, ResumeSettings, Run, Scope, Session, Summary};
use crate::compare::{Finding, Goal, Intact, Selected};
use crate::error::{Error, Hint, Result};
use crate::key::{Kdf, Secret};
use crate::manifest::{Authentic, Baseline, Entry, Metadata, PathSet, Record, Writer};
use crate::store::{Origin, RunFiles};
use crate::tree::{Extras, ReadPlan};
use crate::warning::Warning;

/// Authenticates the manifest in a file, and writes one of the same files under a new salt: with the
/// `new_secret` if there is one, and with what else the options change.
///
/// Each file is read once, for its old tag and its new one. Differences go to `report` as in
/// [`verify`](crate::verify), and **if there is any, nothing is written**. In place, the file is locked and
/// replaced as by [`update`](crate::update).
///
/// Either manifest may be [signed](Secret::signing).
///
/// What only looks like a change of secret is an error: a `new_secret` that is the old one, and several keys
/// without any change.
///
/// ```
/// use brwsum::{Input, Output, RetagOptions, Secret, TagOptions, VerifyOptions};
///
/// # let scratch = tempfile::tempdir()?;
/// # let (photos, manifest) = (scratch.path().to_owned(), scratch.path().join("photos.brwsum"));
/// # std::fs::write(photos.join("a.jpg"), "a picture")?;
/// # let (leaked, fresh, mut options) = (Secret::key(&[7; 32]), Secret::key(&[8; 32]), TagOptions::default());
/// # (options.directory, options.paths) = (Some(photos.clone()), vec![".".into()]);
/// # assert!(brwsum::tag(Output::create(&manifest)?, &leaked, &options, |_| Ok(()))?.is_success());
/// let mut options = RetagOptions::default();
/// options.directory = Some(photos.clone());
/// assert!(brwsum::retag(&manifest, &leaked, Some(&fresh), &options, |_| Ok(()))?.is_success());
///
/// let mut options = VerifyOptions::default();
/// options.directory = Some(photos);
/// assert!(brwsum::verify(Input::open(&manifest)?, &fresh, &options, |_| Ok(()))?.is_success());
/// assert!(brwsum::verify(Input::open(&manifest)?, &leaked, &options, |_| Ok(())).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn retag(
    manifest: impl AsRef<Path>,
    secret: &Secret,
    new_secret: Option<&Secret>,
    options: &RetagOptions,
    mut report: impl FnMut(&Finding) -> io::Result<()> + Send,
) -> Result<Summary> {
    run(manifest.as_ref(), secret, new_secret, options, &mut report)
}

fn run(
    manifest: &Path,
    secret: &Secret,
    new_secret: Option<&Secret>,
    options: &RetagOptions,
    report: Report,
) -> Result<Summary> {
    if secret.count() > 1 && new_secret.is_none() && !options.asks_for_change() {
        let message = "several keys were given and no change was asked for, so the manifest would keep the key that it has";
        return Err(Error::usage(message).with_hint(Hint::NewSecret));
    }
    // The run that is resumed may have been killed right after its rename. The manifest is then already under the
    // new secret, and is retagged once more.
    let file = &Origin::of_manifest(manifest)?.0;
    let has_replaced = Target::is_replaced_already(file, options);
    let has_new_secret = new_secret.is_some();
    let (secret, new_secret) =
        if has_replaced { (new_secret.unwrap_or(secret), None) } else { (secret, new_secret) };
    let (mut target, input) = Target::open(manifest, file, options)?;
    let run = Run::new(options.reading());
    let (old, origin) =
        run.authenticate(input, options.expected().trust(secret)).map_err(|error| match has_replaced {
            true => error.about("the run that left the journal has replaced the manifest"),
            false => error,
        })?;
    let old_secret = old.header().pick_secret(secret, run.kernel(), &run.pool)?;
    // Whoever believes the old signer may believe the new one too, so the serial and the history go on.
    let has_new_secret =
        has_new_secret && !(old.header().is_signed() && new_secret.unwrap_or(secret).is_for_signatures());
    if has_new_secret && new_secret == Some(&old_secret) {
        return Err(origin.name_in(Error::usage("the new secret is the one that the manifest already has")));
    }
    let next_secret = new_secret.unwrap_or(&old_secret);
    let mut header = options.header(old.header(), next_secret)?;
    if !has_replaced {
        header.serial =
            options.serial(old.header(), has_new_secret).map_err(|error| origin.name_in(error))?;
    }
    header.serial = header.serial.or(header.is_signed().then_some(NonZeroU64::MIN));
    for entry in old.list().entries().filter(|_| header.is_signed()) {
        let refusal = |problem| origin.name_in(Error::usage(problem).about(&*entry.path()));
        header.layout().check_entry(&entry.path(), &entry.record()).map_err(refusal)?;
    }
    if has_new_secret || header.kdf != old.header().kdf {
        target.end_history();
    }

    let mut summary = Summary::of(&old);
    if has_replaced && has_new_secret {
        summary.key_positions.clear();
    }
    if has_new_secret && header.kdf == Kdf::Blake3 && options.stretch.is_none() {
        summary.warnings.push(Warning::passphrase_not_stretched());
    }
    let journal = target.journal().filter(|_| options.resume);
    let settings = ResumeSettings {
        no_cache: options.no_cache,
        retag_of: Some(old.header().salt),
        has_replaced,
        ..Default::default()
    };
    let (new, resume) =
        Resume::start_manifest(&run, header, next_secret, journal.as_deref(), settings, |_| Ok(()))?;

    let outputs = journal.iter().map(|journal| ("the journal", Origin::file(journal)));
    let outputs = outputs.chain(target.other_file().map(|new| ("the new manifest", new.clone())));
    // All of a manifest is made anew, whichever of its directories was named.
    let (location, _) = options.location().resolve(&[], Baseline::Authentic(&old), &origin)?;
    let files = RunFiles::new(origin, options.inputs().files(), outputs)?;
    let (goal, scope) = (Goal::check(options.mtime_window), Scope::new(location, PathSet::default(), &files));
    let session = Session::open(&run, Baseline::Authentic(&old), goal, scope)?;

    let parity = match target.other_file() {
        None => session.parity_to_keep(&old, None, !options.no_wait, &mut summary)?,
        Some(new) => {
            let had_parity = session.parity(&old, None).is_ok_and(|parity| parity.is_some());
            summary.warnings.extend(had_parity.then(|| Warning::parity_not_handed_on(new)));
            None
        }
    };

    Resume::with_saved_tags(resume, &new, &mut summary, |saved, summary| {
        let plan = session.plan(Extras { second: Some(&new), saved, ..Extras::default() })?;
        let Some((text, seal)) =
            plan.saving_during(|| check_and_tag(&session, &plan, &new, summary, report))?
        else {
            return Ok(());
        };
        let is_in_tree = |place| session.directories_holding(place).next().is_some();
        if target.other_file().is_some() && files.manifest.place.as_ref().is_some_and(is_in_tree) {
            summary.warnings.push(Warning::old_manifest_in_tree(&files.manifest));
        }
        run.pool.fail_if_cancelled()?;
        saved.inspect(|saved| saved.journal.note_output(blake3::hash(&text)));
        match parity {
            // All tags change, those of the blocks too. The old parity stays until the new manifest is in place.
            Some(mut old) => {
                let (mut parity, list) = (old.hand_over(&new)?, new.read_back(&text[..], &run.pool)?.list);
                summary.extend_parity(&mut parity, &list, &session.tree)?;
                parity.point_to()?;
                target.write(&text, summary)?;
                summary.errors.extend(old.remove().err().map(|error| error.to_string()));
                summary.prune_parity(&mut parity, &list, &[]);
            }
            None => target.write(&text, summary)?,
        }
        summary.new_signer = new.signer().cloned();
        (summary.seal, summary.serial) = (Some(seal), new.header().serial);
        Ok(())
    })?;
    Ok(summary)
}

/// Returns the text and the seal of the new manifest, if nothing differs.
fn check_and_tag(
    session: &Session,
    plan: &ReadPlan,
    new: &Authentic,
    summary: &mut Summary,
    report: Report,
) -> Result<Option<(Vec<u8>, [u8; 32])>> {
    let (Selected { entries, additions }, mut text) = (session.select_to_check(summary)?, Vec::new());
    let old_columns = session.baseline.list().columns();
    let mut writer = Writer::new(new, &mut text)?;
    let report_early = |finding: Finding| summary.report(report, finding);
    let take = |entry: Entry, seen: Intact| {
        let old = entry.record();
        let metadata = Metadata { attributes: seen.second_attributes, ..seen.metadata }
            .with_columns_of(&old.metadata, old_columns);
        writer.push(&entry.path(), &Record { tag: seen.second_tag.unwrap_or_default(), metadata, ..old })
    };
    let comparison = session.comparer(plan).compare_with_extras(&entries, additions, report_early, take)?;
    session.conclude_check(&comparison, summary, report)?;
    let seal = summary.is_success().then(|| writer.finish()).transpose()?;
    Ok(seal.map(|seal| (text, seal.0)))
}
