//! Has the manifest of a destination cover it, and checks that manifest against what was read back.

use std::collections::HashSet;

use super::destination::{Destination, State};
use super::home::{Home, NewManifest};
use super::read_back::{self, Equal, ReadBack};
use super::source::{Item, Source};
use super::{Job, Log, Original};
use crate::compare::{Finding, Verdict};
use crate::error::Result;
use crate::key::Tagger;
use crate::manifest::RecordedPath;
use crate::ops::{UpdateOptions, init, update};
use crate::sys::{self, Stat};

/// Reads `copy` back and records it: in the manifest that it has or takes along, or else in the `new` one.
pub(super) fn destination(
    job: &Job,
    original: &Original,
    new: Option<&NewManifest>,
    copy: &mut Destination,
    log: &mut Log,
) -> Result<()> {
    let (source, old_home) = (original.source, copy.home.take());
    let known = old_home.as_ref().or(source.home.as_ref().filter(|_| copy.takes_manifest));
    let manifest = known.map(|home| &home.manifest).or(new.map(|new| &new.keys));
    let own = manifest.expect("it has a manifest, or needs one").tagger();
    let equal = read_back::all(job, original, own, copy, log)?;

    // What differs from the source must not be recorded as if it were the copy.
    let is_unrecorded = |item: &Item| known.is_none_or(|home| home.entry(&item.path).is_none());
    let mut items = source.items.iter().zip(&copy.states);
    if items.any(|(item, &state)| state == State::Differs && is_unrecorded(item)) {
        return Ok(());
    }
    let top = known.filter(|_| !copy.takes_manifest).map_or(&copy.real, |home| &home.top).clone();
    let mut unsettled = Vec::new();
    let mut note = |finding: &Finding| {
        if finding.accepted != Some(true) {
            unsettled.push((finding.path.to_vec(), finding.verdict, finding.error.map(str::to_owned)));
        }
        Ok(())
    };
    let content_of = |tagger: &Tagger, path: &RecordedPath, now: &Stat| {
        let relative = known.map_or_else(|| path.to_owned(), |home| home.relative(path.as_bytes()));
        let ReadBack { content, state } = equal.get(&source.position(&relative)?)?;
        (tagger.is_same_as(own) && *state == Some(now.state())).then(|| content.clone())
    };
    let recorded = match (known, new) {
        (None, Some(new)) => init::run(&top, job.secret, &new.options, Some(&content_of), &mut note)?,
        _ => {
            let options = update_options(job, known, copy);
            drop_excluded(job, source, &options, copy)?;
            update::run(&top, job.secret, &options, Some(&content_of), &mut note)?
        }
    };
    log.summary.errors.extend_from_slice(recorded.errors());
    log.summary.warnings.extend_from_slice(recorded.warnings());

    let home = Home::open(job, top, &copy.real)?;
    let misrecorded = report_misrecorded(source, &home, &equal, copy, log)?;
    copy.is_recorded = recorded.is_success() && misrecorded.is_empty();
    for (path, verdict, error) in unsettled {
        let path = home.relative(&path);
        let is_named =
            |at| misrecorded.contains(&at) || !matches!(copy.states[at], State::Written | State::Present);
        if !source.position(&path).is_some_and(is_named) {
            let why = error.as_deref().unwrap_or("by the manifest of the destination");
            log.differs(copy.typed, &path, verdict, Some(why))?;
        }
    }
    Ok(())
}

/// Reports the items that equal the source and do not fit their entries in `home`, and returns their positions.
fn report_misrecorded(
    source: &Source,
    home: &Home,
    equal: &Equal,
    copy: &Destination,
    log: &mut Log,
) -> Result<HashSet<usize>> {
    let mut positions = HashSet::new();
    for (&at, ReadBack { content, .. }) in equal {
        let item = &source.items[at];
        let (path, kind) = (home.recorded(&item.path), item.kind());
        let record = home.manifest.list().find(&path).map(|entry| entry.record());
        let tag = home.manifest.tagger().tag(kind as u8, content, path.as_bytes());
        if record.is_some_and(|record| !record.followed && (record.kind != kind || record.tag != tag)) {
            let why = "it equals the source, but the manifest of the destination records other content";
            log.differs(copy.typed, &item.path, Verdict::Changed, Some(why))?;
            positions.insert(at);
        }
    }
    Ok(positions)
}

fn update_options(job: &Job, known: Option<&Home>, copy: &Destination) -> UpdateOptions {
    let mut options = UpdateOptions { resources: job.options.resources.clone(), ..Default::default() };
    if known.is_some_and(|home| !home.is_own()) {
        options.paths.push(copy.real.clone());
    }
    // Without a key that signs, the manifest must fit as it is.
    if known.is_some_and(|home| home.manifest.check_writable().is_err()) {
        (options.dry_run, options.accept.added, options.accept.moved) = (true, false, false);
    }
    options
}

/// Takes what was left out off a manifest that went along, unless an earlier copy has brought it.
///
/// The patterns are not recorded, or the manifest would not cover what a later copy without them brings.
fn drop_excluded(job: &Job, source: &Source, options: &UpdateOptions, copy: &Destination) -> Result<()> {
    let Some(home) = source.home.as_ref().filter(|_| copy.takes_manifest && !options.dry_run) else {
        return Ok(());
    };
    let recorded = source.excluded.iter().filter(|path| home.entry(path).is_some());
    let places = recorded.filter_map(|path| Some(copy.real.join(sys::path_from(path.as_bytes())?)));
    let mut options = options.clone();
    options.paths.extend(places.filter(|path| path.symlink_metadata().is_err()));
    options.accept.missing = true;
    // Whatever stays is reported by the update that follows.
    if options.paths.is_empty() {
        Ok(())
    } else {
        update(&copy.real, job.secret, &options, |_| Ok(())).map(drop)
    }
}
