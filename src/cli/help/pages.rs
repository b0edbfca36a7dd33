//! What the help has besides the flags' own text: examples, the everyday flags, statuses and variables.

/// A status or a variable. Only the man pages have the `details`.
pub struct Term {
    pub name: &'static str,
    pub summary: &'static str,
    pub details: &'static str,
}

const fn term(name: &'static str, summary: &'static str, details: &'static str) -> Term {
    Term { name, summary, details }
}

pub const STATUSES: &[Term] = &[
    term("0", "Everything asked for was done, and nothing differs.", ""),
    term(
        "1",
        "Files differ from the manifest.",
        "The manifest is authentic. For update: a difference was not accepted.",
    ),
    term("2", "Wrong usage, a failed read or write, or nothing was checked.", "This wins over 1."),
    term(
        "3",
        "The manifest is not authentic, or not the expected one.",
        "The secret or signer is wrong, or the manifest has a broken seal, is malformed, is over a limit, is only a part, \
         or has another label or seal than expected.",
    ),
];

pub const ENVIRONMENT: &[Term] = &[
    term(
        "BRWSUM_SIGNERS",
        "The path of a file for --signer.",
        "It is used if no flag names a signer or a secret, and wins over the next three.",
    ),
    term("BRWSUM_KEY", "The key itself.", "It is used if no key or passphrase file is named."),
    term("BRWSUM_KEY_FILE", "The path of a key file.", "It is used if none of the above is given."),
    term(
        "BRWSUM_PASSPHRASE",
        "The passphrase.",
        "It is used if none of the above is given. Without any, brwsum uses the default key, or prompts.",
    ),
    term("XDG_CONFIG_HOME", "Holds the default key, brwsum/key.", "By default ~/.config."),
    term("XDG_STATE_HOME", "Holds the states of scrubs, under brwsum.", "By default ~/.local/state."),
    term("NO_COLOR", "If set and not empty, --color auto means never.", ""),
];

/// Those that `brwsum -h` describes.
pub const EVERYDAY_COMMANDS: [&str; 9] =
    ["keygen", "init", "tag", "verify", "update", "scrub", "protect", "repair", "copy"];

pub struct Page {
    /// Those that `-h` shows.
    pub everyday_flags: &'static str,
    /// What each example does, and its commands. The first one opens the help.
    pub examples: &'static [(&'static str, &'static str)],
}

