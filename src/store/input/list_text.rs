//! The text of a list of paths or patterns, as programs print it and editors save it.

use std::io::Read;

use crate::error::{Error, Result};
use crate::text::{Charset, TextReader};

const BLOCK: u64 = 64 << 10;
pub(super) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Reads all of `source`. Without a `charset`, it is not decoded.
///
/// `check` gets each new piece of text and the length so far, so that it can refuse an endless source in time.
pub(super) fn read_text(
    source: impl Read,
    charset: Option<Charset>,
    mut check: impl FnMut(&[u8], usize) -> Result<()>,
) -> Result<Vec<u8>> {
    let (mut source, mut text) = (TextReader::new(source, charset), Vec::new());
    while !source.has_ended {
        let start = text.len();
        source.read_block(BLOCK, &mut text).map_err(Error::cannot_read)?.map_err(Error::usage)?;
        check(&text[start..], text.len())?;
    }
    Ok(text)
}

/// The lines of a list, empty ones too. They lack their ends, and the byte-order marks of joined files.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
    let lines = text.split(move |&byte| byte == end).map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    lines.map(|line| line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line))
}
