//! Passes files that have only grown, such as logs.

use super::Difference;
use super::entry::{EntryCheck, Outcome};
use crate::manifest::{Kind, Metadata, Record};

impl EntryCheck<'_, '_> {
    /// The outcome for a file that may grow, and still starts with its recorded bytes. `None` leaves the
    /// entry to the usual comparison, which also names any failure.
    pub fn examine_growth(&mut self) -> Option<Outcome> {
        let Self { comparer, goal, path, old, .. } = *self;
        let may_grow = comparer.may_grow.filter(|patterns| !patterns.is_empty())?;
        if old.kind != Kind::File || !may_grow.covers_file(path) || comparer.plan.stream_at(path).is_some() {
            return None;
        }
        let seen = self.observer.cursor.look(path, old.followed.into()).ok()?;
        // A check reads a file of the recorded size this way too, since it may grow at any moment.
        let is_long_enough = seen.stat.size > old.size || seen.stat.size == old.size && !goal.is_update;
        if seen.kind(false) != Kind::File || !is_long_enough {
            return None;
        }

        let mut new = Record { size: seen.stat.size, metadata: (&seen.stat).into(), ..*old };
        if goal.is_update || goal.reads_content {
            let (grown, read) = self.observer.read_grown(path, old, goal.is_update)?;
            self.batch.read += read;
            (new, self.was_read) = (grown, true);
        }
        let mtime = if new.size > old.size { old.metadata.mtime } else { new.metadata.mtime };
        if !goal.is_update {
            return Some(self.compare_metadata(Metadata { mtime, ..new.metadata }));
        }
        self.observer.add_attributes(path, &mut new).ok()?;
        let differs = comparer.metadata_rule().differs(&old.metadata, &Metadata { mtime, ..new.metadata });
        Some(Some(if differs {
            Difference::Changed(Some(new.into()))
        } else {
            Difference::Grown(new.into())
        }))
    }
}
