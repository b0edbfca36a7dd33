//! Compares a manifest with entries that come from no directory: a second list, such as another manifest's.
//!
//! Both lists are in order, so one pass over the two is enough. No move can be found: a tag covers its
//! path, and only a file's content can be tried under another.

use super::change::fields_of;
use super::{Check, Comparison, Difference, Finding, MetadataRule, Verdict};
use crate::error::Result;
use crate::manifest::{Entry, EntryIndex, Excludes, Kind, List, Record, RecordedPathBuf};
use crate::run::Pool;

const UNREAD_IN_NEW: &str = "it could not be read when the new manifest was made";

pub(crate) struct ListComparer<'a> {
    pub old: &'a List,
    pub new: &'a List,
    /// Whether links in directories were followed for `new`.
    pub follows_links: bool,
    /// Whether equal attributes have equal tags in both.
    pub compares_attributes: bool,
    /// With `reads_content`, equal tags mean equal content.
    pub check: Check,
    /// The additions that are not reported.
    pub excused: &'a Excludes,
    pub pool: &'a Pool,
}

/// What two manifests show, beside their findings.
pub(crate) struct ListComparison<'a> {
    pub comparison: Comparison<'a>,
    /// How many entries of equal size may or may not have equal content.
    pub uncompared: u64,
}

/// How an old entry compares.
#[derive(Default)]
struct Outcome {
    difference: Option<Difference>,
    is_uncompared: bool,
}

impl From<Difference> for Outcome {
    fn from(difference: Difference) -> Self {
        Self { difference: Some(difference), is_uncompared: false }
    }
}

/// The top of the latest subtree of some sort, such as an unreadable one, that the pass has entered.
#[derive(Default)]
struct Subtree(Option<RecordedPathBuf>);

impl Subtree {
    fn holds(&self, entry: Entry) -> bool {
        self.0.as_ref().is_some_and(|top| entry.path().ancestors().any(|above| above == &**top))
    }

    fn meet(&mut self, entry: Entry) {
        if !self.holds(entry) {
            self.0 = Some(entry.path());
        }
    }
}

