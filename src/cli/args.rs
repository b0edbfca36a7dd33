//! The one definition of the command line, behind the help, the man pages and the completions.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};

use super::parse::{AlgorithmName, hex, kernel, size};
use crate::compare::Shard;
use crate::hash::Kernel;

/// Prove that no file was changed, removed or added
///
/// From a key or a passphrase, brwsum writes a sealed manifest of tags for files and whole trees.
/// Without the secret, nobody can alter a file or the manifest so that they still verify.
/// Whoever can verify can also forge: a manifest is no signature.
#[derive(Parser)]
#[command(name = "brwsum", version, arg_required_else_help = true)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Show a progress bar; auto is on a terminal
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        display_order = 90,
        hide_short_help = true
    )]
    pub progress: When,
    /// Colour verdicts; auto is on a terminal
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        display_order = 91,
        hide_short_help = true
    )]
    pub color: When,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum When {
    Auto,
    Always,
    Never,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Write a new key
    ///
    /// The file gets mode 0600, and an existing file is never overwritten. Keep it away from the
    /// files that it protects.
    Keygen {
        /// The file to create
        file: PathBuf,
    },
    /// Tag files and whole trees, and write their manifest
    ///
    /// A PATH that does not exist stops the run before any work. What cannot be read later is
    /// reported, and recorded as an entry that never verifies. Such a manifest never replaces an
    /// existing one: it goes to FILE.partial.
    Tag(Tag),
    /// Check files against a manifest
    ///
    /// The seal is checked before any listed file is opened. Then each path that differs gets one
    /// line: CHANGED, CORRUPT (other content under the recorded size and mtime), METADATA, MISSING,
    /// ADDED, MOVED or UNREADABLE.
    #[command(short_flag = 'c', long_flag = "check")]
    Verify(Verify),
    /// Bring a manifest up to date, on your terms
    ///
    /// Each difference is printed with whether it was taken in. All other entries, and the header,
    /// stay as they are. Recorded files are read only to accept `changed`, and a CORRUPT file is
    /// taken only if it is itself named as a PATH.
    Update(Update),
    /// Tell what a manifest is, without a key
    ///
    /// Prints its header, totals and seal. Nothing is authenticated.
    Show {
        /// The manifest, or - for standard input
        manifest: PathBuf,
        /// Print JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// List the algorithms, their bounds and their kernels here
    Algorithms {
        /// Print JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// Measure algorithms and kernels on this machine
    ///
    /// Hashes one buffer on one core, beside BLAKE3. Cycles come from a clock that is measured
    /// during the run, not from the nominal one.
    Bench(Bench),
    /// Print a man page or shell completions
    Generate {
        /// What to print
        what: Generated,
        /// For man: a subcommand, or `format` for brwsum(5)
        page: Option<String>,
    },
    /// Print bare digests, which authenticate nothing
    ///
    /// For tests and interoperation. These digests authenticate nothing: whoever sees one of a known
    /// file can solve for the hash key and forge at will.
    Digest(Digest),
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Generated {
    Man,
    Bash,
    Zsh,
    Fish,
    Powershell,
}

#[derive(Args)]
pub(super) struct Tag {
    /// Files and directories; - is standard input
    #[arg(value_name = "PATH", required_unless_present_any = ["files_from", "stdin_name"])]
    pub paths: Vec<PathBuf>,
    /// Write the manifest here, not to standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace FILE if it is empty or a manifest
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub secret: SecretArgs,
    /// Record what the manifest is for
    #[arg(long, value_name = "TEXT")]
    pub label: Option<OsString>,
    /// Leave out what matches this glob; repeatable
    ///
    /// A pattern with a slash in it matches the whole path as it is recorded, and any other the last
    /// name. One that ends in a slash matches directories only.
    #[arg(long, value_name = "PATTERN")]
    pub exclude: Vec<String>,
    /// Record these too: mode, owner, mtime
    #[arg(long, value_name = "LIST", value_delimiter = ',', hide_possible_values = true)]
    pub metadata: Vec<Column>,
    /// Follow symbolic links in directories
    #[arg(long, hide_short_help = true)]
    pub follow_links: bool,
    /// Do not enter other file systems
    #[arg(long, hide_short_help = true)]
    pub one_file_system: bool,
    #[command(flatten)]
    pub tree: TreeArgs,
    /// Tag standard input under this name; implies the PATH - [default: stdin]
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub stdin_name: Option<PathBuf>,
    #[command(flatten)]
    pub algorithm: AlgorithmArgs,
    /// How to stretch a passphrase; blake3 is only for one that is already random [default: argon2id]
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub kdf: Option<KdfName>,
    /// Memory for Argon2id, up to 2097152 [default: 65536]
    #[arg(long, value_name = "KIB", hide_short_help = true)]
    pub kdf_memory: Option<u32>,
    /// Passes of Argon2id, 1 to 16 [default: 3]
    #[arg(long, value_name = "N", hide_short_help = true)]
    pub kdf_passes: Option<u32>,
    /// Lanes of Argon2id, 1 to 16 [default: 4]
    #[arg(long, value_name = "N", hide_short_help = true)]
    pub kdf_lanes: Option<u32>,
    /// Use this salt of 32 hex digits, for a reproducible manifest
    #[arg(long, value_name = "HEX", value_parser = hex::<16>, hide_short_help = true)]
    pub salt: Option<[u8; 16]>,
    /// Print no summary
    #[arg(short, long, hide_short_help = true)]
    pub quiet: bool,
    #[command(flatten)]
    pub hashing: HashingArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Column {
    Mode,
    Owner,
    Mtime,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum KdfName {
    Argon2id,
    Blake3,
}

#[derive(Args)]
pub(super) struct Verify {
    /// The manifest, or - for standard input
    pub manifest: PathBuf,
    /// Check only what is at or under these; - is standard input
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub secret: SecretArgs,
    #[command(flatten)]
    pub demands: DemandArgs,
    #[command(flatten)]
    pub tree: TreeArgs,
    /// The entry that standard input stands for; implies the PATH - [default: the only entry]
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub stdin_name: Option<PathBuf>,
    /// Print OK lines too
    #[arg(short, long)]
    pub verbose: bool,
    /// Print no summary
    #[arg(short, long)]
    pub quiet: bool,
    /// Print nothing; the exit status tells
    #[arg(long, hide_short_help = true)]
    pub status: bool,
    /// Print JSON Lines
    #[arg(long)]
    pub json: bool,
    /// Do not report or fail on missing paths
    #[arg(long, hide_short_help = true)]
    pub ignore_missing: bool,
    /// Do not report or fail on added paths
    #[arg(long, hide_short_help = true)]
    pub ignore_added: bool,
    /// Do not report or fail on another mode, owner or mtime
    #[arg(long, hide_short_help = true)]
    pub ignore_metadata: bool,
    /// Check names, kinds, sizes and metadata only
    #[arg(long, conflicts_with = "stdin_name")]
    pub no_content: bool,
    /// Check only the K-th of N parts, K from 1
    ///
    /// Together the parts report all that one run would, a move as MISSING and ADDED.
    #[arg(long, value_name = "K/N", hide_short_help = true)]
    pub shard: Option<Shard>,
    /// If the manifest is damaged, check the files whose lines still parse; the status is 3 all the same
    #[arg(long, hide_short_help = true)]
    pub salvage: bool,
    #[command(flatten)]
    pub hashing: HashingArgs,
}

#[derive(Args)]
pub(super) struct Update {
    /// The manifest, which is replaced
    pub manifest: PathBuf,
    /// Update only these parts, or add them as new trees
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub secret: SecretArgs,
    /// Take in added, moved, changed, missing or all
    ///
    /// The default is added,moved, which loses nothing that was recorded.
    #[arg(long, value_name = "LIST", value_delimiter = ',', hide_possible_values = true)]
    pub accept: Vec<Accepted>,
    /// Do not read files whose size and mtime hold
    #[arg(long)]
    pub trust_mtime: bool,
    /// Write nothing
    #[arg(short = 'n', long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub demands: DemandArgs,
    #[command(flatten)]
    pub tree: TreeArgs,
    /// Print no summary
    #[arg(short, long, hide_short_help = true)]
    pub quiet: bool,
    /// Print JSON Lines
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub hashing: HashingArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Accepted {
    Added,
    Moved,
    Changed,
    Missing,
    All,
}

#[derive(Args)]
pub(super) struct Digest {
    /// Files; - or none is standard input
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// A file of exactly the hash key's raw bytes
    #[arg(long, value_name = "FILE")]
    pub hash_key: PathBuf,
    #[command(flatten)]
    pub algorithm: AlgorithmArgs,
    #[command(flatten)]
    pub hashing: HashingArgs,
}

#[derive(Args)]
pub(super) struct Bench {
    #[command(flatten)]
    pub algorithm: AlgorithmArgs,
    /// The message's size, perhaps in K or M
    #[arg(long, value_name = "BYTES", default_value = "512K", value_parser = size)]
    pub size: usize,
    /// Print JSON Lines
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub hashing: HashingArgs,
}

#[derive(Args)]
pub(super) struct SecretArgs {
    /// Read the key from this file
    #[arg(short, long, value_name = "FILE")]
    pub key_file: Option<PathBuf>,
    /// Read the passphrase from this file's first line
    #[arg(long, value_name = "FILE", conflicts_with = "key_file")]
    pub passphrase_file: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct DemandArgs {
    /// Demand this label
    #[arg(long, value_name = "TEXT")]
    pub label: Option<OsString>,
    /// Demand this seal, and so this very manifest
    #[arg(long, value_name = "HEX", value_parser = hex::<32>, hide_short_help = true)]
    pub expect_seal: Option<[u8; 32]>,
}

#[derive(Args)]
pub(super) struct TreeArgs {
    /// Take entries and PATHs under DIR
    ///
    /// That holds for absolute ones too, but not for manifest, key and list files. It is no chroot:
    /// a `..` or a followed link that leads out gets a warning.
    #[arg(short = 'C', long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub directory: Option<PathBuf>,
    /// Read more PATHs from FILE, one a line; - is standard input
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    pub files_from: Option<PathBuf>,
    /// The PATHs of --files-from end in a zero byte, as from find -print0
    #[arg(short = '0', long, requires = "files_from", hide_short_help = true)]
    pub null: bool,
}

#[derive(Args)]
pub(super) struct AlgorithmArgs {
    /// The hash function, or its family
    #[arg(short, long, value_name = "NAME", value_parser = AlgorithmName, hide_possible_values = true)]
    pub algorithm: Option<String>,
    /// The prime of a family: 1271 or 1305
    #[arg(long, value_name = "P", hide_short_help = true)]
    pub prime: Option<u32>,
    /// The parameter of a family
    #[arg(long, value_name = "N", hide_short_help = true)]
    pub param: Option<u32>,
}

#[derive(Args)]
pub(super) struct HashingArgs {
    /// Use at most N threads; 1 reads in manifest order
    ///
    /// The default is one for each core, reading one file at a time from a rotational disk.
    #[arg(short = 'j', long, value_name = "N", hide_short_help = true)]
    pub threads: Option<NonZeroUsize>,
    /// Read large files, and never map them
    #[arg(long, hide_short_help = true)]
    pub no_mmap: bool,
    /// Use no kernel above this level; one that the processor lacks is an error
    #[arg(long, value_name = "LEVEL", default_value = "auto", value_parser = kernel(), ignore_case = true, hide_short_help = true)]
    pub kernel: Kernel,
}
