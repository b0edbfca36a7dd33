//! Where parity lies, whose it is, and who can read it.

use super::{protected, tree};
use crate::shell::Shell;
use crate::storage::exfat::on_exfat;

/// With the parity of `t` in `disk/p`.
fn elsewhere() -> Shell {
    let shell = protected();
    shell.ok("mkdir disk; brwsum protect t --parity-dir disk/p");
    shell
}

#[test]
fn another_directory_is_remembered() {
    elsewhere().ok(". tools; [ -z \"$(find t -name '*.blocks')\" ]; echo new | tee good/new >t/new; brwsum update t; brwsum retag t
        rm t/new; rot t/a 0; cd t/sub; brwsum repair .. --restore missing; cd ~; same; brwsum scrub t
        brwsum protect t --remove; [ -z \"$(find t disk -name '*.blocks' -o -name '*.settings')\" ]");
}

#[test]
fn an_absent_disk_stops_what_would_outdate_it() {
    let shell = elsewhere();
    shell.ok(". tools; mv disk away; cp t/.brwsum/manifest before");
    for command in ["brwsum retag t", "brwsum scrub t", "brwsum protect t", "touch t/new; brwsum update t"] {
        shell.run(command).status(2).says("is that disk mounted?");
    }
    shell
        .ok(". tools; cmp before t/.brwsum/manifest; rm t/new; rot t/a 0; brwsum repair t --from good")
        .says("mounted?");
    shell.ok(". tools; rot t/a 0; brwsum repair t --parity-dir away/p; same");
}

#[test]
fn parity_does_not_move_away_from_a_file_that_needs_it() {
    let shell = protected();
    shell
        .run(". tools; rot t/a 0; brwsum protect t --parity-dir p")
        .status(1)
        .says("the old parity stays in use");
    shell.ok(". tools; brwsum repair t; same; brwsum protect t --parity-dir p; [ -z \"$(find t -name '*.blocks')\" ]");
}

#[test]
fn two_manifests_share_a_directory() {
    elsewhere().ok(". tools; cp -a good u; brwsum init u; brwsum protect u --parity-dir disk/p
        echo new >u/new; brwsum update u; brwsum retag u; brwsum scrub u; brwsum protect u --remove
        brwsum scrub t; rot t/a 0; brwsum repair t; same");
}

#[test]
fn a_copy_of_the_tree_uses_the_parity_and_never_changes_it() {
    let shell = elsewhere();
    shell.ok(". tools; cksum disk/p/* >before; cp -a t u; rot u/a 0; brwsum repair u; cmp good/a u/a");
    shell.ok("echo new >u/new; brwsum update u").says("belongs to another copy");
    shell.run("brwsum protect u").status(2).says("belongs to another copy");
    shell.ok("brwsum protect u --remove; cksum disk/p/* | cmp before");
    shell
        .ok("mv t moved; echo new >moved/new; brwsum update moved; brwsum scrub moved")
        .says("protects 5 files");
}

#[test]
fn an_earlier_manifest_uses_the_parity_and_never_changes_it() {
    let shell = protected();
    shell.ok(". tools; echo new >t/new; brwsum update t; cksum $P/* >before; rot t/a 0
        brwsum repair t/.brwsum/history/* || true; cmp good/a t/a; cksum $P/* | cmp before");
    for flags in ["", "--remove"] {
        shell
            .run(&format!("brwsum protect t/.brwsum/history/* {flags}"))
            .status(2)
            .says("only the current manifest");
    }
}

#[test]
fn a_link_may_be_named_and_is_not_followed_unasked() {
    let shell = tree();
    shell.ok(". tools; brwsum init t; mkdir disk; ln -s disk link; ln -s ../../disk $P");
    shell.run("brwsum protect t").status(2).says("it is a link");
    shell.ok(". tools; [ -z \"$(ls disk)\" ]; rm $P; brwsum protect t --parity-dir link; rm link; rot t/a 0; brwsum repair t; same");
}

#[test]
fn parity_cannot_lie_among_the_files() {
    let shell = protected();
    for directory in ["t/sub/p", "t/sub", "t"] {
        shell
            .run(&format!("brwsum protect t --parity-dir {directory}"))
            .status(2)
            .says("in a recorded directory");
    }
    shell.ok("brwsum verify t");
}

#[test]
fn a_read_only_archive_is_protected_elsewhere_and_read_only_parity_repairs() {
    let shell = Shell::unprivileged();
    shell.write("tools", super::TOOLS);
    shell.ok("mkdir t; seq 90000 >t/a; cp -a t good; brwsum init t; chmod a-w t t/.brwsum");
    shell.ok("brwsum protect t --parity-dir p").says("later runs must be told");
    shell.ok(". tools; chmod u+w t t/.brwsum; chmod -R a-w p; brwsum scrub t --parity-dir p
        rot t/a 0; brwsum repair t --parity-dir p; same; chmod u+w p");
}

#[test]
fn only_its_owner_can_read_it() {
    let script = ". tools; umask 0; brwsum init t --parity 5%; mv t/a t/moved; brwsum update t >/dev/null; stat -c %a $P/* | uniq";
    tree().run(script).gives(0, &["600"]);
}

#[test]
fn a_file_from_parity_is_private_unless_its_mode_is_recorded() {
    for (flags, mode) in [("", "600"), ("--metadata mode", "644")] {
        let script = format!(
            "chmod 644 t/small; brwsum init t --parity 5% {flags}; rm t/small
            brwsum repair t --restore missing >/dev/null; stat -c %a t/small"
        );
        tree().run(&script).gives(0, &[mode]);
    }
}

#[test]
fn a_manifest_that_is_tagged_anew_is_known_to_have_none() {
    let shell = tree();
    shell.ok("brwsum tag t -o m --parity 5%").never_says("warning");
    for command in ["tag t -o m --force", "scrub m", "update m"] {
        shell.ok(&format!("brwsum {command}")).says("must be protected anew");
    }
    shell.run("rm t/small; brwsum verify m").status(1).never_says("repair");
}

#[test]
fn exfat_takes_only_the_parity_of_its_own_files() {
    let shell = tree();
    let script = ". tools; brwsum init t; brwsum protect t --parity-dir d/p || echo $?; find d -name '*.blocks'
        cp -r good d/t; brwsum init d/t --parity 5%; rm d/t/small; brwsum repair d/t --restore missing; cmp good/small d/t/small";
    let Some(ran) = on_exfat(&shell, script) else { return };
    ran.gives(0, &["2", "small: REPAIRED from parity"]).says("let other users read it");
}

#[test]
fn a_manifest_whose_parity_is_refused_is_not_called_incomplete() {
    let shell = Shell::tagged("");
    let tagged = shell.run("brwsum tag t -o t/m --parity 5%").status(2);
    tagged.says("no parity was written").never_says("unreadable entries");
    shell.ok("brwsum verify t/m -C .");
}
