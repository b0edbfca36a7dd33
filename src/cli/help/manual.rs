//! The parts of the manual that are not flags: examples, exit statuses and the environment.

pub const STATUSES: &[(&str, &str)] = &[
    ("0", "Everything asked for was done, and nothing differs."),
    ("1", "The manifest is authentic, and files differ from it. For update: a difference was not accepted."),
    ("2", "Wrong usage; something could not be read or written; or nothing was checked. This wins over 1."),
    (
        "3",
        "The manifest is not authentic: a wrong secret or signer, a broken seal, malformed, over a limit, only a part, or another label or seal than expected.",
    ),
];

pub const ENVIRONMENT: &[(&str, &str)] = &[
    (
        "BRWSUM_SIGNERS",
        "The path of a file for --signer, if no flag names a signer or a secret. It wins over the next three.",
    ),
    ("BRWSUM_KEY", "The key itself, if no key or passphrase file is named."),
    ("BRWSUM_KEY_FILE", "The path of a key file, if none of the above is given."),
    (
        "BRWSUM_PASSPHRASE",
        "The passphrase, if none of the above is given. Without any, brwsum uses the default key, or prompts.",
    ),
    ("XDG_CONFIG_HOME", "Holds the default key, brwsum/key. By default ~/.config."),
    ("XDG_STATE_HOME", "Holds the states of scrubs, under brwsum. By default ~/.local/state."),
    ("NO_COLOR", "If it is set and not empty, --color auto means never."),
];

/// The most lines of an example that the short help has room for.
const SHORT_EXAMPLE: usize = 3;

const EVERYDAY_COMMANDS: [&str; 8] =
    ["keygen", "init", "tag", "verify", "update", "scrub", "protect", "repair"];

/// Makes the help describe the everyday commands, and only name the others, so that it fits a screen.
pub fn shorten_list_of_commands(definition: clap::Command) -> clap::Command {
    let styles = definition.get_styles();
    let (header, literal) = (*styles.get_header(), *styles.get_literal());
    let (everyday, others): (Vec<_>, Vec<_>) =
        definition.get_subcommands().partition(|command| EVERYDAY_COMMANDS.contains(&command.get_name()));
    let describe = |command: &&clap::Command| {
        format!("  {literal}{:8}{literal:#}{}\n", command.get_name(), command.get_about().unwrap_or_default())
    };
    let everyday: String = everyday.iter().map(describe).collect();
    let others: Vec<_> = others.iter().map(|command| command.get_name()).collect();
    let template = format!(
        "{{before-help}}{{about}}\n\n{{usage-heading}} {{usage}}\n\n{header}Everyday commands:{header:#}\n{everyday}\n\
         {header}Others:{header:#} {}\n\n{header}Options:{header:#}\n{{options}}",
        others.join(", ")
    );
    definition.help_template(template)
}

/// Puts an example at the top of each help, and the statuses and variables at the end of the long one.
pub fn add_to_help(definition: clap::Command) -> clap::Command {
    let header = *definition.get_styles().get_header();
    let section = |title: &str, rows: &[(&str, &str)]| {
        let rows: String =
            rows.iter().map(|(name, meaning)| format!("\n  {name}\n          {meaning}")).collect();
        format!("{header}{title}:{header:#}{rows}")
    };
    let closing = format!("{}\n\n{}", section("Exit status", STATUSES), section("Environment", ENVIRONMENT));
    let extend = |command: clap::Command| {
        let (_, example) = examples(command.get_name())[0];
        let lines: Vec<_> = example.lines().map(|line| format!("\n  {line}")).collect();
        let first = |count: usize| format!("Example:{}", lines[..count.min(lines.len())].concat());
        command
            .before_help(first(SHORT_EXAMPLE))
            .before_long_help(first(lines.len()))
            .after_long_help(&closing)
    };
    extend(definition).mut_subcommands(extend)
}

