//! Compares one entry with what is at its path.

use super::{Batch, Comparer, Difference, Goal, Intact};
use crate::manifest::{Entry, Kind, Metadata, Record, RecordedPath};
use crate::run::Amount;
use crate::sys::{FileType, Follow, Time};
use crate::tree::{Fault, Observed, Observer, Purpose, Seen, Tree};

/// `None` is an intact entry.
pub(super) type Outcome = Option<Difference>;

/// The comparison of one entry, while it is under way.
pub(super) struct EntryCheck<'a, 'o> {
    pub comparer: &'a Comparer<'a>,
    pub goal: &'a Goal,
    pub tree: &'a Tree<'a>,
    pub observer: &'a mut Observer<'o>,
    pub batch: &'a mut Batch,
    pub entry: Entry<'a>,
    pub path: &'a RecordedPath,
    pub old: &'a Record,
    pub was_read: bool,
    /// What has been seen of it so far.
    now: Intact,
}

impl Comparer<'_> {
    /// Also notes in `batch` what was read, and what was added to a directory.
    pub(super) fn compare_entry(&self, observer: &mut Observer, entry: Entry, batch: &mut Batch) -> Outcome {
        let (comparer, goal, tree, now) = (self, &self.goal, self.tree, Intact::default());
        let (path, old) = (&*entry.path(), &entry.record());
        EntryCheck { comparer, goal, tree, observer, batch, entry, path, old, was_read: false, now }.run()
    }
}

impl EntryCheck<'_, '_> {
    fn run(mut self) -> Outcome {
        let (old, plan, files_before) = (self.old, self.comparer.plan, self.batch.read.files);
        let mut outcome = self.examine_with_attributes(false);
        // An update does not offer other metadata for acceptance before it knows that the content is the same.
        if self.goal.is_update && matches!(outcome, Ok(Some(Difference::UnreadMetadata(_)))) {
            outcome = self.examine_with_attributes(true);
        }
        if self.goal.is_update && self.was_read && matches!(outcome, Ok(None)) {
            let other_time =
                old.metadata.written.zip(self.now.metadata.written).filter(|(old, new)| old != new);
            self.batch.retimed.extend(other_time.map(|(_, new)| (self.entry.index, new)));
        }
        let is_unread =
            self.batch.read.files == files_before && (outcome.is_err() || plan.extras.saved.is_none());
        if old.kind.is_file() && self.goal.reads_content && is_unread {
            self.tree.pool.progress.skip(Amount::file(old.size));
        }

        let outcome = outcome.unwrap_or_else(|fault| Some(self.difference_for(fault)));
        if let Some(Difference::Changed(None) | Difference::Corrupt(None) | Difference::IsExcluded) = outcome
        {
            let found = self.observer.describe(self.path, self.follows(), old.kind == Kind::Stream);
            self.batch.unread.extend(found.map(|found| (self.entry.index, Box::new(found))));
        }
        if plan.has_extra_hashes() {
            self.batch.all_seen.push(self.now);
        }
        outcome
    }

    fn difference_for(&self, fault: Fault) -> Difference {
        match fault {
            Fault::Gone(_) => Difference::Missing,
            Fault::Swapped => Difference::Changed(None),
            Fault::OtherSize { size, mtime } => self.other_content(size, Some(mtime), None),
            Fault::Loop | Fault::TargetOutside | Fault::Io(_) => {
                Difference::Unreadable(fault.to_string().into())
            }
        }
    }

    fn examine_with_attributes(&mut self, must_read: bool) -> Result<Outcome, Fault> {
        self.was_read = false;
        let mut outcome = self.examine(must_read)?;
        if self.comparer.plan.columns.has_attributes() {
            match &mut outcome {
                None | Some(Difference::Metadata(_)) => {
                    let mut new = Record { metadata: self.now.metadata, ..*self.old };
                    self.now.second_attributes = self.observer.add_attributes(self.path, &mut new)?;
                    outcome = self.compare_metadata(new.metadata);
                }
                Some(
                    Difference::Changed(Some(new))
                    | Difference::Corrupt(Some(new))
                    | Difference::TargetMissing(Some(new)),
                ) => _ = self.observer.add_attributes(self.path, new)?,
                Some(_) => {}
            }
        }
        Ok(match outcome {
            Some(Difference::Metadata(new)) if self.old.kind.is_file() && !self.was_read => {
                Some(Difference::UnreadMetadata(new))
            }
            outcome => outcome,
        })
    }

