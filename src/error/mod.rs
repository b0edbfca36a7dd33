//! The error type of the operations.

mod hint;

use std::fmt::Display;
use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};

pub use hint::{Choice, Hint};

use crate::text::{hex, shown};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation stopped.
///
/// Its message is one line, and safe to show on a terminal. If the system reported the failure, the
/// [`io::Error`] is its [`source`](std::error::Error::source).
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Details>);

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Details {
    kind: ErrorKind,
    message: String,
    path: Option<PathBuf>,
    source: Option<io::Error>,
    hint: Option<Hint>,
    new_seal: Option<[u8; 32]>,
}

// An error never changes once it is returned, so a panic cannot leave it in a broken state.
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// What was asked for cannot be done: a bad option, path or secret.
    Usage,
    /// Something could not be read, written or allocated.
    Io(io::ErrorKind),
    /// The manifest was made with another secret, or another kind of secret, or is signed by none of the signers.
    WrongSecret,
    /// The manifest is malformed or over a limit, or its seal is broken.
    Damaged,
    /// The manifest is authentic, but has another label or seal than was expected, or is only a part.
    Unexpected,
    /// The caller [cancelled](crate::Progress::cancel) the operation, and nothing was written.
    Cancelled,
}

impl Error {
    /// The kind of this error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The exit status of the command: 3 if the manifest is not authentic, and otherwise 2.
    pub fn status(&self) -> u8 {
        match self.kind() {
            ErrorKind::Usage | ErrorKind::Io(_) | ErrorKind::Cancelled => 2,
            ErrorKind::WrongSecret | ErrorKind::Damaged | ErrorKind::Unexpected => 3,
        }
    }

    /// The file or directory that the error is about, if there is one.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// What might help, if the library knows.
    pub fn hint(&self) -> Option<&Hint> {
        self.0.hint.as_ref()
    }

    /// If an update failed after it had replaced the manifest: the seal of the new one.
    pub fn new_seal(&self) -> Option<[u8; 32]> {
        self.0.new_seal
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.to_string(),
            path: None,
            source: None,
            hint: None,
            new_seal: None,
        }))
    }

    pub(crate) fn usage(message: impl Display) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    pub(crate) fn damaged(message: impl Display) -> Self {
        Self::new(ErrorKind::Damaged, message)
    }

    pub(crate) fn out_of_memory(message: impl Display) -> Self {
        Self::like_io(io::ErrorKind::OutOfMemory, message)
    }

    /// `operation` is what failed, such as "cannot read".
    pub(crate) fn io(operation: impl Display, source: io::Error) -> Self {
        Self::from(source).about(operation)
    }

    /// For a failure that no call of the system has reported, but that is of the same `kind`.
    pub(crate) fn like_io(kind: io::ErrorKind, message: impl Display) -> Self {
        Self::new(ErrorKind::Io(kind), message)
    }

    pub(crate) fn cannot_read(source: io::Error) -> Self {
        Self::io("cannot read", source)
    }

    pub(crate) fn cannot_write(source: io::Error) -> Self {
        Self::io("cannot write", source)
    }

    /// For a failure of the caller's closure that takes the results.
    pub(crate) fn cannot_report(source: io::Error) -> Self {
        Self::io("cannot write the results", source)
    }

    /// Puts `subject` in front of the message.
    pub(crate) fn about(mut self, subject: impl Display) -> Self {
        self.0.message = format!("{subject}: {}", self.0.message);
        self
    }

    /// Puts `path` in front of the message, and keeps it for [`Self::path`].
    pub(crate) fn about_file(mut self, path: &Path) -> Self {
        self.0.path = Some(path.to_owned());
        self.about(shown(path))
    }

    /// Says that the manifest in `file` had been replaced by then, with one that has this seal.
    pub(crate) fn after_replacing(mut self, file: &Path, seal: [u8; 32]) -> Self {
        self.0.message +=
            &format!("; {} was replaced all the same, and its seal is now {}", shown(file), hex(&seal));
        self.0.new_seal = Some(seal);
        self
    }

    pub(crate) fn at_line(self, number: u64) -> Self {
        self.about(format_args!("line {number}"))
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    pub(crate) fn without_choices(mut self, fails: impl Fn(&Choice) -> bool) -> Self {
        self.0.hint = self.0.hint.and_then(|hint| hint.without_choices(fails));
        self
    }

    pub(crate) fn with_hint(mut self, hint: Hint) -> Self {
        self.0.hint = Some(hint);
        self
    }
}

/// The message is the system's own, without the error number.
impl From<io::Error> for Error {
    fn from(source: io::Error) -> Self {
        let mut error = Self::new(ErrorKind::Io(source.kind()), cause(&source));
        error.0.source = Some(source);
        error
    }
}

/// The system's words for an error, without its number.
pub(crate) fn cause(error: &io::Error) -> String {
    let mut text = error.to_string();
    text.truncate(text.rfind(" (os error ").unwrap_or(text.len()));
    text
}

/// Adds the path and the operation that failed to an I/O error.
pub(crate) trait Context<T> {
    fn context(self, path: &Path, operation: &str) -> Result<T>;
}

impl<T> Context<T> for io::Result<T> {
    fn context(self, path: &Path, operation: &str) -> Result<T> {
        self.map_err(|error| Error::io(operation, error).about_file(path))
    }
}
