//! Narrows a run to one part of its manifest.
//!
//! Every part walks all the trees, and records the fingerprint of that listing. So parts that agree have
//! shared out one listing, and their entries are those of one run that read its files at other moments.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Context, Error, Result};
use crate::manifest::{Authentic, Fingerprinter, Kind, Part, Shard, is_part};
use crate::ops::shared::Session;
use crate::sys::{FileType, Follow};
use crate::tree::{Cursor, Item, Listing};

/// Fails if the `old` output is a whole manifest.
pub(super) fn refuse_unless_part(old: &Path) -> Result<()> {
    let mut start = Vec::new();
    File::open(old).and_then(|file| file.take(4096).read_to_end(&mut start)).context(old, "cannot read")?;
    match start.is_empty() || is_part(&start) {
        true => Ok(()),
        false => Err(Error::usage("a part does not replace a whole manifest").about_file(old)),
    }
}

/// Fails if one of the files that the run writes would be seen by the runs of the other parts.
///
/// Excluding its name is not enough, since it has a temporary one first. A journal lies beside its part.
fn refuse_outputs_in_tree(session: &Session, listing: &Listing) -> Result<()> {
    for output in [&session.files.manifest].into_iter().chain(&session.files.outputs) {
        if output.place.as_ref().is_some_and(|place| session.has_listed(listing, place)) {
            return Err(output.name_in(Error::usage(
                "the file lies in the tagged tree, where the other parts would see it; \
                 write it outside, or in a directory that is excluded",
            )));
        }
    }
    Ok(())
}

/// Takes the fingerprint of the whole `listing`, and then leaves only the items of `shard` in it.
pub(super) fn narrow(
    listing: &mut Listing,
    shard: Shard,

    manifest: &Authentic,
    session: &Session,
) -> Result<Part> {
    refuse_outputs_in_tree(session, listing)?;
    let (mut fingerprint, mut cursor) = (Fingerprinter::new(manifest), session.tree.cursor());
    for item in listing.items() {
        session.tree.pool.fail_if_cancelled()?;
        let is_named = item.policy.named;
        match item.directory {
            Some(Ok(record)) => fingerprint.add_directory(&item.path, is_named, record),
            Some(Err(_)) => fingerprint.add_other(&item.path, is_named, Kind::Unreadable),
            None => fingerprint.add_other(&item.path, is_named, kind_of_leaf(&item, &mut cursor)),
        }
    }
    listing.retain(|path| shard.contains(path));
    Ok(fingerprint.finish(shard))
}

/// A share may give one machine the types with the names, and not another. Both must get the same kind.
fn kind_of_leaf(item: &Item, cursor: &mut Cursor) -> Kind {
    let look = || cursor.look(&item.path, Follow::No).ok().map(|seen| seen.stat.file_type);
    match item.file_type.or_else(look) {
        Some(FileType::File) => Kind::File,
        Some(FileType::Link) => Kind::Link,
        Some(FileType::Special) => Kind::Other,
        // It is gone, or it changed its type during the walk.
        Some(FileType::Directory) | None => Kind::Unreadable,
    }
}
