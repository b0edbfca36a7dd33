//! The one error type of the operations.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::escape::shown;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation stopped. Its message is one line, and safe to show on a terminal.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// What was asked for cannot be done: a bad option, path or secret.
    Usage,
    /// Something could not be read, written or allocated.
    Io(io::ErrorKind),
    /// The manifest was made with another secret, or another kind of secret.
    WrongSecret,
    /// The manifest is malformed or over a limit, or its seal is broken.
    Damaged,
    /// The manifest is authentic, but has another label or seal than was demanded.
    Unexpected,
}

impl Error {
    /// The kind of this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The exit status of the command: 3 if the manifest is not authentic, and otherwise 2.
    pub fn status(&self) -> u8 {
        match self.kind {
            ErrorKind::Usage | ErrorKind::Io(_) => 2,
            ErrorKind::WrongSecret | ErrorKind::Damaged | ErrorKind::Unexpected => 3,
        }
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    pub(crate) fn usage(message: impl Display) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    pub(crate) fn damaged(message: impl Display) -> Self {
        Self::new(ErrorKind::Damaged, message)
    }

    pub(crate) fn out_of_memory(message: impl Display) -> Self {
        Self::new(ErrorKind::Io(io::ErrorKind::OutOfMemory), message)
    }

    /// `doing` is what failed, such as "cannot read".
    pub(crate) fn io(doing: impl Display, error: &io::Error) -> Self {
        Self::new(ErrorKind::Io(error.kind()), format_args!("{doing}: {}", cause(error)))
    }

    pub(crate) fn cannot_write(error: io::Error) -> Self {
        Self::io("cannot write", &error)
    }

    /// The same error, about `subject`.
    pub(crate) fn about(self, subject: impl Display) -> Self {
        Self::new(self.kind, format_args!("{subject}: {}", self.message))
    }

    pub(crate) fn about_file(self, path: &Path) -> Self {
        self.about(shown(path))
    }
}

impl From<crate::hash::Error> for Error {
    fn from(error: crate::hash::Error) -> Self {
        Self::usage(error)
    }
}

/// The system's words for an error, without its number.
pub(crate) fn cause(error: &io::Error) -> String {
    let mut text = error.to_string();
    text.truncate(text.rfind(" (os error ").unwrap_or(text.len()));
    text
}

/// Names the file and the deed in an I/O error.
pub(crate) trait Context<T> {
    fn context(self, path: &Path, doing: &str) -> Result<T>;
}

impl<T> Context<T> for io::Result<T> {
    fn context(self, path: &Path, doing: &str) -> Result<T> {
        self.map_err(|error| Error::io(doing, &error).about_file(path))
    }
}
