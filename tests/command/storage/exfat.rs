//! Real exFAT, which has no hard links, no permissions, and in FUSE no rename that refuses to replace.

use super::{CONTAINED, outdated, writers};
use crate::shell::{Ran, Shell};

/// Runs `script` with an empty exFAT disk at `d`, if one can be mounted here.
pub fn on_exfat(shell: &Shell, script: &str) -> Option<Ran> {
    let mounted = |script: &str| {
        shell.write("script", format!("mount -t exfat-fuse -o loop image d >/dev/null; {script}"));
        let format = "mkdir -p d; rm -f image; truncate -s 8M image; mkfs.exfat image >/dev/null";
        format!("PATH=$PATH:/usr/sbin:/sbin; {format}; unshare {CONTAINED} bash -euo pipefail script")
    };
    let has_tools = shell.can("PATH=/usr/sbin:/sbin:$PATH; command -v mount.exfat-fuse || exit 127");
    (has_tools && shell.can(&mounted("true"))).then(|| shell.run(&mounted(script)))
}

#[test]
fn manifests_and_keys_are_written() {
    let script =
        "brwsum keygen d/key; brwsum tag t -k d/key -o d/m; touch t/later; brwsum update d/m -k d/key
        brwsum verify d/m -k d/key; brwsum tag t --salt $SALT -o d/m --force; brwsum verify d/m; ls -A d";
    let Some(ran) = on_exfat(&outdated(), script) else { return };
    ran.gives(0, &["t/later: ADDED (accepted)", "key", "m"])
        .says("other users can read d/key: its file system");
}

#[test]
fn a_directory_with_its_own_manifest_lives_here_too() {
    let script =
        "brwsum init t -q; cp -r t d/copy; brwsum verify d/copy; rm -r d/copy/.brwsum; brwsum init d/copy
        touch d/copy/later; brwsum update d/copy; cp -r d/copy back; brwsum verify back";
    let Some(ran) = on_exfat(&outdated(), script) else { return };
    ran.gives(0, &["later: ADDED (accepted)"]);
}

#[test]
fn a_copy_reports_the_names_that_cannot_be_here_and_takes_the_rest() {
    let script = "mkdir card; for name in fine Twin twin 'what?' 'a:b'; do echo $name >card/$name; done
        brwsum copy card d/copy || echo $?; ls d/copy
        rm card/twin card/*[?:]*; brwsum copy card d/copy; brwsum verify d/copy; diff -r -x .brwsum card d/copy";
    let Some(ran) = on_exfat(&outdated(), script) else { return };
    ran.gives(0, &["2", "Twin", "fine"])
        .says("d/copy/twin: this name and Twin are one name here")
        .says("d/copy/what?: this name cannot exist here")
        .says("d/copy/a:b: this name cannot exist here")
        .never_says("may be wiped");
}

#[test]
fn a_copy_does_not_take_two_greek_names_for_one() {
    let script = "mkdir card; touch card/οδος.txt card/ΟΔΟΣ.txt; for run in 1 2; do brwsum copy card d/copy || echo $?; done";
    let Some(ran) = on_exfat(&outdated(), script) else { return };
    ran.gives(0, &["2", "2"]).says("are one name here");
}

#[test]
fn a_file_that_appears_at_the_last_moment_is_not_overwritten() {
    if !Shell::new().can_trace() {
        return;
    }
    let script = format!(
        ": >trace; strace -o trace -e inject=fsync:signal=STOP:when=1 brwsum keygen d/key &
        {} || echo $?; cat d/KEY; ls -A d",
        crate::trace::when_stopped("echo mine >d/KEY")
    );
    let Some(ran) = on_exfat(&outdated(), &script) else { return };
    ran.gives(0, &["2", "mine", "KEY"]).says("File exists");
}

#[test]
fn a_name_that_cannot_be_or_a_full_disk_is_refused_before_any_hashing() {
    // Reading the pipe would block.
    let script = "mkfifo pipe; timeout 20 brwsum tag pipe -o 'd/what?' || echo $?
        dd if=/dev/zero of=d/filler bs=4k 2>/dev/null || timeout 20 brwsum tag pipe -o d/m || echo $?; ls -A d";
    let Some(ran) = on_exfat(&outdated(), script) else { return };
    ran.gives(0, &["2", "2", "filler"]).says("d/what?: cannot write").says("d/m: cannot write");
}

#[test]
fn updates_at_once_all_count() {
    let Some(ran) = on_exfat(&outdated(), &format!("cp m d; {}", writers::MANY_UPDATES)) else { return };
    ran.gives(0, &["m"]);
}

#[test]
fn a_list_of_checksums_may_have_another_letter_case() {
    let script = "mkdir d/Sub; echo one >d/Sub/File; echo two >d/other; md5sum d/SUB/FILE d/other >list
        brwsum tag d --against list -o fits; echo ONE >d/Sub/File; brwsum tag d --against list -o differs";
    let Some(ran) = on_exfat(&outdated(), script) else { return };
    ran.gives(1, &["d/Sub/File: CHANGED"]).says("2 files vouched for");
}

#[test]
fn another_letter_case_gets_past_no_guard() {
    let script = "cd d; mkdir t; : >t/a; md5sum t/a >t/SUMS; brwsum tag t -o t/m
        for command in 'verify t/m --force --sums md5:'{t/sums,T/SUMS} 'scrub t/m --state '{t/A,T/a} 'tag t -o T/M --force'
        do brwsum $command 2>&1 | grep -o 'recorded file t/[^,]*' || :; done
        brwsum tag t -o t/M --force; brwsum verify t/m; brwsum verify t/M
        if brwsum verify t/m --force --sums md5:s --sums sha1:S; then exit 9; fi; md5sum --quiet -c s";
    let Some(ran) = on_exfat(&outdated(), script) else { return };
    let refused = ["SUMS", "SUMS", "a", "a", "m"].map(|name| format!("recorded file t/{name}"));
    ran.gives(0, &refused.each_ref().map(String::as_str));
}
