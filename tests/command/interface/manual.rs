//! Help, man pages and completions.

use crate::shell::Shell;

/// Every subcommand, as the man page lists them.
fn subcommands(shell: &Shell) -> Vec<String> {
    let page = shell.ok("brwsum generate man").out;
    let names = page.lines().filter_map(|line| line.strip_prefix("brwsum\\-")?.strip_suffix("(1)"));
    let names: Vec<_> = names.map(String::from).collect();
    assert!(names.len() >= 18, "{names:?}");
    names
}

/// The subcommands, and "" for the whole command.
fn pages(shell: &Shell) -> Vec<String> {
    [subcommands(shell), vec![String::new()]].concat()
}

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
    for page in pages(&shell).into_iter().chain(["format".into()]) {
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

/// The commands that open a help.
fn example(help: &str) -> String {
    let lines =
        help.strip_prefix("Example:\n").expect(help).lines().map_while(|line| line.strip_prefix("  "));
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn the_short_help_fits_a_screen_and_opens_with_an_example() {
    let shell = Shell::new();
    for command in pages(&shell) {
        let [short, long] = ["-h", "--help"].map(|flag| shell.ok(&format!("brwsum {command} {flag}")).out);
        assert!(
            short.lines().count() <= 24 && short.lines().all(|line| line.chars().count() <= 80),
            "{short}"
        );
        assert!(example(&short).contains(&format!("brwsum {command}")), "{short}");
        assert_eq!(example(&short), example(&long));
        assert_eq!(example(&short), examples_of_page(&shell, &command)[0]);
    }
}

#[test]
fn the_short_help_has_the_flags_of_everyday_jobs() {
    let shell = Shell::new();
    for (command, flags) in [
        ("init", "--parity --exclude --against --metadata"),
        ("tag", "--output --sign --label --sums --metadata --exclude --one-file-system"),
        (
            "verify",
            "--directory --no-cache --signer --archive --against --ignore-missing --allow-growth --quiet",
        ),
        ("update", "--accept --dry-run --exclude --against --allow-growth --sign"),
        ("scrub", "--for --report --limit-rate --quiet"),
        ("repair", "--from --restore --dry-run"),
    ] {
        let help = shell.ok(&format!("brwsum {command} -h")).out;
        let options = help.split_once("Options:").unwrap().1;
        flags.split(' ').for_each(|flag| assert!(options.contains(&format!(" {flag} ")), "{flag} in {help}"));
        assert!(!options.contains("--kernel"), "{help}");
    }
}

#[test]
fn the_long_help_ends_its_flags_with_algorithms_and_tuning() {
    let shell = Shell::new();
    for command in pages(&shell) {
        let help = shell.ok(&format!("COLUMNS=80 brwsum {command} --help")).out;
        assert!(help.lines().count() <= 105, "{help}");
        let headings = help.lines().filter(|line| line.ends_with(':') && !line.starts_with(' '));
        let last = ["Algorithms:", "Tuning:", "Exit status:", "Environment:"];
        assert!(headings.map(|heading| last.iter().position(|&it| it == heading)).is_sorted(), "{help}");
    }
}

fn examples_of_page(shell: &Shell, command: &str) -> Vec<String> {
    let page = shell.ok(&format!("brwsum generate man {command}")).out;
    let blocks = page.split_once(".SH EXAMPLES").unwrap().1.split(".nf\n").skip(1);
    let escapes = [(r"\fB", ""), (r"\fR", ""), (r"\-", "-"), (r"\*(Aq", "'")];
    let plain = |roff: &str| escapes.iter().fold(roff.to_owned(), |text, (old, new)| text.replace(old, new));
    blocks.map(|block| plain(block.split("\n.fi").next().unwrap())).collect()
}

/// The files that the examples name.
const FILES: &str = r#"unset BRWSUM_KEY; mkdir -p .parallel mnt/{disk,backup,a,b}; touch .parallel/will-cite
    for file in photos/2024/a.jpg dist/app.js etc/hosts archive/a media/card/a backups/dump.sql data/{a,b} v2/a message.txt
    do mkdir -p $(dirname $file); echo $file >$file; done
    head -c 16 /dev/urandom >raw.bin; sha256sum message.txt >SHA256SUMS; (cd archive; sha256sum a >SHA256SUMS)
    tar czf app.tgz dist; mkdir .ssh; cp $PROJECT/tests/vectors/sample.ssh .ssh/id_ed25519; chmod 600 .ssh/*
    cp $PROJECT/tests/vectors/sample.ssh.pub release.pub
    pg_dump() { seq 9; }; psql() { cat; }; man() { cat; }; url=app.tgz; curl() { cat $2; }"#;

/// What an example of this command takes for granted, besides the files.
fn set_up(command: &str, example: &str) -> &'static str {
    match command {
        "" | "keygen" | "algorithms" | "bench" | "generate" | "digest" => "",
        "init" | "tag" | "copy" => "brwsum keygen",
        "merge" if example.contains("mkdir") => "brwsum keygen",
        "merge" if example.contains("verify") => "brwsum keygen; brwsum tag data -o data.brwsum",
        "merge" => "brwsum keygen; mkdir parts; for k in 1 2; do brwsum tag data --salt $SALT --shard $k/2 -o parts/$k; done",
        "diff" => "brwsum keygen; for name in old v1; do brwsum tag -C v2 . -o $name.brwsum; done; cp {old,new}.brwsum",
        "cat" => "brwsum keygen; brwsum init backups; brwsum tag app.tgz --sign .ssh/id_ed25519 -o dist.brwsum",
        _ => {
            "brwsum keygen; brwsum keygen new.key; for key in old brwsum; do cp .config/brwsum/key $key.key; done
            brwsum init photos; brwsum tag photos -o photos.brwsum; brwsum tag dist --sign .ssh/id_ed25519 -o dist.brwsum"
        }
    }
}

#[test]
fn every_example_of_the_help_and_the_man_pages_runs() {
    let shell = Shell::new();
    let has_tools = ["parallel", "openssl"].iter().all(|tool| shell.has(tool));
    for command in pages(&shell) {
        for example in examples_of_page(&shell, &command) {
            let copies =
                "for copy in disk/Pictures backup/photos Photos-2024; do cp -a photos mnt/$copy; done";
            let copies = if command == "copy" { "" } else { copies };
            let local = ["mnt", "media", "etc"]
                .iter()
                .fold(example.clone(), |text, top| text.replace(&format!("/{top}"), top));
            assert!(!local.contains(" /") && !local.contains("=/"), "it would leave its directory: {local}");
            if has_tools || !example.contains("parallel") {
                Shell::new().ok(&format!("{FILES}\n{}\n{copies}\n{local}", set_up(&command, &example)));
            }
        }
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
    for command in pages(&shell) {
        let help = shell.ok(&format!("COLUMNS=60 brwsum {command} --help")).out;
        for words in ["Exit status:", "BRWSUM_KEY ", "BRWSUM_KEY_FILE", "BRWSUM_PASSPHRASE"] {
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
    for command in subcommands(&shell) {
        let (help, mut heading) = (shell.ok(&format!("brwsum {command} --help")).out, "");
        let page = shell.ok(&format!("brwsum generate man {command}")).out.replace("\\-", "-");
        for line in help.lines() {
            heading = line.strip_suffix(':').filter(|line| !line.starts_with(' ')).unwrap_or(heading);
            let is_flag = line.starts_with("  -") || line.starts_with("      --");
            let Some(flag) = line.split(' ').find(|word| word.starts_with("--")).filter(|_| is_flag) else {
                continue;
            };
            assert_eq!(heading == "Options", flag == "--help", "{command} {flag}");
            let spelling = format!("{heading}: {}", line.trim_start().split("  ").next().unwrap());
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
