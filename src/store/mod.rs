//! Manifests, keys, journals and path lists as files: opening, locking, and writing them whole or not at all.

mod atomic;
mod destination;
mod flock;
mod input;
mod journal;
mod list_output;
mod lock;
mod newcomer;
mod origin;
mod output;
mod path_list;
mod pattern_list;
mod place;
mod probe;
mod rename;
mod rename_lock;
mod reopening;
mod spool;
mod temporary;

pub(crate) use atomic::{Access, Staged};
pub use input::Input;
pub(crate) use journal::{Flaw, Found, Journal, JournalKind, Start};
pub(crate) use list_output::ListOutput;
pub(crate) use lock::Locked;
pub(crate) use newcomer::Newcomer;
pub(crate) use origin::Origin;
pub use output::Output;
pub(crate) use output::journal_of;
pub use path_list::{Separator, read_path_list};
pub use pattern_list::read_pattern_list;
pub(crate) use place::{Place, directory_of, through_links};
pub(crate) use spool::Spool;
