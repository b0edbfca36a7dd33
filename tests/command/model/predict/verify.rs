//! The findings and the status of `verify`.

use crate::model::compare::{self, Differences, Moves, Reads};
use crate::model::disk::{Disk, Entries, Links};
use crate::model::finding::{Finding, Report, Verdict, status_for};
use crate::model::options::Paths;

/// The findings are in the order of the output. `report` only settles which of equal files moved where.
pub fn verify(disk: &Disk, recorded: &Entries, paths: &Paths, report: &Report) -> (Vec<Finding>, i32) {
    let disk = compare::view(disk, recorded, |_| false);
    let compare = |paths| Differences::new(&disk, recorded, paths, Reads::All, Links::Keep);
    let everything = Paths::default();
    // A part has the additions that a whole run would report in it.
    let mut added = disk.walk(&compare(&everything).unrecorded, Links::Keep, recorded);
    added.retain(|path, _| paths.select(path));
    let Differences { verdicts, missing, .. } = compare(paths);
    let moves = Moves::as_printed(&report.findings, &missing, &added);

    let mut findings: Vec<_> = verdicts.iter().map(|(path, &verdict)| Finding::new(path, verdict)).collect();
    findings.extend(missing.keys().map(|path| moves.finding(path)));
    findings.extend(
        added.keys().filter(|path| !moves.end_at(path)).map(|path| Finding::new(path, Verdict::Added)),
    );

    let has_something = |named| recorded.keys().chain(added.keys()).any(|path| path.starts_with(named));
    let status = if paths.0.iter().all(has_something) { status_for(&findings) } else { 2 };
    (findings, status)
}
