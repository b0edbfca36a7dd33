//! Authenticates files and trees.
//!
//! From a [`Secret`], [`tag`] writes a sealed manifest. Later [`verify`] proves that nothing was
//! changed, removed or added, and [`update`] records the changes that you accept. They print
//! nothing: findings go to a closure, and each run ends in a [`Summary`]. A [`Progress`] watches or
//! cancels one. [`tag_stream`] and [`verify_stream`] take any reader, [`keygen`] makes a key, and
//! [`inspect`] reads a manifest without one. The universal hash functions underneath are in [`hash`].
//!
//! Whoever can verify a manifest can also forge one: this is a MAC, not a signature.
//!
//! The default feature `cli` builds the `brwsum` command, which uses only what is public here. A
//! program that only calls the library can leave it out, with `default-features = false`.

mod compare;
mod error;
pub mod hash;
mod kernel;
mod key;
mod manifest;
mod mend;
mod ops;
mod read;
mod run;
mod store;
mod sums;
mod sys;
mod text;
mod tree;

pub use compare::{Change, Finding, Verdict};
pub use error::{Error, ErrorKind, Hint};
pub use key::{Kdf, Secret};
pub use manifest::{Columns, Entry, Header, Kind, Manifest, Part, Shard};
pub use ops::{
    Accept, Backup, Donor, Repair, RepairOptions, Restore, Source, Summary, TagOptions, UpdateOptions,
    VerifyOptions, digest, inspect, keygen, repair, tag, tag_stream, update, verify, verify_stream,
};
pub use ops::{Coverage, ScrubOptions, scrub};
pub use ops::{DiffOptions, diff};
pub use ops::{MergeOptions, merge};
pub use ops::{RetagOptions, SumsFile, retag};
pub use ops::{UsedList, Vouching};
pub use run::{Amount, Progress, Resources};
pub use store::{Input, Output, Separator, read_path_list, read_pattern_list};
pub use sums::SumKind;
pub use text::escape;
pub use tree::Mapping;
