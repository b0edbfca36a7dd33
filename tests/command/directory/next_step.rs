//! The command that a failed run ends with.

use crate::shell::Shell;

const ROT: &str = "echo onf >t/a; touch -d @1000 t/a";
/// One flipped bit, which needs no copy.
const FLIP: &str = "echo ond >a; touch -d @1000 a";

fn advice(shell: &Shell, command: &str) -> Option<String> {
    let ran = shell.run(&format!("brwsum {command}")).status(1);
    ran.err.lines().last()?.strip_prefix("    ").map(String::from)
}

#[test]
fn it_can_be_pasted_and_leads_to_a_check_that_passes() {
    let shell = Shell::new();
    shell.ok("brwsum keygen 'my key'");
    shell.tag_a_tree("-k 'my key' --label=-x");
    shell.ok(&format!(
        "mkdir \"it's\"; mv t \"it's/u\"; mv m ./-m; cd it*/u; {FLIP}; mv sub other; echo new >new"
    ));
    let arguments = "-k 'my key' -C \"it's\" --map t=u --label=-x -- -m";
    for next in ["brwsum repair ./-m", "brwsum update ./-m"] {
        let command = advice(&shell, &format!("verify {arguments}")).unwrap();
        assert!(command.starts_with(next), "{command}");
        assert_eq!(advice(&shell, &format!("scrub {arguments}")).as_ref(), Some(&command));
        shell.run(&command);
    }
    shell.ok(&format!("brwsum verify {arguments}"));
}

#[test]
fn rot_is_sent_to_repair_and_never_to_update() {
    let shell = Shell::tagged("");
    shell.ok(&format!("cp -a t good; echo new >t/new; {ROT}"));
    assert_eq!(advice(&shell, "verify m t").unwrap(), "brwsum repair m t");
    assert_eq!(advice(&shell, "update m -n --accept all").unwrap(), "brwsum repair m");
    assert_eq!(advice(&shell, "repair m --no-search"), None);
    // Under another name and time, the rotten file is MISSING and ADDED.
    shell.ok("mv t/a t/renamed; touch t/renamed");
    for command in ["verify m", "verify m --ignore-missing", "scrub m"] {
        assert_eq!(advice(&shell, command), None);
    }
    shell.ok("cp -a good/a t");
    assert_eq!(advice(&shell, "repair m").unwrap(), "brwsum update m");
}

#[test]
fn there_is_none_for_programs_or_where_it_would_do_something_else() {
    let shell = Shell::tagged("");
    shell.ok("touch t/new t/excused");
    assert_eq!(advice(&shell, "verify m").unwrap(), "brwsum update m");
    for rest in [
        "m -q",
        "m --json",
        "m --list",
        "- <m",
        "<(cat m)",
        "m -k <(echo $BRWSUM_KEY)",
        "m --exclude excused",
    ] {
        assert_eq!(advice(&shell, &format!("verify {rest}")), None, "{rest}");
    }
}
