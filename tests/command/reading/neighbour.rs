//! A run reads no more than it must, and leaves no trace on what it reads.

use crate::shell::Shell;
use crate::trace::{self, Trace, noise, settle};

#[test]
fn hard_links_are_read_once_and_each_gets_its_own_verdict() {
    let shell = Shell::new();
    if !trace::works(&shell) {
        return;
    }
    for size in [5000, 4 << 20] {
        shell.write("file", noise(size));
        shell.ok("rm -rf t copy m; for n in {0..9}; do mkdir -p t/$n; ln file t/$n; done; cp -r t copy");
        settle(&shell, "file");
        let strace =
            trace::command("file") + &(0..10).map(|n| format!(" -P \"$PWD/t/{n}/file\"")).collect::<String>();
        for command in [
            "tag -C t . --metadata none --salt $SALT -o m",
            "verify m -C t -j 4",
            "update m -C t --accept all",
        ] {
            shell.ok(&format!("{strace} brwsum {command}"));
            assert_eq!(Trace::load(&shell).passes(size), 1, "{command}");
        }
        shell.ok("brwsum tag -C copy . --metadata none --salt $SALT | cmp - m");
        let summary = &shell.ok("brwsum verify m -C t --json").json()[0]["summary"];
        assert_eq!((&summary["files_read"], &summary["bytes_read"]), (&10.into(), &size.into()));

        // One name leaves the others, which then change.
        shell.ok("cp --remove-destination file t/3/file; printf XY | dd of=file conv=notrunc status=none");
        let ran = shell.run("brwsum verify m -C t").status(1);
        assert!(ran.out.matches("CHANGED").count() == 9 && !ran.out.contains("3/file"), "{ran:#?}");
    }
}

#[test]
fn atimes_stay_as_they_were() {
    let shell = Shell::on_disk();
    shell.write("large", noise(3 << 20));
    shell.ok("mkdir -p t/sub; echo a >t/sub/a; mv large t");
    let (age, atimes) = ("touch -a -d @1000 t t/sub t/sub/a t/large", "stat -c %X t t/sub t/sub/a t/large");
    if !shell.can(&format!("{age}; cat t/sub/a; test $(stat -c %X t/sub/a) != 1000")) {
        return;
    }
    for command in ["tag t -o m", "verify m", "verify m --no-cache", "update m --accept all"] {
        shell.ok(&format!("{age}; brwsum {command}; {atimes}")).gives(0, &["1000"; 4]);
    }
}

#[test]
fn the_files_of_others_are_read_though_their_atimes_cannot_be_kept() {
    let shell = Shell::unprivileged();
    shell.ok("brwsum tag /etc/passwd /etc/group -o m; brwsum verify m").says("2 files: OK");
}

#[test]
fn a_rate_limit_changes_no_result_and_makes_every_thread_wait() {
    let shell = Shell::tagged("");
    shell.write("t/large", noise(3 << 20));
    shell.ok("cmp <(brwsum tag t - --metadata none --salt $SALT <t/large) <(brwsum tag t - --metadata none --salt $SALT --limit-rate 1.5G <t/large)");
    // At this rate, each would take an hour.
    for input in ["t -j 4", "- <t/large"] {
        shell.run(&format!("timeout 1 brwsum tag --limit-rate 1K {input}")).status(124);
    }
    for bad in ["0", "-5", "fast", "99999999999T"] {
        shell.run(&format!("brwsum verify m --limit-rate={bad}")).status(2).says("bytes a second");
    }
}

/// After some small files, the next is read before its state is known.
#[test]
fn a_file_that_changes_during_the_only_look_at_it_is_read_again() {
    let shell = Shell::on_disk();
    if !trace::works(&shell) {
        return;
    }
    shell.ok("mkdir t; for n in {10..39}; do echo old-$n >t/$n; done; mkfifo t/pipe; : >trace");
    settle(&shell, "t/39");
    shell.ok(&format!(
        r#"strace -o trace -P "$PWD/t/30" -e trace=pread64,fstat -e inject=pread64:signal=STOP:when=1 \
            brwsum tag t -j 1 -o m &
        {}; brwsum verify m"#,
        trace::when_stopped("echo new-30 >t/30; sleep 0.1")
    ));
    assert!(shell.read("trace").starts_with("pread64"), "{}", shell.read("trace"));
}
