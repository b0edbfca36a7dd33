//! The operations. They print nothing.
//!
//! Most start with [`authenticate`](authenticate::authenticate), open a [`Session`](session::Session) on a
//! tree, and end in a [`Summary`].

// One module for each operation.
mod diff;
mod digest;
mod inspect;
mod keygen;
mod merge;
mod repair;
mod retag;
mod scrub;
mod tag;
mod update;
mod verify;

// What several of them share.
mod advice;
mod authenticate;
mod resume;
mod session;
mod summary;
mod sums;

pub use diff::{DiffOptions, diff};
pub use digest::{Source, digest};
pub use inspect::inspect;
pub use keygen::keygen;
pub use merge::{MergeOptions, merge};
pub use repair::{Backup, Donor, Repair, RepairOptions, Restore, repair};
pub use retag::{RetagOptions, retag};
pub use scrub::{Coverage, ScrubOptions, scrub};
pub use summary::Summary;
pub use sums::SumsFile;
pub use tag::{TagOptions, UsedList, Vouching, tag, tag_stream};
pub use update::{Accept, UpdateOptions, update};
pub use verify::{VerifyOptions, verify, verify_stream};
