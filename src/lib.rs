//! Authenticates files and trees.
//!
//! From a [`Secret`], [`tag`] writes a sealed manifest. Later [`verify`] proves that nothing was
//! changed, removed or added, and [`update`] takes in the changes that you accept. They print
//! nothing: findings go to a closure, and each run ends in a [`Summary`]. The universal hash
//! functions underneath are in [`hash`].
//!
//! Whoever can verify a manifest can also forge one: this is a MAC, not a signature.
//!
//! The default feature `cli` builds the `brwsum` command. A program that only calls the library
//! can leave it out, with `default-features = false`.

// Some private items serve only the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod cli;
mod compare;
mod encoding;
mod error;
mod escape;
pub mod hash;
mod kernel;
mod key;
mod manifest;
mod options;
mod pool;
mod progress;
mod read;
mod report;
mod store;
mod sys;
mod tag;
mod tree;
mod update;
mod verify;

/// The command itself, for `src/main.rs`. It is no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as __main;
pub use compare::Shard;
pub use error::{Error, ErrorKind};
pub use key::{Kdf, Secret};
pub use manifest::Columns;
pub use options::Resources;
pub use report::{Finding, Summary, Verdict};
pub use store::{Input, Output};
pub use tag::{TagOptions, tag};
pub use update::{Accept, UpdateOptions, update};
pub use verify::{VerifyOptions, verify};
