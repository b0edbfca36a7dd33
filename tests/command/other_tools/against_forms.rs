//! `--against`: the forms that projects publish, hashes that only a length names, and code pages.

use super::against::listed;
use super::against_lists::{FILES, check};
use crate::shell::Shell;

/// Runs `line` for each file `$f`, whose SHA-256 is `$h`.
fn for_each_file(line: &str) -> String {
    format!("for f in {FILES}; do h=$(sha256sum <$f | cut -c-64); {line}; done")
}

#[test]
fn published_forms_are_read() {
    let shell = listed(Shell::new());
    for (head, line) in [
        ("", r"SHA256 hash of $f:\r\n$h\r\nCertUtil: -hashfile command completed successfully.\r"),
        ("", r"SHA256 hash of file $f:\n$(sed 's/../& /g' <<<$h)"),
        (r"\nAlgorithm   Hash   Path\n---------   ----   ----", "SHA256   ${h^^}   $f   "),
        (r#""Algorithm","Hash","Path""#, r#"\"SHA256\",\"$h\",\"$f\""#),
        (r#""Algorithm";"Hash";"Path""#, r#"\"SHA256\";\"$h\";\"$f\""#),
        ("Algorithm,Hash,Path", r#"SHA256,$h,\"$f\""#),
        (r"Algorithm\tHash\tPath", r"SHA256\t$h\t$f"),
        ("Algorithm;Hash;Path", "SHA256;$h;$f"),
        ("", r"Algorithm : SHA256\nHash      : ${h::50}\n            ${h:50}\nPath      : $f\n"),
        ("TIMESTAMP = 1700000000", r"SHA256 ($f) = $h\nSIZE ($f) = $(wc -c <$f)"),
        ("$NetBSD: distinfo,v 1.2 $", r"BLAKE2s ($f) = $h\nSHA256 ($f) = $h\nSize ($f) = $(wc -c <$f) bytes"),
        ("", r"# BLAKE2B HASH\n$(b2sum $f)\n# SHA512 HASH\n$(sha512sum $f)\n# WHIRLPOOL HASH\n$h$h  $f"),
        ("", "sha256:$h  $f"),
        ("", "$f: $h"),
    ] {
        let lines = for_each_file(&format!("echo -e \"{line}\""));
        check(&shell, "list", &format!("echo -e '{head}'; {lines}"), "");
    }
}

#[test]
fn the_digests_of_gpg_are_read() {
    let shell = listed(Shell::new());
    if !shell.has("gpg") {
        return;
    }
    let long = "a-name-so-long-that-the-digest-starts-on-the-next-line";
    for options in ["--print-md md5", "--print-md sha1", "--print-md sha512", "--print-mds"] {
        let gpg = format!("gpg --homedir . -q {options}");
        check(&shell, "list", &format!("{gpg} {FILES}"), "");
        shell
            .ok(&format!("echo >{long}; {gpg} {long} >list; brwsum tag {long} --against list"))
            .says("1 file vouched");
    }
    shell.ok("gpg --homedir . --print-md sha512 <t/a >t/a.sha512; brwsum tag t/a --against t/a.sha512");
}

#[test]
fn a_damaged_record_is_never_skipped() {
    let shell = listed(Shell::new());
    for (lines, message) in [
        ("SHA256 hash of t/b:", "line 2: it is not followed by a digest"),
        (r"SHA256 hash of t/b:\n${h:2}", "line 2: the digest has 62 hex digits"),
        (r"t/b: ${h::32}\n x${h:33}", "line 3: it is neither"),
        ("SIZE (t/b) = 4", "line 2: the file has a size, but no digest"),
        ("RMD160 (t/b) = ${h::40}", "line 2: the hash rmd160 is not supported"),
        ("SHA257 (t/a) = $h", "line 2: the hash SHA257 is not supported"),
        ("TIMESTAMP = 1SHA256 (t/b) = $h", "line 2: it is neither"),
        (r"Algorithm : SHA256\nHash : $h", "line 2: the digest has no path"),
        ("SHA256  $h  t/su...", "line 2: PowerShell has cut the path short"),
    ] {
        let make = format!("h=$(sha256sum <t/b | cut -c-64); (sha256sum t/a; echo -e \"{lines}\") >list");
        shell.run(&format!("{make}; brwsum tag t --against list")).fails(2, message);
    }
    let other_size = "(sha256sum --tag t/a; echo 'SIZE (t/a) = 5') >list; brwsum tag t --against list -o m";
    shell.run(other_size).gives(1, &["t/a: CHANGED"]);
}

#[test]
fn the_files_decide_among_the_hashes_of_one_length() {
    let shell = listed(Shell::new());
    if !["b3sum", "openssl", "xxhsum"].iter().all(|tool| shell.has(tool)) {
        return;
    }
    for (tool, hash) in [
        ("b3sum", "blake3"),
        ("b2sum", "blake2b"),
        ("b2sum -l 256", "blake2b-256"),
        ("openssl dgst -r -sha3-224", "sha3-224"),
        ("openssl dgst -r -sha3-256", "sha3-256"),
        ("openssl dgst -r -sha3-384", "sha3-384"),
        ("openssl dgst -r -sha3-512", "sha3-512"),
        ("xxhsum -H1", "xxh64"),
        ("xxhsum -H3", "xxh3"),
    ] {
        shell.ok(&format!("echo one >t/a; {tool} {FILES} >list; {tool} t/a >one"));
        shell.ok("brwsum tag t --against list").says(&format!("list: {hash},")).says("3 files vouched");
        shell.ok("cat t/a | brwsum tag - --stdin-name t/a --against one").says("1 file vouched");
        shell.run("echo eno >t/a; brwsum tag t -j1 --against list -o m").gives(1, &["t/a: CHANGED"]);
    }
    shell.ok("ln t/a t/twin; b3sum t/a t/twin >one; sha256sum t/a >list; brwsum tag t --against list --against one");
    let mixed = shell.run("(sha256sum t/b; b3sum t/sub/c) >list; brwsum tag t --against list -o m --json");
    assert_eq!(mixed.status(1).json()[1]["summary"]["changed"], 1);
    shell.ok("brwsum tag t -o before; echo new >t/new; xxhsum -H2 t/new >new.list; xxhsum -H2 t/b >list");
    for command in ["tag t --against list", "verify --against list", "update before --against new.list"] {
        shell.run(&format!("brwsum {command}")).fails(2, "fit it as xxh128").never_says("CHANGED");
        assert!(!shell.read("before").contains("t/new"));
        shell.ok(&format!("brwsum {command} --against-hash xxh128"));
    }
    shell.run("cp list MD5SUMS; brwsum tag t --against MD5SUMS -o m").gives(1, &["t/b: CHANGED"]);
}

#[test]
fn a_code_page_is_named_as_the_cause_and_can_be_given() {
    let shell = Shell::new();
    for (name, label) in [("café", "windows-1252"), ("café", "cp850"), ("表", "shift_jis")] {
        shell.ok(&format!(
            "rm -rf t; mkdir t; echo >t/a; echo >t/{name}; md5sum t/* | iconv -f UTF-8 -t {label} >list"
        ));
        shell.run("brwsum tag t --against list").status(1).says("--against-encoding");
        shell.ok(&format!("brwsum tag t --against list --against-encoding {label}")).says("2 files vouched");
    }
    shell.run("brwsum tag t --against list --against-encoding euc-kr").fails(2, "invalid EUC-KR");
    shell.run("brwsum tag t --against list --against-encoding runes").status(2).says("unknown encoding");
}

#[test]
fn quotes_from_cksfv_are_part_of_the_name() {
    let shell = Shell::new();
    if shell.has("cksfv") {
        shell.ok(r#"mkdir t; cd t; echo 1 >q; echo 2 >'"q"'; cksfv * >../list; brwsum tag . --against ../list"#).says("2 files vouched");
    }
}
