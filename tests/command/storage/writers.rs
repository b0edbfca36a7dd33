//! Several runs that write one manifest at once.

use super::{RENAME, outdated, traceable};
use crate::shell::Shell;

/// Adds a tree to `d/m` from each of 12 runs at once, checks that all are there, and lists `d`.
pub const MANY_UPDATES: &str = "touch f{1..12}; runs=()
    for file in f{1..12}; do brwsum update d/m $file >/dev/null & runs+=($!); done
    for run in ${runs[@]}; do wait $run; done; brwsum verify d/m f{1..12}; ls -A d";

/// Starts `command` as `$first`, and goes on while it is held up just before its rename.
fn about_to_rename(command: &str) -> String {
    format!(
        "cp m d; : >trace; strace -o trace -e {RENAME} -e inject={RENAME}:delay_enter=2s brwsum {command} &
        first=$!; until grep -q rename trace; do sleep 0.01; done"
    )
}

#[test]
fn updates_at_once_all_count() {
    outdated().run(&format!("cp m d; {MANY_UPDATES}")).gives(0, &["m"]);
}

#[test]
fn an_update_waits_for_one_that_has_closed_the_manifest_to_rename_over_it() {
    let Some(shell) = traceable() else { return };
    let first = about_to_rename("update d/m");
    shell.ok(&format!(
        "touch other; {first}; brwsum update d/m other; wait $first; brwsum verify d/m t other"
    ));
}

#[test]
fn an_update_does_not_overwrite_a_tag_that_ends_during_its_sync() {
    let Some(shell) = traceable() else { return };
    let script = format!(
        "cp m d; : >trace; strace -o trace -e inject=fsync:signal=STOP:when=1 brwsum update d/m &
        {}",
        crate::trace::when_stopped("brwsum tag t -q -o d/m --force --label later")
    );
    shell.run(&script).fails(2, "something else replaced the manifest");
    shell.run("brwsum verify d/m --label later; ls -A d").gives(0, &["m"]);
}

#[test]
fn a_tag_waits_for_an_update_that_is_about_to_rename() {
    let Some(shell) = traceable() else { return };
    let first = about_to_rename("update d/m");
    shell.ok(&format!("{first}; brwsum tag t -o d/m --force --label later; wait $first"));
    shell.run("brwsum verify d/m --label later; ls -A d").gives(0, &["m"]);
}

#[test]
fn the_lock_file_of_a_killed_run_stops_nothing_and_is_removed() {
    let Some(shell) = traceable() else { return };
    for command in super::REPLACERS {
        shell.run(&format!(
            "cp m d; strace -o trace -e inject={RENAME}:error=EIO:signal=KILL brwsum {command}"
        ));
        shell.ok(&format!("ls d/.brwsum-lock-*; brwsum {command}; cmp d/m new"));
        shell.run("ls d/.brwsum-lock-*").status(2);
    }
}

#[test]
fn updates_of_a_read_only_manifest_take_turns_where_flock_needs_a_writer() {
    let shell = Shell::unprivileged();
    if shell.can_trace() {
        shell.tag_a_tree("");
        shell.write("updates", MANY_UPDATES);
        // That is how NFS answers.
        let as_nfs = "strace -f --seccomp-bpf -o trace -e flock -e inject=flock:error=EBADF";
        let script = format!("mkdir d; mv m d; chmod 444 d/m; {as_nfs} bash -e updates; stat -c %a d/m");
        shell.run(&script).gives(0, &["m", "444"]).never_says("warning");
    }
}
