//! What the paths of an update select.

use std::borrow::Cow;

use crate::compare::{Selected, Unrecorded};
use crate::error::{Error, Result};
use crate::manifest::PathSet;
use crate::ops::shared::{Session, Summary};
use crate::tree::{Aliases, Cursor, Root};

/// All that is at or under the session's paths. One that is not recorded is a new tree, unless
/// paths only select.
pub(super) fn trees<'a>(session: &'a Session, summary: &mut Summary) -> Result<Selected<'a>> {
    let (selection, mut cursor) = (session.select(), session.tree.cursor());
    let mut additions = match session.tree.links.only_selects {
        true => as_added(&mut cursor, &selection.unrecorded)?,
        false => session.new_roots(&selection.unrecorded, summary)?,
    };
    if selection.entries.is_empty() && additions.is_empty() {
        return Err(Error::usage("there is nothing to update"));
    }
    additions.extend(selection.unrecorded.iter().flat_map(|new| cursor.new_parents(new.path)));
    Ok(Selected { entries: selection.entries, additions })
}

/// The `paths` as an update of everything would find them. It is an error if it would not.
fn as_added<'a>(cursor: &mut Cursor, paths: &[Unrecorded<'a>]) -> Result<Vec<Root<'a>>> {
    let find = |new: &Unrecorded<'a>| {
        let cause = match cursor.as_added(new.path) {
            Ok(Some((_, root))) => return Some(Ok(root)),
            Ok(None) if new.has_entries_below => return None,
            Ok(None) => "it does not exist, or the manifest leaves it out".into(),
            Err(fault) => fault.to_string(),
        };
        Some(Err(Error::usage(format_args!("nothing was written: {cause}")).about_entry(new.path)))
    };
    paths.iter().filter_map(find).collect()
}

/// Those of `paths` that are entries, or that a check would report as added, in their recorded spelling.
pub(super) fn known_paths<'a>(
    paths: PathSet,
    open: impl Fn(PathSet) -> Result<Session<'a>>,
    summary: &mut Summary,
) -> Result<PathSet> {
    let typed = open(paths)?;
    let (aliases, mut cursor) = (Aliases::new(&typed.tree), typed.tree.cursor());
    let spellings: Vec<_> =
        typed.paths().iter().map(|path| aliases.recorded_spelling(&mut cursor, path)).collect();
    summary.passed_over = spellings.iter().filter(|spelling| spelling.is_none()).count() as u64;

    let spelled = open(spellings.into_iter().flatten().collect())?;
    let mut cursor = spelled.tree.cursor();
    let (known, others): (Vec<_>, Vec<_>) = spelled.paths().iter().partition(|path| {
        spelled.baseline.list().find(path).is_some() || !matches!(cursor.as_added(path), Ok(None))
    });
    summary.passed_over += others.len() as u64;
    if known.is_empty() {
        return Err(Error::usage(
            "there is nothing to update: no path is recorded, or new in a recorded tree",
        ));
    }
    Ok(known.into_iter().map(ToOwned::to_owned).collect())
}

/// Each of the session's [known paths](known_paths) alone.
pub(super) fn paths_alone<'a>(session: &'a Session) -> Selected<'a> {
    let mut selected = Selected { entries: Vec::new(), additions: Vec::new() };
    let (policy, mut cursor) = (session.tree.links.for_new_path(), session.tree.cursor());
    for path in session.paths().iter() {
        match session.baseline.list().find(path) {
            Some(entry) => selected.entries.push(entry.index),
            None => selected.additions.push(match cursor.as_added(path) {
                Ok(Some((_, root))) => root,
                // The walk will report why it cannot be read.
                _ => Root { path: Cow::Borrowed(path), policy, file_type: None },
            }),
        }
    }
    selected
}
