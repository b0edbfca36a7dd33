//! The headings that flags stand under in the long help and the man pages. A flag has the same in every command.

/// In the order in which they are shown.
const HEADINGS: [(&str, &str); 11] = [
    ("Repair", "from restore backup-dir no-backup no-search"),
    ("Parity", "parity parity-dir remove"),
    ("Budget", "state for max-bytes report"),
    ("Writing", "output force allow-empty resume accept set-label dry-run"),
    (
        "Secret",
        "key-file passphrase-file signer sign new-key-file new-passphrase-file new-passphrase \
         kdf kdf-memory kdf-passes kdf-lanes hash-key",
    ),
    ("Manifest", "label expect-seal min-serial serial metadata like salt salvage"),
    (
        "Files",
        "directory archive map only exclude exclude-from gitignore files-from null stdin-name no-recursion \
         follow-links one-file-system shard results",
    ),
    (
        "Comparing",
        "no-content trust-mtime mtime-window allow-growth ignore-missing ignore-added ignore-metadata",
    ),
    ("Hashes", "algorithm prime param size against against-signer against-hash against-encoding sums"),
    ("Reading", "no-cache read-once threads limit-rate no-mmap kernel"),
    ("Output", "verbose quiet status json list explain no-explain progress color"),
];

/// Puts the flags of all commands in the order of their headings, and if they are `shown`, under these.
pub fn arrange(definition: clap::Command, shown: bool) -> clap::Command {
    let arrange = |mut command: clap::Command| {
        let flags =
            HEADINGS.iter().flat_map(|&(heading, names)| names.split(' ').map(move |name| (heading, name)));
        for (order, (heading, name)) in flags.enumerate() {
            let id = command
                .get_arguments()
                .find(|flag| flag.get_long() == Some(name))
                .map(|flag| flag.get_id().clone());
            if let Some(id) = id {
                // This also moves the flag to the end, and headings are shown in the order of their flags.
                command = command
                    .mut_arg(id, |flag| flag.display_order(order).help_heading(shown.then_some(heading)));
            }
        }
        command
    };
    arrange(definition).mut_subcommands(arrange)
}
