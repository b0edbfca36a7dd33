//! What the paths of an update select.

use std::borrow::Cow;

use crate::error::{Error, Result};
use crate::manifest::{EntryIndex, RecordedPathBuf};
use crate::ops::Summary;
use crate::ops::session::Session;
use crate::tree::{Aliases, Root};

pub(super) struct Selected<'a> {
    /// In order.
    pub entries: Vec<EntryIndex>,
    /// The paths that are not recorded yet.
    pub additions: Vec<Root<'a>>,
}

/// All that is at or under the session's paths. One that is not recorded is a new tree.
pub(super) fn trees<'a>(session: &'a Session, summary: &mut Summary) -> Result<Selected<'a>> {
    let selection = session.select();
    let mut additions = session.new_roots(&selection.unrecorded, summary)?;
    if selection.entries.is_empty() && additions.is_empty() {
        return Err(Error::usage("there is nothing to update"));
    }
    let (comparer, mut cursor) = (session.comparer(), session.tree.cursor());
    let new_paths = selection.unrecorded.iter().map(|unrecorded| unrecorded.path);
    additions.extend(new_paths.flat_map(|path| comparer.new_parents(&mut cursor, path)));
    Ok(Selected { entries: selection.entries, additions })
}

/// Each of the session's paths alone, if it is an entry or a check would report it as added.
///
/// The session is left with just those paths, in their recorded spelling.
pub(super) fn paths_alone(session: &mut Session, summary: &mut Summary) -> Result<Selected<'static>> {
    session.tree.links.shallow = true;
    let spellings = recorded_spellings(session);
    summary.passed_over = spellings.iter().filter(|spelling| spelling.is_none()).count() as u64;
    session.tree.links.named = spellings.into_iter().flatten().collect();

    let (mut selected, mut kept) = (Selected { entries: Vec::new(), additions: Vec::new() }, Vec::new());
    let (comparer, mut cursor) = (session.comparer(), session.tree.cursor());
    for path in session.paths().iter() {
        if let Some(entry) = comparer.baseline.list().find(path) {
            selected.entries.push(entry.index);
        } else {
            let (policy, file_type) = match comparer.as_added(&mut cursor, path) {
                Ok(Some((_, root))) => (root.policy, root.file_type),
                Ok(None) => {
                    summary.passed_over += 1;
                    continue;
                }
                // It may well exist. The walk will report why it cannot be read.
                Err(_) => (session.tree.links.for_new_path(), None),
            };
            selected.additions.push(Root { path: Cow::Owned(path.to_owned()), policy, file_type });
        }
        kept.push(path.to_owned());
    }
    drop(cursor);
    if kept.is_empty() {
        return Err(Error::usage(
            "there is nothing to update: no path is recorded, or new in a recorded tree",
        ));
    }
    session.tree.links.named = kept.into_iter().collect();
    Ok(selected)
}

fn recorded_spellings(session: &Session) -> Vec<Option<RecordedPathBuf>> {
    let mut aliases = Aliases::new(&session.tree);
    session.paths().iter().map(|path| aliases.recorded_spelling(path)).collect()
}
