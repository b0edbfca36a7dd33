//! The parts that the operations are built from.

pub(super) mod advice;
pub(super) mod against;
mod check;
mod links;
mod location;
mod only;
pub(super) mod options;
mod parity;
mod patterns;
mod resume;
mod run;
mod session;
mod spare;
mod summary;
mod sums;
#[cfg(feature = "archive")]
mod unpacked;

pub use against::{UsedList, Vouching};
pub(super) use patterns::{GivenPatterns, Patterns};
pub(super) use resume::{Resume, ResumeSettings};
pub(super) use run::Run;
pub(super) use session::{Scope, Session};
pub(super) use spare::{StandIn, check_spare, hint_at_salvage, open_regular, result_path};
pub use summary::Summary;
pub(super) use summary::{Report, first_and_count};
pub(super) use sums::SumLists;
pub use sums::SumsFile;
#[cfg(feature = "archive")]
pub(super) use unpacked::{Node, Unpacked, refuse_with_archive};
