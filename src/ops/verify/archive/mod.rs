//! Checks the members of an archive against a manifest.

mod names;

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use names::{Names, use_recorded_forms};

use super::VerifyOptions;
use crate::archive::Archive;
use crate::compare::{Finding, ListComparer, Only, Selection, Verdict, nanos};
use crate::error::{Error, ErrorKind, Result};
use crate::key::Secret;
use crate::manifest::{
    Authentic, Baseline, Entry, EntryIndex, Excludes, Kind, List, Record, RecordedPath, RecordedPathBuf,
};
use crate::ops::shared::{GivenPatterns, Node, Report, Run, Summary, Unpacked, refuse_with_archive};
use crate::store::{DotBrwsum, Input};
use crate::sys::FileType;

/// Like [`verify`](crate::verify), for the tree that unpacking the `archive` would give. Nothing is unpacked.
///
/// [`Archive::manifest`] gives the manifest that lies in it. Findings come once all of it has been read. Only a
/// file whose content fits its tag is found to have moved. It is an error if the archive is cut off, or has
/// anything that unpackers disagree on.
pub fn verify_archive(
    manifest: Input,
    secret: &Secret,
    options: &VerifyOptions,
    archive: Archive,
    mut report: impl FnMut(&Finding) -> io::Result<()> + Send,
) -> Result<Summary> {
    run(manifest, secret, options, archive, &mut report)
}

fn run(
    manifest: Input,
    secret: &Secret,
    options: &VerifyOptions,
    mut archive: Archive,
    report: Report,
) -> Result<Summary> {
    refuse_with_archive(&[
        (options.directory.is_some(), "a directory"),
        (options.no_content || options.no_cache, "leaving content unread, or bypassing the cache"),
        (!options.allow_growth.is_empty(), "allowing growth"),
        (options.shard.is_some() || options.salvage, "shards or salvaging"),
        (!options.sums.is_empty(), "lists of checksums"),
    ])?;
    let run = Run::new(options.reading());
    let (manifest, origin) = run.authenticate(manifest, options.expected().trust(secret))?;
    if archive.top.is_some() && !manifest.is_of_a_directory() {
        let message = "this manifest was not made by `init`, so it does not stand for the directory";
        return Err(origin.name_in(Error::new(ErrorKind::Unexpected, message)));
    }
    let (list, mut summary) = (manifest.list(), Summary::of(&manifest));
    let (_, paths) = options.location().resolve(&options.paths, Baseline::Authentic(&manifest), &origin)?;
    let (names, only) = (Names::new(&options.map, list)?, Only::new(&options.only)?);
    let given = GivenPatterns { typed: &options.excludes, files: &options.exclude_files };
    summary.excused = given.gather(Vec::new)?.all;

    // Read. A hard link can give a member any name, so only one that is larger than every entry fits none.
    let largest = list.entries().map(Entry::size).max().unwrap_or(0);
    let Unpacked { nodes, read } = Unpacked::read(&mut archive, &run, manifest.tagger(), largest)?;
    let top = archive.top.as_deref().or_else(|| top_among(&nodes, &manifest));
    let names = names.with_top(top.unwrap_or(RecordedPath::CURRENT), list);
    let (mut found, strays) = by_recorded_path(&nodes, &names, list);
    summary.other_forms = use_recorded_forms(&mut found, list);
    let here = Node::implied();
    if let Some(path) = names.recorded(RecordedPath::CURRENT).next().filter(|_| !nodes.is_empty()) {
        found.entry(path).or_insert(&here);
    }

    // Select.
    let mut selector = only.as_ref().map(Only::selector);
    let mut selects = |path: &RecordedPath, kind: Kind| {
        selector.as_mut().is_none_or(|selects| selects(path, kind.is_directory()))
    };
    let (mut old, mut new, mut unknown) = (list.emptied(), list.emptied(), BTreeSet::new());
    for entry in Selection::new(list, &paths, true).entries.into_iter().map(|index| list.get(index)) {
        if selects(&entry.path(), entry.kind()) {
            old.push(&entry.path(), &entry.record())?;
        }
    }
    let (mut left_out, mut next) = (None::<&RecordedPath>, EntryIndex::FIRST);
    for (path, node) in &found {
        let position = list.search_from(next, path);
        next = position.map_or_else(|later| later, EntryIndex::next);
        let entry = position.ok().map(|index| list.get(index));
        left_out.take_if(|top| !path.is_within(top));
        if entry.is_none() && left_out.is_none() && is_left_out(path, node.kind(), &manifest) {
            left_out = Some(path);
        }
        if left_out.is_some_and(|top| top != &**path && top.as_bytes() == BACKUPS) {
            summary.backups = Some(".brwsum/replaced".into());
        }
        let is_unchecked =
            entry.is_none() && (left_out.is_some() || is_on_the_way(path, node.kind(), &manifest));
        let kind = entry.map_or(node.kind(), Entry::kind);
        if is_unchecked || !(paths.is_empty() || paths.covers(path)) || !selects(path, kind) {
            continue;
        }
        let recorded = entry.map(Entry::record);
        let is_recorded = |column| recorded.is_some_and(|old| old.metadata.write(column, &mut Vec::new()));
        unknown.extend(
            list.columns().iter().filter(|&it| node.lacks(it) && is_recorded(it)).map(|it| it.name()),
        );
        new.push(path, &comparable(node, path, recorded, &manifest))?;
    }

    // Compare.
    let excused = Excludes::of_recorded(&summary.excused);
    let in_place_of =
        |new: Entry, old: Entry| comparable(found[&new.path()], &old.path(), Some(old.record()), &manifest);
    let comparer = ListComparer {
        old: &old,
        new: &new,
        follows_links: false,
        compares_attributes: true,
        goal: options.goal(),
        excused: &excused,
        pool: &run.pool,
        in_place_of: Some(&in_place_of),
    };
    let comparison = comparer.compare(|finding| summary.report(report, finding))?;
    if paths.is_empty() && only.is_none() && !options.ignore_added {
        strays.iter().try_for_each(|name| summary.report(report, Finding::new(name, Verdict::Added)))?;
    }

    // Conclude.
    (summary.entries, summary.read) = (old.len() as u64, read);
    summary.count_intact(comparison.intact);
    summary.hint_at_coarse_mtimes(&comparison);
    summary.warnings.extend(excused.warnings());
    match paths.is_empty() {
        true => summary.set_trees(list.tops().map(|top| top.path())),
        false => summary.set_trees(paths.iter()),
    }
    for path in paths.iter().filter(|path| list.within(path).chain(new.within(path)).next().is_none()) {
        summary
            .errors
            .push(format!("{path}: nothing was checked: the manifest has nothing at or under this path"));
    }
    summary.errors.extend(only.iter().flat_map(Only::errors));
    if list.columns().has_attributes() {
        unknown.insert("extended attributes");
    }
    if !unknown.is_empty() && !options.ignore_metadata {
        let columns = Vec::from_iter(unknown).join(", ");
        summary.errors.push(format!("some metadata could not be compared in this archive: {columns}"));
    }
    if comparison.excused_everything {
        summary.errors.push("nothing was checked: every selected file is missing".into());
    }
    Ok(summary)
}

