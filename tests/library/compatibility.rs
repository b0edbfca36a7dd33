//! The public interface, as another program uses it. All that is named here must keep working.

use std::{fs, io};

use brwsum::hash::{self, Algorithm, HashKey, Hasher, Kernel};
use brwsum::{
    ErrorKind, Finding, Input, Kdf, Output, Secret, TagOptions, UpdateOptions, Verdict, VerifyOptions,
};

fn ignore(_: &Finding) -> io::Result<()> {
    Ok(())
}

/// A directory with the files `a` and `b`, and the manifest `m` of them.
fn tagged(secret: &Secret, kdf: Option<Kdf>) -> (tempfile::TempDir, VerifyOptions) {
    let scratch = tempfile::tempdir().unwrap();
    ["a", "b"].iter().for_each(|name| fs::write(scratch.path().join(name), name).unwrap());
    let mut options = TagOptions::default();
    (options.directory, options.paths) = (Some(scratch.path().into()), vec![".".into()]);
    (options.kdf, options.label, options.algorithm) =
        (kdf, Some("label".into()), "4-hash1271".parse().unwrap());
    let summary =
        brwsum::tag(Output::replace(scratch.path().join("m")).unwrap(), secret, &options, ignore).unwrap();
    assert_eq!((summary.status(), summary.errors(), summary.warnings()), (0, &[][..], &[][..]));
    let mut checks = VerifyOptions::default();
    (checks.directory, checks.label, checks.seal) = (options.directory, options.label, summary.seal());
    (scratch, checks)
}

#[test]
fn findings_have_raw_paths_and_say_what_an_update_took() {
    let secret = Secret::read_passphrase(&b"words\r\n"[..]).unwrap();
    let (scratch, checks) = tagged(&secret, Some(Kdf::Argon2id { memory: 8, passes: 1, lanes: 1 }));
    fs::rename(scratch.path().join("a"), scratch.path().join("é")).unwrap();
    fs::remove_file(scratch.path().join("b")).unwrap();
    let (mut options, mut seen) = (UpdateOptions::default(), Vec::new());
    (options.directory, options.seal) = (checks.directory, checks.seal);
    let summary = brwsum::update(scratch.path().join("m"), &secret, &options, |finding| {
        seen.push((
            finding.path.to_vec(),
            finding.verdict,
            finding.moved_to.map(Vec::from),
            finding.accepted,
        ));
        Ok(())
    });
    assert_eq!(summary.unwrap().status(), 1);
    assert_eq!(
        seen,
        [
            ("a".into(), Verdict::Moved, Some("é".into()), Some(true)),
            ("b".into(), Verdict::Missing, None, Some(false))
        ]
    );
}

#[test]
fn errors_have_a_kind_and_a_status() {
    let secret = Secret::key(&[1; 32]);
    let (scratch, mut options) = tagged(&secret, None);
    let manifest = || Input::open(scratch.path().join("m")).unwrap();
    let failure = |manifest, secret: &Secret, options: &VerifyOptions| {
        let error = brwsum::verify(manifest, secret, options, |_| Err(io::ErrorKind::StorageFull.into()))
            .unwrap_err();
        (error.kind(), error.status())
    };
    assert!(brwsum::verify(manifest(), &secret, &options, ignore).unwrap().is_success());
    assert_eq!(failure(manifest(), &Secret::key(&[2; 32]), &options), (ErrorKind::WrongSecret, 3));
    assert_eq!(failure(Input::reader(io::empty()), &secret, &options), (ErrorKind::Damaged, 3));
    (options.report_ok, options.shard) = (true, Some("1/1".parse().unwrap()));
    assert_eq!(failure(manifest(), &secret, &options), (ErrorKind::Io(io::ErrorKind::StorageFull), 2));
    options.seal = Some([0; 32]);
    assert_eq!(failure(manifest(), &secret, &options), (ErrorKind::Unexpected, 3));
    assert_eq!(Secret::read_key(&b"words"[..]).unwrap_err().kind(), ErrorKind::Usage);
    assert!(matches!("md5".parse::<Algorithm>(), Err(hash::Error::UnknownAlgorithm(_))));
    assert!(matches!("mmx".parse::<Kernel>(), Err(hash::Error::UnknownKernel(_))));
    assert!(matches!(HashKey::new(Algorithm::default(), &[0; 15]), Err(hash::Error::KeyLength(_, 15))));
}

