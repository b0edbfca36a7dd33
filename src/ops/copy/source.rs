//! What there is to copy, and whether it is still all there is.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::home::Home;
use super::{Job, Log};
use crate::compare::Verdict;
use crate::error::{Context, Error, Result};
use crate::key::Content;
use crate::manifest::{Entry, Excludes, Kind, List, RecordedPath, RecordedPathBuf};
use crate::run::Amount;
use crate::store::DotBrwsum;
use crate::sys::{self, FileId, FileType, Follow, Stat};
use crate::tree::{Cursor, Root, Tree};

/// A directory, file or link of the source, as it was before anything was read.
pub(super) struct Item {
    pub path: RecordedPathBuf,
    pub stat: Stat,
}

impl Item {
    pub fn is_directory(&self) -> bool {
        self.stat.file_type == FileType::Directory
    }

    pub fn kind(&self) -> Kind {
        match self.stat.file_type {
            FileType::File => Kind::File,
            FileType::Directory => Kind::Directory,
            FileType::Link => Kind::Link,
            FileType::Special => Kind::Other,
        }
    }

    pub fn parent(&self) -> &RecordedPath {
        self.path.parent().unwrap_or(RecordedPath::CURRENT)
    }

    pub fn amount(&self) -> Amount {
        if self.is_directory() { Amount::default() } else { Amount::file(self.stat.size) }
    }

    /// Whether this belongs to the source's own manifest. The backups of repairs are files like any other.
    pub fn is_of_manifest(&self) -> bool {
        !self.is_directory()
            && DotBrwsum::type_of(self.parent().as_bytes(), self.path.name()) == Some(self.stat.file_type)
    }
}

pub(super) struct Source<'a> {
    pub typed: &'a Path,
    real: PathBuf,
    pub home: Option<Home>,
    /// In the order of a manifest. The first is the top.
    pub items: Vec<Item>,
    pub excluded: Vec<RecordedPathBuf>,
    /// Whether `items` and `excluded` are all that the source has, and should have.
    pub is_whole: bool,
    excludes: Excludes,
    no_entries: List,
}

/// What one walk found.
#[derive(Default)]
struct Found {
    items: Vec<Item>,
    excluded: Vec<RecordedPathBuf>,
    /// What cannot be copied, and why.
    faults: Vec<(RecordedPathBuf, String)>,
}

impl<'a> Source<'a> {
    /// Lists all of it: the patterns of its manifest say what is recorded, and not what is worth keeping.
    pub fn open(job: &Job, typed: &'a Path, log: &mut Log) -> Result<Self> {
        let real = sys::canonicalize(typed).context(typed, "cannot enter the directory")?;
        let excludes = Excludes::new(&job.options.excludes).map_err(Error::usage)?;
        let home = Home::find(job, &real)?;
        let (items, excluded, no_entries) = (Vec::new(), Vec::new(), List::empty());
        let mut source = Self { typed, real, home, items, excluded, is_whole: true, excludes, no_entries };
        let Found { items, excluded, faults } = source.walk(job)?;
        (source.items, source.excluded) = (items, excluded);
        for (path, why) in &faults {
            log.differs(typed, path, Verdict::Unreadable, Some(why))?;
        }
        // As in the mount point of a card that is not mounted.
        if source.items.iter().all(Item::is_directory) {
            return Err(Error::usage("there is no file to copy").about_file(typed));
        }
        source.report_missing(faults.iter().map(|(path, _)| &**path), log)?;
        source.is_whole = log.summary.is_success();
        Ok(source)
    }

    /// Any `directory` as it is, with no link followed.
    pub fn tree_of<'t>(&'t self, job: &'t Job, directory: &Path) -> Result<Tree<'t>> {
        Tree::unrecorded(directory, &job.run.pool, &self.no_entries)
    }

    pub fn tree<'t>(&'t self, job: &'t Job) -> Result<Tree<'t>> {
        self.tree_of(job, &self.real)
    }

