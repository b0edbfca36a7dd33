//! What follows from a plan: the new manifest, and the report.

use std::io::Write;

use super::differences::Fate;
use super::plan::{Arrival, Plan};
use crate::compare::Additions;
use crate::error::Result;
use crate::key::Tag;
use crate::manifest::{Authentic, Record, Writer, path};
use crate::report::{Finding, Verdict};

impl Plan<'_> {
    pub fn changes_anything(&self) -> bool {
        self.arrivals.contains(&Arrival::Taken) || self.differences.fates().any(Fate::is_taken)
    }

    pub fn entries_after(&self) -> u64 {
        let dropped = self.differences.fates().filter(|fate| matches!(fate, Fate::Dropped)).count();
        (self.manifest.list.len() - dropped + self.taken().count()) as u64
    }

    /// The additions that are taken in, in order.
    fn taken(&self) -> impl Iterator<Item = (Vec<u8>, &Record)> {
        let Additions { listing, records, .. } = &self.additions;
        records.iter().enumerate().filter_map(|(index, record)| match record {
            Some(Ok(record)) if self.arrivals[index] == Arrival::Taken => {
                Some((listing.get(index).path, &**record))
            }
            _ => None,
        })
    }

    /// Writes the new manifest, in which all that was not told to change is as it was.
    pub fn write(&self, out: impl Write) -> Result<Tag> {
        let Authentic { header, list, keys, .. } = self.manifest;
        let mut writer = Writer::new(header, keys, out)?;
        let line_of = |path: &[u8], record: &Record| {
            let mut line = Vec::new();
            record.write(path, header.layout(), &mut line);
            line
        };
        let mut taken = self.taken().peekable();
        for (entry, fate) in self.differences.fates().enumerate() {
            let path = list.path(entry);
            while let Some((new, record)) = taken.next_if(|(new, _)| path::compare(new, &path).is_lt()) {
                writer.push(&line_of(&new, record))?;
            }
            match fate {
                Fate::Kept => writer.push(list.line(entry))?,
                Fate::Replaced(record) => writer.push(&line_of(&path, record))?,
                Fate::Dropped => {}
            }
        }
        taken.try_for_each(|(new, record)| writer.push(&line_of(&new, record)))?;
        writer.finish()
    }

    /// Each difference and whether it is taken in, in the order that `verify` would give.
    pub fn findings(&self, mut report: impl FnMut(Finding) -> Result<()>) -> Result<()> {
        let Additions { listing, records, .. } = &self.additions;
        let rank = |verdict| match verdict {
            Verdict::Ok => None,
            Verdict::Missing | Verdict::Moved => Some(1),
            Verdict::Added => Some(2),
            _ => Some(0),
        };
        for turn in 0..3 {
            for (entry, fate) in self.differences.fates().enumerate() {
                let verdict = self.differences.verdict(entry);
                if rank(verdict) != Some(turn) {
                    continue;
                }
                let to = self.additions.moved_to(entry);
                report(Finding {
                    moved_to: to.as_deref(),
                    error: self.differences.cause(entry),
                    accepted: Some(fate.is_taken()),
                    ..Finding::new(&self.manifest.list.path(entry), verdict)
                })?;
            }
        }
        for (index, moved) in self.additions.are_moved().into_iter().enumerate() {
            if self.stale.contains(&index) {
                report(Finding {
                    accepted: Some(false),
                    ..Finding::new(&listing.get(index).path, Verdict::Metadata)
                })?;
            }
            if moved || self.arrivals[index] == Arrival::Recorded {
                continue;
            }
            let path = listing.get(index).path;
            let finding = match &records[index] {
                Some(Err(cause)) => Finding::unreadable(&path, cause),
                _ => Finding::new(&path, Verdict::Added),
            };
            report(Finding { accepted: Some(self.arrivals[index] == Arrival::Taken), ..finding })?;
        }
        Ok(())
    }
}
