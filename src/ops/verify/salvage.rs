//! What a check needs in order to go on with a damaged manifest.

use std::io::{self, Read};

use super::Verifier;
use crate::compare::{Comparer, Goal};
use crate::error::{Error, ErrorKind, Result};
use crate::key::Secret;
use crate::manifest::{Baseline, Entry, Kind, PathSet, Salvaged};
use crate::ops::shared::{Report, Summary};
use crate::store::RunFiles;
use crate::tree::Extras;

/// How many entries are tried under each key before the next are.
const BATCH: usize = 16;

impl Verifier<'_> {
    /// Checks the files whose lines still parse in the `text` of a manifest. That can never be a success.
    pub(super) fn salvage(
        &self,
        text: impl Read,
        damage: &Error,
        secret: &Secret,
        report: Report,
    ) -> Result<Summary> {
        let (mut lines, mut summary) =
            (Salvaged::read(text, secret, self.run.kernel(), &self.run.pool)?, Summary::default());
        summary.key_positions.extend(self.find_key(&mut lines)?);
        summary.salvaged = true;
        summary.errors.push(damage.to_string());
        summary.errors.push(format!(
            "the list itself proves nothing, since entries may have been lost: only files whose lines still parse were checked (lines that do not: {})",
            lines.lost_lines
        ));
        self.check(Baseline::Salvaged(&lines), summary, report)
    }

    /// If several keys were given and the key check is lost, leaves `lines` with a key under which some entry
    /// fits its tag. The smallest entries are tried first. Returns the position of the key, unless there is nothing
    /// to try it on.
    fn find_key(&self, lines: &mut Salvaged) -> Result<Option<usize>> {
        let Self { run, options, origin, .. } = *self;
        let position = |lines: &Salvaged| Some(Baseline::Salvaged(lines).tagger().key_position);
        if lines.possible_keys() == 1 {
            return Ok(position(lines));
        }
        let goal = Goal { reports_intact: false, seeks_moves: false, ..options.goal() };
        let files = RunFiles::of(origin.clone());
        let is_read =
            |entry: &Entry| entry.kind() == Kind::Link || entry.kind() == Kind::File && goal.reads_content;
        let mut entries: Vec<_> = Baseline::Salvaged(lines).list().entries().filter(is_read).collect();
        entries.sort_by_cached_key(|entry| entry.size());
        let mut entries: Vec<_> = entries.into_iter().map(|entry| entry.index).collect();
        if entries.is_empty() {
            return Ok(None);
        }
        for batch in entries.chunks_mut(BATCH) {
            batch.sort_unstable();
            for _ in 0..lines.possible_keys() {
                let (location, _) = options.location().resolve(&[], Baseline::Salvaged(lines), origin)?;
                let session =
                    options.open(run, Baseline::Salvaged(lines), location, PathSet::default(), &files)?;
                let plan = session.plan(Extras::default())?;
                let comparer = Comparer { goal, ..session.comparer(&plan) };
                if comparer.compare(batch, Vec::new(), |_| Ok(()))?.intact > 0 {
                    return Ok(position(lines));
                }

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

/// Keeps a copy of what is read, for a second try at a manifest that cannot be read twice.
pub(super) struct Replayable<R> {
    pub source: R,
    pub copy: Option<Vec<u8>>,
}

impl<R: Read> Read for Replayable<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        if let Some(copy) = &mut self.copy {
            copy.try_reserve(count)?;
            copy.extend_from_slice(&buffer[..count]);
        }
        Ok(count)
    }
}
