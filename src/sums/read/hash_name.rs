//! Decides which hash function a line uses.

use super::{Malformed, sum_of};
use crate::sums::{Sum, SumKind};

/// The hash function as given by the user, or by the list's file name or a heading in it.
#[derive(Clone, Copy)]
pub(super) struct Naming {
    pub forced: Option<SumKind>,
    pub by_context: Option<SumKind>,
}

impl Naming {
    pub fn is_by_length(self) -> bool {
        self.forced.or(self.by_context).is_none()
    }

    /// The sum on a line that does not name its hash.
    pub fn untagged(self, digest: Vec<u8>) -> Result<Sum, Malformed> {
        let kind = match (self.forced.or(self.by_context), digest.len()) {
            // `b2sum -l` shortens its digests, and says so nowhere.
            (Some(SumKind::Blake2b(64)), len @ 1..64) => SumKind::Blake2b(len as u8),
            (Some(kind), _) => kind,
            (None, len) => SumKind::of_len(len)
                .next()
                .ok_or_else(|| format!("no usual hash has a digest of {} hex digits", 2 * len))?,
        };
        sum_of(kind, digest)
    }
}

/// The hash that a tool calls `name`, such as `SHA2-256`, `SHA512/224` or `BLAKE2b-384`.
pub(super) fn kind_named(name: &[u8]) -> Option<SumKind> {
    match str::from_utf8(name).ok()? {
        "blake2" => Some(SumKind::Blake2b(64)),
        "SHA512t224" => Some(SumKind::Sha512_224),
        "SHA512t256" => Some(SumKind::Sha512_256),
        name => name.parse().ok(),
    }
}

/// The last hash in a name such as `SHA256SUMS`, `disk.iso.md5` or `b3sums-2024.txt`.
pub(super) fn kind_in_file_name(name: &[u8]) -> Option<SumKind> {
    let name = name.to_ascii_lowercase();
    let words: Vec<_> = name
        .split(|byte| !byte.is_ascii_alphanumeric())
        .map(|word| {
            let without_sum = word.strip_suffix(b"sums").or(word.strip_suffix(b"sum"));
            // Elsewhere `b2` is more likely to be a box or a bucket.
            let may_be_short = without_sum.is_some() || name.ends_with(&[b".", word].concat());
            match without_sum.unwrap_or(word) {
                b"b2" if may_be_short => b"blake2b",
                b"b3" if may_be_short => &b"blake3"[..],
                word => word,
            }
        })
        .collect();
    // Two words may make one name, as in `sha512-256`.
    (0..words.len()).rev().find_map(|at| {
        words.get(at..at + 2).and_then(|pair| kind_named(&pair.join(&b'-'))).or_else(|| kind_named(words[at]))
    })
}
