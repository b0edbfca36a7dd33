//! Stops a walk in which links multiply the paths to the same directories.
//!
//! A link is followed once for each path to the directory that holds it. Many links to one directory
//! only add up. Links behind links multiply: thirty directories that each link twice to the next have
//! a billion paths. So the limit is on how often links are followed, against how many there are.

use std::collections::HashMap;

use super::listing::{Listing, Slot};
use crate::error::{Error, Result};
use crate::sys::{FileId, FileType, Follow};
use crate::tree::{Cursor, Tree};

const FOLLOWS_IN_ANY_WALK: usize = 10_000;
const FOLLOWS_PER_LINK: usize = 100;

/// The same for every path to one link.
#[derive(PartialEq, Eq, Hash)]
struct LinkId {
    /// The directory that holds it. A root has none.
    directory: Option<FileId>,
    name: Box<[u8]>,
}

#[derive(Default)]
pub(super) struct LinkLimit {
    /// Each link that was met, and its position in `leads_to_directory`.
    positions: HashMap<LinkId, usize>,
    leads_to_directory: Vec<bool>,
    links_to_directories: usize,
    follows: usize,
}

impl LinkLimit {
    /// Counts the links among the `slots` that a walk is about to visit, and fails if they are too many.
    pub fn admit(&mut self, tree: &Tree, listing: &Listing, slots: &[Slot]) -> Result<()> {
        if !tree.links.follows_new_links {
            return Ok(());
        }
        let (mut met, mut new) = (Vec::new(), Vec::new());
        for &slot in slots {
            let Some(id) = link_at(listing, slot) else { continue };
            let next_position = self.positions.len();
            let position = *self.positions.entry(id).or_insert(next_position);
            if position == next_position {
                new.push(slot);
            }
            met.push((slot, position));
        }

        let leads_to_directory = |cursor: &mut Cursor, index: usize| {
            let seen = cursor.look(&listing.path(new[index]), Follow::Yes);
            seen.is_ok_and(|seen| seen.followed && seen.stat.file_type == FileType::Directory)
        };
        let answers = tree.pool.map(new.len(), || tree.cursor(), leads_to_directory)?;
        self.links_to_directories += answers.iter().filter(|&&answer| answer).count();
        self.leads_to_directory.extend(answers);

        met.retain(|&(_, position)| self.leads_to_directory[position]);
        self.follows += met.len();
        let (links, follows) = (self.links_to_directories, self.follows);
        match met.last() {
            Some(&(slot, _)) if follows > FOLLOWS_IN_ANY_WALK + FOLLOWS_PER_LINK * links => {
                Err(Error::usage(format_args!(
                    "links lead to the same directories by too many paths, such as {}: {links} links would \
                     be followed at least {follows} times, over the limit of 10,000 and 100 more for each \
                     link; exclude some of them, or do not follow links",
                    listing.path(slot)
                )))
            }
            _ => Ok(()),
        }
    }
}

/// `None` if the name is known not to be a link.
fn link_at(listing: &Listing, slot: Slot) -> Option<LinkId> {
    let (name, file_type) = listing.at(slot);
    let outcome = listing.directories[slot.directory as usize].outcome.as_ref();
    let directory = outcome.and_then(|outcome| outcome.as_ref().ok()).map(|&(_, id)| id);
    matches!(file_type, Some(FileType::Link) | None).then(|| LinkId { directory, name: name.into() })
}
