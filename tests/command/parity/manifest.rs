//! The manifest survives: its spare, and how `repair` mends it.

use crate::shell::Shell;

/// `flip FILE OFFSET` flips the lowest bit of a byte, and `zero FILE OFFSET LENGTH` clears some.
const TOOLS: &str = r#"M=t/.brwsum/manifest S=t/.brwsum/spare
    flip() { printf "\\$(printf %o $(( $(od -An -tu1 -j$2 -N1 $1) ^ 1 )))" | dd of=$1 bs=1 seek=$2 conv=notrunc status=none; }
    zero() { head -c $3 /dev/zero | dd of=$1 oflag=seek_bytes seek=$2 conv=notrunc status=none; }
    at() { echo $(( $(grep -abom1 "^$2" $1 | cut -d: -f1) + $3 )); }
"#;
const REPAIRED: &str = ".brwsum/manifest: REPAIRED from spare";
const CAN_HELP: &str = "`brwsum repair` can restore it";

fn with_tools(script: &str) -> String {
    format!("{TOOLS} {script}")
}

/// The directory `t` at serial 2, with that manifest in `good`, a copy in `same`, and one at serial 1 in `old`.
fn updated() -> Shell {
    let shell = Shell::tagged("");
    shell.ok("brwsum init t; cp -a t old; echo new >t/new; brwsum update t; cp -a t same; cp t/.brwsum/manifest good");
    shell
}

#[test]
fn any_damage_to_the_manifest_is_undone_from_the_spare() {
    let shell = updated();
    shell.ok("for n in $(seq 1500); do echo $n >t/file-with-a-long-name-$n; done; brwsum update t");
    shell.ok("chmod 640 t/.brwsum/manifest t/.brwsum/spare; cp t/.brwsum/manifest good");
    let lines = [
        "brwsum 0",
        "brwsum 7",
        "kdf 5",
        "salt 9",
        "key-check 12",
        "serial 7",
        "f 9",
        "seal -1",
        "seal 1",
        "seal 20",
    ];
    let flips = lines.map(|place| format!("flip $M $(at $M {place})"));
    let others = [
        "sed -i '/^salt/y/0123456789/1234567890/' $M",
        "zero $M 0 65536",
        "zero $M 100 65536",
        "zero $M $(( $(stat -c%s $M) - 65536 )) 65536",
        "truncate -s 5000 $M",
        ": >$M",
        "rm $M",
    ];
    for damage in flips.iter().map(String::as_str).chain(others) {
        shell.ok(&with_tools(&format!("rm -rf t/.brwsum/replaced bad; {damage}; [ ! -e $M ] || cp $M bad")));
        shell.run("brwsum verify t").fails(3, CAN_HELP);
        shell.run("brwsum repair t t/a").gives(0, &[REPAIRED]);
        shell.ok(&with_tools(
            "cmp good $M; [ $(stat -c%a $M) = 640 ]; [ ! -e bad ] || cmp bad t/.brwsum/replaced/manifest",
        ));
    }
}

#[test]
fn a_manifest_that_is_gone_is_not_started_over() {
    let shell = updated();
    shell.ok("rm -r t/.brwsum/manifest t/.brwsum/history t/a");
    shell.run("brwsum init t").fails(2, CAN_HELP);
    shell.run("brwsum update t").fails(3, CAN_HELP).never_says("init");
    let would = [".brwsum/manifest: MISSING (would be repaired from spare)", "a: MISSING"];
    shell.run("brwsum repair -n t").gives(1, &would);
    shell.ok("[ ! -e t/.brwsum/manifest ]");
    let lines = shell.run("brwsum repair t --json --restore missing --from same").status(0).json();
    assert_eq!((&lines[0]["path"], &lines[0]["from"][0]), (&".brwsum/manifest".into(), &"spare".into()));
    shell.ok("brwsum verify t");
}

#[test]
fn a_manifest_that_cannot_be_read_is_repaired() {
    let shell = updated();
    if shell.can_trace() {
        let failing = "strace -fo /dev/null -P $PWD/t/.brwsum/manifest -e inject=read,pread64:error=EIO";
        shell.run(&format!("{failing} brwsum repair t")).gives(0, &[REPAIRED]);
        shell.ok("cmp good t/.brwsum/manifest");
    }
}

#[test]
fn a_copy_gives_only_the_same_manifest_unless_its_seal_is_expected() {
    let shell = updated();
    for damage in [
        "flip $M $(at $M serial 7)",
        "zero $M 0 200",
        "truncate -s 300 $M",
        "rm $M; cp good $S; zero $S 0 200",
    ] {
        shell.ok(&with_tools(&format!("rm $S; {damage}")));
        shell.run("brwsum repair t --from old").fails(3, "may be older").says("--expect-seal");
        let ran = shell.run("brwsum repair t --from old --from same");
        ran.gives(0, &[".brwsum/manifest: REPAIRED from same", ".brwsum/spare: REPAIRED from the manifest"]);
        shell.ok(&with_tools("cmp good $M; cmp good $S"));
    }
    shell.ok(&with_tools("rm $M $S"));
    shell.run("brwsum repair t --from same").fails(3, "may be older");
    shell.ok("brwsum repair t --from old --from same --expect-seal $(tail -n1 good | cut -c6-); cmp good t/.brwsum/manifest");
}

