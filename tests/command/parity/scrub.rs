//! `scrub` and `show` tell the state of the parity, and `repair` makes it anew.

use super::{protected, tree};

#[test]
fn damaged_parity_fails_a_scrub_until_it_is_repaired() {
    for (damage, line) in [
        ("rot $P/*.blocks 9000", ".blocks: CORRUPT"),
        ("truncate -s -1 $P/*.blocks", ".blocks: CORRUPT"),
        ("rm $P/*.blocks", ".blocks: MISSING"),
        ("rot $P/*.index 0", ".index: CORRUPT"),
        ("rot $P/*.settings 0", ".settings: CORRUPT"),
        ("rm $P/*.index", "parity: MISSING"),
        ("rm $P/*.index $P/*.blocks", "parity: MISSING"),
    ] {
        let shell = protected();
        // The second run reads one file, which is not the group's first.
        for scrub in [format!(". tools; {damage}; brwsum scrub t"), "brwsum scrub t t/b".into()] {
            let ran = shell.run(&scrub).status(1);
            assert!(ran.out.lines().count() == 1 && ran.out.trim_end().ends_with(line), "{ran:#?}");
        }
        shell.ok(". tools; brwsum repair t; brwsum scrub t t/b; brwsum scrub t; rm t/small; brwsum repair t --restore missing; same");
    }
}

#[test]
fn a_lost_group_is_reported_beside_other_findings() {
    let ran = protected().run(". tools; rm $P/*.index $P/*.blocks; rot t/a 0; brwsum scrub t").status(1);
    assert!(ran.out.starts_with("a: CORRUPT\n") && ran.out.ends_with("parity: MISSING\n"), "{ran:#?}");
}

#[test]
fn parity_that_was_deleted_whole_is_missing_until_it_is_written_or_removed() {
    for (manifest, parity) in [("t", "t/.brwsum/parity"), ("m", "m.parity")] {
        let shell = protected();
        shell.ok(&format!("brwsum tag t/a -o m --parity 5%; brwsum scrub {manifest}"));
        for cure in ["", "--remove"] {
            shell.ok(&format!("rm -r {parity}"));
            for _ in 0..2 {
                let ran = shell.run(&format!("brwsum scrub {manifest}")).status(1).says("brwsum protect");
                assert!(ran.out.ends_with(&format!("{parity}: MISSING\n")), "{ran:#?}");
            }
            shell.ok(&format!("brwsum protect {manifest} {cure}; brwsum scrub {manifest}"));
        }
    }
    protected().ok("brwsum scrub t; cp -a t u; rm -r u/.brwsum/parity; brwsum scrub u");
}

#[test]
fn a_rotten_file_is_not_taken_for_lost_parity() {
    let script = ". tools; brwsum init t; rot t/a 0; brwsum protect t >/dev/null || brwsum scrub t";
    tree().run(script).gives(1, &["a: CORRUPT"]);
}

#[test]
fn damaged_parity_stays_for_a_file_that_needs_it() {
    let shell = protected();
    shell.run(". tools; rot $P/*.blocks 0; rot t/a 0; brwsum protect t").status(1).never_says("made anew");
    shell.ok(". tools; brwsum repair t; same; brwsum scrub t");
}

#[test]
fn an_index_that_reads_again_later_is_still_there() {
    let script =
        ". tools; i=$(echo $P/*.index); cp $i index; : >$i; rot t/a 0; brwsum protect t || cp index $i
        brwsum repair t; same";
    protected().ok(script);
}

#[test]
fn show_says_how_much_is_protected() {
    let script = ". tools; brwsum init t; rot t/small 0; brwsum protect t >/dev/null || brwsum show t | grep -E '^(parity|(un)?protected) '";
    tree().run(script).gives(0, &["parity 5%", "protected 600000", "unprotected 5000"]);
}
