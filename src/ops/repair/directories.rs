//! Reaches the directories that a repair writes in: through no link, and never out of the tree or into a
//! copy. Makes those that are missing.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Mutex;

use super::copies::{TreeCopy, identify, spellings};
use super::metadata::{self, Recorded};
use super::outcome::{Attempt, OrFail, refuse};
use super::protected::Protected;
use crate::manifest::{Authentic, Metadata, RecordedPath, RecordedPathBuf};
use crate::ops::Summary;
use crate::run::lock;
use crate::store::Properties;
use crate::sys::{Dir, FileType, Follow};
use crate::tree::Tree;
use crate::warning::Warning;

pub(super) struct Directories<'a> {
    tree: &'a Tree<'a>,
    manifest: &'a Authentic,
    copies: &'a [TreeCopy],
    protected: &'a Protected<'a>,
    /// The directories that were made, with the properties that they get at the end. Locked while one is made.
    made: Mutex<BTreeMap<RecordedPathBuf, Properties>>,
    /// In a dry run: the directories that would have taken the place of something else.
    planned: Mutex<BTreeSet<RecordedPathBuf>>,
    /// The directories in which names have changed.
    unsynced: Mutex<BTreeSet<RecordedPathBuf>>,
}

impl<'a> Directories<'a> {
    pub fn new(
        tree: &'a Tree<'a>,
        copies: &'a [TreeCopy],
        manifest: &'a Authentic,
        protected: &'a Protected,
    ) -> Self {
        let (made, planned, unsynced) = Default::default();
        Self { tree, manifest, copies, protected, made, planned, unsynced }
    }

    /// The directory at `path`, or `None` if it is missing and could be made.
    pub fn find(&self, path: &RecordedPath) -> Attempt<Option<Dir>> {
        self.walk(path, false)
    }

    /// The directory at `path`. It and those above it are made if they are missing.
    pub fn make(&self, path: &RecordedPath) -> Attempt<Dir> {
        self.walk(path, true)?.map_or_else(|| refuse(format_args!("{path} was removed meanwhile")), Ok)
    }

    /// The directory that holds `path`, or `None` if it is missing and could be made.
    pub fn find_parent(&self, path: &RecordedPath) -> Attempt<Option<Dir>> {
        match self.tree.map.at(path) {
            Some(redirect) => reopen(&redirect.home).map(Some),
            None => self.find(parent(path)?),
        }
    }

    /// The directory that holds `path`. It and those above it are made if they are missing.
    pub fn make_parent(&self, path: &RecordedPath) -> Attempt<Dir> {
        match self.tree.map.at(path) {
            Some(redirect) => reopen(&redirect.home),
            None => self.make(parent(path)?),
        }
    }

    /// The name that `path` has in the directory that holds it.
    pub fn name<'p>(&'p self, path: &'p RecordedPath) -> &'p [u8] {
        self.tree
            .map
            .at(path)
            .map_or_else(|| self.tree.cursor().name_on_disk(path), |redirect| &redirect.name)
    }

    /// From now on, `path` counts as a directory that is empty.
    pub fn plan(&self, path: &RecordedPath) {
        lock(&self.planned).insert(path.to_owned());
    }

    /// Notes that `path` is new in the directory that holds it. One outside the tree is synced at once.
    pub fn touch_parent(&self, path: &RecordedPath) -> Attempt<()> {
        match self.tree.map.at(path) {
            Some(redirect) => redirect.home.sync().or_fail("cannot sync"),
            None => {
                lock(&self.unsynced).insert(parent(path)?.to_owned());
                Ok(())
            }
        }
    }

    /// Syncs what was touched. Then the new directories get their metadata, the deepest first, since a mode
    /// may forbid entering them.
    pub fn finish(&self, summary: &mut Summary) {
        for path in std::mem::take(&mut *lock(&self.unsynced)) {
            let sync = |found: Option<Dir>| found.map_or(Ok(()), |found| found.sync()).or_fail("cannot sync");
            if let Err(setback) = self.find(&path).and_then(sync) {
                summary.errors.push(format!("{path}: {}", setback.reason()));
            }
        }
        let made = std::mem::take(&mut *lock(&self.made));
        for (path, mut properties) in made.into_iter().rev() {
            let known = properties.lost.drain(..);
            summary.warnings.extend(known.map(|lost| Warning::metadata_not_set(&path, lost)));
            let open = |found: Option<Dir>| {
                let found = found.ok_or(io::ErrorKind::NotFound.into());
                found.and_then(|found| found.open_file(b".", Follow::No)).or_fail("cannot open it")
            };
            match self.find(&path).and_then(open).map(|made| properties.apply(&made)) {
                Ok(lost) => summary.errors.extend(lost.iter().map(|lost| format!("{path}: {lost}"))),
                Err(setback) => summary.errors.push(format!("{path}: {}", setback.reason())),
            }
        }
    }

