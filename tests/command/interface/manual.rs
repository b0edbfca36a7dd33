//! Help, man pages and completions.

use crate::shell::Shell;

const SUBCOMMANDS: &[&str] = &[
    "keygen",
    "init",
    "protect",
    "copy",
    "cat",
    "tag",
    "verify",
    "update",
    "show",
    "diff",
    "algorithms",
    "bench",
    "generate",
    "digest",
    "scrub",
    "repair",
    "retag",
    "merge",
];

#[test]
fn man_pages_and_completions_are_not_stale() {
    let ran = Shell::new().run(
        "sh $PROJECT/scripts/generate; diff -r man $PROJECT/man; diff -r completions $PROJECT/completions",
    );
    assert_eq!(ran.status, Some(0), "run scripts/generate: {ran:#?}");
}

#[test]
fn each_page_has_its_sections_and_all_that_the_help_says() {
    let shell = Shell::new();
    for page in SUBCOMMANDS.iter().copied().chain(["", "format"]) {
        let text = shell.ok(&format!("brwsum generate man {page}")).out;
        for section in [".SH EXIT STATUS", ".SH ENVIRONMENT", ".SH EXAMPLES"] {
            assert!(text.replace('"', "").contains(section), "{page} has no {section}");
        }
    }
    assert!(shell.ok("brwsum generate man tag").out.contains("Do not enter other file systems"));
    shell.run("brwsum generate man nothing").fails(2, "the pages are keygen, init, tag");
    shell.run("brwsum generate bash tag").fails(2, "only `generate man`");
    if shell.has("mandoc") {
        // Paragraphs are not wrapped in the source, which changes nothing that is shown.
        let ran = shell.run("mandoc -T lint $PROJECT/man/*");
        let is_about_length = |line: &str| line.contains("STYLE: input text line longer than 80 bytes");
        assert!(matches!(ran.status, Some(0 | 1)) && ran.out.lines().all(is_about_length), "{ran:#?}");
    }
}

#[test]
fn the_short_help_fits_a_screen_and_opens_with_an_example() {
    let shell = Shell::new();
    for command in SUBCOMMANDS.iter().copied().chain([""]) {
        let help = shell.ok(&format!("brwsum {command} -h")).out;
        assert!(help.starts_with("Example:\n") && help.lines().count() <= 24, "{help}");
        assert!(help.lines().all(|line| line.chars().count() <= 80), "{help}");
    }
}

/// What is typed, and a word that completing it must offer.
const COMPLETIONS: [(&str, &str); 9] = [
    ("brwsum ver", "verify"),
    ("brwsum tag -a 4-decbrwhash13", "4-decbrwhash1305"),
    ("brwsum verify --kernel port", "portable"),
    ("brwsum verify --ignore-a", "--ignore-added"),
    ("brwsum verify arch", "archive.brwsum"),
    ("brwsum tag -k arch", "archive.brwsum"),
    ("brwsum init pho", "photos/"),
    ("brwsum verify pho", "photos/"),
    ("brwsum repair photos --from pho", "photos/"),
];

#[test]
fn fish_completes_names_kernels_and_paths() {
    let shell = Shell::new();
    if shell.has("fish") {
        shell.ok("touch archive.brwsum; mkdir photos");
        for (typed, offered) in COMPLETIONS {
            let ran = shell.ok(&format!(
                "fish -N -c 'source $PROJECT/completions/brwsum.fish; complete -C \"{typed}\"'"
            ));
            assert!(ran.out.starts_with(offered), "{ran:#?}");
        }
    }
}

/// Types each line into an interactive shell with a Tab, and has the shell print what it became.
fn type_and_tab(program: &str, set_up: &str) {
    let shell = Shell::new();
    if !shell.has(program.split(' ').next().unwrap()) {
        return;
    }
    shell.ok("touch archive.brwsum; mkdir photos");
    let mut terminal = super::terminal::Terminal::start(&shell, program);
    terminal.type_in(&format!("{set_up}; PS1=$((6 * 7))'>'\n"));
    for (typed, offered) in COMPLETIONS {
        terminal.wait_for("42>");
        // Ctrl-A goes to the start of the line, and Ctrl-E to its end.
        terminal.type_in(&format!("{typed}\t\x01printf '[%s]' \x05; echo $((8 * 9))end\n"));
        let shown = terminal.wait_for("72end");
        // zsh takes the slash away again.
        assert!(
            shown.replace("/]", "]").contains(&format!("[{}]", offered.trim_end_matches('/'))),
            "{typed}: {shown:?}"
        );
    }
    terminal.type_in("exit\n");
    terminal.finish();
}

