//! One line for a whole directory, on a terminal.

use crate::interface::terminal::Terminal;
use crate::shell::Shell;

/// `t/d` has five files, two of them in `t/d/sub`.
fn tree() -> Shell {
    let shell = Shell::new();
    shell.ok("mkdir -p t/d/sub; for f in t/{keep,d-x} t/d/{1,2,3,sub/4,sub/5}; do echo $f >$f; touch -d @1000.5 $f; done
        cp -a t good; brwsum init t");
    shell
}

#[track_caller]
fn shows(shell: &Shell, command: &str, lines: &[&str]) {
    let script = format!("brwsum {command} --color never 2>/dev/null");
    assert_eq!(Terminal::start(shell, &script).finish().1.lines().collect::<Vec<_>>(), lines);
}

#[test]
fn a_renamed_directory_is_one_line_but_not_in_a_pipe_or_in_json() {
    let shell = tree();
    shell.ok("mv t/d 't/e to f'");
    for command in ["verify t", "scrub t", "repair t"] {
        shows(&shell, command, &["d: MOVED to e to f, with 6 entries in it"]);
    }
    assert_eq!(shell.run("brwsum verify t").out.lines().count(), 9);
    assert_eq!(Terminal::start(&shell, "brwsum verify t --json -q").finish().1.lines().count(), 10);
    shows(&shell, "update t", &["d: MOVED to e to f (accepted), with 6 entries in it"]);
}

#[test]
fn an_empty_directory_moves_along() {
    let shell = tree();
    shell.ok("mkdir -p t/d/empty/too; brwsum update t; mv t/d t/e");
    for command in ["verify t", "repair t --restore missing"] {
        shows(&shell, command, &["d: MOVED to e, with 8 entries in it"]);
    }
    shell.run("brwsum verify t").says("brwsum update t");
}

#[test]
fn a_directory_that_went_or_appeared_is_one_line() {
    let shell = tree();
    shell.ok("brwsum tag -C t . --exclude .brwsum -o old; rm -r t/d t/d-x; mkdir -p t/new/deep; touch t/new/{a,deep/b}
        brwsum tag -C t . --like old -o new");
    let lines = ["d: MISSING, with 6 entries in it", "d-x: MISSING", "new: ADDED, with 3 entries in it"];
    shows(&shell, "verify t", &lines);
    shows(&shell, "diff old new", &lines);
    let repaired = ["d: REPAIRED from good, with 6 entries in it", "d-x: REPAIRED from good", lines[2]];
    shows(&shell, "repair t --from good --restore missing", &repaired);
}

#[test]
fn a_finding_that_differs_from_the_rest_keeps_its_line() {
    let shell = tree();
    shell.ok("mv t/d t/e; rm t/e/sub/4; echo new >t/e/new; echo T/d/1 >t/e/1; touch -d @1000.5 t/e/1");
    let lines =
        ["d/1: CORRUPT at e/1", "d: MOVED to e, with 4 entries in it", "d/sub/4: MISSING", "e/new: ADDED"];
    shows(&shell, "verify t", &lines);

    let shell = tree();
    shell.ok("mv t/d/sub t; rm -r t/d");
    shows(
        &shell,
        "verify t",
        &["d: MISSING, with 3 entries in it", "d/sub: MOVED to sub, with 2 entries in it"],
    );
    shell.ok("rm -r t/sub good/d/2");
    let screen =
        Terminal::start(&shell, "brwsum repair t --from good --restore missing --color never").finish().1;
    assert!(screen.contains("with 5 entries in it\r\nd/2: MISSING (not repaired"), "{screen}");
}

#[test]
fn tag_says_first_that_a_terminal_saves_nothing() {
    let shell = tree();
    let warns = |script| {
        Terminal::start(&shell, script).finish().1.lines().next().unwrap().contains("`brwsum init good`")
    };
    let scripts = ["brwsum tag good", "brwsum tag good >m", "brwsum tag good -o n", "brwsum tag good/keep"];
    assert_eq!(scripts.map(warns), [true, false, false, false]);
}
