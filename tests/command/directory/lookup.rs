//! How a directory leads to its manifest, and paths to parts of it.

use super::initialized;
use crate::shell::Shell;

#[test]
fn a_directory_below_the_top_selects_that_part_and_paths_are_ordinary_ones() {
    let shell = initialized("");
    shell.ok("echo 1 >t/a; touch t/sub/new; ln -s t/sub short");
    for command in
        ["brwsum verify t/sub", "cd t/sub; brwsum verify", "brwsum verify short/", "brwsum verify t ~/t/sub"]
    {
        shell.run(command).gives(1, &["sub/new: ADDED"]).says("checked sub under /");
    }
    for command in [
        "brwsum verify t t/a",
        "cd t/sub; brwsum verify .. ../a",
        "echo t/a | brwsum verify t --files-from -",
    ] {
        shell.run(command).gives(1, &["a: CHANGED"]);
    }
    shell.run("brwsum verify t/sub t/sub/c -v").gives(0, &["sub/c: OK"]);
    for command in
        ["brwsum verify t/sub t/a", "cd t/.brwsum; brwsum verify", "brwsum verify t/.brwsum/manifest"]
    {
        shell.run(command).gives(1, &["a: CHANGED", "sub/new: ADDED"]);
    }
}

#[test]
fn a_link_in_the_place_of_a_part_does_not_lead_the_check_to_another() {
    let shell = initialized("");
    shell.ok(
        "cp -a t u; mv t/sub t/other; brwsum update t; cp -a t/other t/sub; brwsum update t; rm -r t/sub",
    );
    for target in ["other", "../u/sub"] {
        let ran = shell.run(&format!("ln -sfn {target} t/sub; brwsum verify t/sub/")).status(1);
        assert!(ran.out.starts_with("sub: CHANGED"), "{ran:#?}");
    }
}

#[test]
fn the_search_stops_at_a_mount_point() {
    let shell = initialized("");
    if shell.can_mount() {
        let ran =
            shell.run("unshare -rm sh -c 'mount -t tmpfs none t/sub; mkdir t/sub/d; brwsum verify t/sub/d'");
        ran.fails(2, "no manifest was found");
    }
}

#[test]
fn a_mistaken_command_is_told_the_one_that_works() {
    let shell = initialized("");
    shell.run("brwsum verify t a").fails(2, "did you mean t/a?");
    shell.run("brwsum verify t/sub c").fails(2, "did you mean t/sub/c?");
    shell.run("brwsum verify t nothing").fails(2, "does not lead into").never_says("did you mean");
    shell.run("cd t; brwsum verify a -v").fails(3, "did you mean `brwsum verify . a -v`?");
    shell.run("brwsum update t/sub/c").fails(3, "did you mean `brwsum update t t/sub/c`?");
    shell.run("rm -r t/sub; brwsum verify t/sub/c").fails(2, "did you mean `brwsum verify t t/sub/c`?");
    shell.run("brwsum show t/a").status(3).never_says("did you mean");
    shell.run("mkdir -- '-a $b'; brwsum verify -- '-a $b'").fails(2, "`brwsum init './-a $b'` makes one");
}

#[test]
fn files_that_went_into_a_subdirectory_are_not_taken_for_a_copy() {
    let shell = initialized("");
    shell.ok("mkdir t/all; mv t/{a,b,sub} t/all");
    shell.run("brwsum verify t").status(1).never_says("--map").never_says("-C");
    shell.run("brwsum update t").fails(2, "name t as a path to update");
    shell.ok("brwsum update t t; brwsum verify t");
}

#[test]
fn an_update_of_a_part_records_nothing_that_a_whole_one_would_not() {
    let shell = initialized("--exclude cache");
    shell.ok(
        "mkdir -p t/cache/d t/new/deep out; touch t/cache/d/x t/new/{y,deep/z} out/far; ln -s ../out t/link",
    );
    for command in ["cd t/cache; brwsum update", "brwsum update t/cache/d", "brwsum update t t/link/far"] {
        shell.run(command).fails(2, "the manifest leaves it out");
    }
    shell.run("cd t/cache; brwsum verify").status(2).says("nothing was checked");
    shell.ok("cd t/new/deep; brwsum update; brwsum update ~/t/link; brwsum update ~/t/link --accept changed");
    let entries = "d ., f a, f b, l link, d new, d new/deep, f new/deep/z, d sub, f sub/c";
    assert_eq!(shell.entries("t/.brwsum/manifest"), entries);
    shell.run("brwsum verify t").gives(1, &["new/y: ADDED"]);
}

#[test]
fn a_part_behind_a_followed_link_is_updated() {
    let shell = initialized("--follow-links");
    shell.ok("mkdir -p out/d; touch out/d/far; ln -s ~/out t/link; brwsum update t/link/d; brwsum verify t");
    assert!(shell.entries("t/.brwsum/manifest").contains("d@ link, d link/d, f link/d/far"));
}

#[test]
fn only_whole_directories_are_compared() {
    let shell = initialized("");
    shell.run("mkdir t/other; brwsum diff t/sub t/other").fails(2, "only whole manifests are compared");
    assert_eq!(shell.ok("brwsum show t/sub").out, shell.ok("brwsum show t/.brwsum/manifest").out);
}

#[test]
fn shards_of_different_parts_make_no_check() {
    let shell = initialized("");
    let merge = |first, second| {
        shell.run(&format!(
            "(brwsum verify {first} --shard 1/2 --json; brwsum verify {second} --shard 2/2 --json) | brwsum merge --results -"
        ))
    };
    merge("t/sub", "t ~/t/sub").status(0);
    merge("t/sub", "t").status(2);
}

#[test]
fn a_damaged_manifest_is_salvaged_for_its_directory() {
    let ran = initialized("").run("echo >>t/.brwsum/manifest x; brwsum verify t --salvage");
    ran.status(3).says("/work/t: 3 entries").says("3 OK");
}

#[test]
fn no_other_manifest_stands_for_the_directory() {
    let shell = initialized("");
    for flags in ["-C t . --exclude .brwsum", "t/a", "-C t sub --like t"] {
        shell.ok(&format!("rm -rf u; cp -a t u; brwsum tag {flags} >u/.brwsum/manifest"));
        for command in ["verify", "update", "repair"] {
            shell.run(&format!("brwsum {command} u")).fails(3, "not made by `init`");
        }
    }
}

#[test]
fn a_label_tells_a_directory_from_another_in_its_place() {
    let shell = initialized("--label photos");
    shell.ok("mkdir u; touch u/a; brwsum init u --label music; mv t gone; mv u t; brwsum verify t");
    shell.run("brwsum verify t --label photos").fails(3, "label");
}

#[test]
fn a_copy_to_repair_from_is_named_by_its_top() {
    let shell = initialized("");
    shell.ok("mkdir disk; cp -a t disk/Pictures; rm t/sub/c");
    let repair = |from| shell.run(&format!("brwsum repair t/sub --restore missing --from {from}"));
    repair("disk/Pictures/sub").fails(2, "name its top, /").says("/disk/Pictures\n");
    repair("disk/Pictures").status(0);
    shell.ok("brwsum verify t");
}

#[test]
fn an_ordinary_manifest_in_a_dot_brwsum_keeps_working() {
    let shell = Shell::tagged("");
    shell.ok("mkdir -p x/.brwsum; cp m x/.brwsum/manifest; brwsum verify x/.brwsum/manifest t/a");
    shell.run("(cat m; echo x) >x/.brwsum/m; brwsum verify x/.brwsum/m --salvage").status(3).says("3 OK");
}
