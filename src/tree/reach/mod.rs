//! From a recorded path to a directory and a name.

mod aliases;
mod cursor;
mod forms;
mod links;
mod mapping;
mod paths;
mod resolve;
mod seen;

pub(crate) use aliases::{Aliases, Target};
pub(crate) use cursor::Cursor;
pub(super) use forms::DirectoryForms;
pub(crate) use forms::{NameForms, composed};
pub(crate) use links::{LinkRule, Policy};
pub use mapping::Mapping;
pub(crate) use mapping::{PathMap, Redirect};
pub(crate) use paths::{recorded_path, recorded_paths};
pub(crate) use seen::Seen;
