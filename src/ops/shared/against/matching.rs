//! Matches the lines of the lists with the walk's items, before anything is hashed.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::directories::{Directories, Extent};
use super::endings::Endings;
use super::load::{ListFile, ListSet};
use super::locate::{Base, Located, Locator, Untagged};
use super::tally::{ListTally, UsedList};
use super::{Claims, Tally};
use crate::error::{Error, Result};
use crate::manifest::{RecordedPath, RecordedPathBuf};
use crate::ops::shared::Session;
use crate::sums::{Listed, ListedHash, Quirk, Spelling};
use crate::sys::{self, FileType, Follow};
use crate::text::escape;
use crate::tree::{ItemIndex, Listing, recorded_path};

/// Which listed files must be there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::ops) enum Required {
    Nothing,
    /// Those under the paths that the user named.
    UnderPaths,
    /// Also those beside them, since a glob hides what is gone.
    BesidePaths,
    All,
}

impl Required {
    pub fn beside_paths_unless(ignores_missing: bool) -> Self {
        if ignores_missing { Self::Nothing } else { Self::BesidePaths }
    }

    /// What it means for this run that the `listed` path is `untagged`.
    fn apply(self, untagged: &Untagged, listed: &[u8], base: &Base, directories: &Directories) -> Untagged {
        // Another machine's path, in a list that is about a directory of this run.
        let is_foreign = || {
            let own = sys::identity(&base.path).and_then(|id| directories.with_id(id));
            let path = RecordedPathBuf::normalize(listed);
            own.is_some_and(|own| own.extent == Extent::Whole)
                && path.is_absolute()
                && path.parent().is_some_and(|parent| !base.has(parent.as_bytes(), true))
        };
        match (self, untagged) {
            (Self::UnderPaths, Untagged::Missing(path, _)) if directories.tree.links.named.covers(path) => {
                untagged.clone()
            }
            (Self::UnderPaths, Untagged::PassedOver) if is_foreign() => {
                Untagged::Missing(RecordedPathBuf::normalize(listed).into(), None)
            }
            (Self::Nothing | Self::UnderPaths, Untagged::Missing(..) | Untagged::GoneNearby(_)) => {
                Untagged::PassedOver
            }
            (Self::All, Untagged::PassedOver | Untagged::GoneNearby(_) | Untagged::Behind(_)) => {
                let start =
                    recorded_path(&base.path).ok().filter(|_| !base.is_root && !listed.starts_with(b"/"));
                let path = start.map_or(listed.to_vec(), |start| [start.as_bytes(), b"/", listed].concat());
                Untagged::Missing(RecordedPathBuf::normalize(&path).into(), None)
            }
            _ => untagged.clone(),
        }
    }
}

/// Where the lines of one list lead, from one base and under one spelling.
struct Attempt<'f> {
    spelling: Spelling,
    /// One for each line.
    locations: Vec<Located<'f>>,
    /// The distinct items among them.
    found: HashSet<ItemIndex>,
    /// Those that only the ending of a path leads to.
    by_ending: Vec<ItemIndex>,
}

