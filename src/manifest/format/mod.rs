//! The text of a manifest, as `docs/format.md` defines it. Nothing here is authenticated.

mod attributes;
mod columns;
mod entry;
mod foreign;
mod header;
mod header_text;
mod lines;
mod list;
mod packed;
mod parse;
mod part;
mod shard;
mod values;

pub(crate) use attributes::Attributes;
pub use columns::Columns;
pub(crate) use columns::{Column, Metadata};
pub use entry::Kind;
pub(super) use entry::parse_entry;
pub(crate) use entry::{Layout, Record};
pub(crate) use foreign::{describe_list, looks_like_manifest};
pub use header::Header;
pub(super) use header_text::Field;
pub(crate) use header_text::{is_part, kdf_of, salt_of, serial_of};
pub(super) use lines::Lines;
pub use list::Entry;
pub(crate) use list::{EntryIndex, List, PerEntry};
pub use parse::Manifest;
pub(super) use parse::Parser;
pub use part::Part;
pub use shard::Shard;
pub(crate) use values::{SetId, Written};

/// A decimal number without sign or leading zeros.
pub(super) fn number<T: TryFrom<u64>>(field: &[u8]) -> Option<T> {
    if let [] | [b'0', _, ..] = field {
        return None;
    }
    digits(field, 10)?.try_into().ok()
}

fn digits(field: &[u8], base: u32) -> Option<u64> {
    field.iter().try_fold(0u64, |value, &digit| {
        value.checked_mul(base.into())?.checked_add(char::from(digit).to_digit(base)?.into())
    })
}

fn push_number(out: &mut Vec<u8>, number: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// What comes before and after the first `separator`.
fn split_once(text: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    let at = memchr::memchr(separator, text)?;
    Some((&text[..at], &text[at + 1..]))
}
