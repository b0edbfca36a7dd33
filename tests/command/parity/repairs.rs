//! Parity together with the rest of `repair`.

use super::{fill, protected, tree};
use crate::repair::faults::on_share;
use crate::shell::Shell;

const A: &str = "a: REPAIRED from itself and parity (damaged bytes 4096-8191)";

#[test]
fn a_dry_run_writes_nothing() {
    let script = ". tools; rot t/a 5000; rot $P/*.blocks 0; state() { find t -type f -exec cksum {} +; }; state >before
        brwsum repair t -n || echo $?; state | cmp before; brwsum repair t; same";
    let would = "a: CORRUPT (would be repaired from itself and parity; damaged bytes 4096-8191)";
    protected().run(script).gives(0, &[would, "1", A]);
}

#[test]
fn only_the_chosen_files_are_written() {
    for choice in ["t t/a", "t --only a"] {
        let script = format!(
            ". tools; rot t/a 5000; rot t/b 0; brwsum repair {choice}; brwsum verify t || brwsum repair t >/dev/null; same"
        );
        protected().run(&script).gives(0, &[A, "b: CORRUPT"]);
    }
}

#[test]
fn good_blocks_of_a_damaged_copy_count_with_the_parity() {
    let shell = protected();
    shell.ok(". tools; cp -a good copy; rot t/a 0 100000; rot copy/a 90000 100000; rm t/b; rot copy/b 0");
    shell.run("brwsum repair t --restore missing").status(1);
    let ran = shell.ok(". tools; brwsum repair t --restore missing --from copy; same");
    assert!(ran.out.starts_with("a: REPAIRED from itself, copy and parity"), "{ran:#?}");
}

#[test]
fn a_change_that_is_not_accepted_is_damage_and_the_reason_says_so() {
    let shell = protected();
    let ran = shell.run(". tools; rot t/a 5000; mv t/b away; brwsum repair t").status(1);
    assert!(ran.out.contains("files that were edited or deleted"), "{ran:#?}");
    shell.run(". tools; mv away t/b; echo more >>t/b; brwsum repair t").gives(1, &["b: CHANGED", A]);
}

#[test]
fn files_that_have_moved_still_serve() {
    let shell = protected();
    let ran = shell.run(". tools; rot t/a 5000; mv t/b t/renamed; brwsum repair t; cmp good/a t/a");
    ran.gives(1, &[A, "b: MOVED to renamed"]);
    let script = ". tools; mv t/renamed t/b; mv t/sub t/other; rot t/other/c 5000
        brwsum repair t --restore missing || true; cmp good/sub/c t/sub/c";
    shell.ok(script);
}

#[test]
fn hard_links_stay_one_file_and_holes_stay_holes() {
    let shell = tree();
    shell.ok(
        ". tools; ln t/a t/link; ln -s a t/symlink; : >t/empty; cp t/b t/sparse; truncate -s 4M t/sparse; rm -r good; cp -a t good
        brwsum init t --parity 5%; rot t/a 5000; rot t/sparse 0; rm t/empty; brwsum repair t --restore missing; same
        [ t/a -ef t/link ]; [ $(stat -c %b t/sparse) -lt 2000 ]",
    );
}

#[test]
fn a_file_of_zeros_that_is_gone_is_restored() {
    let shell = fill(Shell::new(), [("a", 10_000)]);
    shell.ok("head -c 99999 /dev/zero | tee zeros >t/z; brwsum init t --parity 5%; rm t/z
        brwsum repair t --restore missing; cmp zeros t/z");
}

#[test]
fn the_files_are_found_through_a_directory_and_a_map() {
    let shell = tree();
    shell.ok(". tools; brwsum tag t -o m; mkdir d; mv t d; brwsum protect m -C d; rot d/t/a 5000
        brwsum repair m -C d; mv d/t u; rot u/b 5000; brwsum repair m --map t=u; mv u t; same");
}

#[test]
fn a_sector_that_cannot_be_read_is_repaired() {
    let shell = tree();
    shell.ok("brwsum tag t -o m --parity 5%");
    let script = "ln store/t/a store/damaged; brwsum repair m -C d; cmp good/a store/t/a";
    let Some(ran) = on_share(&shell, "bad-block", script) else { return };
    ran.gives(0, &[&format!("t/{A}")]);
}

#[test]
fn a_sector_of_the_parity_that_cannot_be_read_costs_only_itself() {
    let shell = protected();
    let script = "ln store/$P/*.blocks store/damaged; rot store/t/a 5000; brwsum repair d/t --no-backup; brwsum scrub d/t";
    let Some(ran) = on_share(&shell, "bad-block", script) else { return };
    ran.gives(0, &[A]).says("made anew");
}

#[test]
fn forged_or_stale_parity_costs_the_repair_and_no_more() {
    // Both have the same names, keys and sizes.
    let other = "cp -a good u; rot u/a 9000 9000; brwsum init u --salt $SALT --parity 5%; U=u/.brwsum/parity";
    for forge in [
        format!("{other}; cp $U/*.blocks $P/*.blocks"),
        format!("{other}; cp $U/*.index $P/*.index"),
        format!("{other}; rm $P/*.index $P/*.blocks; cp $U/*.index $U/*.blocks $P"),
        "truncate -s 1 $P/*.index $P/*.blocks $P/*.settings".into(),
    ] {
        let script = format!(
            ". tools; brwsum init t --salt $SALT --parity 5%; {forge}; rot t/a 5000 4000; cp t/a bad
            brwsum repair t >/dev/null || echo $?; cmp bad t/a; brwsum repair t --from good >/dev/null; same; brwsum scrub t"
        );
        tree().run(&script).gives(0, &["1"]);
    }
}

#[test]
fn a_check_names_the_command_that_restores_what_is_missing() {
    let shell = protected();
    shell.ok("rm t/small");
    for check in ["verify", "scrub"] {
        shell.run(&format!("brwsum {check} t")).status(1).says("brwsum repair t --restore missing");
    }
    shell.run("brwsum protect t --remove; brwsum verify t").status(1).never_says("repair");
}
