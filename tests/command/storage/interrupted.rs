//! A system call that fails with EINTR is made again.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;

use super::{outdated, traceable};
use crate::shell::{Shell, emulator, skip};

/// All the calls on files that a run makes. `close` is tested on its own: most of its errors mean nothing.
const CALLS: &str = "?open,openat,read,pread64,preadv2,write,getdents64,?stat,fstat,?newfstatat,statx,fstatfs,\
    ?readlink,readlinkat,flock,fallocate,fchown,fchmod,fsync,linkat,?rename,?renameat,renameat2,?unlink,unlinkat";

/// Each sets the scene, runs a command, and checks what it wrote.
const RUNS: [[&str; 3]; 6] = [
    ["", "tag t -j 1 --salt $SALT -o d/m", "cmp d/m new"],
    [
        "cp m d/real; ln -s real d/m; chmod 640 d/m",
        "tag t -j 1 --salt $SALT -o d/m --force",
        "cmp d/real new",
    ],
    ["cp m d; chmod 640 d/m", "update d/m -j 1", "cmp d/m new"],
    ["", "tag t -j 1 --salt $SALT >t/m", "mv t/m d; cmp d/m new"],
    ["", "verify new -j 1 -v", ""],
    ["", "keygen d/key", "brwsum tag t -k d/key >n"],
];

#[test]
fn any_one_call_may_be_interrupted() {
    if emulator().is_some() {
        return skip("an emulator makes other system calls");
    }
    if Shell::new().can_trace() {
        std::thread::scope(|scope| RUNS.map(|run| drop(scope.spawn(move || interrupt_each_call(run)))));
    }
}

fn interrupt_each_call([before, command, check]: [&str; 3]) {
    let shell = outdated();
    shell.ok("ln -s a t/link; brwsum tag t --salt $SALT -o new --force");
    let run = |options: &str| {
        fs::remove_dir_all(shell.path("d")).and_then(|()| fs::create_dir(shell.path("d"))).unwrap();
        let script = format!("{before}\nstrace -o trace {options} brwsum {command}\n{check}");
        let out = shell.ok(&script).out;
        // The mode holds the type too.
        let describe = |file: fs::DirEntry| (file.file_name(), file.metadata().unwrap().mode());
        let files: BTreeMap<_, _> =
            shell.path("d").read_dir().unwrap().map(Result::unwrap).map(describe).collect();
        (out, files, shell.path("d").metadata().unwrap().mode())
    };
    let expected = run(&format!("-e {CALLS}"));
    let trace = shell.read("trace");
    let calls: Vec<_> = trace.lines().filter_map(|line| line.split_once('(')).collect();
    // Rust's runtime reads this file last before `main`. The calls until then are the loader's.
    let start = calls.iter().position(|(_, arguments)| arguments.contains("/proc/self/maps")).unwrap();
    for (position, (name, _)) in calls.iter().enumerate().skip(start) {
        let when = calls[..=position].iter().filter(|(other, _)| other == name).count();
        let found = run(&format!("-e {name} -e inject={name}:error=EINTR:when={when}"));
        assert_eq!(found, expected, "{command}: {name} {when}");
    }
}

#[test]
fn an_interrupted_close_is_made_good_by_another() {
    let Some(shell) = traceable() else { return };
    for command in ["tag t", "verify new -v"] {
        let inject = "strace -o trace -P $PWD/out -e close -e inject=close:error=EINTR";
        let closes =
            |when| format!(": >out; {inject}:when={when} brwsum {command} >out; grep -A1 INJECTED trace");
        // `tag` may close a copy of its output before it writes.
        let ran = shell.ok(&closes(if command == "tag t" { "1..2" } else { "1" }));
        assert!(ran.out.lines().last().is_some_and(|next| next.ends_with("= 0")), "{ran:#?}");
    }
}
