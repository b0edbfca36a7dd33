//! When `update` must take a tree for an unmounted disk, and write nothing.

use std::path::Path;

use crate::model::compare::Moves;
use crate::model::disk::{Disk, Entries};
use crate::model::options::Paths;

/// Whether a recorded tree that is no PATH has lost a file, and has none left.
pub fn a_tree_is_gone(
    disk: &Disk,
    recorded: &Entries,
    paths: &Paths,
    missing: &Entries,
    moves: &Moves,
) -> bool {
    let has_a_file = |tree: &Path| {
        let mut files =
            recorded.iter().filter(|(path, entry)| entry.file().is_some() && path.starts_with(tree));
        files.any(|(path, entry)| match moves.0.get(path) {
            Some(to) => to.starts_with(tree),
            None => disk.look(path, entry.followed).is_some(),
        })
    };
    let mut lost =
        missing.iter().filter(|(path, entry)| entry.file().is_some() && !moves.0.contains_key(*path));
    lost.any(|(file, _)| match tree_of(file, recorded, disk.settings.follow_links) {
        Some(tree) => !paths.name(tree) && !has_a_file(tree),
        // A file that was tagged on its own counts with all else in the manifest.
        None => !paths.name(file) && !has_a_file(Path::new("")),
    })
}

/// The highest folder that one walk can have led down from to `file`.
fn tree_of<'a>(file: &'a Path, recorded: &Entries, follow_links: bool) -> Option<&'a Path> {
    let mut tree = None;
    for above in file.ancestors().skip(1) {
        match recorded.get(above) {
            // Only a PATH can have had this link followed.
            Some(entry) if entry.is_folder() && entry.followed && !follow_links => return Some(above),
            Some(entry) if entry.is_folder() => tree = Some(above),
            // A file took the place of a folder whose entries are still there.
            Some(entry) if entry.file().is_some() => {}
            _ => break,
        }
    }
    tree
}
