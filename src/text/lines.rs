//! The lines of a decoded file, whichever system has saved it.

use zeroize::Zeroizing;

pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// All lines, empty ones too. They lack their ends, and the byte-order marks of joined files.
pub(crate) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
    let lines = text.split(move |&byte| byte == end).map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    lines.map(|line| line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line))
}

/// The text as a program wrote it: with LF after each line, and no blanks before that or empty lines. It may be a secret.
pub(crate) fn tidied(text: &[u8]) -> Zeroizing<Vec<u8>> {
    let mut tidy = Zeroizing::new(Vec::with_capacity(text.len() + 1));
    for line in lines(text).map(<[u8]>::trim_ascii_end).filter(|line| !line.is_empty()) {
        tidy.extend(line);
        tidy.push(b'\n');
    }
    tidy
}
