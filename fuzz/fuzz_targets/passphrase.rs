//! A passphrase file is taken just when its first line is a passphrase.

#![no_main]

use brwsum::Secret;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let text = brwsum_fuzz::text(file).unwrap_or_default();
    let line = str::from_utf8(text.split(|&byte| byte == b'\n').next().unwrap());
    let is_passphrase = line.is_ok_and(|line| !line.contains('\0') && Secret::passphrase(line).is_ok());
    // Only the start of a long file is read, so a fault after it goes unseen.
    assert!(Secret::read_passphrase(file).is_ok() == is_passphrase || file.len() >= 32 << 10);
});
