//! From the words of a command line to [`Cli`], or to a message that helps.

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::Path;

use brwsum::escape;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, FromArgMatches, Subcommand};

use super::definition::{Cli, Command};
use super::failure::Failure;
use super::help::terminal;
use super::text::shown;
use super::{output, process};

/// What other tools call each command.
const SYNONYMS: [(&str, &[&str]); 5] = [
    ("keygen", &["key", "genkey", "newkey"]),
    ("tag", &["create", "make", "new", "hash", "sum", "sign", "seal"]),
    ("verify", &["check", "test", "validate", "audit", "compare"]),
    ("update", &["add", "refresh", "sync"]),
    ("show", &["info", "inspect", "list", "ls"]),
];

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
    if let Some(cli) = Cli::parse_if_right(&words) {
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
            let message = explain(error, &words);
            let _ = output::write_to_stderr(&message);
            if wants_json {
                let cause = message.split("\n\n").next().unwrap_or_default().split_whitespace().skip(1);
                output::print_json_error(&Failure::usage(cause.collect::<Vec<_>>().join(" ")));
            }
            2
        }
    })
}

/// clap's message, with the user's words made safe for a terminal.
fn explain(mut error: clap::Error, words: &[OsString]) -> String {
    if let (ErrorKind::InvalidSubcommand, Some(ContextValue::String(typed))) =
        (error.kind(), error.get(ContextKind::InvalidSubcommand))
        && let Some(word) = words.iter().find(|word| word.to_string_lossy() == **typed)
    {
        let similar = match error.get(ContextKind::SuggestedSubcommand) {
            Some(ContextValue::Strings(names)) => names.last().map(String::as_str),
            _ => None,
        };
        return explain_unknown_command(word, similar);
    }
    for kind in [ContextKind::InvalidValue, ContextKind::InvalidArg, ContextKind::InvalidSubcommand] {
        if let Some(ContextValue::String(typed)) = error.get(kind) {
            error.insert(kind, ContextValue::String(escape(typed.as_bytes()).into_owned()));
        }
    }
    // Tips repeat the user's words too.
    let safe = |c: char| {
        if c.is_ascii_graphic() || c == ' ' || c == '\n' { c.to_string() } else { shown(c.to_string()) }
    };
    error.render().to_string().chars().map(safe).collect()
}

/// `similar` is a command that is spelled almost like `word`.
fn explain_unknown_command(word: &OsStr, similar: Option<&str>) -> String {
    let synonym =
        SYNONYMS.iter().find(|(_, others)| others.iter().any(|other| word.eq_ignore_ascii_case(other)));
    let (is_file, word) = (Path::new(word).exists(), shown(word));
    let mut message = format!("brwsum: `{word}` is not a command");
    if let Some(meant) = synonym.map(|&(name, _)| name).or(similar) {
        message += &format!("; you may have meant `brwsum {meant}`");
    }
    if is_file {
        message += &format!("; to tag a file, run `brwsum tag {word}`");
    }
    message + "; for all commands, `brwsum --help`\n"
}
