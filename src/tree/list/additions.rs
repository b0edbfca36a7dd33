//! Finds the additions at and below the paths that the user named.

use std::borrow::Cow;

use super::Root;
use crate::manifest::{Entry, Kind, RecordedPath, RecordedPathBuf};
use crate::store::DotBrwsum;
use crate::sys::{FileType, Follow};
use crate::tree::{Cursor, Fault, Policy};

impl<'a> Cursor<'a> {
    /// If a check of everything would report the unrecorded `path` as added: the entry whose listing
    /// leads to it, and the path as a root.
    pub fn as_added<'p>(&mut self, path: &'p RecordedPath) -> Result<Option<(Entry<'a>, Root<'p>)>, Fault> {
        let Some((top, mut way)) = self.way_down(path)? else { return Ok(None) };
        Ok(way.pop().filter(|last| *last.path == *path).map(|root| (top, root)))
    }

    /// The unrecorded directories through which listings lead to the new `path`, each without its
    /// contents. Were they left out, the next check would report them as added.
    pub fn new_parents<'p>(&mut self, path: &'p RecordedPath) -> Vec<Root<'p>> {
        // The walk of `path` itself will report what cannot be read.
        let way = self.way_down(path).ok().flatten().map(|(_, way)| way).unwrap_or_default();
        let parents = way.into_iter().filter(|root| !self.tree.links.named.covers(&root.path));
        parents.map(|root| Root { policy: Policy { shallow: true, ..root.policy }, ..root }).collect()
    }

    /// What the manifest lacks in the directory `top`, which has no `d` entry to list it. A directory on the way
    /// to entries is looked into, and is no addition itself.
    pub fn additions_in(&mut self, top: &RecordedPath) -> Result<Vec<Root<'static>>, Fault> {
        let (links, is_rooted) = (&self.tree.links, self.tree.is_rooted());
        let addition =
            |path, file_type| Root { path: Cow::Owned(path), policy: links.for_new_path(), file_type };
        let (mut pending, mut additions) = (vec![top.to_owned()], Vec::new());
        while let Some(directory) = pending.pop() {
            let listed = match self.list(&directory, Follow::No) {
                Err(Fault::Swapped) => self.list(&directory, Follow::Yes),
                listed => listed,
            };
            let names = match listed {
                // The entries below it are reported as missing.
                Err(Fault::Gone(_) | Fault::Swapped) => continue,
                listed => listed?.1,
            };
            for (name, file_type) in names.iter() {
                let path = directory.join(name);
                // Under a chosen directory, `a` is also where `/a` is looked for.
                let absolute =
                    (is_rooted && !path.is_absolute()).then(|| RecordedPath::ROOT.join(path.as_bytes()));
                let spellings = || std::iter::once(&path).chain(&absolute);
                if spellings().any(|path| links.recorded.find(path).is_some()) {
                    continue;
                }
                let leads_to_entries = spellings().any(|path| links.recorded.within(path).len() > 0)
                    && self.is_directory(&path, Follow::Yes);
                match leads_to_entries {
                    true => pending.push(path),
                    false => additions.push(addition(path, file_type)),
                }
            }
        }
        Ok(additions)
    }

    /// What the manifest lacks in a recorded `directory`. With `enters_replaced`, also each directory that has taken
    /// the place of another kind of entry, since all in it is new.
    pub fn additions_in_entry(
        &mut self,
        directory: Entry,
        enters_replaced: bool,
    ) -> Result<Vec<Root<'static>>, Fault> {
        let (links, top) = (&self.tree.links, directory.path());
        let names = match self.list(&top, directory.is_followed().into()) {
            Err(Fault::Gone(_) | Fault::Swapped) => return Ok(Vec::new()),
            listed => listed?.1,
        };
        let mut additions =
            if *top == *RecordedPath::CURRENT { self.additions_in_dot_brwsum()? } else { Vec::new() };
        for (name, file_type) in names.iter() {
            let path = top.join(name);
            let may_be_directory =
                enters_replaced && file_type.is_none_or(|found| found == FileType::Directory);
            if links.recorded.find(&path).is_none_or(|entry| may_be_directory && !entry.kind().is_directory())
            {
                additions.push(Root { path: Cow::Owned(path), policy: links.for_new_path(), file_type });
            }
        }
        Ok(additions)
    }

    /// What others have put among brwsum's own files, so that `.brwsum` is no hiding place.
    pub fn additions_in_dot_brwsum(&mut self) -> Result<Vec<Root<'static>>, Fault> {
        let mut additions = Vec::new();
        for path in DotBrwsum::LISTED.map(|path| RecordedPathBuf::normalize(path.as_bytes())) {
            let mut steps = path.self_and_ancestors().filter_map(RecordedPath::split);
            if steps.all(|(directory, name)| self.is_kept_by_brwsum(directory, name)) {
                additions.extend(self.additions_in(&path)?);
            }
        }
        Ok(additions)
    }

    /// Whether a run without recursion records `entry` anew as a directory. It does not walk that.
    fn becomes_directory(&mut self, entry: Entry) -> bool {
        let (links, path) = (&self.tree.links, entry.path());
        let is_selected = links.shallow && links.records_changes && links.named.contains(&path);
        is_selected
            && !self.tree.filter.excludes_only_directory(&path)
            && self.look(&path, links.for_entry(entry).follow).is_ok_and(|seen| {
                seen.stat.file_type == FileType::Directory
                    && matches!(self.is_mount_point(&path, &seen), Ok(false))
            })
    }

    /// The nearest entry above `path`, if that is listed, and the steps from there towards `path`, as
    /// far as a walk would take them.
    fn way_down<'p>(&mut self, path: &'p RecordedPath) -> Result<Option<(Entry<'a>, Vec<Root<'p>>)>, Fault> {
        let Some(top) = path.ancestors().find_map(|above| self.tree.links.recorded.find(above)) else {
            return Ok(None);
        };
        let top_path = top.path();
        let is_listed = match top.kind() {
            Kind::Directory => true,
            Kind::Mount => {
                let seen = self.look(&top_path, top.is_followed().into());
                seen.and_then(|seen| self.is_mount_point(&top_path, &seen))
                    .is_ok_and(|is_mounted| !is_mounted)
            }
            Kind::Unreadable => false,
            _ => self.becomes_directory(top),
        };
        if !is_listed {
            return Ok(None);
        }
        Ok(Some((top, self.steps(&top_path, path)?)))
    }

    /// True if a walk from the directory `top` comes to `path`.
    pub fn is_reached_from(&mut self, top: &RecordedPath, path: &RecordedPath) -> bool {
        path.ancestors().any(|above| above == top)
            && self.steps(top, path).is_ok_and(|way| way.last().is_some_and(|last| *last.path == *path))
    }

    fn steps<'p>(&mut self, top: &RecordedPath, path: &'p RecordedPath) -> Result<Vec<Root<'p>>, Fault> {
        let way_up: Vec<_> = path.self_and_ancestors().take_while(|&step| step != top).collect();
        let (policy, mut way) = (self.tree.links.for_new_path(), Vec::new());
        for step in way_up.into_iter().rev() {
            let Some((directory, name)) = step.split() else { break };
            let seen = match self.look(step, policy.follow) {
                Err(Fault::Gone(_)) => break,
                seen => seen?,
            };
            let file_type = Some(if seen.followed { FileType::Link } else { seen.stat.file_type });
            let id = self.identify(directory)?;
            if !self.admits((directory, id), name, file_type) {
                break;
            }
            way.push(Root { path: Cow::Borrowed(step), policy, file_type });
            if seen.stat.file_type != FileType::Directory || self.is_mount_point(step, &seen)? {
                break;
            }
        }
        Ok(way)
    }
}
