//! Finds the copy that the user means, where a run would look at another one, or at none.

use std::path::{Component, Path, PathBuf};

use super::trees::{RecordedTree, directories_in, endings, names_in, system_path, unrooted};
use crate::error::{Choice, Error, Hint, Result};
use crate::manifest::{Entry, Kind, List, RecordedPath};
use crate::ops::shared::Session;
use crate::store::{directory_of, through_links};
use crate::sys::{self, identity};

/// The most named paths that are looked for in the manifest under other names.
const MAX_PATHS: usize = 16;
const MAX_CHOICES: usize = 3;

/// What is recorded as `old` seems to be at `new`.
struct Relocation {
    old: PathBuf,
    new: PathBuf,
}

/// Where the files seem to be, if they are not where the run will look. Fails if it is unclear which copy is meant.
pub(in crate::ops) fn hint(session: &Session) -> Result<Option<Hint>> {
    let (list, paths) = (session.baseline.list(), session.paths());
    let search = Search { session, list, directory: session.directory.as_deref() };
    let mut trees = RecordedTree::all(list, &session.tree.map);

    let selects = |path: &RecordedPath| list.within(path).len() > 0;
    let for_paths = if session.goal.is_update {
        None
    } else {
        search.for_paths(&trees, paths.iter().filter(|path| !selects(path)).take(MAX_PATHS))
    };
    if for_paths.is_none() || paths.iter().any(selects) {
        let is_named =
            |tree: &RecordedTree| paths.has_any_within(&tree.top) || paths.has_ancestor_of(&tree.top);
        let is_all_mapped =
            !paths.is_empty() && paths.iter().all(|path| session.tree.map.covering(path).is_some());
        if is_all_mapped || trees.iter().any(is_named) {
            trees.retain(|tree| !is_all_mapped && is_named(tree));
        }
        search.refuse_if_ambiguous(&trees)?;
    }
    let choices = for_paths.map_or_else(|| search.for_absent(&trees), |choice| vec![choice]);
    Ok((!choices.is_empty()).then_some(Hint::Elsewhere(choices)))
}

struct Search<'a> {
    session: &'a Session<'a>,
    list: &'a List,
    directory: Option<&'a Path>,
}

