//! Finds a path in a copy of the tree.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::error::{Error, Result};
use crate::manifest::{List, RecordedPath, RecordedPathBuf};
use crate::read::{RandomAccess, ReadContext};
use crate::run::lock;
use crate::store::{DotBrwsum, Properties};
use crate::sys::{self, Dir, FileId, FileType, Follow};
use crate::text::shown;
use crate::tree::{Listing, NameForms, PathMap, Redirect, Root, Tree, composed, recorded_path};

/// A directory that is laid out like the tree, and is only read.
pub(super) struct TreeCopy {
    pub path: PathBuf,
    root: Dir,
    pub id: FileId,
    /// The directories in which a name was looked for in another Unicode form.
    forms: Mutex<HashMap<RecordedPathBuf, NameForms>>,
}

impl TreeCopy {
    pub fn open(path: &Path) -> Result<Self> {
        let root = Dir::open(path).map_err(|error| {
            Error::usage(format_args!("cannot enter the copy: {}", crate::error::cause(&error)))
                .about_file(path)
        })?;
        let id = identify(&root).map_err(|error| Error::from(error).about_file(path))?;
        Ok(Self { path: path.to_owned(), root, id, forms: Mutex::default() })
    }

    /// Fails if this is a recorded directory of a copy that has its own manifest, and not the top of that.
    pub fn refuse_if_below_top(&self, list: &List, tree: &Path) -> Result<()> {
        let top_of_copy = || {
            let real = sys::canonicalize(&self.path).ok()?;
            let top = DotBrwsum::find(&real).ok()?.top;
            let part = list.find(&recorded_path(real.strip_prefix(&top).ok()?).ok()?)?;
            (part.kind().is_directory() && sys::identity(&top) != sys::identity(tree)).then_some(top)
        };
        top_of_copy().map_or(Ok(()), |top| {
            let message = format!("this is only a part of a copy; name its top, {}", shown(&top));
            Err(Error::usage(message).about_file(&self.path))
        })
    }

    /// Opens a regular file, and nothing else. Links are followed: only the bytes matter.
    pub fn file<'a>(
        &self,
        path: &RecordedPath,
        reading: &'a ReadContext<'a>,
    ) -> io::Result<RandomAccess<'a>> {
        let file = self.at(path, |directory, name| match directory.stat(name, Follow::Yes)?.file_type {
            FileType::File => directory.open_file(name, Follow::Yes),
            _ => Err(not_a_file()),
        })?;
        regular_file(file, reading)
    }

    /// Lists all that belongs to this copy of `tree`, and gives that to `visit`. If the copy `holds_tree`, only its
    /// recorded trees belong to it.
    pub fn walk<T>(
        &self,
        tree: &Tree,
        holds_tree: bool,
        visit: impl FnOnce(&Tree, &Listing) -> T,
    ) -> Result<T> {
        let list = tree.links.recorded;
        let tops = match holds_tree {
            false => vec![RecordedPath::CURRENT.to_owned()],
            true => list.tops().flat_map(|top| spellings(&top.path(), &tree.map)).collect(),
        };
        let nothing = List::empty();
        let copy = Tree::unrecorded(&self.path, tree.pool, &nothing)?;
        let roots = tops.iter().filter_map(|top| Root::named(&mut copy.cursor(), top).ok()).collect();
        Ok(visit(&copy, &copy.walk(roots)?))
    }

    /// The identity of what is at `path`, with links followed.
    pub fn identify(&self, path: &RecordedPath) -> io::Result<FileId> {
        Ok(self.at(path, |directory, name| directory.stat(name, Follow::Yes))?.id)
    }

    pub fn directory_properties(&self, path: &RecordedPath) -> io::Result<Properties> {
        let directory = self.at(path, |parent, name| parent.enter(name, Follow::Yes))?;
        Properties::of(&directory.open_file(b".", Follow::No)?)
    }

    pub fn link_target(&self, path: &RecordedPath) -> io::Result<Vec<u8>> {
        self.at(path, Dir::read_link)
    }

    /// Calls `act` with the directory that holds `path`, and its name in there.
    fn at<T>(&self, path: &RecordedPath, act: impl FnOnce(&Dir, &[u8]) -> io::Result<T>) -> io::Result<T> {
        let (mut names, mut directory, mut reached) = (path.names(), None, RecordedPath::CURRENT.to_owned());
        let last = names.next_back().unwrap_or(b".");
        for name in names {
            let parent = directory.as_ref().unwrap_or(&self.root);
            directory = Some(parent.enter(&self.name_on_disk((parent, &reached), name), Follow::Yes)?);
            reached.push(name);
        }
        let parent = directory.as_ref().unwrap_or(&self.root);
        act(parent, &self.name_on_disk((parent, &reached), last))
    }

    /// `name`, or if a directory lacks that, the one other Unicode form of it that is there.
    fn name_on_disk(&self, (directory, path): (&Dir, &RecordedPath), name: &[u8]) -> Vec<u8> {
        if composed(name).is_none() || directory.stat(name, Follow::No).is_ok() {
            return name.to_vec();
        }
        let mut forms = lock(&self.forms);
        let forms = forms.entry(path.to_owned()).or_insert_with(|| NameForms::list(directory));
        forms.only_form(name).unwrap_or(name).to_vec()
    }
}

pub(super) fn regular_file<'a>(file: File, reading: &'a ReadContext<'a>) -> io::Result<RandomAccess<'a>> {
    let stat = sys::stat_file(&file)?;
    (stat.file_type == FileType::File).then(|| RandomAccess::new(reading, file, stat)).ok_or_else(not_a_file)
}

fn not_a_file() -> io::Error {
    io::Error::other("it is not a regular file")
}

/// The paths that a copy may have for `path`: the recorded one, and the one that it is mapped to.
pub(super) fn spellings(path: &RecordedPath, map: &PathMap) -> Vec<RecordedPathBuf> {
    let respell = |redirect: &Redirect| Some(path.with_prefix(&redirect.old, redirect.spelling.as_ref()?));
    let mapped = map.covering(path).and_then(respell).filter(|mapped| **mapped != *path);
    std::iter::once(path.to_owned()).chain(mapped).collect()
}

pub(super) fn identify(directory: &Dir) -> io::Result<FileId> {
    Ok(directory.stat(b".", Follow::Yes)?.id)
}
