//! A difference that is yet to be repaired or reported.

use std::sync::OnceLock;

use super::options::Restore;
use crate::compare::{Change, Finding, Verdict};
use crate::manifest::{EntryIndex, RecordedPathBuf};
use crate::store::is_from_repair;
use crate::sys::{FileType, Stat};

/// A file in the tree, or in the copy at this position.
#[derive(Clone)]
pub(super) struct FoundFile {
    pub copy: Option<usize>,
    pub path: RecordedPathBuf,
}

pub(super) struct Task {
    pub path: RecordedPathBuf,
    pub verdict: Verdict,
    pub moved_to: Option<RecordedPathBuf>,
    pub seems_moved: bool,
    pub error: Option<Box<str>>,
    pub changes: Vec<Change>,
    pub found: Vec<(&'static str, String)>,
    /// The entry to restore, if this kind of difference was chosen.
    pub entry: Option<EntryIndex>,
    /// What was at the path just after it was compared.
    pub seen: Option<Stat>,
    /// Why it is not tried, though this kind of difference was chosen.
    pub obstacle: Option<&'static str>,
    /// A file at another path that was found to have its content.
    pub source: OnceLock<FoundFile>,
}

impl Task {
    /// `entry` is what the finding is about, unless that is an addition.
    pub fn new(finding: &Finding, entry: Option<EntryIndex>, restore: Restore) -> Self {
        let moved_to = finding.moved_to.map(RecordedPathBuf::normalize);
        // A run that was killed just before its rename has left the good file under a temporary name.
        let was_cut_off = moved_to.as_ref().is_some_and(|to| is_from_repair(to.name()));
        let is_chosen = restore.includes(if was_cut_off { Verdict::Missing } else { finding.verdict });
        Self {
            path: RecordedPathBuf::normalize(finding.path),
            verdict: finding.verdict,
            moved_to,
            seems_moved: finding.seems_moved,
            error: finding.error.map(Into::into),
            changes: finding.changes.to_vec(),
            found: finding.found.to_vec(),
            entry: entry.filter(|_| is_chosen),
            seen: None,
            obstacle: None,
            source: OnceLock::new(),
        }
    }

    /// A finding that cannot be undone, for this `reason`.
    pub fn blocked(finding: &Finding, reason: &'static str, restore: Restore) -> Self {
        Self {
            obstacle: restore.includes(finding.verdict).then_some(reason),
            ..Self::new(finding, None, restore)
        }
    }

    /// Whether nothing was at the path.
    pub fn is_gone(&self) -> bool {
        self.verdict == Verdict::Missing || self.moved_to.is_some()
    }

    /// The file that is to be replaced, if it has other names too.
    pub fn linked_file(&self) -> Option<&Stat> {
        let is_linked =
            |stat: &&Stat| stat.file_type == FileType::File && stat.links > 1 && stat.id.inode != 0;
        self.seen.as_ref().filter(is_linked).filter(|_| self.verdict != Verdict::Metadata)
    }

    pub fn finding(&self) -> Finding<'_> {
        Finding {
            moved_to: self.moved_to.as_ref().map(|to| to.as_bytes()),
            seems_moved: self.seems_moved,
            error: self.error.as_deref(),
            changes: &self.changes,
            found: &self.found,
            ..Finding::new(&self.path, self.verdict)
        }
    }
}
