//! What an update should tell beside its findings.

use super::Accept;
use super::plan::Plan;
use crate::compare::{Comparison, Difference};
use crate::manifest::{Entry, Kind};
use crate::ops::shared::{Summary, first_and_count};
use crate::warning::Warning;

pub(super) fn add(summary: &mut Summary, comparison: &Comparison, plan: &Plan, accept: Accept) {
    let mut unexplained = Vec::new();
    for (index, difference) in &comparison.differences {
        let entry = comparison.list.get(*index);
        match difference {
            Difference::IsTheManifest => summary.warnings.push(Warning::manifest_left_out(entry.path())),
            _ if plan.accepts(entry) && may_be_rot(entry, difference) => unexplained.push(entry),
            _ => {}
        }
    }
    summary
        .warnings
        .extend(first_and_count(unexplained.into_iter().map(Entry::path)).map(Warning::may_be_rot));
    if accept.added {
        summary.warn_not_entered(&comparison.listing);
    }
}

/// Whether a file has other content of the same size, and no mtime that could show a write.
fn may_be_rot(entry: Entry, difference: &Difference) -> bool {
    let old = entry.record();
    let has_same_size = match difference {
        Difference::Changed(Some(new)) => (new.kind, new.size) == (old.kind, old.size) && new.tag != old.tag,
        Difference::Displaced { .. } => true,
        _ => false,
    };
    has_same_size && old.kind == Kind::File && old.metadata.time().is_none()
}
