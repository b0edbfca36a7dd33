//! Checks parity along with its files.

use std::path::Path;

use super::Scrub;
use crate::compare::{Comparison, Finding, Verdict};
use crate::error::{Hint, Result};
use crate::manifest::{PerEntry, RecordedPathBuf};
use crate::ops::shared::{Report, Summary};
use crate::parity::Parity;
use crate::store::{Access, replace_file};
use crate::text::as_typed;

impl Scrub<'_> {
    /// Checks the parity that there is. Where an earlier scrub has found some, none is MISSING.
    pub(super) fn check_parity(
        &self,
        comparison: &Comparison,
        read: &PerEntry<bool>,
        summary: &mut Summary,
        report: Report,
    ) -> Result<()> {
        let origin = &self.session.files.manifest;
        let usual =
            origin.parity_directory(self.manifest.header()).filter(|_| self.parity_directory.is_none());
        let marker = || self.states.as_ref()?.parity_marker(self.manifest, usual.as_ref()?);
        match self.session.parity(self.manifest, self.parity_directory) {
            Ok(_) if origin.is_earlier_version() => {}
            Ok(Some(parity)) => {
                self.check_groups(parity, comparison, read, summary, report)?;
                if let Some(marker) = marker().filter(|marker| !marker.exists()) {
                    replace_file(&marker, Access::Mode(0o600), |_| Ok(()))?;
                }
            }
            Ok(None) => match &usual {
                Some(usual) if marker().is_some_and(|marker| marker.exists()) => {
                    tell(summary, report, usual, Verdict::Missing)?;
                    summary.hints.push(Hint::Protect);
                }
                _ => summary.warnings.extend(self.session.parity_of_another(self.manifest)),
            },
            Err(error) => summary.errors.push(error.to_string()),
        }
        Ok(())
    }

    /// A group's parity is read in the run that has `read` its first file, so it is due as often as the files are.
    /// Once it is found damaged, every run reads it.
    fn check_groups(
        &self,
        mut parity: Parity,
        comparison: &Comparison,
        read: &PerEntry<bool>,
        summary: &mut Summary,
        report: Report,
    ) -> Result<()> {
        let list = comparison.list;
        let damaged = parity.check(|entry| read[entry.index] || self.history.had_damaged_parity(entry))?;
        for (first, is_damaged) in parity.damage() {
            self.history.note_parity(list.get(first), is_damaged).inspect(|record| self.journal.add(record));
        }
        for file in &damaged {
            tell(summary, report, file, if file.exists() { Verdict::Corrupt } else { Verdict::Missing })?;
        }
        // A group that is gone altogether shows only in the sound files that it leaves without parity.
        let is_sound =
            |index| comparison.difference(index).is_none() && self.history.damage(list.get(index)).is_none();
        if damaged.is_empty() && parity.left_out().into_iter().any(is_sound) {
            tell(summary, report, parity.path(), Verdict::Missing)?;
        }
        summary.protection = Some(parity.protection(list));
        Ok(())
    }
}

fn tell(summary: &mut Summary, report: Report, path: &Path, verdict: Verdict) -> Result<()> {
    summary.report(report, Finding::new(&RecordedPathBuf::normalize(&as_typed(path)), verdict))
}
