//! The file system as a manifest's paths see it: reaching a path, listing a directory, walking a
//! tree, and turning what is there into an entry.

mod fault;
mod list;
mod observe;
mod reach;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

pub(crate) use fault::Fault;
pub(crate) use list::*;
pub(crate) use observe::*;
pub use reach::Mapping;
pub(crate) use reach::{
    Aliases, Cursor, LinkRule, NameForms, PathMap, Policy, Redirect, Seen, Target, composed, recorded_path,
    recorded_paths,
};

use crate::error::{Context, Result};
use crate::manifest::{List, RecordedPath, RecordedPathBuf};
use crate::run::{Pool, lock};
use crate::sys::{self, Dir, FileId, FileType, Follow};
use crate::text::shown;
use crate::warning::Warning;

/// The most warnings about paths that lead out of the directory.
const MAX_EXITS: usize = 10;

/// Where a run's paths lead, and what its directories hold. It does not change once it is open.
pub(crate) struct Tree<'a> {
    /// The directory that recorded paths start from.
    pub root: Dir,
    /// The real path of the root, if the user chose a directory.
    directory: Option<PathBuf>,
    pub map: PathMap,
    pub pool: &'a Pool,
    pub links: LinkRule<'a>,
    pub filter: Filter<'a>,

    /// The directories in which recorded names have several Unicode forms.
    forms: OnceLock<HashMap<RecordedPathBuf, reach::DirectoryForms>>,
    /// Paths that were found to lead out of `directory`.
    exits: Mutex<BTreeSet<RecordedPathBuf>>,
}

impl<'a> Tree<'a> {
    /// With a `directory`, all paths are looked up in it, absolute ones and the targets of links too.
    pub fn open(
        directory: Option<&Path>,
        map: &[Mapping],
        pool: &'a Pool,
        links: LinkRule<'a>,
        filter: Filter<'a>,
    ) -> Result<Self> {
        let root = match directory {
            Some(directory) => Dir::open(directory).context(directory, "cannot enter the directory")?,
            None => Dir::current(),
        };
        let real = |directory: &Path| sys::canonicalize(directory).unwrap_or_else(|_| directory.to_owned());

        let mut tree = Self {
            root,
            directory: directory.map(real),
            map: PathMap::open(map, directory, links.recorded)?,
            pool,
            links,
            filter,
            forms: OnceLock::new(),
            exits: Mutex::default(),
        };
        if tree.links.named.iter().any(|path| !path.as_bytes().is_ascii()) {
            let mut cursor = tree.cursor();
            let named = tree.links.named.iter().map(|path| cursor.in_recorded_form(path)).collect();
            drop(cursor);
            tree.links.named = named;
        }
        Ok(tree)
    }

    /// All that is in `directory`, where no link is followed. The list is an `empty` one.
    pub fn unrecorded(directory: &Path, pool: &'a Pool, empty: &'a List) -> Result<Self> {
        let links = LinkRule {
            recorded: empty,
            named: Default::default(),
            follows_new_links: false,
            records_changes: false,
            shallow: false,
            only_selects: false,
        };
        Self::open(Some(directory), &[], pool, links, Filter::default())
    }

    /// Whether the user chose a directory, so that absolute paths lie under `.` too.
    pub fn is_rooted(&self) -> bool {
        self.directory.is_some()
    }

    /// A warning for each `..` and followed link that led out of the chosen directory, and for whatever
    /// a mapping has left unchecked in a recorded directory.
    pub fn warnings(&self) -> Vec<Warning> {
        let mut cursor = self.cursor();
        let bypassed = self.map.iter().filter(|redirect| cursor.is_old_place_occupied(redirect));
        let describe = |Redirect { old, path, .. }: &Redirect| Warning::old_place_unchecked(old, shown(path));
        let mut warnings: Vec<_> = bypassed.map(describe).collect();
        if let Some(directory) = &self.directory {
            let exits = lock(&self.exits);
            warnings.extend(exits.iter().map(|path| Warning::leads_out(path, shown(directory))));
        }
        warnings
    }

    /// The directories that all others are reached from without a link, each with its identity: the tops, and
    /// those that are named, mapped or followed.
    pub fn top_directories(&self) -> Vec<(RecordedPathBuf, FileId)> {
        let list = self.links.recorded;
        let recorded = list.tops().chain(list.entries().filter(|entry| entry.is_followed()));
        let recorded = recorded.filter(|entry| entry.kind().is_directory()).map(|entry| entry.path());
        let others = self.links.named.iter().chain(self.map.iter().map(|redirect| &*redirect.old));
        let mut cursor = self.cursor();
        let identify = |path: RecordedPathBuf| {
            let stat = cursor.look(&path, Follow::Yes).ok()?.stat;
            (stat.file_type == FileType::Directory).then_some((path, stat.id))
        };
        recorded.chain(others.map(ToOwned::to_owned)).filter_map(identify).collect()
    }

    /// Remembers `path`, which ends in `..` or a followed link, if it leads out of the directory.
    /// Where all links are followed, that is what the user asked for.
    fn note_if_outside(&self, path: &RecordedPath) {
        let is_asked_for = path.name() != b".." && self.filter.follows_links();
        let Some(directory) = self.directory.as_ref().filter(|_| !is_asked_for) else { return };
        let new_place = self.map.covering(path).and_then(|redirect| self.real_path(&redirect.old));
        let is_inside = |real: &Path| new_place.iter().chain([directory]).any(|top| real.starts_with(top));
        if self.real_path(path).is_some_and(|real| !is_inside(&real)) {
            let mut exits = lock(&self.exits);
            exits.insert(path.to_owned());
            if exits.len() > MAX_EXITS {
                exits.pop_last();
            }
        }
    }
}
