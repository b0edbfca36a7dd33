//! Observes a file in a run that can be resumed.

use std::fs::File;

use super::finished::Saved;
use super::{Fault, Finished, Observed, Observer, Purpose, Tree};
use crate::manifest::{Kind, Record, RecordedPath};
use crate::read::wait_until_settled;
use crate::run::Amount;
use crate::sys::{self, FileType, Storage};

impl Observer<'_> {
    /// Takes the tags of an open `file` from the journal if that has them. Otherwise reads it, and saves them.
    pub(super) fn recall_or_read(
        &mut self,
        finished: &Finished,
        file: &File,
        path: &RecordedPath,
        followed: bool,
        purpose: Purpose,
    ) -> Result<Observed, Fault> {
        let stat = sys::stat_file(file).map_err(Fault::Io)?;
        if stat.file_type != FileType::File {
            return Err(Fault::Swapped);
        }
        let (stat, is_settled) = wait_until_settled(file, stat).map_err(Fault::Io)?;
        let record = Record::untagged(Kind::File, followed, (&stat).into());
        let Tree { extras, pool, .. } = self.cursor.tree;
        let is_as_expected = |saved: &Saved| {
            let fits_entry = match purpose {
                Purpose::Record => true,
                Purpose::Check(expected) => saved.tag == expected.tag,
            };
            fits_entry && extras.are_met_by(path, &saved.sums)
        };
        if let Some(Saved { tag, second_tag, sums }) = finished.recall(path, &stat, is_as_expected) {
            pool.progress.advance(Amount::file(stat.size));
            let record = Record { tag, size: stat.size, ..record };
            return Ok(Observed { record, content: None, read: Amount::default(), sums, second_tag });
        }
        let observed = self.read_file(file, &stat, path, record, purpose)?;
        let saved =
            Saved { tag: observed.record.tag, second_tag: observed.second_tag, sums: observed.sums.clone() };
        // The content of a file in /proc changes while its size and times do not.
        if is_settled
            && (stat.stored || sys::storage_of(file) != Storage::Generated)
            && observed.record.size == stat.size
            && is_as_expected(&saved)
        {
            finished.remember(path, &stat, &saved);
        }
        Ok(observed)
    }
}
