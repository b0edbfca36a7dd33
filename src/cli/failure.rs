//! Why the command stopped, in the terms of its flags.

use std::fmt::{self, Display};
use std::io;
use std::path::{Component, Path, PathBuf};

use brwsum::{ErrorKind, Hint, Summary};
use serde_json::{Value, json};

use super::choices;
use super::text::{shown, without_keys};

pub type Result<T, E = Failure> = std::result::Result<T, E>;

pub struct Failure {
    message: String,
    kind: ErrorKind,
    status: u8,
    has_replaced_manifest: bool,
}

impl Failure {
    pub fn usage(message: impl Display) -> Self {
        Self { message: message.to_string(), kind: ErrorKind::Usage, status: 2, has_replaced_manifest: false }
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

    /// Says which key was wrong, if it was the default key in this `file`.
    pub fn naming_default_key(self, file: Option<&PathBuf>) -> Self {
        match file.filter(|_| self.kind == ErrorKind::WrongSecret).map(shown) {
            Some(file) => {
                self.with_advice(format_args!("the default key {file} was tried, and -k names another"))
            }
            None => self,
        }
    }

    /// Says that an update had replaced its manifest by then, if it had.
    pub fn after_update(self, outcome: &Summary) -> Self {
        let Some((file, seal)) = outcome.written().zip(outcome.seal()) else { return self };
        let (file, seal) = (shown(file), base16ct::lower::encode_string(&seal));
        let failure = Self { has_replaced_manifest: true, ..self };
        failure.with_advice(format_args!("{file} was replaced all the same, and its seal is now {seal}"))
    }

    pub fn status(&self) -> u8 {
        self.status
    }

    pub fn to_json(&self) -> Value {
        let kind = match self.kind {
            ErrorKind::Usage => "usage",
            ErrorKind::Io(_) => "io",
            ErrorKind::WrongSecret => "wrong_secret",
            ErrorKind::Damaged => "damaged",
            ErrorKind::Unexpected => "unexpected",
            _ => "other",
        };
        json!({ "kind": kind, "message": without_keys(&self.message), "exit_status": self.status })
    }

    /// The failure of another run, from what [`Self::to_json`] gave. Its text must be safe to print.
    pub fn from_json(error: &Value) -> Self {
        let (kind, status) = match error["kind"].as_str() {
            Some("wrong_secret") => (ErrorKind::WrongSecret, 3),
            Some("damaged") => (ErrorKind::Damaged, 3),
            Some("unexpected") => (ErrorKind::Unexpected, 3),
            Some("io") => (ErrorKind::Io(io::ErrorKind::Other), 2),
            _ => (ErrorKind::Usage, 2),
        };
        Self { kind, status, ..Self::usage(error["message"].as_str().unwrap_or_default()) }
    }

    /// A closed pipe gets no message, unless the user must hear that the manifest was replaced.
    pub fn needs_message(&self) -> bool {
        self.has_replaced_manifest || self.kind != ErrorKind::Io(io::ErrorKind::BrokenPipe)
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl From<brwsum::Error> for Failure {
    fn from(error: brwsum::Error) -> Self {
        let (kind, status, has_replaced_manifest) =
            (error.kind(), error.status(), error.new_seal().is_some());
        let failure = Self { message: error.to_string(), kind, status, has_replaced_manifest };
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
pub fn advice(hint: &Hint) -> Option<String> {
    Some(match hint {
        Hint::Replace => "`brwsum update` brings a manifest up to date; --force replaces it, and forgets what it recorded".into(),
        Hint::UpdateDirectory(directory) => format!("`brwsum update {}` brings it up to date", choices::word(directory)),
        Hint::Init(directory) => format!("`brwsum init {}` makes one", choices::word(directory)),
        Hint::Repair => "`brwsum repair` can restore it from its spare".into(),
        Hint::Salvage => "`brwsum verify --salvage` checks the files against what is left".into(),
        Hint::ExpectSeal => "to use it all the same, give that to --expect-seal".into(),
        Hint::ReplaceList => "remove it first; in tag and verify, --force replaces a list of sums".into(),
        Hint::RestoreChanged => {
            "damage shows as CHANGED if a copy has lost its times, or the manifest has none; --restore changed undoes it, and edits too".into()
        }
        Hint::NewSecret => "to change the key, give -k OLD --new-key-file NEW".into(),
        Hint::Signer => "give --signer with its maker's public key, or to change your own, --sign with your key".into(),
        Hint::Sign => "give --sign KEY".into(),
        Hint::RelativePaths => "give -C DIR, and paths below that".into(),
        Hint::ChooseBackup => "give --backup-dir DIR or --no-backup".into(),
        Hint::Protect => "`brwsum protect` writes the parity anew; to do without, run it with --remove".into(),
        Hint::MoveBackup(directory) => format!(
            "the replaced files in {} lie in the tree, and count as ADDED; move them out, and use --backup-dir next time",
            shown(directory)
        ),
        Hint::AllowEmpty { has_links: true } => "--follow-links reads it, and --allow-empty records the links alone".into(),
Hint::AllowEmpty { .. } => "if that is right, add --allow-empty".into(),
Hint::Merge => "`brwsum merge` joins the parts".into(),
        Hint::TagLike => "to compare everything, make NEW with `brwsum tag --like OLD`".into(),
        Hint::ExcludeCopy(pattern) => format!(
            "an added file has this manifest's size and seal; if it is a copy, --exclude '{}' excuses it",
            pattern.replace('\'', r"'\''")
        ),
        Hint::FollowLinks => "--follow-links records such links".into(),
        Hint::NameTheStream => "say with --stdin-name which one standard input is".into(),
        Hint::NameTheHash => "if you know the hash of the list, name it with --against-hash".into(),
        Hint::ZeroTerminatedList => "if its paths end in zero bytes, add -0".into(),
        Hint::UseAsKey => "a key file goes after -k".into(),
        Hint::UseAsPassphrase => "a passphrase goes in --passphrase-file or BRWSUM_PASSPHRASE".into(),
        Hint::Directory(directory) => format!("try -C {}", shown(directory)),
        Hint::Ambiguous(copies) => format!("say which you mean:{}", choices::commands(copies)),
        Hint::Elsewhere(copies) => {
            format!("the files seem to be under another path than the recorded one:{}", choices::commands(copies))
        }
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
pub fn has_drive(path: &Path) -> bool {
    matches!(path.components().next(), Some(Component::Prefix(_)))
}
