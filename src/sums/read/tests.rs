use std::io::{self, Read};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const MD5: &str = "60b725f10c9c85c70d97880dfe8191b3";

fn read(text: &[u8]) -> Result<SumList> {
    SumList::read(text, b"", None, None)
}

fn paths(list: &SumList) -> Vec<&[u8]> {
    list.files.iter().map(|file| &file.path[..]).collect()
}

#[test]
fn a_name_says_the_hash_by_its_last_such_word() {
    for (name, kind) in [
        ("SHA256SUMS", Some(SumKind::Sha256)),
        ("SHA256SUMS.txt.asc", Some(SumKind::Sha256)),
        ("B2SUMS", Some(SumKind::Blake2b(64))),
        ("b3sums-2024.txt", Some(SumKind::Blake3)),
        ("md5-tool.tar.sha1", Some(SumKind::Sha1)),
        ("files.sha-512", Some(SumKind::Sha512)),
        ("files.sha512_256", Some(SumKind::Sha512_256)),
        ("coreutils:amd64.md5sums", Some(SumKind::Md5)),
        ("files.b2", Some(SumKind::Blake2b(64))),
        ("box-b2.txt", None),
        ("CHECKSUMS", None),
        ("4b3c.txt", None),
    ] {
        assert_eq!(kind_in_file_name(name.as_bytes()), kind, "{name}");
    }
}

#[test]
fn lines_and_characters_may_cross_blocks() {
    let names: Vec<_> = (0..40_000).map(|number| format!("\u{1f4c1}{number}")).collect();
    let text: String = names.iter().map(|name| format!("{MD5}  {name}\r\n")).collect();
    let utf16: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [text.as_bytes(), &utf16] {
        let list = read(saved).unwrap();
        assert!(paths(&list).into_iter().eq(names.iter().map(String::as_bytes)));
        assert_eq!(list.files.last().unwrap().line, 40_000);
    }
}

#[test]
fn a_line_may_have_256_kib_and_no_more() {
    let line = |len: usize| format!("{MD5}  {}\n", "a".repeat(len - 34));
    assert!(read(line(256 << 10).as_bytes()).is_ok());
    let too_long = read(line((256 << 10) + 1).as_bytes()).unwrap_err();
    assert_eq!(too_long.to_string(), "line 1: longer than the limit of 256 KiB for a line");
    let first = line(40);
    let endless = SumList::read(first.as_bytes().chain(io::repeat(b'a')), b"", None, None);
    assert!(endless.unwrap_err().to_string().starts_with("line 2: longer than the limit"));
}

fn piece() -> impl Strategy<Value = Vec<u8>> {
    const PIECES: &[&str] = &[
        MD5,
        "0123abcd",
        " ",
        "  ",
        "\n",
        "\r",
        "\0",
        "\\",
        "MD5",
        "(",
        ") = ",
        ",",
        "1",
        "%25",
        "=",
        "U",
        ":",
        " hash of ",
        "SIZE (",
        "Path : ",
        "Algorithm : ",
        "RMD160",
        "# WHIRLPOOL HASH\n",
        "\"",
        "\u{feff}",
        "%%%% HASHDEEP-1.0\n",
        "%%%% size,md5,filename\n",
        "-----BEGIN PGP SIGNED MESSAGE-----\n\n",
        "-----BEGIN PGP SIGNATURE-----\n",
    ];
    prop_oneof![9 => prop::sample::select(PIECES).prop_map(Vec::from), 1 => any::<u8>().prop_map(|byte| vec![byte])]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_whole_records_or_a_printable_error(pieces in prop::collection::vec(piece(), 0..12)) {
        let text = pieces.concat();
        let declaration = BagDeclaration::read(&b"BagIt-Version: 1.0"[..]).unwrap();
        let in_bag = BagManifest::named(b"manifest-md5.txt").unwrap().unwrap().read(&text[..], &declaration);
        for outcome in [read(&text), in_bag] {
            match outcome {
                Ok(list) => for file in &list.files {
                    prop_assert_eq!(file.sum.digest.len(), file.sum.hash.likeliest().len());
                    prop_assert!(!file.path.is_empty() && !file.path.contains(&0));
                    prop_assert!(list.spellings().all(|spelling| spelling.path(&file.path).len() <= file.path.len()));
                },
                Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
            }
        }
    }

    #[test]
    fn any_path_survives_the_escapes_of_the_coreutils(pieces in prop::collection::vec(piece(), 1..8)) {
        let path: Vec<u8> = pieces.concat().into_iter().map(|byte| byte.max(1)).collect();
        let escape = |&byte: &u8| match byte {
            b'\\' => b"\\\\".to_vec(),
            b'\n' => b"\\n".to_vec(),
            b'\r' => b"\\r".to_vec(),
            byte => vec![byte],
        };
        let escaped: Vec<u8> = path.iter().flat_map(escape).collect();
        for (before, after) in [(format!("\\{MD5}  "), "\n".into()), ("\\MD5 (".into(), format!(") = {MD5}\r\n"))] {
            let list = read(&[before.as_bytes(), &escaped, after.as_bytes()].concat()).unwrap();
            prop_assert_eq!(paths(&list), [&path[..]]);
        }
    }
}
