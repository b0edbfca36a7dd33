//! Gives entries to the lists of sums that the run has written into its own trees.

use std::borrow::Cow;

use crate::error::{Error, Result};
use crate::key::Tag;
use crate::manifest::{Authentic, Manifest, Match, RecordedPathBuf, Writer};
use crate::ops::session::Session;
use crate::store::Place;
use crate::tree::{Listing, Root};

/// Adds the files at `places` to `text`, wherever the walk has left them out. Returns the new seal and
/// the number of entries, if there were any.
pub(super) fn record(
    places: &[Place],
    listing: &Listing,
    text: &mut Vec<u8>,
    like: &Authentic,
    session: &Session,
) -> Result<Option<(Tag, u64)>> {
    let (mut observer, mut paths) = (session.observer(), Vec::<RecordedPathBuf>::new());
    for place in places {
        let directories = listing.paths_of_directory(place.directory);
        let admitted = directories.filter(|path| like.excludes().at(path, &place.name) != Match::Anything);
        paths.extend(admitted.map(|directory| directory.join(&place.name)));
        paths.extend(
            session.paths().iter().filter(|path| observer.cursor.is_at(path, place)).map(ToOwned::to_owned),
        );
    }
    if paths.is_empty() {
        return Ok(None);
    }
    let policy = session.tree.links.for_new_path();
    let roots = paths.into_iter().map(|path| Root { path: Cow::Owned(path), policy, file_type: None });
    let lists = session.tree.walk(roots.collect())?;

    let others = Manifest::read(&std::mem::take(text)[..], session.tree.pool)?;
    let (mut writer, mut entries) = (Writer::new(like, text)?, others.entries().peekable());
    for item in lists.items() {
        while let Some(entry) = entries.next_if(|entry| *entry.path() < *item.path) {
            writer.copy(entry)?;
        }
        let observed = observer.record(&item).map_err(|cause| Error::usage(cause).about_entry(&item.path))?;
        writer.push(&item.path, &observed.record)?;
    }
    entries.try_for_each(|entry| writer.copy(entry))?;
    Ok(Some((writer.finish()?, (others.entries().len() + lists.len()) as u64)))
}
