//! Checks files against lists, for `tag`, `verify` and `update`.
//!
//! A path in a list only ever picks an item that the walk has found. It is never opened.

mod claims;
mod directories;
mod endings;
mod load;
mod locate;
mod matching;
mod tally;

pub(in crate::ops) use claims::{Claims, Judgement};
pub(in crate::ops) use load::{ListSet, existing_paths};
pub(in crate::ops) use matching::{Required, match_paths};
pub(in crate::ops) use tally::Tally;
pub use tally::{UsedList, Vouching};
