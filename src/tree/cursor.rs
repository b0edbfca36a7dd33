//! Reaches paths one name at a time, with a bounded number of directories open.

use std::collections::VecDeque;
use std::{fmt, io};

use super::Tree;
use crate::manifest::{Kind, Metadata, path};
use crate::store::Place;
use crate::sys::{Dir, FileId, FileType, Follow, Stat};

/// Why a path could not be looked at or read.
#[derive(Debug)]
pub(crate) enum Fault {
    /// Nothing is there.
    Gone(io::Error),
    /// It became another kind of thing after it was first seen.
    Swapped,
    /// It has not the size that it is checked for, so it was not read.
    OtherSize,
    /// A followed link leads to a directory that it is in.
    Loop,
    Io(io::Error),
}

impl Fault {
    /// For an error in finding a name, as opposed to reading what it names.
    pub(super) fn in_lookup(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Gone(error),
            _ => Self::Io(error),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gone(error) | Self::Io(error) => f.write_str(&crate::error::cause(error)),
            Self::Swapped => f.write_str("it was replaced while it was read"),
            Self::OtherSize => f.write_str("it has another size"),
            Self::Loop => f.write_str("the link makes a loop: it leads to a directory that it is in"),
        }
    }
}

/// What is at a path, before it is opened.
#[derive(Clone, Copy)]
pub(crate) struct Seen {
    pub stat: Stat,
    /// The path is a link, and `stat` is of its target.
    pub followed: bool,
}

impl Seen {
    /// With `streams`, a pipe or device is something to read.
    pub fn kind(&self, streams: bool) -> Kind {
        match self.stat.file_type {
            FileType::File => Kind::File,
            FileType::Directory => Kind::Directory,
            FileType::Link => Kind::Link,
            FileType::Special if streams => Kind::Stream,
            FileType::Special => Kind::Other,
        }
    }
}

impl From<&Stat> for Metadata {
    fn from(stat: &Stat) -> Self {
        Self { mode: stat.mode, owner: stat.owner, mtime: Some(stat.modified) }
    }
}

/// One thread's place in a tree. Neighbouring paths cost no system call to reach.
pub(crate) struct Cursor<'a> {
    tree: &'a Tree<'a>,
    /// The directory last reached.
    path: Vec<u8>,
    /// The deepest directories on the way to it, each with the length of its path.
    open: VecDeque<(usize, Dir)>,
}

impl<'a> Tree<'a> {
    pub fn cursor(&'a self) -> Cursor<'a> {
        Cursor { tree: self, path: Vec::new(), open: VecDeque::new() }
    }
}

impl Cursor<'_> {
    /// The directory that holds `path`, and its name in there.
    pub(super) fn locate<'p>(&mut self, path: &'p [u8]) -> Result<(&Dir, &'p [u8]), Fault> {
        match path::split(path) {
            None => Ok((&self.tree.root, self.top_name(path))),
            Some((directory, name)) => Ok((self.reach(directory).map_err(Fault::in_lookup)?, name)),
        }
    }

    /// What is at `path`. A link that should be followed, and leads nowhere, is seen as a link.
    pub fn look(&mut self, path: &[u8], follow: Follow) -> Result<Seen, Fault> {
        let tree = self.tree;
        let (directory, name) = self.locate(path)?;
        let mut seen =
            Seen { stat: directory.stat(name, Follow::No).map_err(Fault::in_lookup)?, followed: false };
        if follow == Follow::Yes && seen.stat.file_type == FileType::Link {
            match directory.stat(name, Follow::Yes).map_err(Fault::in_lookup) {
                Ok(stat) => seen = Seen { stat, followed: true },
                Err(Fault::Gone(_)) => {}
                Err(fault) => return Err(fault),
            }
        }
        if seen.followed || name == b".." {
            tree.note_way_out(path);
        }
        Ok(seen)
    }

    /// Which directory `path` leads to.
    pub fn identify(&mut self, path: &[u8]) -> Result<FileId, Fault> {
        let (directory, name) = self.locate(path)?;
        Ok(directory.stat(name, Follow::Yes).map_err(Fault::in_lookup)?.id)
    }

    /// Whether `path` is the name at `place`.
    pub fn is_at(&mut self, path: &[u8], place: &Place) -> bool {
        path::split(path).is_some_and(|(directory, name)| {
            name == place.name && self.identify(directory).is_ok_and(|id| id == place.directory)
        })
    }

    /// Under a chosen directory, `/` is that directory.
    fn top_name<'p>(&self, top: &'p [u8]) -> &'p [u8] {
        if self.tree.directory.is_some() { path::CURRENT } else { top }
    }

    fn reach(&mut self, target: &[u8]) -> io::Result<&Dir> {
        if target == path::CURRENT {
            return Ok(&self.tree.root);
        }
        while self.open.back().is_some_and(|&(len, _)| !path::is_within(target, &self.path[..len])) {
            self.open.pop_back();
        }
        if self.path != target {
            target.clone_into(&mut self.path);
        }
        while self.open.back().is_none_or(|&(len, _)| len < target.len()) {
            let (done, parent) =
                self.open.back().map_or((0, &self.tree.root), |(len, directory)| (*len, directory));
            let (end, name) = if done == 0 && target.starts_with(path::ROOT) {
                (1, self.top_name(path::ROOT))
            } else {
                let start = done + usize::from(target[done] == b'/');
                let end = memchr::memchr(b'/', &target[start..]).map_or(target.len(), |at| start + at);
                (end, &target[start..end])
            };
            let directory = self.step(parent, name, &target[..end])?;
            if self.open.len() == self.tree.pool.directories_per_thread() {
                self.open.pop_front();
            }
            self.open.push_back((end, directory));
        }
        Ok(&self.open.back().expect("the loop ends at the target").1)
    }

    fn step(&self, parent: &Dir, name: &[u8], path: &[u8]) -> io::Result<Dir> {
        match parent.enter(name, Follow::No) {
            Err(error) if error.kind() == io::ErrorKind::NotADirectory && (self.tree.may_follow)(path) => {}
            _ if name == b".." => {}
            result => return result,
        }
        self.tree.note_way_out(path);
        parent.enter(name, Follow::Yes)
    }
}
