//! Manifests that were altered, that were only saved again, and that are over a limit.

use std::io::Write;
use std::process::Stdio;

use brwsum::{Input, Secret, VerifyOptions};

use crate::shell::{KEY, Shell, emulator, skip};

const EVERYTHING: &str = "--label 'é 🔑' --metadata mode,owner,mtime --exclude '*.o' --follow-links";

/// The same text in each encoding and with each line end, with its last line end and without.
pub fn resaved(text: &str) -> Vec<Vec<u8>> {
    let texts = ["\n", "\r\n", "\r"].map(|end| text.replace('\n', end)).into_iter();
    let encoded = |text: String| {
        let marked = format!("\u{feff}{text}");
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
        [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), marked.clone().into(), text.into()]
    };
    texts.chain([text.trim_end_matches('\n').to_owned()]).flat_map(encoded).collect()
}

/// Without a shell, since there are thousands of these.
#[track_caller]
fn assert_refused(shell: &Shell, manifest: &[u8]) {
    let mut command = shell.command("brwsum");
    command.args(["verify", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(manifest).unwrap();
    let output = child.wait_with_output().unwrap();
    let outcome = (
        output.status.code(),
        output.stdout.len(),
        String::from_utf8(output.stderr).unwrap().lines().count(),
    );
    assert_eq!(outcome, (Some(3), 0, 1), "{}", manifest.escape_ascii());
}

fn small(flags: &str) -> (Shell, Vec<u8>) {
    let shell = Shell::new();
    shell.ok(&format!("mkdir t; echo one >t/a; brwsum tag t -o m {flags}"));
    let manifest = shell.read("m").into();
    (shell, manifest)
}

#[test]
fn any_changed_bit_is_status_3() {
    let (shell, manifest) = small(EVERYTHING);
    let secret = Secret::read_key(KEY.as_bytes()).unwrap();
    let mut options = VerifyOptions::default();
    options.directory = Some(shell.path(""));
    let status_of = |manifest: &[u8]| {
        brwsum::verify(Input::reader(manifest), &secret, &options, |_| Ok(()))
            .map_or_else(|error| error.status(), |summary| summary.status())
    };
    assert_eq!(status_of(&manifest), 0);
    // The library gets every bit, and the command, which is slower to start, one of almost every byte.
    let step = if emulator().is_some() { 37 } else { 9 };
    for bit in 0..8 * manifest.len() {
        let mut altered = manifest.clone();
        altered[bit / 8] ^= 1 << (bit % 8);
        assert_eq!(status_of(&altered), 3, "{}", altered.escape_ascii());
        if bit % step == 0 {
            assert_refused(&shell, &altered);
        }
    }
}

#[test]
fn any_cut_off_end_is_status_3() {
    let (shell, manifest) = small("");
    (0..manifest.len() - 1).for_each(|len| assert_refused(&shell, &manifest[..len]));
}

#[test]
fn any_dropped_doubled_swapped_or_foreign_line_is_status_3() {
    let shell = Shell::tagged(EVERYTHING);
    shell.ok(&format!(
        "echo ONE >t/a; brwsum tag t --salt $(sed -n 's/^salt //p' m) {EVERYTHING} | grep ' t/a$' >line"
    ));
    let (manifest, foreign) = (shell.read("m"), shell.read("line"));
    let lines: Vec<_> = manifest.split_inclusive('\n').collect();
    for at in 0..lines.len() {
        let (before, line, after) = (lines[..at].concat(), lines[at], lines[at + 1..].concat());
        for middle in
            [&[][..], &[line, line], &[line, "# note\n"], &[" ", line], &[&foreign], &[line, &foreign]]
        {
            assert_refused(
                &shell,
                [&before, &middle.concat(), &after].map(String::as_bytes).concat().as_slice(),
            );
        }
        let mut swapped = lines.clone();
        swapped.swap(at, (at + 1) % lines.len());
        assert_refused(&shell, swapped.concat().as_bytes());
    }
}

#[test]
fn the_message_has_the_cause_and_the_line() {
    let shell = Shell::tagged("--metadata none");
    for (edit, message) in [
        (":", "the file is empty"),
        ("sha256sum t/a", "looks like a list from sha256sum"),
        ("sha256sum --tag t/a", "sha256sum --tag"),
        ("md5sum t/a", "md5sum, which has no key; `brwsum verify --against LIST`"),
        ("echo t/a 0123abcd", "an SFV tool"),
        ("sed '1s/1/4/' m", "line 1: format version 4 is later"),
        ("sed 2s/1305/1306/ m", "line 2: unknown algorithm"),
        ("sed 4d m", "line 4: the `salt` line should be here"),
        ("sed '7s/ 4 / 04 /' m", "line 7: bad size"),
        ("sed '7s/^f ./f A/' m", "line 7: bad tag"),
        ("sed '7s/a$/\\\\x61/' m", "line 7: the path is wrongly escaped"),
        ("sed '7s,t/,t/./,' m", "line 7: the path has a `.`"),
        ("sed 7p m", "line 8: this path is listed twice"),
        ("sed '7{h;d};8G' m", "line 8: this entry is out of order"),
        ("sed '7s/^/\\n\\r\\nx/' m", "line 9: unknown line"),
        ("sed 6,10d m", "line 6: there is no entry"),
        ("sed 11d m", "line 10: the manifest ends here without a seal"),
        ("cat m m", "line 12: there is text after the seal"),
        ("printf '\\xff\\xfe\\x00\\xd8\\n\\0'", "invalid UTF-16"),
    ] {
        shell.run(&format!("{edit} >bad; brwsum verify bad")).fails(3, message).says("brwsum: bad: ");
    }
}

#[test]
fn no_listed_file_is_opened_before_the_seal_holds() {
    let shell = Shell::new();
    shell.ok("mkfifo pipe; echo x >pipe & brwsum tag pipe -o m");
    // Opening the pipe would block for ever.
    shell.run("sed -i 's/ 2 - - pipe/ 3 - - pipe/' m; brwsum verify m").fails(3, "seal is broken");
}

#[test]
fn a_manifest_that_was_only_saved_again_verifies() {
    let shell = Shell::tagged(EVERYTHING);
    // Enough lines that line ends and characters fall across the reader's blocks.
    shell.ok(&format!("touch t/🔑🔑🔑{{1..700}}; brwsum tag t -o m --force {EVERYTHING}"));
    let manifest = shell.read("m");
    for text in [manifest.clone(), format!("\n \n{}", manifest.replace('\n', " \t\n\n"))] {
        for file in resaved(&text) {
            shell.write("again", file);
            shell.ok("brwsum verify again").says("705 entries");
        }
    }
    shell.ok("touch t/new; brwsum update again; brwsum verify again");
}

#[test]
fn endless_input_is_refused_within_little_memory() {
    if emulator().is_some() {
        return skip("an emulator needs more address space than the cap");
    }
    let shell = Shell::tagged("");
    for (arguments, status, words) in [
        ("verify <(yes '')", 3, "16 MiB more white space"),
        ("verify --salvage <(head -n 7 m; yes '')", 3, "16 MiB more white space"),
        ("verify --salvage <(head -n 7 m; yes)", 3, "limit for salvage"),
        ("verify --salvage <(head -n 7 m; yes 'seal x')", 3, "limit for salvage"),
        ("verify --salvage <(head -n 7 m; yes \"$(grep ^d m)\")", 3, "limit for salvage"),
        ("tag t --against <(yes \"$(sha256sum t/a t/b)\")", 2, "more repeated lines"),
        ("tag t --against <(yes '')", 2, "more repeated lines"),
        ("verify m -k <(yes '')", 2, "not a key"),
        ("merge --results /dev/zero", 2, "limit of 8 MiB for a line"),
        ("merge --results <(yes '')", 2, "limit of 10,000 blank lines"),
    ] {
        let capped = format!("ulimit -v 262144 -t 60; brwsum {arguments}");
        shell.run(&capped).gives(status, &[]).says(words).never_says("memory");
    }
}

#[test]
fn each_limit_is_refused_within_a_gibibyte() {
    if emulator().is_some() {
        return skip("an emulator needs more address space than the cap");
    }
    let shell = Shell::tagged("");
    let capped = |script: &str| shell.run(&format!("ulimit -v 1048576; {script}"));
    capped("brwsum verify m").status(0);
    capped("brwsum verify /dev/zero").fails(3, "256 KiB");
    capped("brwsum verify /dev/zero --salvage").status(3);
    capped("brwsum show /dev/urandom").status(3);
    capped("brwsum verify <(head -n 5 m; printf 'label %0262139d\\n' 0)")
        .fails(3, "line 6: longer than the limit of 256 KiB");
    capped("cp m huge; truncate -s 4294967297 huge; brwsum verify huge").fails(3, "4 GiB");
    capped("brwsum verify <(head -n 5 m; yes 'exclude x')")
        .fails(3, "line 100006: more than the limit of 100,000 patterns");
    capped("brwsum tag t --label \"$(head -c 70000 /dev/zero | tr '\\0' '\\1')\"").fails(2, "256 KiB");
    let with_costs = |costs: &str| {
        capped(&format!(
            "unset BRWSUM_KEY; sed 's/^kdf key/kdf argon2id {costs}/' m | BRWSUM_PASSPHRASE=x brwsum verify -"
        ))
    };
    for costs in [
        "m=2097153 t=1 p=1",
        "m=99999999999999999999 t=1 p=1",
        "m=64 t=17 p=1",
        "m=64 t=0 p=1",
        "m=999 t=1 p=17",
        "m=31 t=1 p=4",
    ] {
        with_costs(costs).fails(3, "limit");
    }
    with_costs("m=2097152 t=1 p=1").fails(2, "2048 MiB");
}

#[test]
fn salvage_checks_the_lines_that_still_parse_and_is_never_a_success() {
    let shell = Shell::tagged("--metadata mtime");
    shell.ok("brwsum verify m --salvage; brwsum keygen other; sed '/t.a$/s/^f ./f ?/' m >rotten; head -n 9 m >cut; echo TWO >t/b");
    shell.run("brwsum verify rotten").fails(3, "bad tag");
    shell
        .run("brwsum verify rotten --salvage -v")
        .gives(3, &["t/b: CHANGED", "t/sub/c: OK"])
        .says("the list itself proves nothing");
    shell.run("brwsum verify cut t/a --salvage -v").gives(3, &["t/a: OK"]);
    shell.run("sed /^metadata/d m | brwsum verify - t/a --salvage -v").gives(3, &["t/a: OK"]);
    shell.run("brwsum verify rotten --salvage -k other").fails(3, "wrong key");
    shell.run("sed /^salt/d m | brwsum verify - --salvage").fails(3, "without the `salt` line");
    assert_eq!(
        shell.run("brwsum verify cut t/a --salvage --json").status(3).json()[0]["summary"]["authentic"],
        false
    );
}
