//! The manifests and the key in tests/vectors must open, and be written alike, for good.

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
