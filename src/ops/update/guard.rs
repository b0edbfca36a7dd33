//! Keeps an update from taking an unmounted disk, or the wrong directory, for a tree that was emptied.

use std::collections::HashSet;

use crate::compare::{Comparison, Difference};
use crate::error::{Error, Result};
use crate::manifest::{Authentic, Entry, Kind, RecordedPath};
use crate::tree::{Cursor, Fault, Tree};

/// Fails if a recorded tree has files and none of them is found, unless the user named that tree.
/// Files that were tagged one by one count as one tree with all else in the manifest.
pub(super) fn ensure_trees_are_present(
    manifest: &Authentic,
    tree: &Tree,
    comparison: &Comparison,
) -> Result<()> {
    let (mut cursor, mut checked) = (tree.cursor(), HashSet::new());
    let (mut last_directory, mut top) = (None, None);
    let missing = comparison.missing().map(|index| comparison.list.get(index));
    for file in missing.filter(|entry| entry.kind().is_file()).map(Entry::path) {
        if file.parent() != last_directory.as_deref() {
            last_directory = file.parent().map(ToOwned::to_owned);
            top = top_of_tree(manifest, &file);
        }
        let top_path = top.map(Entry::path);
        let is_named = tree.links.named.contains(top_path.as_ref().unwrap_or(&file));
        if is_named || !checked.insert(top.map(|top| top.index)) {
            continue;
        }
        if !has_any_file(&mut cursor, comparison, top_path.as_deref()) {
            let (place, name) = match &top_path {
                Some(top) => (format!("under {top}"), top.to_string()),
                None => ("in the manifest".into(), "each".into()),
            };
            return Err(Error::usage(format_args!(
                "none of the files recorded {place} was found, so nothing was written: is the disk mounted, and is this the right directory? \
                 If they are truly gone, name {name} as a path to update"
            )));
        }
    }
    Ok(())
}

/// Whether any recorded file is still in the tree under `top`, or without one, anywhere.
fn has_any_file(cursor: &mut Cursor, comparison: &Comparison, top: Option<&RecordedPath>) -> bool {
    let is_inside = |path: &RecordedPath| top.is_none_or(|top| path.ancestors().any(|above| above == top));
    let is_found = |entry: Entry| match comparison.difference(entry.index) {
        // A copy in another tree does not show that this one is there.
        Some(Difference::Moved(item)) => is_inside(&comparison.listing.get(*item).path),
        Some(Difference::Missing) => false,
        // An update of a part has not looked at the rest of its tree, so look now.
        _ => !matches!(cursor.look(&entry.path(), entry.is_followed().into()), Err(Fault::Gone(_))),
    };
    let entries = comparison.list.within(top.unwrap_or(RecordedPath::CURRENT));
    entries.filter(|entry| entry.kind().is_file() && is_inside(&entry.path())).any(is_found)
}

/// The `d` entry at the top of the tree that `file` is in, if it is in one.
fn top_of_tree<'a>(manifest: &'a Authentic, file: &RecordedPath) -> Option<Entry<'a>> {
    let mut top = None;
    for entry in file.ancestors().map_while(|above| manifest.list().find(above)) {
        match entry.kind() {
            // This link can only have been followed because it was named.
            Kind::Directory if entry.is_followed() && !manifest.header().follow_links => return Some(entry),
            Kind::Directory => top = Some(entry),
            // A directory has become this, and the entries under it are still to be dropped.
            Kind::File | Kind::Other => {}
            _ => break,
        }
    }
    top
}
