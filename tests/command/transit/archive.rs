//! `--archive`, with what real archivers write, and against really unpacking.

use crate::shell::Shell;

/// With the tree `t` and its manifest `m`. `t/holes` has more pieces than one header of GNU's holds.
fn with_tree() -> Option<Shell> {
    let shell = Shell::new();
    shell.ok(r"long=t/$(printf 'd%.0s' {1..90})/$(printf 'e%.0s' {1..90}); mkdir -p $long t/empty t/sub
        echo one >t/a; : >t/sub/nothing; seq 30000 >t/sub/numbers; echo far >$long/f
        ln t/a t/hard; ln -s a t/link; ln -s ../$long/f t/far
        for at in {1..6}; do echo $at | dd of=t/holes bs=16k seek=$at status=none; done; truncate -s 200k t/holes
        brwsum tag t -o m");
    ["bsdtar", "zip", "unzip", "zstd", "python3", "git"].iter().all(|tool| shell.has(tool)).then_some(shell)
}

#[test]
fn what_archivers_write_verifies_and_is_tagged_as_it_unpacks() {
    let Some(shell) = with_tree() else { return };
    let (untar, unzip) = ("tar xf ../x", "unzip -q ../x");
    for (pack, unpack) in [
        ("tar cf x t", untar),
        ("tar cSzf x ./t", untar),
        ("tar cS --zstd --format=posix -f x t", "bsdtar xf ../x"),
        ("bsdtar czf - t >x", untar),
        ("bsdtar cf x --format=pax t", untar),
        ("find t ! -type d -o -empty | tar cf x -T -", untar),
        ("python3 -m tarfile -c x t", "python3 -m tarfile -e ../x"),
        ("zip -qry x.zip t; mv x.zip x", unzip),
        ("zip -qry -fz x.zip t; mv x.zip x", unzip),
        ("bsdtar cf x --format=zip t", unzip),
        // Some builds of zip cannot write a link to a pipe.
        ("rm t/link t/far m; brwsum tag t -o m; zip -qr - t | cat >x", unzip),
    ] {
        shell.ok(&format!(
            "rm -rf x u n; {pack}; brwsum verify m --archive x; cat x | brwsum verify m --archive -
            brwsum tag --archive x -o n; mkdir u; (cd u; {unpack}); brwsum verify n -C u; brwsum verify m -C u
            brwsum tag --archive x --like m | brwsum diff m -"
        ));
    }
}

#[test]
fn archives_of_git_and_python_verify_under_a_signature() {
    let Some(shell) = with_tree().filter(|shell| shell.has("ssh-keygen")) else { return };
    shell.ok(
        r"unset BRWSUM_KEY; ssh-keygen -qt ed25519 -N '' -f id; rm -r t/{empty,link,far}; echo accent >t/é
        brwsum tag -C t . --sign id -o signed; brwsum init t --sign id; tar czf own t
        cat own | brwsum verify --archive - --signer id.pub; rm -r t/.brwsum
        python3 -m zipfile -c x t; brwsum verify signed --signer id.pub --archive x --map .=t
        git -C t init -q; git -C t add .; git -C t -c user.name=a -c user.email=a@b commit -qm one
        for format in tar tar.gz zip; do
            git -C t archive --format=$format HEAD >x; brwsum verify signed --signer id.pub --archive x
            brwsum tag --archive x --sign id --exclude a | brwsum verify - --signer id.pub --archive x
        done",
    );
}

#[test]
fn the_verdicts_are_those_of_the_unpacked_tree() {
    let shell = Shell::tagged("--exclude '*.tmp'");
    shell.ok("echo ONE >t/a; touch -d @1000 t/a; rm t/b; echo new >t/new; : >t/x.tmp; chmod u+s t/sub/c; tar cf x t");
    let lines = ["t/a: CORRUPT", "t/sub/c: METADATA", "t/b: MISSING", "t/new: ADDED"];
    shell.run("brwsum verify m").gives(1, &lines);
    shell.run("brwsum verify m --archive x").gives(1, &lines);
    shell.run("brwsum verify m --archive x t/sub").gives(1, &lines[1..2]);
    shell.run("brwsum verify m --archive x --only b").gives(1, &lines[2..3]);
    shell.run("brwsum verify m --archive x --exclude new --ignore-missing").gives(1, &lines[..2]);
    shell.run("brwsum verify m --archive x t/nowhere").status(2).says("nothing was checked");
    shell.run("mv t u; tar cf x u; brwsum verify m --archive x --map t=u").gives(1, &lines);
    shell.run("brwsum tag --archive x -o x --force").status(2);
}

#[test]
fn a_member_that_has_moved_is_found() {
    let shell = Shell::tagged("--metadata mode,mtime");
    shell.ok("mv t/a t/sub/z; mv t/b t/y; chmod 700 t/y; echo new >t/new; tar cf x t");
    let lines = ["t/a: MOVED to t/sub/z", "t/b: MOVED to t/y", "t/new: ADDED", "t/y: METADATA"];
    shell.run("brwsum verify m").gives(1, &lines);
    shell.run("brwsum verify m --archive x").gives(1, &lines);
    shell.run("brwsum verify m --archive x --ignore-added").gives(1, &["t/a: MISSING", "t/b: MISSING"]);
}

#[test]
fn nothing_beside_the_recorded_tree_passes() {
    let shell = Shell::tagged("");
    shell.run(": >other; tar cf x t other; brwsum verify m --archive x").gives(1, &["other: ADDED"]);
    shell.run("cp -a t u; tar cf x u t/a; brwsum verify m --archive x --map t=u").status(1);
    shell.ok("brwsum tag $PWD/t -o absolute; tar cf x $PWD/t; brwsum verify absolute --archive x");
}

#[test]
fn a_huge_member_is_changed_at_once() {
    let shell = Shell::tagged("");
    shell.run("truncate -s 4T t/a; tar cSf x t; brwsum verify m --archive x").gives(1, &["t/a: CHANGED"]);
}

#[test]
fn metadata_is_compared_as_far_as_the_archive_has_it() {
    let Some(shell) = with_tree() else { return };
    shell.ok("brwsum tag t --metadata mode,owner,mtime,links -o all; python3 -m tarfile -c python t
        for format in gnu posix; do tar cf x --format=$format t; brwsum verify all --archive x; done
        brwsum verify all --archive python; brwsum tag --archive x --like all | cmp - all");
    shell
        .run("touch -d @5 t/holes; tar cf x t; brwsum verify all --archive x")
        .gives(1, &["t/holes: METADATA"]);
    shell.ok("brwsum tag t/sub --metadata mtime -o times; zip -qr x.zip t/sub; brwsum verify times --archive x.zip");
    shell
        .run("zip -qrX bare.zip t/sub; brwsum verify times --archive bare.zip")
        .status(2)
        .says("could not be compared");
    shell.run("brwsum tag --archive bare.zip --metadata mtime").fails(2, "does not give its mtime");
}

#[test]
fn a_directory_brings_its_own_manifest_and_hides_nothing_beside_it() {
    let Some(shell) = with_tree() else { return };
    shell.ok("brwsum init t/sub; brwsum init t; zip -qry x.zip t; tar cf dot -C t .
        tar czf last --exclude t/.brwsum t; gunzip <last >plain; tar rf plain t/.brwsum; gzip <plain >last
        for file in x.zip dot last; do
            brwsum verify --archive $file; cat $file | brwsum verify --archive -; brwsum verify t --archive $file
        done");
    shell.run("tar cf x t m; brwsum verify --archive x").gives(1, &["m: ADDED"]);
    shell
        .run("echo x >t/.brwsum/evil; ln -s /etc t/.brwsum/parity; tar c t | brwsum verify --archive -")
        .gives(1, &[".brwsum/evil: ADDED", ".brwsum/parity: ADDED"]);
    shell
        .run("cp m t/.brwsum/manifest; tar cf x t; brwsum verify --archive x")
        .fails(3, "not made by `init`");
    shell.run("tar cf x t/a; brwsum verify --archive x").fails(2, "name a manifest");
}
