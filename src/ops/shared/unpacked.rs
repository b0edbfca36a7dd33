//! The tree that unpacking an archive would give, with each file's content hashed and nothing written.

use std::collections::{BTreeMap, HashMap};

use super::Run;
use crate::archive::{Archive, Body, Member, refusal};
use crate::error::{Error, Result};
use crate::key::{Content, Tagger};
use crate::manifest::{Column, Kind, Metadata, Record, RecordedPath, RecordedPathBuf};
use crate::run::Amount;
use crate::tree::{ContentReader, Extras, Fault, Purpose, ReadPlan};

#[derive(Clone)]
pub(in crate::ops) struct Node {
    /// Its tag depends on the path, and is not to be used.
    record: Record,
    /// Absent for a file that was too large to read.
    content: Option<Content>,
    /// A directory that is no member, and has members in it.
    pub is_implied: bool,
}

impl Node {
    pub fn implied() -> Box<Self> {
        let record = Record::untagged(Kind::Directory, false, Metadata::default());
        Box::new(Self { record, content: None, is_implied: true })
    }

    pub fn kind(&self) -> Kind {
        self.record.kind
    }

    /// Its record as an entry of this `kind` at `path`.
    pub fn record(&self, kind: Kind, path: &RecordedPath, tagger: &Tagger) -> Record {
        let tag = self.content.as_ref().map(|content| tagger.tag(kind as u8, content, path.as_bytes()));
        Record { kind, tag: tag.unwrap_or_default(), ..self.record }
    }

    /// Whether the archive says nothing of a column that such an entry has, and that can make a difference.
    pub fn lacks(&self, column: Column) -> bool {
        column != Column::Written
            && column.applies_to(self.kind())
            && !self.record.metadata.write(column, &mut Vec::new())
    }
}

pub(in crate::ops) struct Unpacked {
    /// By their names in the archive. `.` is here only if it is a member.
    pub nodes: BTreeMap<RecordedPathBuf, Box<Node>>,
    pub read: Amount,
}

/// The members so far.
#[derive(Default)]
struct Unpacker {
    nodes: HashMap<RecordedPathBuf, Box<Node>>,
    read: Amount,
}

impl Unpacked {
    /// Reads all of `archive`. A file of over `largest` bytes is passed over, and gets only its size.
    pub fn read(archive: &mut Archive, run: &Run, tagger: &Tagger, largest: u64) -> Result<Self> {
        let context = run.read_context();
        let plan = ReadPlan::new(&context, tagger, None, Extras::default())?;
        let mut reader = ContentReader::new(&plan);
        let mut tree = Unpacker::default();
        // Each later name of a file, and its first.
        let mut first_names = BTreeMap::new();
        let outcome = archive.read(|member| {
            run.pool.fail_if_cancelled()?;
            if let Body::HardLink(target) = &member.body {
                let first = first_names.get(target).unwrap_or(target).clone();
                first_names.insert(member.path.clone(), first);
            }
            tree.add(member, &mut reader, largest)
        });
        run.pool.fail_if_cancelled().and(outcome)?;
        for first in first_names.values() {
            tree.nodes.entry(first.clone()).and_modify(|node| {
                node.record.metadata.links = node.record.metadata.links.map(|count| count + 1);
            });
        }
        for (later, first) in first_names {
            tree.nodes.insert(later, tree.nodes[&first].clone());
        }
        Ok(Self { nodes: tree.nodes.into_iter().collect(), read: tree.read })
    }
}

impl Unpacker {
    fn add(&mut self, member: Member, reader: &mut ContentReader, largest: u64) -> Result<()> {
        let Member { path, body, metadata } = member;
        self.make_room(&path, matches!(body, Body::Directory))?;
        let untagged = |kind| Record::untagged(kind, false, Metadata { links: Some(1), ..metadata });
        let (record, content) = match body {
            Body::File(size, _) if size > largest => (Record { size, ..untagged(Kind::File) }, None),
            Body::File(_, bytes) => {
                let read = reader.stream(bytes, &path, untagged(Kind::File), Purpose::Record);
                let observed = read.map_err(|fault| match fault {
                    Fault::Io(error) => Error::from(error),
                    other => refusal(other),
                })?;
                self.read += observed.read;
                (observed.record, observed.content)
            }
            Body::Link(target) => {
                let observed = reader.link(&target, &path, untagged(Kind::Link));
                (observed.record, observed.content)
            }
            Body::HardLink(target) => {
                let first = self.nodes.get(&target).filter(|node| node.kind() != Kind::Directory);
                let absent =
                    || refusal(format_args!("it is a hard link to {target}, which is no earlier file"));
                let Node { record, content, .. } = Node::clone(first.ok_or_else(absent)?);
                // Some unpackers apply the metadata of each name, and others that of the first.
                if record.metadata.differs_from(&metadata) {
                    return Err(refusal(format_args!("it is a hard link to {target}, with other metadata")));
                }
                (record, content)
            }
            Body::Directory => (untagged(Kind::Directory), None),
            Body::Other => (untagged(Kind::Other), None),
        };
        self.nodes.insert(path, Box::new(Node { record, content, is_implied: false }));
        Ok(())
    }

    /// Fails unless `path` is free, and all above it are directories. Adds those that are implied.
    fn make_room(&mut self, path: &RecordedPath, is_directory: bool) -> Result<()> {
        match self.nodes.get(path) {
            Some(node) if !node.is_implied => return Err(refusal("the name comes twice")),
            Some(_) if !is_directory => {
                return Err(refusal("members lie beneath it, and it is no directory"));
            }
            _ => {}
        }
        for above in path.ancestors().filter(|&above| above != RecordedPath::CURRENT) {
            match self.nodes.get(above).map(|node| node.kind()) {
                Some(Kind::Directory) => break,
                Some(kind) => {
                    return Err(refusal(format_args!("it lies beneath {above}, which is a {}", kind.name())));
                }
                None => drop(self.nodes.insert(above.to_owned(), Node::implied())),
            }
        }
        Ok(())
    }
}

/// Fails if one of the `options` is set. Each has its name.
pub(in crate::ops) fn refuse_with_archive(options: &[(bool, &str)]) -> Result<()> {
    let set = options.iter().find(|(is_set, _)| *is_set);
    set.map_or(Ok(()), |(_, name)| Err(Error::usage(format_args!("an archive cannot go with {name}"))))
}
