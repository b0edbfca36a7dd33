//! From the words of a command line to [`Cli`], or to a message that helps.

use std::ffi::OsString;
use std::io::Write;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Subcommand};

use super::definition::{Cli, Command};
use super::failure::Failure;
use super::help::terminal;
use super::{output, process, usage_error};

/// This must be known even if the command line does not parse. No flag takes a value that starts with `--`.
pub fn asks_for_json(words: &[OsString]) -> bool {
    words.iter().skip(1).take_while(|&word| word != "--").any(|word| word == "--json")
}

/// The command line, or the exit status once help or an error has been printed.
pub fn arguments(mut words: Vec<OsString>, wants_json: bool) -> Result<Cli, u8> {
    // As with sha256sum, -c may come after other flags.
    let ends_search = |word: &OsString| word == "--" || word.to_str().is_some_and(Command::has_subcommand);
    if let Some(at) = words
        .iter()
        .skip(1)
        .take_while(|word| !ends_search(word))
        .position(|word| word == "-c" || word == "--check")
    {
        words.remove(at + 1);
        words.insert(1, "verify".into());
    }
    if let Some(cli) = Cli::parse_quickly(&words) {
        return Ok(cli);
    }
    let mut command = match &words[..] {
        [_, word] if word == "-V" || word == "--version" => Cli::without_commands(),
        _ if words.iter().any(|word| word == "--help" || word == "help") => terminal::long(Cli::command()),
        _ => terminal::short(Cli::command()),
    };
    let parsed = command
        .try_get_matches_from_mut(&words)
        .and_then(|mut matches| Cli::from_arg_matches_mut(&mut matches));
    parsed.map_err(|error| match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => error
            .print()
            .and_then(|()| std::io::stdout().flush())
            .and_then(|()| process::confirm_stdout())
            .map_or(2, |()| 0),
        _ => {
            let message = usage_error::explain(error, &words);
            let _ = output::write_to_stderr(&message);
            if wants_json {
                let cause = message.split("\n\n").next().unwrap_or_default().split_whitespace().skip(1);
                output::print_json_error(&Failure::usage(cause.collect::<Vec<_>>().join(" ")));
            }
            2
        }
    })
}
