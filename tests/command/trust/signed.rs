//! Signed manifests: who is believed, which keys sign, and each operation.

use crate::shell::{Shell, can_prompt};

/// The tree `t` and its manifest `m`, signed with the key `me`. `other` is a second key. The variable has no key.
pub fn signed(flags: &str) -> Option<Shell> {
    let shell = Shell::new();
    shell.has("ssh-keygen").then(|| {
        shell.ok("for key in me other; do ssh-keygen -q -t ed25519 -N '' -C $key@host -f $key; done");
        shell.tag_a_tree(&format!("--sign me {flags}"));
        shell
    })
}

/// Defines `resign KEY FLAGS`, which gives a manifest on standard input a valid signature and seal, without brwsum.
pub const RESIGN: &str = r#"resign() {
        sed '/^signature /,$d' >text
        echo "signature $(ssh-keygen -q -Y sign -n ${NAMESPACE:-brwsum} -f "$@" <text | sed '/^-/d' | tr -d '\n')" >line
        cat text line; echo "seal $(cat text line | b3sum --no-names)"
    }"#;

#[test]
fn the_frozen_manifest_is_written_byte_for_byte() {
    let shell = Shell::new();
    shell.ok(
        "vectors=$PROJECT/tests/vectors; bash $vectors/make-sample; install -m 600 $vectors/sample.ssh key
        brwsum tag sample --sign key --salt $SALT | cmp - $vectors/signed.brwsum
        brwsum verify $vectors/signed.brwsum --signer $vectors/sample.ssh.pub",
    );
}

#[test]
fn a_signer_gets_every_verdict_and_is_named() {
    let Some(shell) = signed("") else { return };
    let fingerprint = shell.ok("ssh-keygen -lf me.pub | cut -d' ' -f2").out.trim().to_owned();
    let verify = || shell.run("brwsum verify m --signer other.pub --signer me.pub");
    verify().gives(0, &[]).says(&format!("signed by {fingerprint} (me@host)")).says("serial 1");
    let summary = &shell.ok("brwsum verify m --signer me.pub --json").json()[0]["summary"];
    assert_eq!(summary["signer"]["fingerprint"], fingerprint);
    shell
        .ok("brwsum verify m --signer me.pub --shard 1/1 --json -q >shard; brwsum merge --results shard")
        .says(&format!("signed by {fingerprint} (me@host)"));
    shell.ok("echo new >t/new");
    verify().gives(1, &["t/new: ADDED"]).says("--sign KEY").says("--signer me.pub");
    shell.ok("rm t/new; echo ONE >t/a; touch -d @1000 t/a; echo longer >t/b; mv t/sub/c t/c");
    let mut found: Vec<_> = verify().status(1).out.lines().map(str::to_owned).collect();
    found.sort();
    assert_eq!(found, ["t/a: CORRUPT", "t/b: CHANGED", "t/sub/c: MOVED to t/c"]);
}