const BACKUPS: &[u8] = b".brwsum/replaced";

type Nodes = BTreeMap<RecordedPathBuf, Box<Node>>;

/// For a directory's own manifest: the outermost directory in the archive that has a `.brwsum`.
fn top_among<'a>(nodes: &'a Nodes, manifest: &Authentic) -> Option<&'a RecordedPath> {
    let is_own = |path: &&RecordedPathBuf| path.name() == b".brwsum" && manifest.is_of_a_directory();
    let outermost = nodes.keys().filter(is_own).min_by_key(|path| path.names().count())?;
    outermost.parent().filter(|&top| manifest.list().find(top).is_none())
}

/// The nodes under the paths that they stand for, and the names of those that stand for none.
fn by_recorded_path<'a>(
    nodes: &'a Nodes,
    names: &Names,
    list: &List,
) -> (BTreeMap<RecordedPathBuf, &'a Node>, Vec<&'a RecordedPath>) {
    let (mut found, mut strays) = (Vec::new(), Vec::new());
    for (name, node) in nodes {
        let mut paths: Vec<_> = names.recorded(name).collect();
        let is_on_the_way = node.kind() == Kind::Directory && names.leads_to_any(name);
        if paths.is_empty() && !is_on_the_way {
            strays.push(&**name);
        }
        // The new place of what is mapped is no addition under its own name.
        let first = paths.first().filter(|_| !is_on_the_way).cloned();
        if paths.len() > 1 || is_on_the_way {
            paths.retain(|path| list.find(path).is_some());
        }
        found.extend(first.filter(|_| paths.is_empty()).into_iter().chain(paths).map(|path| (path, &**node)));
    }
    (found.into_iter().collect(), strays)
}

/// Whether a check of a directory would pass over this path, which is not recorded, and all in it.
fn is_left_out(path: &RecordedPath, kind: Kind, manifest: &Authentic) -> bool {
    match path.parent() {
        _ if manifest.header().dot_brwsum && path.is_in_dot_brwsum() => match kept_by_brwsum(path) {
            Some(FileType::File) => kind == Kind::File,
            _ => kind == Kind::Directory && path.as_bytes() == BACKUPS,
        },
        Some(directory) if manifest.list().find(directory).is_some() => {
            manifest.excludes().at_path(path).excludes(kind == Kind::Directory)
        }
        _ => false,
    }
}

/// Whether this is a directory that needs no entry: one above the recorded trees, or one of brwsum's own.
fn is_on_the_way(path: &RecordedPath, kind: Kind, manifest: &Authentic) -> bool {
    let is_own = manifest.header().dot_brwsum && kept_by_brwsum(path) == Some(FileType::Directory);
    kind == Kind::Directory && (is_own || manifest.list().within(path).next().is_some())
}

fn kept_by_brwsum(path: &RecordedPath) -> Option<FileType> {
    path.split().and_then(|(directory, name)| DotBrwsum::type_of(directory.as_bytes(), name))
}

/// The record of `node`, with no difference from the `old` one that every archive would cause.
fn comparable(node: &Node, path: &RecordedPath, old: Option<Record>, manifest: &Authentic) -> Record {
    if let Some(old) = old.filter(|old| old.kind == Kind::Stream && node.kind() == Kind::File) {
        return Record { metadata: old.metadata, ..node.record(Kind::Stream, path, manifest.tagger()) };
    }
    let mut new = node.record(node.kind(), path, manifest.tagger());
    if let Some((then, now)) = old.and_then(|old| old.metadata.mtime).zip(new.metadata.mtime) {
        // A fraction may have passed through a floating-point number.
        let precision = if now.1 == 0 { 1_000_000_000 } else { 1000 };
        new.metadata.mtime = Some(if nanos(then).abs_diff(nanos(now)) < precision { then } else { now });
    }
    new
}
