//! Opens what is at a path in a tree, and has it read.

use std::io;

use super::content::ContentReader;
use super::{Observed, Purpose, ReadPlan};
use crate::error::cause;
use crate::manifest::{Attributes, Column, Kind, Record, RecordedPath};
use crate::run::Amount;
use crate::sys::{self, FileType, Follow};
use crate::tree::{Cursor, Fault, Item, Tree};

/// One thread's state for looking at a tree and reading it.
pub(crate) struct Observer<'a> {
    pub cursor: Cursor<'a>,
    content: ContentReader<'a>,
    plan: &'a ReadPlan<'a>,
}

impl<'a> Observer<'a> {
    pub fn new(tree: &'a Tree<'a>, plan: &'a ReadPlan<'a>) -> Self {
        Self { cursor: tree.cursor(), content: ContentReader::new(plan), plan }
    }

    /// Makes the entry for something that a walk found. The error is its cause, in words.
    pub fn record(&mut self, item: &Item) -> Result<Observed, String> {
        let mut observed = match item.directory {
            Some(listed) => Observed::without_content(*listed.map_err(Fault::to_string)?),
            None => self.record_leaf(item).map_err(|fault| fault.to_string())?,
        };
        self.add_attributes(&item.path, &mut observed.record).map_err(|fault| fault.to_string())?;
        Ok(observed)
    }

    fn record_leaf(&mut self, item: &Item) -> Result<Observed, Fault> {
        if item.file_type == Some(FileType::File) {
            return self.read(&item.path, Kind::File, false, Purpose::Record);
        }
        let seen = self.cursor.look(&item.path, item.policy.follow)?;
        match seen.kind(item.policy.named) {
            Kind::Directory => Err(Fault::Swapped),
            Kind::Other => Ok(Observed::without_content(seen.record(Kind::Other))),
            kind => self.read(&item.path, kind, seen.followed, Purpose::Record),
        }
    }

    /// Reads the file, stream or link at `path`, and makes sure that it is of that `kind`.
    pub fn read(
        &mut self,
        path: &RecordedPath,
        kind: Kind,
        followed: bool,
        purpose: Purpose,
    ) -> Result<Observed, Fault> {
        if let Some(stream) = self.plan.stream_at(path) {
            let record = Record::untagged(kind, false, Default::default());
            return self.content.stream(stream, path, record, purpose);
        }
        let (directory, name) = self.cursor.locate(path, followed.into())?;
        let not_opened = |error: io::Error| match kind != Kind::Stream && sys::is_wrong_type(&error) {
            true => Fault::Swapped,
            false => Fault::in_lookup(error),
        };
        let opened = match kind {
            Kind::Link => {
                let target = directory.read_link(&name).map_err(not_opened)?;
                let stat = directory.stat(&name, Follow::No).map_err(Fault::in_lookup)?;
                return Ok(self.content.link(&target, path, Record::untagged(kind, false, (&stat).into())));
            }
            Kind::File => {
                match self.content.known_file(|| directory.stat(&name, followed.into()), path, followed) {
                    Some(observed) => return Ok(observed),
                    None => directory.open_file(&name, followed.into()),
                }
            }
            _ => {
                // Its writer may be waiting for another of our pipes to be opened.
                let _lent = self.plan.context.pool.gate.lend_permit();
                directory.open_stream(&name, followed.into())
            }
        };
        self.content.file(opened.map_err(not_opened)?, path, kind, followed, purpose)
    }

    /// What is at `path`, as far as that shows without reading it. The record has no tag.
    pub fn describe(&mut self, path: &RecordedPath, follow: Follow, reads_streams: bool) -> Option<Record> {
        let seen = self.cursor.look(path, follow).ok()?;
        let mut record = Record { size: seen.stat.size, ..seen.record(seen.kind(reads_streams)) };
        // The verdict stands without them.
        let _ = self.add_attributes(path, &mut record);
        Some(record)
    }

    /// Like [`ContentReader::grown`], for the file at `path`.
    pub fn read_grown(
        &mut self,
        path: &RecordedPath,
        old: &Record,
        tags_all: bool,
    ) -> Option<(Record, Amount)> {
        let (directory, name) = self.cursor.locate(path, old.followed.into()).ok()?;
        self.content.grown(&directory.open_file(&name, old.followed.into()).ok()?, path, old, tags_all)
    }

    /// Completes the `record` of what is at `path`. Returns the same attributes under the keys of the second
    /// manifest, if the run has one.
    pub fn add_attributes(&mut self, path: &RecordedPath, record: &mut Record) -> Result<Attributes, Fault> {
        let (plan, columns) = (self.plan, self.plan.columns);
        if !columns.has_attributes() || !record.kind.has_attributes() || plan.stream_at(path).is_some() {
            return Ok(Attributes::default());
        }
        let (directory, name) = self.cursor.locate(path, record.followed.into())?;
        let is_wanted = |name: &[u8]| columns.has(Column::of_attribute(name));
        let failed = |error: io::Error| {
            Fault::Io(io::Error::new(error.kind(), format!("cannot read its attributes: {}", cause(&error))))
        };
        let mut all =
            sys::read_attributes(directory, &name, record.followed.into(), is_wanted).map_err(failed)?;
        all.sort_unstable();
        let [first, second] = [plan.described, plan.extras.second]
            .map(|manifest| manifest.map(|manifest| manifest.tag_attributes(&all, path)).unwrap_or_default());
        record.metadata.attributes = first;
        Ok(second)
    }
}