#[test]
fn tags_are_those_of_b3sum_and_ssh_keygen_checks_the_signature() {
    let Some(shell) = signed("").filter(|shell| shell.has("b3sum")) else { return };
    shell.ok("for size in 0 1 1024 32768 65537 5000000; do head -c $size /dev/urandom >t/$size; done
        brwsum tag t --sign me --metadata none -o m --force
        awk '$1 == \"f\" { print $2 \"  \" $4 }' m >sums; test $(wc -l <sums) = 9; b3sum -c sums");
    let page = include_str!("../../../docs/keys.md");
    let recipe =
        page.split("```").find(|block| block.contains("-Y verify")).unwrap().trim_start_matches("sh");
    shell.ok("cp m dist.brwsum; echo release $(cat me.pub) >allowed_signers");
    assert!(shell.ok(recipe).out.contains("Good \"brwsum\" signature for release"));
    shell.ok("sed -i 's/^serial 1/serial 2/' dist.brwsum");
    shell.run(recipe).status(255);
}

#[test]
fn there_is_no_downgrade() {
    let Some(shell) = signed("") else { return };
    shell.ok("brwsum tag t -o sealed; (umask 077; echo $BRWSUM_KEY >key); mkdir -p .config/brwsum");
    let run = |script: &str| shell.run(&format!("seal() {{ sed -n 's/^seal //p' $1; }}; {script}"));
    run("brwsum verify m --signer other.pub").fails(3, "wrong signer");
    for signer in
        ["brwsum verify sealed --signer me.pub -k key", "BRWSUM_SIGNERS=me.pub brwsum verify sealed"]
    {
        run(&format!("{signer} --expect-seal $(seal sealed)")).fails(3, "not signed");
        run(&format!("{signer} --salvage")).fails(3, "not signed");
    }
    run("brwsum verify m").fails(3, "only a signer");
    run("BRWSUM_SIGNERS=me.pub brwsum verify m -k key --expect-seal $(seal m)").fails(3, "only a signer");
    run("BRWSUM_SIGNERS=me.pub brwsum verify m --signer other.pub").fails(3, "wrong signer");
    run("export BRWSUM_SIGNERS=me.pub; brwsum verify m; brwsum verify sealed -k key; brwsum tag t | cmp -n 30 - sealed").status(0);
    run("brwsum verify m --signer other.pub --expect-seal $(seal m)").fails(3, "wrong signer");
    for default_key in ["", "cp -p key .config/brwsum/key;"] {
        let run = |flags: &str| run(&format!("unset BRWSUM_KEY; {default_key} brwsum verify m {flags}"));
        run("").fails(2, "no signer was given");
        run("--expect-seal $(seal m)").status(0);
        run("--expect-seal $(seal sealed)").fails(3, "not the expected manifest");
    }
}

#[test]
fn a_new_seal_makes_no_alteration_pass() {
    let Some(shell) = signed("").filter(|shell| shell.has("b3sum")) else { return };
    let verify = |edit: &str| {
        shell.run(&format!(
            "{RESIGN}; reseal() {{ sed '/^seal /d' >text; cat text; echo seal $(b3sum --no-names text); }}
            ({edit}) <m >edited; brwsum verify edited --signer me.pub"
        ))
    };
    verify("resign me | tee same | sed 's/$/\\r/'; cmp same m").status(0);
    verify("sed '/t.b$/d'").fails(3, "the seal is broken").never_says("--salvage");
    verify("sed '/t.b$/d' | reseal").fails(3, "the signature does not hold");
    verify("sed '/^signature/d' | reseal").fails(3, "the signature should be here");
    verify("sed '/^signature/p' | reseal").fails(3, "the seal should be here");
    verify("sed '/^signature/a d - - - - u' | reseal").fails(3, "the seal should be here");
    verify("sed 's/^signature ..../signature /' | reseal").fails(3, "malformed");
    verify("resign other").fails(3, "wrong signer");
    verify("NAMESPACE=git resign me").fails(3, "another namespace");
    verify("sed 's/^algorithm .*/algorithm 256-auth256/' | resign me").fails(3, "must use blake3");
    verify("sed '/^serial/d' | resign me").status(3);
    verify("ssh-keygen -q -s other -I me me.pub; resign me-cert.pub").fails(3, "certificates");
    shell
        .run("sed '/t.b$/d' m | brwsum verify - --signer me.pub --salvage")
        .fails(3, "nothing can be salvaged");
}

#[test]
fn the_options_of_a_signer_are_honoured_or_refused() {
    let Some(shell) = signed("") else { return };
    let verify = |before: &str| {
        shell.run(&format!(
            "{{ echo '# keys'; cat other.pub; echo; echo '{before}' $(cat me.pub); }} >signers; brwsum verify m --signer signers"
        ))
    };
    verify("").status(0);
    verify("a@b,c@d").status(0).says("(a@b,c@d)");
    for patterns in ["brwsum", "git,brwsum", "*", "b?w*m*", "!git,*sum"] {
        verify(&format!("\"a b\" namespaces=\"{patterns}\"")).status(0);
    }
    for patterns in ["git", "brw", "brwsum?", "*,!b*", "!git", "", "BRWSUM"] {
        verify(&format!("a namespaces=\"{patterns}\"")).fails(3, "wrong signer");
    }
    for before in [
        "a cert-authority",
        "cert-authority",
        "namespaces=\"git\"",
        "a valid-before=\"20000101\"",
        "a namespaces=\"*\",valid-after=\"29990101\"",
        "@revoked host",
        "!a",
        "a b c",
    ] {
        verify(before).fails(2, "line 4");
    }
    shell.run("brwsum verify m --signer me").fails(2, "this is a private key");
    shell.run("brwsum verify m --signer /dev/null").fails(2, "no key");
    shell.run("brwsum verify m --signer /dev/zero").fails(2, "limit of 16 MiB");
}

#[test]
fn each_kind_of_key_signs_and_weak_ones_do_not() {
    let Some(shell) = signed("") else { return };
    let sign = |kind: &str| {
        shell.run(&format!(
            "rm -f key*; ssh-keygen -q -N '' -f key -t {kind}; brwsum tag t --sign key -o m --force"
        ))
    };
    for kind in ["ecdsa -b 256", "ecdsa -b 384", "ecdsa -b 521", "ecdsa -m PEM", "rsa -b 2048"] {
        sign(kind).status(0);
        shell.ok("PATH=$(dirname $(command -v brwsum)) brwsum verify m --signer key.pub");
    }
    sign("rsa -b 1024").fails(2, "2048");
    shell.run("brwsum verify m --signer key.pub").fails(2, "2048");
    shell.ok("{ head -1 me; sed '/^-/d' me | base64 -d | sed 's/ssh-ed/ssh\\x1bed/' | base64 -w70; tail -1 me; } >bad");
    shell.run("brwsum tag t --sign bad").fails(2, "the SSH key is damaged").never_says("\x1b");
    shell.run("brwsum tag t --sign t/a").fails(2, "not an SSH key");
    shell.run("brwsum tag t --sign me -a 4-decbrwhash1305").fails(2, "must use blake3");
}

#[test]
fn a_key_with_a_passphrase_or_in_an_agent_signs() {
    let Some(shell) = signed("").filter(|shell| shell.has("script") && shell.has("ssh-agent")) else {
        return;
    };
    shell.ok("cp me locked; ssh-keygen -q -p -a 1 -N secret -f locked; mkdir away; mv me away");
    let typing = |passphrase: &str| {
        shell.run(&format!(
            ": >seen; {{ until grep -q Passphrase seen; do sleep 0.05; done; echo {passphrase}; }} |
            script -qefc 'brwsum tag t --sign locked -o typed' seen"
        ))
    };
    if can_prompt() {
        assert!(typing("wrong").status(2).out.contains("wrong passphrase"));
        typing("secret").status(0);
        shell.ok("brwsum verify typed --signer me.pub");
    }
    shell.run("brwsum tag t --sign me.pub").fails(2, "ssh-keygen");
    let in_agent = |script: &str| {
        shell.run(&format!("ssh-agent -a $PWD/agent$$ bash -ec 'ssh-add -q away/me; {script}'"))
    };
    in_agent("brwsum tag t --sign me.pub -o a; brwsum tag t --sign locked -o b; brwsum init t --sign me.pub")
        .status(0);
    shell.ok("for manifest in b a; do brwsum verify $manifest --signer me.pub --ignore-added; done; brwsum verify t --signer me.pub");
    in_agent("brwsum tag t --sign me.pub -o c --resume").fails(2, "cannot be resumed");
}

#[test]
fn only_a_key_that_signs_writes_a_signed_manifest() {
    let Some(shell) = signed("") else { return };
    shell.ok("cp m old; echo new >t/new; brwsum update m --signer me.pub -n");
    shell.run("brwsum update m --signer me.pub").fails(2, "--sign KEY");
    shell.run("brwsum retag m --signer me.pub").fails(2, "--sign KEY");
    shell.run("brwsum update m --sign other").fails(3, "wrong signer");
    shell.run("brwsum update m --sign me --signer other.pub").fails(3, "wrong signer");
    shell.ok("cmp m old; brwsum update m --sign other --signer me.pub").says("the new manifest is signed by");
    shell.ok("brwsum verify m --signer other.pub --min-serial 2");
    shell.run("brwsum diff old m --signer me.pub").fails(3, "wrong signer");
    shell.ok("echo ONE >t/a; brwsum tag t --sign me -o anew");
    shell.run("brwsum diff old anew --signer me.pub").gives(1, &["t/a: CHANGED", "t/new: ADDED"]);

    shell.ok("for k in 1 2; do brwsum tag t --sign me --like anew --shard $k/2 -o part$k; done
        brwsum merge part1 part2 --sign me | cmp - anew
        brwsum tag t --sign other --signer me.pub --like anew --shard 2/2 -o foreign");
    shell.run("brwsum merge part1 part2 --signer me.pub").fails(2, "--sign KEY");
    shell.run("brwsum merge part1 foreign --sign me").fails(3, "wrong signer");
    shell.run("brwsum verify part1 --signer me.pub").fails(3, "only part");
}

#[test]
fn retag_goes_both_ways() {
    let Some(shell) = signed("--metadata all") else { return };
    shell.ok("brwsum keygen key; brwsum retag m --signer me.pub --new-key-file key -o private; brwsum verify private -k key");
    assert!(shell.read("private").contains("algorithm 4-decbrwhash1305\nkdf key\n"));
    shell
        .ok("brwsum retag private -k key --sign other -o delivery; brwsum verify delivery --signer other.pub
        brwsum retag m --sign me; brwsum diff m delivery --signer me.pub --signer other.pub");
    shell.run("brwsum retag m --sign me --serial 1").fails(2, "must rise");
    shell.run("brwsum retag m --sign me -a 4-hash1271").fails(2, "must use blake3");
    shell.run("brwsum retag m -k key --sign me").fails(3, "only a signer");
    shell.run("echo ONE >t/a; brwsum retag private -k key --sign me -o never").status(1);
    assert!(!shell.path("never").exists());
}

#[test]
fn equal_files_are_scrubbed_protected_and_repaired_each_on_its_own() {
    let Some(shell) = signed("") else { return };
    shell.ok("head -c 200000 /dev/urandom >t/x; cp -p t/x t/y; cp -p t/x t/z; brwsum init t --sign me --parity 10%; cp -a t good");
    let run = |script: &str| shell.run(&format!("export BRWSUM_SIGNERS=me.pub; {script}"));
    let rot = |file: &str| {
        format!("printf rot | dd of=t/{file} conv=notrunc status=none; touch -r good/x t/{file}")
    };
    let summary = |script: &str| run(script).status(0).json().pop().unwrap()["summary"].take();
    assert_eq!(summary("brwsum protect t --json")["parity"]["files"], 6);
    run("brwsum scrub t t/x").status(0);
    assert_eq!(summary("brwsum scrub t --report --json")["never_checked"], 5);
    run(&format!("mv t/y t/w; brwsum update t --sign me; {}; {}; {}", rot("w"), rot("x"), rot("z")))
        .status(0);
    run("brwsum scrub t").status(1);
    run("brwsum repair t; cmp t/w good/x; cmp t/x good/x; cmp t/z good/x").status(0);
    run("sed -i 's/^signature ..../signature AAAA/' t/.brwsum/manifest; brwsum verify t").fails(3, "repair");
    run("rm t/x; brwsum repair t --from good --restore missing; brwsum verify t").status(0);
}
