//! Arguments, prompts, progress, printing and the exit status.
//!
//! Imports run one way: `parse`, `usage_error`, `definition`, `commands/`, `help/`, `flags/`, `input/`,
//! `output/`, `failure`, `advice`, `command_line`, `text`, `process/`.

mod advice;
mod command_line;
mod commands;
mod definition;
mod failure;
mod flags;
mod help;
mod input;
mod output;
mod parse;
mod process;
mod text;
mod usage_error;

use std::process::ExitCode;

use output::Console;
use process::memory;

/// Runs the command with the arguments of this process.
pub fn main() -> ExitCode {
    memory::catch_panics();
    let words: Vec<_> = std::env::args_os().collect();
    let wants_json = parse::asks_for_json(&words);
    let cli = match parse::arguments(words, wants_json) {
        Ok(cli) => cli,
        Err(status) => return status.into(),
    };
    let console = Console::new(cli.terminal.color, cli.terminal.progress, cli.command.is_silent());
    let prints_json = wants_json && !console.silent;
    memory::set_reporting(console.silent, prints_json);
    let status = cli.command.run(&console).unwrap_or_else(|failure| {
        let failure = failure.naming_default_key(console.default_key.get());
        if failure.needs_message() {
            console.note(&failure);
        }
        if prints_json {
            output::print_json_error(&failure);
        }
        failure.status()
    });
    // A message that could not be written is a failure too.
    if console.has_failed() { status.max(2) } else { status }.into()
}
