//! The manifests, the keys and the `.brwsum` directories in tests/vectors must open, and be written alike, for good.

use brwsum::hash::Kernel;

use crate::processor::levels;
use crate::shell::{Shell, skip};

const PASSPHRASE: &str = "unset BRWSUM_KEY; export BRWSUM_PASSPHRASE='correct horse battery staplé'";
const KEY_FILE: &str = "unset BRWSUM_KEY; export BRWSUM_KEY_FILE=$PROJECT/tests/vectors/sample.key";

#[test]
fn each_manifest_is_written_byte_for_byte_and_verifies_on_every_kernel() {
    let shell = Shell::new();
    shell.ok("bash $PROJECT/tests/vectors/make-sample");
    for (kernel, present) in [(Kernel::Auto, true)].into_iter().chain(levels()) {
        if !present {
            skip(&format!("this processor lacks the {kernel} kernel"));
            continue;
        }
        for (name, secret, arguments) in [
            ("key", KEY_FILE, "sample"),
            ("named", KEY_FILE, "sample/link sample/empty sample/a"),
            ("metadata", KEY_FILE, "sample --metadata mtime,mode --exclude '*.txt' --exclude hollow"),
            ("clhash", KEY_FILE, "sample -a clhash"),
            ("auth256", KEY_FILE, "sample -a 256-auth256"),
            ("argon2id", PASSPHRASE, "sample -a 4-hash1271"),
            ("blake3", PASSPHRASE, "sample -a blake3 --kdf blake3 --label 'release 1.0'"),
        ] {
            let manifest = format!("$PROJECT/tests/vectors/{name}.brwsum");
            shell.ok(&format!(
                "{secret}; brwsum tag {arguments} --metadata none --salt $SALT --kernel {kernel} | cmp - {manifest}"
            ));
            shell
                .run(&format!("{secret}; brwsum verify {manifest} --kernel {kernel}"))
                .gives(0, &[])
                .says(": OK");
        }
    }
}

#[test]
fn the_manifests_of_formats_2_and_3_are_written_byte_for_byte() {
    let shell = Shell::on_disk();
    let check = |name: &str, flags: &str| {
        let manifest = format!("$PROJECT/tests/vectors/{name}.brwsum");
        shell.ok(&format!(
            "brwsum tag sample {flags} --salt $SALT | cmp - {manifest}; brwsum verify {manifest}"
        ));
    };
    shell.ok("bash $PROJECT/tests/vectors/make-sample");
    check("links", "--metadata none,links,device");
    check("default", "");
    // The second condition leaves out systems that label every file.
    if shell.can("bash $PROJECT/tests/vectors/add-attributes; test -z \"$(getfattr -m - sample/hollow)\"") {
        check("attributes", "--like $PROJECT/tests/vectors/attributes.brwsum");
        check("bound-attributes", "--metadata all");
        // An update keeps the format, and with it the meaning of these tags.
        shell.run("cp $PROJECT/tests/vectors/attributes.brwsum m; chmod u+w m; touch sample/new; brwsum update m >&2; brwsum verify m; head -1 m").gives(0, &["brwsum 2"]);
        shell.run("brwsum update m --serial 1").fails(2, "a serial would need format 3");
        shell.ok("brwsum retag m --serial 1; brwsum verify m --min-serial 1");
    }
}

#[test]
fn the_parts_are_written_byte_for_byte_and_merge_into_a_manifest_of_format_1() {
    Shell::new().ok("vectors=$PROJECT/tests/vectors; bash $vectors/make-sample
        for k in 1 2; do brwsum tag sample --metadata none --salt $SALT --shard $k/2 | cmp - $vectors/key-$k-of-2.part; done
        brwsum merge $vectors/key-[12]-of-2.part | cmp - $vectors/key.brwsum");
}

#[test]
fn a_released_manifest_sees_a_change_and_can_be_updated() {
    let shell = Shell::new();
    shell.ok("bash $PROJECT/tests/vectors/make-sample; cp $PROJECT/tests/vectors/key.brwsum m; echo jello >sample/a/b");
    shell.run("brwsum verify m").gives(1, &["sample/a/b: CHANGED"]);
    shell.ok("brwsum update m --accept changed; brwsum tag sample --metadata none --salt $SALT | cmp - m");
}

#[test]
fn a_released_signed_manifest_sees_a_change_and_can_be_updated() {
    let shell = Shell::new();
    shell.ok("vectors=$PROJECT/tests/vectors; bash $vectors/make-sample; echo jello >sample/a/b
        install -m 600 $vectors/{signed.brwsum,sample.ssh,sample.ssh.pub} .");
    let verify = || shell.run("brwsum verify signed.brwsum --signer sample.ssh.pub");
    verify().gives(1, &["sample/a/b: CHANGED"]);
    shell.ok("brwsum update signed.brwsum --accept changed --sign sample.ssh");
    verify().gives(0, &[]).says("serial 2");
}

#[test]
fn a_released_dot_brwsum_verifies_repairs_and_can_be_updated() {
    for (name, to_read, to_write) in [
        ("sealed", "-k sample.key", "-k sample.key"),
        ("signed", "--signer sample.ssh.pub", "--sign sample.ssh"),
    ] {
        let shell = Shell::new();
        shell.ok(&format!(
            "vectors=$PROJECT/tests/vectors; bash $vectors/make-album; install -m 600 $vectors/sample.* .
            cp -r --no-preserve=mode $vectors/album-{name} album/.brwsum; cp -r album good"
        ));
        let run = |command: &str| shell.run(&format!("unset BRWSUM_KEY; brwsum {command} {to_read}"));
        let rot = |file: &str| {
            shell.ok(&format!("touch -r {file} time; printf rot 1<>{file}; touch -r time {file}"));
        };
        run("verify album").gives(0, &[]).says("serial 2");
        run("scrub album").gives(0, &[]).says("protects 3 files");
        run("diff album/.brwsum/history/1 album").gives(1, &["later: ADDED"]);

        ["album/first", "album/later", "album/.brwsum/manifest"].into_iter().for_each(rot);
        let repaired = run("repair album").status(0).out;
        assert!(repaired.contains(".brwsum/manifest: REPAIRED from spare"), "{repaired}");
        assert_eq!(repaired.matches("REPAIRED from itself and parity").count(), 2, "{repaired}");
        shell.ok("diff -r -x replaced good album");

        // The update must carry on both the history and the parity.
        shell.ok(&format!("seq 300 >album/new; brwsum update album {to_write}"));
        shell.ok("cmp good/.brwsum/manifest album/.brwsum/history/2; cp album/new good; rm album/new");
        rot("album/first");
        run("repair album --restore missing").status(0).says("serial 3");
        shell.ok("diff -r -x .brwsum good album");
    }
}
