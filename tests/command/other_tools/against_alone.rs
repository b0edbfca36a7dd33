//! `verify --against`, and paths that only their endings match.

use serde_json::json;

use super::against::listed;
use crate::shell::Shell;

#[test]
fn a_list_alone_needs_no_secret_and_is_not_authentic() {
    let shell = listed(Shell::new());
    let verify = "env -u BRWSUM_KEY brwsum verify --against list";
    shell.ok(verify).gives(0, &[]).says("3 files vouched for").says("not authenticated");
    let summary = &shell.ok(&format!("{verify} t --json")).json()[0]["summary"];
    assert_eq!(json!([summary["authentic"], summary["ok"]]), json!([false, 3]));
    shell.ok(&format!("{verify} t/a -v")).gives(0, &["t/a: OK"]);
    shell.ok("echo ONE >t/a; rm t/b; echo >t/new; ln -s a t/link");
    shell.run(verify).gives(1, &["t/a: CHANGED", "t/b: MISSING"]);
    let all = ["t/a: CHANGED", "t/b: MISSING", "t/link: ADDED", "t/new: ADDED"];
    shell.run(&format!("{verify} t")).gives(1, &all).says("read in 2 files");
    shell.run(&format!("{verify} t --ignore-missing --exclude new")).gives(1, &[all[0], all[2]]);
    shell.ok(&format!("{verify} t/sub/c; {verify} t/sub; cd t; brwsum verify --against ../list -C .. t/sub"));
}

#[test]
fn what_was_not_checked_is_no_success() {
    let shell = listed(Shell::new());
    shell.ok("echo >t/new; brwsum tag t -o m; mkdir empty");
    shell.run("brwsum verify --against list t/new").fails(2, "covers no file");
    shell.run("brwsum verify --against list t/a t/new").status(2).says("t/new: nothing was checked");
    shell.run("brwsum verify --against list -C empty --ignore-missing").fails(2, "covers no file");
    shell.run("brwsum verify --against m").fails(2, "this is a manifest");
    shell.run("brwsum verify --against list --label x").status(2);
    shell.run("brwsum verify list").fails(3, "`brwsum verify --against LIST`");
    shell.run("unset BRWSUM_KEY; brwsum verify list").fails(3, "`brwsum verify --against LIST`");
    shell.ok("rm t/new; mv t/b b; ln -s ../b t/b; brwsum verify --against list");
    shell.run("brwsum verify --against list t").status(2).says("t/b: nothing was checked");
    shell.ok("rm t/b; mv b t; mv t/sub sub; ln -s ../sub t/sub; brwsum verify --against list");
    shell.run("brwsum verify --against list t --ignore-added").status(2).says("behind this link");
}

#[test]
fn without_a_path_every_line_counts() {
    let shell = listed(Shell::new());
    shell.ok("mkdir far; echo | tee x far/y; cd t; sha256sum a ../x $OLDPWD/far/y sub/c >SUMS; cd ../far; brwsum verify --against ../t/SUMS");
    shell.run("cd t; echo edit >../x; brwsum verify --against SUMS").gives(1, &["../x: CHANGED"]);
    shell
        .run("cd t; rm -r ../x sub; brwsum verify --against SUMS")
        .gives(1, &["../x: MISSING", "sub/c: MISSING"]);
    shell.ok("brwsum verify --against t/SUMS --ignore-missing").says("2 files vouched for");
    shell
        .run("mkfifo t/sub; rm t/a; mkfifo t/a; cd t; brwsum verify --against SUMS --ignore-missing")
        .gives(1, &["a: CHANGED"]);
}

#[test]
fn a_path_from_another_machine_is_matched_by_its_ending() {
    let shell = listed(Shell::new());
    shell.ok("sed 's,  t/,  /no/such/build/,' list >t/SUMS; sed 's,/,\\\\,g; s,  ,  C:,' t/SUMS >windows");
    for arguments in ["--against t/SUMS", "--against t/SUMS t", "--against windows t --exclude SUMS"] {
        shell.ok(&format!("brwsum verify {arguments}")).says("3 files vouched for").says("by the ending");
    }
    shell
        .run("cd t; echo ONE >a; brwsum tag a b --against SUMS -o m --ignore-missing")
        .gives(1, &["a: CHANGED"]);
    shell.ok("echo one >t/a; mv t/sub t/other");
    shell.run("brwsum tag t --against t/SUMS -o m").gives(1, &["t/sub/c: MISSING"]);
    let ran = shell.ok("brwsum tag t --against t/SUMS -o m --ignore-missing --json");
    assert_eq!(ran.json()[0]["summary"]["unvouched_paths"], json!(["t/SUMS", "t/other/c"]));
    ran.says("no list vouches for t/SUMS, t/other/c");
}

#[test]
fn a_file_that_has_moved_up_does_not_pass_by_its_ending() {
    let shell = listed(Shell::new());
    shell.ok("cd t; sha256sum a b sub/c >SUMS; mv sub/c c; rmdir sub");
    shell.run("brwsum verify --against t/SUMS t").gives(1, &["t/sub/c: MISSING", "t/c: ADDED"]);
    for command in ["verify", "tag t -o m"] {
        shell.run(&format!("brwsum {command} --against t/SUMS")).gives(1, &["t/sub/c: MISSING"]);
    }
    for start in ["/no/", "../no/", "C:/"] {
        shell.ok(&format!("sed s,sub/,{start}, t/SUMS >t/S; brwsum verify --against t/S t --exclude SUMS"));
    }
}

#[test]
fn an_ending_is_never_a_guess() {
    let shell = Shell::new();
    shell.ok("echo one >tool; echo >notes; sha256sum notes >base");
    let list = |lines: &[(&str, &str)]| {
        let line = |(text, path): &(&str, &str)| format!("echo {text} | sha256sum | sed s,-,{path}, >>SUMS;");
        shell.ok(&format!("cp base SUMS; {}", lines.iter().map(line).collect::<String>()));
    };
    list(&[("one", "/no/linux/tool"), ("two", "/no/mac/tool")]);
    shell.ok("brwsum tag tool notes --against SUMS -o m").says("no list vouches for tool");
    shell.run("brwsum verify --against SUMS tool notes").status(2);
    shell.run("brwsum verify --against SUMS").status(1);
    list(&[("one", "/no/build/gone")]);
    shell.run("brwsum verify --against SUMS . --ignore-added").gives(1, &["/no/build/gone: MISSING"]);
    list(&[("one", "/no/old/tool"), ("two", "tool")]);
    shell.run("brwsum verify --against SUMS tool").gives(1, &["tool: CHANGED"]);
    list(&[("one", "/no/tool"), ("two", "/no/bin/tool")]);
    shell
        .run("mkdir bin; cp tool bin; brwsum verify --against SUMS bin/tool")
        .gives(1, &["bin/tool: CHANGED"]);
    list(&[("one", "bin/tool")]);
    shell.run("rm bin/tool; brwsum tag . --against SUMS -o n").gives(1, &["bin/tool: MISSING"]);
    shell.run("brwsum verify --against SUMS").gives(1, &["bin/tool: MISSING"]);
}