impl Search<'_> {
    /// Without a chosen directory, fails if the manifest lies beside or inside another copy of the `trees`.
    fn refuse_if_ambiguous(&self, trees: &[RecordedTree]) -> Result<()> {
        let origin = &self.session.files.manifest;
        let Some(typed) = origin.path().filter(|_| self.directory.is_none() && origin.place.is_some()) else {
            return Ok(());
        };
        let mut names = vec![typed.to_owned(), through_links(typed)];
        names.dedup();
        for manifest in &names {
            let copy_of = |tree: &RecordedTree| {
                Some(Relocation { old: tree.path.clone(), new: copy_near(tree, manifest)? })
            };
            let found: Vec<_> = trees.iter().filter_map(copy_of).collect();
            let Some(first) = found.first() else { continue };
            let message = match first.old.exists() {
                true => "it lies with another copy of its files, so nothing was done",
                false => {
                    "it lies with a copy of its files, which are not in their recorded place, so nothing was done"
                }
            };
            let mut there = self.choice(&found, true);
            // Trees that the copy lacks must be missing from it, and not be checked in their old places.
            if found.len() < trees.len() && there.directory.is_none() && self.session.tree.map.is_empty() {
                there.directory = Some(directory_of(manifest).to_owned());
                there.map.iter_mut().for_each(|(_, new)| *new = spelled_from(new, directory_of(manifest)));
            }
            let choices = [there].into_iter().chain(self.recorded_places(&found)).collect();
            return Err(origin.name_in(Error::usage(message).with_hint(Hint::Ambiguous(choices))));
        }
        Ok(())
    }

    /// The choice that looks where the run would, and says so.
    fn recorded_places(&self, found: &[Relocation]) -> Option<Choice> {
        let places = found.iter().map(|found| found.old.clone());
        let absolute = self.list.within(RecordedPath::ROOT).len();
        let mut choice = Choice { places: places.clone().collect(), ..Choice::default() };
        if absolute == 0 {
            choice.directory = Some(".".into());
        } else if absolute == self.list.len() && self.session.tree.map.is_empty() {
            choice.directory = Some("/".into());
        } else {
            choice.map = places.map(|old| old.exists().then(|| (old.clone(), old))).collect::<Option<_>>()?;
        }
        Some(choice)
    }

    /// For named paths that are not recorded: the choice that checks each as the recorded tree or part that it resembles.
    fn for_paths<'p>(
        &self,
        trees: &[RecordedTree],
        unrecorded: impl Iterator<Item = &'p RecordedPath>,
    ) -> Option<Choice> {
        let (mut found, mut paths) = (Vec::<Relocation>::new(), Vec::new());
        for path in unrecorded {
            let typed = system_path(path)?;
            let place =
                self.directory.map_or_else(|| typed.clone(), |directory| directory.join(unrooted(&typed)));
            // Under a chosen directory, an absolute path may still be meant as it stands.
            let place = if place.exists() || typed.is_relative() { place } else { typed.clone() };
            let is_addition = path.ancestors().any(|above| self.list.find(above).is_some());
            let mut copies = match place.is_dir() {
                true => copies_in(trees, &place),
                false => Vec::new(),
            };
            if copies.is_empty() && !is_addition {
                copies.extend(self.part_at(trees, &place));
            }
            copies.retain(|copy| found.iter().all(|other| other.old != copy.old));
            if !copies.is_empty() {
                paths.push((typed, copies.iter().map(|copy| copy.old.clone()).collect::<Vec<_>>()));
                found.append(&mut copies);
            }
        }
        let is_one_directory = self.session.paths().iter().count() == 1 && found.first()?.new.is_dir();
        let mut choice = self.choice(&found, is_one_directory);
        if let [(typed, recorded)] = &mut paths[..]
            && choice.directory.as_ref().is_some_and(|directory| identity(directory) == identity(typed))
        {
            recorded.clear();
        }
        choice.paths = paths;
        (!found.is_empty()).then_some(choice)
    }

    /// The entry that `place` seems to be, by the end of its path. A file may also be known by its size.
    fn part_at(&self, trees: &[RecordedTree], place: &Path) -> Option<Relocation> {
        let real = sys::canonicalize(place).ok()?;
        let fits = |tree: &RecordedTree, path: &RecordedPath| match self.list.find(path) {
            Some(entry) if entry.kind().is_file() => !real.is_dir(),
            _ => tree.part(path.to_owned()).is_some_and(|part| part.is_at(&real)),
        };
        let by_name = endings(place).chain(endings(&real)).find_map(|ending| {
            trees.iter().find_map(|tree| tree.find(&ending).filter(|path| fits(tree, path)))
        });
        let by_size = || {
            let size = real.metadata().ok().filter(|found| !found.is_dir())?.len();
            let files = || self.list.entries().filter(|entry| entry.kind().is_file());
            let file = only(files().filter(|file| file.size() == size)).or_else(|| only(files()))?;
            Some(file.path())
        };
        let old = by_name.or_else(by_size).filter(|old| self.session.tree.map.covering(old).is_none())?;
        Some(Relocation { old: system_path(&old)?, new: place.to_owned() })
    }

    /// Choices for the trees that are absent. They all lie at or below the run's directory.
    fn for_absent(&self, trees: &[RecordedTree]) -> Vec<Choice> {
        let start = self.directory.unwrap_or(Path::new("."));
        let absent = trees.iter().filter(|tree| tree.is_absent(self.directory));
        let found: Vec<_> =
            absent.map(|tree| self.copies_below(tree, start)).filter(|found| !found.is_empty()).collect();
        if let [copies] = &found[..] {
            return copies.iter().take(MAX_CHOICES).map(|copy| self.choice(copy, true)).collect();
        }
        let firsts = Vec::from_iter(found.into_iter().flat_map(|mut copies| copies.remove(0)));
        Vec::from_iter((!firsts.is_empty()).then(|| self.choice(&firsts, true)))
    }

    /// Each copy of `tree` that is `start`, or lies in it or in one of its directories. Or else its renamed files.
    fn copies_below(&self, tree: &RecordedTree, start: &Path) -> Vec<Vec<Relocation>> {
        let trees = std::slice::from_ref(tree);
        let direct = copies_in(trees, start);
        if !direct.is_empty() {
            return vec![direct];
        }
        let is_new = |name: &PathBuf| {
            self.list.find(&RecordedPath::CURRENT.join(name.as_os_str().as_encoded_bytes())).is_none()
        };
        let others = names_in(start).into_iter().filter(is_new).map(|name| start.join(name));
        let (directories, files): (Vec<_>, Vec<_>) = others.partition(|place| place.is_dir());
        let mut copies: Vec<_> = directories.iter().map(|directory| copies_in(trees, directory)).collect();
        copies.retain(|copy| !copy.is_empty());
        if copies.is_empty() && !tree.is_entry() {
            let manifest = self.session.files.manifest.path().and_then(identity);
            let sizes: Vec<_> = files
                .iter()
                .filter(|file| identity(file) != manifest)
                .filter_map(|file| Some((file.metadata().ok()?.len(), file)))
                .collect();
            let by_name =
                || self.list.children(&tree.top).filter(|entry| entry.kind() == Kind::File).take(MAX_PATHS);
            let renamed = |entry: Entry| {
                only(by_name().filter(|other| other.size() == entry.size()))?;
                let (_, new) = only(sizes.iter().filter(|(size, _)| *size == entry.size()))?;
                Some(Relocation { old: system_path(&entry.path())?, new: new.to_path_buf() })
            };
            copies.extend(
                Some(by_name().filter_map(renamed).collect::<Vec<_>>()).filter(|files| !files.is_empty()),
            );
        }
        copies
    }

    /// The choice that looks at all that was `found`. A directory or a mapping that the user chose always stays.
    fn choice(&self, found: &[Relocation], may_choose_directory: bool) -> Choice {
        let places = found.iter().map(|found| tidy(&found.new)).collect();
        let mut starts: Vec<_> = found.iter().map(Relocation::start).collect();
        starts.dedup();
        let is_free = self.directory.is_none() && self.session.tree.map.is_empty();
        if let [Some(start)] = &starts[..]
            && is_free
            && may_choose_directory
        {
            return Choice { places, directory: Some(start.clone()), ..Choice::default() };
        }
        let new =
            |new: &Path| self.directory.map_or_else(|| tidy(new), |directory| spelled_from(new, directory));
        let map = found.iter().map(|found| (found.old.clone(), new(&found.new))).collect();
        Choice { places, map, ..Choice::default() }
    }
}

