//! Authenticates files and trees.
//!
//! From a [`Secret`], [`tag`] writes a sealed manifest. Later [`verify`] proves that nothing was
//! changed, removed or added.
//!
//! | to | call |
//! |---|---|
//! | make a key | [`keygen`] |
//! | give a directory its own manifest | [`init`] |
//! | write a manifest | [`tag`], or [`tag_stream`] for any reader |
//! | join the parts of one that several runs wrote | [`merge`] |
//! | check files | [`verify`], or [`verify_stream`] for any reader |
//! | hand on a file only if it verifies | [`cat`] |
//! | check the files that are most due, within a budget | [`scrub`] |
//! | record the changes that you accept | [`update`] |
//! | write parity, so that a repair needs no copy | [`protect`] |
//! | restore damaged files | [`repair`] |
//! | change the secret, the salt or the algorithm | [`retag`] |
//! | copy a directory, and read the copies back | [`copy`] |
//! | compare two manifests | [`diff`] |
//! | read a manifest without a secret | [`inspect`] |
//!
//! The operations print nothing: findings go to a closure, and a run ends in a [`Summary`]. A [`Progress`]
//! watches or cancels one.
//!
//! In the same read, a run can write other tools' checksums to a [`SumsFile`], and [`tag`] can check files
//! [against](TagOptions::against) such lists. The hash functions underneath are in [`hash`], and [`digest`]
//! applies them to files.
//!
//! Whoever can verify a sealed manifest can also forge one. For others to check, [sign](Secret::signing) it with an
//! SSH key: they then need only the [public key](Secret::signed_by).
//!
//! The default feature `cli` builds the `brwsum` command, which uses only what is public here. A
//! program that only calls the library can leave it out, with `default-features = false`. The feature
//! `archive`, which `cli` turns on, adds `tag_archive` and `verify_archive` for tar and zip.

#[cfg(feature = "archive")]
mod archive;
mod compare;
mod error;
pub mod hash;
mod kernel;
mod key;
mod manifest;
mod mend;
mod ops;
mod parity;
mod read;
mod run;
mod store;
mod sums;
mod sys;
mod text;
mod tree;
mod warning;

#[cfg(feature = "archive")]
pub use archive::Archive;
pub use compare::{Change, Finding, Verdict};
pub use error::{Choice, Error, ErrorKind, Hint};
pub use key::{Kdf, Secret, Signer, Signers, SigningKey};
pub use manifest::{Columns, Entry, Header, Kind, Manifest, Part, Shard};
pub use ops::{
    Accept, Backup, CatOptions, Copied, CopiedTo, CopyOptions, Coverage, DiffOptions, Donor, MergeOptions,
    ProtectOptions, Repair, RepairOptions, Restore, RetagOptions, ScrubOptions, Source, Summary, SumsFile,
    TagOptions, UpdateOptions, UsedList, VerifyAgainstOptions, VerifyOptions, Vouching, cat, copy, diff,
    digest, init, inspect, inspect_parity, keygen, keygen_with_parents, merge, prepare_init, protect, repair,
    retag, scrub, tag, tag_stream, update, verify, verify_against, verify_stream,
};
#[cfg(feature = "archive")]
pub use ops::{tag_archive, verify_archive};
pub use parity::{Protection, Share};
pub use run::{Amount, Progress, Resources, Search};
pub use store::{Input, Output, PatternFile, Separator, read_path_list, read_pattern_list};
pub use sums::{ListEncoding, SumKind};
pub use text::{escape, shown as escape_path};
pub use tree::Mapping;
pub use warning::Warning;
