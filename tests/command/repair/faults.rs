//! Kills, full disks, bad sectors and odd file systems leave the old file or the good one.

use super::{REPAIRED, archive, archive_in, rotten};
use crate::reading::no_cache::on_loop_device;
use crate::shell::Shell;
use crate::storage::CONTAINED;
use crate::storage::exfat::on_exfat;
use crate::trace;

/// The calls that change the disk, or make a change last.
const STEPS: [&str; 7] = ["write", "fchmod", "utimensat", "fsync", "linkat", "mkdirat", "renameat2"];

/// Injects `fault` into each call of each step in turn, and then runs `check` with the status in `$status`.
fn at_each_step(steps: &[&str], fault: &str, check: &str) {
    let shell = rotten();
    if !trace::works(&shell) {
        return;
    }
    shell.ok("rm -r t/sub; mv t start");
    let repair = "brwsum repair m -q -j 1 --from copy --restore corrupt,missing";
    let mut injected = 0;
    for step in steps {
        let ran = shell.ok(&format!(
            "for ((n = 1; ; n++)); do
                rm -rf t m.replaced; cp -a start t; status=0
                strace -o trace -e trace=?{step} -e inject=?{step}:{fault}:when=$n {repair} >/dev/null || status=$?
                grep -qE 'INJECTED|killed by' trace || break
                cmp -s bad t/big || {{ cmp good t/big; cmp bad m.replaced/t/big; }}
                [ ! -e t/sub/c ] || cmp t/sub/c copy/t/sub/c
                {check}; {repair} >/dev/null; brwsum verify m -q
            done; echo $((n - 1))"
        ));
        injected += ran.out.trim().parse::<usize>().unwrap();
    }
    assert!(injected >= 2 * steps.len(), "{injected}");
}

#[test]
fn a_kill_at_any_step_loses_nothing_and_the_next_run_finishes() {
    at_each_step(&STEPS, "signal=KILL", "[ $status = 137 ]");
}

#[test]
fn a_step_that_fails_is_no_success_and_leaves_no_temporary_file() {
    let steps = ["write", "fsync", "mkdirat", "renameat2"];
    at_each_step(&steps, "error=EIO", "[ $status = 2 ]; [ -z \"$(find t -name '.brwsum*')\" ]");
}

#[test]
fn the_file_is_synced_and_read_back_and_the_backup_is_durable_before_the_rename() {
    let shell = archive_in(Shell::on_disk(), "--metadata mtime");
    if !trace::works(&shell) {
        return;
    }
    shell.ok(". tools; rot t/big 5000; strace -y -o trace brwsum repair m -j 1 --from copy");
    let (trace, mut after) = (shell.read("trace"), 0);
    let new = "(deleted)";
    for (call, subject) in [
        ("write(", new),
        ("fsync(", new),
        ("pread64(", new),
        ("linkat(", "/m.replaced/t>"),
        ("fsync(", "/m.replaced/t>"),
        ("renameat", "\"big\""),
        ("fsync(", "/work/t>"),
    ] {
        let found =
            trace.lines().skip(after).position(|line| line.starts_with(call) && line.contains(subject));
        after += found.unwrap_or_else(|| panic!("no {call} of {subject} after line {after}: {trace}"));
    }
}

#[test]
fn a_file_that_is_saved_just_before_the_rename_stays() {
    for (before, path) in [(":", "t/big"), ("rm -r t/sub; echo file >t/sub", "t/sub")] {
        let shell = rotten();
        if !trace::works(&shell) {
            return;
        }
        // The first call is made to fail as interrupted, and is made again when the run goes on.
        let save = crate::trace::when_stopped(&format!("echo saved >new; mv new {path}"));
        let ran = shell.run(&format!(
            "{before}; : >trace
            strace -o trace -e inject=renameat2:error=EINTR:signal=STOP:when=1 \
                brwsum repair m {path} -j 1 --from copy --restore changed >out &
            {save} || echo $?
            grep -c 'changed since it was compared' out; cat {path}; find t m.replaced -name '.brwsum*' -o -path 'm*' -type f"
        ));
        ran.gives(0, &["1", "1", "saved"]);
    }
}

#[test]
fn a_full_disk_leaves_the_old_file_and_does_not_stop_the_others() {
    let shell = rotten();
    if !shell.can_mount() {
        return;
    }
    shell.write(
        "script",
        "mkdir d; mount -t tmpfs -o size=40k none d; cp -a t d; rm d/t/b
        brwsum repair m -j 1 -C d --from copy --restore corrupt,missing || echo $?; cmp bad d/t/big; ls -A d/t",
    );
    let full = "t/big: CORRUPT (not repaired: cannot write: No space left on device)";
    let ran = shell.run("unshare -rm bash -eu script");
    ran.gives(0, &[full, "t/b: REPAIRED from copy", "2", "a", "b", "big", "sub"]);
}

