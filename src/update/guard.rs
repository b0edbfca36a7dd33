//! Keeps an update from taking an unmounted disk, or the wrong directory, for a tree that was emptied.

use std::collections::HashSet;

use super::plan::Plan;
use crate::compare::Comparison;
use crate::error::{Error, Result};
use crate::escape::escape;
use crate::manifest::{List, path};
use crate::tree::Fault;

/// Fails if a recorded tree has files and none of them is found, unless the user `named` that tree.
///
/// A tree starts at a `d` entry that no other lists. Files that were tagged one by one count as
/// one tree with all else in the manifest.
pub(super) fn trees_are_there(comparison: &Comparison, plan: &Plan, named: &path::Set) -> Result<()> {
    let list = comparison.manifest.list;
    let mut cursor = comparison.tree.cursor();
    // An update of a part has not looked at the rest of its tree, so look now.
    let mut is_found = |entry: usize| {
        let mut is_there = || {
            !matches!(cursor.look(&list.path(entry), list.record(entry).followed.into()), Err(Fault::Gone(_)))
        };
        list.kind(entry).is_file() && !plan.is_lost(entry) && (plan.has_moved(entry) || is_there())
    };
    let (mut checked, mut last) = (HashSet::new(), (None, None));
    for &entry in plan.missing.iter().filter(|&&entry| list.kind(entry).is_file() && plan.is_lost(entry)) {
        let file = list.path(entry);
        let directory = path::parent(&file).map(<[u8]>::to_vec);
        if directory != last.0 {
            last = (directory, tree_of(list, &file));
        }
        let top = last.1.map(|top| list.path(top));
        let is_named = match &top {
            Some(top) => named.contains(top),
            None => named.contains(&file),
        };
        if is_named || !checked.insert(last.1) {
            continue;
        }
        let (found, what) = match &top {
            Some(top) => {
                let mut inside = list
                    .within(top)
                    .filter(|&entry| path::ancestors(&list.path(entry)).any(|above| above == &top[..]));
                (inside.any(&mut is_found), format!("under {}", escape(top)))
            }
            None => ((0..list.len()).any(&mut is_found), "in the manifest".into()),
        };
        if !found {
            return Err(Error::usage(format_args!(
                "none of the files recorded {what} was found, so nothing was written: is the disk mounted, and is this the right directory? \
                 If they are truly gone, name {} as a PATH",
                top.as_ref().map_or("each".into(), |top| escape(top))
            )));
        }
    }
    Ok(())
}

fn tree_of(list: &List, file: &[u8]) -> Option<usize> {
    std::iter::successors(list.parent_of(file), |&directory| list.parent_of(&list.path(directory))).last()
}
