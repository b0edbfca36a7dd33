//! `repair`: what it restores, what it leaves, and what it says.

mod backups;
mod bounds;
mod by_content;
pub mod faults;
mod hard_links;
mod in_place;
mod metadata;
mod searches;
mod times;

use serde_json::json;

use crate::shell::Shell;
use crate::trace::noise;

/// `rot FILE OFFSET` overwrites four bytes, and keeps the mtime. `state DIR` prints all that is in a tree.
const TOOLS: &str = r#"rot() { touch -r "$1" ~/.time; printf ROT! | dd of="$1" bs=1 seek="$2" conv=notrunc status=none; touch -r ~/.time "$1"; }
    state() { find "$@" -printf '%p %y %m %U %s %T@ %l\n' -type f -exec cksum {} + | sort; }
"#;

const REPAIRED: &str = "t/big: REPAIRED from copy (damaged bytes 4096-8191)";

/// The usual tree with `t/big` of 20,000 bytes, its manifest `m`, and `copy/t`. Scripts have the [`TOOLS`].
fn archive_in(shell: Shell, flags: &str) -> Shell {
    shell.write("good", noise(20_000));
    shell.write("tools", TOOLS);
    shell.ok("mkdir t copy; cp good t/big; touch -d @1000.5 t/big");
    shell.tag_a_tree(flags);
    shell.ok("cp -a t copy");
    shell
}

fn archive() -> Shell {
    archive_in(Shell::new(), "--metadata mtime")
}

/// The same with `t/big` corrupt, and its bytes in `bad`.
fn rotten() -> Shell {
    let shell = archive();
    shell.ok(". tools; rot t/big 5000; cp -a t/big bad");
    shell
}

#[test]
fn a_corrupt_file_is_restored_and_the_old_one_kept() {
    let shell = rotten();
    let ran = shell.run("brwsum repair m --from copy").gives(0, &[REPAIRED]);
    ran.says("1 corrupt; 1 repaired, 0 left: OK").never_says("cache");
    shell.ok("brwsum verify m; cmp bad m.replaced/t/big");
    shell.run("brwsum repair m --from copy").gives(0, &[]).says("no differences");
}

#[test]
fn only_the_chosen_kinds_are_undone() {
    let shell = rotten();
    shell.ok("echo edited >t/a; rm t/b; mv t/sub/c t/c; echo new >t/new");
    let [moved, added] = ["t/sub/c: MOVED to t/c", "t/new: ADDED"];
    let repair = |kinds| shell.run(&format!("brwsum repair m --from copy {kinds}"));
    repair("--restore missing")
        .gives(1, &["t/a: CHANGED", REPAIRED, "t/b: REPAIRED from copy", moved, added]);
    repair("").gives(1, &["t/a: CHANGED", moved, added]).never_says("--restore");
    repair("--restore changed").gives(1, &["t/a: REPAIRED from copy (damaged bytes 0-6)", moved, added]);
    shell.run("cat m.replaced/t/a; brwsum verify m").gives(1, &["edited", moved, added]);
    shell.run("mv t/c t/sub; rm t/new; touch t/a; brwsum repair m --from copy").gives(1, &["t/a: METADATA"]);
}

#[test]
fn without_mtimes_damage_is_a_change() {
    let shell = archive_in(Shell::new(), "--metadata none");
    let ran = shell.run(". tools; rot t/big 5000; brwsum repair m --from copy");
    ran.gives(1, &["t/big: CHANGED"]).says("--restore changed");
    shell.run("brwsum repair m --from copy --restore changed").gives(0, &[REPAIRED]);
}

#[test]
fn a_dry_run_finds_the_sources_and_writes_nothing() {
    let shell = rotten();
    shell.ok("rm -r t/sub t/a copy/t/a; touch before after; . tools; state t copy >before");
    shell.run("brwsum repair m --from copy --restore corrupt,missing -n").gives(
        1,
        &[
            "t/big: CORRUPT (would be repaired from copy; damaged bytes 4096-8191)",
            "t/sub: MISSING (would be repaired from the manifest)",
            "t/sub/c: MISSING (would be repaired from copy)",
            "t/a: MISSING (not repaired: no copy has it; t/a is not in the copy copy)",
        ],
    );
    shell.ok(". tools; state t copy | cmp - before; [ ! -e m.replaced ]");
}

#[test]
fn json_has_the_findings_of_verify_and_what_became_of_them() {
    let shell = rotten();
    let lines =
        shell.run("rm t/a copy/t/a; touch -d @7 t/new; brwsum repair m --from copy --restore missing --json");
    let lines = lines.status(1).json();
    let damaged = json!([{ "offset": 4096, "length": 4096 }]);
    let reason = "no copy has it; t/a is not in the copy copy";
    let found = json!({ "kind": "file", "size": 0, "mtime": "7.000000000", "setid": "none" });
    let expected = [
        json!({ "path": "t/big", "status": "corrupt", "repaired": true, "from": ["copy"], "damaged": damaged }),
        json!({ "path": "t/new", "status": "added", "found": found, "repaired": false }),
        json!({ "path": "t/a", "status": "missing", "repaired": false, "reason": reason }),
    ];
    assert_eq!(lines[..3], expected);
    let counts =
        ["corrupt", "repaired", "left", "exit_status"].map(|name| lines[3]["summary"][name].as_u64());
    assert_eq!(counts, [1, 1, 2, 1].map(Some));
}

