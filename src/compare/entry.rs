//! Compares one entry with what is at its path.

use std::borrow::Cow;

use super::{Batch, Comparer, Difference, Goal};
use crate::manifest::{Entry, Kind, Metadata, Record, RecordedPath};
use crate::run::Amount;
use crate::tree::{Fault, Observer, Purpose, Root, Seen};

/// `None` is an intact entry.
type Outcome = Option<Difference>;

/// An entry with its line parsed.
struct Recorded<'a> {
    entry: Entry<'a>,
    path: &'a RecordedPath,
    record: Record,
}

impl Comparer<'_> {
    /// Also notes in `batch` what was read, and what was added to a directory.
    pub(super) fn compare_entry(&self, observer: &mut Observer, entry: Entry, batch: &mut Batch) -> Outcome {
        let old = Recorded { entry, path: &entry.path(), record: entry.record() };
        let files_before = batch.read.files;
        let outcome = self.examine(observer, &old, batch);
        if old.record.kind.is_file() && self.goal.reads_content() && batch.read.files == files_before {
            self.tree.pool.progress.skip(Amount::file(old.record.size));
        }
        outcome.unwrap_or_else(|fault| match fault {
            Fault::Gone(_) => Some(Difference::Missing),
            Fault::Swapped | Fault::OtherSize => Some(Difference::Changed(None)),
            Fault::Loop | Fault::Io(_) => Some(Difference::Unreadable(fault.to_string().into())),
        })
    }

    fn examine(&self, observer: &mut Observer, old: &Recorded, batch: &mut Batch) -> Result<Outcome, Fault> {
        let Recorded { entry, path, ref record } = *old;
        if self.goal.records_changes() && observer.cursor.is_the_manifest(path) {
            return Ok(Some(Difference::IsTheManifest));
        }
        if record.kind == Kind::Unreadable {
            return Ok(Some(self.examine_never_read(observer, old)));
        }
        let purpose = if self.goal.records_changes() { Purpose::Record } else { Purpose::Check(record) };
        if let Some((_, stream)) = self.stream.filter(|&(index, _)| index == entry.index) {
            let new = observer.read_stream(stream, path, record.kind, purpose)?.record;
            return Ok(self.compare_content(record, new, batch));
        }
        // The usual case needs no stat first: the open file tells its kind and size.
        let checks_content = matches!(self.goal, Goal::Check(check) if check.reads_content);
        if checks_content && record.kind == Kind::File && !record.followed {
            return Ok(self.compare_content(
                record,
                observer.read(path, Kind::File, false, purpose)?.record,
                batch,
            ));
        }

        let seen = observer.cursor.look(path, record.followed.into())?;
        let stands_in_for_stream = match (record.kind, seen.kind(record.kind == Kind::Stream)) {
            (Kind::Stream, Kind::File) => true,
            (Kind::Mount, Kind::Directory) => false,
            (recorded, found) if recorded == found => false,
            _ => return Ok(Some(Difference::Changed(None))),
        };
        // A file that stands in for a stream cannot be expected to have the stream's metadata.
        let comparable =
            |now: Metadata| if stands_in_for_stream { record.metadata } else { now.for_kind(record.kind) };
        if record.kind == Kind::Directory {
            let metadata = self.find_added(observer, old, &seen, &mut batch.added)?;
            return Ok(self.compare_metadata(record, comparable(metadata)));
        }
        if record.kind.has_tag() {
            // The size of a file that takes no room on a disk may lie, so only reading tells.
            let believes_size =
                seen.kind(false) == Kind::File && (seen.stat.stored || !self.goal.reads_content());
            if believes_size && seen.stat.size != record.size {
                return Ok(Some(Difference::Changed(None)));
            }
            if self.must_read(record, &seen) {
                let new = observer.read(path, record.kind, seen.followed, purpose)?.record;
                return Ok(self.compare_content(
                    record,
                    Record { metadata: comparable(new.metadata), ..new },
                    batch,
                ));
            }
        }
        Ok(self.compare_metadata(record, comparable((&seen.stat).into())))
    }

    /// A `u` entry never passes a check, even if its path is gone. An update must be able to drop it.
    fn examine_never_read(&self, observer: &mut Observer, old: &Recorded) -> Difference {
        let mut look = || observer.cursor.look(old.path, self.tree.links.for_entry(old.entry).follow);
        match self.goal {
            Goal::Update(_) if matches!(look(), Err(Fault::Gone(_))) => Difference::Missing,
            _ => Difference::NeverRead,
        }
    }

    fn must_read(&self, record: &Record, seen: &Seen) -> bool {
        match self.goal {
            // A link's target is part of what it is, and costs nothing to read.
            goal if !goal.reads_content() => record.kind == Kind::Link,
            Goal::Update(update) if update.trusts_mtime => {
                (Some(seen.stat.modified), seen.stat.size) != (record.metadata.mtime, record.size)
            }
            _ => true,
        }
    }

    fn compare_content(&self, old: &Record, new: Record, batch: &mut Batch) -> Outcome {
        if new.kind.is_file() {
            batch.read += Amount::file(new.size);
        }
        if new.size == old.size && new.tag == old.tag {
            return self.compare_metadata(old, new.metadata);
        }
        let looks_untouched =
            new.size == old.size && old.metadata.mtime.is_some() && new.metadata.mtime == old.metadata.mtime;
        let new = Box::new(new);
        Some(if looks_untouched { Difference::Corrupt(new) } else { Difference::Changed(Some(new)) })
    }

    fn compare_metadata(&self, old: &Record, metadata: Metadata) -> Outcome {
        let is_ignored = matches!(self.goal, Goal::Check(check) if check.ignores_metadata);
        let counts = !is_ignored && self.baseline.authentic().is_some();
        (counts && metadata.differs_from(&old.metadata))
            .then(|| Difference::Metadata(Box::new(Record { metadata, ..*old })))
    }

    /// Merges a directory's listing with the entries after its own, and returns its metadata.
    fn find_added(
        &self,
        observer: &mut Observer,
        directory: &Recorded,
        seen: &Seen,
        added: &mut Vec<Root>,
    ) -> Result<Metadata, Fault> {
        let (stat, names) = observer.cursor.list(directory.path, seen.followed.into())?;
        let mut next = directory.entry.index.next();
        for (name, file_type) in names.iter() {
            let path = directory.path.join(name);
            match self.baseline.list().search_from(next, &path) {
                Ok(index) => next = index.next(),
                Err(index) => {
                    next = index;
                    added.push(Root {
                        path: Cow::Owned(path),
                        policy: self.tree.links.for_new_path(),
                        file_type,
                    });
                }
            }
        }
        Ok((&stat).into())
    }
}
