//! Trees that never end, and machines that run out of memory or threads.

use crate::shell::{Shell, emulator, skip};

const TOO_MANY_PATHS: &str = "links lead to the same directories by too many paths";

/// Directories `d0` to `d{depth}`, each with `width` links to the next.
fn chain(shell: &Shell, depth: usize, width: usize) {
    shell.ok(&format!("mkdir -p d{{0..{depth}}}"));
    for (level, link) in (0..depth).flat_map(|level| (0..width).map(move |link| (level, link))) {
        let target = format!("../d{}", level + 1);
        std::os::unix::fs::symlink(target, shell.path(format!("d{level}/{link}"))).unwrap();
    }
}

#[test]
fn links_that_multiply_are_refused() {
    for (depth, width) in [(30, 2), (4, 300)] {
        let shell = Shell::new();
        chain(&shell, depth, width);
        shell.run("brwsum tag d0 --follow-links -o m").fails(2, TOO_MANY_PATHS).says("such as d0/");
        assert!(!shell.path("m").exists());
        shell.ok("brwsum tag d* --allow-empty");
    }
}

#[test]
fn directories_that_all_link_to_each_other_are_refused() {
    let shell = Shell::new();
    shell.ok("mkdir -p t/{1..14}; cd t; for from in *; do (cd $from; ln -s ../* .); done");
    shell.run("brwsum tag t --follow-links").fails(2, TOO_MANY_PATHS);
}

#[test]
fn update_refuses_them_too_and_keeps_the_manifest() {
    let shell = Shell::tagged("--follow-links");
    chain(&shell, 30, 2);
    shell.run("cp m old; ln -s ../d0 t/new; brwsum update m").fails(2, TOO_MANY_PATHS);
    shell.ok("cmp m old");
}

#[test]
fn the_limit_on_links_is_where_the_docs_put_it() {
    // 200 links, each to a directory with n more: 200 + 200n follows, against 10,000 + 100 (200 + n).
    let shell = Shell::new();
    shell.ok(
        "mkdir t middle end; touch file; ln -s ../file middle/uncounted
        for n in {1..200}; do ln -s ../middle t/$n; done; for n in {1..298}; do ln -s ../end middle/$n; done",
    );
    shell.ok("brwsum tag t --follow-links -o m").says("60,001 entries");
    shell
        .run("ln -s ../end middle/299; brwsum tag t --follow-links")
        .fails(2, "499 links would be followed at least 60000 times");
}

#[test]
fn many_links_to_one_directory_are_followed() {
    let shell = Shell::new();
    chain(&shell, 1, 12_000);
    shell
        .ok("mkdir d1/lib; ln -s lib d1/lib64; brwsum tag d0 --follow-links --allow-empty -o m")
        .says("36,001 entries");
}

#[test]
fn running_out_of_memory_is_status_2_at_every_cap() {
    if emulator().is_some() {
        return skip("an emulator needs more address space than the cap");
    }
    let shell = Shell::new();
    shell.ok("mkdir t; head -c 3M /dev/zero >t/big; (cd t; seq -f %0200g 3000 | xargs touch)
        brwsum tag t -o m; cp m old; touch t/new");
    let capped =
        |kib: usize, command: &str| shell.run(&format!("ulimit -c 0 -v {kib}; exec brwsum {command}"));
    // Only the status counts here: before `main`, the loader or Rust's runtime runs out, in words of its own.
    // `|| exit` keeps the outer shell alive, which turns a signal into a status.
    let start =
        |kib: usize| shell.run(&format!("(ulimit -c 0 -v {kib}; exec brwsum -V) &>/dev/null || exit")).status;
    // The stack is placed at random, so the next start may need a few pages more.
    let least = 64 + (1..1000).map(|step| step * 256).find(|&kib| start(kib) == Some(0)).unwrap();
    for kib in (least - 576..least).step_by(4) {
        assert_ne!(start(kib), Some(134), "it aborts within {kib} KiB");
    }
    for (command, done) in [
        ("tag t -j 3 >/dev/null", 0),
        ("verify m -j 3 --json", 1),
        ("verify m --status -j 1", 1),
        ("update m -j 3", 0),
    ] {
        let mut failures = 0;
        for kib in (least..least + 12_000).step_by(300) {
            let ran = capped(kib, command);
            if ran.status == Some(done) {
                shell.ok("cp old m");
                continue;
            }
            let ran = ran.status(2);
            let is_silent = command.contains("--status");
            assert!(if is_silent { ran.err.is_empty() } else { ran.err.contains("memory") }, "{ran:#?}");
            if command.contains("--json") {
                assert_eq!(
                    ran.json().last().map(|line| line["error"]["exit_status"] == 2),
                    Some(true),
                    "{ran:#?}"
                );
            }
            shell.run("cmp m old; ls -A").gives(0, &["m", "old", "t"]);
            failures += 1;
        }
        assert!(failures > 0, "{command} never ran out");
    }
}

#[test]
fn argon2id_needs_no_thread_of_its_own() {
    let shell = Shell::unprivileged();
    shell.ok("mkdir t; echo a >t/a; echo b >t/b; echo words >words; chmod 600 words");
    let tag = "brwsum tag t --passphrase-file words --kdf-memory 64 --salt $SALT";
    shell.ok(&format!("{tag} -o m"));
    if emulator().is_some() {
        return skip("an emulator needs threads of its own");
    }
    for threads in [1, 4] {
        let alone = shell.ok(&format!("ulimit -u 1; exec {tag} -j {threads}"));
        assert_eq!(alone.out, shell.read("m"));
        shell.ok(&format!("ulimit -u 1; exec brwsum verify m --passphrase-file words -j {threads}"));
    }
}

#[test]
fn argon2id_is_named_if_its_memory_is_lacking() {
    if emulator().is_some() {
        return skip("an emulator needs more address space than the cap");
    }
    Shell::tagged("")
        .run("unset BRWSUM_KEY; ulimit -v 262144; BRWSUM_PASSPHRASE=x brwsum tag t --kdf-memory 524288")
        .fails(2, "512 MiB of memory (524288 KiB) that Argon2id needs");
}
