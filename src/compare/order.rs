//! The one order of findings.
//!
//! First come the entries that are still at their paths, then those that are missing or moved, then
//! the additions. Each group is in the order of the manifest.

use super::change::fields_of;
use super::{Addition, Comparison, Difference, Finding, Goal, Verdict};
use crate::error::Result;
use crate::manifest::{EntryIndex, Record};
use crate::tree::ItemIndex;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Group {
    InPlace,
    Gone,
    Added,
}

/// What a finding is about.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Entry(EntryIndex),
    Addition(ItemIndex),
    /// The metadata of something that has moved, which is not what was recorded at its old path.
    MovedMetadata(ItemIndex),
}

impl Difference {
    fn group(&self) -> Group {
        match self {
            _ if self.is_gone() => Group::Gone,
            Self::NowReadable(_) => Group::Added,
            _ => Group::InPlace,
        }
    }
}

impl Goal {
    /// Whether an entry with this outcome is reported at once: a check does that where nothing later can come first.
    pub(super) fn reports_early(&self, difference: Option<&Difference>) -> bool {
        !self.is_update && difference.map_or(self.reports_intact, |it| it.group() == Group::InPlace)
    }
}

impl Comparison<'_> {
    /// Takes the outcome for an entry. It goes to `report` if it `is_early`, and is otherwise kept or counted.
    pub(super) fn add(
        &mut self,
        index: EntryIndex,
        difference: Option<Difference>,
        is_early: bool,
        report: impl FnOnce(Finding) -> Result<()>,
    ) -> Result<()> {
        if let Some(Difference::Metadata(new) | Difference::UnreadMetadata(new)) = &difference
            && let Some(window) =
                self.rule.mtimes.window_for(&self.list.get(index).record().metadata, &new.metadata)
        {
            self.coarse_mtimes.count += 1;
            self.coarse_mtimes.window = self.coarse_mtimes.window.max(window);
        }
        match difference {
            _ if is_early => self.report_entry(index, difference.as_ref(), report)?,
            Some(difference) => self.differences.push((index, difference)),
            None => self.intact += 1,
        }
        Ok(())
    }

    /// Calls `report` for each finding, in order.
    pub fn findings(&self, mut report: impl FnMut(Subject, Finding) -> Result<()>) -> Result<()> {
        for group in [Group::InPlace, Group::Gone, Group::Added] {
            for (index, difference) in self.differences.iter().filter(|(_, found)| found.group() == group) {
                self.report_entry(*index, Some(difference), |finding| {
                    report(Subject::Entry(*index), finding)
                })?;
            }
        }
        for index in self.listing.indices() {
            let (path, record) = (self.listing.get(index).path, self.additions.seen(index));
            let finding = |verdict| Finding::new(&path, verdict);
            let is_added = match self.additions[index] {
                Addition::New { .. } | Addition::Unread => true,
                Addition::Arrived { from, .. } => {
                    matches!(self.difference(from), Some(Difference::Followed(_)))
                }
                Addition::Unreadable | Addition::Recorded => false,
            };
            if is_added {
                let found = &record.map(|record| fields_of(&record, self.list.columns())).unwrap_or_default();
                report(Subject::Addition(index), Finding { found, ..finding(Verdict::Added) })?;
            }
            match (self.additions[index], record) {
                (Addition::Unreadable, _) => {
                    let error = Some(&*self.additions.causes[&index]);
                    report(Subject::Addition(index), Finding { error, ..finding(Verdict::Unreadable) })?;
                }
                (Addition::Arrived { from, has_other_metadata: true }, Some(record)) => {
                    let changes = &self.rule.changes(&self.moved(from, index), &record);
                    report(Subject::MovedMetadata(index), Finding { changes, ..finding(Verdict::Metadata) })?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Reports one entry, which is intact if it has no `difference`.
    fn report_entry(
        &self,
        index: EntryIndex,
        difference: Option<&Difference>,
        report: impl FnOnce(Finding) -> Result<()>,
    ) -> Result<()> {
        let path = self.list.get(index).path();
        let Some(difference) = difference else { return report(Finding::new(&path, Verdict::Ok)) };
        let old = || {
            difference.destination().map_or_else(|| self.list.get(index).record(), |to| self.moved(index, to))
        };
        let changes =
            &self.found_for(index, difference).map_or(Vec::new(), |new| self.rule.changes(&old(), &new));
        let (new_path, found);
        let mut finding = Finding { changes, ..Finding::new(&path, difference.verdict()) };
        match difference {
            Difference::Moved(item) | Difference::Displaced { to: item, .. } => {
                new_path = self.listing.get(*item).path;
                finding.moved_to = Some(new_path.as_bytes());
            }
            Difference::Followed(_) => finding.seems_moved = true,
            Difference::UnreadMetadata(_) => finding.content_unchecked = true,
            Difference::NowReadable(record) => {
                found = fields_of(record, self.list.columns());
                finding.found = &found;
            }
            Difference::Unreadable(cause) => finding.error = Some(cause),
            Difference::NeverRead => finding.error = Some("it could not be read when it was tagged"),
            _ => {}
        }
        report(finding)
    }

    /// What an entry has become, as far as that was seen.
    fn found_for(&self, index: EntryIndex, difference: &Difference) -> Option<Record> {
        match *difference {
            Difference::Moved(to) | Difference::Displaced { to, .. } => self.additions.record(to),
            Difference::Changed(_)
            | Difference::Corrupt(_)
            | Difference::Metadata(_)
            | Difference::UnreadMetadata(_)
            | Difference::Grown(_)
            | Difference::IsExcluded => {
                difference.new_record().or_else(|| self.unread.get(&index).map(|record| &**record)).copied()
            }
            _ => None,
        }
    }
}
