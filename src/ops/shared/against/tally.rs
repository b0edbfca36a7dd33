//! Adds up how a tree compares with its lists.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::Judgement;
use super::locate::Untagged;
use crate::compare::{Finding, Verdict};
use crate::error::{Error, Hint, Result};
use crate::manifest::RecordedPathBuf;
use crate::ops::shared::{Report, Summary, first_and_count};
use crate::sums::{ListedHash, SumKind};
use crate::text::{escape, shown};
use crate::tree::{ItemIndex, Listing, PerItem};
use crate::warning::Warning;

/// The most warnings about the spelling of missing paths.
const MAX_SPELLING_WARNINGS: usize = 10;

/// How far the lists of [`TagOptions::against`](crate::TagOptions::against) cover the files of a run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Vouching {
    /// The files that are listed, and fit every list that has them.
    pub vouched: u64,
    /// The files that no list has, and the listed links to files that were not read. From an update: those that it
    /// left for lack of a line.
    pub unvouched: u64,
    /// Their paths, as a [`Finding`] has them.
    pub unvouched_paths: Vec<Vec<u8>>,
    /// The listed paths that are excluded, outside what was tagged, or their list itself.
    pub passed_over: u64,
    /// One for each list or bag, in the order given.
    pub lists: Vec<UsedList>,
}

/// How one list or bag was read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UsedList {
    /// The list, as it was named.
    pub path: PathBuf,
    /// The directory that its paths were taken from.
    pub base: PathBuf,
    /// The hashes of its lines.
    pub hashes: Vec<SumKind>,
    /// It is an authentic manifest, and has tags in place of hashes.
    pub is_manifest: bool,
}

pub(super) struct ListTally {
    pub list: UsedList,
    /// The items that it names.
    pub found: Vec<ItemIndex>,
    pub passed_over: u64,
    pub is_signed: bool,
    /// Its hashes that only a length names. They join those of `list` once the files have decided.
    pub guesses: Vec<ListedHash>,
    pub has_text_marks: bool,
}

#[derive(Default)]
pub(in crate::ops) struct Tally {
    pub(super) used_lists: Vec<ListTally>,
    judgements: PerItem<Judgement>,
    /// Each with a tagged name that is spelled much like it, if there is one.
    pub missing: BTreeMap<RecordedPathBuf, Option<Vec<u8>>>,
    unreachable: BTreeMap<RecordedPathBuf, String>,
    pub added: BTreeSet<RecordedPathBuf>,
    gone_nearby: BTreeSet<RecordedPathBuf>,
    pub not_entered: BTreeSet<RecordedPathBuf>,
    /// A listed path lies in a directory that the walk could not list.
    has_hidden: bool,
    /// The items that only the ending of a listed path leads to.
    pub(super) by_ending: BTreeSet<ItemIndex>,
    /// The items that are lists themselves.
    pub(super) lists: BTreeSet<ItemIndex>,
}

impl ListTally {
    fn into_list(mut self) -> UsedList {
        self.list.hashes.extend(self.guesses.iter().map(ListedHash::likeliest));
        self.list.hashes.sort_unstable();
        self.list.hashes.dedup();
        self.list
    }
}

impl Tally {
    pub(super) fn new(listing: &Listing) -> Self {
        Self { judgements: listing.per_item(Judgement::Irrelevant), ..Self::default() }
    }

    pub fn judgement(&self, index: ItemIndex) -> Judgement {
        self.judgements[index]
    }

    pub fn is_a_list(&self, index: ItemIndex) -> bool {
        self.lists.contains(&index)
    }

    pub(super) fn note_untagged(&mut self, untagged: Untagged) {
        match untagged {
            Untagged::PassedOver | Untagged::TheList => {}
            Untagged::Behind(path) => _ = self.not_entered.insert(*path),
            Untagged::GoneNearby(path) => _ = self.gone_nearby.insert(*path),
            Untagged::Missing(path, like) => _ = self.missing.insert(*path, like),
            Untagged::Unreadable(path, cause) => _ = self.unreachable.insert(*path, cause),
            Untagged::Hidden => self.has_hidden = true,
        }
    }

    /// A link is judged twice, on its own and with its target, in either order. Returns false if the earlier
    /// judgement stands.
    pub fn note_judgement(&mut self, index: ItemIndex, judgement: Judgement) -> bool {
        let is_news = !matches!(
            (self.judgements[index], judgement),
            (Judgement::Changed | Judgement::Gone, _) | (Judgement::Vouched, Judgement::Link)
        );
        if is_news {
            self.judgements[index] = judgement;
        }
        is_news
    }

