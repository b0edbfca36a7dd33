//! `.brwsum/history`.

use crate::shell::Shell;

const LIST: &str = "ls -A t/.brwsum/history";

/// With the directory `t` at serial `last`, and the text of each of its manifests in `m1`, `m2` and so on.
fn at_serial(last: u32) -> Shell {
    let shell = Shell::tagged("");
    shell.ok(&format!(
        "brwsum init t; cp t/.brwsum/manifest m1
        for n in $(seq 2 {last}); do echo $n >t/$n; brwsum update t; cp t/.brwsum/manifest m$n; done"
    ));
    shell
}

#[test]
fn the_three_manifests_before_the_current_one_stay() {
    let shell = at_serial(5);
    shell.run(LIST).gives(0, &["2", "3", "4"]);
    shell.ok("for n in 2 3 4; do cmp m$n t/.brwsum/history/$n; done; brwsum verify t");
    shell.run("cd /; brwsum verify $HOME/t/.brwsum/history/4").gives(1, &["5: ADDED"]).never_says("update");
    shell.ok("brwsum update t; brwsum update t -n --serial 9");
    shell.run(LIST).gives(0, &["2", "3", "4"]);
    shell.ok("touch t/.brwsum/history/notes; ln -s t/.brwsum/manifest link");
    shell.ok("brwsum update t a --serial 10 -C t; rm t/.brwsum/history/notes; brwsum retag link -C t");
    shell.run(LIST).gives(0, &["10", "4", "5"]);
}

#[test]
fn nothing_else_replaces_the_manifest_or_one_in_the_history() {
    let shell = at_serial(2);
    shell.ok("ln -s t/.brwsum/history/1 link; ln -s t/.brwsum alias");
    for command in ["update t/.brwsum/history/1", "retag t/.brwsum/history/1", "update link -C t"] {
        shell.run(&format!("brwsum {command}")).fails(2, "in the history is never changed");
    }
    for file in ["t/.brwsum/manifest", "t/.brwsum/history/1", "alias/manifest", "link"] {
        for command in ["tag t/a", "retag m"] {
            shell.run(&format!("brwsum {command} -o {file} --force")).fails(2, "a directory's own manifest");
        }
    }
    shell.ok("cmp m1 t/.brwsum/history/1; cmp m2 t/.brwsum/manifest");
}

#[test]
fn a_link_or_a_file_in_the_place_of_the_history_stops_a_change() {
    let shell = at_serial(1);
    shell.ok("mkdir elsewhere; ln -s ../../elsewhere t/.brwsum/history");
    shell.run("brwsum update t --serial 5").fails(2, "it is a link");
    shell.ok("rmdir elsewhere; rm t/.brwsum/history; echo mine >t/.brwsum/history");
    shell.run("brwsum update t --serial 5").fails(2, "not a directory");
    shell.ok("cmp m1 t/.brwsum/manifest; grep mine t/.brwsum/history");
}

#[test]
fn a_lost_manifest_comes_back_from_the_history_and_init_does_not_start_over_it() {
    let shell = at_serial(3);
    shell.run("rm t/.brwsum/{manifest,spare}; brwsum init t").fails(2, "earlier ones are here");
    shell.ok("cp t/.brwsum/history/2 t/.brwsum/manifest; brwsum update t --serial 4; brwsum verify t --min-serial 4");
    shell.run(LIST).gives(0, &["1", "2"]);
}

#[test]
fn a_new_secret_empties_the_history() {
    let shell = at_serial(3);
    shell.ok("brwsum keygen new; echo more >>t/2");
    shell.run("brwsum retag t --new-key-file new").status(1).never_says("history");
    shell.run(LIST).gives(0, &["1", "2"]);
    shell.run("echo 2 >t/2; brwsum retag t --new-key-file new").status(0).says("the history is emptied");
    shell.run(LIST).gives(0, &[]);
    shell.ok("brwsum verify t -k new --min-serial 4");
}

#[test]
fn a_kill_at_any_step_loses_no_manifest() {
    let shell = at_serial(4);
    if !shell.can_trace() {
        return;
    }
    shell.ok("echo 5 >t/5; mv t start");
    for call in ["fsync", "renameat,renameat2", "unlink,unlinkat"] {
        let was_killed = |turn: &u32| {
            let ran = shell.ok(&format!(
                "rm -rf t; cp -a start t
                strace -f -o /dev/null -e inject={call}:signal=KILL:when={turn} brwsum update t || echo killed
                if cmp -s m4 t/.brwsum/manifest; then kept='1 2 3'; else kept='2 3 4'; fi
                for n in $kept; do cmp m$n t/.brwsum/history/$n; done
                brwsum update t; brwsum verify t --min-serial 5; brwsum update t --serial 6
                test \"$({LIST} | xargs)\" = '3 4 5'"
            ));
            ran.out.contains("killed")
        };
        assert!((1..20).take_while(was_killed).count() >= 2, "{call}");
    }
}
