//! Keeps an update from taking an unmounted disk, or the wrong directory, for a tree that was emptied.

use std::collections::HashSet;

use super::plan::Plan;
use crate::compare::Comparison;
use crate::error::{Error, Result};
use crate::escape::escape;
use crate::manifest::{Authentic, Kind, path};
use crate::tree::Fault;

/// Fails if a recorded tree has files and none of them is found, unless the user `named` that tree.
/// Files that were tagged one by one count as one tree with all else in the manifest.
pub(super) fn trees_are_there(comparison: &Comparison, plan: &Plan, named: &path::Set) -> Result<()> {
    let list = comparison.manifest.list;
    let mut cursor = comparison.tree.cursor();
    let (mut checked, mut last) = (HashSet::new(), (None, None));
    for &entry in plan.missing.iter().filter(|&&entry| list.kind(entry).is_file() && plan.is_lost(entry)) {
        let file = list.path(entry);
        let directory = path::parent(&file).map(<[u8]>::to_vec);
        if directory != last.0 {
            last = (directory, tree_of(comparison.manifest, &file));
        }
        let top = last.1.map(|top| list.path(top));
        if named.contains(top.as_ref().unwrap_or(&file)) || !checked.insert(last.1) {
            continue;
        }
        let is_inside =
            |path: &[u8]| top.as_ref().is_none_or(|top| path::ancestors(path).any(|above| above == &top[..]));
        let is_found = |entry: usize| match plan.additions.moved_to(entry) {
            // A copy in another tree does not show that this one is there.
            Some(new) => is_inside(&new),
            None if plan.is_lost(entry) => false,
            // An update of a part has not looked at the rest of its tree, so look now.
            None => !matches!(
                cursor.look(&list.path(entry), list.record(entry).followed.into()),
                Err(Fault::Gone(_))
            ),
        };
        let entries = list.within(top.as_deref().unwrap_or(path::CURRENT));
        if !entries.filter(|&entry| list.kind(entry).is_file() && is_inside(&list.path(entry))).any(is_found)
        {
            let (what, name) = match &top {
                Some(top) => (format!("under {}", escape(top)), escape(top)),
                None => ("in the manifest".into(), "each".into()),
            };
            return Err(Error::usage(format_args!(
                "none of the files recorded {what} was found, so nothing was written: is the disk mounted, and is this the right directory? \
                 If they are truly gone, name {name} as a PATH"
            )));
        }
    }
    Ok(())
}

/// The `d` entry at the top of the tree that `file` is in, if it is in one.
fn tree_of(manifest: &Authentic, file: &[u8]) -> Option<usize> {
    let (list, mut top) = (manifest.list, None);
    for entry in path::ancestors(file).map_while(|above| list.find(above).ok()) {
        match list.kind(entry) {
            // Only naming it can have had this link followed.
            Kind::Directory if list.record(entry).followed && !manifest.header.follow_links => {
                return Some(entry);
            }
            Kind::Directory => top = Some(entry),
            // A directory has become this, and the entries under it are still to be dropped.
            Kind::File | Kind::Other => {}
            _ => break,
        }
    }
    top
}