/// Fails if two lines disagree about a file, or if a list covers nothing that is tagged.
///
/// `stream` is the name of a stream that is tagged.
pub(in crate::ops) fn match_paths(
    sets: Vec<ListSet>,
    session: &Session,
    listing: &Listing,
    stream: Option<&RecordedPath>,
    required: Required,
) -> Result<(Claims, Tally)> {
    let directory = session.directory.as_deref();
    let directories = Directories::new(&session.tree, listing, stream);
    let (mut claims, mut tally) = (Claims::default(), Tally::new(listing));
    let mut links = Vec::new();
    for set in &sets {
        let (base, attempts) = choose_base(set, directory, &directories);
        let found: Vec<_> = attempts.iter().flat_map(|attempt| &attempt.found).copied().collect();
        let payload =
            if set.is_bag() { directories.files_under(&base.path.join("data")) } else { Vec::new() };
        let is_read = |&index: &ItemIndex| {
            !is_recorded_as_link(listing, index) || directories.target_of(&listing.get(index).path).is_some()
        };
        if payload.is_empty() && !found.iter().any(is_read) {
            return Err(covers_nothing(set));
        }
        let mut passed_over = HashSet::new();
        for (file, attempt) in set.lists.iter().zip(&attempts) {
            for (listed, location) in file.paths(attempt.spelling).zip(&attempt.locations) {
                if let Err(untagged) = location {
                    let mut untagged = required.apply(untagged, &listed, &base, &directories);
                    if let Untagged::Missing(_, like @ None) = &mut untagged {
                        *like = base.other_form(&listed);
                    }
                    if untagged.is_passed_over() {
                        passed_over.insert(listed);
                    }
                    tally.note_untagged(untagged);
                }
            }
            tally.by_ending.extend(&attempt.by_ending);
            let own = file
                .place
                .iter()
                .filter_map(|at| Some(directories.with_id(at.directory)?.items_named(&at.name)));
            tally.lists.extend(own.flatten().map(|&(_, index)| index));
            for (entry, location) in file.entries().zip(&attempt.locations) {
                for &(_, index) in location.as_deref().unwrap_or_default() {
                    claims.add_entry(listing.get(index).path, entry);
                }
            }
            for (listed, location) in file.list.files.iter().zip(&attempt.locations) {
                for &(_, index) in location.as_deref().unwrap_or_default() {
                    if !claims.add(listing.get(index).path, listed) {
                        return Err(disagreement(file, listed, &sets));
                    }
                    if is_recorded_as_link(listing, index) {
                        links.push((index, &listed.sum));
                    }
                }
            }
            if file.is_for_payload {
                let lists = || set.lists.iter().zip(&attempts);
                let is_elsewhere =
                    |index| lists().any(|(file, other)| file.is_for_payload && other.found.contains(index));
                let unlisted = payload.iter().filter(|index| {
                    !(attempt.found.contains(index) || file.may_split_payload && is_elsewhere(index))
                });
                tally.added.extend(unlisted.map(|&index| listing.get(index).path));
            }
        }
        tally.used_lists.push(ListTally {
            list: describe(set, &base),
            found,
            passed_over: passed_over.len() as u64,
            is_signed: set.lists.iter().any(|file| file.list.is_signed),
            guesses: set.lists.iter().flat_map(|file| file.list.guesses.clone()).collect(),
            has_text_marks: attempts.iter().any(|attempt| attempt.spelling.has(Quirk::TextMark)),
        });
    }
    for (link, sum) in links {
        if let Some(target) = directories.target_of(&listing.get(link).path) {
            claims.add_for_link(link, listing.get(target).path, sum);
        }
    }
    claims.manifest = sets.into_iter().flat_map(|set| set.lists).find_map(|file| file.manifest);
    Ok((claims, tally))
}

/// The directory from which most of the paths are tagged; on a tie, the list's own.
fn choose_base<'f>(
    set: &ListSet,
    directory: Option<&Path>,
    directories: &'f Directories<'f>,
) -> (Base, Vec<Attempt<'f>>) {
    let try_base = |base: Base, endings: Option<&Endings<'f>>| {
        let mut locator = Locator::new(directories, base.clone());
        (base, Vec::from_iter(set.lists.iter().map(|file| choose_spelling(file, &mut locator, endings))))
    };
    let is_complete = |attempts: &[Attempt]| {
        attempts.iter().all(|attempt| attempt.count(|why| !matches!(why, Untagged::TheList)) == 0)
    };
    let found = |attempts: &[Attempt]| attempts.iter().map(|attempt| attempt.found.len()).sum::<usize>();
    let beside_own =
        directories.tree.filter.has_dot_brwsum().then(|| Base { path: ".".into(), is_root: false });
    let mut bases = set.bases(directory).into_iter().chain(beside_own);
    let mut best = try_base(bases.next().expect("a list has its own directory"), None);
    for base in bases {
        if is_complete(&best.1) {
            break;
        }
        let other = try_base(base, None);
        if found(&other.1) > found(&best.1) {
            best = other;
        }
    }
    if is_complete(&best.1) || !set.may_match_endings() {
        return best;
    }
    let endings = Endings::new(directories, &best.0);
    try_base(best.0, Some(&endings))
}

