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

/// The flags that `-h` shows.
pub fn everyday_flags(command: &str) -> &'static str {
    match command {
        "init" => "parity exclude gitignore one-file-system against key-file sign label metadata quiet",
        "tag" => {
            "output force resume sums directory exclude gitignore one-file-system against key-file \
             sign label metadata quiet"
        }
        "verify" => {
            "directory archive no-cache no-content allow-growth ignore-missing against key-file \
             signer label verbose quiet json"
        }
        "scrub" => "for max-bytes report directory key-file signer quiet json limit-rate",
        "update" => {
            "accept dry-run set-label directory exclude trust-mtime allow-growth against key-file \
             sign quiet json"
        }
        "repair" => "from restore backup-dir no-backup dry-run directory key-file signer quiet json",
        "copy" => "dry-run exclude key-file sign signer quiet json",
        "protect" => "parity parity-dir remove directory key-file signer quiet",
        "retag" => "new-key-file new-passphrase output resume directory key-file sign metadata",
        "merge" => "output force results key-file sign quiet json",
        "cat" => "directory key-file signer label quiet",
        "show" => "json",
        "diff" => "key-file signer verbose quiet json",
        "algorithms" => "json",
        "bench" => "algorithm size json",
        "digest" => "algorithm hash-key",
        _ => "",
    }
}

/// What each example does, and its commands.
pub fn examples(command: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let heading = format!("[{command}]");
    let section = include_str!("examples.txt").split("\n\n").find(|section| section.starts_with(&heading));
    section
        .unwrap_or_default()
        .trim_end()
        .split("\n# ")
        .skip(1)
        .filter_map(|example| example.split_once('\n'))
}
