//! From the state of a file to the fields of an entry.

use crate::manifest::{Kind, Metadata, Record, SetId, Written};
use crate::sys::{FileType, Stat};

/// What is at a path, before it is opened.
#[derive(Clone, Copy)]
pub(crate) struct Seen {
    pub stat: Stat,
    /// The path is a link, and `stat` is of its target.
    pub followed: bool,
}

impl Seen {
    /// The kind of entry that this would be. With `read_streams`, a pipe or device is read.
    pub fn kind(&self, read_streams: bool) -> Kind {
        match self.stat.file_type {
            FileType::File => Kind::File,
            FileType::Directory => Kind::Directory,
            FileType::Link => Kind::Link,
            FileType::Special if read_streams => Kind::Stream,
            FileType::Special => Kind::Other,
        }
    }

    /// Its fields as an entry of this `kind`, without a size or a tag.
    pub fn record(&self, kind: Kind) -> Record {
        Record::untagged(kind, self.followed, (&self.stat).into())
    }
}

/// All but the attributes, which take calls of their own.
impl From<&Stat> for Metadata {
    fn from(stat: &Stat) -> Self {
        let Stat { mode, owner, modified, links, special, .. } = *stat;
        let (written, setid) = (Some(Written(modified)), mode.map(|mode| SetId(mode & SetId::BITS)));
        Self {
            mode,
            owner,
            mtime: Some(modified),
            links: Some(links),
            device: special,
            written,
            setid,
            ..Self::default()
        }
    }
}
