//! What can go wrong in choosing a hash function and giving it a key.

use super::{Algorithm, FAMILIES, Kernel};

/// A wrong name, key length or kernel.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No algorithm has this name.
    #[error("unknown algorithm {0:?}; the names are {names}", names = list(FAMILIES.iter().map(|family| family.pattern())))]
    UnknownAlgorithm(String),
    /// A key for this algorithm had this wrong length.
    #[error("{0} takes a hash key of exactly {wanted} bytes, not {1}", wanted = .0.key_len())]
    KeyLength(Algorithm, usize),
    /// No kernel level has this name.
    #[error("unknown kernel {0:?}; the names are auto, {names}", names = list(Kernel::LEVELS.iter()))]
    UnknownKernel(String),
    /// This processor lacks the level.
    #[error("this processor cannot run the {0} kernel, which needs {needs}", needs = .0.needs())]
    MissingKernel(Kernel),
}

pub(super) fn list(items: impl Iterator<Item = impl ToString>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
