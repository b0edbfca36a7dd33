//! The text of a list of paths or patterns, as programs print it and editors save it.

use std::io::Read;

use crate::error::{Error, Result};
use crate::text::{Charset, TextReader};

const BLOCK: u64 = 64 << 10;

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
