//! A second, plain reading of text files, to hold the real readers against.

/// The text of a file in any encoding that the format allows, with LF for each line end.
pub fn text(file: &[u8]) -> Option<Vec<u8>> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| match bytes.as_chunks() {
        (pairs, []) => String::from_utf16(&pairs.iter().copied().map(unit).collect::<Vec<_>>())
            .ok()
            .map(String::into_bytes),
        _ => None,
    };
    let bytes = match file {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => rest.to_vec(),
    };
    Some(bytes.into_iter().map(|byte| if byte == b'\r' { b'\n' } else { byte }).collect())
}