#[test]
fn a_hasher_is_a_writer_that_may_go_to_another_thread() {
    let key = HashKey::new(Algorithm::default(), &[3; 16]).unwrap();
    let mut hasher: Hasher = key.hasher();
    let fill = move || io::copy(&mut &[5; 20_000][..], &mut hasher).map(|_| hasher.finalize());
    assert_eq!(std::thread::spawn(fill).join().unwrap().unwrap(), key.digest(&[5; 20_000]));
    assert_ne!(key.digest(b"a"), key.digest(b"b"));
}

#[test]
fn debug_shows_no_secret_and_no_digest() {
    let key = HashKey::new(Algorithm::default(), &[3; 16]).unwrap();
    assert_eq!(
        format!(
            "{:?} {key:?} {:?} {:?}",
            Secret::passphrase("words").unwrap(),
            key.hasher(),
            key.digest(b"a")
        ),
        "Secret { is_key: false, .. } HashKey { algorithm: 4-decbrwhash1305, .. } Hasher { .. } Digest { .. }"
    );
}

#[test]
fn tagging_against_a_list_says_what_it_vouches_for() {
    let secret = Secret::key(&[7; 32]);
    let (scratch, checks) = tagged(&secret, None);
    let list = scratch.path().join("list");
    fs::write(&list, format!("{}  a\n", blake3::hash(b"not a"))).unwrap();
    let (mut options, mut manifest, mut seen) = (TagOptions::default(), Vec::new(), Vec::new());
    (options.directory, options.paths) = (checks.directory, vec!["a".into(), "b".into()]);
    options.against.push(list.clone());
    let summary = brwsum::tag(Output::writer(&mut manifest), &secret, &options, |finding| {
        seen.push(finding.to_string());
        Ok(())
    })
    .unwrap();
    assert_eq!(
        (summary.status(), summary.seal(), summary.hints()),
        (1, None, &[brwsum::Hint::NameTheHash][..])
    );
    assert!(manifest.is_empty() && seen == ["a: CHANGED"]);

    fs::write(&list, format!("{}  a\n", blake3::hash(b"a"))).unwrap();
    options.against_hash = Some(brwsum::SumKind::Blake3);
    let summary = brwsum::tag(Output::writer(&mut manifest), &secret, &options, ignore).unwrap();
    let vouching = summary.vouching().unwrap();
    assert_eq!((summary.status(), vouching.vouched, vouching.unvouched), (0, 1, 1));
    assert_eq!(vouching.lists[0].base, scratch.path());
}

#[test]
fn parts_need_a_salt_and_a_merge_can_be_cancelled() {
    let scratch = tempfile::tempdir().unwrap();
    let (secret, mut options, mut part) = (Secret::key(&[7; 32]), TagOptions::default(), Vec::new());
    (options.directory, options.paths) = (Some(scratch.path().into()), vec![".".into()]);
    options.shard = Some("1/1".parse().unwrap());
    options.allow_empty = true;
    let mut tag = |options: &TagOptions| brwsum::tag(Output::writer(&mut part), &secret, options, |_| Ok(()));
    assert!(tag(&options).unwrap_err().to_string().contains("the same salt"));
    options.salt = Some([1; 16]);
    options.against.push("SHA256SUMS".into());
    assert!(tag(&options).unwrap_err().to_string().contains("cannot be checked in parts"));
    options.against.clear();
    assert!(tag(&options).unwrap().is_success());

    let (progress, mut options, mut merged) =
        (brwsum::Progress::new(), brwsum::MergeOptions::default(), Vec::new());
    options.resources.progress = Some(progress.clone());
    progress.cancel();
    let mut merge = |parts| brwsum::merge(parts, Output::writer(&mut merged), &secret, &options, |_| Ok(()));
    assert_eq!(merge(Vec::new()).unwrap_err().kind(), ErrorKind::Usage);
    assert_eq!(merge(vec![Input::reader(&part[..])]).unwrap_err().kind(), ErrorKind::Cancelled);
    assert!(merged.is_empty());
}
