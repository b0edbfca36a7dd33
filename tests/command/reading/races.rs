//! Files that change while a run is under way.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::process::{Output, Stdio};

use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

use crate::shell::{Ran, Shell, emulator, skip};

/// Stops the command again and again until it has `t/big` mapped, and then lets `meddle` at that file.
fn while_mapped(shell: &Shell, command: &str, meddle: impl Fn(&File)) -> Output {
    // On a busy machine, a whole run may pass between two stops.
    (0..20).find_map(|_| try_while_mapped(shell, command, &meddle)).expect("the file is never mapped")
}

#[allow(clippy::zombie_processes, reason = "`waitpid` reaps a run that has ended")]
fn try_while_mapped(shell: &Shell, command: &str, meddle: impl Fn(&File)) -> Option<Output> {
    let mut shell_command = shell.command("sh");
    shell_command
        .args(["-c", &format!("exec brwsum {command}")])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let child = shell_command.spawn().unwrap();
    let pid = Pid::from_child(&child);
    loop {
        kill_process(pid, Signal::STOP).unwrap();
        let (_, state) = waitpid(Some(pid), WaitOptions::UNTRACED).unwrap().unwrap();
        if !state.stopped() {
            return None;
        }
        let mapped = fs::read_to_string(format!("/proc/{}/maps", child.id())).unwrap().contains("/t/big");
        if mapped {
            meddle(&File::options().write(true).open(shell.path("t/big")).unwrap());
        }
        kill_process(pid, Signal::CONT).unwrap();
        if mapped {
            break;
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    Some(child.wait_with_output().unwrap())
}

#[test]
fn a_mapped_file_that_shrinks_grows_or_is_rewritten_is_unreadable_and_the_others_finish() {
    const SIZE: usize = 16 << 20;
    let rewrite_and_hide = |file: &File| {
        let modified = file.metadata().unwrap().modified().unwrap();
        file.write_all_at(b"x", 0).and_then(|()| file.set_modified(modified)).unwrap();
    };
    let meddlers: [&dyn Fn(&File); 3] = [
        &|file| file.set_len(1).unwrap(),
        &|file| file.write_all_at(b"x", SIZE as u64).unwrap(),
        &rewrite_and_hide,
    ];
    let shell = Shell::new();
    shell.ok("mkdir t; echo a >t/a; echo z >t/z");
    shell.write("t/big", vec![7; SIZE]);
    // The slower the run, the easier it is to catch in the act. An emulator is slow enough.
    let slow = if emulator().is_some() { "--kernel portable" } else { "-a 1-auth256 --kernel portable" };
    shell.ok(&format!("brwsum tag t {slow} -o m"));
    for meddle in meddlers {
        shell.write("t/big", vec![7; SIZE]);
        let output = while_mapped(&shell, "verify m -v -j 2 --kernel portable", meddle);
        assert_eq!(String::from_utf8_lossy(&output.stdout), "t: OK\nt/a: OK\nt/big: UNREADABLE\nt/z: OK\n");
        assert_eq!(output.status.code(), Some(2));

        shell.write("t/big", vec![7; SIZE]);
        let output = while_mapped(&shell, &format!("tag t -j 2 {slow}"), meddle);
        assert!(
            String::from_utf8_lossy(&output.stderr)
                .contains("t/big: UNREADABLE: it changed while it was read")
        );
        assert_eq!(output.status.code(), Some(2));
        shell.write("n", output.stdout);
        assert_eq!(shell.entries("n"), "d t, f t/a, u t/big, f t/z");
    }
}

#[test]
fn where_mapping_fails_the_file_is_read() {
    let shell = Shell::new();
    shell.ok("seq 999999 >big; brwsum tag big -o m");
    let trace = "strace -f -o trace -P big -e inject=mmap:error=ENODEV";
    if shell.can_trace() {
        shell.ok(&format!("{trace} brwsum verify m -j 2; grep -q INJECTED trace"));
        assert!(
            !shell.ok(&format!("{trace} brwsum verify m -j 2 --no-mmap; cat trace")).out.contains("mmap(")
        );
    }
}

#[test]
fn a_swap_between_listing_and_opening_is_seen() {
    for swap in ["mkfifo t/b", "mkdir t/b", "ln -s ../old t/b"] {
        let shell = Shell::new();
        shell.ok("mkdir t; mkfifo t/a; echo b >t/b; : >t/a & brwsum tag t t/a -o m");
        // One thread lists `t`, and then waits at the pipe `t/a` until the swap is made.
        let at_the_pipe =
            |command: &str| shell.run(&format!("(exec 3>t/a; mv t/b old; {swap}) & brwsum {command} -j 1"));
        at_the_pipe("verify m").gives(1, &["t/b: CHANGED"]);
        shell.ok("rm -r t/b; mv old t/b");
        at_the_pipe("tag t t/a -o n").status(2).says("t/b: UNREADABLE: it was replaced");
    }
}

/// Stops the command just after its first of `calls` on `t/a`, runs `meddle`, and lets it go on.
fn stopped_after(calls: &str, command: &str, meddle: &str) -> Option<Ran> {
    let shell = Shell::tagged("--metadata mtime");
    let trace = format!("strace -o trace -P a -P $PWD/t/a -e inject={calls}:signal=STOP:when=1");
    if emulator().is_some() {
        skip("an emulator makes other system calls");
        return None;
    }
    let script = format!(": >trace; {trace} brwsum {command} -j 1 & {}", crate::trace::when_stopped(meddle));
    shell.can_trace().then(|| shell.run(&script))
}

#[test]
fn a_swap_between_looking_and_opening_is_changed() {
    for swap in ["mkfifo t/a", "mkdir t/a", "ln -s ../old t/a"] {
        let ran = stopped_after(
            "?newfstatat,?fstatat64",
            "update m -n --accept changed",
            &format!("mv t/a old; {swap}"),
        );
        ran.map(|ran| ran.gives(0, &["t/a: CHANGED (accepted)"]));
    }
}

#[test]
fn a_small_file_that_is_rewritten_once_it_is_open_is_unreadable_and_not_corrupt() {
    for (command, lines) in [("verify m", &["t/a: UNREADABLE"][..]), ("tag t -o n", &[])] {
        let ran = stopped_after("fstat", command, "echo ONE >t/a");
        ran.map(|ran| ran.gives(2, lines).says("it changed while it was read"));
    }
}
