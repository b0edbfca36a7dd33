//! The files that brwsum itself reads and writes: manifests, keys, journals and lists.
//!
//! [`input`] opens them and [`output`] decides where they go. [`write`] is the one safe writer, [`lock`] keeps
//! runs apart, and a [`journal`] saves a run's progress.

mod directories;
mod dot_brwsum;
mod input;
mod journal;
mod lock;
mod origin;
mod output;
mod parity_file;
mod paths;
mod place;
mod run_files;
mod write;

pub(crate) use directories::{create_directory, create_private_directory};
pub(crate) use dot_brwsum::DotBrwsum;
pub(crate) use input::kdf_in;
pub use input::{Input, PatternFile, Separator, read_path_list, read_pattern_list};
pub(crate) use journal::{Flaw, Journal, JournalKind, OldJournal, Opening, noted_output, written_by};
pub(crate) use lock::lock_file;
pub(crate) use origin::Origin;
pub use output::Output;
pub(crate) use output::{Destination, Draft, Locked, SPARE, journal_of, restore_manifest, spare_of};
pub(crate) use parity_file::ParityFile;
pub(crate) use paths::{directory_of, is_there, through_links, way_down, with_suffix};
pub(crate) use place::Place;
pub(crate) use run_files::{RunFile, RunFiles};
pub(crate) use write::{
    Access, FileUse, Leftovers, NotSet, PendingFile, Properties, SETGID, SETUID, SHARED, ScratchFile,
    create_file, is_from_repair, is_temporary_name, replace_file, set_mtime, try_name,
};
