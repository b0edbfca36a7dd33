//! Turns what is at a path into the fields of an entry.

use std::fs::File;
use std::io;

use super::{Cursor, Fault, Item, Tree};
use crate::key::{Content, Keys};
use crate::manifest::{Kind, Metadata, Record};
use crate::progress::Amount;
use crate::read::{self, Purpose, Reader, Reading};
use crate::sys::{self, FileType, Follow, Stat};

/// An entry before it has a path to be tagged with.
pub(crate) struct Observed {
    record: Record,
    pub content: Option<Content>,
    /// The regular file that was read, and its state before that.
    source: Option<(File, Stat)>,
}

impl Observed {
    fn new(kind: Kind, followed: bool, metadata: Metadata, content: Option<Content>) -> Self {
        Self { record: Record::untagged(kind, followed, metadata), content, source: None }
    }

    /// Fails if the content may be a mix of two states of its file.
    pub fn is_whole(&self) -> Result<(), Fault> {
        self.source
            .as_ref()
            .map_or(Ok(()), |(file, before)| read::is_unchanged(file, before))
            .map_err(Fault::Io)
    }

    pub fn set_metadata(&mut self, metadata: Metadata) {
        self.record.metadata = metadata;
    }

    pub fn tagged(&self, keys: &Keys, path: &[u8]) -> Record {
        match &self.content {
            Some(content) => Record {
                tag: keys.tag(self.record.kind as u8, content, path),
                size: content.size,
                ..self.record
            },
            None => self.record,
        }
    }
}

/// One thread's means of looking at a tree and reading it.
pub(crate) struct Observer<'a> {
    pub cursor: Cursor<'a>,
    reader: Reader<'a>,
    reading: &'a Reading<'a>,
}

impl<'a> Observer<'a> {
    pub fn new(tree: &'a Tree<'a>, reading: &'a Reading<'a>) -> Self {
        Self { cursor: tree.cursor(), reader: reading.reader(), reading }
    }

    /// Reads something that a walk found, to record it. The error is its cause, in words.
    pub fn record(&mut self, item: &Item) -> Result<Observed, String> {
        if let Some(outcome) = item.directory {
            return outcome
                .map(|&record| Observed { record, content: None, source: None })
                .map_err(Fault::to_string);
        }
        let observed = if item.file_type == Some(FileType::File) {
            self.read(&item.path, Kind::File, false, Purpose::Record)
        } else {
            self.cursor.look(&item.path, item.reach.follow).and_then(|seen| {
                match seen.kind(item.reach.named) {
                    Kind::Directory => Err(Fault::Swapped),
                    Kind::Other => Ok(Observed::new(Kind::Other, seen.followed, (&seen.stat).into(), None)),
                    kind => self.read(&item.path, kind, seen.followed, Purpose::Record),
                }
            })
        };
        observed.map_err(|fault| fault.to_string())
    }

    /// Reads the file, stream or link at `path`, and makes sure that it is of that `kind`.
    pub fn read(
        &mut self,
        path: &[u8],
        kind: Kind,
        followed: bool,
        purpose: Purpose,
    ) -> Result<Observed, Fault> {
        let (directory, name) = self.cursor.locate(path)?;
        let follow = Follow::from(followed);
        let not_opened = |error: io::Error| {
            if kind != Kind::Stream && sys::is_wrong_type(&error) {
                Fault::Swapped
            } else {
                Fault::in_lookup(error)
            }
        };
        if kind == Kind::Link {
            let target = directory.read_link(name).map_err(not_opened)?;
            let stat = directory.stat(name, Follow::No).map_err(Fault::in_lookup)?;
            let content = Content::new(target.len() as u64, self.reading.key.digest(&target));
            return Ok(Observed::new(kind, false, (&stat).into(), Some(content)));
        }
        let file = if kind == Kind::File {
            directory.open_file(name, follow)
        } else {
            directory.open_stream(name, follow)
        };
        let file = file.map_err(not_opened)?;
        let stat = sys::stat_file(&file).map_err(Fault::Io)?;
        let hashed = match (stat.file_type, kind) {
            // Where nothing is stored, the size may lie, and only reading tells.
            (FileType::File, _)
                if stat.stored && matches!(purpose, Purpose::Check(size) if size != stat.size) =>
            {
                return Err(Fault::OtherSize);
            }
            (FileType::File, _) => self.reader.file(&file, &stat, purpose),
            (FileType::Special, Kind::Stream) => self.reader.stream(&file, purpose),
            _ => return Err(Fault::Swapped),
        };
        let observed = self.finish(kind, followed, (&stat).into(), hashed)?;
        Ok(Observed { source: (stat.file_type == FileType::File).then_some((file, stat)), ..observed })
    }

    /// Reads standard input as an entry of this `kind`.
    pub fn read_stdin(&mut self, kind: Kind, purpose: Purpose) -> Result<Observed, Fault> {
        let hashed = sys::stdin().and_then(|stdin| self.reader.stream(&stdin, purpose));
        self.finish(kind, false, Metadata::default(), hashed)
    }

    fn finish(
        &self,
        kind: Kind,
        followed: bool,
        metadata: Metadata,
        hashed: io::Result<read::Hashed>,
    ) -> Result<Observed, Fault> {
        self.reading.progress.advance(Amount::file(0));
        let (size, digest) = hashed.map_err(Fault::Io)?;
        Ok(Observed::new(kind, followed, metadata, Some(Content::new(size, digest))))
    }
}
