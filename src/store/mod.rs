//! Manifests, keys and path lists as files: opening, locking, and writing them whole or not at all.

mod atomic;
mod flock;
mod input;
mod lock;
mod origin;
mod output;
mod path_list;
mod place;
mod probe;
mod rename;
mod rename_lock;
mod temporary;

pub(crate) use atomic::{Access, Staged};
pub use input::Input;
pub(crate) use lock::Locked;
pub(crate) use origin::Origin;
pub use output::Output;
pub use path_list::{Separator, read_path_list};
pub(crate) use place::Place;
