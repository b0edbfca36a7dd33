//! Compares one entry with what is at its path.

use super::{Comparison, Depth, Extras, Outcome};
use crate::manifest::{Kind, Metadata, Record, path};
use crate::progress::Amount;
use crate::read::Purpose;
use crate::tree::{Fault, Observed, Observer, Reach, Root, Seen};

impl Comparison<'_> {
    pub(super) fn check(&self, observer: &mut Observer, index: usize, extras: &mut Extras) -> Outcome {
        let list = self.manifest.list;
        let entry = Entry { index, path: &list.path(index), record: list.record(index) };
        let files_before = extras.read.files;
        let outcome = self.check_entry(observer, &entry, extras);
        if entry.record.kind.is_file() && self.depth != Depth::Names && extras.read.files == files_before {
            self.reading.progress.forget(Amount::file(entry.record.size));
        }
        outcome.unwrap_or_else(|fault| match fault {
            Fault::Gone(_) => Outcome::Missing,
            Fault::Swapped | Fault::OtherSize => Outcome::Changed(None),
            Fault::Loop | Fault::Io(_) => Outcome::Unreadable(fault.to_string()),
        })
    }

    fn check_entry(
        &self,
        observer: &mut Observer,
        entry: &Entry,
        extras: &mut Extras,
    ) -> Result<Outcome, Fault> {
        let record = &entry.record;
        if record.kind == Kind::Unreadable {
            return Ok(Outcome::Unreadable("it could not be read when it was tagged".into()));
        }
        let purpose = if matches!(self.depth, Depth::Record { .. }) {
            Purpose::Record
        } else {
            Purpose::Check(record.size)
        };
        if self.stdin == Some(entry.index) {
            return self.judge(entry, &observer.read_stdin(record.kind, purpose)?, extras);
        }
        // The usual case needs no look first: the open file tells its kind and size.
        if self.depth == Depth::Content && record.kind == Kind::File && !record.followed {
            return self.judge(entry, &observer.read(entry.path, Kind::File, false, purpose)?, extras);
        }
        let seen = observer.cursor.look(entry.path, record.followed.into())?;
        let stands_in = match (record.kind, seen.kind(record.kind == Kind::Stream)) {
            (Kind::Stream, Kind::File) => true,
            (Kind::Mount, Kind::Directory) => false,
            (recorded, found) if recorded == found => false,
            _ => return Ok(Outcome::Changed(None)),
        };
        let mut metadata = Metadata::from(&seen.stat);
        if record.kind == Kind::Directory {
            metadata = self.find_added(observer, entry, &seen, &mut extras.added)?;
        } else if record.kind.has_tag() {
            // Where nothing is stored, the size may lie, and only reading tells.
            let sized = seen.kind(false) == Kind::File && (seen.stat.stored || self.depth == Depth::Names);
            if sized && seen.stat.size != record.size {
                return Ok(Outcome::Changed(None));
            }
            if self.must_read(record, &seen) {
                let mut observed = observer.read(entry.path, record.kind, seen.followed, purpose)?;
                if stands_in {
                    observed.set_metadata(record.metadata);
                }
                return self.judge(entry, &observed, extras);
            }
        }
        // A file that stands in for a stream cannot be expected to have the stream's metadata.
        let metadata = if stands_in { record.metadata } else { metadata.for_kind(record.kind) };
        Ok(same_content(record, metadata))
    }

    fn must_read(&self, record: &Record, seen: &Seen) -> bool {
        match self.depth {
            // A link's target is part of what it is, and costs nothing to read.
            Depth::Names => record.kind == Kind::Link,
            Depth::Record { trust_mtime: true } => {
                (Some(seen.stat.modified), seen.stat.size) != (record.metadata.mtime, record.size)
            }
            Depth::Content | Depth::Record { trust_mtime: false } => true,
        }
    }

    fn judge(&self, entry: &Entry, observed: &Observed, extras: &mut Extras) -> Result<Outcome, Fault> {
        let (old, new) = (&entry.record, observed.tagged(&self.manifest.keys, entry.path));
        if new.kind.is_file() {
            extras.read += Amount::file(new.size);
        }
        if new.size == old.size && new.tag == old.tag {
            return Ok(same_content(old, new.metadata));
        }
        observed.is_whole()?;
        let looks_untouched =
            new.size == old.size && old.metadata.mtime.is_some() && new.metadata.mtime == old.metadata.mtime;
        Ok(if looks_untouched {
            Outcome::Corrupt(Box::new(new))
        } else {
            Outcome::Changed(Some(Box::new(new)))
        })
    }

    /// Merges a directory's listing with the entries after its own, and returns its metadata.
    fn find_added(
        &self,
        observer: &mut Observer,
        entry: &Entry,
        seen: &Seen,
        added: &mut Vec<Root>,
    ) -> Result<Metadata, Fault> {
        let (stat, names) = self.rules().list(&mut observer.cursor, entry.path, seen.followed.into())?;
        let mut next = entry.index + 1;
        for (name, file_type) in (0..names.len()).map(|at| names.get(at)) {
            let path = path::join(entry.path, name);
            match self.manifest.list.find_from(next, &path) {
                Ok(index) => next = index + 1,
                Err(index) => {
                    next = index;
                    added.push(Root {
                        path: path.into(),
                        reach: Reach::unnamed(self.follow_added),
                        file_type,
                    });
                }
            }
        }
        Ok((&stat).into())
    }
}

struct Entry<'a> {
    index: usize,
    path: &'a [u8],
    record: Record,
}

fn same_content(record: &Record, metadata: Metadata) -> Outcome {
    if metadata.differs_from(&record.metadata) {
        Outcome::Metadata(Box::new(Record { metadata, ..*record }))
    } else {
        Outcome::Same
    }
}
