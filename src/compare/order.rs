//! The one order of findings.
//!
//! First come the entries that are still at their paths, then those that are missing or moved, then
//! the additions. Each group is in the order of the manifest.

use super::{Addition, Comparison, Difference, Finding, Verdict};
use crate::error::Result;
use crate::manifest::EntryIndex;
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
            let mut report = |subject, verdict, error| {
                report(subject, Finding { error, ..Finding::new(&self.listing.get(index).path, verdict) })
            };
            match &self.additions[index] {
                Addition::New(_) => report(Subject::Addition(index), Verdict::Added, None)?,
                Addition::Unreadable(cause) => {
                    report(Subject::Addition(index), Verdict::Unreadable, Some(cause))?
                }
                Addition::Arrived { from, has_other_metadata, .. } => {
                    if matches!(self.difference(*from), Some(Difference::Followed(_))) {
                        report(Subject::Addition(index), Verdict::Added, None)?;
                    }
                    if *has_other_metadata {
                        report(Subject::MovedMetadata(index), Verdict::Metadata, None)?;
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
        match difference {
            Some(Difference::Moved(item) | Difference::Displaced { to: item, .. }) => {
                new_path = self.listing.get(*item).path;
                finding.moved_to = Some(new_path.as_bytes());
            }
            Some(Difference::Unreadable(cause)) => finding.error = Some(cause),
            Some(Difference::NeverRead) => finding.error = Some("it could not be read when it was tagged"),
            _ => {}
        }
        report(finding)
    }
}