    fn walk(&self, job: &Job) -> Result<Found> {
        let tree = self.tree(job)?;
        let listing = tree.walk(vec![Root::named(&mut tree.cursor(), RecordedPath::CURRENT)?])?;
        let look = |cursor: &mut Cursor, at| cursor.look(&listing.nth(at).path, Follow::No);
        let mut found = Found::default();
        for (item, seen) in listing.items().zip(tree.pool.map(listing.len(), || tree.cursor(), look)?) {
            let path = item.path;
            if found.excluded.last().is_some_and(|top| path.is_within(top)) {
                continue;
            }
            let may_be_excluded = *path != *RecordedPath::CURRENT && !path.is_in_dot_brwsum();
            match (&seen, item.directory) {
                _ if may_be_excluded && self.excludes.at_path(&path).excludes(item.directory.is_some()) => {
                    found.excluded.push(path)
                }
                (Err(fault), _) | (_, Some(Err(fault))) => found.faults.push((path, fault.to_string())),
                (Ok(seen), listed) => match (seen.stat.file_type, listed) {
                    (FileType::Special, _) => {
                        found.faults.push((path, "a pipe, socket or device is not copied; exclude it".into()))
                    }
                    (FileType::Directory, None) => found.faults.push((path, CHANGED.into())),
                    _ => found.items.push(Item { path, stat: seen.stat }),
                },
            }
        }
        Ok(found)
    }

    pub fn position(&self, path: &RecordedPath) -> Option<usize> {
        self.items.binary_search_by(|item| (*item.path).cmp(path)).ok()
    }

    pub fn identities(&self) -> HashSet<FileId> {
        self.items.iter().map(|item| item.stat.id).filter(|id| id.inode != 0).collect()
    }

    fn report_missing<'p>(
        &'p self,
        faults: impl Iterator<Item = &'p RecordedPath>,
        log: &mut Log,
    ) -> Result<()> {
        let Some(home) = &self.home else { return Ok(()) };
        let known: HashSet<_> = faults.chain(self.excluded.iter().map(|path| &**path)).collect();
        let is_explained =
            |path: &RecordedPath| known.contains(path) || home.entry(path).is_some_and(Entry::is_followed);
        for entry in home.manifest.list().entries().filter(|entry| entry.path().is_within(&home.prefix)) {
            let path = home.relative(&entry.path_bytes());
            if self.position(&path).is_none() && !path.self_and_ancestors().any(is_explained) {
                log.differs(self.typed, &path, Verdict::Missing, None)?;
            }
        }
        Ok(())
    }

    /// How an `item` compares with the manifest, if that says anything of it. A directory has no `content`.
    pub fn verdict(&self, item: &Item, content: Option<&Content>) -> Option<Verdict> {
        let home = self.home.as_ref()?;
        let (path, kind) = (home.recorded(&item.path), item.kind());
        let Some(record) = home.manifest.list().find(&path).map(Entry::record) else {
            let is_left_out = path.is_in_dot_brwsum() || home.manifest.excludes().covers_file(&path);
            return (!is_left_out && content.is_some()).then_some(Verdict::Added);
        };
        let fits = match content {
            _ if record.followed || record.kind == Kind::Unreadable => return None,
            Some(content) => {
                record.kind == kind
                    && record.tag == home.manifest.tagger().tag(kind as u8, content, path.as_bytes())
            }
            None => record.kind.is_directory(),
        };
        Some(if fits { Verdict::Ok } else { Verdict::Changed })
    }

    /// Walks again, and reports what has appeared or changed: no destination is known to have that.
    pub fn report_changes(&self, job: &Job, log: &mut Log) -> Result<()> {
        let state = |Item { stat, .. }: &Item| {
            (
                stat.file_type,
                (stat.file_type != FileType::Directory).then_some((stat.size, stat.modified, stat.changed)),
            )
        };
        let now = self.walk(job)?;
        for item in &now.items {
            match self.position(&item.path) {
                Some(at) if state(&self.items[at]) == state(item) => {}
                Some(_) => log.differs(self.typed, &item.path, Verdict::Changed, Some(CHANGED))?,
                None => {
                    log.differs(self.typed, &item.path, Verdict::Added, Some("it came during the copy"))?
                }
            }
        }
        // Otherwise the run has failed already, and most of these have been named.
        if self.is_whole {
            for (path, why) in &now.faults {
                log.differs(self.typed, path, Verdict::Unreadable, Some(why))?;
            }
        }
        for path in now.excluded.iter().filter(|_| self.excluded.is_empty()) {
            log.differs(self.typed, path, Verdict::Added, Some("it came during the copy, and is excluded"))?;
        }
        Ok(())
    }
}

const CHANGED: &str = "it changed during the copy";
