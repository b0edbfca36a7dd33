//! `tag --against`: each kind of list, as its tool writes it and as people save it.

use super::against::listed;
use crate::shell::Shell;

pub(super) const FILES: &str = "t/a t/b t/sub/c";

/// The list that `make` prints vouches for all three files, and notices a change and a loss.
#[track_caller]
pub(super) fn check(shell: &Shell, name: &str, make: &str, flags: &str) {
    let command = format!("brwsum tag t --against {name} {flags} -o m --force");
    shell
        .ok(&format!("echo two >t/b; echo three >t/sub/c; ({make}) >{name}; {command}"))
        .says("3 files vouched for");
    let ran = shell.run(&format!("echo twp >t/b; rm t/sub/c; {command} # {make}"));
    ran.gives(1, &["t/b: CHANGED", "t/sub/c: MISSING"]);
}

#[test]
fn the_lists_of_the_coreutils_are_read() {
    let shell = listed(Shell::new());
    for tool in ["md5sum", "sha1sum", "sha224sum -b", "sha256sum -z", "sha384sum", "sha512sum"] {
        check(&shell, "list", &format!("{tool} {FILES}"), "");
        check(&shell, "list", &format!("{tool} --tag {FILES}"), "");
    }
    check(&shell, "B2SUMS", &format!("b2sum {FILES}"), "");
    check(&shell, "list", &format!("b2sum -l 160 {FILES}"), "--against-hash blake2b");
    check(&shell, "list", "b2sum --tag -l 384 t/a; b2sum --tag t/b; md5sum t/sub/c", "");
}

