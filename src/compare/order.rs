//! The one order of findings.
//!
//! First come the entries that are still at their paths, then those that are missing or moved, then
//! the additions. Each group is in the order of the manifest.

use super::change::fields_of;
use super::{Addition, Comparison, Difference, Finding, Verdict};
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

    /// Whether nothing that is found later can be reported before this.
    pub(super) fn comes_first(&self) -> bool {
        self.group() == Group::InPlace
    }
}

impl Comparison<'_> {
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
            let path = self.listing.get(index).path;
            let record = self.additions.seen(index);
            let mut report_added = || {
                let found = record.map(|record| fields_of(&record, self.list.columns())).unwrap_or_default();
                report(
                    Subject::Addition(index),
                    Finding { found: &found, ..Finding::new(&path, Verdict::Added) },
                )
            };
            match &self.additions[index] {
                Addition::New { .. } | Addition::Unread => report_added()?,
                Addition::Unreadable => {
                    let error = Some(&*self.additions.causes[&index]);
                    report(
                        Subject::Addition(index),
                        Finding { error, ..Finding::new(&path, Verdict::Unreadable) },
                    )?
                }
                Addition::Arrived { from, has_other_metadata } => {
                    if matches!(self.difference(*from), Some(Difference::Followed(_))) {
                        report_added()?;
                    }
                    if let Some(record) = record.filter(|_| *has_other_metadata) {
                        let changes = &self.rule.changes(&self.moved(*from, index), &record);
                        report(
                            Subject::MovedMetadata(index),
                            Finding { changes, ..Finding::new(&path, Verdict::Metadata) },
                        )?;
                    }
                }
                Addition::Recorded => {}
            }
        }
        Ok(())
    }

    /// Reports one entry, which is intact if it has no `difference`.
    pub(super) fn report_entry(
        &self,
        index: EntryIndex,
        difference: Option<&Difference>,
        report: impl FnOnce(Finding) -> Result<()>,
    ) -> Result<()> {
        let new_path;
        let path = self.list.get(index).path();
        let mut finding = Finding::new(&path, difference.map_or(Verdict::Ok, Difference::verdict));
        let new = difference.and_then(|difference| self.found_for(index, difference));
        let old = || {
            difference
                .and_then(Difference::destination)
                .map_or_else(|| self.list.get(index).record(), |to| self.moved(index, to))
        };
        let (changes, found);
        changes = new.map(|new| self.rule.changes(&old(), &new)).unwrap_or_default();
        finding.changes = &changes;
        match difference {
            Some(Difference::Moved(item) | Difference::Displaced { to: item, .. }) => {
                new_path = self.listing.get(*item).path;
                finding.moved_to = Some(new_path.as_bytes());
            }
            Some(Difference::Followed(_)) => finding.seems_moved = true,
            Some(Difference::UnreadMetadata(_)) => finding.content_unchecked = true,
            Some(Difference::NowReadable(record)) => {
                found = fields_of(record, self.list.columns());
                finding.found = &found;
            }
            Some(Difference::Unreadable(cause)) => finding.error = Some(cause),
            Some(Difference::NeverRead) => finding.error = Some("it could not be read when it was tagged"),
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
