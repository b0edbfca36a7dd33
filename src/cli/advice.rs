//! What to do next: the hints of the library, in the terms of this command's flags.

use std::path::{Component, Path};

use brwsum::Hint;

use super::command_line;
use super::text::shown;

pub fn for_error(error: &brwsum::Error) -> Option<String> {
    for_drive(error).or_else(|| for_hint(error.hint()?))
}

pub fn for_hint(hint: &Hint) -> Option<String> {
    Some(match hint {
        Hint::Replace => "`brwsum update` brings a manifest up to date; --force replaces it, and forgets what it recorded".into(),
        Hint::UpdateDirectory(directory) => format!("`brwsum update {}` brings it up to date", command_line::word(directory)),
        Hint::Init(directory) => format!("`brwsum init {}` makes one", command_line::word(directory)),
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
        Hint::Ambiguous(copies) => format!("say which you mean:{}", command_line::for_each_choice(copies)),
        Hint::Elsewhere(copies) => {
            format!("the files seem to be under another path than the recorded one:{}", command_line::for_each_choice(copies))
        }
        Hint::MtimeWindow(window) => format!(
            "only mtimes differ, as after a copy that keeps them less exactly; --mtime-window {} allows for that",
            window.as_secs()
        ),
        _ => return None,
    })
}

/// What to write in the place of a path that starts with a drive or a share, which only `-C` takes.
fn for_drive(error: &brwsum::Error) -> Option<String> {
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