#[test]
fn the_lists_of_other_tools_are_read() {
    let shell = listed(Shell::new());
    if !["b3sum", "openssl", "hashdeep", "cksfv", "shasum"].iter().all(|tool| shell.has(tool)) {
        return;
    }
    check(&shell, "files.b3", &format!("b3sum {FILES}"), "");
    check(&shell, "SHA256SUMS", &format!("b3sum {FILES}"), "--against-hash blake3");
    for options in ["-md5", "-sha256", "-sha512-224", "-blake2b512", "-sha1 -r"] {
        check(&shell, "list", &format!("openssl dgst {options} {FILES}"), "");
    }
    let base64 = "echo \"SHA256 ($f) = $(openssl dgst -binary $f | base64)\"";
    check(&shell, "list", &format!("for f in {FILES}; do {base64}; done"), "");
    check(&shell, "list", &format!("shasum -a 512256 --tag {FILES}"), "");
    check(&shell, "list", &format!("shasum -U {FILES}"), "");
    check(&shell, "list", "hashdeep -r t", "");
    check(&shell, "list", "hashdeep -l -c tiger,sha1 t/a; hashdeep -l t/b t/sub/c", "");
    check(&shell, "list", &format!("cksfv {FILES}"), "");
    check(
        &shell,
        "old.SFV",
        &format!(r#"cksfv {FILES} | sed -E '/^;/d; s,/,\\,g; s/(.*) /"\1" /; s/$/\r/'"#),
        "",
    );
    let other_size = shell.run("hashdeep -l t/a | sed s/^4,/5,/ >list; brwsum tag t --against list -o new");
    other_size.gives(1, &["t/a: CHANGED"]);
    shell.run("hashdeep -p 2 t/a >list; brwsum tag t --against list").fails(2, "piece of a file");
    shell
        .run("hashdeep -c tiger t/a >list; brwsum tag t --against list")
        .fails(2, "line 2: none of the hashes");
}

#[test]
fn a_list_is_read_as_people_save_it() {
    let shell = listed(Shell::new());
    for filter in [
        r"sed 's/$/\r/'",
        r"sed '2,$s/$/\r/'",
        r"tr '\n' '\r'",
        r"sed 's/^/\xef\xbb\xbf/'",
        r"sed 's/$/\r/' | iconv -t UTF-16",
        "head -c -1",
        "sed '1i # sums\n G'",
        r"sed -E 's/[0-9a-f]{64}/\U&/'",
        "sed 's,t/,./t/,'",
        r"sed 's,t/,.\\t/,; s,/,\\,g'",
        "sed p",
        "sed 's/  / /'",
        r"sed 's/  /\t/'",
        "sed 's/  /    /; s/.*/ & /'",
    ] {
        check(&shell, "list", &format!("sha256sum {FILES} | {filter}"), "");
    }
}

#[test]
fn odd_names_find_their_files() {
    let shell = Shell::new();
    shell.ok(r#"mkdir t; cd t
        for name in 'a b' ' lead' 'trail ' '*star' 'back\slash' $'new\nline' $'Icon\r' 'x) = y' 'a,b' '#1' \
            $'caf\xe9' Ubuntu; do echo "$name" >"$name"; done"#);
    for tool in ["sha1sum", "sha1sum --tag", "sha1sum -z"] {
        shell
            .ok(&format!("cd t; {tool} * >../list; brwsum tag . --against ../list"))
            .says("12 files vouched for");
    }
    shell
        .ok("cd t; md5sum Ubuntu | sed 's/  / /' >../list; brwsum tag . --against ../list")
        .says("1 file vouched");
    // Debian does not escape.
    let literal = r"md5sum t/back* | sed 's/^.//; s/\\\\/\\/'";
    shell.ok(&format!("{literal} >list; brwsum tag t --against list")).says("1 file vouched");
}

#[test]
fn one_file_does_not_stand_in_for_another_spelling() {
    let shell = listed(Shell::new());
    let ran = shell.run(
        r"cp t/sub/c 't/sub\c'; sha256sum t/sub/c t/sub?c >list; rm t/sub?c
        brwsum tag t --against list -o m",
    );
    ran.gives(1, &[r"t/sub\\c: MISSING"]);
}

#[test]
fn the_list_of_a_package_starts_at_the_root_and_passes_through_links() {
    let shell = Shell::new();
    shell.ok("mkdir -p root/usr/bin; ln -s usr/bin root/bin; echo >root/bin/ls; (cd root; md5sum bin/ls) >a.md5sums
        md5sum $PWD/root/bin/ls | sed 's,  /,  ,' >b.md5sums");
    shell.ok("brwsum tag -C root /usr --against a.md5sums").says("1 file vouched for");
    shell.ok("brwsum tag root/usr --against b.md5sums").says("with paths from /\n");
}

#[test]
fn a_lone_digest_is_for_the_file_that_its_list_is_named_after() {
    let shell = listed(Shell::new());
    shell.ok("sha256sum t/a | cut -c-64 >t/a.sha256; md5sum <t/b >t/b.md5");
    let command = "brwsum tag t --against t/a.sha256 --against t/b.md5 -o m --force";
    shell.ok(command).says("2 files vouched for");
    shell.run(&format!("echo >t/a; {command}")).gives(1, &["t/a: CHANGED"]);
}

#[test]
fn only_the_signed_part_is_read() {
    let shell = listed(Shell::new());
    shell.ok("echo >t/d; { sha256sum t/d; echo 'Dear all,'; echo '-----BEGIN PGP SIGNED MESSAGE-----'
        printf 'Hash: SHA256\n\n'; sed '1s/^/- /' list; echo '-----BEGIN PGP SIGNATURE-----'
        printf '\niQEz\n-----END PGP SIGNATURE-----\n'; sha256sum t/d; } >list.asc");
    let ran = shell.ok("brwsum tag t --against list.asc");
    ran.says("3 files vouched for, 1 unvouched").says("the signature was not checked");
    shell.run("head -7 list.asc >cut; brwsum tag t --against cut").fails(2, "cut short");
}

#[test]
fn a_bad_list_is_refused_before_any_hashing() {
    let shell = listed(Shell::new());
    // Reading this PATH would never end.
    shell.ok("mkfifo pipe; echo >other");
    let run = |flags: &str| shell.run(&format!("brwsum tag t pipe -o m --resume --against {flags}"));
    for (make, message) in [
        ("sed '2s/^./g/' list", "bad: line 2: it is neither"),
        ("sed '3s/^..//' list", "line 3: no usual hash has a digest of 62 hex digits"),
        ("sed '2s/ .*//' list", "line 2: the digest has no path"),
        (r"sed '1s/.*/\\&\\t/' list", "line 1: the path is wrongly escaped"),
        ("sed '1s/  / ^/' list", "line 1: the mark `^`"),
        ("cat list; head -c 512 /dev/zero", "line 4: it has zero bytes"),
        (
            "cat list; sha256sum other | sed s,other,t/b,",
            "line 4: it gives the file of line 2 another digest",
        ),
        ("cat list; sha256sum other | sed s,other,t/sub/../b,", "line 4: an earlier line gives t/sub/../b"),
        ("sha256sum --tag t/a | sed s/SHA256/SM3/", "line 1: the hash SM3 is not supported"),
        (
            "sha256sum --tag t/a | sed s/SHA256/MD5/",
            "line 1: the digest has 64 hex digits, and one of md5 has 32",
        ),
        ("printf 't/a 0123abcd\nt/b 0123abc\n'", "line 2: it is not a path and 8 hex digits"),
        ("iconv -t UTF-16LE list", "UTF-16 without a byte-order mark"),
        ("echo '# nothing'", "no checksums"),
        ("sha256sum other", "covers no file of this run"),
        ("echo $BRWSUM_KEY", "line 1: it is neither"),
    ] {
        shell.ok(&format!("({make}) >bad"));
        run("bad").fails(2, message);
    }
    shell.ok("cp list MD5SUMS; cp list SHA256SUMS; sha256sum --tag other | sed s,other,t/b, >second");
    run("MD5SUMS").fails(2, "MD5SUMS: line 1: the digest has 64 hex digits");
    run("SHA256SUMS --against second")
        .fails(2, "second: line 1: an earlier line or list gives t/b another digest");
    run("/dev/zero").fails(2, "line 1: longer than the limit");
    run("nowhere").fails(2, "nowhere: cannot open the list");
    shell.ok("truncate -s 5G huge");
    run("huge").fails(2, "limit of 4 GiB");
    shell.ok("test ! -e m -a ! -e m.journal");
}
