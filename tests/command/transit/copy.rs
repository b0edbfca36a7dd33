//! `copy`: what arrives, and when it may say that the source can go.

use crate::shell::Shell;

const WIPE: &str = "may be wiped";
const TREE: &str = "mkdir -p s/sub s/empty; echo one >s/a; echo two >s/b; echo three >s/sub/c";

fn with_source(more: &str) -> Shell {
    let shell = Shell::new();
    shell.ok(&format!("{TREE}; {more}"));
    shell
}

#[test]
fn every_destination_gets_all_with_its_metadata_and_verifies() {
    let shell = Shell::on_disk();
    shell.ok(&format!(
        "{TREE}; ln s/a s/sub/hard; ln -s ../nowhere s/link; touch s/$(printf %0255d 0) 's/a:b.' s/A
        head -c 3000001 /dev/urandom >s/large; truncate -s 4M s/holes; echo x >>s/holes; truncate -s 8M s/holes
        chmod 640 s/a; chmod 750 s/sub; touch -h -d @1000.5 s/link s/b s/sub s/empty s"
    ));
    let describe = |top: &str| {
        let list = "find . -name .brwsum -prune -o -printf '%p %y %m %T@ %l\n' -type f -printf '%p %n\n'";
        shell.ok(&format!("cd {top}; {list} | sort")).out
    };
    let before = describe("s");
    let ran = shell.run("brwsum copy s/ d e/ --json").status(0);
    let summary = &ran.json()[0]["summary"];
    assert_eq!(summary["destinations"][1]["files_written"], 10);
    assert_eq!(summary["may_wipe_source"], summary["from_devices"]);
    assert_eq!(ran.err.contains(WIPE), summary["from_devices"] == true);
    for top in ["d", "e"] {
        assert_eq!(describe(top), before);
        shell.ok(&format!("diff -r --no-dereference -x .brwsum s {top}; brwsum verify {top}"));
    }
    assert_eq!(describe("s"), before);
    shell.ok("test ! -e s/.brwsum; test $(stat -c %b d/holes) -le $((2 * $(stat -c %b s/holes)))");
}

#[test]
fn a_second_run_adds_files_and_overwrites_none() {
    let shell = with_source("brwsum copy s d; echo new >s/sub/new");
    shell.run("brwsum copy s d").gives(0, &[]).says("copied 1 file (4 B), 3 files (14 B) there already");
    assert!(shell.entries("d/.brwsum/manifest").contains("f sub/new"));
    let ran = shell.run("echo ONE >s/a; echo longer >s/b; touch s/more; brwsum copy s d");
    ran.gives(1, &["d/b: CHANGED", "d/a: CHANGED"]).says("keep s").never_says(WIPE);
    shell.run("cat d/a d/b d/more; brwsum verify d").gives(0, &["one", "two"]);
    // The manifest still knows what was there.
    shell.run("rm d/a d/b; touch -r s/a s/b; brwsum copy s d").status(1).says("records other content");
    shell.run("brwsum copy s d").gives(1, &["d/a: CHANGED", "d/b: CHANGED"]);
}

#[test]
fn a_private_source_stays_private_in_a_directory_that_was_there() {
    let shell = with_source("chmod 700 s; chmod 777 s/sub; mkdir -m 755 d d/sub; mkdir -m 1777 shared");
    shell
        .run("brwsum copy s d shared; stat -c %a d d/sub shared")
        .gives(0, &["700", "755", "1777"])
        .says("shared: mode not kept");
}

#[test]
fn a_conflict_is_not_recorded_as_the_copy() {
    let shell = with_source("mkdir d; echo ONE >d/a");
    shell.run("brwsum copy s d").gives(1, &["d/a: CHANGED"]);
    shell.ok("test ! -e d/.brwsum/manifest; rm d/a; brwsum copy s d; brwsum verify d");
}

