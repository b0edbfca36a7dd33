//! The operations. They share one [`Session`](session::Session), and print nothing.

mod absence;
mod diff;
mod digest;
mod inspect;
mod keygen;
mod lost_key_check;
mod manifest_copies;
mod merge;
mod repair;
mod resume;
mod retag;
mod scrub;
mod session;
mod summary;
mod sums;
mod tag;
mod unused_patterns;
mod update;
mod verify;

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
