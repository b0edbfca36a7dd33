//! Nothing is written through a link, outside the tree or into a copy, and no copy is trusted.

use super::{REPAIRED, archive, rotten};
use crate::shell::Shell;
use crate::trace::{self, Trace};

#[test]
fn a_copy_may_hold_anything() {
    let shell = rotten();
    shell.ok("mkdir -p {pipe,device,directory,other,loop}/t; mkfifo pipe/t/big; ln -s /dev/zero device/t/big
        mkdir directory/t/big; head -c 20000 /dev/zero >other/t/big; ln -s big loop/t/big");
    let repair =
        "timeout 60 brwsum repair m --from pipe --from device --from directory --from other --from loop";
    let ran = shell.run(repair).status(1);
    assert!(ran.out.starts_with("t/big: CORRUPT (not repaired: "), "{ran:#?}");
    assert!(
        ran.out.contains(
            "; t/big in the copy pipe: it is not a regular file; t/big in the copy device: it is not"
        ),
        "{ran:#?}"
    );
    shell.ok("cmp bad t/big; [ ! -e m.replaced ]");
    shell.run(&format!("{repair} --from copy")).gives(0, &[REPAIRED]);
}

#[test]
fn a_huge_copy_is_read_no_further_than_the_recorded_size() {
    let shell = rotten();
    if trace::works(&shell) {
        shell.ok(&format!(
            "truncate -s 100G copy/t/big; {} brwsum repair m --from copy",
            trace::command("copy/t/big")
        ));
        let furthest = Trace::load(&shell).accesses.iter().map(|access| access.range.end).max().unwrap();
        // Direct reads end at a block.
        assert!(furthest <= 20_000u64.next_multiple_of(4096), "{furthest}");
        shell.ok("brwsum verify m");
    }
}

#[test]
fn nothing_is_written_through_a_link() {
    let shell = archive();
    let through = "t/sub/c: MISSING (not repaired: t/sub is a link, and nothing is written through one)";
    let ran = shell
        .run("rm -r t/sub; mkdir away; ln -s ../away t/sub; brwsum repair m --from copy --restore missing");
    ran.gives(1, &["t/sub: CHANGED", through]);
    shell.ok("[ ! -e away/c ]; cp -a copy/t/sub/c away; mv t/big file; ln -s ../file t/big
        brwsum tag t --follow-links --metadata mtime -o followed; rm away/c; . tools; rot file 5000; cp file bad");
    let followed =
        "t/big: CORRUPT (not repaired: it was tagged through a link, and nothing is written through one)";
    shell.run("brwsum repair followed --from copy --restore corrupt,missing").gives(1, &[followed, through]);
    shell.ok("[ ! -e away/c ]; [ -L t/big ]; cmp bad file");
}

#[test]
fn nothing_is_written_above_the_tree() {
    let shell = archive();
    shell.ok("mkdir in copy/in; brwsum tag -C in ../t/a -o up; rm t/a");
    let line = "../t/a: MISSING (not repaired: a path with `..` may lead out of the tree)";
    shell.run("brwsum repair up -C in --from copy/in --restore missing").gives(1, &[line]);
    shell.ok("[ ! -e t/a ]");
}

#[test]
fn nothing_is_written_into_a_copy() {
    let shell = rotten();
    shell.ok("mkdir -p linked/t; ln t/big linked/t/big; . tools; state copy linked >before");
    shell.run("brwsum repair m --from copy --backup-dir copy/kept").fails(2, "lies in the copy copy");
    shell.run("brwsum repair m --from linked --from copy").gives(0, &[REPAIRED]);
    shell.ok(". tools; state copy linked | cmp - before");

    let inside = "t/sub/c: MISSING (not repaired: it lies in the copy t/sub, which is never written to)";
    shell.run("rm t/sub/c; brwsum repair m --from t/sub --from copy --restore missing").gives(1, &[inside]);
    shell.run("mkdir t/inner; brwsum repair m -C t/inner --from .").fails(2, "the tree lies in this copy");

    // The directory that holds both trees can still be named as the copy.
    let ran = shell.run("cp -a bad copy/t/big; brwsum repair m t/big -C copy --from .");
    ran.gives(0, &["t/big: REPAIRED from . (damaged bytes 4096-8191)"]);
}

/// Runs a repair, and `meddle` while that has its new file written and synced.
fn with_meddling(shell: &Shell, meddle: &str) -> crate::shell::Ran {
    shell.run(&format!(
        ". tools; : >trace; strace -f -o trace -e inject=fsync:signal=STOP:when=1 \
            brwsum repair m -j 1 --from copy --restore corrupt,missing &
        {}",
        trace::when_stopped(meddle)
    ))
}

#[test]
fn what_changes_during_the_run_is_left_alone() {
    let shell = rotten();
    if !shell.can_trace() {
        return;
    }
    let changed = "t/big: CORRUPT (not repaired: it has changed since it was compared)";
    with_meddling(&shell, "rot t/big 9; cp t/big edited").gives(1, &[changed]);
    shell.ok("cmp edited t/big; cp -a copy/t/big t; rm t/sub/c");

    let appeared = "t/sub/c: MISSING (not repaired: something has appeared in its place)";
    with_meddling(&shell, "echo mine >t/sub/c").gives(1, &[appeared]);
    shell.run("cat t/sub/c; rm t/sub/c").gives(0, &["mine"]);

    let linked = "t/sub/c: MISSING (not repaired: t/sub is a link, and nothing is written through one)";
    with_meddling(&shell, "mv t/sub away; ln -s ../away t/sub").gives(1, &[linked, "t/sub: CHANGED"]);
    shell.run("ls -A away; [ ! -e m.replaced ]").gives(0, &[]);
}
