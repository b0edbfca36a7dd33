//! The first and the last step of a check, for `verify`, `scrub`, `repair` and `retag`.

use super::advice::absence::Absence;
use super::advice::manifest_copies;
use super::{Report, Session, Summary};
use crate::compare::{Comparison, Selected, Unrecorded};
use crate::error::Result;
use crate::manifest::{Entry, Kind, RecordedPath};
use crate::warning::Warning;

impl Session<'_> {
    /// The entries to check, and the named paths that are additions. A named path that is neither is an error.
    pub fn select_to_check(&self, summary: &mut Summary) -> Result<Selected<'_>> {
        let (baseline, selection, mut cursor) = (self.baseline, self.select(), self.tree.cursor());
        let is_in_shard = |path: &RecordedPath| self.goal.shard.is_none_or(|shard| shard.contains(path));
        let reports_added = !self.goal.ignores_added && baseline.authentic().is_some();
        let mut selected = Selected { entries: selection.entries, additions: Vec::new() };
        // A directory that is named is checked whole, even if no `d` entry lists it.
        let is_mount = |path: &&RecordedPath| {
            baseline.list().find(path).is_some_and(|entry| entry.kind() == Kind::Mount)
        };
        let mut unlisted: Vec<_> = self.paths().iter().filter(is_mount).collect();
        for Unrecorded { path, has_entries_below } in selection.unrecorded {
            let cause = match cursor.as_added(path) {
                Ok(Some((directory, root))) if reports_added => {
                    selected.additions.extend(is_in_shard(&directory.path()).then_some(root));
                    continue;
                }
                Ok(_) if has_entries_below => {
                    unlisted.push(path);
                    continue;
                }
                // Paths come in order, so a directory above this one has been met.
                Ok(_) if reports_added && unlisted.iter().any(|top| cursor.is_reached_from(top, path)) => {
                    continue;
                }
                Ok(_) => "the manifest has nothing at or under this path".to_owned(),
                Err(fault) => fault.to_string(),
            };
            summary.errors.push(format!("{path}: nothing was checked: {cause}"));
        }
        for directory in unlisted.into_iter().filter(|path| reports_added && is_in_shard(path)) {
            match cursor.additions_in(directory) {
                Ok(additions) => selected.additions.extend(additions),
                Err(fault) => summary.cannot_list(directory, &fault),
            }
        }
        self.narrow(&mut selected, summary)?;
        let is_checked = |entry: Entry| {
            baseline.vouches_for(entry) && (self.goal.shard.is_none() || is_in_shard(&entry.path()))
        };
        selected.entries.retain(|&index| is_checked(baseline.list().get(index)));
        summary.lead_with(self.hint.clone());
        summary.entries = selected.entries.len() as u64;
        let entries = selected.entries.iter().map(|&index| baseline.list().get(index));
        let links: Vec<_> = entries.filter(|entry| entry.kind() == Kind::Link).collect();
        summary.links_out = Some(self.tree.count_links_out(links.len(), &|at| links[at].path())?);
        Ok(selected)
    }

    /// Reports the findings that come last, and all else that there is to say.
    pub fn conclude_check(
        &self,
        comparison: &Comparison,
        summary: &mut Summary,
        report: Report,
    ) -> Result<()> {
        comparison.findings(|_, finding| summary.report(report, finding))?;
        if let Some(manifest) = self.baseline.authentic() {
            let origin = &self.files.manifest;
            summary.has_parity = origin.has_parity(manifest.header());
            if let Some(absence) = Absence::find(manifest, &self.tree, comparison, |_| false) {
                summary.warnings.push(Warning::absent_tree(&absence));
                summary.hints.extend(absence.hint(self));
            }
            if self.goal.reads_content {
                summary.hints.extend(manifest_copies::hints(manifest, origin, &self.tree, comparison));
            }
        }
        summary.warnings.extend(self.tree.filter.excused.warnings());
        summary.errors.extend(self.named_links.errors(&self.tree));
        summary.errors.extend(self.idle_patterns());
        if comparison.excused_everything {
            summary.errors.push("nothing was checked: every selected file is missing".into());
        }
        for (path, fault) in comparison.listing.unlisted_directories() {
            summary.cannot_list(path, fault);
        }
        self.summarize(comparison, summary);
        Ok(())
    }
}