#[test]
fn a_stale_spare_is_refused_and_a_later_one_is_taken() {
    let shell = updated();
    for damage in ["rm $M", "cp good $M; rm -r t/.brwsum/history; zero $M 0 200"] {
        shell.ok(&with_tools(&format!("cp old/.brwsum/spare $S; {damage}")));
        shell.run("brwsum repair t").fails(3, "may be older");
    }
    shell.ok(&with_tools("cp good $S; cp old/.brwsum/manifest $M; flip $M $(at $M f 9)"));
    shell.run("brwsum repair t").gives(0, &[REPAIRED]);
}

#[test]
fn a_wrong_key_stays_one() {
    let shell = updated();
    shell.ok("brwsum keygen other; brwsum retag t --new-key-file other; cp -a t before");
    shell.run("brwsum repair t --from same").fails(3, "wrong key");
    shell.ok("diff -r t before; cp good t/.brwsum/spare");
    shell.run("brwsum repair t").fails(3, "wrong key");
    shell.ok("cmp before/.brwsum/manifest t/.brwsum/manifest; cp before/.brwsum/spare t/.brwsum; rm t/.brwsum/manifest");
    shell.run("brwsum repair t").fails(3, "wrong key");
    shell.run("brwsum repair t -k other").gives(0, &[REPAIRED]);
}

#[test]
fn two_damaged_copies_are_spliced() {
    let shell = updated();
    for damage in ["zero $M 0 100; truncate -s 300 $S", "flip $S 60; flip $M 300"] {
        let lines =
            [".brwsum/manifest: REPAIRED from itself and spare", ".brwsum/spare: REPAIRED from the manifest"];
        shell.run(&with_tools(&format!("{damage}; brwsum repair t"))).gives(0, &lines);
        shell.ok(&with_tools("cmp good $M; cmp good $S"));
    }
    shell.ok(&with_tools("flip $S 300; flip $M 300"));
    shell.run("brwsum verify t").fails(3, "--salvage").never_says(CAN_HELP);
}

#[test]
fn scrub_reports_the_spare_and_repair_renews_it() {
    let shell = updated();
    for (damage, verdict) in
        [("rm $S", "MISSING"), ("flip $S 300", "CORRUPT"), ("cp old/.brwsum/spare $S", "CHANGED")]
    {
        shell.ok(&with_tools(&format!("brwsum scrub t; {damage}; brwsum verify t")));
        shell.run("brwsum scrub t").gives(1, &[&format!(".brwsum/spare: {verdict}")]);
        shell.run("brwsum repair t").gives(0, &[".brwsum/spare: REPAIRED from the manifest"]);
    }
}

#[test]
fn a_protected_manifest_has_a_spare_until_its_parity_is_removed() {
    let shell = Shell::tagged("");
    shell.ok("chmod 604 m; brwsum protect m; cmp m m.parity/spare; [ $(stat -c%a m.parity/spare) = 604 ]");
    shell.ok("echo new >t/new; brwsum update m; cp m good; rm m t/new");
    shell.run("brwsum verify m").fails(3, CAN_HELP);
    shell.run("brwsum repair m -n --restore missing").status(1).never_says("no copy");
    shell
        .run("brwsum repair m --restore missing")
        .gives(0, &["m: REPAIRED from spare", "t/new: REPAIRED from parity"]);
    shell.ok("cmp m good; brwsum tag t -o m --force; cmp m m.parity/spare; brwsum protect m --remove; [ ! -e m.parity ]");
    shell.ok("mkdir disk; cp -a m t disk; sed -i 1,3d m");
    shell.run("brwsum repair m --from disk").gives(0, &["m: REPAIRED from disk"]);
}

#[test]
fn the_spare_tells_which_secret_a_lost_header_needs() {
    let shell = Shell::tagged("");
    let script =
        "unset BRWSUM_KEY BRWSUM_KEY_FILE; BRWSUM_PASSPHRASE=words brwsum init t --kdf blake3; brwsum keygen";
    shell.ok(&format!("{script}; cp -a t same; : >t/.brwsum/manifest"));
    for command in ["brwsum repair t", "rm t/.brwsum/spare; brwsum repair t --from same"] {
        shell.run(&format!("unset BRWSUM_KEY BRWSUM_KEY_FILE; {command}")).fails(2, "needs a passphrase");
    }
}

#[test]
fn a_kill_at_any_rename_leaves_no_spare_that_is_older_than_the_manifest() {
    let shell = updated();
    for when in (1..=3).filter(|_| shell.can_trace()) {
        shell.ok(&with_tools(&format!(
            "rm -r t; cp -a same t; echo more >t/more
            strace -fo /dev/null -e inject=rename,renameat,renameat2:signal=KILL:when={when} brwsum update t && exit 9
            before=$(grep ^serial $M); rm $M; brwsum repair t t/a; [[ ! $(grep ^serial $M) < $before ]]"
        )));
    }
}
