//! Checks parity along with its files.

use std::path::Path;

use crate::compare::{Finding, Verdict};
use crate::error::Result;
use crate::manifest::{List, PerEntry, RecordedPathBuf};
use crate::ops::shared::{Report, Summary};
use crate::parity::Parity;

/// A group's parity is read in the run that has `read` its first file, so it is due as often as the files are.
pub(super) fn check(
    mut parity: Parity,
    list: &List,
    read: &PerEntry<bool>,
    summary: &mut Summary,
    report: Report,
) -> Result<()> {
    let was_intact = summary.is_success();
    let damaged = parity.check(|entry| read[entry.index])?;
    let protection = parity.protection(list);
    let mut tell = |path: &Path, verdict| {
        let path = RecordedPathBuf::normalize(path.as_os_str().as_encoded_bytes());
        summary.report(report, Finding::new(&path, verdict))
    };
    for file in &damaged {
        tell(file, if file.exists() { Verdict::Corrupt } else { Verdict::Missing })?;
    }
    // A group that is gone altogether shows only in the files that it leaves without parity.
    if was_intact && damaged.is_empty() && protection.unprotected.files > 0 {
        tell(parity.path(), Verdict::Missing)?;
    }
    summary.protection = Some(protection);
    Ok(())
}
