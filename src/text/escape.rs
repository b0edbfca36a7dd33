//! Bytes as text that is safe in a manifest, on a terminal and in JSON, and back.

use std::borrow::Cow;
use std::path::Path;

use super::{hex, unhex};

/// Control characters, unusual white space, and characters that change the direction of text.
fn is_hidden(c: char) -> bool {
    matches!(c, '\0'..='\x1f' | '\x7f'..='\u{a0}' | '\u{1680}' | '\u{2000}'..='\u{200a}')
        || matches!(c, '\u{2028}'..='\u{202f}' | '\u{205f}' | '\u{2066}'..='\u{2069}' | '\u{3000}' | '\u{feff}')
}

/// Whether `bytes` are printable ASCII that needs no escapes, as nearly all names are.
fn is_plain(bytes: &[u8]) -> bool {
    let printable =
        bytes.iter().fold(true, |all, &byte| all & (b' '..=b'~').contains(&byte) & (byte != b'\\'));
    printable && bytes.first() != Some(&b' ') && bytes.last() != Some(&b' ')
}

/// Spells a path, label or pattern as a manifest does. The text is lossless, and safe to print.
///
/// ```
/// assert_eq!(brwsum::escape(b"caf\xe9\n"), r"caf\xe9\x0a");
/// ```
pub fn escape(bytes: &[u8]) -> Cow<'_, str> {
    if is_plain(bytes)
        && let Ok(text) = str::from_utf8(bytes)
    {
        return text.into();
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

/// A path of the system, [escaped](escape) for a message. On Windows it has `/`, and no `\\?\` in front.
pub fn shown(path: impl AsRef<Path>) -> String {
    let text = escape(&as_typed(path.as_ref())).into_owned();
    if cfg!(windows) { text.replace(r"\\", "/") } else { text }
}

/// The bytes of a path as a user would type it. Windows takes `/` too, which needs no escape. A share keeps
/// the `\\` in front, so that it is still one when it is normalised.
pub(crate) fn as_typed(path: &Path) -> Cow<'_, [u8]> {
    let bytes = path.as_os_str().as_encoded_bytes();
    if !cfg!(windows) {
        return bytes.into();
    }
    let starts = [(r"\\?\UNC\", r"\\"), (r"\\?\", ""), (r"\\", r"\\"), ("//", r"\\")];
    let split = |(old, new): (&str, &'static str)| Some((new, bytes.strip_prefix(old.as_bytes())?));
    let (start, rest) = starts.into_iter().find_map(split).unwrap_or(("", bytes));
    start.bytes().chain(rest.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte })).collect()
}

/// Reverses [`escape`]. Fails if `field` is empty, or is not exactly what `escape` would write.
pub(crate) fn unescape(field: &[u8]) -> Option<Cow<'_, [u8]>> {
    if is_plain(field) {
        return (!field.is_empty()).then_some(field.into());
    }
    let (mut bytes, mut rest) = (Vec::new(), field);
    while let Some(at) = memchr::memchr(b'\\', rest) {
        bytes.extend_from_slice(&rest[..at]);
        let byte;
        ([byte], rest) = match &rest[at + 1..] {
            [b'\\', after @ ..] => ([b'\\'], after),
            [b'x', high, low, after @ ..] => (unhex(&[*high, *low])?, after),
            _ => return None,
        };
        bytes.push(byte);
    }
    let bytes = if bytes.is_empty() {
        Cow::from(field)
    } else {
        bytes.extend_from_slice(rest);
        bytes.into()
    };
    (escape(&bytes).as_bytes() == field).then_some(bytes)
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
