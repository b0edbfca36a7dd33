//! Walks trees on all threads, one level of directories at a time, so that depth costs no stack.

use std::borrow::Cow;
use std::io;

use super::folder::Names;
use super::listing::{Folder, Listing, Slot};
use super::{Cursor, Fault, Rules, Seen, Tree};
use crate::error::{Error, Result};
use crate::escape::escape;
use crate::manifest::{Kind, MAX_SIZE, Record, TOO_LARGE, path};
use crate::sys::{FileType, Follow};

/// How a path came to be listed, which decides what is done with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reach {
    pub follow: Follow,
    /// A pipe or device that the user named is read, and another file system is entered.
    pub named: bool,
}

impl Reach {
    pub const NAMED: Self = Self { follow: Follow::Yes, named: true };

    pub fn unnamed(follow: bool) -> Self {
        Self { follow: follow.into(), named: false }
    }
}

/// A path that a walk starts from.
pub(crate) struct Root<'a> {
    pub path: Cow<'a, [u8]>,
    pub reach: Reach,
    /// The type at the path itself, if it is known.
    pub file_type: Option<FileType>,
}

impl<'a> Root<'a> {
    /// A path that the user named, which must exist. A link that leads nowhere does not, unless
    /// `keep_dangling` says to record it as a link.
    pub fn named(cursor: &mut Cursor, path: &'a [u8], keep_dangling: bool) -> Result<Self> {
        let file_type = match cursor.look(path, Follow::Yes) {
            Ok(seen) if seen.followed => Some(FileType::Link),
            Ok(seen) if seen.stat.file_type == FileType::Link && !keep_dangling => {
                let error = io::Error::new(
                    io::ErrorKind::NotFound,
                    "the link leads nowhere; --follow-links records such links",
                );
                return Err(Error::io(escape(path), &error));
            }
            Ok(seen) => Some(seen.stat.file_type),
            Err(Fault::Gone(error)) => return Err(Error::io(escape(path), &error)),
            // It may well exist. The walk will report why it cannot be read.
            Err(_) => None,
        };
        Ok(Self { path: path.into(), reach: Reach::NAMED, file_type })
    }
}

impl Tree<'_> {
    /// Lists `roots` and all below them. Below a root, links are followed only with `follow`, and
    /// a path is left out, and not entered, if `skip` says so or if it is a root itself.
    pub fn walk(
        &self,
        mut roots: Vec<Root>,
        rules: Rules,
        follow: bool,
        skip: impl Fn(&[u8]) -> bool + Sync,
    ) -> Result<Listing> {
        roots
            .sort_unstable_by(|a, b| path::compare(&a.path, &b.path).then(b.reach.named.cmp(&a.reach.named)));
        roots.dedup_by(|later, first| later.path == first.path);
        let nested = roots.windows(2).any(|pair| path::is_within(&pair[1].path, &pair[0].path));
        let mut listing = Listing::of_roots(&roots, Reach::unnamed(follow));
        let is_root =
            |path: &[u8]| nested && roots.binary_search_by(|root| path::compare(&root.path, path)).is_ok();

        let (mut level, mut path_bytes) = (0..1, 0);
        while !level.is_empty() {
            let slots: Vec<_> =
                level.clone().flat_map(|folder| listing.possible_directories(folder)).collect();
            let visit = |cursor: &mut Cursor, index: usize| {
                let mut folder =
                    visit(cursor, rules, listing.path(slots[index]), listing.reach(slots[index]))?;
                folder.names.retain(|name, _| {
                    let path = path::join(&folder.path, name);
                    !is_root(&path) && !skip(&path)
                });
                Some(Box::new(folder))
            };
            let visited = self.pool.map(slots.len(), || self.cursor(), visit)?;
            for (Slot(parent, name), folder) in slots.into_iter().zip(visited) {
                let Some(folder) = folder else { continue };
                path_bytes += (folder.path.len() as u64 + 8) * (1 + folder.names.len() as u64);
                let index = listing.folders.len() as u32;
                listing.folders[parent as usize].subfolders.push((name, index));
                listing.folders.push(*folder);
            }
            if path_bytes > MAX_SIZE {
                return Err(Error::usage(format_args!("a list of these trees would be {TOO_LARGE}")));
            }
            level = level.end..listing.folders.len();
        }
        listing.put_in_order(nested);
        Ok(listing)
    }
}

/// Lists `path`, unless it turns out to be no directory.
fn visit(cursor: &mut Cursor, rules: Rules, path: Vec<u8>, reach: Reach) -> Option<Folder> {
    let mut names = Names::default();
    let outcome = match cursor.look(&path, reach.follow) {
        Ok(seen) if seen.stat.file_type != FileType::Directory => return None,
        Ok(seen) => kind_of_directory(cursor, rules, &path, reach, &seen).and_then(|kind| {
            let mut stat = seen.stat;
            if kind == Kind::Directory {
                (stat, names) = rules.list(cursor, &path, seen.followed.into())?;
            }
            Ok((Record::untagged(kind, seen.followed, (&stat).into()), stat.id))
        }),
        Err(fault) => Err(fault),
    };
    Some(Folder { path, outcome: Some(outcome), names, subfolders: Vec::new() })
}

fn kind_of_directory(
    cursor: &mut Cursor,
    rules: Rules,
    path: &[u8],
    reach: Reach,
    seen: &Seen,
) -> Result<Kind, Fault> {
    if reach.named {
        return Ok(Kind::Directory);
    }
    let id = seen.stat.id;
    if rules.header.one_file_system
        && let Some(parent) = path::parent(path)
        && cursor.identify(parent)?.device != id.device
    {
        return Ok(Kind::Mount);
    }
    if seen.followed
        && path::ancestors(path).any(|above| cursor.identify(above).is_ok_and(|above| above == id))
    {
        return Err(Fault::Loop);
    }
    Ok(Kind::Directory)
}
