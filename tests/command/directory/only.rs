//! `--only`.

use crate::shell::Shell;

const XMP: &str = "--only '*.xmp'";

/// With the directory `p`, and its copy `good`.
fn photos(shell: Shell) -> Shell {
    shell.ok("mkdir -p p/raw p/empty
        for name in a.jpg a.xmp raw/b.jpg raw/b.xmp; do echo $name >p/$name; touch -d @1000 p/$name; done
        brwsum init p --metadata mode; cp -a p good");
    shell
}

#[test]
fn an_update_reads_and_accepts_nothing_else() {
    let shell = photos(Shell::new());
    shell.ok("cd p; echo edit >>a.xmp; echo edit >>a.jpg; rm raw/b.jpg; chmod 700 raw
        mkdir -p new/deep other; for name in new/deep/c.xmp new/c.jpg other/d.jpg empty/e.xmp; do echo $name >$name; done");
    let tracer = if shell.can_trace() { "strace -f -o trace -e trace=open,openat,openat2" } else { ">trace" };
    let ran = shell.ok(&format!("{tracer} brwsum update p {XMP} --accept all --json"));
    let summary = &ran.json().pop().unwrap()["summary"];
    assert_eq!((&summary["files_read"], &summary["only"][0]), (&4.into(), &"*.xmp".into()));
    assert!(!shell.read("trace").contains(".jpg"));
    shell.run(&format!("brwsum verify p {XMP}")).gives(0, &[]).says("only what matches `*.xmp`");
    let left = [
        "a.jpg: CHANGED",
        "raw: METADATA",
        "raw/b.jpg: MISSING",
        "new/c.jpg: ADDED",
        "other: ADDED",
        "other/d.jpg: ADDED",
    ];
    shell.run("brwsum verify p").gives(1, &left);
}

#[test]
fn patterns_and_paths_narrow_each_other() {
    let shell = photos(Shell::new());
    shell.ok("touch p/raw/c.xmp p/d.xmp");
    shell
        .run(&format!("brwsum verify p {XMP} --min-serial 1"))
        .says("update p --min-serial 1 --only '*.xmp'");
    for (selection, lines) in [
        ("--only raw/", &["raw: OK", "raw/b.jpg: OK", "raw/b.xmp: OK", "raw/c.xmp: ADDED"][..]),
        ("--only raw --only '!b.*'", &["raw: OK", "raw/c.xmp: ADDED"]),
        ("p/raw --only '*.xmp'", &["raw/b.xmp: OK", "raw/c.xmp: ADDED"]),
        ("--only ./a.jpg --only 'd.*' --only d.xmp", &["a.jpg: OK", "d.xmp: ADDED"]),
    ] {
        shell.run(&format!("brwsum verify -v p {selection}")).gives(1, lines);
    }
}

#[test]
fn a_selected_addition_cannot_hide() {
    let shell = photos(Shell::unprivileged());
    shell.ok("rm p/a.jpg; mkdir p/a.jpg; touch p/a.jpg/x.xmp p/.brwsum/y.xmp");
    shell.run(&format!("brwsum verify p {XMP}")).gives(1, &[".brwsum/y.xmp: ADDED", "a.jpg/x.xmp: ADDED"]);
    for command in ["verify", "update"] {
        shell
            .run(&format!("chmod 0 good/empty; brwsum {command} good {XMP}"))
            .status(2)
            .says("empty: cannot list");
        shell
            .run(&format!("chmod 755 good/empty; mkdir -pm 0 good/new; brwsum {command} good {XMP}"))
            .status(2);
        shell.ok("rmdir good/new");
    }
}

#[test]
fn a_pattern_that_selects_nothing_is_status_2() {
    let shell = photos(Shell::new());
    shell.ok("touch p/new.xmp");
    for command in ["verify", "update", "repair", "scrub --state s", "scrub --state s --report"] {
        for patterns in ["--only '*.png'", "--only '*.xmp' --only '*.png'", "--only '!*.png'"] {
            shell.run(&format!("brwsum {command} p {patterns}")).status(2).says("nothing was checked");
        }
    }
    shell.run(&format!("brwsum update p {XMP} --exclude '*.jpg'")).fails(2, "cannot go with");
    shell.run(&format!("brwsum verify p {XMP} --stdin-name a.jpg")).fails(2, "cannot go with");
    shell.ok("cmp p/.brwsum/manifest good/.brwsum/manifest");
}

#[test]
fn a_scrub_and_a_repair_leave_the_rest() {
    let shell = photos(Shell::new());
    shell.ok("echo edit >>p/a.jpg; rm -r p/raw");
    shell.ok(&format!("brwsum repair p {XMP} --restore all --from good")).says("only what matches");
    shell.ok("cmp p/raw/b.xmp good/raw/b.xmp; test ! -e p/raw/b.jpg; grep edit p/a.jpg");
    let summary = &shell.ok(&format!("brwsum scrub p {XMP} --state s --json")).json()[0]["summary"];
    assert_eq!((&summary["files_read"], &summary["never_checked"]), (&2.into(), &0.into()));
}

#[test]
fn shards_must_agree_on_the_patterns() {
    let shell = photos(Shell::new());
    shell.ok(&format!(
        "touch p/c.jpg; for k in 1 2 3; do brwsum verify p {XMP} --shard $k/3 --json >r$k; done"
    ));
    shell.ok("brwsum merge --results r?").says("2 entries (serial 1)").says("--only *.xmp");
    shell
        .run("brwsum verify p --only 'a.*' --shard 3/3 -q --json >r3; brwsum merge --results r?")
        .fails(2, "other flags");
    shell.ok(&format!(
        "touch p/raw/c.xmp; for k in 1 2 3; do brwsum verify p {XMP} --shard $k/3 --json >r$k || :; done"
    ));
    shell.run("brwsum merge --results r?").gives(1, &["raw/c.xmp: ADDED"]);
}
