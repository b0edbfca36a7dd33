//! The states that `scrub` keeps without `--state`.

use crate::checking::scrub::{archive, rot};
use crate::shell::Shell;

const STATES: &str = ".local/state/brwsum";

fn never_checked(shell: &Shell, manifest: &str) -> u64 {
    let ran = shell.ok(&format!("brwsum scrub {manifest} --report --json")).never_says("brwsum: warning");
    ran.json()[0]["summary"]["never_checked"].as_u64().unwrap()
}

#[test]
fn each_copy_has_its_own_and_an_update_keeps_it() {
    let shell = archive();
    assert_eq!(never_checked(&shell, "m"), 6);
    assert!(!shell.path(".local").exists());
    shell.ok("brwsum scrub m; mkdir a; echo >a/new; brwsum update m a");
    assert_eq!(never_checked(&shell, "m"), 1);

    shell.ok("brwsum init t; cp -a t copy; brwsum scrub t; brwsum scrub copy --max-bytes 1");
    shell.ok("echo >t/0; brwsum update t");
    assert_eq!(["t", "copy"].map(|copy| never_checked(&shell, copy)), [1, 5]);
    shell.ok(&format!("stat -c %a {STATES}")).gives(0, &["700"]);
}

#[test]
fn copies_that_take_turns_in_one_place_keep_their_own_checks() {
    let shell = archive();
    if shell.can("test $(stat -c %W t) != 0") {
        shell.ok("brwsum init t; brwsum scrub t; mv t first; sleep 0.05; cp -a first t");
        assert_eq!(never_checked(&shell, "t"), 6);
        shell.ok("brwsum scrub t --max-bytes 1; mv t second; mv first t");
        assert_eq!(never_checked(&shell, "t"), 0);
    }
}

#[test]
fn a_directory_that_cannot_be_written_can_be_scrubbed() {
    let shell = Shell::unprivileged();
    shell.ok("mkdir t; echo one >t/a; brwsum init t; chmod -R a-w t; brwsum scrub t; chmod -R u+w t");
    assert_eq!(never_checked(&shell, "t"), 0);
}

#[test]
fn a_repair_clears_what_it_has_mended_and_nothing_else() {
    let shell = archive();
    rot(&shell, "1 2");
    shell.ok("mkdir copy; cp -a good copy/t");
    shell.run("brwsum scrub m").status(1);
    shell.run("brwsum repair m --from copy -n").status(1);
    shell.ok("brwsum repair m t/1 --from copy");
    assert!(shell.run("brwsum scrub m --report").status(1).out.starts_with("t/2: CORRUPT (known"));
    shell.ok("brwsum repair m --from copy");
    assert_eq!(never_checked(&shell, "m"), 0);
}

#[test]
fn states_in_the_home_directory_fail_no_check_of_it() {
    let shell = Shell::new();
    shell.ok("mkdir t; echo one >t/a; brwsum tag . -o m");
    shell.run("brwsum scrub m").fails(2, "the place for states lies in the tree");
    shell.ok("brwsum verify m; brwsum init ~").never_says("warning");
    shell
        .run("brwsum scrub ~; brwsum scrub ~ -q; brwsum verify ~; brwsum update ~; brwsum scrub ~")
        .gives(0, &[]);
    // The pattern is for that one place.
    shell.run(&format!("mkdir -p t/{STATES}; brwsum verify ~ | grep -c ADDED")).gives(1, &["3"]);
}

#[test]
fn only_states_that_are_old_and_many_are_removed() {
    let shell = archive();
    let count = format!("brwsum scrub m; ls {STATES} | wc -l");
    shell
        .ok(&format!("mkdir -p {STATES}; cd {STATES}; touch notes.scrub $(printf '%032d.scrub ' {{1..70}})"));
    shell.ok(&count).gives(0, &["72"]);
    shell.ok(&format!("touch -d '2 years ago' {STATES}/*; {count}")).gives(0, &["66"]);
}
