//! Which metadata a manifest records.

/// Which metadata a manifest records. All but the first three need format 2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Columns {
    /// Permission bits.
    pub mode: bool,
    /// User and group, as numbers.
    pub owner: bool,
    /// The time of the last change to a regular file's content.
    pub mtime: bool,
    /// File capabilities. Linux only.
    pub caps: bool,
    /// Access control lists. Linux only.
    pub acl: bool,
    /// All other extended attributes. Linux only.
    pub xattr: bool,
    /// The count of hard links.
    pub links: bool,
    /// The type and numbers of a pipe, socket or device.
    pub device: bool,
}

/// One column. They are in the order of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Column {
    Mode,
    Owner,
    Mtime,
    Caps,
    Acl,
    Xattr,
    Links,
    Device,
}

impl Column {
    pub const ALL: [Self; 8] =
        [Self::Mode, Self::Owner, Self::Mtime, Self::Caps, Self::Acl, Self::Xattr, Self::Links, Self::Device];

    /// The one that holds the extended attribute `name`.
    pub fn of_attribute(name: &[u8]) -> Self {
        match name {
            b"security.capability" => Self::Caps,
            b"system.posix_acl_access" | b"system.posix_acl_default" | b"system.nfs4_acl" => Self::Acl,
            _ => Self::Xattr,
        }
    }

    pub fn name(self) -> &'static str {
        &self.complaint()["bad ".len()..]
    }

    /// What to say of a field that does not parse.
    pub(super) fn complaint(self) -> &'static str {
        ["bad mode", "bad owner", "bad mtime", "bad caps", "bad acl", "bad xattr", "bad links", "bad device"]
            [self as usize]
    }
}

impl Columns {
    /// The eight columns of format 2. Any that a later format adds will not be among them.
    pub const ALL: Self = Self::from_bits(u8::MAX);

    /// The lowest bit is the first column.
    pub(super) const fn from_bits(bits: u8) -> Self {
        Self {
            mode: bits & 1 != 0,
            owner: bits & 2 != 0,
            mtime: bits & 4 != 0,
            caps: bits & 8 != 0,
            acl: bits & 16 != 0,
            xattr: bits & 32 != 0,
            links: bits & 64 != 0,
            device: bits & 128 != 0,
        }
    }

    pub(super) fn of(columns: impl Iterator<Item = Column>) -> Self {
        Self::from_bits(columns.fold(0, |bits, column| bits | 1 << column as u8))
    }

    pub(crate) fn has(self, column: Column) -> bool {
        let Self { mode, owner, mtime, caps, acl, xattr, links, device } = self;
        [mode, owner, mtime, caps, acl, xattr, links, device][column as usize]
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Column> {
        Column::ALL.into_iter().filter(move |&column| self.has(column))
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self::of(self.iter().chain(other.iter()))
    }

    pub(crate) fn has_attributes(self) -> bool {
        self.caps || self.acl || self.xattr
    }

    pub(super) fn needs_format_2(self) -> bool {
        self.has_attributes() || self.links || self.device
    }
}
