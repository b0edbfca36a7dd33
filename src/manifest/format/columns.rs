//! The optional columns of an entry. One table defines them all.

use super::packed::Packed;
use super::values::{SetId, Value, Written};
use super::{Attributes, Kind};
use crate::sys::{Special, Time};

/// Makes [`Columns`], [`Column`] and [`Metadata`] from a table.
///
/// A row gives the column's name, the type of its [`Value`] or else the group that holds it, the first
/// format that has it, and the kinds of entry that it applies to.
macro_rules! columns {
    ($(
        $(#[$doc:meta])*
        $column:ident $name:ident $(in $group:ident)? $(: $type:ty)?, format $format:literal, for $($kind:ident)|+;
    )*) => {
        /// Which metadata a manifest records. The default is `written` and `setid`, which no copy upsets.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct Columns {
            $($(#[$doc])* pub $name: bool,)*
        }

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Column {
            $($column,)*
        }

        /// The values of an entry's columns. `None` is written as `-`.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub(crate) struct Metadata {
            $($(pub $name: Option<$type>,)?)*
            pub attributes: Attributes,
        }

        impl Columns {
            /// The eight columns of format 2. Any that a later format adds will not be among them.
            pub const ALL: Self = Self { $($name: $format <= 2,)* };
            /// No column at all, as in format 1 by default.
            pub const NONE: Self = Self { $($name: false,)* };

            pub(crate) fn from_fn(has: impl Fn(Column) -> bool) -> Self {
                Self { $($name: has(Column::$column),)* }
            }

            pub(crate) fn has(self, column: Column) -> bool {
                [$(self.$name),*][column as usize]
            }
        }

        impl Column {
            pub const ALL: [Self; [$(Self::$column),*].len()] = [$(Self::$column),*];

            pub fn name(self) -> &'static str {
                [$(stringify!($name)),*][self as usize]
            }

            /// The error for a field that does not parse.
            pub(super) fn parse_error(self) -> &'static str {
                [$(concat!("bad ", stringify!($name))),*][self as usize]
            }

            pub fn format(self) -> u32 {
                [$($format),*][self as usize]
            }

            pub fn applies_to(self, kind: Kind) -> bool {
                match self { $(Self::$column => matches!(kind, $(Kind::$kind)|+),)* }
            }
        }

        impl Metadata {
            /// Replaces the `chosen` columns by those of `other`.
            fn replace(mut self, other: &Self, chosen: impl Fn(Column) -> bool) -> Self {
                $(if chosen(Column::$column) { self$(.$group)?.$name = other$(.$group)?.$name; })*
                self
            }

            /// True if `other`, which is newer, counts as different. A `-` on either side is no difference.
            pub fn differs_in(&self, other: &Self, column: Column) -> bool {
                match column {
                    $(Column::$column => self$(.$group)?.$name.zip(other$(.$group)?.$name).is_some_and(|(old, new)| old.differs(new)),)*
                }
            }

            /// Appends the field for `column`, and says whether it has a value.
            pub fn write(&self, column: Column, out: &mut Vec<u8>) -> bool {
                match column { $(Column::$column => self$(.$group)?.$name.map(|value| value.write(out)).is_some(),)* }
            }

            /// Sets `column` from a field other than `-`. `None` if the field does not parse.
            pub(super) fn parse(&mut self, column: Column, field: &[u8]) -> Option<()> {
                match column { $(Column::$column => self$(.$group)?.$name = Some(Value::parse(field)?),)* }
                Some(())
            }

            pub(super) fn pack(&self, columns: Columns, out: &mut Vec<u8>) {
                $(if columns.$name { self$(.$group)?.$name.pack(out); })*
            }

            pub(super) fn unpack(columns: Columns, bytes: &mut &[u8]) -> Self {
                let mut metadata = Self::default();
                $(if columns.$name { metadata$(.$group)?.$name = Packed::unpack(bytes); })*
                metadata
            }
        }
    };
}

// In the order of a line.
columns! {
    /// Permission bits.
    Mode   mode: u16,           format 1, for File | Directory | Mount | Other | Stream;
    /// User and group, as numbers.
    Owner  owner: (u32, u32),   format 1, for File | Link | Directory | Mount | Other | Stream;
    /// The time of the last change to a regular file's content.
    Mtime  mtime: Time,         format 1, for File;
    /// File capabilities. Linux only.
    Caps   caps in attributes,  format 2, for File | Link | Directory | Mount | Other;
    /// Access control lists. Linux only.
    Acl    acl in attributes,   format 2, for File | Link | Directory | Mount | Other;
    /// All other extended attributes. Linux only.
    Xattr  xattr in attributes, format 2, for File | Link | Directory | Mount | Other;
    /// The count of hard links.
    Links  links: u64,          format 2, for File | Link | Other;
    /// The type and numbers of a pipe, socket or device.
    Device device: Special,     format 2, for Other;
    /// When a regular file was last written, as evidence that tells rot from an edit. Another time is no
    /// difference. `mtime` takes its place.
    Written written: Written,   format 3, for File;
    /// The setuid and setgid bits of a regular file. Only gaining one is a difference. `mode` takes its place.
    Setid  setid: SetId,        format 3, for File;
}

impl Default for Columns {
    fn default() -> Self {
        Self { written: true, setid: true, ..Self::NONE }
    }
}

impl Columns {
    /// Leaves out `written` and `setid` where their strict forms are recorded.
    pub(crate) fn without_repeats(self) -> Self {
        Self { written: self.written && !self.mtime, setid: self.setid && !self.mode, ..self }
    }

    /// True if rot can be told from an edit.
    pub(crate) fn has_time(self) -> bool {
        self.mtime || self.written
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Column> {
        Column::ALL.into_iter().filter(move |&column| self.has(column))
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self::from_fn(|column| self.has(column) || other.has(column))
    }

    pub(crate) fn has_attributes(self) -> bool {
        self.caps || self.acl || self.xattr
    }

    /// The first format that has all of these columns.
    pub(super) fn format(self) -> u32 {
        self.iter().map(Column::format).max().unwrap_or(1)
    }
}

impl Metadata {
    /// Keeps only the columns that apply to an entry of this kind.
    pub fn for_kind(self, kind: Kind) -> Self {
        self.replace(&Self::default(), |column| !column.applies_to(kind))
    }

    /// When the file was last written, from whichever column says so.
    pub fn time(&self) -> Option<Time> {
        self.mtime.or(self.written.map(|written| written.0))
    }

    /// Takes these `columns` from `other`, except for attributes, whose tags were made with its keys, and for
    /// `written`, which is never a reason to keep an old value.
    pub fn with_columns_of(self, other: &Self, columns: Columns) -> Self {
        Self {
            attributes: self.attributes,
            written: self.written,
            ..self.replace(other, |column| columns.has(column))
        }
    }

    pub fn differs_from(&self, other: &Self) -> bool {
        Column::ALL.into_iter().any(|column| self.differs_in(other, column))
    }
}