impl<'a> ListComparer<'a> {
    /// Gives all findings to `report`, in [their order](super::order).
    pub fn compare(&self, mut report: impl FnMut(Finding) -> Result<()>) -> Result<ListComparison<'a>> {
        let (mut comparison, mut uncompared) = (Comparison::new(self.old, None, self.rule()), 0);
        // A check does not look into what has become a directory, and a tag cannot into what it cannot list.
        let (mut replaced, mut unread, mut added) = (Subtree::default(), Subtree::default(), Vec::new());
        let mut excused = Subtree::default();
        for (old, new) in self.pairs() {
            self.pool.fail_if_cancelled()?;
            new.filter(|new| new.kind() == Kind::Unreadable).into_iter().for_each(|new| unread.meet(new));
            let Some(old) = old else {
                new.filter(|&new| self.is_excused(new)).into_iter().for_each(|new| excused.meet(new));
                let new = new.filter(|&new| !self.is_excused(new) && !excused.holds(new));
                added.extend(
                    new.filter(|&new| !self.check.ignores_added && !replaced.holds(new)).map(|new| new.index),
                );
                continue;
            };
            let Outcome { difference, is_uncompared } = match new {
                _ if old.kind() == Kind::Unreadable => Difference::NeverRead.into(),
                Some(new) => self.compare_entries(old, new),
                None if unread.holds(old) => Difference::Unreadable(Box::new(UNREAD_IN_NEW.into())).into(),
                None => Difference::Missing.into(),
            };
            uncompared += u64::from(is_uncompared);
            comparison.count_coarse_mtime(old.index, difference.as_ref());
            if matches!(difference, Some(Difference::Changed(_) | Difference::NeverRead))
                && !old.kind().is_directory()
            {
                replaced.meet(old);
            }
            match difference {
                Some(difference) if !difference.comes_first() => {
                    comparison.differences.push((old.index, difference))
                }
                None if is_uncompared => {}
                None if !self.check.reports_intact => comparison.intact += 1,
                difference => comparison.report_entry(old.index, difference.as_ref(), &mut report)?,
            }
        }
        if self.check.ignores_missing {
            let all: Vec<_> = comparison.list.entries().map(|entry| entry.index).collect();
            comparison.excused_everything = comparison.is_all_missing(&all);
            comparison.differences.clear();
        }
        comparison.findings(|_, finding| report(finding))?;
        let report_added = |index: EntryIndex| {
            let entry = self.new.get(index);
            let found = &fields_of(&entry.record(), self.new.columns());
            report(Finding { found, ..Finding::new(&entry.path(), Verdict::Added) })
        };
        added.into_iter().try_for_each(report_added)?;
        Ok(ListComparison { comparison, uncompared })
    }

    fn is_excused(&self, added: Entry) -> bool {
        !self.excused.is_empty()
            && self.excused.at_path(&added.path()).excludes(added.kind().is_directory())
            && added.parent().is_some()
    }

    fn rule(&self) -> MetadataRule {
        MetadataRule { mtimes: self.check.mtimes, is_ignored: self.check.ignores_metadata }
    }

    /// The old and the new entry of each path that has either, in order.
    fn pairs(&self) -> impl Iterator<Item = (Option<Entry<'a>>, Option<Entry<'a>>)> {
        let (mut old, mut new) = (self.old.entries().peekable(), self.new.entries().peekable());
        std::iter::from_fn(move || {
            let order = old.peek().zip(new.peek()).map(|(old, new)| old.path().cmp(&new.path()));
            let old = old.next_if(|_| order.is_none_or(|order| order.is_le()));
            let new = new.next_if(|_| order.is_none_or(|order| order.is_ge()));
            old.or(new).map(|_| (old, new))
        })
    }

    fn compare_entries(&self, old: Entry, new: Entry) -> Outcome {
        let (old, mut new) = (old.record(), new.record());
        if self.check.reads_content && old == new {
            return Outcome::default();
        }
        if !self.compares_attributes {
            new.metadata.attributes =
                new.metadata.attributes.comparable_without_keys(&old.metadata.attributes);
        }
        // An entry that was followed also holds for its target in the link's place, but not the other way.
        let has_become_link = new.followed && !old.followed;
        match (old.kind, new.kind) {
            (_, Kind::Unreadable) => Difference::Unreadable(Box::new(UNREAD_IN_NEW.into())).into(),
            (_, Kind::Link) if old.followed && self.follows_links => Difference::TargetMissing(None).into(),
            _ if has_become_link => Difference::Changed(Some(Box::new(new))).into(),
            // A file may stand in for a stream, whatever its metadata. But a tag covers its kind.
            (Kind::Stream, Kind::File) => {
                self.compare_records(&old, Record { metadata: old.metadata, ..new }, false)
            }
            (Kind::Mount, Kind::Directory) => self.compare_records(&old, new, true),
            (was, is) if was == is => self.compare_records(&old, new, self.check.reads_content),
            _ => Difference::Changed(Some(Box::new(new))).into(),
        }
    }

    fn compare_records(&self, old: &Record, new: Record, compares_tags: bool) -> Outcome {
        let mtimes = self.check.mtimes;
        if old.size != new.size || compares_tags && old.tag != new.tag {
            return mtimes
                .other_content(self.old, old, new.size, new.metadata.time(), Some(Box::new(new)))
                .into();
        }
        let differs = self.rule().differs(&old.metadata, &new.metadata);
        let is_uncompared = !compares_tags && old.size > 0;
        let difference = if is_uncompared { Difference::UnreadMetadata } else { Difference::Metadata };
        Outcome { difference: differs.then(|| difference(Box::new(new))), is_uncompared }
    }
}
