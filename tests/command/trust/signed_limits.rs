//! A signed manifest may be a stranger's, and anybody can forge what lies beside it.

use super::signed::{RESIGN, signed};
use crate::shell::Shell;

fn with_b3sum(flags: &str) -> Option<Shell> {
    signed(flags).filter(|shell| shell.has("b3sum"))
}

#[test]
fn nothing_outside_the_directory_is_written_or_read_as_an_entry() {
    let Some(shell) = with_b3sum("--metadata none") else { return };
    shell.ok("ln -s t link; brwsum tag $PWD/t -o absolute; mkfifo pipe");
    for path in ["$PWD/t", "t/../t"] {
        shell.run(&format!("brwsum tag {path} --sign me")).fails(2, "-C DIR");
    }
    shell.run("brwsum retag absolute --sign me").fails(2, "absolute path");
    shell.run("cp m copy; brwsum update copy $PWD/t/a --sign me").fails(2, "absolute path");
    shell.run("brwsum tag link --sign me").fails(2, "follows no links");
    shell.run("brwsum tag t --follow-links --sign me").fails(2, "follows no links");
    shell.run("timeout 60 sh -c 'echo >pipe' & brwsum tag pipe --sign me").fails(2, "pipe or device");

    let verify = |edit: &str| {
        shell.run(&format!("{RESIGN}; sed '{edit}' m | resign me >e; brwsum verify e --signer me.pub"))
    };
    verify("s| t| /t|").fails(3, "absolute path");
    verify("s| t| ../t|").fails(3, "`..`");
    verify("s|^f |f@ |").fails(3, "follows no links");
    verify("s|^f |s |").fails(3, "pipe or device");
    verify("/^serial/a walk follow-links").fails(3, "follows no links");
    verify("/^d /d; /t.b$/d; /t.sub/d; s| t/a| link/a|").gives(1, &["link/a: MISSING"]);
}

#[test]
fn a_claimed_size_costs_nothing() {
    let Some(shell) = with_b3sum("") else { return };
    shell.ok(&format!(
        "{RESIGN}; cp -a t copy; rm t/b; sed 's/ 4 / 18000000000000000000 /' m | resign me >huge"
    ));
    for command in ["verify", "scrub", "protect", "repair --from copy --restore changed,corrupt,missing"] {
        let ran = shell.run(&format!("ulimit -v 4000000; brwsum {command} huge --signer me.pub"));
        assert!(ran.out.contains("t/a: ") && ran.out.contains("t/b: "), "{ran:#?}");
        ran.status(1);
    }
}

#[test]
fn deep_paths_and_long_patterns_are_neither_written_nor_read() {
    let Some(shell) = with_b3sum("--metadata none") else { return };
    let verify = |edit: &str| {
        shell.run(&format!("{RESIGN}; sed '{edit}' m | resign me >e; brwsum verify e --signer me.pub"))
    };
    let deep = |names: usize| format!("t{}", "/z".repeat(names - 1));
    verify(&format!("/^signature/i d - - {}", deep(256))).status(1);
    verify(&format!("/^signature/i d - - {}", deep(257))).fails(3, "more than 256 names");
    shell.ok("seq -f %0100g 3000 >patterns; sed 's/^/exclude /' patterns >lines");
    verify("/^serial/r lines").fails(3, "256 KiB of patterns");
    for command in ["tag t", "update m"] {
        shell
            .run(&format!("brwsum {command} --sign me --exclude-from patterns"))
            .fails(2, "256 KiB of patterns");
    }
    shell.run(&format!("mkdir -p {}; brwsum update m --sign me", deep(257))).fails(2, "more than 256 names");
}

#[test]
fn a_repair_grants_no_privilege() {
    let Some(shell) = with_b3sum("--metadata mode,owner") else { return };
    shell.ok(&format!(
        "{RESIGN}; sed -E '/^f /s/ 0?644 [0-9]+:[0-9]+ / 4755 12:34 /' m | resign me >e; grep -q 12:34 e; cp -a t copy; rm t/b"
    ));
    shell
        .run("brwsum repair e --signer me.pub --from copy --restore missing,metadata")
        .status(1)
        .says("no privilege");
    shell.run("stat -c %a t/[ab]; find t -uid 12 -o -gid 34").gives(0, &["755", "755"]);
}

#[test]
fn parity_elsewhere_is_found_only_for_the_copy_that_it_was_made_for() {
    let Some(shell) = signed("") else { return };
    let run = |script: &str| shell.run(&format!("export BRWSUM_SIGNERS=$PWD/me.pub; {script}"));
    run("brwsum protect m --parity-dir far; brwsum protect m; mkdir new; mv t m m.parity new; cp -a far before").status(0);
    run("cd new; brwsum protect m").fails(2, "only if you name it");
    run("diff -r far before; cd new; brwsum protect m --parity-dir ../far; brwsum protect m").status(0);
    run("chmod g+w far/*; cd new; brwsum protect m").fails(2, "only if you name it");
}

#[test]
fn a_state_that_others_can_write_is_not_believed() {
    let Some(shell) = signed("") else { return };
    let scrub = "brwsum scrub m --signer me.pub --state state";
    shell.ok(&format!("{scrub}; {scrub}")).never_says("another user");
    shell.ok(&format!("chmod o+w state; {scrub} --report")).says("another user can write");
}

#[test]
fn only_the_key_that_left_a_journal_resumes_from_it() {
    let Some(shell) = signed("") else { return };
    let tag = |key: &str| shell.run(&format!("brwsum tag t --against sums --sign {key} -o new --resume"));
    shell.ok("sha256sum t/a t/b >sums; cp t/b b; echo other >t/b");
    tag("me").status(1);
    shell.ok("cp b t/b");
    tag("other").fails(2, "damaged or forged");
    tag("me").status(0).says("from the journal");
}
