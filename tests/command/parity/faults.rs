//! A kill or a full disk at any step leaves the old protection or the new.

use super::tree;
use crate::trace;

/// After `start`, fails each step of `command` in turn, in both ways, and then runs `check`.
fn at_each_step(start: &str, command: &str, check: &str) {
    let shell = tree();
    if !trace::works(&shell) {
        return;
    }
    shell.ok(&format!("{start}; mv t start"));
    // A sync lies before and after each rename.
    let faults = [("fsync", "signal=KILL"), ("unlinkat", "signal=KILL"), ("write", "error=ENOSPC")];
    let count = |(call, fault): (&str, &str)| {
        let ran = shell.ok(&format!(
            ". tools; for ((n = 1; ; n++)); do
                rm -rf t; cp -a start t; status=0
                strace -o trace -e trace={call} -e inject={call}:{fault}:when=$n brwsum {command} -q -j 1 >/dev/null || status=$?
                grep -qE 'INJECTED|killed by' trace || break
                {{ {check}; brwsum scrub t; [ $(ls $P/*.blocks | wc -l) = 1 ]; }} >&2
            done; echo $((n - 1))"
        ));
        ran.out.trim().parse::<usize>().unwrap()
    };
    let counts = faults.map(count);
    assert!(counts[0] >= 4 && counts[2] >= 2, "{counts:?}");
}

const PROTECTED: &str = "brwsum init t --parity 5%";
/// The repair must need no more than what the fault has left.
const REPAIRS: &str = "rot t/a 5000; brwsum repair t t/a; cmp good/a t/a";

#[test]
fn a_first_protect_carries_on() {
    let again = "[ -e t/.brwsum/manifest ] || brwsum init t; brwsum protect t";
    at_each_step(":", "init t --parity 10%", &format!("{again}; {REPAIRS}"));
}

#[test]
fn a_change_of_the_share_leaves_parity() {
    at_each_step(PROTECTED, "protect t --parity 10%", &format!("{REPAIRS}; brwsum protect t"));
}

#[test]
fn an_update_leaves_parity_for_whichever_manifest_stays() {
    let start = format!("{PROTECTED}; mv t/b t/moved; echo more >>t/sub/c; echo new >t/new; rm t/small");
    let check = "rot t/a 5000; brwsum repair t || true; cmp good/a t/a; brwsum update t --accept all; brwsum protect t";
    at_each_step(&start, "update t --accept all", check);
}

#[test]
fn a_retag_leaves_parity_for_whichever_manifest_stays() {
    at_each_step(PROTECTED, "retag t", &format!("{REPAIRS}; brwsum protect t"));
}

#[test]
fn parity_that_fails_in_a_repair_costs_only_the_files_that_need_it() {
    let shell = super::protected();
    if trace::works(&shell) {
        let script = ". ./tools; rot t/a 0
            mkdir copy; cp good/small copy; rm t/small; strace -f -o /dev/null -e inject=write:error=ENOSPC:when=1 \\
            brwsum repair t -j1 --from copy --restore missing --no-search";
        let ran = shell.run(script).status(1);
        assert!(ran.out.contains("a scratch file") && ran.out.contains("small: REPAIRED"), "{ran:?}");
        shell.ok(". ./tools; brwsum repair t; same");
    }
}
