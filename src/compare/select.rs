//! Which entries a run is about.

use std::num::NonZeroU64;
use std::str::FromStr;

use super::Comparison;
use crate::error::Error;
use crate::escape::escape;
use crate::manifest::{Kind, List, path};
use crate::report::Summary;
use crate::sys::{FileType, Follow};
use crate::tree::{Cursor, Fault, Reach, Root};

/// One of several parts of a manifest, parsed from `K/N`, with K from 1 to N.
///
/// A fixed hash of its path gives an entry its part, and a directory's part reports its additions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: NonZeroU64,
}

impl Shard {
    /// Scripts spread parts over nights and machines, so this rule can never change.
    pub(crate) fn has(self, path: &[u8]) -> bool {
        let hash = blake3::hash(path);
        u64::from_le_bytes(hash.as_bytes().as_chunks().0[0]) % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parts = text.split_once('/').and_then(|(k, n)| k.parse::<NonZeroU64>().ok().zip(n.parse().ok()));
        let (k, count) = parts
            .filter(|(k, n)| k <= n)
            .ok_or_else(|| Error::usage("a shard is K/N, with K from 1 to N, such as 3/7"))?;
        Ok(Self { index: k.get() - 1, count })
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.index + 1, self.count)
    }
}

/// The entries at or under some paths.
pub(crate) struct Selection<'a> {
    pub entries: Vec<u32>,
    /// The paths that are no entry themselves, each with whether any entry is under it.
    pub unrecorded: Vec<(&'a [u8], bool)>,
}

impl<'a> Selection<'a> {
    /// Without any path, all entries. With `rooted`, absolute entries are under `.` too, as they are
    /// under a chosen directory.
    pub fn new(list: &List, paths: &'a path::Set, rooted: bool) -> Self {
        let mut selection = Self { entries: Vec::new(), unrecorded: Vec::new() };
        if paths.is_empty() {
            selection.entries.extend(0..list.len() as u32);
        }
        for top in paths.iter() {
            let is_under = |path: &[u8]| {
                !path::climbs_out(path, top)
                    && (rooted || path.starts_with(path::ROOT) == top.starts_with(path::ROOT))
            };
            let (range, before) = (list.within(top), selection.entries.len());
            selection
                .entries
                .extend(range.clone().filter(|&entry| is_under(&list.path(entry))).map(|entry| entry as u32));
            if range.is_empty() || list.path(range.start) != &top[..] {
                selection.unrecorded.push((top, selection.entries.len() > before));
            }
        }
        selection.entries.sort_unstable();
        selection.entries.dedup();
        selection
    }
}

/// The first few of `paths`; or without any, of the entries that are under no other.
pub(crate) fn first_trees(list: &List, paths: &[Vec<u8>]) -> Vec<String> {
    if !paths.is_empty() {
        return paths.iter().take(Summary::TREES).map(|path| escape(path).into_owned()).collect();
    }
    let inside = |index: usize| (index < list.len()).then_some(index);
    let tops = std::iter::successors(inside(0), |&top| inside(list.within(&list.path(top)).end));
    tops.take(Summary::TREES).map(|top| escape(&list.path(top)).into_owned()).collect()
}

impl Comparison<'_> {
    /// If a whole run would report the unrecorded `path` as added: the `d` entry whose listing
    /// leads to it, and the path as a root.
    pub fn as_added<'p>(
        &self,
        cursor: &mut Cursor,
        path: &'p [u8],
    ) -> Result<Option<(usize, Root<'p>)>, Fault> {
        let list = self.manifest.list;
        let nearest = path::ancestors(path)
            .enumerate()
            .find_map(|(steps, above)| Some((steps, list.find(above).ok()?)));
        let Some((steps, top)) = nearest.filter(|&(_, top)| list.kind(top) == Kind::Directory) else {
            return Ok(None);
        };
        let mut way: Vec<_> = path::ancestors(path).take(steps).collect();
        way.reverse();
        let mut file_type = None;
        for step in way.into_iter().chain([path]) {
            let Some((directory, name)) = path::split(step) else { return Ok(None) };
            if file_type.is_some_and(|file_type| file_type != FileType::Directory) {
                return Ok(None);
            }
            file_type = match cursor.look(step, Follow::No) {
                Err(Fault::Gone(_)) => return Ok(None),
                seen => Some(seen?.stat.file_type),
            };
            let id = cursor.identify(directory)?;
            if !self.rules().admits(cursor, (directory, id), name, file_type) {
                return Ok(None);
            }
        }
        Ok(Some((top, Root { path: path.into(), reach: Reach::unnamed(self.follow_added), file_type })))
    }
}
