//! The headings that flags stand under in `--help` and the man pages. A flag has the same in every command.

use clap::{Arg, Command};

/// In the order in which they are shown.
const HEADINGS: [(&str, &str); 13] = [
    ("Repair", "from restore backup-dir no-backup no-search"),
    ("Scrubbing", "for max-bytes report state"),
    ("New secret", "new-key-file new-passphrase new-passphrase-file"),
    ("Writing", "output accept dry-run force resume sums set-label allow-empty"),
    ("Parity", "parity parity-dir remove"),
    (
        "Files",
        "directory archive map only exclude exclude-from gitignore files-from null stdin-name no-recursion \
         follow-links one-file-system shard results",
    ),
    (
        "Checking",
        "no-cache read-once no-content trust-mtime mtime-window allow-growth ignore-missing ignore-added \
         ignore-metadata",
    ),
    ("Checksum lists", "against against-signer against-hash against-encoding"),
    ("Keys", "key-file passphrase-file sign signer"),
    ("Manifest", "label metadata expect-seal min-serial serial like salvage"),
    ("Output", "verbose quiet status json list explain no-explain progress color"),
    ("Algorithms", "algorithm prime param size hash-key salt kdf kdf-memory kdf-passes kdf-lanes"),
    ("Tuning", "threads limit-rate no-mmap kernel"),
];

/// Puts the flags of all commands in order, each under its heading.
pub fn arrange(definition: Command) -> Command {
    // clap would add these last, and with them their heading.
    let global: Vec<Arg> = definition.get_arguments().cloned().collect();
    arrange_one(definition).mut_subcommands(|command| arrange_one(command.args(&global)))
}

fn arrange_one(mut command: Command) -> Command {
    let flags =
        HEADINGS.iter().flat_map(|&(heading, names)| names.split(' ').map(move |name| (heading, name)));
    for (order, (heading, name)) in flags.enumerate() {
        let flag = command.get_arguments().find(|flag| flag.get_long() == Some(name));
        if let Some(id) = flag.map(Arg::get_id).cloned() {
            // This also moves the flag to the end, and headings are shown in the order of their flags.
            command = command.mut_arg(id, |flag| flag.display_order(order).help_heading(heading));
        }
    }
    command
}
