//! When each file was last checked, and which are due first.

use std::collections::HashMap;
use std::num::NonZeroU64;
use std::sync::Mutex;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::copies::{Copies, CopyId};
use crate::compare::{Deferred, Verdict};
use crate::manifest::{Entry, EntryIndex, List};
use crate::run::{Amount, lock};
use crate::warning::Warning;

/// A clock may be set back by so much without notice.
const CLOCK_SLACK: Duration = Duration::from_secs(10);

/// How far scrubs have covered some files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// The files that have never been checked in this copy of the tree.
    pub never_checked: Amount,
    /// How long ago the file was checked that has waited longest, of those that ever were.
    pub oldest_check: Option<Duration>,
    /// How many files were damaged or missing when they were last looked at.
    pub damaged: u64,
}

/// The start of an entry's unique tag. That covers path and content, and stays as it is in an update.
type EntryId = [u8; 16];

/// The verdicts that count as damage. The state numbers them from 1.
const DAMAGE: [Verdict; 4] = [Verdict::Changed, Verdict::Corrupt, Verdict::Unreadable, Verdict::Missing];

#[derive(Clone, Copy)]
struct LastCheck {
    copy: CopyId,
    /// Nanoseconds since 1970. `None` if only the damage is known.
    time: Option<NonZeroU64>,
    damage: Option<Verdict>,
}

/// A record in the state: an entry, the copy, the time or 0, and the number of its damage or 0.
pub(super) type StateRecord = [u8; 33];

/// The last check of each entry that the state has.
#[derive(Default)]
pub(super) struct Checks(HashMap<EntryId, LastCheck>);

impl Checks {
    pub fn add_record(&mut self, record: &[u8]) {
        let Ok([fields @ .., number]) = StateRecord::try_from(record) else { return };
        let [copy, time] = [2, 3].map(|word| u64::from_le_bytes(fields.as_chunks().0[word]));
        let damage =
            number.checked_sub(1).map(|position| *DAMAGE.get(usize::from(position)).unwrap_or(&DAMAGE[0]));
        self.0.insert(fields.as_chunks().0[0], LastCheck { copy, time: NonZeroU64::new(time), damage });
    }
}

pub(super) struct History<'a> {
    list: &'a List,
    copies: Copies,
    checks: Mutex<Checks>,
}

impl<'a> History<'a> {
    /// Keeps the `checks` of what is still recorded, as far as they can be believed. Also returns a
    /// warning for each reason not to.
    pub fn new(list: &'a List, copies: Copies, mut checks: Checks, state: &str) -> (Self, Vec<Warning>) {
        let (mut kept, mut elsewhere, mut in_future) = (Checks::default(), 0, 0);
        let latest = now().saturating_add(CLOCK_SLACK.as_nanos() as u64);
        for entry in list.entries().filter(|entry| entry.kind().is_file()) {
            let id = id_of(entry);
            kept.0
                .extend(checks.0.remove_entry(&parity_id(entry)).filter(|(_, check)| check.damage.is_some()));
            match checks.0.remove(&id) {
                // While a disk is not mounted, its history waits for it.
                Some(check) if copies.of(entry.index).is_some_and(|copy| copy != check.copy) => {
                    elsewhere += 1
                }
                Some(check) if check.time.is_some_and(|time| time.get() > latest) => {
                    in_future += 1;
                    kept.0.insert(id, LastCheck { time: None, ..check });
                }
                Some(check) => _ = kept.0.insert(id, check),
                None => {}
            }
        }
        let warnings = [
            (elsewhere > 0).then(|| Warning::checks_of_other_copy(state, elsewhere)),
            (in_future > 0).then(|| Warning::checks_in_future(state, in_future)),
        ];
        (Self { list, copies, checks: Mutex::new(kept) }, warnings.into_iter().flatten().collect())
    }

