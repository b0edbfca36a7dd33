//! Where a repair may not write: in the directories that belong to copies.

use std::collections::HashMap;
use std::path::Path;

use super::copies::TreeCopy;
use super::outcome::{Attempt, refuse};
use crate::error::{Error, Result};
use crate::manifest::{Entry, Kind, List, RecordedPath};
use crate::store::directory_of;
use crate::sys::{self, FileId};
use crate::text::shown;
use crate::tree::{PathMap, Redirect};

/// A file or directory and those above it, the nearest first, as far up as the user may look.
type Ancestors = Vec<FileId>;

pub(super) struct Protected<'a> {
    /// Each directory with the copy that it belongs to.
    directories: HashMap<FileId, &'a Path>,
    /// The places that the tree's paths start from.
    starts: Vec<Ancestors>,
}

impl<'a> Protected<'a> {
    /// All of a copy is protected. If it holds the tree, as `.` holds `backup`, only its recorded trees are.
    pub fn new(copies: &'a [TreeCopy], list: &List, directory: Option<&Path>, map: &PathMap) -> Result<Self> {
        let mut protected = Self { directories: HashMap::new(), starts: starts(list, directory, map) };
        for copy in copies {
            if protected.is_tree(copy.id) {
                return Err(
                    Error::usage("this is the tree itself, and not a copy of it").about_file(&copy.path)
                );
            }
            // A copy that holds the tree also holds the new places of mapped paths themselves.
            let mapped = map.iter().filter_map(|redirect| copy.identify(redirect.spelling.as_ref()?).ok());
            let mut ids = Vec::from_iter(
                mapped.chain([copy.id]).filter(|id| !protected.starts.iter().flatten().any(|it| it == id)),
            );
            let tops = list.tops().filter(|top| top.kind() == Kind::Directory);
            ids.extend(tops.filter_map(|top| copy.identify(&top.path()).ok()));
            protected.directories.extend(ids.into_iter().map(|id| (id, &*copy.path)));
        }
        match protected.starts.iter().find_map(|start| protected.copy_among(start)) {
            Some(copy) => {
                Err(Error::usage("the tree lies in this copy, which is never written to").about_file(copy))
            }
            None => Ok(protected),
        }
    }

    /// Whether the tree's paths start from this directory.
    pub fn is_tree(&self, id: FileId) -> bool {
        self.starts.iter().any(|start| start.first() == Some(&id))
    }

    /// The copy that one of these directories belongs to.
    pub fn copy_among(&self, directories: &[FileId]) -> Option<&'a Path> {
        directories.iter().find_map(|id| self.directories.get(id).copied())
    }

    /// Refuses if one of these directories belongs to a copy.
    pub fn check(&self, directories: &[FileId]) -> Attempt<()> {
        match self.copy_among(directories) {
            Some(copy) => {
                refuse(format_args!("it lies in the copy {}, which is never written to", shown(copy)))
            }
            None => Ok(()),
        }
    }
}

fn starts(list: &List, directory: Option<&Path>, map: &PathMap) -> Vec<Ancestors> {
    let is_used = |is_absolute| {
        let starts_there =
            |path: &RecordedPath| path.is_absolute() == is_absolute && map.covering(path).is_none();
        list.entries().map(Entry::path).any(|path| starts_there(&path))
    };
    let used = [(".", false), ("/", true)].into_iter().filter(|&(_, is_absolute)| is_used(is_absolute));
    let unmapped = used.map(|(start, _)| ancestors(directory.unwrap_or(Path::new(start))));
    let mapped = |redirect: &Redirect| match &redirect.name[..] {
        b"." => ancestors(&redirect.path),
        _ => [vec![redirect.id], ancestors(directory_of(&redirect.path))].concat(),
    };
    unmapped.chain(map.iter().map(mapped)).collect()
}

pub(super) fn ancestors(directory: &Path) -> Ancestors {
    let (mut path, mut ids) = (sys::with_real_parents(directory), Vec::new());
    while let Ok(stat) = sys::stat_path(&path)
        && !ids.contains(&stat.id)
    {
        ids.push(stat.id);
        path.push("..");
    }
    ids
}
