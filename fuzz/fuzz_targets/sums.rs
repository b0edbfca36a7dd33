//! No list of checksums makes `tag` panic, or changes the manifest; and only a success writes one.

#![no_main]

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use brwsum::{Error, Output, Secret, Summary, TagOptions};

/// Lists for a file that holds `a` and a line end.
const SEEDS: [&str; 13] = [
    "60b725f10c9c85c70d97880dfe8191b3  data/a\n",
    "\\MD5 (data/b\\n) = YLcl8QychccNl4gN/oGRsw==\r\n",
    "SHA1(data\\a)= 3f786850e387550fdab836ed7e6dc881de23001b\n",
    "; comment\n\"data/a\" DDEAA107\n",
    "%%%% HASHDEEP-1.0\n%%%% size,md5,filename\n2,60b725f10c9c85c70d97880dfe8191b3,./data/a\n",
    "-----BEGIN PGP SIGNED MESSAGE-----\n\n- data/a ddeaa107\n-----BEGIN PGP SIGNATURE-----\n",
    "data/a:  MD5 = 60 B7 25 F1 0C 9C 85 C7  0D 97 88 0D\n   FE 81 91 B3\n",
    "MD5 hash of file data\\a:\r\n60b725f10c9c85c70d97880dfe8191b3\r\nCertUtil: -hashfile command completed successfully.\r\n",
    "Algorithm  Hash  Path\n---------  ----  ----\nMD5  60B725F10C9C85C70D97880DFE8191B3  data/a\n",
    "Algorithm : XXH64\nHash : fbbde8981eccc855\nPath : data/a\n\"XXH3\",\"e841f27363849a18\",\"data/a\"\n",
    "$NetBSD$\nTIMESTAMP = 1\nXXH64 (data/a) = fbbde8981eccc855\nSIZE (data/a) = 2\n",
    "# RMD160 HASH\nbc1e21c08733129c58c52632155d30db7cdd53f1  data/a\n# XXH3 HASH\ne841f27363849a18  data/a\n",
    "5c73e7e3dcbb0395e841f27363849a18  data/a\nXXH3_e841f27363849a18  data/a\n",
];

/// A directory with the bag `bag`, and the manifest of its payload.
static SCRATCH: LazyLock<(tempfile::TempDir, Vec<u8>)> = LazyLock::new(|| {
    let scratch = tempfile::tempdir().unwrap();
    let data = scratch.path().join("bag/data");
    fs::create_dir_all(data.join("d")).unwrap();
    ["a", "b\n"].iter().for_each(|name| fs::write(data.join(name), "a\n").unwrap());
    fs::write(scratch.path().join("bag/bagit.txt"), "BagIt-Version: 1.0\n").unwrap();
    // Run from the project's root, this gives the fuzzer its start.
    for (number, seed) in SEEDS.iter().enumerate() {
        let _ = fs::write(format!("fuzz/corpus/sums/seed-{number}"), seed);
    }
    let (_, manifest) = tag(scratch.path(), None, "");
    (scratch, manifest)
});

fn tag(scratch: &Path, against: Option<&str>, encoding: &str) -> (Result<Summary, Error>, Vec<u8>) {
    let (mut options, mut manifest) = (TagOptions::default(), Vec::new());
    (options.directory, options.paths) = (Some(scratch.join("bag")), vec!["data".into()]);
    (options.salt, options.excludes) = (Some([0; 16]), vec!["*.o".into(), "data/x/".into()]);
    options.against.extend(against.map(|name| scratch.join(name)));
    options.against_encoding = encoding.parse().ok();
    options.resources.threads = Some(1.try_into().unwrap());
    (brwsum::tag(Output::writer(&mut manifest), &Secret::key(&[7; 32]), &options, |_| Ok(())), manifest)
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let (scratch, true_manifest) = &*SCRATCH;
    fs::write(scratch.path().join("list"), file).unwrap();
    fs::write(scratch.path().join("bag/manifest-md5.txt"), file).unwrap();
    for (against, encoding) in [("list", ""), ("list", "cp857"), ("list", "shift_jis"), ("bag", "")] {
        match tag(scratch.path(), Some(against), encoding) {
            (Ok(summary), manifest) if summary.is_success() => {
                assert_eq!(manifest, *true_manifest);
                assert!(summary.vouching().unwrap().vouched > 0);
            }
            (Ok(summary), manifest) => {
                assert!(manifest.is_empty() && summary.unaccepted() > 0);
                assert!(summary.warnings().iter().all(|it| !it.to_string().contains(char::is_control)));
            }
            (Err(error), manifest) => {
                assert!(manifest.is_empty() && error.status() == 2);
                assert!(!error.to_string().contains(char::is_control));
            }
        }
    }
});
