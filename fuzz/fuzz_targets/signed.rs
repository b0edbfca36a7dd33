//! No text passes but the one that was signed, and what a stranger signs stays in its directory.

#![no_main]

use std::fs;
use std::sync::LazyLock;

use base64ct::{Base64, Encoding};
use brwsum::{Input, Output, Secret, Signers, SigningKey, TagOptions, Verdict, VerifyOptions};
use ssh_key::{HashAlg, LineEnding, PrivateKey};

const KEY: &str = include_str!("../../tests/vectors/sample.ssh");

/// A directory with the tree `root/t`, whose link leads to `outside`; its secret; and the signed text of that tree.
static SCRATCH: LazyLock<(tempfile::TempDir, Secret, Vec<u8>)> = LazyLock::new(|| {
    let (scratch, mut manifest) = (tempfile::tempdir().unwrap(), Vec::new());
    let tree = scratch.path().join("root/t");
    fs::create_dir_all(tree.join("d")).unwrap();
    ["a", "d/c", "../../outside"].iter().for_each(|name| fs::write(tree.join(name), "text").unwrap());
    std::os::unix::fs::symlink("../..", tree.join("l")).unwrap();
    let key = SigningKey::read(KEY.as_bytes(), || Ok(None)).unwrap().unwrap();
    let (secret, mut options) = (Secret::signing(key, Signers::default()), TagOptions::default());
    (options.directory, options.paths) = (Some(scratch.path().join("root")), vec!["t".into()]);
    (options.salt, options.metadata) = (Some([0; 16]), brwsum::Columns::NONE);
    assert!(brwsum::tag(Output::writer(&mut manifest), &secret, &options, |_| Ok(())).unwrap().is_success());
    // Run from the project's root, this gives the fuzzer its start.
    let _ = fs::write("fuzz/corpus/signed/true", &manifest);
    let text = lines_without(&manifest, &["signature ", "seal "]);
    let _ = fs::write("fuzz/corpus/signed/signature", Base64::decode_vec(&signature_of(&text)).unwrap());
    (scratch, secret, text)
});

fn lines_without(file: &[u8], starts: &[&str]) -> Vec<u8> {
    let text = brwsum_fuzz::text(file).unwrap_or_default();
    let trimmed =
        |line: &[u8]| Some([&line[..=line.iter().rposition(|byte| !b" \t".contains(byte))?], b"\n"].concat());
    let is_kept = |line: &Vec<u8>| !starts.iter().any(|start| line.starts_with(start.as_bytes()));
    text.split(|&byte| byte == b'\n').filter_map(trimmed).filter(is_kept).flatten().collect()
}

fn signature_of(text: &[u8]) -> String {
    let signature = PrivateKey::from_openssh(KEY).unwrap().sign("brwsum", HashAlg::Sha512, text).unwrap();
    signature.to_pem(LineEnding::LF).unwrap().lines().filter(|line| !line.starts_with('-')).collect()
}

/// Verifies `text` under a valid seal, which anybody can make.
fn status(text: &[u8], signature: Option<&str>) -> u8 {
    let (scratch, secret, _) = &*SCRATCH;
    let mut file = text.to_vec();
    file.extend(signature.map(|signature| format!("signature {signature}\n")).unwrap_or_default().bytes());
    file.extend(format!("seal {}\n", blake3::hash(&file)).bytes());
    let mut options = VerifyOptions::default();
    (options.directory, options.report_ok) = (Some(scratch.path().join("root")), true);
    options.resources.threads = Some(1.try_into().unwrap());
    let outcome = brwsum::verify(Input::reader(&file[..]), secret, &options, |finding| {
        assert!(
            !finding.path.ends_with(b"outside") || !matches!(finding.verdict, Verdict::Ok | Verdict::Changed)
        );
        Ok(())
    });
    outcome.map(|summary| summary.status()).unwrap_or_else(|error| {
        assert!(!error.to_string().contains(char::is_control));
        error.status()
    })
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let true_text = &SCRATCH.2;
    if file.starts_with(b"SSHSIG") {
        let signature = Base64::encode_string(file);
        assert_eq!(
            status(true_text, Some(&signature)),
            if signature == signature_of(true_text) { 0 } else { 3 }
        );
    } else {
        let text = lines_without(file, &["signature ", "seal "]);
        assert!(status(&lines_without(file, &["seal "]), None) == 3 || text == *true_text);
        status(&text, Some(&signature_of(&text)));
    }
});
