//! Text files as editors and shells save them: UTF-8 with or without a byte-order mark, or UTF-16
//! with one.

use zeroize::Zeroizing;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    Utf16 { big_endian: bool },
}

/// The text is marked as UTF-16, and is not.
#[derive(Debug, thiserror::Error)]
#[error("invalid UTF-16")]
pub(crate) struct BadUtf16;

impl Encoding {
    /// Detects the encoding from the first bytes. Also returns the length of the byte-order mark.
    pub fn detect(start: &[u8]) -> (Self, usize) {
        match start {
            [0xef, 0xbb, 0xbf, ..] => (Self::Utf8, 3),
            [0xff, 0xfe, ..] => (Self::Utf16 { big_endian: false }, 2),
            [0xfe, 0xff, ..] => (Self::Utf16 { big_endian: true }, 2),
            _ => (Self::Utf8, 0),
        }
    }

    /// Appends `raw` to `out` as UTF-8, and returns how many bytes it took. With `more` to come, it
    /// leaves an unfinished character. Bytes that are not marked as UTF-16 pass unchecked.
    pub fn decode(self, raw: &[u8], more: bool, out: &mut Vec<u8>) -> Result<usize, BadUtf16> {
        let Self::Utf16 { big_endian } = self else {
            out.extend_from_slice(raw);
            return Ok(raw.len());
        };
        let unit = |&pair| if big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) };
        let (mut pairs, odd) = raw.as_chunks();
        if more && pairs.last().is_some_and(|last| (0xd800..0xdc00).contains(&unit(last))) {
            pairs = &pairs[..pairs.len() - 1];
        }
        for c in char::decode_utf16(pairs.iter().map(unit)) {
            out.extend_from_slice(c.map_err(|_| BadUtf16)?.encode_utf8(&mut [0; 4]).as_bytes());
        }
        if more || odd.is_empty() { Ok(2 * pairs.len()) } else { Err(BadUtf16) }
    }
}

/// Decodes a file, or with `more` its start, into memory that is wiped.
pub(crate) fn decode(raw: &[u8], more: bool) -> Result<Zeroizing<Vec<u8>>, BadUtf16> {
    let (encoding, mark) = Encoding::detect(raw);
    // Room for the most that UTF-16 can give, so that growing leaves no copy behind.
    let room = if encoding == Encoding::Utf8 { raw.len() } else { raw.len() / 2 * 3 };
    let mut text = Zeroizing::new(Vec::with_capacity(room));
    encoding.decode(&raw[mark..], more, &mut text)?;
    Ok(text)
}
