//! Makes a manifest of the members of an archive.

use super::TagOptions;
use crate::archive::Archive;
use crate::error::{Error, ErrorKind, Hint, Result};
use crate::key::Secret;
use crate::manifest::{Authentic, Kind, RecordedPath, RecordedPathBuf, Writer};
use crate::ops::shared::{GivenPatterns, Node, Run, SumLists, Summary, Unpacked, refuse_with_archive};
use crate::store::{Output, RunFiles};

/// Like [`tag`](crate::tag), for the tree that unpacking the `archive` would give. Nothing is unpacked.
///
/// It fails on whatever unpackers disagree on, and on options that need a directory, such as `paths`.
pub fn tag_archive(
    output: Output,
    secret: &Secret,
    options: &TagOptions,
    mut archive: Archive,
) -> Result<Summary> {
    let is_like = options.excludes_before_like.is_some();
    refuse_with_archive(&[
        (!options.paths.is_empty() || options.directory.is_some(), "paths or a directory"),
        (options.gitignore || is_like && !options.exclude_files.is_empty(), "these files of patterns"),
        (options.follow_links || options.one_file_system, "following links, or staying on one file system"),
        (!options.sums.is_empty() || !options.against.is_empty(), "lists of checksums"),
        (options.parity.is_some() || options.shard.is_some(), "parity or shards"),
        (options.no_cache || output.journal.is_some(), "bypassing the cache, or resuming"),
        (options.dot_brwsum, "the likeness of a directory's own manifest"),
        (options.metadata.has_attributes(), "the metadata caps, acl and xattr"),
    ])?;
    options.files(&output, &SumLists::open(&[], None)?, &[])?;
    RunFiles::new(output.origin.clone(), [("the archive", archive.origin.clone())], [])?;
    let run = Run::new(options.reading());
    let mut manifest = Authentic::empty(options.header(secret)?, secret, run.kernel(), &run.pool)?;
    if options.asks_for_patterns() {
        let given = GivenPatterns { typed: &options.excludes, files: &options.exclude_files };
        manifest.set_patterns(given.gather(Vec::new)?.all)?;
    }
    let Unpacked { mut nodes, read } = Unpacked::read(&mut archive, &run, manifest.tagger(), u64::MAX)?;

    let (mut left_out, mut needs_top) = (None::<RecordedPathBuf>, false);
    nodes.retain(|path, node| {
        left_out.take_if(|top| !path.is_within(top));
        let is_excluded = || manifest.excludes().at_path(path).excludes(node.kind() == Kind::Directory);
        if left_out.is_none() && path.parent().is_some() && is_excluded() {
            left_out = Some(path.clone());
            needs_top |= path.parent() == Some(RecordedPath::CURRENT);
        }
        left_out.is_none()
    });
    // Patterns hold only in recorded directories.
    if needs_top {
        nodes.entry(RecordedPath::CURRENT.to_owned()).or_insert_with(Node::implied);
    }
    if nodes.is_empty() || !options.allow_empty && nodes.values().all(|node| node.kind() != Kind::File) {
        let error =
            archive.origin.name_in(Error::usage("nothing was written, since there is no file to tag"));
        return Err(if nodes.is_empty() {
            error
        } else {
            error.with_hint(Hint::AllowEmpty { has_links: false })
        });
    }

    let (mut summary, mut draft) = (Summary::of(&manifest), output.draft());
    let name_output = |error: Error| match error.kind() {
        ErrorKind::Io(_) => output.origin.name_in(error),
        _ => error,
    };
    let mut writer = Writer::new(&manifest, &mut draft)?;
    for (path, node) in &nodes {
        let mut columns = manifest.header().columns.iter();
        if let Some(column) = columns.find(|&column| !node.is_implied && node.lacks(column)) {
            let error = Error::usage(format_args!("the archive does not give its {}", column.name()));
            return Err(archive.origin.name_in(error.about(path)));
        }
        writer.push(path, &node.record(node.kind(), path, manifest.tagger())).map_err(name_output)?;
    }
    summary.seal = Some(writer.finish().map_err(name_output)?.0);
    (summary.entries, summary.read) = (nodes.len() as u64, read);
    summary.count_intact(summary.entries);
    summary
        .set_trees(nodes.keys().filter(|path| path.parent().is_none_or(|above| !nodes.contains_key(above))));
    summary.warnings.extend(manifest.excludes().warnings());
    summary.written = output.write_with(&|out| draft.copy_to(out), true, &mut summary.warnings)?;
    Ok(summary)
}
