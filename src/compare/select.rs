//! Which entries a run is about.

use std::borrow::Cow;

use super::Comparer;
use crate::manifest::{Entry, EntryIndex, Kind, List, PathSet, RecordedPath};
use crate::sys::FileType;
use crate::tree::{Cursor, Fault, Policy, Root};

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
    /// If a check of everything would report the unrecorded `path` as added: the entry whose listing
    /// leads to it, and the path as a root.
    pub fn as_added<'p>(
        &self,
        cursor: &mut Cursor,
        path: &'p RecordedPath,
    ) -> Result<Option<(Entry<'a>, Root<'p>)>, Fault> {
        let Some((top, mut way)) = self.way_down(cursor, path)? else { return Ok(None) };
        Ok(way.pop().filter(|last| *last.path == *path).map(|root| (top, root)))
    }

    /// The unrecorded directories through which listings lead to the new `path`, each without its
    /// contents. Were they left out, the next check would report them as added.
    pub fn new_parents<'p>(&self, cursor: &mut Cursor, path: &'p RecordedPath) -> Vec<Root<'p>> {
        // The walk of `path` itself will report what cannot be read.
        let way = self.way_down(cursor, path).ok().flatten().map(|(_, way)| way).unwrap_or_default();
        let parents = way.into_iter().filter(|root| !self.tree.links.named.covers(&root.path));
        parents.map(|root| Root { policy: Policy { shallow: true, ..root.policy }, ..root }).collect()
    }

    /// Whether a run without recursion records `entry` anew as a directory. It does not walk that.
    fn becomes_directory(&self, cursor: &mut Cursor, entry: Entry) -> bool {
        let (links, path) = (&self.tree.links, entry.path());
        let is_selected = links.shallow && links.records_changes && links.named.contains(&path);
        is_selected
            && !self.tree.filter.excludes_only_directory(&path)
            && cursor.look(&path, links.for_entry(entry).follow).is_ok_and(|seen| {
                seen.stat.file_type == FileType::Directory
                    && matches!(cursor.is_mount_point(&path, &seen), Ok(false))
            })
    }

    /// The nearest entry above `path`, if that is listed, and the steps from there towards `path`, as
    /// far as a walk would take them.
    fn way_down<'p>(
        &self,
        cursor: &mut Cursor,
        path: &'p RecordedPath,
    ) -> Result<Option<(Entry<'a>, Vec<Root<'p>>)>, Fault> {
        let Some(top) = path.ancestors().find_map(|above| self.baseline.list().find(above)) else {
            return Ok(None);
        };
        let top_path = top.path();
        let is_listed = match top.kind() {
            Kind::Directory => true,
            Kind::Mount => {
                let seen = cursor.look(&top_path, top.is_followed().into());
                seen.and_then(|seen| cursor.is_mount_point(&top_path, &seen))
                    .is_ok_and(|is_mounted| !is_mounted)
            }
            Kind::Unreadable => false,
            _ => self.becomes_directory(cursor, top),
        };
        if !is_listed {
            return Ok(None);
        }
        let way_up: Vec<_> = path.self_and_ancestors().take_while(|&step| *step != *top_path).collect();
        let (policy, mut way) = (self.tree.links.for_new_path(), Vec::new());
        for step in way_up.into_iter().rev() {
            let Some((directory, name)) = step.split() else { break };
            let seen = match cursor.look(step, policy.follow) {
                Err(Fault::Gone(_)) => break,
                seen => seen?,
            };
            let file_type = Some(if seen.followed { FileType::Link } else { seen.stat.file_type });
            let id = cursor.identify(directory)?;
            if !cursor.admits((directory, id), name, file_type) {
                break;
            }
            way.push(Root { path: Cow::Borrowed(step), policy, file_type });
            if seen.stat.file_type != FileType::Directory || cursor.is_mount_point(step, &seen)? {
                break;
            }
        }
        Ok(Some((top, way)))
    }
}