#[test]
fn the_manifest_and_parity_go_along_and_rot_does_not() {
    let shell = with_source("echo log >s/x.log; brwsum init s --parity 10% --exclude '*.log'");
    shell.run("brwsum copy s d; diff -r s d; brwsum copy s d").gives(0, &[]);
    shell.run("echo new >s/new; brwsum copy s e; brwsum verify e").gives(0, &["s/new: ADDED (accepted)"]);
    let ran = shell.run("rm s/new s/b; cp -p s/a was; echo ONE >s/a; touch -r was s/a; brwsum copy s f");
    ran.status(1).says("1 changed").says("does not fit its manifest").never_says(WIPE);
    shell.ok("test ! -e f/a; cmp s/sub/c f/sub/c");
    shell.run("echo THREE >s/sub/c; brwsum copy s/sub g").gives(1, &["s/sub/c: CHANGED"]);
}

#[test]
fn damaged_parity_in_a_destination_is_no_copy() {
    let shell = with_source(
        "brwsum init s --parity 10%; brwsum copy s d; blocks=$(echo d/.brwsum/parity/*.blocks)
        printf rotten | dd of=$blocks conv=notrunc status=none",
    );
    let ran = shell.run("brwsum copy s d").status(1).never_says(WIPE);
    assert!(ran.out.ends_with(".blocks: CHANGED\n"), "{ran:?}");
    shell.ok("rm d/.brwsum/parity/*.blocks; brwsum copy s d; diff -r s d");
}

#[test]
fn what_was_excluded_is_recorded_once_it_is_copied() {
    let shell = with_source("brwsum init s; brwsum copy s d --exclude sub --exclude a; brwsum verify d");
    shell.ok("brwsum copy s d; brwsum verify d");
    assert_eq!(shell.entries("d/.brwsum/manifest"), shell.entries("s/.brwsum/manifest"));
}

#[test]
fn a_later_run_links_to_what_is_there_only_if_it_is_equal() {
    let shell = with_source("brwsum copy s d; ln s/a s/sub/a; ln s/b s/sub/b; echo TWO >d/b");
    shell.run("brwsum copy s d").gives(1, &["d/b: CHANGED"]).says("hard link not kept for 1 ");
    shell.ok("test d/a -ef d/sub/a; cmp s/b d/sub/b");
}

#[test]
fn a_destination_joins_the_manifest_that_it_lies_in() {
    let shell = with_source("mkdir -p all/2024; touch all/old; brwsum init all");
    shell.ok("brwsum copy s all/2024/day; test ! -e all/2024/day/.brwsum; brwsum verify all");
    shell.run("brwsum init s; brwsum copy s all/other; brwsum verify all").status(0).says("are not copied");
    assert!(shell.entries("all/.brwsum/manifest").contains("f 2024/day/sub/c"));
    shell.ok("test ! -e all/other/.brwsum");
}

#[test]
fn a_signed_source_is_copied_with_its_public_key_alone() {
    let shell = with_source("true");
    if shell.has("ssh-keygen") {
        shell.ok("ssh-keygen -q -t ed25519 -N '' -f id; brwsum init s --sign id");
        shell.ok("brwsum copy s d --signer id.pub; brwsum verify d --signer id.pub");
        shell.run("touch s/new; brwsum copy s d --signer id.pub").status(1);
        shell.ok("brwsum copy s d --sign id; brwsum verify d --signer id.pub");
    }
}

#[test]
fn what_is_left_behind_is_named() {
    let shell = with_source("mkfifo s/pipe");
    shell.run("brwsum copy s d").gives(2, &["s/pipe: UNREADABLE"]).says("keep s");
    let ran = shell.run("brwsum init s; brwsum copy s e --exclude pipe --exclude sub/; brwsum verify e");
    ran.gives(0, &[]).says("but the excluded pipe, sub").never_says(WIPE);
    shell.ok("test ! -e e/sub");

    let shell = Shell::unprivileged();
    shell.ok(&format!("{TREE}; chmod 0 s/sub s/b; chmod 555 s"));
    shell.run("brwsum copy s d").gives(2, &["s/sub: UNREADABLE", "s/b: UNREADABLE"]);
    shell.ok("cmp s/a d/a; brwsum verify d; chmod 755 s s/sub d");
}

#[test]
fn places_that_are_no_second_copy_are_refused() {
    let shell = with_source("mkdir d none; ln -s d alias; ln -s s/sub inner");
    for places in ["s s", "s s/new", "s inner/new", "s/sub s", "s d alias", "s new ./new/", "s d d/new"] {
        shell.run(&format!("brwsum copy {places}")).fails(2, "lies in the other");
    }
    shell.run("brwsum copy s unmounted/d").fails(2, "cannot enter its parent");
    shell.run("brwsum copy none d").fails(2, "no file to copy");
    shell.run("brwsum copy -n s d new").gives(0, &[]).says("would copy 3 files").never_says(WIPE);
    shell.run("find d s/sub -mindepth 1; test ! -e new").gives(0, &["s/sub/c"]);
}

