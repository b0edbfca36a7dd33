//! Finds the files of lines that have another machine's paths, such as `/srv/build/tool` for `tool`.
//!
//! An ending must be all of a file's path from where the walk or the list starts. So `a/x` never stands for `b/x`.

use std::collections::{HashMap, HashSet};

use super::directories::{Directories, NamedItem};
use super::locate::{Base, Located, Locator};
use crate::manifest::{RecordedPath, RecordedPathBuf};
use crate::sys::{self, FileId};

/// The most names in an ending, so that the work for a line grows only with its length.
const MAX_NAMES: usize = 64;

/// Each way to cut a normalised `path` into a start and an ending, the longest ending first.
pub(super) fn cuts(path: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let after_slashes = memchr::memrchr_iter(b'/', path).map(|slash| slash + 1);
    let starts: Vec<_> =
        after_slashes.chain((!path.starts_with(b"/")).then_some(0)).take(MAX_NAMES).collect();
    starts.into_iter().rev().map(|at| path.split_at(at))
}

/// Whether `path` starts at the root, at a drive, or above its list.
fn starts_elsewhere(path: &RecordedPath) -> bool {
    path.is_absolute() || matches!(path.names().next(), Some(b".." | [_, b':']))
}

/// The items of one file, and the directory from which an ending leads to it.
type Target<'f> = (&'f [NamedItem<'f>], &'f RecordedPath);

pub(super) struct Endings<'f> {
    directories: &'f Directories<'f>,
    /// `None` if several files have this ending.
    files: HashMap<Vec<u8>, Option<Target<'f>>>,
}

impl<'f> Endings<'f> {
    pub fn new(directories: &'f Directories<'f>, base: &Base) -> Self {
        let (mut files, base): (HashMap<_, Option<_>>, Option<FileId>) =
            (HashMap::new(), sys::identity(&base.path));
        for directory in directories.all() {
            for start in directory.path.self_and_ancestors().filter(|path| directories.is_start(path, base)) {
                let way = directory.path.with_prefix(start, RecordedPath::CURRENT);
                for items in directory.by_name().filter(|items| !directories.is_directory(items[0].1)) {
                    let file = files.entry(way.join(items[0].0).as_bytes().to_vec());
                    file.and_modify(|file| *file = None).or_insert(Some((items, start)));
                }
            }
        }
        Self { directories, files }
    }

    /// Gives new `locations` to those of the `paths` that lead nowhere. A file that already has a line gets no other.
    pub fn relocate(&self, paths: &[RecordedPathBuf], locations: &mut [Located<'f>], locator: &Locator<'f>) {
        let mut taken: HashSet<_> = locations.iter().flatten().map(|items| items[0].1).collect();
        let unlocated: Vec<_> = (0..paths.len()).filter(|&line| locations[line].is_err()).collect();
        // Once a path has led to its file, the list is about this tree, and a file that has moved in it is gone.
        let is_from_here = !taken.is_empty();
        let may_relocate = |line: usize| {
            (!is_from_here || starts_elsewhere(&paths[line])) && locator.leads_nowhere(&paths[line])
        };
        let longest = |line: usize| {
            let mut cuts = cuts(paths[line].as_bytes());
            let (cut, file) = cuts.find_map(|(cut, ending)| Some((cut, self.files.get(ending)?)))?;
            let (items, start) = (*file).filter(|(items, _)| !taken.contains(&items[0].1))?;
            Some((line, cut, paths[line].as_bytes().len() - cut.len(), items, start))
        };
        let matches: Vec<_> = unlocated.iter().filter_map(|&line| longest(line)).collect();

        // A file goes to the path that has its longest ending, if only one path has.
        let mut winners = HashMap::new();
        for &(line, _, len, items, _) in &matches {
            let best = winners.entry(items[0].1).or_insert((0, None));
            if len > best.0 {
                *best = (len, Some(&paths[line]));
            } else if len == best.0 && best.1 != Some(&paths[line]) {
                best.1 = None;
            }
        }
        let (mut starts, mut first_start) = (HashMap::new(), None);
        for (line, cut, _, items, start) in matches {
            if winners[&items[0].1].1 == Some(&paths[line]) && may_relocate(line) {
                locations[line] = Ok(items);
                taken.insert(items[0].1);
                starts.entry(cut).or_insert(start);
                first_start.get_or_insert(start);
            }
        }

        // The other lines belong where their neighbours were found, and are missing from there.
        let (Some(first_start), mut locators) = (first_start, HashMap::new()) else { return };
        for line in unlocated {
            if locations[line].is_ok() || !may_relocate(line) {
                continue;
            }
            let known = cuts(paths[line].as_bytes())
                .filter_map(|(cut, ending)| Some((*starts.get(cut)?, ending)))
                .last();
            let (start, ending) = known.unwrap_or((first_start, paths[line].name()));
            let Some(path) = self.directories.tree.real_path(start) else { continue };
            let new = || Locator::new(self.directories, Base { path, is_root: false });
            match (locators.entry(start).or_insert_with(new).locate(ending, None), &locations[line]) {
                (Ok(items), _) if known.is_some() && !taken.contains(&items[0].1) => {
                    locations[line] = Ok(items)
                }
                (Err(gone), Err(before)) if before.is_passed_over() => locations[line] = Err(gone),
                _ => {}
            }
        }
    }
}
