//! Arguments, prompts, progress, printing and the exit status.
//!
//! Imports run one way: `parse`, `definition`, `commands/`, and then the modules that they share.

mod bar;
mod changes;
mod commands;
mod console;
mod definition;
mod excludes;
mod failure;
mod flags;
mod headings;
mod man;
mod manifest;
mod manual;
mod memory;
mod parse;
mod path_list;
mod process;
mod prompt;
mod results;
mod secret;
mod stdin;
mod summary;
mod sums;

use std::process::ExitCode;

use console::Console;
use definition::Command;

/// Runs the command with the arguments of this process.
pub fn main() -> ExitCode {
    memory::watch();
    let words: Vec<_> = std::env::args_os().collect();
    let wants_json = parse::asks_for_json(&words);
    let cli = match parse::arguments(words, wants_json) {
        Ok(cli) => cli,
        Err(status) => return status.into(),
    };
    if cli.command.is_silent() {
        memory::be_silent();
    } else if wants_json {
        memory::end_in_json();
    }
    if matches!(cli.command, Command::Bench(_)) {
        memory::return_failures();
    }
    let console = Console::new(cli.color, cli.progress, cli.command.is_silent());
    let status = cli.command.run(&console).unwrap_or_else(|failure| {
        if !failure.is_broken_pipe() {
            console.error(&failure);
        }
        if wants_json && !console.silent {
            failure.print_as_json();
        }
        failure.status()
    });
    // A message that could not be written is a failure too.
    if console.has_failed() { status.max(2) } else { status }.into()
}
