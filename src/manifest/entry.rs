//! One line for one path.

use std::borrow::Cow;
use std::io::Write;

use super::header::{Columns, Header};
use super::{RecordedPath, RecordedPathBuf, digits, number, split_once};
use crate::key::Tag;
use crate::text::{escape, push_hex, unescape, unhex_into};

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

    pub(super) fn from_letter(letter: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|&kind| kind as u8 == letter)
    }

    pub(crate) fn has_tag(self) -> bool {
        self.is_file() || self == Self::Link
    }

    /// Whether this is a file or a stream, whose bytes are read.
    pub fn is_file(self) -> bool {
        matches!(self, Self::File | Self::Stream)
    }
}

/// The optional columns of an entry. `None` is written as `-`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Metadata {
    pub mode: Option<u16>,
    pub owner: Option<(u32, u32)>,
    pub mtime: Option<(i64, u32)>,
}

impl Metadata {
    /// Keeps only the columns that apply to an entry of this kind.
    pub fn for_kind(self, kind: Kind) -> Self {
        Self {
            mode: self.mode.filter(|_| !matches!(kind, Kind::Link | Kind::Unreadable)),
            owner: self.owner.filter(|_| kind != Kind::Unreadable),
            mtime: self.mtime.filter(|_| kind == Kind::File),
        }
    }

    /// Takes these `columns` from `other`.
    pub fn with_columns_of(self, other: &Self, columns: Columns) -> Self {
        Self {
            mode: if columns.mode { other.mode } else { self.mode },
            owner: if columns.owner { other.owner } else { self.owner },
            mtime: if columns.mtime { other.mtime } else { self.mtime },
        }
    }

    /// A `-` on either side is no difference.
    pub fn differs_from(&self, other: &Self) -> bool {
        fn differ<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
            a.zip(b).is_some_and(|(a, b)| a != b)
        }
        differ(self.mode, other.mode) || differ(self.owner, other.owner) || differ(self.mtime, other.mtime)
    }
}

/// The fields of an entry, without its path.
#[derive(Clone, Copy, Debug)]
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
    pub(super) tag_len: usize,
    pub(super) columns: Columns,
}

impl Header {
    pub(crate) fn layout(&self) -> Layout {
        Layout { tag_len: self.algorithm.tag_len(), columns: self.columns }
    }
}

impl Record {
    pub fn untagged(kind: Kind, followed: bool, metadata: Metadata) -> Self {
        Self { kind, followed, tag: Tag::default(), size: 0, metadata: metadata.for_kind(kind) }
    }

    /// Appends the entry's line.
    pub(super) fn write(&self, path: &RecordedPath, layout: Layout, out: &mut Vec<u8>) {
        fn column<T>(
            out: &mut Vec<u8>,
            wanted: bool,
            value: Option<T>,
            write: impl Fn(&mut Vec<u8>, T) -> std::io::Result<()>,
        ) {
            match value {
                _ if !wanted => return,
                Some(value) => write(out, value).expect("writing to memory cannot fail"),
                None => out.push(b'-'),
            }
            out.push(b' ');
        }
        out.push(self.kind as u8);
        out.extend_from_slice(if self.followed { b"@ " } else { b" " });
        let tagged = self.kind.has_tag().then_some(self);
        column(out, true, tagged, |out, record| {
            push_hex(out, &record.tag.0[..layout.tag_len]);
            Ok(())
        });
        column(out, true, tagged, |out, record| write!(out, "{}", record.size));
        column(out, layout.columns.mode, self.metadata.mode, |out, mode| write!(out, "{mode:04o}"));
        column(out, layout.columns.owner, self.metadata.owner, |out, (user, group)| {
            write!(out, "{user}:{group}")
        });
        column(out, layout.columns.mtime, self.metadata.mtime, |out, (seconds, nanos)| {
            write!(out, "{seconds}.{nanos:09}")
        });
        out.extend_from_slice(escape(path.as_bytes()).as_bytes());
        out.push(b'\n');
    }

    /// Reads the fields of a line, and returns the rest: its path, still escaped.
    pub(super) fn parse(line: &[u8], layout: Layout) -> Result<(Self, &[u8]), &'static str> {
        let (kind, followed, rest) = match line {
            [letter, b' ', rest @ ..] => (Kind::from_letter(*letter), false, rest),
            [letter, b'@', b' ', rest @ ..] => (Kind::from_letter(*letter), true, rest),
            _ => (None, false, line),
        };
        let kind = kind.ok_or("unknown line where an entry or the seal should be")?;
        let mut fields = Fields(rest);
        let tag = fields.next(true, "bad tag", |field| {
            let mut tag = Tag::default();
            unhex_into(field, &mut tag.0[..layout.tag_len]).then_some(tag)
        })?;
        let size = fields.next(true, "bad size", number)?;
        let metadata = Metadata {
            mode: fields.next(layout.columns.mode, "bad mode", parse_mode)?,
            owner: fields.next(layout.columns.owner, "bad owner", parse_owner)?,
            mtime: fields.next(layout.columns.mtime, "bad mtime", parse_mtime)?,
        };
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

pub(super) fn parse_path(field: &[u8]) -> Result<Cow<'_, RecordedPath>, &'static str> {
    match unescape(field).ok_or("the path is wrongly escaped, or not UTF-8")? {
        bytes if !RecordedPath::is_normal(&bytes) => {
            Err("the path has a `.`, a spare slash or a zero byte in it")
        }
        Cow::Borrowed(bytes) => Ok(Cow::Borrowed(RecordedPath::from_normal(bytes))),
        Cow::Owned(bytes) => Ok(Cow::Owned(RecordedPathBuf::from_normal(bytes))),
    }
}

struct Fields<'a>(&'a [u8]);

impl Fields<'_> {
    /// The next field, if its column is `present` and it is not `-`.
    fn next<T>(
        &mut self,
        present: bool,
        bad: &'static str,
        parse: impl Fn(&[u8]) -> Option<T>,
    ) -> Result<Option<T>, &'static str> {
        if !present {
            return Ok(None);
        }
        let field;
        (field, self.0) = split_once(self.0, b' ').ok_or("the entry has too few fields")?;
        if field == b"-" { Ok(None) } else { parse(field).map(Some).ok_or(bad) }
    }
}

fn parse_mode(field: &[u8]) -> Option<u16> {
    digits(field, 8).filter(|_| field.len() == 4)?.try_into().ok()
}

fn parse_owner(field: &[u8]) -> Option<(u32, u32)> {
    let (user, group) = split_once(field, b':')?;
    number(user).zip(number(group))
}

fn parse_mtime(field: &[u8]) -> Option<(i64, u32)> {
    let (seconds, nanos) = split_once(field, b'.').filter(|(_, nanos)| nanos.len() == 9)?;
    let seconds = match seconds.strip_prefix(b"-") {
        Some(size) => 0i64.checked_sub_unsigned(number(size).filter(|&size| size > 0)?)?,
        None => number(seconds)?,
    };
    Some((seconds, digits(nanos, 10)?.try_into().ok()?))
}
