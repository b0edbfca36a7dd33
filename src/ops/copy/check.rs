//! Reads a destination back from its device, has its manifest cover it, and checks that against what was read.

use std::collections::{BTreeMap, HashSet};

use super::destination::{CONFLICT, Destination, State};
use super::home::{Home, NewManifest};
use super::source::{Item, Source};
use super::{Job, Log};
use crate::compare::{Finding, Verdict};
use crate::error::Result;
use crate::key::{Content, Tagger};
use crate::manifest::{Kind, RecordedPath};
use crate::ops::{UpdateOptions, init, update};
use crate::read::{Hashers, Reader};
use crate::sys::{self, FileState, FileType, Stat};
use crate::tree::{Cursor, Fault};

/// The source, and what the tagger made of each of its items.
type Original<'a> = (&'a Source<'a>, &'a Tagger, &'a [Option<Content>]);

pub(super) fn destination(
    job: &Job,
    original: Original,
    new: Option<&NewManifest>,
    copy: &mut Destination,
    log: &mut Log,
) -> Result<()> {
    let home = copy.home.take();
    let known = home.as_ref().or(original.0.home.as_ref().filter(|_| copy.takes_manifest));
    let outcome = if copy.is_working() { check(job, original, (known, new), copy, log) } else { Ok(()) };
    copy.give_up_on(outcome, log)
}

/// The destination has a `known` manifest, or else gets the `new` one.
fn check(
    job: &Job,
    original: Original,
    (known, new): (Option<&Home>, Option<&NewManifest>),
    copy: &mut Destination,
    log: &mut Log,
) -> Result<()> {
    let source = original.0;
    let manifest = known.map(|home| &home.manifest).or(new.map(|new| &new.keys));
    let own = manifest.expect("it has a manifest, or needs one").tagger();
    let equal = read_back(job, original, own, copy, log)?;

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

    let (home, mut named) = (Home::open(job, top, &copy.real)?, HashSet::new());
    for (at, ReadBack { content, .. }) in equal {
        let item = &source.items[at];
        let (path, kind) = (home.recorded(&item.path), item.kind());
        let record = home.manifest.list().find(&path).map(|entry| entry.record());
        let tag = home.manifest.tagger().tag(kind as u8, &content, path.as_bytes());
        if record.is_some_and(|record| !record.followed && (record.kind != kind || record.tag != tag)) {
            let why = "it equals the source, but the manifest of the destination records other content";
            log.differs(copy.typed, &item.path, Verdict::Changed, Some(why))?;
            named.insert(at);
        }
    }
    copy.is_recorded = recorded.is_success() && named.is_empty();
    for (path, verdict, error) in unsettled {
        let path = home.relative(&path);
        let is_named =
            |at| named.contains(&at) || !matches!(copy.states[at], State::Written | State::Present);
        if !source.position(&path).is_some_and(is_named) {
            let why = error.as_deref().unwrap_or("by the manifest of the destination");
            log.differs(copy.typed, &path, verdict, Some(why))?;
        }
    }
    Ok(())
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

/// A file or link that equals the source.
struct ReadBack {
    /// Under the keys of the destination.
    content: Content,
    /// That of a file when it was read.
    state: Option<FileState>,
}

/// Returns all that equals the source, by the positions of the items. `own` has the keys of the destination.
fn read_back(
    job: &Job,
    (source, tagger, contents): Original,
    own: &Tagger,
    copy: &mut Destination,
    log: &mut Log,
) -> Result<BTreeMap<usize, ReadBack>> {
    let mut due = Vec::new();
    for (at, item) in source.items.iter().enumerate() {
        match (copy.states[at], &contents[at]) {
            (State::Written | State::Present, Some(content)) => due.push((at, content)),
            (State::Present, None) if !item.is_directory() => copy.states[at] = State::Failed,
            _ => {}
        }
    }
    let (tree, second) = (source.tree_of(job, &copy.real)?, (!own.is_same_as(tagger)).then_some(own));
    let read = |(cursor, reader): &mut (Cursor, Reader), position: usize| -> Result<_, Fault> {
        let (at, expected) = due[position];
        let item = &source.items[at];
        if item.kind() == Kind::Link {
            let target = cursor.read_link(&item.path)?;
            return Ok((tagger.content(&target) == *expected)
                .then(|| ReadBack { content: own.content(&target), state: None }));
        }
        let file = cursor.open(&item.path)?;
        let stat = sys::stat_file(&file)?;
        if stat.file_type != FileType::File {
            return Err(Fault::Swapped);
        }
        // Whoever wrote it may not have synced it. Windows syncs only what is open for writing.
        if cfg!(unix) && copy.states[at] == State::Present && !copy.is_synced_at_once(&stat) {
            sys::sync(&file)?;
        }
        let hashers =
            || Hashers { content: tagger.hasher(), second: second.map(Tagger::hasher), sums: Vec::new() };
        let hashed = reader.read_up_to(&file, &stat, expected.size, hashers)?;
        Ok((hashed.content == *expected).then(|| ReadBack {
            content: hashed.second.unwrap_or(hashed.content),
            state: Some(stat.state()),
        }))
    };
    let found = tree.pool.map(due.len(), || (tree.cursor(), Reader::new(&job.device)), read)?;

    let mut equal = BTreeMap::new();
    for (&(at, _), found) in due.iter().zip(found) {
        let (verdict, why) = match found {
            Ok(Some(read)) => {
                equal.insert(at, read);
                continue;
            }
            Ok(None) if copy.states[at] == State::Present => (Verdict::Changed, CONFLICT.into()),
            Ok(None) => (Verdict::Corrupt, "other bytes were read back than were written; remove it".into()),
            Err(fault) => (Verdict::Unreadable, fault.to_string()),
        };
        log.differs(copy.typed, &source.items[at].path, verdict, Some(&why))?;
        copy.states[at] = State::Differs;
    }
    Ok(equal)
}
