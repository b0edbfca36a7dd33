//! Checks parity along with its files.

use std::path::Path;

use super::Scrub;
use crate::compare::{Comparison, Finding, Verdict};
use crate::error::Result;
use crate::manifest::{PerEntry, RecordedPathBuf};
use crate::ops::shared::{Report, Summary};
use crate::parity::Parity;

impl Scrub<'_> {
    /// A group's parity is read in the run that has `read` its first file, so it is due as often as the files are.
    /// Once it is found damaged, every run reads it.
    pub(super) fn check_parity(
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
        let mut tell = |path: &Path, verdict| {
            let path = RecordedPathBuf::normalize(path.as_os_str().as_encoded_bytes());
            summary.report(report, Finding::new(&path, verdict))
        };
        for file in &damaged {
            tell(file, if file.exists() { Verdict::Corrupt } else { Verdict::Missing })?;
        }
        // A group that is gone altogether shows only in the sound files that it leaves without parity.
        let is_sound =
            |index| comparison.difference(index).is_none() && self.history.damage(list.get(index)).is_none();
        if damaged.is_empty() && parity.left_out().into_iter().any(is_sound) {
            tell(parity.path(), Verdict::Missing)?;
        }
        summary.protection = Some(parity.protection(list));
        Ok(())
    }
}
