//! Reaches paths one name at a time, with a bounded number of directories open.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use super::{Redirect, Seen};
use crate::manifest::{Entry, Kind, RecordedPath, RecordedPathBuf};
use crate::run::Descriptors;
use crate::store::Place;
use crate::sys::{Dir, FileId, FileType, Follow, Stat};
use crate::tree::{Fault, Tree};

/// One thread's position in a tree. Neighbouring paths cost no system call to reach.
pub(crate) struct Cursor<'a> {
    pub(in crate::tree) tree: &'a Tree<'a>,
    /// The directory last reached.
    path: RecordedPathBuf,
    /// The deepest directories on the way to it, each with the length of its path.
    open: VecDeque<(usize, Dir)>,
    descriptors: Descriptors<'a>,
    ignores_link_rule: bool,
}

impl<'a> Tree<'a> {
    pub fn cursor(&'a self) -> Cursor<'a> {
        let (path, descriptors) = (RecordedPath::CURRENT.to_owned(), self.pool.directories());
        Cursor { tree: self, path, open: VecDeque::new(), descriptors, ignores_link_rule: false }
    }

    /// Keeps those of `paths` that exist for other programs, which pass through every link.
    pub fn retain_reachable<T>(&'a self, paths: &mut Vec<T>, path_of: impl Fn(&T) -> RecordedPathBuf) {
        let mut cursor = Cursor { ignores_link_rule: true, ..self.cursor() };
        paths.retain(|path| cursor.look(&path_of(path), Follow::No).is_ok());
    }
}

impl<'a> Cursor<'a> {
    /// The directory that holds `path`, and its name in there. With `follow`, they may be those of a link's target.
    pub(in crate::tree) fn locate<'c>(
        &'c mut self,
        path: &'c RecordedPath,
        follow: Follow,
    ) -> Result<(&'c Dir, Cow<'c, [u8]>), Fault> {
        let (tree, name) = (self.tree, self.name_to_open(path));
        let (directory, name) = match (tree.map.at(path), path.split()) {
            (Some(redirect), _) => (&redirect.home, &redirect.name[..]),
            (None, None) => (&tree.root, name),
            (None, Some((directory, _))) => {
                let directory = self.reach(directory).map_err(Fault::in_lookup)?;
                (directory, tree.form_on_disk(directory, path).unwrap_or(name))
            }
        };
        match follow {
            Follow::No => Ok((directory, name.into())),
            Follow::Yes => tree.follow(directory, name).map_err(Fault::in_lookup),
        }
    }

    /// What is at `path`. A link that should be followed, and leads nowhere, is seen as a link.
    pub fn look(&mut self, path: &RecordedPath, follow: Follow) -> Result<Seen, Fault> {
        let mut seen = Seen { stat: self.stat(path, Follow::No)?, followed: false };
        if follow == Follow::Yes && seen.stat.file_type == FileType::Link {
            match self.stat(path, Follow::Yes) {
                Ok(stat) => seen = Seen { stat, followed: true },
                Err(Fault::Gone(_)) if self.is_new_link_to_outside(path) => return Err(Fault::TargetOutside),
                Err(Fault::Gone(_)) => {}
                Err(fault) => return Err(fault),
            }
        }
        if seen.followed || path.name() == b".." {
            self.note_if_outside(path);
        }
        Ok(seen)
    }

    /// Whether the run is to record what this link leads to, and only other programs find a target.
    fn is_new_link_to_outside(&mut self, path: &RecordedPath) -> bool {
        let links = &self.tree.links;
        links.follows_new_links
            && links.recorded.find(path).is_none_or(|entry| entry.kind() == Kind::Unreadable)
            && self
                .locate(path, Follow::No)
                .is_ok_and(|(parent, name)| parent.stat(&name, Follow::Yes).is_ok())
    }

    fn stat(&mut self, path: &RecordedPath, follow: Follow) -> Result<Stat, Fault> {
        let (directory, name) = self.locate(path, follow)?;
        directory.stat(&name, follow).map_err(Fault::in_lookup)
    }

    /// Opens the file at `path`, unless that is a link.
    pub fn open(&mut self, path: &RecordedPath) -> Result<File, Fault> {
        self.open_following(path, Follow::No)
    }

    pub fn open_following(&mut self, path: &RecordedPath, follow: Follow) -> Result<File, Fault> {
        let (directory, name) = self.locate(path, follow)?;
        Ok(directory.open_file(&name, follow)?)
    }

    /// The target of the link at `path`.
    pub fn read_link(&mut self, path: &RecordedPath) -> Result<Vec<u8>, Fault> {
        let (directory, name) = self.locate(path, Follow::No)?;
        Ok(directory.read_link(&name)?)
    }

    /// The last `len` bytes of the file at `path`, if it has so many and they can be read.
    pub fn tail(&mut self, path: &RecordedPath, len: u32) -> Option<Vec<u8>> {
        let (mut file, mut tail) = (self.open(path).ok()?, vec![0; len as usize]);
        file.seek(SeekFrom::End(-i64::from(len))).and_then(|_| file.read_exact(&mut tail)).ok()?;
        Some(tail)
    }

