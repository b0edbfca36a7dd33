//! The files that a run writes into its own trees.

use std::borrow::Cow;
use std::path::Path;

use crate::error::{Error, Result};
use crate::manifest::{Authentic, Manifest, RecordedPathBuf, Writer};
use crate::ops::shared::{Session, Summary};
use crate::store::{Draft, Place};
use crate::sys::{self, FileType};
use crate::text::are_alike;
use crate::tree::{Extras, Item, Listing, Observer, Root, Tree};

/// Fails if the walk has come to a file that the run will replace: through a link, or under another spelling.
pub(super) fn refuse_if_listed(session: &Session, listing: &Listing) -> Result<()> {
    for output in [&session.files.manifest].into_iter().chain(&session.files.outputs) {
        // Another hard link keeps its bytes.
        let Some(place) = output.place.as_ref().filter(|it| it.file.is_some_and(|file| file.links == 1))
        else {
            continue;
        };
        let suspects = listing
            .positions(|name, file_type| file_type != Some(FileType::File) || are_alike(name, &place.name));
        let files = suspects.map(|position| listing.nth(position)).filter(Item::may_be_read_as_file);
        session.refuse_if_among(output, files.map(|item| (item.path, item.policy.follow)))?;
    }
    Ok(())
}

/// Adds the files at `places` to `draft`, wherever the walk has left them out.
pub(super) fn record(
    places: &[Place],
    listing: &Listing,
    draft: &mut Draft,
    like: &Authentic,
    session: &Session,
    summary: &mut Summary,
) -> Result<()> {
    let plan = session.plan(Extras::default())?;
    let (mut observer, mut paths) = (Observer::new(&session.tree, &plan), Vec::<RecordedPathBuf>::new());
    for place in places {
        let directories = listing.paths_of_directory(place.directory);
        let admitted = directories.filter(|path| !like.excludes().at(path, &place.name).as_file);
        paths.extend(admitted.map(|directory| directory.join(&place.name)));
        paths.extend(
            session.paths().iter().filter(|path| observer.cursor.is_at(path, place)).map(ToOwned::to_owned),
        );
    }
    if paths.is_empty() {
        return Ok(());
    }
    let policy = session.tree.links.for_new_path();
    let roots = paths.into_iter().map(|path| Root { path: Cow::Owned(path), policy, file_type: None });
    let lists = session.tree.walk(roots.collect())?;

    let others = read_back(draft, like, &session.tree)?;
    draft.clear();
    let (mut writer, mut entries) = (Writer::new(like, draft)?, others.entries().peekable());
    for item in lists.items() {
        while let Some(entry) = entries.next_if(|entry| *entry.path() < *item.path) {
            writer.copy(entry)?;
        }
        let observed = observer.record(&item).map_err(|cause| Error::usage(cause).about_entry(&item.path))?;
        writer.push(&item.path, &observed.record)?;
    }
    entries.try_for_each(|entry| writer.copy(entry))?;
    (summary.seal, summary.entries) =
        (Some(writer.finish()?.0), (others.entries().len() + lists.len()) as u64);
    Ok(())
}

fn read_back(draft: &Draft, like: &Authentic, tree: &Tree) -> Result<Manifest> {
    like.read_back(draft.reader().map_err(Error::cannot_write)?, tree.pool)
}

/// Takes the entry for `file` out of `draft`, which is about to be written there, and so could never
/// hold it.
pub(super) fn leave_out(
    file: &Path,
    draft: &mut Draft,
    like: &Authentic,
    tree: &Tree,
    summary: &mut Summary,
) -> Result<()> {
    let Some(place) = Place::of(file).filter(|_| sys::stat_path(file).is_ok()) else { return Ok(()) };
    let (whole, mut cursor) = (read_back(draft, like, tree)?, tree.cursor());
    let kept: Vec<_> = whole.entries().filter(|entry| !cursor.is_at(&entry.path(), &place)).collect();
    if kept.len() == whole.entries().len() {
        return Ok(());
    }
    draft.clear();
    let mut writer = Writer::new(like, draft)?;
    kept.iter().try_for_each(|&entry| writer.copy(entry))?;
    (summary.seal, summary.entries) = (Some(writer.finish()?.0), kept.len() as u64);
    Ok(())
}
