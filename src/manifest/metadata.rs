//! The optional columns of an entry, to and from text.

use std::io::Write;

use super::{Column, Columns, Kind, digits, number, split_once};
use crate::key::Tagger;
use crate::sys::{Special, Time};
use crate::text::{push_hex, unhex};

/// `None` is written as `-`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Metadata {
    pub mode: Option<u16>,
    pub owner: Option<(u32, u32)>,
    pub mtime: Option<Time>,
    pub attributes: Attributes,
    pub links: Option<u64>,
    pub device: Option<Special>,
}

/// The columns `caps`, `acl` and `xattr`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Attributes([Option<AttributeGroup>; 3]);

/// The extended attributes that one column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum AttributeGroup {
    Empty,
    Tag([u8; 16]),
}

impl Attributes {
    const COLUMNS: [Column; 3] = [Column::Caps, Column::Acl, Column::Xattr];

    /// Tags the names and values of all attributes in these `columns`. They must be sorted by name.
    pub fn new(all: &[(Vec<u8>, Vec<u8>)], columns: Columns, tagger: &Tagger) -> Self {
        Self(Self::COLUMNS.map(|column| {
            let mut group = all.iter().filter(|(name, _)| Column::of_attribute(name) == column).peekable();
            columns.has(column).then(|| match group.peek() {
                None => AttributeGroup::Empty,
                Some(_) => AttributeGroup::Tag(
                    tagger.tag_attributes(group.flat_map(|(name, value)| [&name[..], value])),
                ),
            })
        }))
    }

    /// Less the tags that `other` has too. Under different keys, those say nothing.
    pub fn comparable_without_keys(self, other: &Self) -> Self {
        let is_tag = |group| matches!(group, Some(AttributeGroup::Tag(_)));
        Self([0, 1, 2].map(|at| self.0[at].filter(|_| !(is_tag(self.0[at]) && is_tag(other.0[at])))))
    }

    /// Whether `column` is known to hold no attribute.
    pub fn has_none(&self, column: Column) -> bool {
        self.0[Self::position(column)] == Some(AttributeGroup::Empty)
    }

    fn position(column: Column) -> usize {
        column as usize - Column::Caps as usize
    }
}

impl Metadata {
    /// Keeps only the columns that apply to an entry of this kind.
    pub fn for_kind(self, kind: Kind) -> Self {
        Self {
            mode: self.mode.filter(|_| !matches!(kind, Kind::Link | Kind::Unreadable)),
            owner: self.owner.filter(|_| kind != Kind::Unreadable),
            mtime: self.mtime.filter(|_| kind == Kind::File),
            attributes: if kind.has_attributes() { self.attributes } else { Attributes::default() },
            links: self.links.filter(|_| matches!(kind, Kind::File | Kind::Link | Kind::Other)),
            device: self.device.filter(|_| kind == Kind::Other),
        }
    }

    /// Takes these `columns` from `other`, except for attributes, whose tags belong to its keys.
    pub fn with_columns_of(self, other: &Self, columns: Columns) -> Self {
        Self {
            mode: if columns.mode { other.mode } else { self.mode },
            owner: if columns.owner { other.owner } else { self.owner },
            mtime: if columns.mtime { other.mtime } else { self.mtime },
            attributes: self.attributes,
            links: if columns.links { other.links } else { self.links },
            device: if columns.device { other.device } else { self.device },
        }
    }

    /// A `-` on either side is no difference.
    pub fn differs_in(&self, other: &Self, column: Column) -> bool {
        fn differ<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
            a.zip(b).is_some_and(|(a, b)| a != b)
        }
        match column {
            Column::Mode => differ(self.mode, other.mode),
            Column::Owner => differ(self.owner, other.owner),
            Column::Mtime => differ(self.mtime, other.mtime),
            Column::Caps | Column::Acl | Column::Xattr => {
                let at = Attributes::position(column);
                differ(self.attributes.0[at], other.attributes.0[at])
            }
            Column::Links => differ(self.links, other.links),
            Column::Device => differ(self.device, other.device),
        }
    }

    pub fn differs_from(&self, other: &Self) -> bool {
        Column::ALL.into_iter().any(|column| self.differs_in(other, column))
    }

    /// Appends the field for `column`, and says whether it has one.
    pub fn write(&self, column: Column, out: &mut Vec<u8>) -> bool {
        let written = match column {
            Column::Mode => self.mode.map(|mode| write!(out, "{mode:04o}")),
            Column::Owner => self.owner.map(|(user, group)| write!(out, "{user}:{group}")),
            Column::Mtime => self.mtime.map(|(seconds, nanos)| write!(out, "{seconds}.{nanos:09}")),
            Column::Caps | Column::Acl | Column::Xattr => self.attributes.0[Attributes::position(column)]
                .map(|group| match group {
                    AttributeGroup::Empty => out.write_all(b"none"),
                    AttributeGroup::Tag(tag) => {
                        push_hex(out, &tag);
                        Ok(())
                    }
                }),
            Column::Links => self.links.map(|links| write!(out, "{links}")),
            Column::Device => self.device.map(|device| match device {
                Special::Pipe => out.write_all(b"pipe"),
                Special::Socket => out.write_all(b"socket"),
                Special::Character(major, minor) => write!(out, "char:{major}:{minor}"),
                Special::Block(major, minor) => write!(out, "block:{major}:{minor}"),
            }),
        };
        written.transpose().expect("writing to memory cannot fail").is_some()
    }

    /// Sets `column` from a field other than `-`. `None` if that does not parse.
    pub(super) fn parse(&mut self, column: Column, field: &[u8]) -> Option<()> {
        match column {
            Column::Mode => self.mode = Some(digits(field, 8).filter(|_| field.len() == 4)?.try_into().ok()?),
            Column::Owner => self.owner = Some(parse_pair(field)?),
            Column::Mtime => self.mtime = Some(parse_mtime(field)?),
            Column::Caps | Column::Acl | Column::Xattr => {
                let group =
                    if field == b"none" { AttributeGroup::Empty } else { AttributeGroup::Tag(unhex(field)?) };
                self.attributes.0[Attributes::position(column)] = Some(group);
            }
            Column::Links => self.links = Some(number(field)?),
            Column::Device => self.device = Some(parse_device(field)?),
        }
        Some(())
    }
}

fn parse_pair(field: &[u8]) -> Option<(u32, u32)> {
    let (first, second) = split_once(field, b':')?;
    number(first).zip(number(second))
}

fn parse_mtime(field: &[u8]) -> Option<Time> {
    let (seconds, nanos) = split_once(field, b'.').filter(|(_, nanos)| nanos.len() == 9)?;
    let seconds = match seconds.strip_prefix(b"-") {
        Some(size) => 0i64.checked_sub_unsigned(number(size).filter(|&size| size > 0)?)?,
        None => number(seconds)?,
    };
    Some((seconds, digits(nanos, 10)?.try_into().ok()?))
}

fn parse_device(field: &[u8]) -> Option<Special> {
    match (field, split_once(field, b':')) {
        (b"pipe", _) => Some(Special::Pipe),
        (b"socket", _) => Some(Special::Socket),
        (_, Some((b"char", numbers))) => {
            parse_pair(numbers).map(|(major, minor)| Special::Character(major, minor))
        }
        (_, Some((b"block", numbers))) => {
            parse_pair(numbers).map(|(major, minor)| Special::Block(major, minor))
        }
        _ => None,
    }
}
