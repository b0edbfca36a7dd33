//! The command: arguments, prompts, progress, printing and exit status.

mod algorithms;
mod args;
mod bar;
mod bench;
mod check;
mod console;
mod digest;
mod generate;
mod inputs;
mod keygen;
mod man;
mod manual;
mod parse;
mod secret;
mod show;
mod summary;
mod tag;

use std::io;
use std::process::ExitCode;

use args::Command;
use console::Console;

use crate::error::{ErrorKind, Result};

/// Runs the command with the arguments of this process.
pub fn main() -> ExitCode {
    let cli = match parse::arguments(std::env::args_os().collect()) {
        Ok(cli) => cli,
        Err(status) => return status.into(),
    };
    let silent = matches!(&cli.command, Command::Verify(args) if args.status);
    let console = Console::new(cli.color, cli.progress, silent);
    let status = run(cli.command, &console).unwrap_or_else(|error| {
        if error.kind() != ErrorKind::Io(io::ErrorKind::BrokenPipe) {
            console.error(&error);
        }
        error.status()
    });
    // Something that could not be said was not done.
    if console.has_failed() { status.max(2) } else { status }.into()
}

fn run(command: Command, console: &Console) -> Result<u8> {
    match command {
        Command::Keygen { file } => keygen::run(&file, console),
        Command::Tag(args) => tag::run(args, console),
        Command::Verify(args) => check::verify(args, console),
        Command::Update(args) => check::update(args, console),
        Command::Show { manifest, json } => show::run(&manifest, json, console),
        Command::Algorithms { json } => algorithms::run(json, console),
        Command::Bench(args) => bench::run(&args, console),
        Command::Generate { what, page } => generate::run(what, page.as_deref(), console),
        Command::Digest(args) => digest::run(args, console),
    }
}