impl Page {
    pub fn of(command: &clap::Command) -> Self {
        let page = |everyday_flags, examples| Self { everyday_flags, examples };
        match command.get_name() {
            "keygen" => page(
                "",
                &[
                    ("Make your default key:", "brwsum keygen"),
                    ("Make another, for -k:", "brwsum keygen ~/brwsum.key"),
                ],
            ),
            "init" => page(
                "parity exclude gitignore one-file-system against key-file sign label metadata quiet",
                &[
                    ("Give a directory its own manifest:", "brwsum init photos"),
                    ("Leave out what a viewer writes:", "brwsum init photos --exclude .thumbnails/"),
                ],
            ),
            "tag" => page(
                "output force resume sums directory exclude gitignore one-file-system against key-file sign label metadata quiet",
                &[
                    ("Tag a tree:", "brwsum tag photos -o photos.brwsum"),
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
            ),
            "verify" => page(
                "directory archive no-cache no-content allow-growth ignore-missing against key-file signer label verbose quiet json",
                &[
                    ("Check a directory that has its own manifest:", "brwsum verify photos"),
                    ("Check a part of it:", "brwsum verify photos/2024"),
                    ("Check against a manifest from tag:", "brwsum verify photos.brwsum -k ~/brwsum.key"),
                    ("Check a signed release:", "brwsum verify dist.brwsum --signer release.pub"),
                    (
                        "Check a download against its list:",
                        "brwsum verify --against SHA256SUMS --ignore-missing",
                    ),
                    ("Check a copy on another disk:", "brwsum verify photos.brwsum -C /mnt/backup"),
                    (
                        "Check a copy with another name:",
                        "brwsum verify photos.brwsum --map photos=/mnt/Photos-2024",
                    ),
                    ("Check one of four shards:", "brwsum verify photos.brwsum --shard 1/4"),
                ],
            ),
            "scrub" => page(
                "for max-bytes report directory key-file signer quiet json limit-rate",
                &[
                    ("Check for two hours each night:", "brwsum scrub photos --for 2h -q"),
                    ("See how far that has got:", "brwsum scrub photos --report"),
                ],
            ),
            "update" => page(
                "accept dry-run set-label directory exclude trust-mtime allow-growth against key-file sign quiet json",
                &[
                    ("Record new and moved files:", "brwsum update photos"),
                    ("Accept the edits in one directory:", "brwsum update photos/2024 --accept changed"),
                ],
            ),
            "repair" => page(
                "from restore backup-dir no-backup dry-run directory key-file signer quiet json",
                &[
                    ("Restore damaged files from a copy:", "brwsum repair photos --from /mnt/disk/Pictures"),
                    (
                        "See what two copies could bring back of one directory:",
                        "brwsum repair photos/2024 --from /mnt/a --from /mnt/b --restore corrupt,missing -n",
                    ),
                ],
            ),
            "copy" => page(
                "dry-run exclude key-file sign signer quiet json",
                &[
                    ("Copy a card to two disks:", "brwsum copy /media/card /mnt/a/day1 /mnt/b/day1"),
                    (
                        "Add new files to a backup:",
                        "brwsum copy photos /mnt/backup/photos --exclude .thumbnails/",
                    ),
                ],
            ),
            "protect" => page(
                "parity parity-dir remove directory key-file signer quiet",
                &[
                    ("Write 5% parity:", "brwsum protect photos"),
                    (
                        "Write more, to another disk:",
                        "brwsum protect photos --parity 10% --parity-dir /mnt/disk/parity",
                    ),
                ],
            ),
            "retag" => page(
                "new-key-file new-passphrase output resume directory key-file sign metadata",
                &[
                    ("Change the key:", "brwsum retag photos -k old.key --new-key-file new.key"),
                    ("Bring an old manifest to today's defaults:", "brwsum retag photos.brwsum"),
                ],
            ),
            "merge" => page(
                "output force results key-file sign quiet json",
                &[
                    ("Join the parts of a manifest:", "brwsum merge parts/* -o data.brwsum"),
                    (
                        "Tag a tree in four parts, and join them:",
                        "mkdir parts; salt=$(openssl rand -hex 16)\nparallel brwsum tag data --salt $salt --shard {}/4 -o parts/{} ::: 1 2 3 4\nbrwsum merge parts/* -o data.brwsum",
                    ),
                    (
                        "Check it in four shards, and give one verdict:",
                        "parallel brwsum verify data.brwsum --shard {}/4 --json ::: 1 2 3 4 | brwsum merge --results -",
                    ),
                ],
            ),
            "cat" => page(
                "directory key-file signer label quiet",
                &[
                    ("Load a dump only if it is intact:", "brwsum cat backups backups/dump.sql | psql"),
                    (
                        "Unpack a download only if it verifies:",
                        "curl -s $url | brwsum cat dist.brwsum app.tgz - --signer release.pub | tar xz",
                    ),
                ],
            ),
            "show" => page("json", &[("Look at a manifest:", "brwsum show photos")]),
            "diff" => page(
                "key-file signer verbose quiet json",
                &[
                    ("See what has changed:", "brwsum diff old.brwsum new.brwsum"),
                    (
                        "Tag a release so that it can be compared with the last:",
                        "brwsum tag -C v2 . --like v1.brwsum -o v2.brwsum\nbrwsum diff v1.brwsum v2.brwsum",
                    ),
                ],
            ),
            "algorithms" => page("json", &[("List the families:", "brwsum algorithms")]),
            "bench" => page(
                "algorithm size json",
                &[("Measure one algorithm on each of its kernels:", "brwsum bench -a 4-hash1271")],
            ),
            "generate" => page(
                "",
                &[
                    ("Complete commands in this shell:", "source <(brwsum generate bash)"),
                    ("Read a page that is not installed:", "brwsum generate man verify | man -l -"),
                ],
            ),
            "digest" => page(
                "algorithm hash-key",
                &[
                    ("Print the BLAKE3 of a file:", "brwsum digest message.txt"),
                    ("Hash it under a key of 16 raw bytes:", "brwsum digest --hash-key raw.bin message.txt"),
                ],
            ),
            _ => page(
                "",
                &[(
                    "Make a key, give a directory its own manifest, and look after it:",
                    "brwsum keygen\nbrwsum init photos\nbrwsum verify photos\nbrwsum update photos\n\
             brwsum scrub photos --for 2h\nbrwsum repair photos --from /mnt/disk/Pictures",
                )],
            ),
        }
    }
}