#[test]
fn a_whole_tree_is_made_again_with_its_links_and_empty_directories() {
    let shell = Shell::new();
    shell.ok("mkdir -p top/t/{empty,many} copy; : >top/t/nothing; ln -s nowhere top/t/link
        for i in {1..300}; do echo $i >top/t/many/$i; done; brwsum tag top/t -o m; mv top copy
        rm copy/top/t/nothing; rmdir copy/top/t/empty");
    let repair = "brwsum repair m --from copy --restore missing";
    let one = shell.run(&format!("{repair} top/t/many/7; find top -type f"));
    one.gives(0, &["top/t/many/7: REPAIRED from copy", "top/t/many/7"]);
    shell.ok(&format!("ulimit -n 64; {repair} -j 32; brwsum verify m; [ ! -e m.replaced ]"));
    shell
        .run(&format!("rm top/t/link; ln -sf elsewhere copy/top/t/link; {repair}"))
        .gives(1, &["top/t/link: MISSING (not repaired: no copy has a link with the recorded target)"]);
}

#[test]
fn a_path_of_another_kind_is_a_change() {
    let shell = archive();
    shell.ok(
        "echo mine >outside; ln -sf ../outside t/a; rm -r t/b t/sub; mkdir t/b away; ln -s ../away t/sub",
    );
    let in_the_way = "t/b: CHANGED (not repaired: a directory is in its place)";
    let repair = "brwsum repair m --from copy --restore changed,missing";
    shell.run(&format!("{repair} -n | grep -c would")).gives(1, &["3"]);
    let lines = [
        "t/a: REPAIRED from copy",
        in_the_way,
        "t/sub: REPAIRED from the manifest",
        "t/sub/c: REPAIRED from copy",
    ];
    shell.run(repair).gives(1, &lines);
    shell
        .run("cat outside; ls away; readlink m.replaced/t/{a,sub}")
        .gives(0, &["mine", "../outside", "../away"]);
}

#[test]
fn what_has_moved_is_not_written_to() {
    let shell = rotten();
    shell.ok("mv t/big t/large; mv t/sub t/directory; . tools; rot copy/t/big 15000");
    let ran = shell.run("brwsum repair m --from copy | grep big");
    ran.gives(1, &["t/big: CORRUPT at t/large (not repaired: it has moved; move it back, or restore missing files too)"]);
    let ran = shell.run("brwsum repair m --from copy --restore corrupt,missing | grep -E 'big|large'");
    ran.gives(1, &["t/big: REPAIRED from itself and copy (damaged bytes 4096-8191)", "t/large: ADDED"]);
    shell.ok("cmp bad t/large; cmp good t/big; [ ! -e t/sub ]");
}

#[test]
fn entries_without_bytes_to_put_back_say_so() {
    let shell = Shell::unprivileged();
    shell.ok("mkdir t; mkfifo t/pipe stream; echo x >t/closed; chmod 0 t/closed");
    shell.run("echo x >stream & brwsum tag t stream -o m").status(2);
    shell.run("rm t/pipe stream; brwsum repair m --restore missing,unreadable").gives(
        2,
        &[
            "t/closed: UNREADABLE (not repaired: it could not be read when it was tagged, so it has no tag)",
            "stream: MISSING (not repaired: it was tagged as a pipe or device, whose bytes cannot be put back)",
            "t/pipe: MISSING (not repaired: pipes, sockets and devices are not made again)",
        ],
    );
}

#[test]
fn wrong_usage_is_refused_before_any_work() {
    let shell = rotten();
    shell.ok("ln -s . here; brwsum keygen other");
    for (arguments, status, words) in [
        ("m --from none", 2, "none: cannot enter the copy"),
        ("m --from good", 2, "good: cannot enter the copy"),
        ("m --from here", 2, "the tree itself"),
        ("m -C copy --from copy/", 2, "the tree itself"),
        ("- --from copy <m", 2, "--backup-dir DIR or --no-backup"),
        ("m - --from copy", 2, "not on standard input"),
        ("m --from copy -k other", 3, "wrong key"),
        ("m --from copy --label other", 3, "label"),
    ] {
        shell.run(&format!("brwsum repair {arguments}")).fails(status, words);
    }
    shell.run("brwsum repair m t/none --from copy").gives(2, &[]).says("nothing was checked");
    shell.ok("cmp bad t/big; [ ! -e m.replaced ]");
    shell
        .run("echo t/big >list; brwsum repair - --files-from list --from copy --no-backup <m")
        .gives(0, &[REPAIRED]);
}

#[test]
fn absolute_entries_are_found_as_under_a_directory() {
    let shell = rotten();
    shell.ok("cp -a copy/t/big t; real=$(realpath .); brwsum tag $real/t --metadata mtime -o abs
        mkdir -p root$real; cp -a t root$real; cp -a bad t/big
        brwsum repair abs --from root; cmp good t/big; cmp bad abs.replaced$real/t/big
        cp -a bad root$real/t/big; brwsum repair abs -C root --from /; cmp good root$real/t/big");
}
