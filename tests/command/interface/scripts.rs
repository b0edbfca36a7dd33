//! Output for other programs: `verify --list`, and errors in JSON.

use crate::shell::{KEY, Shell};

#[test]
fn a_list_has_each_path_that_differs_once() {
    let shell = Shell::tagged("--metadata mode");
    shell.run("brwsum verify m --list -0").gives(0, &[]);
    shell.ok(r"echo >t/a; mv t/b t/z; chmod 600 t/z; echo >$'t/new\n\xff'");
    shell.run("brwsum verify m --list").gives(1, &["t/a", "t/b", "t/z", r"t/new\x0a\xff"]);
    shell.run("brwsum verify m --list -0 >list").status(1);
    assert_eq!(std::fs::read(shell.path("list")).unwrap(), b"t/a\0t/b\0t/z\0t/new\n\xff\0");
    shell
        .run("brwsum verify m --list -0 --files-from <(printf 't/a\\0t/sub\\0') | tr '\\0' :")
        .gives(1, &["t/a:"]);
    shell.run("brwsum verify m --list -0 --status").gives(1, &[]);
    shell.run("brwsum verify m -0").status(2).says("--files-from");
    shell.run("brwsum verify m --list -v").gives(2, &[]);
}

#[test]
fn rsync_restores_what_is_listed() {
    let shell = Shell::tagged("");
    if shell.has("rsync") {
        shell
            .run("mkdir copy; cp -a t copy; echo ONE >t/a; rm -r t/sub; brwsum verify m --list -0 >list")
            .status(1);
        shell.ok("rsync -aI --from0 --files-from=list copy .; brwsum verify m");
    }
}

#[test]
fn with_json_an_error_is_one_object() {
    let shell = Shell::tagged("");
    shell.ok("brwsum keygen other; sed s/t.a/t-a/ m >bad");
    let key_as_path = format!("verify m -k {}", KEY.trim());
    for (command, kind, status, words) in [
        ("verify m -k other", "wrong_secret", 3, "wrong key"),
        ("verify bad", "damaged", 3, "line"),
        ("update m --label x", "unexpected", 3, "label"),
        ("scrub gone --state s", "io", 2, "No such file"),
        ("tag t -o m", "io", 2, "exists"),
        ("show t/a", "damaged", 3, "not a brwsum manifest"),
        ("verify m --shard 9/2", "usage", 2, "invalid value '9/2'"),
        ("diff m", "usage", 2, "<NEW>"),
        ("verify", "usage", 2, "no manifest was found"),
        (&key_as_path, "usage", 2, "in place of a file"),
        ("verify brwsum-key-1:abc", "io", 2, "brwsum-key-1:…"),
    ] {
        let lines = shell.run(&format!("brwsum {command} --json")).status(status).json();
        let [line] = &lines[..] else { panic!("{command}: {lines:?}") };
        assert_eq!(
            (line["error"]["kind"].as_str(), &line["error"]["exit_status"]),
            (Some(kind), &status.into())
        );
        assert!(line["error"]["message"].as_str().unwrap().contains(words), "{line}");
    }
    shell.run("brwsum verify gone --json --status").gives(2, &[]);
    shell.run("brwsum verify -- --json").gives(2, &[]);
}

#[test]
fn every_json_summary_lists_the_warnings_that_were_printed() {
    let shell = Shell::tagged("");
    shell.ok("echo $BRWSUM_KEY >key; chmod 644 key; brwsum tag t --shard 1/1 --salt $SALT -o part");
    let readable = &["readable_secret"][..];
    for (command, kinds) in [
        ("verify m", &[][..]),
        ("verify m -k key", readable),
        ("update m -k key", readable),
        ("repair m -k key", readable),
        ("scrub m --state s --report -k key", readable),
        ("diff m m -k key", readable),
        ("merge part -o whole -k key", readable),
        ("retag m -k key -a clhash -o weak", &["weak_algorithm", "readable_secret"]),
        ("tag t --exclude a/b -o new -k key", &["readable_secret", "pattern"]),
        ("verify m <&3", &["stdin"]),
    ] {
        let ran = shell.ok(&format!("rm -f p; mkfifo p; exec 3<>p; echo >&3; brwsum {command} --json"));
        let lines = ran.json();
        let warnings = lines.last().unwrap()["summary"]["warnings"].as_array().unwrap();
        let field = |name| warnings.iter().map(|warning| warning[name].as_str().unwrap()).collect::<Vec<_>>();
        let printed: Vec<_> =
            ran.err.lines().filter_map(|line| line.strip_prefix("brwsum: warning: ")).collect();
        assert_eq!((&field("kind")[..], field("message")), (kinds, printed), "{command}");
    }
}

#[test]
fn the_docs_list_every_kind_of_warning() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/scripting.md")).unwrap();
    for kind in brwsum::Warning::kinds().chain(["prompt", "readable_secret", "stdin", "weak_algorithm"]) {
        assert!(page.contains(&format!("\n| `{kind}` |")), "{kind}");
    }
}

#[test]
fn a_failure_after_a_manifest_was_replaced_keeps_its_kind_and_its_message() {
    let shell = Shell::tagged("");
    if !shell.can_trace() {
        return;
    }
    // The first fails while the results are reported, and the second when they are flushed at the end.
    for (change, flags) in [("echo longer >t/a", "--accept changed"), ("touch t/new", "")] {
        let inject = "strace -f -o trace -P $PWD/out -e write -e inject=write:error=EPIPE:when=1";
        let script = format!("{change}; : >out; {inject} brwsum update m -j 1 --json {flags} >out");
        shell.run(&script).fails(2, "m was replaced all the same");
        assert!(shell.read("out").contains(r#"{"error":{"kind":"io","#), "{}", shell.read("out"));
    }
}
