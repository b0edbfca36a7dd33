//! The message for a command line that does not parse.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::text::{printable, shown, shown_text};

/// What other tools call each command.
const SYNONYMS: [(&str, &[&str]); 5] = [
    ("keygen", &["key", "genkey", "newkey"]),
    ("tag", &["create", "make", "new", "hash", "sum", "sign", "seal"]),
    ("verify", &["check", "test", "validate", "audit", "compare"]),
    ("update", &["add", "refresh", "sync"]),
    ("show", &["info", "inspect", "list", "ls"]),
];

/// clap's message, with the user's words made safe for a terminal.
pub fn explain(mut error: clap::Error, words: &[OsString]) -> String {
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
            error.insert(kind, ContextValue::String(shown_text(typed)));
        }
    }
    // Tips repeat the user's words too.
    error.render().to_string().lines().map(|line| printable(line) + "\n").collect()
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
