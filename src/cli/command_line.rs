//! Commands for the user to paste into a shell. Most are the one that was typed, with a change.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

use brwsum::Choice;
use os_display::Quotable;

use super::text::shown;

/// For each place where the files may be, a line that names it, and one with the command that looks there.
pub fn for_each_choice(choices: &[Choice]) -> String {
    choices.iter().map(describe).collect()
}

fn describe(choice: &Choice) -> String {
    let listed = |paths: &[PathBuf]| paths.iter().map(shown).collect::<Vec<_>>().join(", ");
    let (mut words, mut heading) = (Vec::from_iter(std::env::args_os()), listed(&choice.places));
    for (typed, recorded) in &choice.paths {
        // The same word may also be the value of a flag.
        let positions = (2..words.len()).filter(|&at| names(Path::new(&words[at])).eq(names(typed)));
        match positions.max_by_key(|&at| !is_flag(&words[at - 1])) {
            Some(at) => drop(words.splice(at..=at, recorded.iter().map(|path| as_value(path)))),
            None if recorded.is_empty() => heading += &format!(", once the list lacks {}", shown(typed)),
            None => heading += &format!(", once the list has {} for {}", listed(recorded), shown(typed)),
        }
    }
    let directory = choice.directory.iter().flat_map(|directory| ["-C".into(), as_value(directory)]);
    let map = choice.map.iter().flat_map(|(old, new)| ["--map".into(), mapping(old, new)]);
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.splice(end..end, directory.chain(map));
    format!("\n  for {heading}:\n    {}", quoted(&words))
}

/// The command that was typed, with `directory` before `path`. `None` unless it takes PATHs.
pub fn with_directory(directory: &Path, path: &Path) -> Option<String> {
    let mut words = Vec::from_iter(std::env::args_os());
    words.get(1).filter(|&word| ["verify", "update", "scrub", "repair"].iter().any(|name| word == name))?;
    let at = (2..words.len()).find(|&at| words[at] == path)?;
    words.insert(at, as_value(directory));
    Some(quoted(&words))
}

/// `path` as one word of a command.
pub fn word(path: &Path) -> String {
    quoted(&[as_value(path)])
}

pub fn quoted(words: &[OsString]) -> String {
    words.iter().map(|word| word.maybe_quote().to_string()).collect::<Vec<_>>().join(" ")
}

fn names(path: &Path) -> impl Iterator<Item = Component<'_>> {
    path.components().filter(|&name| name != Component::CurDir)
}

fn is_flag(word: &OsStr) -> bool {
    word.as_encoded_bytes().starts_with(b"-")
}

/// `path`, with `./` in front if it would be taken for a flag.
pub fn as_value(path: &Path) -> OsString {
    if is_flag(path.as_os_str()) { Path::new(".").join(path) } else { PathBuf::from(path) }.into()
}

fn mapping(old: &Path, new: &Path) -> OsString {
    brwsum::Mapping::new(as_value(old), new).to_text()
}
