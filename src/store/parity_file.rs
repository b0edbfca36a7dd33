//! The names of the files in a directory of parity.

/// Its name starts with the key check of its manifest, so several manifests can share a directory.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ParityFile {
    Settings,
    /// Each of the two has the id of its group.
    Index(u64),
    Blocks(u64),
}

impl ParityFile {
    /// An empty file, which whoever writes to the directory has locked.
    pub const LOCK: &str = "lock";

    pub fn name(self, manifest: u64) -> String {
        match self {
            Self::Settings => format!("{manifest:016x}.settings"),
            Self::Index(group) => format!("{manifest:016x}-{group:016x}.index"),
            Self::Blocks(group) => format!("{manifest:016x}-{group:016x}.blocks"),
        }
    }

    /// The manifest and the file that have this `name`.
    pub fn parse(name: &[u8]) -> Option<(u64, Self)> {
        let number = |at: usize| u64::from_str_radix(str::from_utf8(name.get(at..at + 16)?).ok()?, 16).ok();
        let (manifest, group) = (number(0)?, number(17).unwrap_or_default());
        let files = [Self::Settings, Self::Index(group), Self::Blocks(group)];
        files.into_iter().find(|file| file.name(manifest).as_bytes() == name).map(|file| (manifest, file))
    }

    /// Whether brwsum keeps a file of this name there.
    pub fn is_name(name: &[u8]) -> bool {
        Self::parse(name).is_some() || name == Self::LOCK.as_bytes()
    }
}
