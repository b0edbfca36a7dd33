//! The file system as a manifest's paths see it: reaching a path, listing a directory, walking a
//! tree, and turning what is there into an entry.

mod cursor;
mod folder;
mod listing;
mod observe;
mod walk;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

pub(crate) use cursor::{Cursor, Fault, Seen};
pub(crate) use folder::Rules;
pub(crate) use listing::{Item, Listing};
pub(crate) use observe::{Observed, Observer};
pub(crate) use walk::{Reach, Root};

use crate::error::{Context, Result};
use crate::escape::{escape, shown};
use crate::pool::{Pool, lock};
use crate::sys::{self, Dir};

/// The most warnings about ways out of the directory.
const MAX_EXITS: usize = 10;

pub(crate) struct Tree<'a> {
    root: Dir,
    /// Where the root really is, if the user chose it.
    directory: Option<PathBuf>,
    pub pool: &'a Pool,
    /// Whether a link may be followed on the way through a path, as opposed to at its end.
    may_follow: &'a (dyn Fn(&[u8]) -> bool + Sync),
    /// Paths that were found to lead out of `directory`.
    exits: Mutex<BTreeSet<Vec<u8>>>,
}

impl<'a> Tree<'a> {
    /// Paths are taken under `directory`, absolute ones too; without it, as they are.
    pub fn new(
        directory: Option<&Path>,
        pool: &'a Pool,
        may_follow: &'a (dyn Fn(&[u8]) -> bool + Sync),
    ) -> Result<Self> {
        let root = match directory {
            Some(directory) => Dir::open(directory).context(directory, "cannot enter the directory")?,
            None => Dir::current(),
        };
        let directory =
            directory.map(|directory| directory.canonicalize().unwrap_or_else(|_| directory.to_owned()));
        Ok(Self { root, directory, pool, may_follow, exits: Mutex::default() })
    }

    /// A warning for each `..` and followed link that led out of the chosen directory.
    pub fn warnings(&self) -> Vec<String> {
        let Some(directory) = &self.directory else { return Vec::new() };
        lock(&self.exits)
            .iter()
            .map(|path| format!("{} leads out of {}", escape(path), shown(directory)))
            .collect()
    }

    /// Notes where `path`, which ends in `..` or a followed link, leads.
    fn note_way_out(&self, path: &[u8]) {
        let Some(directory) = &self.directory else { return };
        let relative = sys::os_string(path.strip_prefix(b"/").unwrap_or(path).to_vec());
        let real = relative.and_then(|relative| directory.join(relative).canonicalize().ok());
        if real.is_some_and(|real| !real.starts_with(directory)) {
            let mut exits = lock(&self.exits);
            exits.insert(path.to_vec());
            if exits.len() > MAX_EXITS {
                exits.pop_last();
            }
        }
    }
}
