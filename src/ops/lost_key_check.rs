//! Finds the key of a salvaged manifest among several, by its tags, when its key check is lost.

use super::verify::Verifier;
use crate::compare::{Check, Comparer, Goal};
use crate::error::{Error, ErrorKind, Result};
use crate::manifest::{Baseline, Entry, Kind, PathSet, Salvaged};

/// How many entries are tried under each key before the next are.
const BATCH: usize = 16;

impl Verifier<'_> {
    /// Leaves `lines` with a key under which some entry fits its tag. The smallest are tried first.
    pub fn find_key(&self, lines: &mut Salvaged) -> Result<()> {
        if lines.possible_keys() == 1 {
            return Ok(());
        }
        let check = Check { reports_intact: false, seeks_moves: false, ..self.options.as_check() };
        let is_read =
            |entry: &Entry| entry.kind() == Kind::Link || entry.kind() == Kind::File && check.reads_content;
        let mut entries: Vec<_> = Baseline::Salvaged(lines).list().entries().filter(is_read).collect();
        entries.sort_by_cached_key(|entry| entry.size());
        let mut entries: Vec<_> = entries.into_iter().map(|entry| entry.index).collect();
        if entries.is_empty() {
            return Ok(());
        }
        for batch in entries.chunks_mut(BATCH) {
            batch.sort_unstable();
            for _ in 0..lines.possible_keys() {
                let session = self.open(Baseline::Salvaged(lines), PathSet::default())?;
                let comparer = Comparer { goal: Goal::Check(check), ..session.comparer() };
                if comparer.compare(batch, Vec::new(), |_| Ok(()))?.intact > 0 {
                    return Ok(());
                }
                drop(session);
                lines.use_next_key();
            }
        }
        let count = lines.possible_keys();
        let message = format!(
            "the `key-check` line is lost, and none of the {count} keys fits a file; give one key at a time"
        );
        Err(Error::new(ErrorKind::WrongSecret, message))
    }
}
