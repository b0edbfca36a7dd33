//! System calls that a file system or its permissions refuse.

use super::{RENAME, REPLACERS, traceable};
use crate::shell::Shell;

/// What strace makes of file systems that lack calls. The first is how macOS shares answer.
const LACKS: [&str; 3] = [
    "-e inject=fsync:error=EOPNOTSUPP -e inject=renameat2:error=EOPNOTSUPP:when=1",
    "-e inject=renameat2:error=EINVAL:when=1",
    "-e inject=renameat2:error=EINVAL:when=1 -e inject=linkat:error=EPERM",
];

#[test]
fn new_files_are_written_with_whatever_calls_there_are() {
    let Some(shell) = traceable() else { return };
    for lacks in LACKS {
        let brwsum = format!("strace -o trace {lacks} brwsum");
        shell.ok(&format!("rm -r d; mkdir d; {brwsum} tag t --salt $SALT -o d/m; {brwsum} keygen d/key"));
        shell
            .run("cmp d/m new; brwsum tag t -k d/key >n; stat -c %a d/*; ls -A d")
            .gives(0, &["600", "644", "key", "m"]);
    }
}

#[test]
fn a_file_that_appears_at_the_last_moment_is_never_overwritten() {
    let Some(shell) = traceable() else { return };
    for lacks in &LACKS[1..] {
        for (command, words) in
            [("tag t -o", "the new manifest is in d/.brwsum-"), ("keygen", "cannot write")]
        {
            let script = format!(
                "rm -r d; mkdir d; : >trace
                strace -o trace {lacks} -e inject=fsync:signal=STOP:when=1 brwsum {command} d/file &
                {}",
                crate::trace::when_stopped("echo mine >d/file")
            );
            shell.run(&script).fails(2, "File exists").says(words);
            assert_eq!(shell.read("d/file"), "mine\n");
        }
    }
}

#[test]
fn where_there_was_no_manifest_a_failed_rename_leaves_the_new_one_and_names_it() {
    let Some(shell) = traceable() else { return };
    for before in ["", ": >d/m"] {
        let fail = format!("strace -o trace -e inject={RENAME}:error=EIO");
        let ran = shell
            .run(&format!("rm -r d; mkdir d; {before}\n{fail} brwsum tag t --salt $SALT -o d/m --force"));
        let kept = shell.ok("cmp new d/.brwsum-*; ls d/.brwsum-*").out;
        ran.fails(2, &format!("the new manifest is in {},", kept.trim_end()));
    }
}

#[test]
fn a_failed_sync_of_the_directory_says_that_the_manifest_was_replaced() {
    let Some(shell) = traceable() else { return };
    for command in REPLACERS {
        let script = format!("cp m d; strace -o trace -e inject=fsync:error=EIO:when=2 brwsum {command}");
        shell.run(&script).fails(2, "d/m: the new file is in place");
        shell.ok("cmp d/m new");
    }
}

#[test]
fn a_full_disk_is_refused_before_any_hashing() {
    let shell = Shell::new();
    if shell.can_mount() {
        // Reading the pipe would block.
        let script = "mount -t tmpfs -o size=4k none d; echo >d/filler; timeout 20 brwsum tag pipe -o d/m";
        shell.run(&format!("mkdir d; mkfifo pipe; unshare -rm sh -c '{script}'")).fails(2, "No space left");
    }
}

#[test]
fn the_directories_above_the_current_one_need_not_be_searchable() {
    let shell = Shell::unprivileged();
    let script =
        "mkdir -p closed/open/t; top=$PWD; cd closed/open; trap 'chmod 700 $top/closed' EXIT; chmod 0 ..
        brwsum keygen key; echo >t/old; brwsum tag t -o m; touch t/new; brwsum update m; brwsum tag t -o m --force
        cd t; brwsum tag .. >../n; brwsum verify ../n";
    shell.run(script).gives(0, &["t/new: ADDED (accepted)"]);
}
