//! Turns what is at a path into the fields of an entry.

mod content;
mod observer;
mod plan;
mod saved_tags;

#[cfg(feature = "archive")]
pub(crate) use content::ContentReader;
pub(crate) use content::{Observed, Purpose};
pub(crate) use observer::Observer;
pub(crate) use plan::{Expectations, Extras, KnownFiles, ReadPlan};
pub(crate) use saved_tags::{SavedRecords, SavedTags};
