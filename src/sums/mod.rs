//! Other tools' checksum lists, to and from text. Nothing here touches the file system.

mod hash;
mod listed;
mod read;
mod write;

pub use hash::SumKind;
pub(crate) use hash::{Sum, SumHasher};
pub(crate) use listed::{ListedHash, ListedSum};
pub use read::ListEncoding;
pub(crate) use read::{BagDeclaration, BagManifest, Listed, Quirk, Spelling, SumList};
pub(crate) use write::{check_name, is_written_list, push_line};
