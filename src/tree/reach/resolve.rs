//! Follows links one name at a time, so that an absolute target is taken from the chosen directory.

use std::borrow::Cow;
use std::io::{
    self,
    ErrorKind::{NotADirectory, NotFound},
};
use std::path::{Component, Path, PathBuf};

use crate::manifest::{RecordedPath, RecordedPathBuf};
use crate::sys::{self, Dir, Follow};
use crate::tree::{Cursor, Tree};

/// How many links one path may pass through, as on Linux.
const MAX_LINKS: usize = 40;

/// Where a path leads, and through which links.
pub(super) struct Route {
    /// Each link that was followed, without links in its own path, and what came after it in the path.
    pub links: Vec<(PathBuf, PathBuf)>,
    /// The system's path for the end. It has no links, as far as it exists.
    pub real: PathBuf,
    /// False if nothing is at the end, or the links make a loop.
    pub may_exist: bool,
}

impl Route {
    /// What opening the path would give, if anything.
    ///
    /// An absolute target that the chosen directory lacks may well be there for other programs.
    pub fn end(&self) -> Option<PathBuf> {
        if self.may_exist {
            return Some(self.real.clone());
        }
        let (link, rest) = self.links.first()?;
        sys::canonicalize(&link.iter().chain(rest).collect::<PathBuf>()).ok()
    }
}

/// A directory, and a path from there that has no links.
type End<'d> = io::Result<(&'d Dir, PathBuf)>;

impl Tree<'_> {
    /// Where absolute targets start, unless the system would take them from there too. A directory with its own
    /// manifest is no image of a system, so its links lead where they do for other programs.
    fn root_of_links(&self) -> Option<&Path> {
        let directory = self.directory.as_deref().filter(|_| cfg!(unix) && !self.filter.has_dot_brwsum());
        directory.filter(|directory| *directory != Path::new("/"))
    }

    /// Where the link `name` in `directory` leads, as a directory and a path to open in it.
    pub(super) fn follow<'d>(
        &'d self,
        directory: &'d Dir,
        name: &'d [u8],
    ) -> io::Result<(&'d Dir, Cow<'d, [u8]>)> {
        if self.root_of_links().is_none() {
            return Ok((directory, name.into()));
        }
        let (start, path) = self.resolve(directory, PathBuf::new(), name, Follow::Yes).1?;
        Ok((start, path.into_os_string().into_encoded_bytes().into()))
    }

    /// Looks `path` up in `start`, whose own path is `real`, and opens nothing. `follow` is for its last name.
    pub(super) fn resolve<'d>(
        &'d self,
        mut start: &'d Dir,
        mut real: PathBuf,
        path: &[u8],
        follow: Follow,
    ) -> (Route, End<'d>) {
        let (mut links, mut rest) = (Vec::new(), PathBuf::new());
        let mut walk = || {
            let mut reached = PathBuf::from(".");
            rest = sys::path_from(path).ok_or_else(|| io::Error::other("the name is not Unicode"))?;
            loop {
                let whole = std::mem::take(&mut rest);
                let mut steps = whole.components();
                let Some(step) = steps.next() else { return Ok(reached) };
                rest.push(steps.as_path());
                reached.push(step);
                match (step, self.root_of_links()) {
                    (Component::CurDir | Component::Prefix(_), _) => continue,
                    (Component::RootDir, Some(root)) => {
                        (start, reached, real) = (&self.root, ".".into(), root.into())
                    }
                    (Component::RootDir, None) => real = sys::canonicalize(&real.join(&reached))?,
                    (Component::ParentDir, _) => {}
                    (Component::Normal(name), _) => real.push(name),
                }
                match start.read_link_below(&reached) {
                    Ok(_) if follow == Follow::No && steps.next().is_none() => {}
                    Ok(_) if links.len() == MAX_LINKS => {
                        return Err(io::Error::other("too many levels of symbolic links"));
                    }
                    Ok(target) => {
                        let next = target.join(&rest);
                        links.push((real.clone(), std::mem::replace(&mut rest, next)));
                        real.pop();
                        reached.pop();
                    }
                    Err(error) if matches!(error.kind(), NotFound | NotADirectory) => return Err(error),
                    Err(_) if step == Component::ParentDir => drop(real.pop()),
                    Err(_) => {}
                }
            }
        };
        let end = walk().map(|reached| (start, reached));
        real.extend(&rest);
        (Route { links, real, may_exist: end.is_ok() }, end)
    }

    /// The system's absolute path, without links, for what `path` leads to.
    pub fn real_path(&self, path: &RecordedPath) -> Option<PathBuf> {
        let route = self.cursor().route(path, Follow::Yes);
        sys::canonicalize(&route.real).ok().filter(|_| route.may_exist)
    }
}

impl Cursor<'_> {
    /// Where `path` leads for other programs, which pass through every link.
    pub(super) fn route(&mut self, path: &RecordedPath, follow: Follow) -> Route {
        let (tree, mut step, mut names) = (self.tree, path, Vec::new());
        while let Some((directory, _)) = step.split().filter(|_| tree.map.at(step).is_none()) {
            names.push(self.name_on_disk(step));
            step = directory;
        }
        let (start, start_path, first_name) = match tree.map.at(step) {
            Some(redirect) => (&redirect.home, redirect.home_path(), &redirect.name[..]),
            None => {
                (&tree.root, tree.directory.as_deref().unwrap_or(Path::new(".")), self.name_to_open(step))
            }
        };
        names.push(first_name);
        names.reverse();
        // A working directory that was removed has no path, and absolute paths need none.
        let real = sys::canonicalize(start_path).unwrap_or_default();
        tree.resolve(start, real, RecordedPathBuf::normalize(&names.join(&b'/')).as_bytes(), follow).0
    }
}
