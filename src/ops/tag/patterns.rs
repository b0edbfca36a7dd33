//! The patterns of a new manifest: those that are given, and those of each `.gitignore` in its trees.

use std::collections::{BTreeMap, BTreeSet};

use super::TagOptions;
use crate::error::{Error, Result};
use crate::manifest::{Excludes, RecordedPath, RecordedPathBuf, pattern_list};
use crate::ops::shared::{GivenPatterns, Patterns, Session};
use crate::store::PatternFile;
use crate::sys::{Blocking, FileType, Follow};
use crate::tree::{Cursor, Fault};

impl TagOptions {
    /// False if there is none, or if all come from the manifest that the new one is made like.
    pub(super) fn asks_for_patterns(&self) -> bool {
        let has_typed = !self.excludes.is_empty() && self.excludes_before_like.is_none();
        has_typed || self.gitignore || !self.exclude_files.is_empty()
    }

    /// The patterns to give the new manifest. `None` if it has those of the one that it is made like.
    pub(super) fn patterns(&self, session: &Session) -> Result<Option<Patterns>> {
        let Some(typed) = &self.excludes_before_like else {
            return self.gather(&self.excludes, session).map(Some);
        };
        if let Some(like) = session.baseline.authentic()
            && !pattern_list::are_equivalent(&self.gather(typed, session)?.all, &like.header().patterns())
        {
            return Err(Error::usage(
                "the files of patterns contradict the manifest that this one is to be like; \
                 without them, it gets that manifest's patterns",
            ));
        }
        Ok(None)
    }

    /// The patterns of each `.gitignore`, and then the given ones, which override them.
    fn gather(&self, typed: &[String], session: &Session) -> Result<Patterns> {
        let mut patterns =
            GivenPatterns { typed, files: &self.exclude_files }.gather(|| session.tree.top_directories())?;
        if self.gitignore {
            patterns.all.insert(0, ".git".into());
            patterns.all.splice(0..0, from_gitignores(session, &patterns.all)?);
        }
        Ok(patterns)
    }
}

/// Searches the trees one depth at a time, so the patterns of a directory follow those of all above it.
/// It enters no directory that is excluded, and no link that was not named.
fn from_gitignores(session: &Session, overriding: &[String]) -> Result<Vec<String>> {
    let (tree, mut excludes, mut found) = (&session.tree, Excludes::default(), Vec::new());
    overriding.iter().zip(u32::MAX / 2..).for_each(|(pattern, rank)| excludes.insert(pattern, rank));
    let mut bytes: usize = overriding.iter().map(String::len).sum();

    let mut by_depth = BTreeMap::<usize, BTreeSet<RecordedPathBuf>>::new();
    for (top, _) in session.tree.top_directories() {
        by_depth.entry(top.names().count()).or_default().insert(top);
    }
    while let Some((depth, level)) = by_depth.pop_first() {
        let level = Vec::from_iter(level);
        let look = |cursor: &mut Cursor, index: usize| {
            look_into(cursor, &level[index], session.paths().contains(&level[index]))
        };
        let (contents, mut cursor) = (tree.pool.map(level.len(), || tree.cursor(), look)?, tree.cursor());
        for (directory, contents) in level.iter().zip(contents) {
            let Some(Contents { has_gitignore, subdirectories }) = contents else { continue };
            if has_gitignore {
                let path = directory.join(GITIGNORE);
                let in_file = |error: Error| error.about_entry(&path);
                for pattern in
                    read(&mut cursor, &path).and_then(|file| file.as_gitignore(directory)).map_err(in_file)?
                {
                    bytes += pattern.len();
                    let count = overriding.len() + found.len() + 1;
                    let limits = pattern_list::check_count(count).and(pattern_list::check_size(bytes));
                    limits.map_err(|limit| {
                        in_file(Error::usage(format_args!("with this file, there are {limit}")))
                    })?;
                    excludes.insert(&pattern, found.len() as u32);
                    found.push(pattern);
                }
            }
            let here = excludes.enter(directory);
            let kept = subdirectories.into_iter().filter(|path| !here.at(path.name()).as_directory);
            by_depth.entry(depth + 1).or_default().extend(kept);
        }
        by_depth.retain(|_, level| !level.is_empty());
    }
    Ok(found)
}

const GITIGNORE: &[u8] = b".gitignore";

struct Contents {
    has_gitignore: bool,
    subdirectories: Vec<RecordedPathBuf>,
}

/// `None` for a directory that the walk will not enter, or will report as unreadable.
fn look_into(cursor: &mut Cursor, directory: &RecordedPath, is_named: bool) -> Option<Contents> {
    let seen = cursor.look(directory, is_named.into()).ok()?;
    if !is_named && cursor.is_mount_point(directory, &seen).ok()? {
        return None;
    }
    let (_, names) = cursor.list(directory, seen.followed.into()).ok()?;
    let mut is_a = |wanted: FileType, name: &[u8], listed: Option<FileType>| {
        listed.or_else(|| Some(cursor.look(&directory.join(name), Follow::No).ok()?.stat.file_type))
            == Some(wanted)
    };
    // It counts even if a pattern has kept it out of the names.
    let has_gitignore = is_a(FileType::File, GITIGNORE, None);
    let subdirectories = names.iter().filter(|&(name, listed)| is_a(FileType::Directory, name, listed));
    Some(Contents {
        has_gitignore,
        subdirectories: subdirectories.map(|(name, _)| directory.join(name)).collect(),
    })
}

fn read(cursor: &mut Cursor, path: &RecordedPath) -> Result<PatternFile> {
    PatternFile::read(Blocking(&cursor.open(path).map_err(|fault| match fault {
        Fault::Gone(error) | Fault::Io(error) => Error::io("cannot open the list of patterns", error),
        other => Error::usage(other),
    })?))
}
