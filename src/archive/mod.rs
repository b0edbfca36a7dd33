//! The members of a tar or zip, in one pass. Whatever unpackers disagree on is an error.

mod compression;
mod member;
mod source;
mod sparse;
mod tar;
mod zip;

pub(crate) use member::{Body, Member, refusal};
pub use source::Archive;
