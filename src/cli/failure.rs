//! Why the command stopped, and with which status.

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

use brwsum::{ErrorKind, Summary};
use serde_json::{Value, json};

use super::advice;
use super::text::{shown, without_keys};

pub type Result<T, E = Failure> = std::result::Result<T, E>;

pub struct Failure {
    message: String,
    kind: ErrorKind,
    status: u8,
    has_replaced_manifest: bool,
}

impl Failure {
    pub fn usage(message: impl Display) -> Self {
        Self { message: message.to_string(), kind: ErrorKind::Usage, status: 2, has_replaced_manifest: false }
    }

    /// `operation` is what failed, such as "cannot read".
    pub fn io(operation: impl Display, error: io::Error) -> Self {
        Self::from(brwsum::Error::from(error)).about(operation)
    }

    pub fn cannot_write(error: io::Error) -> Self {
        Self::io("cannot write the results", error)
    }

    /// Puts `subject` in front of the message.
    pub fn about(self, subject: impl Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }

    pub fn about_file(self, path: &Path) -> Self {
        self.about(shown(path))
    }

    pub fn with_advice(self, advice: impl Display) -> Self {
        Self { message: format!("{}; {advice}", self.message), ..self }
    }

    /// Says which key was wrong, if it was the default key in this `file`.
    pub fn naming_default_key(self, file: Option<&PathBuf>) -> Self {
        match file.filter(|_| self.kind == ErrorKind::WrongSecret).map(shown) {
            Some(file) => {
                self.with_advice(format_args!("the default key {file} was tried, and -k names another"))
            }
            None => self,
        }
    }

    /// Says that an update had replaced its manifest by then, if it had.
    pub fn after_update(self, outcome: &Summary) -> Self {
        let Some((file, seal)) = outcome.written().zip(outcome.seal()) else { return self };
        let (file, seal) = (shown(file), base16ct::lower::encode_string(&seal));
        let failure = Self { has_replaced_manifest: true, ..self };
        failure.with_advice(format_args!("{file} was replaced all the same, and its seal is now {seal}"))
    }

    pub fn status(&self) -> u8 {
        self.status
    }

    pub fn to_json(&self) -> Value {
        let kind = match self.kind {
            ErrorKind::Usage => "usage",
            ErrorKind::Io(_) => "io",
            ErrorKind::WrongSecret => "wrong_secret",
            ErrorKind::Damaged => "damaged",
            ErrorKind::Unexpected => "unexpected",
            _ => "other",
        };
        json!({ "kind": kind, "message": without_keys(&self.message), "exit_status": self.status })
    }

    /// The failure of another run, from what [`Self::to_json`] gave. Its text must be safe to print.
    pub fn from_json(error: &Value) -> Self {
        let (kind, status) = match error["kind"].as_str() {
            Some("wrong_secret") => (ErrorKind::WrongSecret, 3),
            Some("damaged") => (ErrorKind::Damaged, 3),
            Some("unexpected") => (ErrorKind::Unexpected, 3),
            Some("io") => (ErrorKind::Io(io::ErrorKind::Other), 2),
            _ => (ErrorKind::Usage, 2),
        };
        Self { kind, status, ..Self::usage(error["message"].as_str().unwrap_or_default()) }
    }

    /// A closed pipe gets no message, unless the user must hear that the manifest was replaced.
    pub fn needs_message(&self) -> bool {
        self.has_replaced_manifest || self.kind != ErrorKind::Io(io::ErrorKind::BrokenPipe)
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl From<brwsum::Error> for Failure {
    fn from(error: brwsum::Error) -> Self {
        let (kind, status, has_replaced_manifest) =
            (error.kind(), error.status(), error.new_seal().is_some());
        let failure = Self { message: error.to_string(), kind, status, has_replaced_manifest };
        match advice::for_error(&error) {
            Some(advice) => failure.with_advice(advice),
            None => failure,
        }
    }
}

impl From<brwsum::hash::Error> for Failure {
    fn from(error: brwsum::hash::Error) -> Self {
        Self::usage(error)
    }
}