impl Relocation {
    /// The directory from which the recorded path leads to the new place, if there is one.
    fn start(&self) -> Option<PathBuf> {
        let (real, old) = (sys::canonicalize(&self.new).ok()?, unrooted(&self.old));
        let start = real.ancestors().nth(old.iter().count()).filter(|_| real.ends_with(&old))?;
        Some(spelled_like(start, &self.new))
    }
}

/// A copy of `tree` beside or around the `manifest`, unless the manifest lies with the very tree that a run checks.
fn copy_near(tree: &RecordedTree, manifest: &Path) -> Option<PathBuf> {
    let (home, checked) = (directory_of(manifest), identity(&tree.path));
    let is_checked = |place: &PathBuf| checked.is_some() && identity(place) == checked;
    // A path that climbs out with `..` leads to the same place from many directories, which shows nothing.
    let climbs =
        |place: &Path| place.strip_prefix(home).is_ok_and(|path| path.starts_with(Component::ParentDir));
    let mut places = tree.places_in(home);
    if places.iter().any(|place| !climbs(place) && is_checked(place)) {
        return None;
    }
    let real = sys::canonicalize(home).unwrap_or_default();
    let may_be_top = |above: &&Path| {
        tree.has_name_of(above) || real.strip_prefix(above).is_ok_and(|below| tree.find(below).is_some())
    };
    let around: Vec<_> = real.ancestors().filter(may_be_top).map(Path::to_owned).collect();
    if around.iter().any(is_checked) {
        return None;
    }
    // The manifest may have a directory of its own in the tree, which is excluded.
    places.extend(around.into_iter().chain(real.parent().map(Path::to_owned)));
    // A copy beside it may have any name. But above the recorded place, that is a backup, or the tree that has moved.
    let is_above = std::path::absolute(&tree.path).is_ok_and(|path| path.starts_with(&real))
        || identity(directory_of(&tree.path)) == identity(home);
    if tree.is_entry() && !is_above {
        places.extend(manifest.extension().map(|_| manifest.with_extension("")));
        places.extend(directories_in(home));
    }
    let is_emptied = |place: &Path| {
        tree.has_name_of(place) && place.read_dir().is_ok_and(|mut names| names.next().is_none())
    };
    let copy =
        places.into_iter().find(|place| !is_checked(place) && (tree.is_at(place) || is_emptied(place)))?;
    Some(if copy.starts_with(home) { copy } else { spelled_like(&copy, home) })
}

/// Those of the `trees` that lie in `directory`, or are that.
fn copies_in(trees: &[RecordedTree], directory: &Path) -> Vec<Relocation> {
    let copy_of = |tree: &RecordedTree| {
        let new = tree.places_in(directory).into_iter().find(|place| tree.is_at(place))?;
        Some(Relocation { old: tree.path.clone(), new })
    };
    trees.iter().filter_map(copy_of).collect()
}

/// The item, if there is exactly one.
fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// The directory `real`, as a part of the path that was `typed` if it is one.
fn spelled_like(real: &Path, typed: &Path) -> PathBuf {
    let mut spellings = typed.ancestors().chain([".", ".."].map(Path::new));
    tidy(spellings.find(|spelling| identity(spelling) == identity(real)).unwrap_or(real))
}

/// The path that leads from `directory` to `place`.
fn spelled_from(place: &Path, directory: &Path) -> PathBuf {
    match place.strip_prefix(directory) {
        Ok(below) => tidy(below),
        Err(_) => std::path::absolute(place).unwrap_or_else(|_| place.to_owned()),
    }
}

/// `path` without `.` components, or `.` if it has nothing else.
fn tidy(path: &Path) -> PathBuf {
    let path: PathBuf = path.components().filter(|&name| name != Component::CurDir).collect();
    if path.as_os_str().is_empty() { ".".into() } else { path }
}
