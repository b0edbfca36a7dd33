//! Matches the lines of the lists with the walk's items, before anything is hashed.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::directories::Directories;
use super::load::{ListFile, ListSet};
use super::locate::{Base, Located, Locator, Untagged};
use super::tally::{ListTally, UsedList};
use super::{Claims, Tally};
use crate::error::{Error, Result};
use crate::manifest::RecordedPath;
use crate::ops::shared::Session;
use crate::sums::{Listed, ListedHash, Quirk, Spelling};
use crate::sys::{FileType, Follow};
use crate::text::escape;
use crate::tree::{ItemIndex, Listing};

/// Where the lines of one list lead, from one base and under one spelling.
struct Attempt<'f> {
    spelling: Spelling,
    /// One for each line.
    locations: Vec<Located<'f>>,
    /// The distinct items among them.
    found: HashSet<ItemIndex>,
}

/// Fails if two lines disagree about a file, or if a list covers nothing that is tagged.
///
/// `stream` is the name of a stream that is tagged.
pub(in crate::ops) fn match_paths(
    sources: Vec<ListSet>,
    session: &Session,
    listing: &Listing,
    stream: Option<&RecordedPath>,
) -> Result<(Claims, Tally)> {
    let directory = session.directory.as_deref();
    let directories = Directories::new(&session.tree, listing, stream);
    let (mut claims, mut tally) = (Claims::default(), Tally::new(listing));
    let mut links = Vec::new();
    for source in &sources {
        let (base, attempts) = choose_base(source, directory, &directories);
        let found: Vec<_> = attempts.iter().flat_map(|attempt| &attempt.found).copied().collect();
        let has_payload = source.lists.iter().any(|file| file.is_for_payload);
        let payload = if has_payload { directories.files_under(&base.path.join("data")) } else { Vec::new() };
        let is_read = |&index: &ItemIndex| {
            !is_recorded_as_link(listing, index) || directories.target_of(&listing.get(index).path).is_some()
        };
        if payload.is_empty() && !found.iter().any(is_read) {
            return Err(covers_nothing(source));
        }
        let mut passed_over = HashSet::new();
        for (file, attempt) in source.lists.iter().zip(&attempts) {
            for (listed, location) in file.list.files.iter().zip(&attempt.locations) {
                if let Err(untagged) = location {
                    if untagged.is_passed_over() {
                        passed_over.insert(&listed.path);
                    }
                    tally.note_untagged(untagged);
                }
                for &(_, index) in location.as_deref().unwrap_or_default() {
                    if !claims.add(listing.get(index).path, listed) {
                        return Err(disagreement(file, listed, &sources));
                    }
                    if is_recorded_as_link(listing, index) {
                        links.push((index, &listed.sum));
                    }
                }
            }
            if file.is_for_payload {
                let lists = || source.lists.iter().zip(&attempts);
                let is_elsewhere =
                    |index| lists().any(|(file, other)| file.is_for_payload && other.found.contains(index));
                let unlisted = payload.iter().filter(|index| {
                    !(attempt.found.contains(index) || file.may_split_payload && is_elsewhere(index))
                });
                tally.added.extend(unlisted.map(|&index| listing.get(index).path));
            }
        }
        tally.sources.push(ListTally {
            list: describe(source, &base),
            found,
            passed_over: passed_over.len() as u64,
            is_signed: source.lists.iter().any(|file| file.list.is_signed),
            guesses: source.lists.iter().flat_map(|file| file.list.guesses.clone()).collect(),
            has_text_marks: attempts.iter().any(|attempt| attempt.spelling.has(Quirk::TextMark)),
        });
    }
    for (link, sum) in links {
        if let Some(target) = directories.target_of(&listing.get(link).path) {
            claims.add_for_link(link, listing.get(target).path, sum);
        }
    }
    Ok((claims, tally))
}

/// The directory from which most of the paths are tagged; on a tie, the list's own.
fn choose_base<'f>(
    source: &ListSet,
    directory: Option<&Path>,
    directories: &'f Directories<'f>,
) -> (Base, Vec<Attempt<'f>>) {
    let try_base = |path: &Path, is_root: bool| {
        let base = Base { path: path.to_owned(), is_root };
        let mut locator = Locator::new(directories, base.clone());
        (base, source.lists.iter().map(|file| choose_spelling(file, &mut locator)).collect::<Vec<_>>())
    };
    let found = |attempts: &[Attempt]| attempts.iter().map(|attempt| attempt.found.len()).sum::<usize>();
    let working = (directory.unwrap_or(Path::new(".")), directory.is_some());
    let system = (source.is_from_package() && directory.is_none()).then_some((Path::new("/"), true));
    let beside_own = directories.tree.filter.has_dot_brwsum().then_some((Path::new("."), false));
    let mut best = try_base(&source.directory, false);
    for (path, is_root) in [working].into_iter().chain(system).chain(beside_own) {
        if best.1.iter().all(|attempt| attempt.count(|_| true) == 0) {
            break;
        }
        let other = try_base(path, is_root);
        if found(&other.1) > found(&best.1) {
            best = other;
        }
    }
    best
}

/// The spelling under which most paths are tagged; on a tie, the one that reports most as missing.
fn choose_spelling<'f>(file: &ListFile, locator: &mut Locator<'f>) -> Attempt<'f> {
    let attempts = file.list.spellings().map(|spelling| Attempt::new(file, spelling, locator));
    let score = |attempt: &Attempt| {
        (attempt.found.len(), attempt.count(|untagged| matches!(untagged, Untagged::Missing(..))))
    };
    let best = attempts.reduce(|best, other| if score(&other) > score(&best) { other } else { best });
    best.expect("the literal spelling is always there")
}

impl<'f> Attempt<'f> {
    fn new(file: &ListFile, spelling: Spelling, locator: &mut Locator<'f>) -> Self {
        let locate = |listed: &Listed| locator.locate(&spelling.path(&listed.path), file.place.as_ref());
        let locations: Vec<_> = file.list.files.iter().map(locate).collect();
        let found = locations.iter().flatten().copied().flatten().map(|&(_, index)| index).collect();
        Self { spelling, locations, found }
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

fn describe(source: &ListSet, base: &Base) -> UsedList {
    let lines = || source.lists.iter().flat_map(|file| &file.list.files);
    let hashes: BTreeSet<_> = lines()
        .map(|listed| &listed.sum.hash)
        .filter(|hash| !hash.is_guessed())
        .map(ListedHash::likeliest)
        .collect();
    let is_absolute = !base.is_root && lines().all(|listed| listed.path.starts_with(b"/"));
    let base = if is_absolute { PathBuf::from("/") } else { base.path.clone() };
    UsedList { path: source.path.clone(), base, hashes: hashes.into_iter().collect() }
}

fn covers_nothing(source: &ListSet) -> Error {
    let first = source.lists.iter().find_map(|file| file.list.files.first());
    let example = first.map(|listed| format!(" (its first path is {})", escape(&listed.path)));
    let problem =
        "the list covers no file that is tagged, from its own directory or from the working directory";
    Error::usage(format_args!("{problem}{}", example.unwrap_or_default())).about_file(&source.path)
}

fn disagreement(file: &ListFile, listed: &Listed, sources: &[ListSet]) -> Error {
    let (line, path, kind) = (listed.line, escape(&listed.path), listed.sum.hash.likeliest());
    let earlier = if sources.len() > 1 { "an earlier line or list" } else { "an earlier line" };
    Error::usage(format_args!("line {line}: {earlier} gives {path} another digest of {kind}"))
        .about_file(&file.path)
}
