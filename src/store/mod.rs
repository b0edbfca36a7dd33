//! Manifests and keys as files: opening, locking, and writing them whole or not at all.

mod atomic;
mod input;
mod lock;
mod output;
mod place;

pub(crate) use atomic::{Existing, write_file};
pub use input::Input;
pub(crate) use lock::Locked;
pub use output::Output;
pub(crate) use place::Place;
