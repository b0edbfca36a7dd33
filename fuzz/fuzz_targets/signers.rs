//! No file of signers or private key causes a panic, or a message that is unsafe to print. No option is ignored.

#![no_main]

use brwsum::{Signers, SigningKey};

const KEY: &str = include_str!("../../tests/vectors/sample.ssh.pub");

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let errors = [Signers::default().read(file).err(), SigningKey::read(file, || Ok(None)).err()];
    assert!(errors.iter().flatten().all(|error| !error.to_string().contains(char::is_control)));

    let is_word = |text: &&str| !text.is_empty() && !text.contains(char::is_whitespace);
    if let Some(options) = str::from_utf8(file).ok().filter(is_word)
        && Signers::default().read(format!("name {options} {KEY}").as_bytes()).is_ok()
    {
        let (name, patterns) = options.split_once('=').unwrap();
        let has_one = patterns.contains("brwsum") || patterns.contains(['*', '?']);
        assert!(name.eq_ignore_ascii_case("namespaces") && has_one);
    }
});
