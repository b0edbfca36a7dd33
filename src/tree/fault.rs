//! Why a path could not be looked at or read.

use std::io;

use crate::error::cause;
use crate::sys::Time;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    /// Nothing is there.
    #[error("{}", cause(.0))]
    Gone(io::Error),
    /// It became another kind of thing after it was first seen.
    #[error("it was replaced while it was read")]
    Swapped,
    /// Its size is not the expected one, so it was not read.
    #[error("it has another size")]
    OtherSize { size: u64, mtime: Time },
    /// A followed link leads to a directory that it is in.
    #[error("the link makes a loop: it leads to a directory that it is in")]
    Loop,
    /// The chosen directory lacks the absolute target of a followed link, and other programs find one.
    #[error(
        "the link's absolute target is only there outside the chosen directory; run in that directory instead, or exclude the link"
    )]
    TargetOutside,
    #[error("{}", cause(.0))]
    Io(#[from] io::Error),
}

impl Fault {
    /// Classifies an error from looking a name up, as opposed to reading the file.
    pub(super) fn in_lookup(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Gone(error),
            _ => Self::Io(error),
        }
    }
}
