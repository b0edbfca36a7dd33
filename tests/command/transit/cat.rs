//! `cat` hands on all of a file that verifies, or nothing.

use crate::shell::Shell;

/// `t/large` does not fit in memory.
fn with_large_file() -> Shell {
    let shell = Shell::new();
    shell.ok("mkdir t; seq 1400000 >t/large; touch -d @1000 t/large");
    shell.tag_a_tree("--metadata mode");
    shell
}

#[test]
fn a_file_that_verifies_is_written_from_its_place_another_name_or_a_pipe() {
    let shell = with_large_file();
    for name in ["t/a", "t/large"] {
        shell
            .ok(&format!("cp {name} other; chmod 600 {name}; brwsum cat m {name} | cmp - other"))
            .says(": OK");
        shell.ok(&format!("mv {name} gone; brwsum cat m {name} other | cmp - other"));
        shell.ok(&format!("cat other | brwsum cat m {name} - | cmp - other; mv gone {name}"));
    }
    shell.run("brwsum init t -q; cd t/sub; brwsum cat . ../b; brwsum cat .. c; brwsum cat - sub/c -C .. <../.brwsum/manifest")
        .gives(0, &["two", "three", "three"]);
}

#[test]
fn anything_else_gives_nothing_and_a_verdict_on_standard_error() {
    let shell = with_large_file();
    for (script, status, words) in [
        ("echo One | brwsum cat m t/a -", 1, "t/a: CHANGED"),
        ("brwsum cat m t/a t/b", 1, "t/a: CHANGED"),
        ("head -c -1 t/large | brwsum cat m t/large -", 1, "t/large: CHANGED"),
        ("brwsum cat m t/a /dev/zero", 1, "t/a: CHANGED"),
        ("brwsum cat m t/large <(cat t/large /dev/zero)", 1, "t/large: CHANGED"),
        ("TMPDIR=/nowhere brwsum cat m t/large", 2, "scratch file"),
        ("brwsum cat m t/sub", 2, "no file at this path"),
        ("echo new >t/new; brwsum cat m t/new", 2, "no file at this path"),
        ("brwsum cat m t/a nowhere", 2, "cannot open"),
        ("brwsum cat m t/a --label other", 3, "label"),
        ("brwsum cat - t/a - <m", 2, "standard input cannot be both"),
        ("brwsum cat m t/a >/dev/full", 2, "No space"),
        ("echo One >t/a; brwsum cat m t/a", 1, "t/a: CHANGED"),
        ("rm t/a; brwsum cat m t/a", 1, "t/a: MISSING"),
        ("mkfifo t/a; brwsum cat m t/a", 1, "t/a: CHANGED"),
        ("mv t/b b; ln -s ../b t/b; brwsum cat m t/b", 1, "t/b: CHANGED"),
    ] {
        shell.run(script).gives(status, &[]).says(words);
    }
}

#[test]
fn a_change_after_the_check_does_not_reach_the_output() {
    let shell = with_large_file();
    shell.ok("cp t/large good; mkdir scratch
        TMPDIR=scratch brwsum cat m t/large | { dd bs=1 count=1 status=none; : >t/large; ls -A scratch; cat; } | cmp - good");
}

#[test]
fn a_signer_is_enough() {
    let shell = Shell::new();
    if shell.has("ssh-keygen") {
        shell.ok("for key in me other; do ssh-keygen -q -t ed25519 -N '' -f $key; done");
        shell.tag_a_tree("--sign me");
        shell.run("echo one | brwsum cat m t/a - --signer me.pub").gives(0, &["one"]);
        shell.run("echo one | brwsum cat m t/a - --signer other.pub").gives(3, &[]);
    }
}
