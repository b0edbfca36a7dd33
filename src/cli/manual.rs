//! The parts of the manual that are not flags: examples, exit statuses and the environment.

pub(super) const STATUSES: &[(&str, &str)] = &[
    ("0", "Everything asked for was done, and nothing differs."),
    ("1", "The manifest is authentic, and files differ from it. For update: a difference was not taken in."),
    ("2", "Wrong usage; something could not be read or written; or nothing was checked. This wins over 1."),
    (
        "3",
        "The manifest is not authentic: a wrong secret, a broken seal, malformed, over a limit, or another label or seal than expected.",
    ),
];

pub(super) const ENVIRONMENT: &[(&str, &str)] = &[
    ("BRWSUM_KEY", "The key itself, for tag, verify and update, if no key or passphrase file is named."),
    ("BRWSUM_KEY_FILE", "The key's file, if none of the above is given."),
    (
        "BRWSUM_PASSPHRASE",
        "The passphrase, if none of the above is given. Without any, the terminal is asked.",
    ),
    ("NO_COLOR", "If it is set and not empty, --color auto means never."),
];

/// What each example does, and its commands. The first one opens the help.
pub(super) fn examples(command: &str) -> &'static [(&'static str, &'static str)] {
    match command {
        "keygen" => &[("Make a key:", "brwsum keygen ~/brwsum.key")],
        "tag" => &[
            ("Tag a tree:", "brwsum tag photos -k ~/brwsum.key -o photos.brwsum"),
            (
                "Record permissions too, and leave out logs:",
                "brwsum tag /etc --metadata mode,owner --exclude '*.log' -o etc.brwsum",
            ),
            (
                "Tag a stream as it is saved:",
                "pg_dump | tee dump.sql | brwsum tag --stdin-name dump.sql -o dump.brwsum",
            ),
        ],
        "verify" => &[
            ("Check everything:", "brwsum verify photos.brwsum -k ~/brwsum.key"),
            ("Check a copy on another disk:", "brwsum verify photos.brwsum -C /mnt/backup"),
            (
                "Check a seventh of an archive each night:",
                "brwsum verify photos.brwsum --shard \"$(date +%u)/7\"",
            ),
        ],
        "update" => &[
            ("Take in new and moved files:", "brwsum update photos.brwsum -k ~/brwsum.key"),
            ("Take in the edits in one folder:", "brwsum update photos.brwsum photos/2024 --accept changed"),
        ],
        "show" => &[("Tell what a manifest is:", "brwsum show photos.brwsum")],
        "algorithms" => &[("List the families:", "brwsum algorithms")],
        "bench" => &[("Measure one algorithm on each of its kernels:", "brwsum bench -a 4-hash1271")],
        "generate" => &[
            ("Complete commands in this shell:", "source <(brwsum generate bash)"),
            ("Read a page that is not installed:", "brwsum generate man verify | man -l -"),
        ],
        "digest" => &[("Hash a file under 16 raw bytes:", "brwsum digest --hash-key raw.bin message.txt")],
        _ => &[(
            "Make a key, tag a tree, and check it later:",
            "brwsum keygen my.key\nbrwsum tag photos -k my.key -o photos.brwsum\nbrwsum verify photos.brwsum -k my.key",
        )],
    }
}
