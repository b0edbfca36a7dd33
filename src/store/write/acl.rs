//! A POSIX access control list, in the form that Linux keeps it in an extended attribute.

pub(super) const ATTRIBUTE: &[u8] = b"system.posix_acl_access";

/// A version number comes before the entries.
const HEADER_LEN: usize = 4;

/// Whom an entry is for.
const OWNER: u8 = 0x01;
const NAMED_USER: u8 = 0x02;
pub(super) const GROUP: u8 = 0x04;
const NAMED_GROUP: u8 = 0x08;
pub(super) const MASK: u8 = 0x10;
pub(super) const OTHERS: u8 = 0x20;

/// Whom it is for in 16 bits, their rights in 16, and their id in 32, all little-endian.
type AclEntry = [u8; 8];
const WHO: usize = 0;
const RIGHTS: usize = 2;

#[derive(Clone, PartialEq)]
pub(crate) struct Acl(pub(super) Vec<u8>);

impl Acl {
    /// The rights that every entry grants, the owner's aside.
    pub(super) fn common_rights(&self) -> u16 {
        let others = self.entries().iter().filter(|entry| entry[WHO] != OWNER);
        others.fold(0o7, |common, entry| common & u16::from(entry[RIGHTS]))
    }

    /// Leaves the entry for `who` no more than the lowest three bits of `rights`.
    pub(super) fn limit(&mut self, who: u8, rights: u16) {
        self.limit_where(|entry| entry[WHO] == who, rights);
    }

    /// Limits named users and groups likewise, except where `trusted` has the same entry.
    pub fn limit_named(&mut self, rights: u16, trusted: Option<&Self>) {
        let trusted = trusted.map_or(&[][..], Self::entries);
        let is_named = |entry: &AclEntry| matches!(entry[WHO], NAMED_USER | NAMED_GROUP);
        self.limit_where(|entry| is_named(entry) && !trusted.contains(entry), rights);
    }

    fn limit_where(&mut self, applies: impl Fn(&AclEntry) -> bool, rights: u16) {
        let entries = self.0.get_mut(HEADER_LEN..).unwrap_or_default().as_chunks_mut().0;
        for entry in entries.iter_mut().filter(|entry| applies(entry)) {
            entry[RIGHTS] &= (rights & 0o7) as u8;
        }
    }

    fn entries(&self) -> &[AclEntry] {
        self.0.get(HEADER_LEN..).unwrap_or_default().as_chunks().0
    }
}
