//! The small file that says how a manifest is protected.

use std::path::{Path, PathBuf};

use super::Share;
use crate::key::{MacKey, Tag};
use crate::sys;
use crate::text::{decode, escape, hex, tidied, unescape, unhex};

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Settings {
    pub share: Share,
    /// The real path of the manifest that keeps this parity current.
    pub manifest: PathBuf,
    /// Where the groups are, unless they are beside the manifest.
    pub directory: Option<PathBuf>,
}

impl Settings {
    pub fn write(&self, key: &MacKey) -> String {
        let shown = |path: &Path| escape(path.as_os_str().as_encoded_bytes()).into_owned();
        let directory = self.directory.as_deref().map(|path| format!("directory {}\n", shown(path)));
        let (share, manifest, directory) = (self.share, shown(&self.manifest), directory.unwrap_or_default());
        let text = format!("brwsum parity 1\nshare {share}\nmanifest {manifest}\n{directory}");
        format!("{text}mac {}\n", hex(&mac(key, &text).0))
    }

    /// Without a `key`, they are not authenticated.
    pub fn parse(bytes: &[u8], key: Option<&MacKey>) -> Option<Self> {
        let bytes = tidied(&decode(bytes, false).ok()?);
        let (text, recorded) = str::from_utf8(&bytes).ok()?.strip_suffix('\n')?.rsplit_once("mac ")?;
        let recorded = Tag(unhex(recorded.as_bytes())?);
        let value = |name: &str| text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
        let path = |name| Some(sys::os_string(unescape(value(name)?.as_bytes())?.into_owned())?.into());
        let is_believed = value("brwsum parity")? == "1" && key.is_none_or(|key| mac(key, text) == recorded);
        let share = value("share").filter(|_| is_believed)?.parse().ok()?;
        Some(Self { share, manifest: path("manifest")?, directory: path("directory") })
    }
}

fn mac(key: &MacKey, text: &str) -> Tag {
    key.mac(&[b"settings", text.as_bytes()])
}
