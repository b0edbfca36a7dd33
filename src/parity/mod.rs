//! Reed–Solomon parity for the files of a manifest. docs/parity-format.md defines what is written.
//!
//! Files are laid end to end in a [`group`] of about 1 GiB, which a [`layout`] cuts into blocks and stripes. One
//! forward read of that [`stream`] gives its [`code`], and shows whether its bytes [`fit`] the manifest. A group's bytes
//! never change: [`upkeep`] has the [`writer`] add groups for what the [`coverage`] lacks, and removes those that
//! nothing needs any more. [`recovery`] reads a group in the same way, and decodes the blocks whose tags fail. All of
//! it lies in a [`directory`], in files of [`sectors`].

mod code;
mod coverage;
mod directory;
mod encode;
mod fit;
mod group;
mod layout;
mod packing;
mod recovery;
mod sectors;
mod set;
mod settings;
mod stream;
#[cfg(test)]
mod tests;
mod upkeep;
mod writer;

pub use coverage::Protection;
pub use layout::Share;
pub(crate) use recovery::{Patch, Recovery, Versions};
pub(crate) use set::{Parity, inspect};
pub(crate) use upkeep::Merge;