    fn walk(&self, path: &RecordedPath, makes_missing: bool) -> Attempt<Option<Dir>> {
        let redirect = self.tree.map.covering(path);
        let below = redirect.map_or_else(|| path.to_owned(), |redirect| redirect.below(path));
        if below.names().any(|name| name == b"..") {
            return refuse("a path with `..` may lead out of the tree");
        }
        let (mut reached, mut directory) = match redirect {
            Some(redirect) => {
                (redirect.old.clone(), self.step(Some(&redirect.home), &redirect.old, makes_missing)?)
            }
            None => {
                let top = if path.is_absolute() { RecordedPath::ROOT } else { RecordedPath::CURRENT };
                let start = if path.is_absolute() && !self.tree.is_rooted() { b"/" } else { b"." };
                (
                    top.to_owned(),
                    Some(self.tree.root.enter(start, Follow::No).or_fail("cannot enter the tree")?),
                )
            }
        };
        for name in below.names() {
            reached = reached.join(name);
            directory = self.step(directory.as_ref(), &reached, makes_missing)?;
        }
        Ok(directory)
    }

    /// Goes from the directory that holds `path`, unless that is missing, to `path`.
    fn step(&self, parent: Option<&Dir>, path: &RecordedPath, makes_missing: bool) -> Attempt<Option<Dir>> {
        let parent = parent.filter(|_| !lock(&self.planned).contains(path));
        if let Some(parent) = parent
            && let Some(directory) = self.enter(parent, path)?
        {
            return Ok(Some(directory));
        }
        let recorded = self.recorded_directory(path)?;
        let Some(parent) = parent.filter(|_| makes_missing) else { return Ok(None) };
        self.create(parent, path, recorded)?;
        self.enter(parent, path)
    }

    /// Opens the directory at `path`, whose `parent` is open.
    fn enter(&self, parent: &Dir, path: &RecordedPath) -> Attempt<Option<Dir>> {
        let entered =
            parent.enter(self.name(path), Follow::No).and_then(|entered| Ok((identify(&entered)?, entered)));
        let (id, directory) = match entered {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) if error.kind() == io::ErrorKind::NotADirectory => {
                return match parent.stat(self.name(path), Follow::No).map(|stat| stat.file_type) {
                    Ok(FileType::Link) => {
                        refuse(format_args!("{path} is a link, and nothing is written through one"))
                    }
                    _ => refuse(format_args!("{path} is not a directory")),
                };
            }
            entered => entered.or_fail(format_args!("cannot enter {path}"))?,
        };
        // Another thread may have just made it. Nothing is put in it until it has its owner and mode.
        drop(lock(&self.made));
        self.protected.check(&[id]).map(|()| Some(directory))
    }

    /// The metadata for a directory that is missing. Those above a recorded tree have none.
    fn recorded_directory(&self, path: &RecordedPath) -> Attempt<Metadata> {
        match self.manifest.list().find(path).map(|entry| entry.record()) {
            None => Ok(Metadata::default()),
            Some(record) if record.kind.is_directory() && !record.followed => Ok(record.metadata),
            Some(_) => refuse(format_args!("{path} is missing, and was not recorded as a real directory")),
        }
    }

    fn create(&self, parent: &Dir, path: &RecordedPath, metadata: Metadata) -> Attempt<()> {
        let recorded = Recorded { manifest: self.manifest, path, metadata: &metadata };
        let spellings = spellings(path, &self.tree.map);
        let in_copy = |copy| spellings.iter().map(move |path| TreeCopy::directory_properties(copy, path));
        let copy = metadata::of_copies(self.copies.iter().flat_map(in_copy));
        let mut all_made = lock(&self.made);
        match parent.create_directory(self.name(path), recorded.initial_mode(0o777, copy.as_ref())) {
            // Another thread needs it too.
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Ok(()),
            created => created.or_fail(format_args!("cannot make {path}"))?,
        }
        let set_up = |made: Dir| {
            let made = made.open_file(b".", Follow::No)?;
            let properties = recorded.over(recorded.of_new(&made, copy.as_ref())?);
            // Should the run be killed, only a read-only directory is left with another mode. A failure
            // comes up again at the end.
            let mut writable = properties.clone();
            writable.mode = writable.mode.map(|mode| mode | 0o700);
            writable.apply(&made);
            Ok(properties)
        };
        let made = parent.enter(self.name(path), Follow::No).and_then(set_up);
        all_made.insert(path.to_owned(), made.or_fail(format_args!("cannot open {path}"))?);
        drop(all_made);
        self.touch_parent(path)
    }
}

/// The directory of a path that can be written.
fn parent(path: &RecordedPath) -> Attempt<&RecordedPath> {
    path.parent().map_or_else(|| refuse("it is not a name in the tree"), Ok)
}

fn reopen(directory: &Dir) -> Attempt<Dir> {
    directory.enter(b".", Follow::No).or_fail("cannot enter its directory")
}
