//! Files of patterns, and patterns given to other commands than `tag`.

use serde_json::json;

use crate::shell::Shell;

#[test]
fn a_file_of_patterns_is_as_good_as_the_flags_however_it_was_saved() {
    let shell = Shell::new();
    shell.ok(r"mkdir t; touch t/{a.o,'#x','y ',y,ä,'k#',keep}
        brwsum tag t --salt $SALT -o m --exclude={first,'*.o','\#x','y\ ',ä,'k#'}");
    assert_eq!(shell.entries("m"), "d t, f t/keep, f t/y");
    shell.write("list", "# Built files\n*.o \t\n\n  \n\\#x\n#keep\ny\\  \nä\nk#");
    for saved in [
        "cat list",
        r"sed 's/$/\r/' list",
        r"tr '\n' '\r' <list",
        r"printf '\xef\xbb\xbf'; cat list",
        r"sed 's/$/\r/' list | iconv -f UTF-8 -t UTF-16",
        r"printf '# caf\xe9\n'; cat list",
    ] {
        shell
            .ok(&format!("({saved}) | brwsum tag t --salt $SALT --exclude-from - --exclude first | cmp - m"));
    }
    shell.ok("echo first >one; echo '# nothing' >none; brwsum tag t --like m --exclude-from={one,none,list} | cmp - m");
    shell.run("brwsum tag t --like m --exclude-from list").fails(2, "--exclude-from contradicts --like");
    shell.ok("brwsum tag t --exclude-from none --exclude-from /dev/null").never_says("exclude");
}

#[test]
fn a_bad_file_of_patterns_is_named_with_its_line() {
    let shell = Shell::tagged("");
    for (text, cause) in [
        (&b"# x\r\n\r\n[a\r\n"[..], "list: line 3: bad pattern `[a`"),
        (b"a\ncaf\xe9\n", "list: line 2: the pattern is not UTF-8"),
        (b"a\\\n", "list: line 1: bad pattern"),
        (b"a\0\n\0", "list: the list has zero bytes"),
    ] {
        shell.write("list", text);
        shell.run("brwsum tag t --exclude-from list").fails(2, cause).never_says("-0");
    }
    shell.run("brwsum update m --exclude-from none").fails(2, "none: cannot open the list of patterns");
    shell.run("brwsum update m --exclude-from /dev/zero").fails(2, "no list of patterns");
    shell.run("brwsum tag - --exclude-from -").fails(2, "standard input cannot be both");
}

#[test]
fn update_drops_what_tag_would_have_left_out() {
    let shell = Shell::tagged("--salt $SALT --metadata mtime --exclude old");
    let update = "brwsum update m --exclude sub/ --exclude old --exclude b --exclude b --exclude a/";
    let dropped = ["t/b: EXCLUDED (accepted)", "t/sub: EXCLUDED (accepted)", "t/sub/c: EXCLUDED (accepted)"];
    shell.run(&format!("cp m before; {update} -n; cmp m before")).gives(0, &dropped).says("3 excluded");
    let lines = shell.ok(&format!("{update} -n --json")).json();
    assert_eq!(lines[0], json!({ "path": "t/b", "status": "excluded", "accepted": true }));
    assert_eq!((&lines[3]["summary"]["excluded"], &lines[3]["summary"]["missing"]), (&json!(3), &json!(0)));
    shell.run(update).gives(0, &dropped).says("with 2 entries");
    shell.ok("brwsum tag t --salt $SALT --metadata mtime --exclude={old,sub/,b,a/} | cmp - m");
    shell.run(update).gives(0, &[]).says("stays as it is");
    shell.run("brwsum update m --exclude later; touch t/sub/x; grep -x 'exclude later' m").status(0);
}

#[test]
fn update_keeps_what_was_named() {
    let shell = Shell::new();
    shell.ok("mkdir -p t/d u; touch t/{a.o,b} t/d/{x,y.o} u/z top.o; ln -s ../u t/link");
    let tag = "brwsum tag t t/d/y.o t/link top.o --salt $SALT --exclude 'y.*'";
    shell.ok(&format!("{tag} -o m; brwsum update m --exclude={{'*.o',d,link,t}}"));
    assert_eq!(shell.entries("m"), "d t, f t/b, f t/d/y.o, d@ t/link, f t/link/z, f top.o");
    shell.ok(&format!("{tag} --exclude={{'*.o',d,link,t}} | cmp - m"));
}

#[test]
fn update_drops_a_directory_that_could_not_be_read() {
    let shell = Shell::unprivileged();
    shell.run("mkdir -p t/lost+found; touch t/a; chmod 0 t/lost+found; brwsum tag t -o m").status(2);
    shell.run("brwsum update m --exclude lost+found/").gives(0, &["t/lost+found: EXCLUDED (accepted)"]);
    shell.ok("brwsum verify m; chmod 700 t/lost+found");
}

#[test]
fn a_dropped_entry_is_no_source_of_a_move_and_no_new_pattern_excuses_a_loss() {
    let shell = Shell::tagged("");
    shell.ok("mv t/a t/new; mv t/b t/sub/a");
    shell
        .run("brwsum update m --exclude a")
        .gives(1, &["t/a: EXCLUDED (accepted)", "t/b: MISSING (not accepted)", "t/new: ADDED (accepted)"]);
}

#[test]
fn update_refuses_patterns_that_are_bad_or_cover_everything_or_go_with_paths() {
    let shell = Shell::tagged("");
    shell.ok("cp m before");
    shell.run("brwsum update m --exclude '[abc]'").fails(2, "cover every recorded file");
    shell.run("brwsum update m --exclude '[a'").fails(2, "bad pattern");
    shell.run("brwsum update m --exclude t/*").fails(2, "cannot go with paths");
    shell.ok("cmp m before");
}

#[test]
fn update_sets_and_removes_the_label() {
    let shell = Shell::tagged("--salt $SALT --label old");
    shell.run("brwsum update m --label new --set-label new").fails(3, "the label `old`");
    shell.ok("brwsum update m --set-label new -n; brwsum update m --label old --set-label 'new '");
    shell.ok("brwsum tag t --salt $SALT --label 'new ' | cmp - m");
    shell.ok("brwsum update m --set-label 'new '").says("stays as it is");
    shell.ok("brwsum update m t/a --set-label ''; brwsum tag t --salt $SALT | cmp - m");
}