#[test]
fn bash_completes_names_kernels_and_paths() {
    type_and_tab("bash --norc", "source $PROJECT/completions/brwsum.bash");
}

#[test]
fn zsh_completes_names_kernels_and_paths() {
    type_and_tab("zsh -f", "bindkey -e; fpath+=($PROJECT/completions); autoload compinit; compinit -u -D");
}

#[test]
fn the_long_help_wraps_and_names_the_statuses_and_variables() {
    let shell = Shell::new();
    for command in SUBCOMMANDS.iter().copied().chain([""]) {
        let help = shell.ok(&format!("COLUMNS=60 brwsum {command} --help")).out;
        for words in ["Exit status:", "BRWSUM_KEY\n", "BRWSUM_KEY_FILE", "BRWSUM_PASSPHRASE"] {
            assert!(help.contains(words), "no {words} in {help}");
        }
        // clap never breaks the usage line.
        assert!(help.lines().all(|line| line.chars().count() <= 60 || line.starts_with("Usage:")), "{help}");
    }
}

#[test]
fn an_unknown_command_suggests_the_one_that_was_meant() {
    let shell = Shell::new();
    for (typed, meant) in [("check", "verify"), ("create", "tag"), ("verfy", "verify"), ("INFO", "show")] {
        shell
            .run(&format!("brwsum {typed} m"))
            .fails(2, &format!("`brwsum {meant}`"))
            .never_says("to tag a file");
    }
    shell.run("brwsum xyzzy").fails(2, "--help").never_says("to tag a file").never_says("meant");
    shell.run("touch check; brwsum check").fails(2, "`brwsum verify`").says("`brwsum tag check`");
}

#[test]
fn a_tree_in_place_of_its_manifest_points_to_the_manifest_beside_it() {
    let shell = Shell::tagged("");
    shell.run("brwsum verify t").fails(2, "`brwsum init t` makes one").never_says("did you mean");
    shell.ok("cp m t.brwsum; cp m t/a.brwsum; cp m gone.brwsum; brwsum keygen other");
    for command in ["verify t", "verify t/", "update t", "show t"] {
        shell.run(&format!("brwsum {command}")).fails(2, "did you mean t.brwsum?");
    }
    shell.run("brwsum verify gone").fails(2, "did you mean gone.brwsum?");
    shell.run("brwsum verify t/a").fails(3, "did you mean t/a.brwsum?");
    shell.run("cp m m.brwsum; brwsum verify m -k other").fails(3, "wrong key").never_says("did you mean");
}

#[test]
fn each_flag_has_one_spelling_and_one_heading_and_is_in_the_manual() {
    let (shell, mut known) = (Shell::new(), std::collections::HashMap::new());
    let completions = shell.ok("brwsum generate fish").out;
    for command in SUBCOMMANDS {
        let (help, mut heading) = (shell.ok(&format!("brwsum {command} --help")).out, "");
        let page = shell.ok(&format!("brwsum generate man {command}")).out.replace("\\-", "-");
        for line in help.lines() {
            heading = line.strip_suffix(':').filter(|line| !line.starts_with(' ')).unwrap_or(heading);
            let is_flag = line.starts_with("  -") || line.starts_with("      --");
            let Some(flag) = line.split(' ').find(|word| word.starts_with("--")).filter(|_| is_flag) else {
                continue;
            };
            assert_eq!(heading == "Options", flag == "--help", "{command} {flag}");
            let spelling = format!("{heading}: {line}");
            assert_eq!(known.entry(flag.to_owned()).or_insert(spelling.clone()), &spelling, "{command}");
            assert!(page.contains(&format!("\\fB{flag}\\fR")), "{command} {flag}");
            let completes = |line: &str| {
                line.contains(&format!("subcommand {command}\""))
                    && line.contains(&format!("-l {}", &flag[2..]))
            };
            assert!(completions.lines().any(completes), "{command} {flag}");
        }
    }
    assert!(known.len() > 60, "{known:?}");
}
