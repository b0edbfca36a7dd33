//! What `protect`, `update` and `retag` encode, and what that costs.

use super::{fill, noise, parity_files, protected, tree};
use crate::shell::Shell;
use crate::trace;

/// Rots `a`, and has parity restore it.
const STILL_REPAIRS: &str = ". tools; rot t/a 5000; brwsum repair t; cmp good/a t/a; brwsum scrub t";

#[test]
fn rot_is_reported_and_never_protected() {
    let shell = tree();
    let ran = shell.run(". tools; brwsum init t; rot t/a 5000; brwsum protect t");
    ran.gives(1, &["a: CORRUPT"]).says("could not protect all of").says("and not 1 file");
    let ran = shell.run(". tools; rot t/b 0; brwsum repair t").status(1);
    assert!(ran.out.contains("it has no parity") && ran.out.contains("b: REPAIRED"), "{ran:#?}");
    shell.ok("brwsum repair t --from good").never_says("and not");
    shell.ok(STILL_REPAIRS);
}

#[test]
fn a_file_that_changes_during_protect_spoils_nothing() {
    let shell = tree();
    if !trace::works(&shell) {
        return;
    }
    let script = format!(
        ". tools; brwsum init t; : >trace
        strace -f -o trace -P $PWD/t/a -e inject=pread64:signal=STOP:when=1 brwsum protect t -j 1 &
        {} || echo $?
        rot t/a 5000; brwsum repair t t/a >/dev/null; cmp good/a t/a",
        trace::when_stopped("echo edited 1<>t/b")
    );
    shell.run(&script).gives(0, &["b: CHANGED", "1"]);
}

/// Runs `command`. Returns the bytes that it has read and written, apart from mapped ones.
fn traffic_of(shell: &Shell, command: &str) -> [u64; 2] {
    let ran = shell.ok(&format!("({command} >/dev/null; cat /proc/$BASHPID/io; :)"));
    ["rchar: ", "wchar: "]
        .map(|name| ran.out.lines().find_map(|it| it.strip_prefix(name)).unwrap().parse().unwrap())
}

/// The traffic of an update after `change`.
fn cost_of(shell: &Shell, change: &str) -> [u64; 2] {
    shell.ok(change);
    traffic_of(shell, "brwsum update t --accept all")
}

const MIB: u64 = 1 << 20;

/// With 100% of parity, `cut` lies across two groups.
fn two_groups() -> Shell {
    fill(Shell::new(), [("a", 2 * MIB), ("cut", 108 * MIB), ("z", 2 * MIB)])
}

fn large_parity_files(shell: &Shell) -> Vec<(std::path::PathBuf, u64)> {
    Vec::from_iter(parity_files(shell).into_iter().filter(|(_, len)| *len > 10 * MIB))
}

#[test]
fn several_groups_are_each_written_kept_and_repaired_by_themselves() {
    let shell = two_groups();
    if !trace::works(&shell) {
        return;
    }
    let blocks = || large_parity_files(&shell);
    let kill = "strace -f -o trace -P $PWD/t/z -e inject=pread64:signal=KILL";
    shell.run(&format!("brwsum init t; {kill} brwsum protect t --parity 100%; :")).status(137);
    let first = blocks();
    shell.ok("brwsum protect t").says("100% parity");
    let both = blocks();
    assert!(first.len() == 1 && both.len() == 2 && both[0] == first[0], "{first:?} {both:?}");

    let [read, written] = cost_of(&shell, "mv t/a t/b");
    assert!(read < 8 * MIB && written < 2 * MIB && blocks() == both, "{read} {written}");
    shell.write("t/new", noise("new", MIB));
    let [read, written] = cost_of(&shell, ":");
    assert!(read < 8 * MIB && (MIB..MIB * 5 / 4).contains(&written), "{read} {written}");
    let [read, written] = cost_of(&shell, "echo more >>t/z");
    assert!(read < 70 * MIB && (56 * MIB..60 * MIB).contains(&written), "{read} {written}");
    assert_eq!(blocks()[0], both[0]);

    shell.ok(". tools; rot t/cut $((56 * 2 ** 20 - 2 ** 21 - 5000)) 10000; brwsum repair t --no-backup");
    assert!(std::fs::read(shell.path("t/cut")).unwrap() == noise("cut", 108 * MIB));
}

