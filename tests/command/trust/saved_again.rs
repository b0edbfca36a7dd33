//! Files that an editor, a shell or another system has saved give the same result, or a message with the cause.

use super::damage::resaved;
use super::signed::signed;
use crate::shell::Shell;

#[test]
fn ssh_keys_and_signers() {
    let Some(shell) = signed("") else { return };
    let (signers, key) =
        (format!("# ours\n{}{}", shell.read("other.pub"), shell.read("me.pub")), shell.read("me"));
    for file in resaved(&signers) {
        shell.write("signers", file);
        shell.ok("brwsum verify m --signer signers").says("(me@host)");
    }
    for file in resaved(&key.replace('\n', " \n\n")) {
        shell.write("me", file);
        shell.ok("brwsum tag t --sign me | brwsum verify - --signer me.pub");
    }
    shell.ok("ssh-keygen -q -t ecdsa -m PEM -N '' -f pem; brwsum tag t --sign pem; rm pem.pub");
    let alone = shell.run("brwsum tag t --sign pem");
    assert!(alone.status == Some(0) || alone.err.contains("its .pub side by side"), "{alone:#?}");
}

#[test]
fn results_of_shards() {
    let shell = Shell::tagged("");
    let results = shell.run("echo new >t/é; brwsum verify m --shard 1/1 --json").status(1).out;
    let spaced = format!("\n{}", results.replace('\n', "\r\n \r\n\u{feff}"));
    let wide = format!("\u{feff}{results}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [spaced.into_bytes(), format!("\u{feff}{results}").into_bytes(), wide] {
        shell.write("results", file);
        shell.run("brwsum merge --results results").gives(1, &["t/é: ADDED"]);
    }
}

#[test]
fn settings_of_parity() {
    let shell = Shell::new();
    let path =
        shell.ok("mkdir t; seq 99 >t/a; brwsum init t --parity 5%; ls t/.brwsum/parity/*.settings").out;
    for file in resaved(&shell.read(path.trim())) {
        shell.write(path.trim(), file);
        shell.run("brwsum scrub t").gives(0, &[]).says("5% parity");
    }
}

#[test]
fn a_passphrase_that_has_gained_a_blank() {
    let shell = Shell::new();
    shell.ok("umask 077; echo word >a; echo 'word ' >b; brwsum tag a --passphrase-file a --kdf blake3 -o m");
    shell.run("brwsum verify m --passphrase-file b").fails(3, "a blank at its end counts");
}

#[test]
fn a_header_with_a_no_break_space() {
    let shell = Shell::tagged("--label x");
    shell.write("m", shell.read("m").replace("label ", "label\u{a0}"));
    shell.run("brwsum verify m").fails(3, "line 6: this is neither a line of the header nor an entry");
}

#[test]
fn a_list_and_an_archive_with_decomposed_names() {
    let (shell, nfc, nfd) = (Shell::new(), "\u{e9}", "e\u{301}");
    shell.ok(&format!(
        "mkdir -p t/{nfc} mac/t/{nfd}; for top in t/{nfc} mac/t/{nfd}; do echo one >$top/a; done
        echo two | tee t/{nfc}/{nfc} mac/t/{nfd}/{nfd} t/b mac/t/b; brwsum tag t -o m
        (cd mac; sha256sum t/b t/*/a) >list"
    ));
    shell.run("brwsum verify --against list").status(1).says("another letter case or Unicode form");

    let verify = |change: &str| shell.run(&format!("{change}; tar cC mac t | brwsum verify m --archive -"));
    verify(":").gives(0, &[]).says("2 names in another Unicode form");
    verify(&format!("echo other >mac/t/{nfd}/a")).gives(1, &[&format!("t/{nfc}/a: CHANGED")]);
    // With both forms there, neither stands in for the other.
    let both = verify(&format!("cp -a t/{nfc} mac/t")).status(1).out;
    assert!(
        both.lines().eq(["", "/a", &format!("/{nfd}")].map(|rest| format!("t/{nfd}{rest}: ADDED"))),
        "{both}"
    );
}
