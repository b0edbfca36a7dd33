//! The columns for extended attributes.

use super::values::Value;
use super::{Column, Header};
use crate::key::Tagger;
use crate::manifest::RecordedPath;
use crate::text::{push_hex, unhex};

/// The extended attributes that one column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AttributeGroup {
    Empty,
    Tag([u8; 16]),
}

impl Value for AttributeGroup {
    fn parse(field: &[u8]) -> Option<Self> {
        if field == b"none" { Some(Self::Empty) } else { unhex(field).map(Self::Tag) }
    }

    fn write(self, out: &mut Vec<u8>) {
        match self {
            Self::Empty => out.extend_from_slice(b"none"),
            Self::Tag(tag) => push_hex(out, &tag),
        }
    }
}

/// The columns for extended attributes. They alone are tags, and so depend on the manifest's keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Attributes {
    pub(super) caps: Option<AttributeGroup>,
    pub(super) acl: Option<AttributeGroup>,
    pub(super) xattr: Option<AttributeGroup>,
}

impl Attributes {
    /// Tags the names and values of the attributes of `path`, for a manifest with this `header`. They must be
    /// sorted by name.
    pub fn new(all: &[(Vec<u8>, Vec<u8>)], path: &RecordedPath, header: &Header, tagger: &Tagger) -> Self {
        let is_bound = header.binds_attributes();
        let group = |column| {
            let is_in_column =
                |name: &[u8]| Column::of_attribute(name) == column && !(is_bound && is_alias(name));
            let mut group = all.iter().filter(|(name, _)| is_in_column(name)).peekable();
            header.columns.has(column).then(|| match group.peek() {
                None => AttributeGroup::Empty,
                Some(_) => AttributeGroup::Tag(
                    tagger.tag_attributes(group.flat_map(|(name, value)| [&name[..], value])),
                ),
            })
        };
        let attributes =
            Self { caps: group(Column::Caps), acl: group(Column::Acl), xattr: group(Column::Xattr) };
        if is_bound {
            attributes.map_tags(|tag| tagger.bind_to_path(tag, path.as_bytes()))
        } else {
            attributes
        }
    }

    /// The tags that the same attributes have once their file has moved.
    pub fn moved(self, from: &RecordedPath, to: &RecordedPath, header: &Header, tagger: &Tagger) -> Self {
        let rebind = |tag| tagger.bind_to_path(tagger.unbind_from_path(tag, from.as_bytes()), to.as_bytes());
        if header.binds_attributes() { self.map_tags(rebind) } else { self }
    }

    fn map_tags(self, map: impl Fn([u8; 16]) -> [u8; 16]) -> Self {
        let [caps, acl, xattr] = [self.caps, self.acl, self.xattr].map(|group| match group {
            Some(AttributeGroup::Tag(tag)) => Some(AttributeGroup::Tag(map(tag))),
            other => other,
        });
        Self { caps, acl, xattr }
    }

    /// Drops each column in which both sides have a tag: tags made with different keys cannot be compared.
    pub fn comparable_without_keys(self, other: &Self) -> Self {
        let keep = |own, other| match (own, other) {
            (Some(AttributeGroup::Tag(_)), Some(AttributeGroup::Tag(_))) => None,
            _ => own,
        };
        Self {
            caps: keep(self.caps, other.caps),
            acl: keep(self.acl, other.acl),
            xattr: keep(self.xattr, other.xattr),
        }
    }

    /// Whether `column` is known to hold no attribute.
    pub fn has_none(&self, column: Column) -> bool {
        [(Column::Caps, self.caps), (Column::Acl, self.acl), (Column::Xattr, self.xattr)]
            .contains(&(column, Some(AttributeGroup::Empty)))
    }
}

/// XFS shows each ACL to root a second time, under one of these names.
fn is_alias(name: &[u8]) -> bool {
    name.starts_with(b"trusted.SGI_ACL_")
}

impl Column {
    /// The column that holds the extended attribute `name`.
    pub fn of_attribute(name: &[u8]) -> Self {
        match name {
            b"security.capability" => Self::Caps,
            b"system.posix_acl_access" | b"system.posix_acl_default" | b"system.nfs4_acl" => Self::Acl,
            _ => Self::Xattr,
        }
    }
}
