//! Bytes as text that is safe in a manifest, on a terminal and in JSON, and back.

use std::borrow::Cow;
use std::ffi::OsStr;

/// Controls, and what an editor may take for white space or a terminal for a change of direction.
fn is_hidden(c: char) -> bool {
    matches!(c, '\0'..='\x1f' | '\x7f'..='\u{a0}' | '\u{1680}' | '\u{2000}'..='\u{200a}')
        || matches!(c, '\u{2028}'..='\u{202f}' | '\u{205f}' | '\u{2066}'..='\u{2069}' | '\u{3000}' | '\u{feff}')
}

/// Whether `bytes` are printable ASCII that stands for itself, as nearly all names are.
fn is_plain(bytes: &[u8]) -> bool {
    let printable =
        bytes.iter().fold(true, |all, &byte| all & (b' '..=b'~').contains(&byte) & (byte != b'\\'));
    printable && bytes.first() != Some(&b' ') && bytes.last() != Some(&b' ')
}

/// The one spelling of `bytes` in a manifest.
pub(crate) fn escape(bytes: &[u8]) -> Cow<'_, str> {
    if is_plain(bytes) {
        return String::from_utf8_lossy(bytes);
    }
    let mut text = String::with_capacity(bytes.len() + 8);
    let as_hex = |text: &mut String, bytes: &[u8]| {
        bytes.chunks(1).for_each(|byte| text.extend(["\\x", &hex(byte)]));
    };
    let mut done = 0;
    for chunk in bytes.utf8_chunks() {
        for (at, c) in chunk.valid().char_indices() {
            let at = done + at;
            if c == '\\' {
                text.push_str("\\\\");
            } else if is_hidden(c) || c == ' ' && (at == 0 || at + 1 == bytes.len()) {
                as_hex(&mut text, &bytes[at..at + c.len_utf8()]);
            } else {
                text.push(c);
            }
        }
        as_hex(&mut text, chunk.invalid());
        done += chunk.valid().len() + chunk.invalid().len();
    }
    text.into()
}

/// A name that the user gave, escaped for a message.
pub(crate) fn shown(name: impl AsRef<OsStr>) -> String {
    escape(name.as_ref().as_encoded_bytes()).into_owned()
}

/// The bytes that `field` spells, unless it is empty or not their one spelling.
pub(crate) fn unescape(field: &[u8]) -> Option<Cow<'_, [u8]>> {
    if is_plain(field) {
        return (!field.is_empty()).then_some(field.into());
    }
    let bytes = unescape_leniently(field)?;
    (escape(&bytes).as_bytes() == field).then_some(bytes)
}

/// [`unescape`] without the check that no other spelling was due.
pub(crate) fn unescape_leniently(mut field: &[u8]) -> Option<Cow<'_, [u8]>> {
    let mut bytes = Vec::new();
    while let Some(at) = memchr::memchr(b'\\', field) {
        bytes.extend_from_slice(&field[..at]);
        let byte;
        ([byte], field) = match &field[at + 1..] {
            [b'\\', rest @ ..] => ([b'\\'], rest),
            [b'x', high, low, rest @ ..] => (unhex(&[*high, *low])?, rest),
            _ => return None,
        };
        bytes.push(byte);
    }
    if bytes.is_empty() {
        return Some(field.into());
    }
    bytes.extend_from_slice(field);
    Some(bytes.into())
}

/// Appends lower-case hex. Keys pass through here, so nothing branches on a digit or looks one up.
pub(crate) fn push_hex(text: &mut Vec<u8>, bytes: &[u8]) {
    let digit = |nibble: u8| b'0' + nibble + (below(9, nibble) & (b'a' - b'0' - 10));
    text.extend(bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]));
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    let mut text = Vec::new();
    push_hex(&mut text, bytes);
    text.into_iter().map(char::from).collect()
}

/// Fills `bytes` from lower-case hex of exactly that length, without a branch on any digit.
#[must_use]
pub(crate) fn unhex_into(text: &[u8], bytes: &mut [u8]) -> bool {
    let mut valid = 0xff;
    let mut nibble = |digit: u8| {
        let (number, letter) = (digit.wrapping_sub(b'0'), digit.wrapping_sub(b'a'));
        let (is_number, is_letter) = (below(number, 10), below(letter, 6));
        valid &= is_number | is_letter;
        number & is_number | letter.wrapping_add(10) & is_letter
    };
    for (byte, &[high, low]) in bytes.iter_mut().zip(text.as_chunks().0) {
        *byte = nibble(high) << 4 | nibble(low);
    }
    text.len() == 2 * bytes.len() && valid != 0
}

pub(crate) fn unhex<const N: usize>(text: &[u8]) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    unhex_into(text, &mut bytes).then_some(bytes)
}

/// All ones if `a < b`, and otherwise zero.
fn below(a: u8, b: u8) -> u8 {
    (u16::from(a).wrapping_sub(b.into()) >> 8) as u8
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn only_the_listed_characters_are_escaped() {
        assert_eq!(escape(b" a b "), r"\x20a b\x20");
        assert_eq!(escape(b"a\\\n\xe9"), r"a\\\x0a\xe9");
        assert_eq!(escape("é\u{a0}¡\u{202e}\u{200b}".as_bytes()), "é\\xc2\\xa0¡\\xe2\\x80\\xae\u{200b}");
        let hidden = (char::MIN..=char::MAX).filter(|c| escape(format!("a{c}a").as_bytes()).contains("\\x"));
        assert_eq!(hidden.count(), 32 + 34 + 1 + 11 + 8 + 1 + 4 + 1 + 1);
    }

    #[test]
    fn other_spellings_are_refused() {
        for field in
            ["", r"\x41", r"\x0A", r"a\x20b", r"\n", "\\", r"\x0", " a", "a\tb", r"\xc3\xa9", r"\x5c"]
        {
            assert_eq!(unescape(field.as_bytes()), None, "{field}");
        }
    }

    #[test]
    fn hex_takes_lower_case_digits_only() {
        for byte in 0..=u8::MAX {
            assert_eq!(hex(&[byte]), format!("{byte:02x}"));
            let expected = b"0123456789abcdef".iter().position(|&digit| digit == byte);
            assert_eq!(unhex(&[b'0', byte]), expected.map(|value| [value as u8]));
            assert_eq!(unhex(&[byte, b'0']), expected.map(|value| [16 * value as u8]));
        }
        assert_eq!(unhex::<1>(b"000"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_path_survives_escaping(parts in prop::collection::vec(prop_oneof![
            any::<u8>().prop_map(|byte| vec![byte]),
            any::<char>().prop_map(|c| c.to_string().into_bytes()),
            prop::sample::select(&[" ", "\\", "\\x20", "\u{2028}"][..]).prop_map(Vec::from),
        ], 1..12)) {
            let bytes = parts.concat();
            let text = escape(&bytes);
            prop_assert!(!text.contains(char::is_control) && text.trim() == text);
            prop_assert_eq!(unescape(text.as_bytes()), Some(Cow::from(&bytes)));
        }
    }
}
