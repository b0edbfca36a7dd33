//! `--restore metadata`: what is intact gets its recorded metadata back.

use super::{REPAIRED, archive_in};
use crate::shell::Shell;

const RESTORE: &str = "brwsum repair m --restore metadata";

fn restored(path: &str) -> String {
    format!("{path}: REPAIRED from the manifest")
}

#[test]
fn a_plain_copy_gets_its_times_back_but_for_the_damaged_file() {
    let shell = archive_in(Shell::new(), "--metadata mtime");
    shell.ok(". tools; rm -r t; cp -r copy/t t; rot t/big 5000; state t >before; stat -c %i t/a >inode");
    shell.run(&format!("{RESTORE} -n | grep -c would")).gives(1, &["3"]);
    shell.ok(". tools; state t | cmp - before");
    let [a, b, c] = ["t/a", "t/b", "t/sub/c"].map(restored);
    shell.run(RESTORE).gives(1, &[&a, &b, "t/big: CHANGED", &c]).says("--restore changed");
    shell.ok("stat -c %i t/a | cmp - inode; [ ! -e m.replaced ]");
    shell.run("brwsum repair m --from copy --restore all; brwsum verify m").gives(0, &[REPAIRED]);
}

#[test]
fn modes_and_owners_go_back_on_files_directories_and_links() {
    let shell = archive_in(Shell::new(), "");
    if shell.can("ln -s a t/link; chown -h 7:8 t/link") {
        shell.ok(
            "brwsum tag t --metadata mode,owner -o m --force; chown -h 9:9 t/{b,link,sub}; chmod 700 t t/a",
        );
        shell.ok("touch -d @5 t/a");
        let lines = ["t", "t/sub", "t/a", "t/b", "t/link"].map(restored);
        shell.run(RESTORE).gives(0, &lines.each_ref().map(String::as_str));
        shell.run("brwsum verify m; stat -c %Y t/a").gives(0, &["5"]);
    }
}

#[test]
fn a_directory_is_writable_while_it_is_repaired() {
    let shell = archive_in(Shell::unprivileged(), "");
    shell.ok("chmod 555 t/sub; brwsum tag t --metadata mode -o m --force; chmod 755 t/sub; rm t/a t/sub/c
        chmod 555 t; brwsum repair m --from copy --restore all; brwsum verify m; chmod -R u+w t");
}

#[test]
fn a_gained_setuid_bit_is_cleared_and_never_handed_on() {
    let shell = archive_in(Shell::new(), "");
    shell.ok(". tools; rot t/big 5000; chmod 6750 t/a t/big");
    shell.run("brwsum repair m --from copy").gives(1, &["t/a: METADATA", REPAIRED]);
    shell.run(RESTORE).gives(0, &[&restored("t/a")]);
    shell.run("stat -c %a t/a t/big").gives(0, &["750", "750"]);
}

#[test]
fn a_lost_setuid_bit_goes_to_a_new_file_that_nobody_has_open() {
    let shell = archive_in(Shell::new(), "");
    shell.ok("chmod 4755 t/a; brwsum tag t --metadata mode,owner -o m --force; chmod 777 t/a");
    let script = format!("exec 3>>t/a; {RESTORE}; echo evil >&3; brwsum verify m");
    shell.run(&script).gives(0, &[&restored("t/a")]);
}

#[test]
fn what_cannot_be_restored_stays_with_a_reason() {
    let shell = archive_in(Shell::new(), "");
    shell.ok("mkfifo t/pipe; echo far >far; ln -s ../far t/via
        brwsum tag t --metadata mode,links --follow-links -o m --force
        ln -f copy/t/a t/a; ln t/big twin; mv t/b t/z; chmod 600 t/{a,pipe,z} far");
    shell.run(&format!("{RESTORE} --from copy")).gives(
        1,
        &[
            "t/a: METADATA (not repaired: it has other hard links, which would change too)",
            "t/big: METADATA (not repaired: `links` cannot be put back)",
            "t/pipe: METADATA (not repaired: pipes, sockets and devices are left as they are)",
            "t/via: METADATA (not repaired: it was tagged through a link, and nothing is written through one)",
            "t/b: MOVED to t/z",
            "t/z: METADATA (not repaired: it has moved; move it back first)",
        ],
    );
    shell.run("stat -c %a copy/t/a far t/z").gives(0, &["600"; 3]);
}

#[test]
fn a_file_that_changes_during_the_run_keeps_its_new_time() {
    let shell = archive_in(Shell::new(), "--metadata mtime");
    if shell.can_trace() {
        let edit = crate::trace::when_stopped("echo TWO >t/b");
        let ran = shell.run(&format!(
            "touch t/a t/b; : >trace; strace -f -o trace -e inject=utimensat:signal=STOP:when=1 {RESTORE} -j 1 &
            {edit}"
        ));
        ran.gives(
            1,
            &[&restored("t/a"), "t/b: METADATA (not repaired: it has changed since it was compared)"],
        );
        shell.run("brwsum verify m").gives(1, &["t/b: CHANGED"]);
    }
}
