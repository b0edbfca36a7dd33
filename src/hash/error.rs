//! What can go wrong in choosing a hash function and giving it a key.

use super::{Algorithm, AlgorithmFamily, Kernel};

/// A wrong name, key length or kernel.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No algorithm has this name.
    #[error("unknown algorithm {0:?}; the names are {names}", names = list(AlgorithmFamily::all().map(AlgorithmFamily::name_pattern)))]
    UnknownAlgorithm(String),
    /// A key for this algorithm had this wrong length.
    #[error("{0} takes a hash key of exactly {wanted} bytes, not {1}", wanted = .0.key_len())]
    KeyLength(Algorithm, usize),
    /// The algorithm is only for bare digests, for this reason.
    #[error("{0} is not for manifests: {1}")]
    UnfitForTags(Algorithm, &'static str),
    /// No kernel level has this name.
    #[error("unknown kernel {0:?}; the names are {names}", names = list(Kernel::all()))]
    UnknownKernel(String),
    /// This processor lacks the level.
    #[error("this processor cannot run the {0} kernel, which needs {needs}", needs = .0.needs())]
    MissingKernel(Kernel),
    /// The family has no member with this prime.
    #[error("{family} has no prime {1}; it takes {good}", family = .0.name(), good = list_or_none(.0.primes()))]
    UnknownPrime(&'static AlgorithmFamily, u32),
    /// The family has no member with this parameter.
    #[error("{family} has no parameter {1}; it takes {good}", family = .0.name(), good = list_or_none(.0.parameters))]
    UnknownParameter(&'static AlgorithmFamily, u32),
}

fn list_or_none(values: &[u32]) -> String {
    if values.is_empty() { "none".into() } else { list(values.iter()) }
}

fn list(items: impl Iterator<Item = impl ToString>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
