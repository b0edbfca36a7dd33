//! Tells whether an authentic manifest is a copy of a damaged one, from what is left of that.

use std::collections::HashSet;

use super::Authentic;
use crate::manifest::format::{Field, parse_entry};
use crate::manifest::write::SEAL_LINE;
use crate::manifest::{Header, serial_of};
use crate::text::{hex, unhex};

/// How an authentic manifest relates to the remains of a damaged one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Likeness {
    /// The remains have its seal, or at least a quarter of that.
    SameSeal,
    /// The remains have its serial, and no line that it lacks.
    SameSerial,
    /// The remains have a lower serial.
    Later,
    /// The remains have no serial, and no line that it lacks. They may be empty.
    Unknown,
    Different,
}

impl Authentic {
    /// Compares the `remains` of a damaged manifest with this one, whose own text is `text`.
    pub fn likeness(&self, text: &[u8], remains: &[u8]) -> Likeness {
        let whole_lines = &remains[..memchr::memrchr(b'\n', remains).map_or(0, |end| end + 1)];
        let end = &remains[remains.len().saturating_sub(SEAL_LINE as usize)..];
        let mut seals = lines(whole_lines).filter(|line| line.starts_with(b"seal ")).chain([end]);
        // No two seals have 64 bits in common by chance.
        let quarters = Vec::from_iter(self.seal().iter().flat_map(|seal| seal.chunks(8).map(hex)));
        if seals.any(|seal| quarters.iter().any(|part| memchr::memmem::find(seal, part.as_bytes()).is_some()))
        {
            return Likeness::SameSeal;
        }
        let is_well_formed = |line: &[u8]| match (Field::of(line), line.strip_prefix(b"seal ")) {
            (Some((field, value)), _) => Header::blank().set(field, value).is_ok(),
            (_, Some(seal)) => unhex::<32>(seal).is_some(),
            _ => parse_entry(line, self.header().layout()).is_ok(),
        };
        let own: HashSet<_> = lines(text).collect();
        match serial_of(whole_lines) {
            serial @ Some(_) if serial < self.header().serial => Likeness::Later,
            _ if lines(whole_lines).any(|line| !own.contains(line) && is_well_formed(line)) => {
                Likeness::Different
            }
            Some(_) => Likeness::SameSerial,
            None => Likeness::Unknown,
        }
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end)
}
