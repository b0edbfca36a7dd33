//! Tells a manifest from other files, by its first line.

use super::{Field, number};
use crate::error::{Error, Hint};

/// Whether a file with these first bytes is a manifest, of any version and however damaged.
pub(crate) fn looks_like_manifest(start: &[u8]) -> bool {
    let Ok(text) = crate::text::decode(start, true) else { return false };
    let first_line = text.trim_ascii_start().split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
    matches!(Field::of(first_line.trim_ascii_end()), Some((Field::Version, version)) if number::<u64>(version).is_some())
}

/// Why a file with this first line is no manifest. It never quotes the line, which may be a secret.
pub(super) fn describe_foreign(line: &[u8]) -> Error {
    if line.starts_with(b"brwsum-key-") {
        return Error::damaged("not a brwsum manifest: it looks like a key file").with_hint(Hint::UseAsKey);
    }
    let looks = match line.starts_with(b"b\0r\0") || line.starts_with(b"\0b\0r") {
        true => "it looks like UTF-16 without a byte-order mark",
        false => "a manifest starts with `brwsum 1`",
    };
    describe_list(line).unwrap_or_else(|| Error::damaged(format_args!("not a brwsum manifest: {looks}")))
}

/// What to do instead, if a file with these first bytes looks like another tool's list.
pub(crate) fn describe_list(start: &[u8]) -> Option<Error> {
    let line = start.split(|byte| b"\r\n".contains(byte)).next()?;
    let digits =
        line.strip_prefix(b"\\").unwrap_or(line).iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
    let tagged_sum =
        ["MD5", "SHA", "BLAKE"].iter().any(|name| line.starts_with(name.as_bytes())) && line.contains(&b'=');
    let ends_in_crc = line.iter().rev().take_while(|byte| byte.is_ascii_hexdigit()).count() == 8
        && line[..line.len() - 8].ends_with(b" ");
    let is_sfv = line.starts_with(b"; ") || ends_in_crc && digits < 32;
    let tool = match digits {
        _ if line.starts_with(b"%%%% HASHDEEP") => "hashdeep",
        _ if tagged_sum => "`sha256sum --tag` or a tool like it",
        _ if line.starts_with(b"-----BEGIN PGP SIGNED") => "another tool",
        _ if is_sfv => "an SFV tool",
        32 => "md5sum",
        56 => "sha224sum",
        96 => "sha384sum",
        40 => "sha1sum",
        64 => "sha256sum or b3sum",
        128 => "sha512sum or b2sum",
        _ => return None,
    };
    Some(Error::damaged(format_args!(
        "not a brwsum manifest: it looks like a list from {tool}, which has no key; \
         `brwsum verify --against LIST` checks the files against it, and \
         `brwsum tag PATH --against LIST` also makes a manifest"
    )))
}