    /// Compares all but the extended attributes.
    fn examine(&mut self, must_read: bool) -> Result<Outcome, Fault> {
        let Self { goal, path, old, .. } = *self;
        if goal.records_changes && self.observer.cursor.is_the_manifest(path) {
            return Ok(Some(Difference::IsTheManifest));
        }
        if old.kind == Kind::Unreadable {
            return Ok(Some(self.examine_never_read()));
        }
        if let Some(outcome) = self.examine_growth() {
            return Ok(outcome);
        }

        let purpose = if goal.is_update { Purpose::Record } else { Purpose::Check(old) };
        // The usual case needs no stat first: the open file tells its kind and size.
        let is_usual = !goal.is_update && goal.reads_content && old.kind == Kind::File && !old.followed;
        if is_usual || self.comparer.plan.stream_at(path).is_some() {
            let new = self.observer.read(path, old.kind, false, purpose)?;
            return Ok(self.compare_content(new));
        }

        let seen = self.observer.cursor.look(path, self.follows())?;
        let stands_in_for_stream = match (old.kind, seen.kind(old.kind == Kind::Stream)) {
            (Kind::Stream, Kind::File) => true,
            (Kind::Mount, Kind::Directory) => false,
            (recorded, found) if recorded == found => false,
            _ => return self.other_kind(&seen).map(Some),
        };
        // A file that stands in for a stream cannot be expected to have the stream's metadata.
        let comparable =
            |now: Metadata| if stands_in_for_stream { old.metadata } else { now.for_kind(old.kind) };

        let is_listed = old.kind == Kind::Directory
            || old.kind == Kind::Mount && !self.observer.cursor.is_mount_point(path, &seen)?;
        if is_listed && !self.tree.links.shallow {
            let metadata = self.find_added(&seen)?;
            return Ok(self.compare_metadata(comparable(metadata)));
        }

        if old.kind.has_tag() {
            // The size of a file that takes no room on a disk may lie, so only reading tells.
            let believes_size = seen.kind(false) == Kind::File && (seen.stat.stored || !goal.reads_content);
            if believes_size && seen.stat.size != old.size {
                let difference = self.other_content(seen.stat.size, Some(seen.stat.modified), None);
                // An update reads rot now, and what has merely changed later, with the additions.
                if !(goal.is_update && goal.reads_content && matches!(difference, Difference::Corrupt(_))) {
                    return Ok(Some(difference));
                }
            }
            if !self.comparer.leaves_stream(self.entry) && (must_read || self.needs_content(&seen)) {
                let mut new = self.observer.read(path, old.kind, seen.followed, purpose)?;
                new.record.metadata = comparable(new.record.metadata);
                return Ok(self.compare_content(new));
            }
        }
        Ok(self.compare_metadata(comparable((&seen.stat).into())))
    }

    /// Whether the entry was made through a link at its path.
    fn follows(&self) -> Follow {
        // Where links are followed, only one without a target is recorded as a link.
        (self.old.followed || self.old.kind == Kind::Link && self.tree.filter.follows_links()).into()
    }

    /// Something of another kind than the recorded one is at the path.
    fn other_kind(&mut self, seen: &Seen) -> Result<Difference, Fault> {
        if seen.stat.file_type != FileType::Link || !self.old.followed {
            return Ok(if self.has_become_excluded() {
                Difference::IsExcluded
            } else {
                Difference::Changed(None)
            });
        }
        let records_link =
            self.goal.is_update && (self.entry.parent().is_some() || self.tree.filter.follows_links());
        let link = records_link.then(|| self.observer.read(self.path, Kind::Link, false, Purpose::Record));
        Ok(Difference::TargetMissing(link.transpose()?.map(|link| Box::new(link.record))))
    }

    /// Whether recording the path anew would enter a directory that a `name/` pattern keeps `tag` out of.
    fn has_become_excluded(&mut self) -> bool {
        let Self { tree, entry, path, .. } = *self;
        let is_directory = |seen: Seen| seen.kind(false) == Kind::Directory;
        self.old.kind != Kind::Directory
            && entry.parent().is_some()
            && !tree.links.is_root(path)
            && tree.filter.excludes_only_directory(path)
            && self.observer.cursor.look(path, tree.links.for_entry(entry).follow).is_ok_and(is_directory)
    }

    /// A `u` entry never passes a check, even if its path is gone. An update must be able to drop it.
    fn examine_never_read(&mut self) -> Difference {
        let (follow, is_update) = (self.tree.links.for_entry(self.entry).follow, self.goal.is_update);
        if is_update && matches!(self.observer.cursor.look(self.path, follow), Err(Fault::Gone(_))) {
            return Difference::Missing;
        }
        if is_update && self.has_become_excluded() { Difference::IsExcluded } else { Difference::NeverRead }
    }

    fn needs_content(&self, seen: &Seen) -> bool {
        let Self { goal, old, .. } = *self;
        let (time, now) = (old.metadata.time(), seen.stat.modified);
        let looks_untouched =
            || seen.stat.size == old.size && time.is_some_and(|it| goal.mtimes.are_equal(it, now));
        match old.kind {
            // A link's target is part of what it is, and costs nothing to read.
            Kind::Link => true,
            _ if goal.reads_content => !(goal.trusts_mtime && looks_untouched()),
            _ => goal.records_metadata && old.metadata.written.is_some() && time != Some(now),
        }
    }

    fn compare_content(&mut self, Observed { record: new, read, sums, second_tag, .. }: Observed) -> Outcome {
        self.batch.read += read;
        self.was_read = true;
        if new.size == self.old.size && new.tag == self.old.tag {
            (self.now.sums, self.now.second_tag) = (sums, second_tag);
            return self.compare_metadata(new.metadata);
        }
        // A check stops one byte after the recorded size, so it does not learn that of a longer stream.
        let size = if self.goal.is_update { new.size } else { new.size.min(self.old.size) };
        Some(self.other_content(new.size, new.metadata.mtime, Some(Box::new(Record { size, ..new }))))
    }

    fn other_content(&self, size: u64, mtime: Option<Time>, new: Option<Box<Record>>) -> Difference {
        let is_rot = self.goal.mtimes.is_rot(self.comparer.baseline.list(), self.old, size, mtime);
        if is_rot { Difference::Corrupt(new) } else { Difference::Changed(new) }
    }

    pub fn compare_metadata(&mut self, metadata: Metadata) -> Outcome {
        self.now.metadata = metadata;
        let differs = self.comparer.metadata_rule().differs(&self.old.metadata, &metadata);
        differs.then(|| Difference::Metadata(Box::new(Record { metadata, ..*self.old })))
    }
}
