//! `tag --against` for BagIt bags.

use crate::shell::Shell;

const TAG: &str = "brwsum tag bag --against bag -o m --force";

fn bagged() -> Shell {
    let shell = Shell::new();
    shell.ok(
        "mkdir -p bag/data/sub; cd bag; echo one >data/a; echo two >data/sub/b; echo 'Title: x' >bag-info.txt
        printf 'BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n' >bagit.txt
        for hash in md5 sha512; do ${hash}sum data/a data/sub/b >manifest-$hash.txt; done
        sha1sum bag*.txt manifest-* >tagmanifest-sha1.txt",
    );
    shell
}

#[test]
fn every_manifest_of_a_bag_is_checked() {
    let shell = bagged();
    shell.ok(TAG).says("md5, sha1, sha512, with paths from bag").says("6 files vouched for, 1 unvouched");
    shell.ok("brwsum tag bag/data --against bag").says("2 files vouched for, 0 unvouched, 4 listed paths");
    shell.run(&format!("{TAG} --sums md5:bag/manifest-md5.txt")).fails(2, "cannot be both");
    shell.ok("cd bag; echo ONE >data/a; md5sum data/a data/sub/b >manifest-md5.txt; rm bag-info.txt");
    let findings = ["bag/data/a: CHANGED", "bag/manifest-md5.txt: CHANGED", "bag/bag-info.txt: MISSING"];
    shell.run(TAG).gives(1, &findings);
}

#[test]
fn before_version_1_one_manifest_is_enough_for_a_file() {
    let shell = bagged();
    shell.ok("cd bag; rm tagman*; sed -i 1d manifest-md5.txt; sed -i s/1.0/0.97/ bagit.txt");
    shell.ok(TAG).says("2 files vouched for");
    shell.run(&format!("sed -i 1d bag/manifest-sha512.txt; {TAG}")).gives(1, &["bag/data/a: ADDED"]);
}

#[test]
fn a_payload_file_that_any_manifest_lacks_is_added() {
    let shell = bagged();
    shell.ok("cd bag; rm tagmanifest-*; echo | tee notes data/sub/new data/half; md5sum data/half >>manifest-md5.txt");
    shell
        .run(TAG)
        .gives(1, &["bag/data/half: ADDED", "bag/data/sub/new: ADDED"])
        .says("no manifest was written");
    shell.run("brwsum tag -C bag/data/sub . --against bag -o m").gives(1, &["new: ADDED"]);
    shell.run("brwsum tag bag/data/sub/* --against bag -o m").gives(1, &["bag/data/sub/new: ADDED"]);
    shell.ok(&format!("{TAG} --exclude new --exclude half"));
    let ran = shell.run(&format!("truncate -s 0 bag/manifest-*; {TAG} --exclude sub --exclude half"));
    ran.gives(1, &["bag/data/a: ADDED"]);
}

#[test]
fn names_are_read_with_either_use_of_percent() {
    let shell = bagged();
    shell.ok(r"cd bag; rm -r *manifest* data/*; touch data/{100%,%25,%7E,$'a\nb'}");
    for names in ["100%25 %2525 %257E a%0Ab", "100% %25 %7E a%0Ab"] {
        let lines = format!("printf 'd41d8cd98f00b204e9800998ecf8427e data/%s\r\n' {names}");
        shell.ok(&format!("{lines} >bag/manifest-md5.txt; {TAG}")).says("4 files vouched for");
    }
}

#[test]
fn the_declared_encoding_is_used() {
    let shell = bagged();
    shell.ok("cd bag; rm *manifest*; echo >data/café");
    for encoding in ["ISO-8859-1", "UTF-16", "UTF-16LE", "UTF-16BE"] {
        let ran = shell.ok(&format!(
            "cd bag; printf 'BagIt-Version: 0.97\nTag-File-Character-Encoding: {encoding}' >bagit.txt
            md5sum data/{{a,café,sub/b}} | iconv -f UTF-8 -t {encoding} >manifest-md5.txt; cd ..; {TAG}"
        ));
        ran.says("3 files vouched for");
    }
}

#[test]
fn a_bad_bag_is_refused() {
    for (edit, message) in [
        ("rm bagit.txt", "bag: the directory has no bagit.txt"),
        ("sed -i 1d bagit.txt", "no `BagIt-Version` line"),
        ("sed -i s/UTF-8/EBCDIC/ bagit.txt", "line 2: the encoding EBCDIC is not supported"),
        ("rm manifest-*", "no manifest-HASH.txt"),
        ("touch manifest-tiger.txt", "the hash tiger is not supported"),
        ("mkfifo manifest-sha1.txt", "not a regular file"),
        (
            "sed -i s,data/sub,data/../.., manifest-md5.txt",
            "manifest-md5.txt: line 2: the path leads out of the bag",
        ),
        (
            r#"sed -i '2s,data/.*,"../bag/bagit.txt",' manifest-md5.txt"#,
            "line 2: the path leads out of the bag",
        ),
        (r"sed -i '2s,data/.*,\\nowhere,' manifest-md5.txt", "line 2: the path leads out of the bag"),
        ("cp manifest-md5.txt manifest-sha1.txt", "manifest-sha1.txt: line 1: the digest has 32 hex digits"),
    ] {
        bagged().run(&format!("(cd bag; {edit}); {TAG}")).fails(2, message);
    }
}
