//! The key that `keygen` writes without a FILE.

use crate::shell::Shell;

const ALONE: &str = "env -i HOME=$HOME $(command -v brwsum)";

fn with_default_key() -> Shell {
    let shell = Shell::new();
    shell.ok("mkdir t; echo one >t/a; umask 0; brwsum keygen").says(".config/brwsum/key; back it up");
    shell
}

#[test]
fn it_is_private_and_never_overwritten() {
    let shell = with_default_key();
    shell.ok("stat -c %a .config .config/brwsum .config/brwsum/key").gives(0, &["700", "700", "600"]);
    let key = shell.read(".config/brwsum/key");
    shell.run("brwsum keygen").fails(2, "exists");
    assert_eq!(shell.read(".config/brwsum/key"), key);
    shell.ok("XDG_CONFIG_HOME=$PWD/other brwsum keygen; test -f other/brwsum/key");
    shell.run("XDG_CONFIG_HOME=$PWD/t/a brwsum keygen").fails(2, "cannot make the directory");
}

#[test]
fn every_command_uses_it() {
    let shell = with_default_key();
    for command in [
        "tag t -o m",
        "verify - < <(cat m)",
        "tag t --like m -o n",
        "diff m n",
        "tag t --like m --shard 1/1 -o part",
        "merge part -o merged",
        "retag m",
        "init t",
        "update t",
        "scrub t",
        "repair t",
    ] {
        shell.ok(&format!("{ALONE} {command}"));
    }
    shell.ok("for m in m merged t; do brwsum verify $m --ignore-added -k .config/brwsum/key; done");
    shell.run(&format!("{ALONE} tag t -o .config/brwsum/key --force")).status(2);
    shell.ok(&format!("{ALONE} init ~")).says("lies in the tagged tree");
}

#[test]
fn any_other_secret_comes_first_and_errors_say_what_was_tried() {
    let shell = with_default_key();
    shell.ok("brwsum tag t -o m; brwsum verify m");
    shell
        .run(&format!("{ALONE} verify m"))
        .fails(3, "the default key /")
        .says(".config/brwsum/key was tried");
    shell.run("brwsum verify m -k .config/brwsum/key").status(3).never_says("default key");
    shell.ok("unset BRWSUM_KEY; BRWSUM_PASSPHRASE=words brwsum tag t --kdf blake3 -o p");
    for command in ["verify p", "verify - < <(cat p)", "update p", "tag t --like p", "tag t --kdf argon2id"] {
        shell.run(&format!("{ALONE} {command}")).fails(2, "needs a passphrase");
    }
    shell.run(&format!("rm -r .config; {ALONE} init t")).fails(2, "`brwsum keygen`");
}
