//! Opens the state of a scrub. What cannot be believed in it makes files due, and never skips one.

use std::path::Path;

use super::history::Checks;
use crate::error::{Error, Result};
use crate::manifest::Authentic;
use crate::store::{Flaw, Journal, JournalKind, Leftovers, OldJournal, Opening};
use crate::text::shown;
use crate::warning::Warning;

/// The last record of a state whose run has ended. No crash explains anything after it.
pub(super) const END: &[u8] = b"end";
/// The first record that a run adds.
const BEGIN: &[u8] = b"begin";

pub(super) struct State<'a> {
    path: &'a Path,
    manifest: &'a Authentic,
    /// The file that is there, and whether it can be believed.
    found: Option<(OldJournal, bool)>,
    pub warnings: Vec<Warning>,
}

impl<'a> State<'a> {
    /// Reads the state, and if it is `for_writing`, locks it. The state is not changed yet.
    pub fn read(path: &'a Path, manifest: &'a Authentic, for_writing: bool) -> Result<(Self, Checks)> {
        let open = if for_writing { OldJournal::open } else { OldJournal::look_at };
        let (mut state, mut checks) =
            (Self { path, manifest, found: None, warnings: Vec::new() }, Checks::default());
        let Some(mut found) = open(path, JournalKind::Scrub)? else { return Ok((state, checks)) };
        let damaged = "the state is damaged or forged";
        let problem = match found.start() {
            Opening::Other => {
                let message = "the file exists and is not the state of a scrub, so it is not replaced; \
                               name another, or remove it if it is a damaged state";
                return Err(Error::usage(message).about_file(path));
            }
            Opening::Nothing if found.is_empty() => Some("the state is empty"),
            Opening::Preamble(preamble) if preamble != state.preamble() => {
                Some("the state is of another manifest, or is damaged")
            }
            // Anybody can compute the MACs under a signed manifest.
            Opening::Preamble(_) if manifest.header().is_signed() && !found.is_only_ours() => {
                Some("another user can write to the state, and a signed manifest has no secret to guard it")
            }
            Opening::Preamble(_) => (!state.replay(&mut found, &mut checks)?).then_some(damaged),
            Opening::Nothing | Opening::Damaged => Some(damaged),
        };
        if let Some(problem) = problem {
            checks = Checks::default();
            state.warnings.push(Warning::state_unusable(shown(path), problem));
        }
        if for_writing {
            Leftovers::of(path).remove();
        }
        state.found = Some((found, problem.is_none()));
        Ok((state, checks))
    }

    /// Says whether the `checks` that it has read can be believed.
    fn replay(&mut self, found: &mut OldJournal, checks: &mut Checks) -> Result<bool> {
        let (key, mut was_under_way) = (self.manifest.journal_key(), false);
        if !found.authenticate(key) {
            return Ok(false);
        }
        let flaw = found.replay(key, |record| match record {
            BEGIN | END => was_under_way = record == BEGIN,
            _ => checks.add_record(record),
        })?;
        let is_after_crash = flaw == Some(Flaw::Cut) && was_under_way;
        if is_after_crash {
            self.warnings.push(Warning::state_cut_short(shown(self.path)));
        }
        Ok(flaw.is_none() || is_after_crash)
    }

    /// Opens the state for this run's checks.
    pub fn begin(&mut self) -> Result<Journal> {
        let (key, preamble) = (self.manifest.journal_key(), self.preamble());
        let journal = match self.found.take() {
            None => Journal::create(self.path, JournalKind::Scrub, key, preamble)?,
            Some((found, true)) => found.carry_on(key)?,
            Some((found, false)) => found.start_again(key, preamble)?,
        };
        journal.add(BEGIN);
        Ok(journal)
    }

    /// The key check. It only chooses the words of a warning: the journal key ties the state to its manifest.
    fn preamble(&self) -> &'a [u8] {
        &self.manifest.header().key_check
    }
}
