//! Why the command stopped, in the terms of its flags.

use std::ffi::OsStr;
use std::fmt::{self, Display};
use std::io::{self, Write};
use std::path::{Component, Path};

use brwsum::{ErrorKind, Hint, Summary};
use serde_json::json;

use super::console::without_keys;
use super::process;

pub(super) type Result<T, E = Failure> = std::result::Result<T, E>;

pub(super) struct Failure {
    message: String,
    kind: ErrorKind,
    status: u8,
}

impl Failure {
    pub fn usage(message: impl Display) -> Self {
        Self { message: message.to_string(), kind: ErrorKind::Usage, status: 2 }
    }

    /// `operation` is what failed, such as "cannot read".
    pub fn io(operation: impl Display, error: io::Error) -> Self {
        Self::from(brwsum::Error::from(error)).about(operation)
    }

    pub fn cannot_write(error: io::Error) -> Self {
        Self::io("cannot write the results", error)
    }

    /// Puts `subject` in front of the message.
    pub fn about(self, subject: impl Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }

    pub fn about_file(self, path: &Path) -> Self {
        self.about(shown(path))
    }

    pub fn with_advice(self, advice: impl Display) -> Self {
        Self { message: format!("{}; {advice}", self.message), ..self }
    }

    /// Says that an update had replaced its manifest by then, if it had.
    pub fn after_update(self, outcome: &Summary) -> Self {
        let Some((file, seal)) = outcome.written().zip(outcome.seal()) else { return self };
        let (file, seal) = (shown(file), base16ct::lower::encode_string(&seal));
        let failure = Self { kind: ErrorKind::Usage, ..self };
        failure.with_advice(format_args!("{file} was replaced all the same, and its seal is now {seal}"))
    }

    pub fn status(&self) -> u8 {
        self.status
    }

    /// Ends the JSON of a run. If that fails too, the status still tells.
    pub fn print_as_json(&self) {
        let kind = match self.kind {
            ErrorKind::Usage => "usage",
            ErrorKind::Io(_) => "io",
            ErrorKind::WrongSecret => "wrong_secret",
            ErrorKind::Damaged => "damaged",
            ErrorKind::Unexpected => "unexpected",
            _ => "other",
        };
        let error =
            json!({ "kind": kind, "message": without_keys(&self.message), "exit_status": self.status });
        let line = format!("{}\n", json!({ "error": error }));
        let _ = process::stdout().and_then(|mut out| out.write_all(line.as_bytes()));
    }

    pub fn is_broken_pipe(&self) -> bool {
        self.kind == ErrorKind::Io(io::ErrorKind::BrokenPipe)
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl From<brwsum::Error> for Failure {
    fn from(error: brwsum::Error) -> Self {
        // Even after a closed pipe, the user must hear that the manifest was replaced.
        let kind = if error.new_seal().is_some() { ErrorKind::Usage } else { error.kind() };
        let failure = Self { message: error.to_string(), kind, status: error.status() };
        match advice_for_drive(&error).or_else(|| error.hint().and_then(advice)) {
            Some(advice) => failure.with_advice(advice),
            None => failure,
        }
    }
}

impl From<brwsum::hash::Error> for Failure {
    fn from(error: brwsum::hash::Error) -> Self {
        Self::usage(error)
    }
}

/// A hint of the library, in the terms of this command.
pub(super) fn advice(hint: &Hint) -> Option<String> {
    Some(match hint {
        Hint::Replace => "--force replaces a manifest".into(),
        Hint::ReplaceList => "--force replaces a list of sums".into(),
        Hint::RestoreChanged => {
            "the manifest has no mtimes, so damage shows as CHANGED; --restore changed undoes it, and edits too".into()
        }
        Hint::ChooseBackup => "give --backup-dir DIR or --no-backup".into(),
        Hint::MoveBackup(directory) => format!(
            "the replaced files in {} lie in the tree, and count as ADDED; move them out, and use --backup-dir next time",
            shown(directory)
        ),
        Hint::Merge => "`brwsum merge` joins the parts".into(),
        Hint::TagLike => "to compare everything, make NEW with `brwsum tag --like OLD`".into(),
        Hint::ExcludeCopy(pattern) => format!(
            "an added file has this manifest's size and seal; if it is a copy, --exclude '{}' excuses it",
            pattern.replace('\'', r"'\''")
        ),
        Hint::FollowLinks => "--follow-links records such links".into(),
        Hint::NameTheStream => "say with --stdin-name which one standard input is".into(),
        Hint::NameTheHash => "if the list is in another hash, such as blake3, name it with --against-hash".into(),
        Hint::ZeroTerminatedList => "if its paths end in zero bytes, add -0".into(),
        Hint::UseAsKey => "a key file goes after -k".into(),
        Hint::UseAsPassphrase => "a passphrase goes in --passphrase-file or BRWSUM_PASSPHRASE".into(),
        Hint::Directory(directory) => format!("try -C {}", shown(directory)),
        Hint::MtimeWindow(window) => format!(
            "only mtimes differ, as after a copy that keeps them less exactly; --mtime-window {} allows for that",
            window.as_secs()
        ),
        _ => return None,
    })
}

/// What to write in the place of a path that starts with a drive or a share, which only `-C` takes.
fn advice_for_drive(error: &brwsum::Error) -> Option<String> {
    let (Some(Hint::Directory(directory)), Some(path)) = (error.hint(), error.path()) else { return None };
    let name = path.strip_prefix(directory).ok().filter(|_| has_drive(path))?;
    let name = match shown(name) {
        name if name.is_empty() => ".".into(),
        name if name.starts_with('-') => format!("./{name}"),
        name => name,
    };
    let is_plain = |c: char| c.is_alphanumeric() || "/:.*?_-".contains(c);
    let quoted = |word: String| if word.chars().all(is_plain) { word } else { format!("\"{word}\"") };
    Some(format!("in its place, write -C {} {}", quoted(shown(directory)), quoted(name)))
}

/// Whether a path starts with a drive or a share, as only those of Windows can.
pub(super) fn has_drive(path: &Path) -> bool {
    matches!(path.components().next(), Some(Component::Prefix(_)))
}

/// A path that the user gave, escaped for a message. Windows takes `/` too, which needs no escape.
pub(super) fn shown(path: impl AsRef<OsStr>) -> String {
    if cfg!(windows) { shown_text(path).replace(r"\\", "/") } else { shown_text(path) }
}

/// A pattern, a label or another word that the user gave, escaped for a message.
pub(super) fn shown_text(text: impl AsRef<OsStr>) -> String {
    brwsum::escape(text.as_ref().as_encoded_bytes()).into_owned()
}