#[test]
fn links_in_a_destination_are_no_copies_and_are_not_written_through() {
    let shell = with_source("mkdir d elsewhere; ln s/a d/a; ln -s ../s/b d/b; ln -s ../elsewhere d/sub");
    shell.run("brwsum copy s d").gives(1, &["d/a: CHANGED", "d/b: CHANGED", "d/sub: CHANGED"]);
    shell.ok("rmdir elsewhere");
}

#[test]
fn a_full_destination_does_not_stop_the_others() {
    let shell = with_source("mkdir small; head -c 300000 /dev/urandom >s/large");
    if shell.can_mount() {
        let script =
            "mount -t tmpfs -o size=64k none small; brwsum copy s small/d e || echo $?; ls -A small/d";
        let ran =
            shell.run(&format!("unshare -rm sh -c '{script}'")).says("No space left").says("INCOMPLETE");
        assert!(
            ran.out.starts_with("2\n") && !ran.out.contains("large") && !ran.out.contains(".tmp"),
            "{ran:?}"
        );
        shell.ok("cmp s/large e/large; brwsum verify e");
        let script = "mount -t tmpfs none small; brwsum copy s small/d";
        shell.ok(&format!("unshare -rm sh -c '{script}'")).says("cache could not be passed").never_says(WIPE);
    }
}

#[test]
fn faults_of_devices_and_interruptions_never_pass() {
    let shell = with_source("sleep 0.1");
    if !shell.can_trace() {
        return;
    }
    let copy =
        |fault: &str, to: &str| shell.run(&format!("strace -f -o /dev/null {fault} brwsum copy -j1 s {to}"));
    let garble =
        |file: &str, when: u8| format!("-P \"$PWD/{file}\" -e inject=pread64:poke_exit=@arg2=58:when={when}");
    copy(&garble("s/a", 1), "d").gives(2, &["s/a: UNREADABLE"]).says("a second read gave other bytes");
    shell.ok("test ! -e d/a");
    copy(&garble("e/a", 1), "e").gives(1, &["e/a: CORRUPT"]);
    copy("-e inject=syncfs,fsync:error=EIO:when=1", "f/").status(2);
    shell.ok("mkdir h");
    copy("-e inject=syncfs:error=EIO", "h").status(2).says("Input/output error");
    shell.run("ls -A h | grep -vx 'sub\\|empty' || true").gives(0, &[]);

    copy("-e inject=renameat2:signal=KILL:when=2", "g");
    shell.run("stat -c %a g; ls -A g | grep -c tmp").gives(0, &["1700", "1"]);
    shell.ok("brwsum copy s g; diff -r -x .brwsum s g; test $(stat -c %a g) = $(stat -c %a s)");
}

#[test]
fn what_changes_in_the_source_during_the_run_fails_it() {
    let shell = with_source("sleep 0.1; : >trace");
    if !shell.can_trace() {
        return;
    }
    // The run is stopped as the copy of `a` gets its name.
    let script = format!(
        "strace -f -o trace -P a -e inject=renameat2:signal=STOP brwsum copy s d --read-once &
        {}",
        crate::trace::when_stopped("echo ONE >s/a; touch s/new")
    );
    shell.run(&script).gives(1, &["s/a: CHANGED", "s/new: ADDED"]).says("during the copy");
}

#[test]
fn a_destination_is_read_back_once_and_not_again_for_its_manifest() {
    let script = "mkdir card disk; head -c 1000000 /dev/urandom >card/a; sleep 0.1
        for to in disk/new disk/new/joined; do
            (brwsum copy card $to --no-mmap; grep rchar /proc/$BASHPID/io; :); brwsum verify -q disk/new
        done";
    let ran = Shell::new().ok(script);
    let millions = ran.out.lines().map(|line| line["rchar: ".len()..].parse::<u64>().unwrap() / 1_000_000);
    assert_eq!(Vec::from_iter(millions), [3, 3], "two reads of the source, and one of the copy");
}
