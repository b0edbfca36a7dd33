//! The names of temporary files and lock files: a prefix, 16 hex digits, and `.tmp`.

use std::io;

use super::FileUse;

const OUTPUT: &str = ".brwsum-";
const REPAIR: &str = ".brwsum-repair-";
const LOCK: &str = ".brwsum-lock-";

/// The digits are random, but for an output's mark, which gives the first eight.
pub(super) fn temporary_name(purpose: FileUse) -> io::Result<Vec<u8>> {
    let random = getrandom::u64().map_err(|error| io::Error::other(error.to_string()))?;
    Ok(Vec::from(match purpose {
        FileUse::Output { mark } => spell(OUTPUT, u64::from(mark) << 32 | random >> 32),
        FileUse::Repair => spell(REPAIR, random),
    }))
}

pub(in crate::store) fn lock_name(number: u64) -> String {
    spell(LOCK, number)
}

/// Whether `name` starts with a name of any of these kinds.
pub(crate) fn is_temporary_name(name: &[u8]) -> bool {
    after_temporary_name(name).is_some()
}

/// The rest of a `name` that starts with a name of any of these kinds.
pub(in crate::store) fn after_temporary_name(name: &[u8]) -> Option<&[u8]> {
    [OUTPUT, REPAIR, LOCK].into_iter().find_map(|prefix| after(prefix, name))
}

/// Whether `name` is a temporary name of a repair.
pub(crate) fn is_from_repair(name: &[u8]) -> bool {
    after(REPAIR, name) == Some(b"")
}

/// Whether `name` starts with a temporary name of an output with this `mark`.
pub(super) fn has_mark(name: &[u8], mark: u32) -> bool {
    is_temporary_name(name) && name.starts_with(format!("{OUTPUT}{mark:08x}").as_bytes())
}

fn spell(prefix: &str, number: u64) -> String {
    format!("{prefix}{number:016x}.tmp")
}

/// The rest of `name`, if it starts with what [`spell`] gives for this `prefix`.
fn after<'a>(prefix: &str, name: &'a [u8]) -> Option<&'a [u8]> {
    let (digits, rest) = name.strip_prefix(prefix.as_bytes())?.split_at_checked(16)?;
    rest.strip_prefix(b".tmp").filter(|_| digits.iter().all(u8::is_ascii_hexdigit))
}
