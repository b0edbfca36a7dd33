//! `init`: what it records, and what it does when something is in its way.

use super::{TREE, initialized};
use crate::shell::{Shell, emulator, skip};

#[test]
fn a_directory_verifies_wherever_it_is_moved_or_copied_to() {
    let shell = initialized("");
    assert_eq!(shell.entries("t/.brwsum/manifest"), "d ., f a, f b, d sub, f sub/c");
    shell.ok(
        "mkdir unpacked; cp -r t copied; tar -C t -c . | tar -C unpacked -x; mv t moved; ln -s moved link",
    );
    for (copy, real) in [("copied", "copied"), ("unpacked/", "unpacked"), ("link", "moved")] {
        shell.ok(&format!("cd /; brwsum verify ~/{copy}")).says(&format!("/work/{real}: 5 entries"));
    }
    if shell.has("rsync") {
        shell.ok("rsync -r moved/ synced; brwsum verify synced");
    }
    shell.run("echo 1 >copied/a; brwsum verify moved; brwsum verify copied").gives(1, &["a: CHANGED"]);
}

#[test]
fn a_manifest_is_never_replaced_and_no_secret_is_asked_for_in_vain() {
    let shell = initialized("");
    let ran = shell.run("cp t/.brwsum/manifest before; unset BRWSUM_KEY; brwsum init t");
    ran.fails(2, "has a manifest already").says("`brwsum update t`");
    shell.run("cmp before t/.brwsum/manifest; : >t/.brwsum/manifest; brwsum init t").fails(2, "already");
}

#[test]
fn a_dot_brwsum_that_is_a_link_or_a_file_is_left_alone() {
    let shell = initialized("");
    shell.ok(
        "mkdir link file inner; touch {link,file,inner}/a; ln -s ../t/.brwsum link; echo mine >file/.brwsum
        mkdir inner/.brwsum; ln -s ../../t/.brwsum/manifest inner/.brwsum",
    );
    for command in ["init", "verify", "update"] {
        for (directory, words) in [("link", "is a link"), ("file", "not a directory"), ("inner", "is a link")]
        {
            shell.run(&format!("brwsum {command} {directory}")).fails(2, words);
        }
    }
    assert_eq!(shell.read("file/.brwsum"), "mine\n");
}

#[test]
fn an_empty_dot_brwsum_is_taken_and_a_failed_run_leaves_none() {
    let shell = Shell::new();
    shell.run("mkdir t; brwsum init t").fails(2, "/work/t, as on a disk that is not mounted");
    shell.run("mkdir t/.brwsum; touch t/a; brwsum verify t").fails(2, "`brwsum init t` makes one");
    shell.ok("brwsum init t; brwsum verify t");
}

#[test]
fn a_read_only_directory_can_only_be_checked() {
    let shell = Shell::unprivileged();
    shell
        .run(&format!("{TREE}; chmod a-w t; env -u BRWSUM_KEY brwsum init t"))
        .fails(2, "t/.brwsum: cannot write");
    shell.ok("chmod u+w t; brwsum init t; touch t/new; chmod -R a-w t; brwsum verify t/sub");
    shell.run("brwsum update t").fails(2, "cannot write");
    shell.run("chmod -R u+w t; brwsum verify t").gives(1, &["new: ADDED"]);
}

#[test]
fn no_journal_outlasts_a_manifest_with_unreadable_entries() {
    let shell = Shell::unprivileged();
    shell.run(&format!("{TREE}; chmod 0 t/a; brwsum init t")).status(2).never_says("journal");
    shell.ok("ls -A t/.brwsum").gives(0, &["manifest", "spare"]);
    shell.ok("chmod 644 t/a; brwsum update t; brwsum retag t --resume; brwsum verify t");
}

#[test]
fn a_journal_is_resumed_if_it_fits_and_is_otherwise_started_again() {
    let shell = Shell::new();
    // A list that does not fit leaves no manifest, and a journal of the other two files.
    shell.ok(&format!("{TREE}; brwsum keygen other; echo x | md5sum | sed s,-,t/a, >list"));
    for (between, flags, resumed) in [
        (":", "", 2),
        (":", "--label new", 0),
        (":", "-k other", 0),
        ("sed -i s/key-check/key-chock/ t/.brwsum/init.journal", "", 0),
    ] {
        shell.run("rm -rf t/.brwsum; brwsum init t --against list").gives(1, &["a: CHANGED"]);
        let salt = |file: &str| shell.ok(&format!("grep -a ^salt t/.brwsum/{file}")).out;
        let earlier = salt("init.journal");
        let ran = shell.ok(&format!("{between}; brwsum init t --json {flags}; brwsum verify t {flags}"));
        assert_eq!(ran.json()[0]["summary"]["files_resumed"], resumed, "{ran:#?}");
        assert_eq!(salt("manifest") == earlier, resumed > 0);
        shell.ok("ls -A t/.brwsum").gives(0, &["manifest", "spare"]);
    }
}

