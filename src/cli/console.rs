//! Everything that the command prints: results on standard output, all else on standard error.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use clap::builder::styling::{AnsiColor, Style};
use serde_json::json;

use super::args::When;
use super::bar::Bar;
use crate::error::{Error, Result};
use crate::escape::escape;
use crate::key::KEY_PREFIX;
use crate::progress::Progress;
use crate::report::{Finding, Verdict};
use crate::sys;

pub(super) struct Console {
    color: When,
    /// `--status`.
    silent: bool,
    bar: Bar,
    failed: AtomicBool,
}

impl Console {
    pub fn new(color: When, progress: When, silent: bool) -> Self {
        Self {
            color,
            silent,
            bar: Bar::new(if silent { When::Never } else { progress }),
            failed: AtomicBool::new(false),
        }
    }

    /// Whether a message could not be written.
    pub fn has_failed(&self) -> bool {
        self.failed.load(Relaxed)
    }

    /// The counters that [`Self::with_bar`] shows.
    pub fn progress(&self) -> Progress {
        self.bar.progress()
    }

    pub fn with_bar<T>(&self, work: impl FnOnce() -> T) -> T {
        self.bar.show_during(work)
    }

    pub fn error(&self, message: impl Display) {
        self.note(message);
    }

    pub fn warn(&self, message: impl Display) {
        self.note(format_args!("warning: {message}"));
    }

    pub fn note(&self, message: impl Display) {
        if !self.silent && self.bar.aside(|| say(&format!("brwsum: {message}\n"))).is_err() {
            self.failed.store(true, Relaxed);
        }
    }

    pub fn results(&self) -> Result<Results<'_>> {
        let file = sys::stdout().map_err(cannot_write)?;
        let unset = |name| std::env::var_os(name).is_none_or(|value| value.is_empty());
        let on_terminal = file.is_terminal();
        let color = self.color == When::Always
            || self.color == When::Auto && on_terminal && unset("NO_COLOR") && !is_dumb();
        // Only this turns escape codes on in a Windows console.
        let out =
            if color { anstream::AutoStream::always(file) } else { anstream::AutoStream::always_ansi(file) };
        Ok(Results { console: self, out: BufWriter::new(out), color, on_terminal })
    }

    /// Prints all of a short result.
    pub fn print(&self, text: impl Display) -> Result<u8> {
        let mut results = self.results()?;
        write!(results.out, "{text}").map_err(cannot_write)?;
        results.finish().map(|()| 0)
    }
}

/// Writes to standard error. A key that was typed in place of a path or a word is not repeated.
pub(super) fn say(text: &str) -> io::Result<()> {
    let mut parts = text.split(KEY_PREFIX);
    let mut safe = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let after = part.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
        safe.extend([KEY_PREFIX, if after.len() < part.len() { "…" } else { "" }, after]);
    }
    io::stderr().write_all(safe.as_bytes())
}

pub(super) fn is_dumb() -> bool {
    std::env::var_os("TERM").is_some_and(|term| term == "dumb")
}

pub(super) fn cannot_write(error: io::Error) -> Error {
    Error::io("cannot write the results", &error)
}

/// Standard output.
pub(super) struct Results<'a> {
    console: &'a Console,
    out: BufWriter<anstream::AutoStream<File>>,
    color: bool,
    on_terminal: bool,
}

impl Results<'_> {
    /// Prints a line. With `now` it does not wait in the buffer for more.
    pub fn line(&mut self, line: impl Display, now: bool) -> io::Result<()> {
        if self.console.silent {
            return Ok(());
        }
        // Even a pipe may end on the terminal, so the bar always steps aside.
        self.console.bar.aside(|| {
            writeln!(self.out, "{line}")?;
            if now || self.on_terminal { self.out.flush() } else { Ok(()) }
        })
    }

    pub fn finding(&mut self, finding: &Finding, as_json: bool) -> io::Result<()> {
        // These come last and all at once. Others may be hours apart.
        let now = !matches!(finding.verdict, Verdict::Missing | Verdict::Moved | Verdict::Added);
        if as_json {
            self.line(to_json(finding), now)?;
        } else {
            let style = if self.color { style(finding.verdict) } else { Style::new() };
            self.line(finding.line(style.render(), style.render_reset()), now)?;
        }
        if let Some(cause) = finding.error {
            self.console.error(format_args!("{}: {cause}", escape(finding.path)));
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.out.flush().map_err(cannot_write)
    }
}

fn style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ok => AnsiColor::Green.on_default(),
        Verdict::Moved => AnsiColor::Cyan.on_default(),
        Verdict::Added | Verdict::Metadata => AnsiColor::Yellow.on_default(),
        Verdict::Changed | Verdict::Missing => AnsiColor::Red.on_default(),
        Verdict::Corrupt | Verdict::Unreadable => AnsiColor::Red.on_default().bold(),
    }
}

pub(super) fn json_name(verdict: Verdict) -> String {
    verdict.to_string().to_lowercase()
}

fn to_json(finding: &Finding) -> serde_json::Value {
    let mut object = json!({ "path": escape(finding.path), "status": json_name(finding.verdict) });
    if let Some(to) = finding.moved_to {
        object["to"] = escape(to).into();
    }
    if let Some(error) = finding.error {
        object["error"] = error.into();
    }
    if let Some(accepted) = finding.accepted {
        object["accepted"] = accepted.into();
    }
    object
}
