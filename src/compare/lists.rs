//! Compares a manifest with entries that come from no directory: a second list, such as another manifest's.
//!
//! Both lists are in order, so one pass over the two is enough. A tag covers its path, so a move can
//! be found only if the content of the new files is known.

use std::collections::HashMap;

use super::change::fields_of;
use super::moves::{has_content, pair};
use super::order::Subject;
use super::{Comparison, Difference, Finding, Goal, MetadataRule, Verdict};
use crate::error::Result;
use crate::manifest::{Entry, EntryIndex, Excludes, Kind, List, Record, RecordedPathBuf};
use crate::run::Pool;

pub(crate) struct ListComparer<'a> {
    pub old: &'a List,
    pub new: &'a List,
    /// Whether links in directories were followed for `new`.
    pub follows_links: bool,
    /// Whether equal attributes have equal tags in both.
    pub compares_attributes: bool,
    /// With `reads_content`, equal tags mean equal content.
    pub goal: Goal,
    /// The additions that are not reported.
    pub excused: &'a Excludes,
    pub pool: &'a Pool,
    pub in_place_of: Option<InPlaceOf<'a>>,
}

/// Gives the record that a new entry would have at the path of an old one.
type InPlaceOf<'a> = &'a dyn Fn(Entry, Entry) -> Record;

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
    pub fn compare(&self, mut report: impl FnMut(Finding) -> Result<()>) -> Result<Comparison<'a>> {
        let rule = MetadataRule { mtimes: self.goal.mtimes, is_ignored: self.goal.ignores_metadata };
        let mut comparison = Comparison::new(self.old, None, rule);
        // A check does not look into what has become a directory, and a tag cannot into what it cannot list.
        let (mut replaced, mut unread, mut added) = (Subtree::default(), Subtree::default(), Vec::new());
        let mut excused = Subtree::default();
        for (old, new) in self.pairs() {
            self.pool.fail_if_cancelled()?;
            if let Some(new) = new.filter(|new| new.kind() == Kind::Unreadable) {
                unread.meet(new);
            }
            let Some(old) = old else {
                match new {
                    Some(new) if self.is_excused(new) => excused.meet(new),
                    Some(new) if !excused.holds(new) && !replaced.holds(new) && !self.goal.ignores_added => {
                        added.push(new.index)
                    }
                    _ => {}
                }
                continue;
            };
            let (difference, is_uncompared) = match new {
                _ if old.kind() == Kind::Unreadable => (Some(Difference::NeverRead), false),
                Some(new) => self.compare_records(old.record(), new.record(), rule),
                None if unread.holds(old) => (Some(unread_in_new()), false),
                None => (Some(Difference::Missing), false),
            };
            comparison.uncompared += u64::from(is_uncompared);

            if matches!(difference, Some(Difference::Changed(_) | Difference::NeverRead))
                && !old.kind().is_directory()
            {
                replaced.meet(old);
            }
            if difference.is_some() || !is_uncompared {
                let is_early = self.goal.reports_early(difference.as_ref());
                comparison.add(old.index, difference, is_early, &mut report)?;
            }
        }
        if self.goal.ignores_missing {
            let all: Vec<_> = comparison.list.entries().map(|entry| entry.index).collect();
            comparison.excused_everything = comparison.is_all_missing(&all);
            comparison.differences.clear();
        }
        let moves = self.moves(&comparison, &added);
        comparison.findings(|subject, finding| match subject {
            Subject::Entry(from) if moves.contains_key(&from) => {
                let to = self.new.get(moves[&from].0).path();
                report(Finding { verdict: Verdict::Moved, moved_to: Some(to.as_bytes()), ..finding })
            }
            _ => report(finding),
        })?;
        let arrivals: HashMap<_, _> =
            moves.iter().map(|(&from, (to, record))| (to, (from, record))).collect();
        for entry in added.iter().map(|&index| self.new.get(index)) {
            let Some(&(from, new)) = arrivals.get(&entry.index) else {
                let found = &fields_of(&entry.record(), self.new.columns());
                report(Finding { found, ..Finding::new(&entry.path(), Verdict::Added) })?;
                continue;
            };
            let old = self.old.get(from).record();
            if rule.differs(&old.metadata, &new.metadata) {
                let changes = &rule.changes(&old, new);
                report(Finding { changes, ..Finding::new(&entry.path(), Verdict::Metadata) })?;
            }
        }
        Ok(comparison)
    }

    /// For each missing file whose tag one of the `added` fits: that one, and its record in the old place.
    fn moves(
        &self,
        comparison: &Comparison,
        added: &[EntryIndex],
    ) -> HashMap<EntryIndex, (EntryIndex, Record)> {
        let Some(in_place_of) = self.in_place_of else { return HashMap::new() };
        let lost = Vec::from_iter(comparison.missing().filter(|&it| has_content(it)).map(|it| it.index));
        let moved = |from: u32, to: u32| {
            let (old, new) = (self.old.get(lost[from as usize]), self.new.get(added[to as usize]));
            let record = in_place_of(new, old);
            (record.kind == old.kind() && record.tag == old.record().tag)
                .then_some((old.index, (new.index, record)))
        };
        let fits = |from, to| moved(from, to).is_some();
        let pairs = pair(&(self.old, &lost[..]), &(self.new, added), self.goal.mtimes, &fits);
        pairs.filter_map(|(from, to)| moved(from, to)).collect()
    }

    fn is_excused(&self, added: Entry) -> bool {
        !self.excused.is_empty()
            && self.excused.at_path(&added.path()).excludes(added.kind().is_directory())
            && added.parent().is_some()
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

    /// Also tells whether the contents are of one size, and could not be compared.
    fn compare_records(
        &self,
        old: Record,
        mut new: Record,
        rule: MetadataRule,
    ) -> (Option<Difference>, bool) {
        if self.goal.reads_content && old == new {
            return (None, false);
        }
        if !self.compares_attributes {
            new.metadata.attributes =
                new.metadata.attributes.comparable_without_keys(&old.metadata.attributes);
        }
        let differs = |difference| (Some(difference), false);
        let compares_tags = match (old.kind, new.kind) {
            (_, Kind::Unreadable) => return differs(unread_in_new()),
            (_, Kind::Link) if old.followed && self.follows_links => {
                return differs(Difference::TargetMissing(None));
            }
            // An entry that was followed also holds for its target in the link's place, but not the other way.
            _ if new.followed && !old.followed => return differs(Difference::Changed(Some(new.into()))),
            // A file may stand in for a stream, whatever its metadata. But a tag covers its kind.
            (Kind::Stream, Kind::File) => {
                new.metadata = old.metadata;
                false
            }
            (Kind::Mount, Kind::Directory) => true,
            (was, is) if was == is => self.goal.reads_content,
            _ => return differs(Difference::Changed(Some(new.into()))),
        };

        if old.size != new.size || compares_tags && old.tag != new.tag {
            let is_rot = rule.mtimes.is_rot(self.old, &old, new.size, new.metadata.time());
            let difference = if is_rot { Difference::Corrupt } else { Difference::Changed };
            return differs(difference(Some(new.into())));
        }
        let is_uncompared = !compares_tags && old.size > 0;
        let difference = if is_uncompared { Difference::UnreadMetadata } else { Difference::Metadata };
        (rule.differs(&old.metadata, &new.metadata).then(|| difference(new.into())), is_uncompared)
    }
}

fn unread_in_new() -> Difference {
    Difference::Unreadable(Box::new("it could not be read when the new manifest was made".into()))
}
