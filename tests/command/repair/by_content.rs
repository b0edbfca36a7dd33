//! Good bytes are found under other paths, in the copies and in the tree.

use super::{REPAIRED, archive, rotten};
use crate::shell::Shell;
use crate::trace::{self, Trace};

fn repaired_from(source: &str) -> String {
    REPAIRED.replace("copy", source)
}

#[test]
fn a_copy_may_have_the_file_under_another_name() {
    let shell = rotten();
    shell.ok("mkdir copy/old; mv copy/t/big copy/old/large");
    let left = "t/big: CORRUPT (not repaired: no copy fits as a whole, and the search is turned off; t/big is not in the copy copy)";
    shell.run("brwsum repair m --from copy --no-search").gives(1, &[left]);
    let planned = &shell.run("brwsum repair m --from copy -n --json").status(1).json()[0];
    assert_eq!(planned["from"][0], "copy/old/large");
    shell.run("brwsum repair m --from copy").gives(0, &[&repaired_from("copy/old/large")]);
    shell.ok("cmp good t/big; cmp good copy/old/large; brwsum verify m");
}

#[test]
fn a_recorded_a_moved_an_added_or_a_changed_file_of_the_tree_serves() {
    for (change, source) in [
        (":", "t/twin"),
        ("mv t/twin t/moved", "t/moved"),
        ("echo >t/twin; mkdir t/new; cp good t/new/file", "t/new/file"),
        ("mv t/twin t/a", "t/a"),
    ] {
        let shell = archive();
        let ran = shell.run(&format!(
            "cp good t/twin; brwsum update m -q >&2; . tools; rot t/big 5000; {change}; brwsum repair m"
        ));
        assert!(ran.out.lines().any(|line| line == repaired_from(source)), "{ran:#?}");
        shell.ok("cmp good t/big");
    }
}

#[test]
fn one_file_serves_all_its_twins_and_their_hard_links() {
    let shell = archive();
    shell.ok("for n in {1..30}; do cp good t/twin$n; done; ln t/twin1 t/name; brwsum update m
        . tools; rot t/twin1 0; rot t/twin2 0; rm t/twin{3..30}
        brwsum repair m --restore missing; brwsum verify m; [ t/twin1 -ef t/name ]");
}

#[test]
fn files_that_were_swapped_are_not_lost() {
    let shell = archive();
    shell.run("mv t/big x; mv t/a t/big; mv x t/a; brwsum repair m --restore changed --no-backup").status(1);
    shell.ok("cmp good t/a; cmp copy/t/a t/big");
}

#[test]
fn the_rights_of_another_file_are_not_handed_on() {
    let shell = archive();
    shell.ok("cp good t/twin; chmod 666 t/twin; chmod 640 t/big; brwsum update m; brwsum tag t --metadata mode -o modes");
    let mode_after =
        |script| shell.ok(&format!(". tools; {script} --restore missing >&2; stat -c %a t/big")).out;
    assert_eq!(mode_after("rot t/big 0; brwsum repair m"), "640\n");
    assert_eq!(mode_after("rm t/big; brwsum repair m"), "600\n");
    assert_eq!(mode_after("rm t/big; brwsum repair modes"), "640\n");
    assert_eq!(
        mode_after("rm t/big; rot copy/t/big 0; chmod 640 copy/t/big; brwsum repair m --from copy"),
        "640\n"
    );
}

#[test]
fn among_many_of_one_size_each_is_read_once() {
    let shell = Shell::new();
    shell.ok("mkdir t copy; for n in {100..199}; do echo $n >t/$n; echo $n >copy/$((n * 37 % 101)); done
        echo 999 >copy/stranger; brwsum tag t -o m; rm t/1[1-9]? copy/$((150 * 37 % 101)); echo bad >t/100");
    if trace::works(&shell) {
        let repair = format!("{} brwsum repair m --from copy --restore all", trace::command("copy/stranger"));
        let ran = shell.run(&repair).status(1);
        assert_eq!(ran.out.matches("REPAIRED from copy/").count(), 90, "{ran:#?}");
        assert!(
            ran.out
                .ends_with("t/150: MISSING (not repaired: no copy has it; t/150 is not in the copy copy)\n")
        );
        assert_eq!(Trace::load(&shell).accesses.iter().filter(|access| access.range.start == 0).count(), 1);
    }
}

#[test]
fn parity_comes_before_unlikely_files() {
    let shell = archive();
    shell.ok("for n in {1..9}; do tr a $n <good >t/big$n; done; cp good t/z; brwsum update m; brwsum protect m --parity 20%");
    let ran = shell.ok(". tools; rot t/big 5000; brwsum repair m");
    assert!(ran.out.starts_with("t/big: REPAIRED from itself and parity"), "{ran:#?}");
    shell.run(". tools; rot t/big 5000; rm -r m.parity; brwsum repair m").gives(0, &[&repaired_from("t/z")]);
}
