//! Bytes to text and back: escapes, hex, and the encodings in which people save files.

mod case;
mod decode;
mod escape;
mod lines;

pub(crate) use base16ct::lower::encode_string as hex;
pub(crate) use case::{are_alike, folded};
pub(crate) use decode::{Charset, TextReader, decode};
pub(crate) use escape::{as_typed, unescape};
pub use escape::{escape, shown};
pub(crate) use lines::{BYTE_ORDER_MARK, lines, tidied};

/// Decodes lower-case hex that fills `bytes` exactly. It runs in constant time, so keys may pass.
#[must_use]
pub(crate) fn unhex_into(text: &[u8], bytes: &mut [u8]) -> bool {
    text.len() == 2 * bytes.len() && base16ct::lower::decode(text, bytes).is_ok()
}

pub(crate) fn unhex<const N: usize>(text: &[u8]) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    unhex_into(text, &mut bytes).then_some(bytes)
}

/// Appends lower-case hex, in constant time.
pub(crate) fn push_hex(text: &mut Vec<u8>, bytes: &[u8]) {
    let start = text.len();
    text.resize(start + 2 * bytes.len(), 0);
    base16ct::lower::encode(bytes, &mut text[start..]).expect("there is room for every digit");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hex_takes_lower_case_digits_only() {
        for byte in 0..=u8::MAX {
            assert_eq!(hex(&[byte]), format!("{byte:02x}"));
            let expected = b"0123456789abcdef".iter().position(|&digit| digit == byte);
            assert_eq!(unhex(&[b'0', byte]), expected.map(|value| [value as u8]));
            assert_eq!(unhex(&[byte, b'0']), expected.map(|value| [16 * value as u8]));
        }
        assert_eq!(unhex::<1>(b"000"), None);
        assert_eq!(unhex::<2>(b"00"), None);
    }
}