#[test]
fn a_file_in_several_groups_is_read_once_and_protected_only_if_all_of_it_fits() {
    let shell = two_groups();
    if !trace::works(&shell) {
        return;
    }
    let blocks = || large_parity_files(&shell);
    // The kill leaves a group with rot in it, which only the end of the file would have shown.
    let kill = "strace -f -o trace -P $PWD/t/z -e inject=pread64:signal=KILL brwsum protect t --parity 100%";
    shell.run(&format!(". tools; brwsum init t; cp -a t/cut good; rot t/cut 5000; {kill}; :")).status(137);
    assert_eq!(blocks().len(), 1);
    shell.run("brwsum protect t").gives(1, &["cut: CORRUPT"]).says("protects 2 files");
    assert_eq!(blocks(), []);

    shell.ok("cp -a good t/cut; brwsum protect t --remove");
    shell.run(&format!(". tools; rot t/cut 5000; {kill}; :")).status(137);
    let with_rot = blocks();
    shell.ok("cp -a good t/cut; brwsum protect t; brwsum scrub t");
    assert!(blocks().len() == 2 && !blocks().contains(&with_rot[0]));
    shell.ok(". tools; rot t/cut 5000; brwsum repair t --no-backup; cmp good t/cut");

    shell.ok("brwsum protect t --remove");
    let [read, _] = traffic_of(&shell, "brwsum protect t --parity 100% --no-mmap");
    assert!((112 * MIB..116 * MIB).contains(&read), "{read}");
}

#[test]
fn a_rotten_file_keeps_its_parity_while_its_neighbours_change() {
    for changes in [
        &["echo more >>t/b"][..],
        &["rm t/small"],
        &["echo new >t/new"],
        &[
            "echo edit 1<>t/b",
            "mv t/b t/moved",
            "echo more >>t/moved",
            "mv t/sub t/other",
            "echo more >>t/other/c",
        ],
    ] {
        let shell = protected();
        shell.ok(". tools; rot t/a 5000");
        for change in changes {
            let ran = shell.run(&format!("{change}; brwsum update t --accept added,moved,changed,missing"));
            assert!(ran.out.contains("(accepted)"), "{ran:#?}");
        }
        shell.run("brwsum protect t").gives(1, &["a: CORRUPT"]);
        shell.ok("brwsum repair t; cmp good/a t/a; brwsum scrub t");
        // It is in one group with the others again.
        shell.ok(". tools; rot t/a 0 16384; brwsum repair t; [ $(ls $P/*.index | wc -l) = 1 ]");
    }
}

#[test]
fn an_edit_that_is_not_accepted_can_still_be_undone() {
    let shell = protected();
    shell.ok("echo edit 1<>t/a; echo new >t/new; brwsum update t").says("a: no new parity");
    shell.ok("brwsum repair t --restore changed; cmp good/a t/a; brwsum scrub t");
}

#[test]
fn what_is_excluded_leaves_the_parity() {
    let shell = protected();
    shell.ok("brwsum update t --exclude b; rm t/b").says("protects 3 files");
    shell.ok(STILL_REPAIRS);
}

#[test]
fn a_dry_run_of_update_leaves_the_parity() {
    let shell = protected();
    let before = parity_files(&shell);
    shell.run("echo new >t/new; brwsum update t -n");
    assert_eq!(parity_files(&shell), before);
}

#[test]
fn retag_keeps_it_usable() {
    let shell = protected();
    shell.ok(". tools; brwsum retag t -a blake3; [ $(ls $P/*.blocks | wc -l) = 1 ]");
    shell.ok(STILL_REPAIRS);
    shell.ok("brwsum tag good -o m --parity 5%; brwsum retag m -o new").says("new has no parity");
}

#[test]
fn another_share_replaces_the_parity_and_is_kept() {
    let shell = protected();
    shell.ok(". tools; brwsum protect t --parity 50%; echo new >t/new; brwsum update t; rm t/a
        brwsum repair t --restore missing; cmp good/a t/a; [ $(ls $P/*.blocks | wc -l) = 1 ]");
    shell.run("brwsum protect t --parity 0").status(2).says("from 1% to 100%");
}

#[test]
fn remove_leaves_nothing() {
    let shell = protected();
    shell.ok(". tools; brwsum protect t --remove; [ ! -e $P ]; echo new >t/new; brwsum update t; brwsum scrub t; [ ! -e $P ]");
}

#[test]
fn a_run_that_has_to_wait_says_so_and_shows_progress() {
    let script = ". tools; exec 3<$P/lock; flock 3; brwsum protect t --progress always 3<&- 2>log &
        until grep -q 'waiting for another' log && grep -q B/s log; do kill -0 $!; sleep 0.01; done; flock -u 3; wait $!";
    protected().ok(script);
}