#[test]
fn of_several_runs_at_once_one_writes_the_manifest() {
    let shell = Shell::new();
    shell.ok(TREE);
    for _ in 0..5 {
        let ran = shell.ok("rm -rf t/.brwsum
            for run in 1 2 3 4; do (brwsum init t -q --label $run && echo $run) & done >won; wait
            brwsum verify t -q --label \"$(cat won)\"; ls -A t/.brwsum");
        let is_clear = |line: &str| line.contains("another run") || line.contains("a manifest already");
        assert_eq!(ran.err.lines().filter(|line| is_clear(line)).count(), 3, "{ran:#?}");
        ran.gives(0, &["manifest", "spare"]);
    }
}

#[test]
fn after_a_kill_at_any_call_the_same_command_leaves_a_good_manifest() {
    const CALLS: &str = "openat,write,?mkdir,mkdirat,flock,ftruncate,fsync,fdatasync,linkat,?rename,?renameat,\
        renameat2,?unlink,unlinkat,?rmdir";
    let shell = Shell::new();
    if emulator().is_some() {
        return skip("an emulator makes other system calls");
    }
    if !shell.can_trace() {
        return;
    }
    shell.ok(&format!("{TREE}; sleep 0.2; strace -o trace -e {CALLS} brwsum init t -j 1 -q"));
    let trace = shell.read("trace");
    let calls: Vec<_> = trace.lines().filter_map(|line| line.split_once('(')).collect();
    let start = calls.iter().position(|(_, arguments)| arguments.contains(".brwsum")).unwrap();
    for (position, (name, _)) in calls.iter().enumerate().skip(start) {
        let when = calls[..=position].iter().filter(|(other, _)| other == name).count();
        let script = format!(
            "rm -r t/.brwsum; strace -o trace -e inject={name}:signal=KILL:when={when} brwsum init t -j 1 -q && exit 9
            brwsum init t 2>said || grep -q 'a manifest already' said; brwsum verify t; ls -A t/.brwsum"
        );
        shell.run(&script).gives(0, &["manifest", "spare"]);
    }
}

#[test]
fn a_name_that_a_killed_run_has_reserved_is_taken() {
    let shell = Shell::new();
    shell.ok(&format!("{TREE}; mkdir t/.brwsum; touch t/.brwsum/{{manifest,init.journal}}; brwsum init t"));
    shell.ok("brwsum verify t");
}

#[test]
fn lists_of_other_tools_are_read_and_written() {
    let shell = Shell::new();
    shell.ok(&format!(
        "{TREE}; mkdir lists; md5sum t/a >lists/from-here; md5sum ~/t/b >lists/absolute
        (cd t; md5sum sub/c >../lists/from-top)"
    ));
    let against = "--against lists/from-here --against lists/absolute --against lists/from-top";
    shell.ok(&format!("brwsum init t {against} --sums sha256:t/SUMS")).says("3 files vouched for");
    shell.ok("cd t; sha256sum -c SUMS; brwsum verify");
}

#[test]
fn it_can_be_like_another_manifest_and_another_like_it() {
    let shell = Shell::new();
    shell.ok(&format!(
        "{TREE}; brwsum tag -C t . -o m; cp -a t u; brwsum init t --like m; brwsum init u --like t"
    ));
    shell.ok("brwsum diff m t; brwsum diff t u; brwsum tag -C t . --like t -o n; brwsum diff t n");
    shell
        .run("echo 1 >u/a; brwsum update u -q --accept changed >&2; brwsum diff t u")
        .gives(1, &["a: CHANGED"]);
}

#[test]
fn it_takes_the_flags_that_choose_what_is_recorded() {
    let shell = Shell::new();
    shell.ok(&format!("{TREE}; echo b >t/.gitignore; mkdir out; echo far >out/d; ln -s ~/out t/link"));
    shell.ok("brwsum init t --gitignore --metadata all --follow-links; brwsum verify t");
    assert_eq!(
        shell.entries("t/.brwsum/manifest"),
        "d ., f .gitignore, f a, d@ link, f link/d, d sub, f sub/c"
    );
    shell.ok("touch t/sub/new; brwsum update t; cp -a t u; brwsum verify u");
    shell.run("echo near >out/d; brwsum verify u/link").gives(1, &["link/d: CHANGED"]);
}
