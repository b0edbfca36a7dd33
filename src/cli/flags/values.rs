//! Parsers of the values that several flags take.

use std::num::NonZeroU64;

pub fn parse_serial(text: &str) -> Result<NonZeroU64, String> {
    text.parse().map_err(|_| format!("it takes a whole number from 1 to {}", u64::MAX))
}

pub fn parse_hex<const N: usize>(text: &str) -> Result<[u8; N], String> {
    let bytes = base16ct::mixed::decode_vec(text.trim()).ok().and_then(|bytes| bytes.try_into().ok());
    bytes.ok_or_else(|| format!("it takes {} hex digits", 2 * N))
}

/// A number of bytes, in which K, M and G are powers of 1024.
pub fn parse_bytes(text: &str) -> Option<NonZeroU64> {
    NonZeroU64::new(parse_size::Config::new().with_binary().parse_size(text).ok()?)
}