    /// The identity of the directory that `path` leads to.
    pub fn identify(&mut self, path: &RecordedPath) -> Result<FileId, Fault> {
        let stat = self.stat(path, Follow::No)?;
        Ok(if stat.file_type == FileType::Link { self.stat(path, Follow::Yes)? } else { stat }.id)
    }

    pub fn is_directory(&mut self, path: &RecordedPath, follow: Follow) -> bool {
        self.look(path, follow).is_ok_and(|seen| seen.stat.file_type == FileType::Directory)
    }

    pub fn is_pipe(&mut self, path: &RecordedPath) -> bool {
        self.stat(path, Follow::Yes).is_ok_and(|stat| stat.special == Some(crate::sys::Special::Pipe))
    }

    /// Whether `path` is the name at `place`.
    pub fn is_at(&mut self, path: &RecordedPath, place: &Place) -> bool {
        if let Some(redirect) = self.tree.map.at(path) {
            return redirect.home_id == place.directory && redirect.name == place.name;
        }
        path.split().is_some_and(|(directory, name)| {
            let name = if place.name.is_ascii() { name } else { self.name_on_disk(path) };
            name == place.name && self.identify(directory).is_ok_and(|id| id == place.directory)
        })
    }

    /// Whether a mapped entry's recorded directory still has its name, and no mapping leads there.
    /// Nothing checks that name: it is neither the entry nor an addition.
    pub(in crate::tree) fn is_old_place_occupied(&mut self, redirect: &Redirect) -> bool {
        let (tree, name) = (self.tree, redirect.old.name());
        let parent = tree.links.recorded.find(&redirect.old).and_then(Entry::parent);
        let Some(Ok(directory)) = parent.map(|parent| self.reach(&parent.path())) else { return false };
        directory.stat(name, Follow::No).is_ok()
            && directory.stat(b".", Follow::Yes).is_ok_and(|stat| !tree.map.has_taken(stat.id, name))
    }

    /// The last name of `path`. Under a chosen directory, `/` is that directory.
    pub(super) fn name_to_open<'p>(&self, path: &'p RecordedPath) -> &'p [u8] {
        match path.as_bytes() {
            b"/" if self.tree.is_rooted() => b".",
            b"/" => b"/",
            _ => path.name(),
        }
    }

    /// Opens the directories on the way to `target` that are not open yet.
    pub(super) fn reach(&mut self, target: &RecordedPath) -> io::Result<&Dir> {
        if target == RecordedPath::CURRENT {
            return Ok(self.start_of(target));
        }
        if *self.path != *target {
            let shared = self.path.common_prefix_len(target);
            self.open.retain(|&(len, _)| len <= shared);
            target.clone_into(&mut self.path);
        }
        while self.open.back().is_none_or(|&(len, _)| len < target.as_bytes().len()) {
            let (len, parent) = match self.open.back() {
                Some((len, parent)) => (*len, parent),
                None => (0, self.start_of(target)),
            };
            // What is recorded above a mapped path need not exist, so it is skipped.
            let is_ahead = |old: &RecordedPath| old != RecordedPath::CURRENT && old.as_bytes().len() > len;
            let (next, parent, name) = match self.tree.map.covering(target) {
                Some(Redirect { old, home, name, .. }) if is_ahead(old) => (&**old, home, &name[..]),
                _ => {
                    let next = target.next_prefix(len);
                    (next, parent, self.tree.form_on_disk(parent, next).unwrap_or(self.name_to_open(next)))
                }
            };
            let directory = self.enter(parent, name, next)?;
            self.push(next, directory);
        }
        Ok(&self.open.back().expect("the loop ends at the target").1)
    }

    /// The directory in which the first name of `path` is looked up.
    fn start_of(&self, path: &RecordedPath) -> &'a Dir {
        let current = self.tree.map.at(RecordedPath::CURRENT).filter(|_| !path.is_absolute());
        current.map_or(&self.tree.root, |redirect| &redirect.home)
    }

    /// Takes over the real directory at `path`, which was just located and opened, for the paths in it.
    pub(in crate::tree) fn keep_open(&mut self, path: &RecordedPath, directory: Dir) {
        let Some(parent) = path.parent() else { return };
        if parent == RecordedPath::CURRENT || self.tree.map.at(path).is_some() {
            self.open.clear();
        }
        path.clone_into(&mut self.path);
        self.push(path, directory);
    }

    fn push(&mut self, path: &RecordedPath, directory: Dir) {
        if self.open.len() == self.descriptors.count() {
            self.open.pop_front();
        }
        self.open.push_back((path.as_bytes().len(), directory));
    }

    /// Opens the directory at `path`, which is `name` in `parent`.
    fn enter(&self, parent: &Dir, name: &[u8], path: &RecordedPath) -> io::Result<Dir> {
        let may_follow = || self.ignores_link_rule || self.tree.links.may_pass_through(path);
        match parent.enter(name, Follow::No) {
            Err(error) if error.kind() == io::ErrorKind::NotADirectory && may_follow() => {}
            _ if name == b".." => {}
            result => return result,
        }
        self.note_if_outside(path);
        let (directory, name) = self.tree.follow(parent, name)?;
        directory.enter(&name, Follow::Yes)
    }

    fn note_if_outside(&self, path: &RecordedPath) {
        if !self.ignores_link_rule {
            self.tree.note_if_outside(path);
        }
    }
}
