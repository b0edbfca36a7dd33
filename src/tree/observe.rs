//! Turns what is at a path into the fields of an entry.

use std::fs::File;
use std::io::{self, Read};

use super::{Cursor, Extras, Fault, Item, Tree};
use crate::key::{Content, Tag, Tagger};
use crate::manifest::{Kind, Metadata, Record, RecordedPath};
use crate::read::{Checked, HardLinks, Hashed, ReadContext, Reader, Sink, wait_until_settled};
use crate::run::{Amount, Pool};
use crate::sums::Sum;
use crate::sys::{self, FileType, Follow, Stat};

/// Why content is read, which decides how far and how carefully.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// To make a new entry.
    Record,
    /// To learn whether this entry still holds.
    Check(&'a Record),
}

impl Purpose<'_> {
    /// The most bytes to read. One more than the recorded size settles a check.
    fn limit(self) -> u64 {
        match self {
            Self::Record => u64::MAX,
            Self::Check(expected) => expected.size.saturating_add(1),
        }
    }
}

/// What is at a path now.
pub(crate) struct Observed {
    pub record: Record,
    /// What was read, for trying it under other paths. Absent after a check that matched.
    pub content: Option<Content>,
    /// A file whose content was known from another of its names counts, but not its bytes.
    pub read: Amount,
    /// The [extras](Extras) that the run wants.
    pub sums: Vec<Sum>,
    pub second_tag: Option<Tag>,
}

impl Observed {
    fn without_content(record: Record) -> Self {
        let observed =
            Self { record, content: None, read: Amount::default(), sums: Vec::new(), second_tag: None };
        Self { read: observed.gone_through(), ..observed }
    }

    /// What this counts for in the progress, even if its bytes did not have to be read.
    pub fn gone_through(&self) -> Amount {
        if self.record.kind.is_file() { Amount::file(self.record.size) } else { Amount::default() }
    }
}

/// One thread's state for looking at a tree and reading it.
pub(crate) struct Observer<'a> {
    pub cursor: Cursor<'a>,
    pub(super) reader: Reader<'a>,
    pub(super) tagger: &'a Tagger,
    extras: &'a Extras<'a>,
    hard_links: &'a HardLinks,
    pool: &'a Pool,
}

impl<'a> Observer<'a> {
    pub fn new(tree: &'a Tree<'a>, reading: &'a ReadContext<'a>, tagger: &'a Tagger) -> Self {
        Self {
            cursor: tree.cursor(),
            reader: Reader::new(reading),
            tagger,
            extras: &tree.extras,
            hard_links: &tree.hard_links,
            pool: tree.pool,
        }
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
            Kind::Other => Ok(Observed::without_content(Record::untagged(
                Kind::Other,
                seen.followed,
                (&seen.stat).into(),
            ))),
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
        let (directory, name) = self.cursor.locate(path)?;
        let not_opened = |error: io::Error| match kind != Kind::Stream && sys::is_wrong_type(&error) {
            true => Fault::Swapped,
            false => Fault::in_lookup(error),
        };
        if kind == Kind::Link {
            let target = directory.read_link(name).map_err(not_opened)?;
            let stat = directory.stat(name, Follow::No).map_err(Fault::in_lookup)?;
            let record = Record::untagged(kind, false, (&stat).into());
            let second = self.extras.second_tagger.map(|tagger| tagger.content(&target));
            return Ok(self.tagged(record, Hashed { second, ..self.tagger.content(&target).into() }, path));
        }
        let opened = match kind {
            Kind::File => directory.open_file(name, followed.into()),
            _ => {
                // Its writer may be waiting for another of our pipes to be opened.
                let _aside = self.pool.gate.step_aside();
                directory.open_stream(name, followed.into())
            }
        };
        let file = opened.map_err(not_opened)?;
        if let Some(finished) = self.cursor.tree.finished.filter(|_| kind == Kind::File) {
            return self.recall_or_read(finished, &file, path, followed, purpose);
        }
        let records_file = kind == Kind::File && matches!(purpose, Purpose::Record);
        if records_file
            && !self.extras.are_wanted()
            && let Some((stat, content)) = self.reader.record_if_small(&file, || self.tagger.hasher())
        {
            return Ok(self.tagged(Record::untagged(kind, followed, (&stat).into()), content.into(), path));
        }
        let mut stat = sys::stat_file(&file).map_err(Fault::Io)?;
        if records_file && self.extras.are_wanted() {
            // A file that has only just changed would be read twice, and other tools' hashes are slow.
            (stat, _) = wait_until_settled(&file, stat).map_err(Fault::Io)?;
        } else if records_file {
            self.reader.learn(&file, &stat);
        }
        let record = Record::untagged(kind, followed, (&stat).into());
        match (stat.file_type, kind) {
            (FileType::File, _) => self.read_file(&file, &stat, path, record, purpose),
            (FileType::Special, Kind::Stream) => {
                sys::widen_pipe(&file);
                self.read_source(&file, path, record, purpose)
            }
            _ => Err(Fault::Swapped),
        }
    }

