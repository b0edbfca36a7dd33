//! Text files as editors and shells save them: UTF-8 with or without a byte-order mark, UTF-16 with one, or in an
//! encoding that the user has named.

use std::io::{self, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8, mem::decode_latin1};
use oem_cp::code_table::DECODING_TABLE_CP_MAP;
use zeroize::Zeroizing;

/// The encoding of a file, unless it has a byte-order mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Charset {
    Standard(&'static Encoding),
    /// True ISO-8859-1. Under that label, an [`Encoding`] is Windows-1252.
    Latin1,
    /// A code page of DOS and of the Windows console, by its number.
    Dos(u16),
}

impl Charset {
    /// Its bytes pass unchecked, since lists may hold raw file names.
    pub const UTF_8: Self = Self::Standard(UTF_8);
}

/// Reads a file as UTF-8, a block at a time.
pub(crate) struct TextReader<R> {
    source: R,
    /// `None` takes all bytes as they are, even a byte-order mark.
    charset: Option<Charset>,
    /// For a standard encoding other than UTF-8.
    decoder: Option<Decoder>,
    /// Before decoding.
    pub bytes_read: u64,
    pub has_ended: bool,
}

impl<R: Read> TextReader<R> {
    pub fn new(source: R, charset: Option<Charset>) -> Self {
        Self { source, charset, decoder: None, bytes_read: 0, has_ended: false }
    }

    /// Reads `len` more bytes, or those that are left, and appends their text. The inner error says that they
    /// are not valid in their encoding.
    pub fn read_block(&mut self, len: u64, text: &mut Vec<u8>) -> io::Result<Result<(), String>> {
        let start = text.len();
        text.try_reserve(len as usize)?;
        let count = self.source.by_ref().take(len).read_to_end(text)? as u64;
        if let (Some(charset), 0) = (&mut self.charset, self.bytes_read) {
            if let Some((encoding, mark)) = Encoding::for_bom(&text[start..]) {
                *charset = Charset::Standard(encoding);
                text.drain(start..start + mark);
            }
            self.decoder =
                if let Charset::Standard(encoding) = charset { decoder_of(encoding) } else { None };
        }
        (self.bytes_read, self.has_ended) = (self.bytes_read + count, count < len);
        if let Some(decoder) = &mut self.decoder {
            let block = text.split_off(start);
            text.try_reserve(2 * block.len())?;
            return Ok(decode_block(decoder, &block, self.has_ended, text));
        }
        let decoded = match self.charset {
            Some(Charset::Dos(page)) => DECODING_TABLE_CP_MAP[&page]
                .decode_string_checked(&text.split_off(start))
                .ok_or_else(|| format!("invalid cp{page}")),
            Some(Charset::Latin1) => Ok(decode_latin1(&text.split_off(start)).into_owned()),
            _ => return Ok(Ok(())),
        };
        Ok(decoded.map(|block| text.extend(block.bytes())))
    }
}

/// Decodes a file, or its start if there is `more`, into memory that is wiped.
pub(crate) fn decode(raw: &[u8], more: bool) -> Result<Zeroizing<Vec<u8>>, String> {
    let (mut text, (encoding, mark)) =
        (Zeroizing::new(Vec::new()), Encoding::for_bom(raw).unwrap_or((UTF_8, 0)));
    match decoder_of(encoding) {
        Some(mut decoder) => decode_block(&mut decoder, &raw[mark..], !more, &mut text)?,
        None => text.extend_from_slice(&raw[mark..]),
    }
    Ok(text)
}

fn decoder_of(encoding: &'static Encoding) -> Option<Decoder> {
    (encoding != UTF_8).then(|| encoding.new_decoder_without_bom_handling())
}

/// Appends the next block of a file to `text`, up to the first invalid character. `text` grows only once.
fn decode_block(
    decoder: &mut Decoder,
    block: &[u8],
    is_last: bool,
    text: &mut Vec<u8>,
) -> Result<(), String> {
    let start = text.len();
    let room =
        decoder.max_utf8_buffer_length_without_replacement(block.len()).ok_or("too large to decode")?;
    text.resize(start + room, 0);
    let (result, _, written) = decoder.decode_to_utf8_without_replacement(block, &mut text[start..], is_last);
    text.truncate(start + written);
    let name = decoder.encoding().name().trim_end_matches("LE").trim_end_matches("BE");
    if result == DecoderResult::InputEmpty { Ok(()) } else { Err(format!("invalid {name}")) }
}
