//! Results, on standard output.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use brwsum::{Finding, Verdict, escape};
use clap::builder::styling::{AnsiColor, Style};
use serde_json::json;

use super::bar::When;
use super::changes::{self, ExplainFlags};
use super::console::Console;
use super::failure::{Failure, Result};
use super::process;

/// Even a pipe may end on the terminal, so the bar is cleared for every write.
pub(super) struct Results<'a> {
    console: &'a Console,
    out: BufWriter<Box<dyn Write + Send>>,
    color: bool,
    on_terminal: bool,
    explains: bool,
}

impl<'a> Results<'a> {
    pub fn open(console: &'a Console) -> Result<Self> {
        let file = process::stdout().map_err(Failure::cannot_write)?;
        let on_terminal = file.is_terminal();
        let color = match console.color {
            When::Always => true,
            When::Never => false,
            When::Auto => {
                let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
                on_terminal && !is_refused && !process::terminal_is_dumb()
            }
        };
        // A Windows console would show bytes in its own code page, so `std` must give it UTF-16. Only
        // `always` turns its escape codes on.
        let out: Box<dyn Write + Send> = match (cfg!(windows) && on_terminal, color) {
            (true, true) => Box::new(anstream::AutoStream::always(io::stdout())),
            (true, false) => Box::new(io::stdout()),
            (false, _) => Box::new(file),
        };
        Ok(Self { console, out: BufWriter::new(out), color, on_terminal, explains: false })
    }

    pub fn explaining(self, flags: &ExplainFlags) -> Self {
        Self { explains: flags.resolve(self.on_terminal), ..self }
    }

    /// What goes at the end of a finding's line.
    pub fn explanation(&self, finding: &Finding) -> String {
        changes::describe(if self.explains { finding.changes } else { &[] })
    }

    /// Prints a line, which may wait in the buffer unless it goes to a terminal.
    pub fn line(&mut self, line: impl Display) -> io::Result<()> {
        if self.console.silent {
            return Ok(());
        }
        self.console.bar.suspend(|| {
            writeln!(self.out, "{line}")?;
            if self.on_terminal { self.out.flush() } else { Ok(()) }
        })
    }

    pub fn takes_raw_bytes(&self) -> bool {
        !self.on_terminal && !self.console.silent
    }

    /// The colour of a verdict, if colours are on.
    pub fn style(&self, verdict: Verdict) -> Style {
        if self.color { style(verdict) } else { Style::new() }
    }

    pub fn finding(&mut self, finding: &Finding, as_json: bool) -> io::Result<()> {
        if as_json {
            self.line(to_json(finding))?;
        } else {
            let style = self.style(finding.verdict);
            self.line(
                finding.highlighted(style.render(), style.render_reset()) + &self.explanation(finding),
            )?;
        }
        self.end_finding(finding)
    }

    /// Sends off what was printed for a finding, and says why its path is unreadable.
    pub fn end_finding(&mut self, finding: &Finding) -> io::Result<()> {
        // These come all at once. The others may be hours apart.
        if !matches!(finding.verdict, Verdict::Missing | Verdict::Moved | Verdict::Added | Verdict::Excluded)
        {
            self.flush()?;
        }
        if let Some(cause) = finding.error {
            self.console.error(format_args!("{}: {cause}", escape(finding.path)));
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.flush().and_then(|()| process::confirm_stdout()).map_err(Failure::cannot_write)
    }
}

impl Write for Results<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.console.bar.suspend(|| self.out.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.console.bar.suspend(|| self.out.flush())
    }
}

/// Prints all of a short result.
pub(super) fn print(console: &Console, text: impl Display) -> Result<()> {
    let mut results = Results::open(console)?;
    write!(results, "{text}").map_err(Failure::cannot_write)?;
    results.finish()
}

fn style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ok => AnsiColor::Green.on_default(),
        Verdict::Moved | Verdict::Excluded => AnsiColor::Cyan.on_default(),
        Verdict::Added | Verdict::Metadata => AnsiColor::Yellow.on_default(),
        Verdict::Corrupt | Verdict::Unreadable => AnsiColor::Red.on_default().bold(),
        _ => AnsiColor::Red.on_default(),
    }
}

pub(super) fn json_name(verdict: Verdict) -> String {
    verdict.to_string().to_lowercase()
}

pub(super) fn to_json(finding: &Finding) -> serde_json::Value {
    let mut object = json!({ "path": escape(finding.path), "status": json_name(finding.verdict) });
    if let Some(to) = finding.moved_to {
        object["to"] = escape(to).into();
    }
    if !finding.changes.is_empty() {
        object["changes"] = changes::to_json(finding.changes);
    }
    if let Some(error) = finding.error {
        object["error"] = error.into();
    }
    if let Some(accepted) = finding.accepted {
        object["accepted"] = accepted.into();
    }
    object
}
