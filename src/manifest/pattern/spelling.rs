//! Writes patterns: for a path, and for a line of a `.gitignore`.

use super::class::{Class, Syntax};
use crate::manifest::RecordedPath;
use crate::text::escape;

/// A pattern that matches `path`. It has a `?` for each character that is not safe to print.
pub(crate) fn pattern_for(path: &RecordedPath) -> String {
    let mut pattern = String::new();
    for chunk in path.as_bytes().utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '*' | '?' | '[' | '{' | '}' | '\\' | ' ' => pattern.extend(['[', c, ']']),
                _ if escape(c.to_string().as_bytes()).starts_with(c) => pattern.push(c),
                _ => pattern.push('?'),
            }
        }
        pattern += &"?".repeat(chunk.invalid().len());
    }
    // Without a slash it would match at any depth, and `!`, `#` and `-` would mislead at its start.
    let is_clear = pattern.contains('/') && !pattern.starts_with(['!', '#', '-']);
    if is_clear { pattern } else { format!("./{pattern}") }
}

/// The pattern that means what `line` means to Git, in a `.gitignore` in the recorded `directory`.
///
/// `None` if it can match nothing. To Git, that goes for every malformed line.
pub(crate) fn pattern_from_git(line: &str, directory: &str) -> Option<String> {
    let line = without_final(line, &[' ']);
    let (sign, line) = line.strip_prefix('!').map_or(("", line), |rest| ("!", rest));
    let (line, end) = line.strip_suffix('/').map_or((line, ""), |rest| (rest, "/"));
    let depth = if line.contains('/') { "" } else { "**/" };
    let line = line.strip_prefix('/').unwrap_or(line);
    if line.split('/').next().is_some_and(|name| matches!(name, "" | "." | "..")) {
        return None;
    }
    Some(format!("{sign}{}/{depth}{}{end}", literal(directory.trim_end_matches('/')), glob_from_git(line)?))
}

/// `line` without the `blanks` at its end, unless a backslash comes before them.
pub(crate) fn without_final<'a>(line: &'a str, blanks: &[char]) -> &'a str {
    let trimmed = line.trim_end_matches(blanks);
    let backslashes = trimmed.len() - trimmed.trim_end_matches('\\').len();
    // An odd one makes the first blank a part of the pattern.
    &line[..line.len().min(trimmed.len() + backslashes % 2)]
}

/// A glob that matches only `text`.
fn literal(text: &str) -> String {
    let mut glob = String::new();
    for c in text.chars() {
        if "*?[{}\\".contains(c) || glob.is_empty() && "! \t".contains(c) {
            glob.push('\\');
        }
        glob.push(c);
    }
    glob
}

fn glob_from_git(text: &str) -> Option<String> {
    let (mut glob, mut chars) = (String::new(), text.chars());
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        match c {
            '\\' => glob.extend([c, chars.next()?]),
            '{' | '}' => glob.extend(['\\', c]),
            // To Git, more stars than two are two.
            '*' if rest.starts_with("**") => {}
            '[' => {
                let (class, after) = Class::parse(rest, Syntax::Git).ok()?;
                let written = &rest[..rest.len() - after.len()];
                let reads_alike = Class::parse(written, Syntax::Own) == Ok((class.clone(), ""));
                glob += &if reads_alike { format!("[{written}") } else { class.spell() };
                chars = after.chars();
            }
            _ => glob.push(c),
        }
    }
    Some(glob)
}
