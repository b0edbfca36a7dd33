//! Advice that comes with an error or a summary, as values.

use std::path::PathBuf;
use std::time::Duration;

/// What the user might do about a problem. Each program words this in terms of its own options.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// Allow the existing manifest to be replaced.
    Replace,
    /// Bring the manifest of this directory up to date.
    UpdateDirectory(PathBuf),
    /// Give this directory [its own manifest](crate::init).
    Init(PathBuf),
    /// [Repair](crate::repair) the manifest from its spare.
    Repair,
    /// [Salvage](crate::VerifyOptions::salvage) the manifest, which has no spare that would do.
    Salvage,
    /// Expect the seal of the manifest that was found, to have it take the place of the damaged one.
    ExpectSeal,
    /// Restore changed files too: in a file without its recorded time, damage looks like a change.
    RestoreChanged,
    /// Give the key to change to as the new secret, and not as one of several old ones.
    NewSecret,
    /// Give the public key of whoever should have signed the manifest.
    Signer,
    /// Give a key to sign with.
    Sign,
    /// Name paths below the directory that the manifest is for.
    RelativePaths,
    /// Name another directory for the files that a repair replaces, or keep none.
    ChooseBackup,
    /// Move this directory of replaced files out of the recorded tree.
    MoveBackup(PathBuf),
    /// The parity is gone: [protect](crate::protect) the manifest again, or remove the parity to do without.
    Protect,
    /// Make the new manifest [like](crate::TagOptions::make_like) the old one, so that they can be compared.
    TagLike,
    /// Follow links, which also records a link without a target as a link.
    FollowLinks,
    /// Say which entry the stream stands for.
    NameTheStream,
    /// Say which hash a list of checksums is in.
    NameTheHash,
    /// Read the list as paths that end in zero bytes.
    ZeroTerminatedList,
    /// Pass this file as the key.
    UseAsKey,
    /// Pass this text as a passphrase.
    UseAsPassphrase,
    /// Look for the files in this directory.
    Directory(PathBuf),
    /// Treat mtimes within this distance as equal: they seem to have lost precision.
    MtimeWindow(Duration),
    /// Allow a manifest without any file.
    AllowEmpty {
        /// The trees have links, which could be followed instead.
        has_links: bool,
    },
    /// Allow the existing list of sums to be replaced.
    ReplaceList,
    /// [Merge](crate::merge) this part with the others, and use the result.
    Merge,
    /// Exclude this pattern: it matches an added file that has the size and the seal of the manifest
    /// itself. It is safe to print.
    ExcludeCopy(String),
    /// Say which copy is meant: the one that the manifest lies with, or the one in the recorded place.
    Ambiguous(Vec<Choice>),
    /// The files seem to be in one of these places. Each is, or lies in, what the run was pointed at.
    Elsewhere(Vec<Choice>),
}

impl Hint {
    /// Without the choices that `fails` holds for. `None` if it had some, and none is left.
    pub(crate) fn without_choices(mut self, fails: impl Fn(&Choice) -> bool) -> Option<Self> {
        let (Self::Ambiguous(choices) | Self::Elsewhere(choices)) = &mut self else { return Some(self) };
        choices.retain(|choice| !fails(choice));
        (!choices.is_empty()).then_some(self)
    }
}

/// A place to look for the files, and how to change the options of a run so that it looks there.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// What would be checked, as seen from the working directory.
    pub places: Vec<PathBuf>,
    /// The directory to set. The run had none.
    pub directory: Option<PathBuf>,
    /// The old and the new path of each [mapping](crate::Mapping) to add.
    pub map: Vec<(PathBuf, PathBuf)>,
    /// Each path to take out, with the recorded paths to name in its place.
    pub paths: Vec<(PathBuf, Vec<PathBuf>)>,
}
