//! What may be in `.brwsum`.

use super::initialized;

#[test]
fn a_name_that_brwsum_does_not_write_is_added() {
    let shell = initialized("");
    let temporary = ".brwsum-0123456789abcdef.tmp";
    shell.ok(&format!(
        "cd t/.brwsum; mkdir -p history/7 manifest.journal; touch x history/y {temporary} {temporary}.exe; ln -s / replaced"
    ));
    let names = [&format!("{temporary}.exe"), "history/7", "history/y", "manifest.journal", "replaced", "x"];
    let lines = names.map(|name| format!(".brwsum/{name}: ADDED"));
    shell.run("brwsum verify t").gives(1, &lines.each_ref().map(String::as_str));
}

#[test]
fn such_a_name_can_be_recorded_like_any_other() {
    let shell = initialized("");
    shell.run("echo 1 >t/.brwsum/notes; brwsum update t").gives(0, &[".brwsum/notes: ADDED (accepted)"]);
    shell.ok("brwsum verify t").says("/work/t: 6 entries");
    shell.run("echo 22 >t/.brwsum/notes; brwsum verify t").gives(1, &[".brwsum/notes: CHANGED"]);
    shell.ok("rm -rf t/.brwsum/{manifest,spare,history}; brwsum init t; brwsum verify t").says("6 entries");
}

#[test]
fn summaries_say_while_there_are_backups() {
    let shell = initialized("");
    let words = "/work/t/.brwsum/replaced holds backups";
    shell.ok("cp -a t u; echo ONE >t/a; touch -r u/a t/a; brwsum repair t --from u").says(words);
    assert_eq!(shell.read("t/.brwsum/replaced/a"), "ONE\n");
    for command in ["verify t", "verify t/sub", "update t"] {
        let ran = shell.ok(&format!("brwsum {command} --json")).says(words);
        assert!(ran.json()[0]["summary"]["backups"].as_str().unwrap().ends_with("/t/.brwsum/replaced"));
    }
    shell.ok("rm t/.brwsum/replaced/a; brwsum verify t --json").never_says("backups");
}

#[test]
fn a_deeper_one_is_content_to_the_outer_one() {
    let shell = initialized("");
    shell
        .run("brwsum init t/sub; brwsum verify t")
        .gives(1, &["sub/.brwsum: ADDED", "sub/.brwsum/manifest: ADDED", "sub/.brwsum/spare: ADDED"]);
    shell.ok("brwsum update t; brwsum verify t/sub").says("/work/t/sub: 2 entries");
    shell.run("rm -r t/sub/.brwsum; brwsum verify t/sub").status(1).says("3 missing");
}
