//! Messages and the progress bar, on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use brwsum::Secret;

use super::bar::{Bar, When};

pub(super) struct Console {
    pub color: When,
    /// Set by `--status`: nothing at all is printed.
    pub silent: bool,
    pub bar: Bar,
    failed: AtomicBool,
}

impl Console {
    pub fn new(color: When, progress: When, silent: bool) -> Self {
        let bar = Bar::new(if silent { When::Never } else { progress });
        Self { color, silent, bar, failed: AtomicBool::new(false) }
    }

    /// Whether a message could not be written.
    pub fn has_failed(&self) -> bool {
        self.failed.load(Relaxed)
    }

    pub fn error(&self, message: impl Display) {
        self.note(message);
    }

    pub fn warn(&self, message: impl Display) {
        self.note(format_args!("warning: {message}"));
    }

    pub fn note(&self, message: impl Display) {
        if !self.silent && self.bar.suspend(|| write_to_stderr(&format!("brwsum: {message}\n"))).is_err() {
            self.failed.store(true, Relaxed);
        }
    }
}

pub(super) fn write_to_stderr(text: &str) -> io::Result<()> {
    io::stderr().write_all(without_keys(text).as_bytes())
}

/// Masks a key that was typed in place of a path or a word.
pub(super) fn without_keys(text: &str) -> String {
    let mut parts = text.split(Secret::KEY_PREFIX);
    let mut masked = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let after = part.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
        masked.extend([Secret::KEY_PREFIX, if after.len() < part.len() { "…" } else { "" }, after]);
    }
    masked
}
