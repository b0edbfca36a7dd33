//! Which bytes of a manifest's files its groups protect.
//!
//! A group is *current* if it is whole, has the right share, and has only members that the manifest has and no
//! later current group does. Only those count. Any other is *stale*, and is kept while it has bytes that none
//! of them has: those of a file that had rotted when its neighbours were encoded anew.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use super::Share;
use super::group::{Group, Member, ShortTag, inverted, shorten};
use crate::manifest::{Entry, EntryIndex, Kind, List};
use crate::run::Amount;

/// How far a manifest's files have parity.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Protection {
    /// Where the parity is.
    pub directory: PathBuf,
    /// The share that was asked for.
    pub share: Share,
    /// The files that have it. Empty files need none, and are not counted.
    pub protected: Amount,
    /// The files that lack it, wholly or in part.
    pub unprotected: Amount,
}

/// The entries that parity is for, by their tags.
pub(super) struct Files<'a> {
    pub list: &'a List,
    by_tag: Vec<(ShortTag, EntryIndex)>,
}

impl<'a> Files<'a> {
    pub fn of(list: &'a List) -> Self {
        let mut files = Self { list, by_tag: Vec::new() };
        files.by_tag = files.all().map(|entry| (shorten(&entry.unique_tag()), entry.index)).collect();
        files.by_tag.sort_unstable();
        files
    }

    /// In order. Nothing is written through a link, so a file behind one could not be restored.
    pub fn all(&self) -> impl Iterator<Item = Entry<'a>> + use<'a> {
        self.list
            .entries()
            .filter(|entry| entry.kind() == Kind::File && !entry.is_followed() && entry.size() > 0)
    }

    pub fn entry_of(&self, member: &Member) -> Option<Entry<'a>> {
        let find = |tag| self.with_tag(tag).filter(|entry| entry.size() == member.file_size);
        find(member.tag).or_else(|| find(member.former_tag))
    }

    /// The member's entry, or else the one that edits have made of it.
    pub fn place_of(&self, member: &Member) -> Option<Entry<'a>> {
        let find = |tag| self.with_tag(inverted(tag));
        self.entry_of(member).or_else(|| find(member.tag)).or_else(|| find(member.former_tag))
    }

    /// The file that a group's parity is checked with.
    pub fn first_of(&self, group: &Group) -> Option<Entry<'a>> {
        let first =
            |find: fn(&Self, &Member) -> _| group.members.iter().find_map(|member| find(self, member));
        first(Self::entry_of).or_else(|| first(Self::place_of))
    }

    fn with_tag(&self, tag: ShortTag) -> Option<Entry<'a>> {
        let position = self.by_tag.binary_search_by_key(&tag, |&(tag, _)| tag).ok()?;
        Some(self.list.get(self.by_tag[position].1))
    }
}

/// Stretches of files that do not overlap: the end of each, by its entry and its start.
#[derive(Default)]
pub(super) struct Stretches(BTreeMap<(EntryIndex, u64), u64>);

impl Stretches {
    /// Adds a stretch, unless it overlaps another. Returns whether it did.
    pub fn add(&mut self, entry: Entry, range: &Range<u64>) -> bool {
        let is_free = self.gaps(entry, range).first() == Some(range);
        is_free && self.0.insert((entry.index, range.start), range.end).is_none()
    }

    /// The parts of `range` that no stretch has.
    pub fn gaps(&self, entry: Entry, range: &Range<u64>) -> Vec<Range<u64>> {
        let (mut gaps, mut end) = (Vec::new(), range.end);
        let before = self.0.range((entry.index, 0)..(entry.index, range.end)).rev();
        for (&(_, start), &covered) in before.take_while(|(_, covered)| **covered > range.start) {
            gaps.push(covered..end);
            end = start;
        }
        gaps.push(range.start..end);
        gaps.into_iter().rev().filter(|gap| !gap.is_empty()).collect()
    }
}

pub(super) struct Coverage<'a> {
    pub files: &'a Files<'a>,
    pub covered: Stretches,
    /// The largest first.
    pub current: Vec<&'a Group>,
    pub stale: Vec<&'a Group>,
}

impl<'a> Coverage<'a> {
    pub fn new(files: &'a Files<'a>, groups: &'a [Group], share: Share) -> Self {
        let mut coverage =
            Self { files, covered: Stretches::default(), current: Vec::new(), stale: Vec::new() };
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|group| Reverse(group.id));
        for group in groups {
            let is_new = |member: &Member| {
                let gaps = files.entry_of(member).map(|entry| coverage.covered.gaps(entry, &member.range));
                gaps.is_some_and(|gaps| gaps.first() == Some(&member.range))
            };
            if group.share == share && !group.is_damaged && group.members.iter().all(is_new) {
                coverage
                    .live_members(group)
                    .for_each(|(entry, member)| _ = coverage.covered.add(entry, &member.range));
                coverage.current.push(group);
            } else {
                coverage.stale.push(group);
            }
        }
        coverage.current.sort_by_key(|group| Reverse(group.layout.bytes));
        coverage
    }

    /// The members that the manifest has.
    pub fn live_members(&self, group: &'a Group) -> impl Iterator<Item = (Entry<'a>, &'a Member)> + use<'a> {
        let files = self.files;
        group.members.iter().filter_map(move |member| Some((files.entry_of(member)?, member)))
    }

    /// Makes the smallest current group stale, if it `is_wanted`, so that it is encoded anew with others.
    pub fn give_up_smallest(&mut self, is_wanted: impl FnOnce(&Group) -> bool) -> Option<&'a Group> {
        let group = self.current.pop_if(|group| is_wanted(group))?;
        self.live_members(group)
            .for_each(|(entry, member)| _ = self.covered.0.remove(&(entry.index, member.range.start)));
        self.stale.push(group);
        Some(group)
    }

    /// Takes what the stale groups have for covered too.
    pub fn count_stale_groups(&mut self) {
        for group in std::mem::take(&mut self.stale) {
            for (entry, member) in self.live_members(group) {
                self.covered
                    .gaps(entry, &member.range)
                    .iter()
                    .for_each(|gap| _ = self.covered.add(entry, gap));
            }
        }
    }

    pub fn is_needed(&self, stale: &'a Group) -> bool {
        self.live_members(stale).any(|(entry, member)| !self.covered.gaps(entry, &member.range).is_empty())
    }

    pub fn lacks(&self, entry: Entry) -> bool {
        !self.covered.gaps(entry, &(0..entry.size())).is_empty()
    }

    pub fn protection(&self, directory: PathBuf, share: Share) -> Protection {
        let total = |lacks| {
            self.files.all().filter(|&it| self.lacks(it) == lacks).map(|it| Amount::file(it.size())).sum()
        };
        Protection { directory, share, protected: total(false), unprotected: total(true) }
    }
}
