//! Every warning of the command itself, with its kind and its words.

use std::fmt::{self, Display};
use std::path::Path;

use brwsum::hash::Algorithm;

use crate::cli::text::shown;

pub enum CommandWarning<'a> {
    /// With the logarithm of its bound.
    WeakAlgorithm(Algorithm, f64),
    /// With the kind of secret: "key", "passphrase" or "SSH key".
    ReadableSecret(&'a str, &'a Path),
    ReadableNewKey(&'a Path),
    UnreadStdin,
    JournalAmongParts(&'a Path),
    /// With what the prompt could not keep.
    LossyPrompt(&'a str),
}

impl CommandWarning<'_> {
    /// The warning for a forgery bound above 2^-80 for 1 GiB.
    pub fn if_weak(algorithm: Algorithm) -> Option<Self> {
        let bound = algorithm.log2_bound(1 << 30).filter(|&bound| bound > -80.0)?;
        Some(Self::WeakAlgorithm(algorithm, bound))
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::WeakAlgorithm(..) => "weak_algorithm",
            Self::ReadableSecret(..) | Self::ReadableNewKey(_) => "readable_secret",
            Self::UnreadStdin => "stdin",
            Self::JournalAmongParts(_) => "journal",
            Self::LossyPrompt(_) => "prompt",
        }
    }
}

impl Display for CommandWarning<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::WeakAlgorithm(algorithm, bound) => write!(
                f,
                "the forgery bound of {algorithm} is about {}: good against accidents, weak against an adversary",
                shown_bound(bound)
            ),
            Self::ReadableSecret(what, path) => {
                write!(f, "others can read the {what} file {}; run chmod 600 on it", shown(path))
            }
            Self::ReadableNewKey(path) => {
                write!(f, "other users can read {}: its file system does not keep the mode 0600", shown(path))
            }
            Self::UnreadStdin => {
                write!(f, "data waits on standard input, and was not checked; to check it, give the PATH -")
            }
            Self::JournalAmongParts(path) => {
                write!(f, "{} is the journal of a run that has more to read, and is left out", shown(path))
            }
            Self::LossyPrompt(loss) => write!(
                f,
                "the passphrase has {loss}; if the manifest opens, other passphrases open it too, \
                 so tag again with a new one; if not, use --passphrase-file"
            ),
        }
    }
}

/// A bound as a power of two, from its logarithm. It is rounded up, so that no more is claimed than is proven.
pub fn shown_bound(log2: f64) -> String {
    format!("2^{}", (log2 * 10.0).ceil() / 10.0)
}
