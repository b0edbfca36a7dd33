//! The `serial` line, `--serial` and `--min-serial`.

use crate::shell::Shell;

fn serial_of(shell: &Shell, manifest: &str) -> Option<u64> {
    shell.ok(&format!("brwsum show {manifest} --json")).json()[0]["serial"].as_u64()
}

#[test]
fn it_starts_at_one_and_rises_with_each_change() {
    let shell = Shell::tagged("");
    shell.ok("brwsum init t").says("(serial 1)");
    shell.ok("brwsum update t").says("stays as it is (serial 1)");
    shell.ok("touch t/new; brwsum update t -n").says("(serial 1)");
    shell.ok("brwsum update t").says("(serial 2)");
    shell.ok("brwsum retag t").says("(serial 3)");
    assert_eq!(shell.ok("brwsum verify t --json").json()[0]["summary"]["serial"], 3);
    shell.ok("brwsum tag t -o plain; touch t/newer; brwsum update plain");
    assert_eq!([serial_of(&shell, "t"), serial_of(&shell, "plain")], [Some(3), None]);
}

#[test]
fn a_lower_serial_or_none_is_status_3() {
    let shell = Shell::tagged("--serial 7");
    shell.ok("brwsum tag t -o none");
    for command in ["verify", "scrub --state s", "repair", "update", "retag"] {
        shell.run(&format!("brwsum {command} m --min-serial 8")).fails(3, "the serial 7, and at least 8");
        shell.run(&format!("brwsum {command} none --min-serial 1")).fails(3, "no serial");
        shell.ok(&format!("brwsum {command} m --min-serial 7"));
    }
    shell.run("sed 's/^serial 8/serial 9/' m | brwsum verify -").fails(3, "the seal is broken");
    for bad in ["0", "08", "18446744073709551616"] {
        shell
            .run(&format!("sed 's/^serial 8/serial {bad}/' m | brwsum verify -"))
            .fails(3, "bad `serial` line");
    }
}

#[test]
fn only_a_new_secret_sets_it_back() {
    let shell = Shell::tagged("--metadata none");
    shell.ok("brwsum update m --serial 5; grep -x 'brwsum 3' m; brwsum verify m --min-serial 5");
    for command in ["update m --serial 5", "update m --serial 4", "retag m --serial 5"] {
        shell.run(&format!("brwsum {command}")).fails(2, "must rise");
    }
    shell.ok("brwsum update m --serial 18446744073709551615");
    shell.run("touch t/new; brwsum update m").fails(2, "no higher one");
    shell.ok("rm t/new; brwsum keygen new; brwsum retag m --new-key-file new --serial 2");
    assert_eq!(serial_of(&shell, "m"), Some(2));
}

#[test]
fn parts_must_agree_on_it_and_a_like_manifest_does_not_take_it() {
    let shell = Shell::tagged("--serial 7");
    shell.ok("brwsum tag t --like m -o like; brwsum diff m like");
    assert_eq!(serial_of(&shell, "like"), None);
    shell.ok("for k in 1 2; do brwsum tag t --like m --serial 7 --shard $k/2 -o p$k; done");
    shell.ok("brwsum merge p1 p2 | cmp - m").says("(serial 7)");
    shell.ok("brwsum tag t --like m --serial 8 --shard 2/2 -o other");
    shell.run("brwsum merge p1 other").fails(3, "`serial` lines differ");
}