    /// Notes what a file was found to be just now, and returns the record of that.
    pub fn note(&self, entry: Entry, verdict: Verdict) -> Option<StateRecord> {
        let (id, copy, mut checks) = (id_of(entry), self.copies.of(entry.index)?, lock(&self.checks));
        let check = checks.0.entry(id).or_insert(LastCheck { copy, time: None, damage: None });
        if verdict == Verdict::Missing {
            // It may come back as it was.
            check.damage = check.damage.or(Some(verdict));
        } else {
            (check.time, check.damage) =
                (NonZeroU64::new(now()), DAMAGE.contains(&verdict).then_some(verdict));
        }
        Some(record(&id, check))
    }

    /// What was wrong with a file when it was last looked at.
    pub fn damage(&self, entry: Entry) -> Option<Verdict> {
        lock(&self.checks).0.get(&id_of(entry))?.damage
    }

    /// Whether the parity that is checked with this file was damaged when it was last read.
    pub fn had_damaged_parity(&self, entry: Entry) -> bool {
        lock(&self.checks).0.get(&parity_id(entry)).is_some_and(|check| check.damage.is_some())
    }

    /// Notes whether it is damaged now. Returns the record of that, if it is news.
    pub fn note_parity(&self, entry: Entry, is_damaged: bool) -> Option<StateRecord> {
        let check = LastCheck { copy: 0, time: None, damage: is_damaged.then_some(Verdict::Corrupt) };
        (is_damaged != self.had_damaged_parity(entry)).then(|| {
            lock(&self.checks).0.insert(parity_id(entry), check);
            record(&parity_id(entry), &check)
        })
    }

    /// The files in the order in which they are due, and how many of them were damaged.
    pub fn queue(&self, files: &[Deferred]) -> (Vec<EntryIndex>, usize) {
        let checks = lock(&self.checks);
        let urgency = |file: &Deferred| {
            let check = checks.0.get(&id_of(self.list.get(file.index)));
            (check.is_none_or(|check| check.damage.is_none()), check.and_then(|check| check.time), file.index)
        };
        let mut queue: Vec<_> = files.iter().map(urgency).collect();
        queue.sort_unstable();
        let damaged = queue.partition_point(|&(is_sound, ..)| !is_sound);
        (queue.into_iter().map(|(.., index)| index).collect(), damaged)
    }

    pub fn coverage(&self, selected: &[EntryIndex]) -> Coverage {
        let (checks, now, mut coverage) = (lock(&self.checks), now(), Coverage::default());
        for entry in selected.iter().map(|&index| self.list.get(index)).filter(|entry| entry.kind().is_file())
        {
            let check = checks.0.get(&id_of(entry));
            coverage.damaged += u64::from(check.is_some_and(|check| check.damage.is_some()));
            match check.and_then(|check| check.time) {
                Some(time) => {
                    let age = Duration::from_nanos(now.saturating_sub(time.get()));
                    coverage.oldest_check = coverage.oldest_check.max(Some(age));
                }
                None => coverage.never_checked += Amount::file(entry.size()),
            }
        }
        coverage
    }

    pub fn records(&self) -> Vec<StateRecord> {
        lock(&self.checks).0.iter().map(|(id, check)| record(id, check)).collect()
    }
}

fn id_of(entry: Entry) -> EntryId {
    entry.unique_tag().0.as_chunks().0[0]
}

fn parity_id(entry: Entry) -> EntryId {
    id_of(entry).map(|byte| !byte)
}

fn record(id: &EntryId, check: &LastCheck) -> StateRecord {
    let number = DAMAGE.iter().position(|&verdict| check.damage == Some(verdict));
    let mut record = [number.map_or(0, |position| position as u8 + 1); 33];
    record[..16].copy_from_slice(id);
    record[16..32]
        .copy_from_slice([check.copy, check.time.map_or(0, u64::from)].map(u64::to_le_bytes).as_flattened());
    record
}

fn now() -> u64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |time| time.as_nanos().try_into().unwrap_or(u64::MAX))
}