/// What each example does, and its commands. The first one opens the help.
pub fn examples(command: &str) -> &'static [(&'static str, &'static str)] {
    match command {
        "keygen" => &[
            ("Make your default key:", "brwsum keygen"),
            ("Make another, for -k:", "brwsum keygen ~/brwsum.key"),
        ],
        "init" => &[
            ("Give a directory its own manifest:", "brwsum init photos"),
            ("Leave out what a viewer writes:", "brwsum init photos --exclude .thumbnails/"),
        ],
        "tag" => &[
            ("Tag a tree:", "brwsum tag photos -k ~/brwsum.key -o photos.brwsum"),
            (
                "Sign a release, for others to check:",
                "brwsum tag dist --sign ~/.ssh/id_ed25519 -o dist.brwsum",
            ),
            (
                "Record permissions too, and leave out logs:",
                "brwsum tag /etc --metadata mode,owner --exclude '*.log' -o etc.brwsum",
            ),
            (
                "Check an archive against its old checksums while tagging it:",
                "brwsum tag archive --against archive/SHA256SUMS -o archive.brwsum --resume",
            ),
            (
                "Tag a stream as it is saved:",
                "pg_dump | tee dump.sql | brwsum tag --stdin-name dump.sql -o dump.brwsum",
            ),
        ],
        "verify" => &[
            ("Check a directory that has its own manifest:", "brwsum verify photos"),
            ("Check a part of it:", "brwsum verify photos/2024"),
            ("Check against a manifest from tag:", "brwsum verify photos.brwsum -k ~/brwsum.key"),
            ("Check a signed release:", "brwsum verify dist.brwsum --signer release.pub"),
            ("Check a download against its list:", "brwsum verify --against SHA256SUMS --ignore-missing"),
            ("Check a copy on another disk:", "brwsum verify photos.brwsum -C /mnt/backup"),
            ("Check a copy with another name:", "brwsum verify photos.brwsum --map photos=/mnt/Photos-2024"),
            ("Check one of four shards:", "brwsum verify photos.brwsum --shard 1/4"),
        ],
        "scrub" => &[
            ("Check for two hours each night:", "brwsum scrub photos --for 2h -q"),
            ("See how far that has got:", "brwsum scrub photos --report"),
        ],
        "update" => &[
            ("Record new and moved files:", "brwsum update photos"),
            ("Accept the edits in one directory:", "brwsum update photos/2024 --accept changed"),
        ],
        "repair" => &[
            ("Restore damaged files from a copy:", "brwsum repair photos --from /mnt/disk/Pictures"),
            (
                "See what two copies could bring back of one directory:",
                "brwsum repair photos/2024 --from /mnt/a --from /mnt/b --restore corrupt,missing -n",
            ),
        ],
        "copy" => &[
            ("Copy a card to two disks:", "brwsum copy /media/card /mnt/a/day1 /mnt/b/day1"),
            ("Add new files to a backup:", "brwsum copy photos /mnt/backup/photos --exclude .thumbnails/"),
        ],
        "protect" => &[
            ("Write 5% parity:", "brwsum protect photos"),
            (
                "Write more, to another disk:",
                "brwsum protect photos --parity 10% --parity-dir /mnt/disk/parity",
            ),
        ],
        "retag" => &[
            ("Change the key:", "brwsum retag photos -k old.key --new-key-file new.key"),
            ("Bring an old manifest to today's defaults:", "brwsum retag photos.brwsum"),
        ],
        "merge" => &[
            ("Join the parts of a manifest:", "brwsum merge parts/* -k ~/brwsum.key -o data.brwsum"),
            (
                "Tag a tree in four parts, and join them:",
                "salt=$(openssl rand -hex 16)\nparallel brwsum tag data --salt $salt --shard {}/4 -o parts/{} ::: 1 2 3 4\nbrwsum merge parts/* -o data.brwsum",
            ),
            (
                "Check it in four shards, and give one verdict:",
                "parallel brwsum verify data.brwsum --shard {}/4 --json ::: 1 2 3 4 | brwsum merge --results -",
            ),
        ],
        "cat" => &[
            ("Load a dump only if it is intact:", "brwsum cat backups backups/dump.sql | psql"),
            (
                "Unpack a download only if it verifies:",
                "curl -s $url | brwsum cat dist.brwsum app.tgz - --signer release.pub | tar xz",
            ),
        ],
        "show" => &[("Look at a manifest:", "brwsum show photos")],
        "diff" => &[
            ("See what has changed:", "brwsum diff old.brwsum new.brwsum -k ~/brwsum.key"),
            (
                "Tag a release so that it can be compared with the last:",
                "brwsum tag -C v2 . --like v1.brwsum -o v2.brwsum\nbrwsum diff v1.brwsum v2.brwsum",
            ),
        ],
        "algorithms" => &[("List the families:", "brwsum algorithms")],
        "bench" => &[("Measure one algorithm on each of its kernels:", "brwsum bench -a 4-hash1271")],
        "generate" => &[
            ("Complete commands in this shell:", "source <(brwsum generate bash)"),
            ("Read a page that is not installed:", "brwsum generate man verify | man -l -"),
        ],
        "digest" => &[("Hash a file under 16 raw bytes:", "brwsum digest --hash-key raw.bin message.txt")],
        _ => &[(
            "Make a key, give a directory its own manifest, and look after it:",
            "brwsum keygen\nbrwsum init photos\nbrwsum verify photos\nbrwsum update photos\n\
             brwsum scrub photos --for 2h\nbrwsum repair photos --from /mnt/disk/Pictures",
        )],
    }
}
