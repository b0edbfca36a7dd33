//! Which entries a run is about.

use std::borrow::Cow;

use super::Comparer;
use crate::manifest::{Entry, EntryIndex, Kind, List, PathSet, RecordedPath};
use crate::sys::{FileType, Follow};
use crate::tree::{Cursor, Fault, Root};

/// The entries at or under some paths.
pub(crate) struct Selection<'a> {
    pub entries: Vec<EntryIndex>,
    pub unrecorded: Vec<Unrecorded<'a>>,
}

/// A named path that is not itself an entry.
pub(crate) struct Unrecorded<'a> {
    pub path: &'a RecordedPath,
    pub has_entries_below: bool,
}

impl<'a> Selection<'a> {
    /// Without any path, all entries. With `rooted`, absolute entries are under `.` too, as they are
    /// under a chosen directory.
    pub fn new(list: &List, paths: &'a PathSet, rooted: bool) -> Self {
        let (mut entries, mut unrecorded) = (Vec::new(), Vec::new());
        if paths.is_empty() {
            entries.extend(list.entries().map(|entry| entry.index));
        }
        for top in paths.iter() {
            let is_under = |entry: &Entry| {
                let path = entry.path();
                !path.climbs_out_of(top) && (rooted || path.is_absolute() == top.is_absolute())
            };
            let (mut within, before) = (list.within(top).peekable(), entries.len());
            let is_recorded = within.peek().is_some_and(|first| *first.path() == *top);
            entries.extend(within.filter(is_under).map(|entry| entry.index));
            if !is_recorded {
                unrecorded.push(Unrecorded { path: top, has_entries_below: entries.len() > before });
            }
        }
        entries.sort_unstable();
        entries.dedup();
        Self { entries, unrecorded }
    }
}

impl<'a> Comparer<'a> {
    /// If a check of everything would report the unrecorded `path` as added: the `d` entry whose
    /// listing leads to it, and the path as a root.
    pub fn as_added<'p>(
        &self,
        cursor: &mut Cursor,
        path: &'p RecordedPath,
    ) -> Result<Option<(Entry<'a>, Root<'p>)>, Fault> {
        let list = self.baseline.list();
        let nearest = path.ancestors().find_map(|above| list.find(above));
        let Some(top) = nearest.filter(|top| top.kind() == Kind::Directory) else { return Ok(None) };
        let top_path = top.path();
        let way_up: Vec<_> =
            std::iter::once(path).chain(path.ancestors()).take_while(|&step| *step != *top_path).collect();
        let mut file_type = None;
        for step in way_up.into_iter().rev() {
            let Some((directory, name)) = step.split() else { return Ok(None) };
            if file_type.is_some_and(|file_type| file_type != FileType::Directory) {
                return Ok(None);
            }
            file_type = match cursor.look(step, Follow::No) {
                Err(Fault::Gone(_)) => return Ok(None),
                seen => Some(seen?.stat.file_type),
            };
            let id = cursor.identify(directory)?;
            if !cursor.admits((directory, id), name, file_type) {
                return Ok(None);
            }
        }
        Ok(Some((top, Root { path: Cow::Borrowed(path), policy: self.tree.links.for_new_path(), file_type })))
    }
}
