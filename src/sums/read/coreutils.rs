//! The lines of the coreutils, and of the tools that follow them.
//!
//! | form | line |
//! |---|---|
//! | GNU | `DIGEST  PATH`, `DIGEST *PATH` or `DIGEST PATH` |
//! | BSD | `SHA256 (PATH) = DIGEST` |
//! | OpenSSL | `SHA2-256(PATH)= DIGEST` |
//!
//! A backslash before a line says that its path has escapes.

use base64ct::{Base64, Encoding};

use super::hash_name::{Naming, kind_named};
use super::{Malformed, Quirk, SumList, hex_digest, split_at_blank, sum_of};
use crate::sums::Sum;

/// The longest name of a hash that a message repeats.
const MAX_HASH_NAME: usize = 16;

pub(super) struct SumLine {
    /// A digest may stand alone, for the file that its list is named after.
    path: Option<Vec<u8>>,
    sum: Sum,
    is_hash_inferred: bool,
    may_have_text_mark: bool,
}

impl SumLine {
    pub fn add_to(self, number: u64, list: &mut SumList) {
        if self.may_have_text_mark && list.files.is_empty() {
            list.quirks.insert(Quirk::TextMark);
        } else if !self.may_have_text_mark {
            list.quirks.remove(Quirk::TextMark);
        }
        list.push_digest(number, self.path, self.sum, self.is_hash_inferred);
    }
}

pub(super) fn parse(line: &[u8], naming: Naming) -> Result<SumLine, Malformed> {
    let line = line.trim_ascii_start();
    let (has_escapes, line) = line.strip_prefix(b"\\").map_or((false, line), |rest| (true, rest));
    let (first_word, rest) = split_at_blank(line).unwrap_or((line.trim_ascii_end(), b""));
    // Only its padding tells base64 from hex with a damaged digit.
    let padded = || base64_digest(first_word).filter(|_| first_word.ends_with(b"="));
    let mut parsed = match hex_digest(first_word).or_else(padded) {
        Some(digest) => untagged(digest, rest, naming)?,
        None => tagged(line.trim_ascii_end(), naming)?,
    };
    if has_escapes {
        parsed.path = parsed.path.as_deref().map(unescape).transpose()?;
    }
    Ok(parsed)
}

/// `rest` is what follows the digest and one blank.
fn untagged(digest: Vec<u8>, rest: &[u8], naming: Naming) -> Result<SumLine, Malformed> {
    let path = match rest {
        [b'^', ..] => return Err("the mark `^` of `shasum -0` is for a string of bits, not a file".into()),
        [b' ' | b'*', path @ ..] | path => path,
    };
    Ok(SumLine {
        path: (!matches!(path, b"" | b"\r")).then(|| path.to_vec()),
        sum: naming.untagged(digest)?,
        is_hash_inferred: naming.is_by_length(),
        may_have_text_mark: rest.starts_with(b"U"),
    })
}

fn tagged(line: &[u8], naming: Naming) -> Result<SumLine, Malformed> {
    let (name, path, field) =
        split_tagged(line).ok_or("it is neither `DIGEST  PATH` nor `HASH (PATH) = DIGEST`")?;
    let unknown = || format!("the hash {} is not supported", crate::text::escape(name));
    let kind = naming.forced.or_else(|| kind_named(name)).ok_or_else(unknown)?;
    let from_base64 = || base64_digest(field).filter(|digest| digest.len() == kind.len());
    let digest = hex_digest(field).or_else(from_base64).ok_or("the digest is not hex or base64")?;
    let sum = sum_of(kind, digest)?;
    Ok(SumLine { path: Some(path.to_vec()), sum, is_hash_inferred: false, may_have_text_mark: false })
}

/// The name of the hash, the path and the digest. The path may itself hold `) = `.
fn split_tagged(line: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    let (open, close) = (memchr::memchr(b'(', line)?, memchr::memrchr(b')', line)?);
    let (name, path) = (line[..open].trim_ascii_end(), line.get(open + 1..close)?);
    let digest = line[close + 1..].trim_ascii_start().strip_prefix(b"=")?.trim_ascii_start();
    let is_name = (1..=MAX_HASH_NAME).contains(&name.len())
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_/".contains(byte));
    (is_name && !path.is_empty()).then_some((name, path, digest))
}

fn base64_digest(field: &[u8]) -> Option<Vec<u8>> {
    Base64::decode(field, &mut [0; 64]).ok().filter(|digest| !digest.is_empty()).map(<[u8]>::to_vec)
}

fn unescape(escaped: &[u8]) -> Result<Vec<u8>, Malformed> {
    let (mut path, mut bytes) = (Vec::with_capacity(escaped.len()), escaped.iter());
    while let Some(&byte) = bytes.next() {
        path.push(match (byte == b'\\').then(|| bytes.next()) {
            None => byte,
            Some(Some(b'\\')) => b'\\',
            Some(Some(b'n')) => b'\n',
            Some(Some(b'r')) => b'\r',
            Some(_) => return Err("the path is wrongly escaped".into()),
        });
    }
    Ok(path)
}