/// The spelling under which most paths are tagged; on a tie, the one that reports most as missing.
fn choose_spelling<'f>(
    file: &ListFile,
    locator: &mut Locator<'f>,
    endings: Option<&Endings<'f>>,
) -> Attempt<'f> {
    let attempts = file.list.spellings().map(|spelling| Attempt::new(file, spelling, locator, endings));
    let score = |attempt: &Attempt| {
        (attempt.found.len(), attempt.count(|untagged| matches!(untagged, Untagged::Missing(..))))
    };
    let best = attempts.reduce(|best, other| if score(&other) > score(&best) { other } else { best });
    best.expect("the literal spelling is always there")
}

impl<'f> Attempt<'f> {
    fn new(
        file: &ListFile,
        spelling: Spelling,
        locator: &mut Locator<'f>,
        endings: Option<&Endings<'f>>,
    ) -> Self {
        let items = |locations: &[Located]| -> HashSet<_> {
            locations.iter().flatten().copied().flatten().map(|&(_, index)| index).collect()
        };
        let mut locations: Vec<_> =
            file.paths(spelling).map(|path| locator.locate(&path, file.place.as_ref())).collect();
        let (mut found, mut by_ending) = (items(&locations), Vec::new());
        if let Some(endings) = endings {
            let paths: Vec<_> = file.paths(spelling).map(|path| RecordedPathBuf::normalize(&path)).collect();
            endings.relocate(&paths, &mut locations, locator);
            by_ending.extend(items(&locations).difference(&found));
            found.extend(&by_ending);
        }
        Self { spelling, locations, found, by_ending }
    }

    /// The lines that lead to no item, for a reason that `counts`.
    fn count(&self, counts: impl Fn(&Untagged) -> bool) -> usize {
        self.locations.iter().filter(|to| matches!(to, Err(why) if counts(why))).count()
    }
}

fn is_recorded_as_link(listing: &Listing, index: ItemIndex) -> bool {
    let item = listing.get(index);
    item.file_type == Some(FileType::Link) && item.policy.follow == Follow::No
}

fn describe(set: &ListSet, base: &Base) -> UsedList {
    let lines = || set.lists.iter().flat_map(|file| &file.list.files);
    let hashes: BTreeSet<_> = lines()
        .map(|listed| &listed.sum.hash)
        .filter(|hash| !hash.is_guessed())
        .map(ListedHash::likeliest)
        .collect();
    let is_absolute = !base.is_root && paths(set).all(|path| path.starts_with(b"/"));
    let base = if is_absolute { PathBuf::from("/") } else { base.path.clone() };
    UsedList {
        path: set.path.clone(),
        base,
        hashes: hashes.into_iter().collect(),
        is_manifest: set.is_manifest(),
    }
}

fn paths(set: &ListSet) -> impl Iterator<Item = Vec<u8>> {
    set.lists.iter().flat_map(|file| file.paths(Spelling::default()))
}

fn covers_nothing(set: &ListSet) -> Error {
    let example = paths(set).next().map(|first| format!(" (its first path is {})", escape(&first)));
    let problem = "the list covers no file of this run, from its own directory or from the working directory";
    Error::usage(format_args!("{problem}{}", example.unwrap_or_default())).about_file(&set.path)
}

fn disagreement(file: &ListFile, listed: &Listed, sets: &[ListSet]) -> Error {
    let (line, path, kind) = (listed.line, escape(&listed.path), listed.sum.hash.likeliest());
    let earlier = if sets.len() > 1 { "an earlier line or list" } else { "an earlier line" };
    Error::usage(format_args!("line {line}: {earlier} gives {path} another digest of {kind}"))
        .about_file(&file.path)
}
