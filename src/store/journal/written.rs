//! Which files a journal's run has written, so that the same command may replace those and no others.

use std::fs::File;
use std::path::Path;

use super::{Journal, JournalKind, OldJournal};
use crate::sys;

/// Starts the record of an output. The hash of its bytes follows.
const OUTPUT: &[u8] = b"output";

impl Journal {
    /// Saves that a file with this `hash` is about to be written.
    pub fn note_output(&self, hash: blake3::Hash) {
        self.add(&[OUTPUT, hash.as_bytes()].concat());
        self.save();
    }
}

/// The hash in a record that [`Journal::note_output`] has made. `None` for any other.
pub(crate) fn noted_output(record: &[u8]) -> Option<blake3::Hash> {
    blake3::Hash::from_slice(record.strip_prefix(OUTPUT)?).ok()
}

/// The hash of the file at `path`, if the run that left `journal` has written it, or has reserved its name.
///
/// This needs no secret: whoever can forge the journal can also remove the file beside it.
pub(crate) fn written_by(journal: &Path, path: &Path) -> Option<blake3::Hash> {
    let size = sys::stat_path(path).ok().filter(|stat| stat.file_type == sys::FileType::File)?.size;
    let mut outputs = Vec::new();
    OldJournal::look_at(journal, JournalKind::Resume)
        .ok()??
        .skim(|record| outputs.extend(noted_output(record)));
    let hash = outputs.first().and_then(|_| hash_of(path))?;
    (size == 0 || outputs.contains(&hash)).then_some(hash)
}

pub(in crate::store) fn hash_of(path: &Path) -> Option<blake3::Hash> {
    Some(blake3::Hasher::new().update_reader(File::open(path).ok()?).ok()?.finalize())
}