#[test]
fn real_exfat_is_repaired_and_takes_no_private_backup() {
    let shell = rotten();
    let script = ". tools; cp -r copy/t d; touch -d @1000000000 d/t/big; brwsum tag -C d t --metadata mode,mtime -o d/m
        rot d/t/big 5000; brwsum repair d/m -C d --from copy; brwsum verify d/m -C d; cmp bad d/m.replaced/t/big
        brwsum tag -C d t -o d/m --force; rm -r d/t/sub; brwsum repair d/m -C d --from copy --restore missing
        chmod 600 t/big; brwsum repair m --from copy --backup-dir d/kept >/dev/null || echo $?; cmp bad t/big";
    let lines = [REPAIRED, "t/sub: REPAIRED from the manifest", "t/sub/c: REPAIRED from copy", "2"];
    let Some(ran) = on_exfat(&shell, script) else { return };
    ran.gives(0, &lines).says("would let other users read it");
}

/// Runs `script` with the directory `store`, which holds `t`, shown at `d` by the mock of a share.
pub fn on_share(shell: &Shell, fault: &str, script: &str) -> Option<crate::shell::Ran> {
    if !shell.has("cc")
        || !shell.has("pkg-config")
        || !shell.can("pkg-config --print-errors fuse3 || exit 127")
    {
        return None;
    }
    shell.ok(r#"mkdir d store; cp -a t store
        cc -o share "$PROJECT/tests/command/storage/share.c" $(pkg-config --cflags --libs fuse3)"#);
    let mounted = |script: &str| {
        shell.write("script", format!(". tools; ./share -s d; {script}"));
        format!("STORE=$PWD/store FAULT={fault} unshare -r {CONTAINED} bash -euo pipefail script")
    };
    shell.can(&mounted("true")).then(|| shell.run(&mounted(script)))
}

#[test]
fn a_block_that_cannot_be_read_is_taken_from_a_damaged_copy() {
    let shell = archive();
    let script = "rot copy/t/big 15000; ln store/t/big store/damaged
        cp -a store/t/big times; touch store/t/big; brwsum repair m -C d --from copy || echo $?; touch -r times store/t/big
        brwsum repair m -C d --from copy; brwsum verify m -C d
        dd if=/dev/zero of=good bs=4096 seek=1 count=1 conv=notrunc status=none; cmp good m.replaced/t/big";
    let Some(ran) = on_share(&shell, "bad-block", script) else { return };
    let edited =
        "t/big: UNREADABLE (not repaired: it may have been edited, and changed files are not being restored)";
    let repaired = "t/big: REPAIRED from itself and copy (damaged bytes 4096-8191)";
    ran.gives(0, &[edited, "2", repaired]);
}

#[test]
fn what_does_not_read_back_is_not_put_in_place() {
    let script = "brwsum repair m -C d --from copy || echo $?; cmp bad store/t/big; ls -A store/t";
    let Some(ran) = on_share(&rotten(), "garble", script) else { return };
    let line = "t/big: CORRUPT (not repaired: what was read back is not what was written)";
    ran.gives(0, &[line, "2", "a", "b", "big", "sub"]);
}

#[test]
fn a_write_that_fails_only_at_the_close_is_not_put_in_place() {
    let script = "brwsum repair m -C d --from copy || echo $?; cmp bad store/t/big";
    let Some(ran) = on_share(&rotten(), "quota", script) else { return };
    ran.gives(0, &["t/big: CORRUPT (not repaired: cannot write: Disk quota exceeded)", "2"]);
}

#[test]
fn a_share_that_refuses_to_rename_over_an_open_file_is_repaired() {
    let script = "brwsum repair m -C d --from copy --no-cache; cmp good store/t/big";
    let Some(ran) = on_share(&rotten(), "windows", script) else { return };
    ran.gives(0, &[REPAIRED]).says("may have come from a cache");
}

#[test]
fn damage_beneath_the_cache_is_repaired() {
    let script = "mkdir t; { seq 2000; echo the-mark; } >t/f; brwsum tag t --metadata mtime -o m
        cp -a t d; sync -f d; cat d/t/f >/dev/null
        printf '!!' | dd of=image bs=1 seek=$(grep -abo the-mark image | cut -d: -f1) conv=notrunc status=none
        brwsum verify m -C d; brwsum repair m -C d --from .; brwsum verify m -C d --no-cache";
    let Some(ran) = on_loop_device("mkfs.ext4", "defaults", script) else { return };
    ran.gives(0, &["t/f: REPAIRED from . (damaged bytes 8192-8901)"]);
}