    /// Reads a stream of the caller's in place of what is at `path`. It has no metadata.
    pub fn read_stream(
        &mut self,
        stream: impl Read,
        path: &RecordedPath,
        kind: Kind,
        purpose: Purpose,
    ) -> Result<Observed, Fault> {
        self.read_source(stream, path, Record::untagged(kind, false, Metadata::default()), purpose)
    }

    fn read_source(
        &mut self,
        source: impl Read,
        path: &RecordedPath,
        record: Record,
        purpose: Purpose,
    ) -> Result<Observed, Fault> {
        let hashers = self.extras.hashers(self.tagger, &self.extras.kinds_for(path, false));
        let hashed = self.reader.stream(source, purpose.limit(), hashers);
        self.pool.progress.advance(Amount::file(0));
        Ok(self.tagged(record, hashed.map_err(Fault::Io)?, path))
    }

    pub(super) fn read_file(
        &mut self,
        file: &File,
        stat: &Stat,
        path: &RecordedPath,
        record: Record,
        purpose: Purpose,
    ) -> Result<Observed, Fault> {
        let tagger = self.tagger;
        let outcome = match purpose {
            // The size of a file that takes no room on a disk may lie, so only reading tells.
            Purpose::Check(expected) if stat.stored && stat.size != expected.size => {
                return Err(Fault::OtherSize { size: stat.size, mtime: stat.modified });
            }
            _ if HardLinks::applies_to(stat) => self.read_hard_link(file, stat, path, record, purpose),
            Purpose::Check(&Record { tag, size, .. }) if !self.extras.are_wanted() => {
                let fits = |content: &Content| {
                    content.size == size && tagger.tag(record.kind as u8, content, path.as_bytes()) == tag
                };
                self.reader.check(file, stat, size, || tagger.hasher(), fits).map(|checked| match checked {
                    Checked::AsExpected => Observed::without_content(Record { tag, size, ..record }),
                    Checked::Differs(content) => self.tagged(record, content.into(), path),
                })
            }
            _ => self.hash(file, stat, path, purpose).map(|hashed| self.tagged(record, hashed, path)),
        };
        self.pool.progress.advance(Amount::file(0));
        outcome.map_err(Fault::Io)
    }

    fn read_hard_link(
        &mut self,
        file: &File,
        stat: &Stat,
        path: &RecordedPath,
        record: Record,
        purpose: Purpose,
    ) -> io::Result<Observed> {
        let (hard_links, pool, mut was_read) = (self.hard_links, self.pool, false);
        let hashed = hard_links.get_or_read(stat, &pool.gate, || {
            was_read = true;
            self.hash(file, stat, path, purpose)
        })?;
        let observed = self.tagged(record, hashed, path);
        if was_read {
            return Ok(observed);
        }
        self.pool.progress.advance(Amount::bytes(stat.size));
        Ok(Observed { read: Amount::file(0), ..observed })
    }

    fn hash(
        &mut self,
        file: &File,
        stat: &Stat,
        path: &RecordedPath,
        purpose: Purpose,
    ) -> io::Result<Hashed> {
        let (tagger, extras) = (self.tagger, self.extras);
        if !extras.are_wanted() {
            return self.feed(file, stat, purpose, || tagger.hasher()).map(Hashed::from);
        }
        let kinds = extras.kinds_for(path, HardLinks::applies_to(stat));
        self.feed(file, stat, purpose, || extras.hashers(tagger, &kinds))
    }

    fn feed<S: Sink<Output: PartialEq>>(
        &mut self,
        file: &File,
        stat: &Stat,
        purpose: Purpose,
        new_sink: impl Fn() -> S,
    ) -> io::Result<S::Output> {
        match purpose {
            Purpose::Record => self.reader.record(file, stat, new_sink),
            Purpose::Check(expected) => self.reader.read_up_to(file, stat, expected.size, new_sink),
        }
    }

    fn tagged(
        &self,
        record: Record,
        Hashed { content, second, sums }: Hashed,
        path: &RecordedPath,
    ) -> Observed {
        let tag =
            |tagger: &Tagger, content: &Content| tagger.tag(record.kind as u8, content, path.as_bytes());
        let second_tag =
            self.extras.second_tagger.zip(second.as_ref()).map(|(tagger, second)| tag(tagger, second));
        let record = Record { tag: tag(self.tagger, &content), size: content.size, ..record };
        Observed { content: Some(content), sums, second_tag, ..Observed::without_content(record) }
    }
}
