//! The operations. They print nothing.
//!
//! Most start a [`Run`](shared::Run), authenticate a manifest, open a [`Session`](shared::Session) on its
//! tree, plan how to read, compare, and end in a [`Summary`].

mod cat;
mod copy;
mod diff;
mod digest;
mod init;
mod inspect;
mod keygen;
mod merge;
mod protect;
mod repair;
mod retag;
mod scrub;
mod shared;
mod tag;
mod update;
mod verify;

pub use cat::{CatOptions, cat};
pub use copy::{Copied, CopiedTo, CopyOptions, copy};
pub use diff::{DiffOptions, diff};
pub use digest::{Source, digest};
pub use init::{init, prepare_init};
pub use inspect::{inspect, inspect_parity};
pub use keygen::{keygen, keygen_with_parents};
pub use merge::{MergeOptions, merge};
pub use protect::{ProtectOptions, protect};
pub use repair::{Backup, Donor, Repair, RepairOptions, Restore, repair};
pub use retag::{RetagOptions, retag};
pub use scrub::{Coverage, ScrubOptions, scrub};
pub use shared::{Summary, SumsFile, UsedList, Vouching};
pub use tag::{TagOptions, VerifyAgainstOptions, tag, tag_stream, verify_against};
pub use update::{Accept, UpdateOptions, update};
pub use verify::{VerifyOptions, verify, verify_stream};
#[cfg(feature = "archive")]
pub use {tag::tag_archive, verify::verify_archive};
