//! `update --against`, and manifests as lists.

use super::against::listed;
use crate::shell::Shell;

#[test]
fn the_server_recipe_refuses_a_trojan() {
    let shell = Shell::new();
    shell.ok("mkdir -p root/usr/bin; ln -s usr/bin root/bin; echo old | tee root/usr/bin/{curl,tool}
        brwsum tag -C root /usr/bin --metadata all -o m
        echo newer | tee root/usr/bin/{curl,tool}; (cd root; md5sum usr/bin/curl bin/tool) >curl.md5sums
        echo trojan >root/usr/bin/curl");
    let update = "printf '%s\\n' /. /usr /usr/bin /usr/bin/curl /bin/tool |
        brwsum update m -C root --files-from - --no-recursion --against curl.md5sums";
    let findings = ["/usr/bin/curl: CHANGED (not accepted)", "/usr/bin/tool: CHANGED (accepted)"];
    shell.run(update).gives(1, &findings).says("other content than the list has: /usr/bin/curl");
    shell.run(&format!("{update} --accept all,corrupt")).gives(1, &findings[..1]);
    shell.run("brwsum verify m -C root").gives(1, &["/usr/bin/curl: CHANGED"]);
    shell.ok(&format!("echo newer >root/usr/bin/curl; {update}; brwsum verify m -C root"));
}

#[test]
fn what_no_list_vouches_for_is_left() {
    let shell = listed(Shell::new());
    shell.ok("brwsum tag t -o m; mkdir t/d; echo new | tee t/a t/d/{good,root,stray}; chmod u+s t/a t/d/root
        ln -s good t/d/link; mv t/b t/moved; sha256sum t/a t/sub/c t/d/{good,root,link} >list");
    let findings = [
        "t/a: CHANGED (not accepted)",
        "t/b: MOVED to t/moved (not accepted)",
        "t/d: ADDED (accepted)",
        "t/d/good: ADDED (accepted)",
        "t/d/link: ADDED (not accepted)",
        "t/d/root: ADDED (not accepted)",
        "t/d/stray: ADDED (not accepted)",
    ];
    let ran = shell.run("brwsum update m --against list --accept all").gives(1, &findings);
    ran.says("privilege: t/a and 1 more").says("no list vouches for t/d/link, t/d/stray, t/moved");
    shell.ok("rm t/d/{link,stray}; chmod u-s t/a t/d/root; sha256sum t/a t/moved t/d/root >list
        brwsum update m --against list; brwsum verify m");
}

#[test]
fn no_directory_takes_the_place_of_an_entry() {
    let shell = listed(Shell::new());
    shell.ok("mkdir t/d empty; brwsum tag t -o m; sha256sum t/a >list; rm -d t/b t/d; mkdir t/b; ln -s ../empty t/d");
    let findings = ["t/b: CHANGED (not accepted)", "t/d: CHANGED (not accepted)"];
    shell.run("brwsum update m t/a t/b t/d --against list").gives(1, &findings);
}

#[test]
fn the_list_must_hold_even_where_the_manifest_does() {
    let shell = listed(Shell::new());
    shell.ok("echo trojan >t/a; rm t/b; brwsum tag t -o m; rm t/sub/c");
    let findings = ["t/sub/c: MISSING (not accepted)", "t/a: CHANGED (not accepted)", "t/b: MISSING"];
    shell.run("brwsum update m --against list --accept all").gives(1, &findings);
    shell.ok("echo one >t/a; brwsum update m --against list --accept all --ignore-missing; brwsum verify m");
}

#[test]
fn an_authentic_manifest_is_a_list() {
    let shell = listed(Shell::new());
    shell.ok("brwsum tag t -o m; cp -r t build; echo newer | tee build/{a,b}; ln -s a build/link; ln -s a build/other
        brwsum tag build -o release; cp -a build/. t; rm -r build; brwsum tag t --against release -o whole
        echo trojan >t/b; ln -sf b t/other");
    shell.run("brwsum tag t --against release -o n --resume").gives(1, &["t/b: CHANGED", "t/other: CHANGED"]);
    shell.run("sed s,build/b,build/B, release >forged; brwsum update m --against forged").status(3);
    let findings = [
        "t/a: CHANGED (accepted)",
        "t/b: CHANGED (not accepted)",
        "t/link: ADDED (accepted)",
        "t/other: ADDED (not accepted)",
    ];
    shell.run("brwsum update m --against release").gives(1, &findings);
}

#[test]
fn no_plain_list_takes_the_place_of_what_is_named_as_a_manifest() {
    let shell = listed(Shell::new());
    shell.ok("brwsum tag t -o m; mkdir -p d/.brwsum; echo trojan >t/a; sha256sum t/a | tee r.brwsum d/.brwsum/manifest");
    for command in ["update m", "tag t -o n", "verify"] {
        for list in ["r.brwsum", "d/.brwsum/manifest"] {
            shell.run(&format!("brwsum {command} --against {list}")).fails(3, "named as a manifest");
        }
    }
}

#[test]
fn a_signed_manifest_is_a_list_only_under_its_signer() {
    let shell = listed(Shell::new());
    if !shell.has("ssh-keygen") {
        return;
    }
    shell.ok("for key in me other; do ssh-keygen -q -t ed25519 -N '' -f $key; done
        brwsum tag t -o m; echo newer | tee t/a t/b; brwsum tag t --sign me -o release; echo trojan >t/b");
    for flags in [
        "release",
        "release --against-signer other.pub",
        "list --against-signer me.pub",
        "<(cat m) --against-signer me.pub",
    ] {
        shell.run(&format!("brwsum update m --against {flags}")).gives(3, &[]);
    }
    let findings = ["t/a: CHANGED (accepted)", "t/b: CHANGED (not accepted)"];
    shell.run("brwsum update m --against release --against-signer me.pub").gives(1, &findings);
    shell
        .run(
            "sha256sum t/a >list; brwsum tag t --sign me -o own; mv t/b t/moved
            brwsum update own --sign me --against list",
        )
        .gives(1, &["t/b: MOVED to t/moved (not accepted)"]);
}
