//! The line of one entry.

use std::borrow::Cow;

use super::{Column, Columns, Metadata, number, push_number, split_once};
use crate::key::Tag;
use crate::manifest::RecordedPath;
use crate::text::{escape, push_hex, unescape, unhex_into};

/// The most names in a signed path. The work for an entry grows with the length of its path times the number of its names.
const MAX_SIGNED_NAMES: usize = 256;

/// What an entry describes. The value is its letter in the manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
#[non_exhaustive]
pub enum Kind {
    /// A regular file, or a stream that was given a file's name.
    File = b'f',
    /// A pipe or device that the user named, and whose bytes were read.
    Stream = b's',
    /// A symbolic link.
    Link = b'l',
    /// A directory, whose children are all listed unless they are excluded.
    Directory = b'd',
    /// A directory on another file system, not entered.
    Mount = b'm',
    /// A pipe, socket or device met in a directory, never opened.
    Other = b'o',
    /// Something that could not be read or listed. It never verifies.
    Unreadable = b'u',
}

impl Kind {
    const ALL: [Self; 7] =
        [Self::File, Self::Stream, Self::Link, Self::Directory, Self::Mount, Self::Other, Self::Unreadable];

    #[inline]
    pub(super) fn from_letter(letter: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|&kind| kind as u8 == letter)
    }

    /// The word for it in a [`Change`](crate::Change).
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Stream => "stream",
            Self::Link => "link",
            Self::Directory => "directory",
            Self::Mount => "mount",
            Self::Other => "other",
            Self::Unreadable => "unreadable",
        }
    }

    pub(crate) fn has_tag(self) -> bool {
        self.is_file() || self == Self::Link
    }

    pub(crate) fn has_attributes(self) -> bool {
        Column::Xattr.applies_to(self)
    }

    /// Whether this is a directory, entered or not.
    pub(crate) fn is_directory(self) -> bool {
        matches!(self, Self::Directory | Self::Mount)
    }

    /// Whether this is a file or a stream, whose bytes are read.
    pub fn is_file(self) -> bool {
        matches!(self, Self::File | Self::Stream)
    }
}

/// The fields of an entry, without its path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Record {
    pub kind: Kind,
    /// The path is a link, and this describes what it led to.
    pub followed: bool,
    /// The tag and the size are zero for a kind that has no tag.
    pub tag: Tag,
    pub size: u64,
    pub metadata: Metadata,
}

/// The widths and columns of a manifest's entries.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub tag_len: usize,
    pub columns: Columns,
    /// A tag is then of the content alone, and no entry may lead out of the directory.
    pub is_signed: bool,
}

impl Layout {
    /// A signed manifest may be a stranger's. So it names nothing outside its directory, and nothing endless.
    pub fn check_entry(self, path: &RecordedPath, record: &Record) -> Result<(), &'static str> {
        match record {
            _ if !self.is_signed => Ok(()),
            Record { followed: true, .. } => Err("a signed manifest follows no links"),
            Record { kind: Kind::Stream, .. } => {
                Err("a signed manifest cannot record the bytes of a pipe or device")
            }
            _ if path.names().nth(MAX_SIGNED_NAMES).is_some() => {
                Err("a signed manifest cannot have a path of more than 256 names")
            }
            _ => self.check_path(path),
        }
    }

    pub fn check_path(self, path: &RecordedPath) -> Result<(), &'static str> {
        match self.is_signed && (path.is_absolute() || path.names().any(|name| name == b"..")) {
            true => Err("a signed manifest cannot have an absolute path, or one with `..`"),
            false => Ok(()),
        }
    }
}

impl Record {
    pub fn untagged(kind: Kind, followed: bool, metadata: Metadata) -> Self {
        Self { kind, followed, tag: Tag::default(), size: 0, metadata: metadata.for_kind(kind) }
    }

    /// Appends the entry's line.
    pub(in crate::manifest) fn write(&self, path: &RecordedPath, layout: Layout, out: &mut Vec<u8>) {
        out.push(self.kind as u8);
        out.extend_from_slice(if self.followed { b"@ " } else { b" " });
        if self.kind.has_tag() {
            push_hex(out, &self.tag.0[..layout.tag_len]);
            out.push(b' ');
            push_number(out, self.size);
            out.push(b' ');
        } else {
            out.extend_from_slice(b"- - ");
        }
        for column in layout.columns.iter() {
            if !self.metadata.write(column, out) {
                out.push(b'-');
            }
            out.push(b' ');
        }
        out.extend_from_slice(escape(path.as_bytes()).as_bytes());
        out.push(b'\n');
    }

    /// Reads the fields of a line, and returns the rest: its path, still escaped.
    pub(in crate::manifest) fn parse(line: &[u8], layout: Layout) -> Result<(Self, &[u8]), &'static str> {
        let (kind, followed, rest) = match line {
            [letter, b' ', rest @ ..] => (Kind::from_letter(*letter), false, rest),
            [letter, b'@', b' ', rest @ ..] => (Kind::from_letter(*letter), true, rest),
            _ => (None, false, line),
        };
        let kind = kind.ok_or("unknown line where an entry or the seal should be")?;
        let mut fields = Fields(rest);
        let tag = fields.next("bad tag", |field| {
            let mut tag = Tag::default();
            unhex_into(field, &mut tag.0[..layout.tag_len]).then_some(tag)
        })?;
        let size = fields.next("bad size", number)?;
        let mut metadata = Metadata::default();
        for column in layout.columns.iter() {
            fields.next(column.parse_error(), |field| metadata.parse(column, field))?;
        }
        if tag.is_some() != kind.has_tag()
            || size.is_some() != kind.has_tag()
            || metadata != metadata.for_kind(kind)
        {
            return Err("the fields do not fit the kind of entry");
        }
        Ok((
            Self { kind, followed, tag: tag.unwrap_or_default(), size: size.unwrap_or(0), metadata },
            fields.0,
        ))
    }
}

pub(in crate::manifest) fn parse_entry(
    line: &[u8],
    layout: Layout,
) -> Result<(Cow<'_, RecordedPath>, Record), &'static str> {
    let (record, path) = Record::parse(line, layout)?;
    let path = parse_path(path)?;
    layout.check_entry(&path, &record).map(|()| (path, record))
}

fn parse_path(field: &[u8]) -> Result<Cow<'_, RecordedPath>, &'static str> {
    match unescape(field).ok_or("the path is wrongly escaped, or not UTF-8")? {
        bytes if !RecordedPath::is_normal(&bytes) => {
            Err("the path has a `.`, a spare slash or a zero byte in it")
        }
        Cow::Borrowed(bytes) => Ok(Cow::Borrowed(RecordedPath::from_normal(bytes))),
        Cow::Owned(bytes) => Ok(Cow::Owned(RecordedPath::from_normal(&bytes).to_owned())),
    }
}

struct Fields<'a>(&'a [u8]);

impl Fields<'_> {
    /// The next field, unless it is `-`.
    fn next<T>(
        &mut self,
        bad: &'static str,
        parse: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Result<Option<T>, &'static str> {
        let field;
        (field, self.0) = split_once(self.0, b' ').ok_or("the entry has too few fields")?;
        if field == b"-" { Ok(None) } else { parse(field).map(Some).ok_or(bad) }
    }
}
