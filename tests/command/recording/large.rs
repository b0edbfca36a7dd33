//! A manifest that is too large for `tag` to keep in memory.

use crate::shell::Shell;

/// The tree `t` has few files, and paths so long that its manifest takes 9 MB.
fn with_long_paths() -> Shell {
    let shell = Shell::new();
    shell.ok("mkdir t; cd t; for _ in $(seq 120); do name=$(printf %0250d 0); mkdir $name; cd $name; done
        seq 250 | xargs touch");
    shell
}

#[test]
fn a_file_gets_the_text_that_a_pipe_gets() {
    let shell = with_long_paths();
    let tag = "brwsum tag t --salt $SALT";
    shell.ok(&format!("{tag} -o m --resume; test $(wc -c <m) -gt 9000000; {tag} | cmp - m"));
    // A list in the tree is added once the rest has been written.
    shell.ok("brwsum tag t -o m --force --sums md5:t/sums; grep -q ' t/sums$' m; brwsum verify m");
}

#[test]
fn the_old_manifest_stays_if_the_scratch_file_cannot_be_written() {
    let shell = with_long_paths();
    shell.ok("mkdir out; echo a >a; brwsum tag a -o out/m; cp out/m old");
    let tag = "ulimit -c 0 -f 1000; brwsum tag t -o out/m --force";
    shell.run(&format!("trap '' XFSZ; {tag}")).fails(2, "out/m: cannot write: File too large");
    shell.ok(&format!("({tag}) && exit 1; cmp out/m old; test $(ls -A out) = m"));
}
