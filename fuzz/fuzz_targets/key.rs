//! A key file is taken just when it is the prefix and 64 hex digits, with white space around.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let text = brwsum_fuzz::text(file).and_then(|text| String::from_utf8(text).ok()).unwrap_or_default();
    let digits = text.trim().strip_prefix("brwsum-key-1:").unwrap_or_default();
    let is_key = digits.len() == 64 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    assert_eq!(brwsum::Secret::read_key(file).is_ok(), is_key && file.len() < 32 << 10);
});
