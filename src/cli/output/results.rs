//! Results, on standard output.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use brwsum::Finding;
use serde_json::json;

use super::folding::{Line, fold};
use super::{Console, When};
use crate::cli::failure::{Failure, Result};
use crate::cli::process;

/// Even a pipe may end on the terminal, so the bar is cleared for every write.
pub struct Results<'a> {
    console: &'a Console,
    out: BufWriter<Box<dyn Write + Send>>,
    /// The lines that wait for the end of the run, to be folded.
    held: Vec<Line>,
    pub color: bool,
    pub on_terminal: bool,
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
        Ok(Self { console, out: BufWriter::new(out), held: Vec::new(), color, on_terminal })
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

    /// Prints the `text` of a finding. For a terminal, it may be held back and [folded](super::folding).
    pub fn finding(&mut self, finding: &Finding, text: &str, is_settled: bool) -> io::Result<()> {
        match self.on_terminal.then(|| Line::new(finding, text, is_settled)).flatten() {
            Some(line) => self.held.push(line),
            None => self.line(text)?,
        }
        Ok(())
    }

    fn print_held(&mut self) -> io::Result<()> {
        fold(std::mem::take(&mut self.held)).into_iter().try_for_each(|line| self.line(line))
    }

    pub fn takes_raw_bytes(&self) -> bool {
        !self.on_terminal && !self.console.silent
    }

    pub fn finish(&mut self) -> Result<()> {
        self.print_held()
            .and_then(|()| self.flush())
            .and_then(|()| process::confirm_stdout())
            .map_err(Failure::cannot_write)
    }
}

/// A run that ends in an error still shows what it has found.
impl Drop for Results<'_> {
    fn drop(&mut self) {
        let _ = self.print_held();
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
pub fn print(console: &Console, text: impl Display) -> Result<()> {
    let mut results = Results::open(console)?;
    write!(results, "{text}").map_err(Failure::cannot_write)?;
    results.finish()
}

/// Ends the JSON of a run that failed. If that fails too, the status still tells.
pub fn print_json_error(failure: &Failure) {
    let line = format!("{}\n", json!({ "error": failure.to_json() }));
    let _ = process::stdout().and_then(|mut out| out.write_all(line.as_bytes()));
}
