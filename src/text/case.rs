//! Names that some file systems take for one.

use unicode_normalization::UnicodeNormalization;

/// One spelling for all letter cases and Unicode forms of a name or path. Bytes that are not text stay as they are.
pub(crate) fn folded(name: &[u8]) -> Vec<u8> {
    match str::from_utf8(name) {
        Ok(text) if !text.is_ascii() => {
            text.nfc().collect::<String>().to_lowercase().replace('ς', "σ").into_bytes()
        }
        Ok(_) => name.to_ascii_lowercase(),
        Err(_) => name.to_vec(),
    }
}

/// Whether two names differ at most in letter case and Unicode form.
pub(crate) fn are_alike(a: &[u8], b: &[u8]) -> bool {
    if a.is_ascii() && b.is_ascii() { a.eq_ignore_ascii_case(b) } else { folded(a) == folded(b) }
}
