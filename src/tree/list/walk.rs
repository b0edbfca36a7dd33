//! Walks trees on all threads, one level of directories at a time, so that depth costs no stack.

use std::borrow::Cow;
use std::io;
use std::sync::Mutex;

use super::link_limit::LinkLimit;
use super::listing::{Directory, Listing, Root, Subdirectory};
use super::names::Names;
use crate::error::{Error, Hint, Result};
use crate::manifest::{Kind, MAX_SIZE, Record, RecordedPath, RecordedPathBuf, TOO_LARGE};
use crate::run::lock;
use crate::sys::{FileType, Follow};
use crate::tree::{Cursor, Fault, Policy, Seen, Tree};

/// The most directories that are listed at a time. They take twice their memory meanwhile.
const DIRECTORIES_AT_A_TIME: usize = 8192;

impl<'a> Root<'a> {
    /// A path that the user named, which must exist. A link without a target counts as existing
    /// only where links are followed, and is then recorded as a link.
    pub fn named(cursor: &mut Cursor, path: &'a RecordedPath) -> Result<Self> {
        let file_type = match cursor.look(path, Follow::Yes) {
            Ok(seen) if seen.followed => Some(FileType::Link),
            Ok(seen) if seen.stat.file_type == FileType::Link && !cursor.tree.links.follows_new_links => {
                let error = io::Error::new(io::ErrorKind::NotFound, "the link leads nowhere");
                return Err(Error::from(error).with_hint(Hint::FollowLinks).about_entry(path));
            }
            Ok(seen) => Some(seen.stat.file_type),
            Err(Fault::Gone(error)) => return Err(Error::from(error).about_entry(path)),
            // It may well exist. The walk will report why it cannot be read.
            Err(_) => None,
        };
        Ok(Self { path: Cow::Borrowed(path), policy: Policy::NAMED, file_type })
    }
}

impl Tree<'_> {
    /// Lists `roots` and all below them. Below a root, a path that is recorded or is itself a root
    /// is left out, and not entered.
    pub fn walk(&self, roots: Vec<Root>) -> Result<Listing> {
        self.list_trees(roots, self.links.recorded.len() > 0, self.links.for_new_path())
    }

    /// Lists `roots` and all below them, whether or not it is recorded.
    pub fn walk_with_recorded(&self, roots: Vec<Root>) -> Result<Listing> {
        self.list_trees(roots, false, Policy { shallow: false, ..self.links.for_new_path() })
    }

    fn list_trees(&self, mut roots: Vec<Root>, skips_recorded: bool, policy: Policy) -> Result<Listing> {
        roots.sort_unstable_by(|a, b| a.path.cmp(&b.path).then(b.policy.named.cmp(&a.policy.named)));
        roots.dedup_by(|later, first| later.path == first.path);
        let has_nested_roots = roots.windows(2).any(|pair| pair[1].path.is_within(&pair[0].path));
        let is_covered = |path: &RecordedPath| {
            has_nested_roots && roots.binary_search_by(|root| (*root.path).cmp(path)).is_ok()
                || skips_recorded && self.links.recorded.find(path).is_some()
        };
        let may_be_covered = has_nested_roots || skips_recorded;

        let mut listing = Listing::of_roots(&roots, policy);
        let (mut level, mut path_bytes) = (0..1, 0);
        let mut link_limit = LinkLimit::default();
        // Cursors outlast a level. A new one would have to come all the way down again.
        let idle_cursors = Mutex::new(Vec::new());
        while !level.is_empty() {
            let slots: Vec<_> =
                level.clone().flat_map(|directory| listing.possible_directories(directory)).collect();
            link_limit.admit(self, &listing, &slots)?;
            for slots in slots.chunks(DIRECTORIES_AT_A_TIME) {
                let visit = |(): &mut (), index: usize| {
                    let mut cursor = lock(&idle_cursors).pop().unwrap_or_else(|| self.cursor());
                    let found = visit(&mut cursor, listing.path(slots[index]), listing.policy(slots[index]));
                    lock(&idle_cursors).push(cursor);
                    let mut directory = found?;
                    if may_be_covered {
                        directory.names.retain(|name, _| !is_covered(&directory.path.join(name)));
                    }
                    Some(Box::new(directory))
                };
                let visited = self.pool.map(slots.len(), || (), visit)?;
                for (slot, directory) in slots.iter().zip(visited) {
                    let Some(directory) = directory else { continue };
                    path_bytes +=
                        (directory.path.as_bytes().len() as u64 + 8) * (1 + directory.names.len() as u64);
                    let subdirectory =
                        Subdirectory { name: slot.name, directory: listing.directories.len() as u32 };
                    listing.directories[slot.directory as usize].subdirectories.push(subdirectory);
                    listing.directories.push(*directory);
                }
                if path_bytes > MAX_SIZE {
                    return Err(Error::usage(format_args!("a list of these trees would be {TOO_LARGE}")));
                }
            }
            level = level.end..listing.directories.len();
        }
        listing.put_in_order(has_nested_roots);
        Ok(listing)
    }
}

/// Lists `path`, unless it turns out not to be a directory.
fn visit(cursor: &mut Cursor, path: RecordedPathBuf, policy: Policy) -> Option<Directory> {
    let mut names = Names::default();
    let outcome = match cursor.look(&path, policy.follow) {
        Ok(seen) if seen.stat.file_type != FileType::Directory => return None,
        Ok(seen) => kind_of_directory(cursor, &path, policy, &seen).and_then(|kind| {
            let mut stat = seen.stat;
            if kind == Kind::Directory && !policy.shallow {
                (stat, names) = cursor.list(&path, seen.followed.into())?;
            }
            Ok((Record::untagged(kind, seen.followed, (&stat).into()), stat.id))
        }),
        Err(fault) => Err(fault),
    };
    Some(Directory { path, outcome: Some(outcome), names, subdirectories: Vec::new() })
}

fn kind_of_directory(
    cursor: &mut Cursor,
    path: &RecordedPath,
    policy: Policy,
    seen: &Seen,
) -> Result<Kind, Fault> {
    if policy.named {
        return Ok(Kind::Directory);
    }
    let id = seen.stat.id;
    if cursor.is_mount_point(path, seen)? {
        return Ok(Kind::Mount);
    }
    if seen.followed && path.ancestors().any(|above| cursor.identify(above).is_ok_and(|above| above == id)) {
        return Err(Fault::Loop);
    }
    Ok(Kind::Directory)
}