    /// Fails if the files have decided for XXH128. Anyone can make a file whose XXH128 is the MD5 of another.
    pub fn refuse_forgeable_guess(&self) -> Result<()> {
        let is_forgeable =
            |used: &&ListTally| used.guesses.iter().any(|guess| guess.candidates() == [SumKind::Xxh128]);
        let Some(used) = self.used_lists.iter().find(is_forgeable) else { return Ok(()) };
        let message = "the files fit it as xxh128, but if it is of md5 they are forged";
        Err(Error::usage(message).about_file(&used.list.path).with_hint(Hint::NameTheHash))
    }

    /// Reports what no read could show, and returns whether the lists allow a manifest.
    ///
    /// All items have been judged by now, except those that could not be read.
    pub fn conclude(mut self, listing: &Listing, summary: &mut Summary, to: Report) -> Result<bool> {
        self.refuse_forgeable_guess()?;
        let judgements = &self.judgements;
        let judged = |wanted| listing.indices().filter(move |&index| judgements[index] == wanted);
        self.missing.extend(judged(Judgement::Gone).map(|index| (listing.get(index).path, None)));
        for (path, cause) in &self.unreachable {
            summary.report(to, Finding { error: Some(cause), ..Finding::new(path, Verdict::Unreadable) })?;
        }
        for path in self.missing.keys() {
            summary.report(to, Finding::new(path, Verdict::Missing))?;
        }
        for path in &self.added {
            summary.report(to, Finding::new(path, Verdict::Added))?;
        }

        summary.warnings.extend(first_and_count(&self.not_entered).map(Warning::listed_not_entered));
        let links = judged(Judgement::Link).map(|index| listing.get(index).path);
        summary.warnings.extend(first_and_count(links).map(Warning::link_not_vouched));
        summary.warnings.extend(first_and_count(&self.gone_nearby).map(Warning::listed_gone_outside));
        let by_ending = self.by_ending.iter().map(|&index| listing.get(index).path);
        summary.warnings.extend(first_and_count(by_ending).map(Warning::listed_elsewhere));
        summary.warnings.extend(self.spelling_warnings().take(MAX_SPELLING_WARNINGS));
        self.used_lists.iter().for_each(|used| self.remark_on(used, summary));

        let unvouched = listing
            .indices()
            .filter(|&index| matches!(judgements[index], Judgement::Unlisted | Judgement::Link));
        let unvouched_paths: Vec<_> =
            unvouched.map(|index| listing.get(index).path.as_bytes().to_vec()).collect();
        let mut listed_items = self.used_lists.iter().flat_map(|used| &used.found);
        let all_hold =
            listed_items.all(|&index| matches!(self.judgements[index], Judgement::Vouched | Judgement::Link));
        summary.vouching = Some(Vouching {
            vouched: judged(Judgement::Vouched).count() as u64,
            unvouched: unvouched_paths.len() as u64,
            unvouched_paths,
            passed_over: self.used_lists.iter().map(|used| used.passed_over).sum(),
            lists: self.used_lists.into_iter().map(ListTally::into_list).collect(),
        });
        let all_are_there = self.missing.is_empty() && self.unreachable.is_empty();
        Ok(all_hold && all_are_there && self.added.is_empty() && !self.has_hidden)
    }

    /// Why a missing file may be there after all.
    fn spelling_warnings(&self) -> impl Iterator<Item = Warning> {
        self.missing.iter().filter_map(|(path, like)| match (like, str::from_utf8(path.as_bytes())) {
            (Some(like), _) => Some(Warning::listed_spelling(path, escape(like))),
            (_, Err(_)) => Some(Warning::listed_not_utf8(path)),
            (_, Ok(text)) if text.contains(char::REPLACEMENT_CHARACTER) => {
                Some(Warning::listed_replacement(path))
            }
            _ => None,
        })
    }

    fn remark_on(&self, used: &ListTally, summary: &mut Summary) {
        let name = shown(&used.list.path);
        let has = |wanted| used.found.iter().any(|&index| self.judgements[index] == wanted);
        if used.is_signed {
            summary.warnings.push(Warning::signature_not_checked(&name));
        }
        if used.has_text_marks && has(Judgement::Changed) {
            summary.warnings.push(Warning::list_in_text_mode(&name));
        }
        for candidates in used.guesses.iter().map(|guess| guess.candidates()) {
            if candidates.len() < 2 || !has(Judgement::Changed) || has(Judgement::Vouched) {
                continue;
            }
            let hashes = Vec::from_iter(candidates.iter().map(SumKind::to_string)).join(", ");
            summary.warnings.push(Warning::no_file_fits(&name, hashes));
            if !summary.hints.contains(&Hint::NameTheHash) {
                summary.hints.push(Hint::NameTheHash);
            }
        }
    }
}
