//! Messages and the progress bar, on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use serde_json::{Value, json};

use super::bar::{Bar, When};
use super::warning::CommandWarning;
use crate::cli::text::without_keys;

pub struct Console {
    pub color: When,
    /// Set by `--status`: nothing at all is printed.
    pub silent: bool,
    pub bar: Bar,
    failed: AtomicBool,
    /// The warnings so far, for the JSON summary.
    warnings: Mutex<Vec<Value>>,
    /// The names of the key files, if several were read. The summary says which one fitted.
    pub key_files: OnceLock<Vec<String>>,
    /// The default key, if it was read. The user has not named it, so an error about it must.
    pub default_key: OnceLock<PathBuf>,
}

impl Console {
    pub fn new(color: When, progress: When, silent: bool) -> Self {
        let bar = Bar::new(if silent { When::Never } else { progress });
        Self {
            color,
            silent,
            bar,
            failed: AtomicBool::new(false),
            warnings: Mutex::default(),
            key_files: OnceLock::new(),
            default_key: OnceLock::new(),
        }
    }

    /// Whether a message could not be written.
    pub fn has_failed(&self) -> bool {
        self.failed.load(Relaxed)
    }

    pub fn warn(&self, warning: CommandWarning) {
        self.note(format_args!("warning: {warning}"));
        self.warnings
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(warning_to_json(warning.kind(), &warning));
    }

    /// The command's own warnings so far, and then those of the library.
    pub fn warnings_to_json(&self, of_library: &[brwsum::Warning]) -> Value {
        let own = self.warnings.lock().unwrap_or_else(PoisonError::into_inner).clone();
        own.into_iter()
            .chain(of_library.iter().map(|warning| warning_to_json(warning.kind(), warning)))
            .collect()
    }

    pub fn note(&self, message: impl Display) {
        if !self.silent && self.bar.suspend(|| write_to_stderr(&format!("brwsum: {message}\n"))).is_err() {
            self.failed.store(true, Relaxed);
        }
    }
}

pub fn write_to_stderr(text: &str) -> io::Result<()> {
    io::stderr().write_all(without_keys(text).as_bytes())
}

fn warning_to_json(kind: &str, message: &dyn Display) -> Value {
    json!({ "kind": kind, "message": without_keys(&message.to_string()) })
}
