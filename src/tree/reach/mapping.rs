//! Parts of a tree that are somewhere else than where they were recorded.
//!
//! Only the step from a recorded path to a directory and a name changes. All above it, from patterns to
//! tags and findings, sees recorded paths alone.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};

use super::recorded_path;
use crate::error::{Context, Error, Result};
use crate::manifest::{Entry, Kind, List, RecordedPath, RecordedPathBuf};
use crate::store::directory_of;
use crate::sys::{self, Dir, FileId, FileType, Follow};
use crate::text::shown;

/// Says where to look for what is recorded at or under a path. Findings keep the recorded names.
///
/// Of several mappings that hold for a path, the one with the longest `old` is used.
///
/// ```
/// use brwsum::{Input, Mapping, Output, Secret, TagOptions, VerifyOptions};
///
/// # let scratch = tempfile::tempdir()?;
/// # let disk = scratch.path().to_owned();
/// # std::fs::create_dir(disk.join("photos"))?;
/// # std::fs::write(disk.join("photos/a.jpg"), "a picture")?;
/// # let (secret, mut manifest, mut options) = (Secret::key(&[7; 32]), Vec::new(), TagOptions::default());
/// # (options.directory, options.paths) = (Some(disk.clone()), vec!["photos".into()]);
/// # assert!(brwsum::tag(Output::writer(&mut manifest), &secret, &options, |_| Ok(()))?.is_success());
/// std::fs::rename(disk.join("photos"), disk.join("Photos-2024"))?;
///
/// let mut options = VerifyOptions::default();
/// options.map.push(Mapping::new("photos", disk.join("Photos-2024")));
/// assert!(brwsum::verify(Input::reader(&manifest[..]), &secret, &options, |_| Ok(()))?.is_success());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mapping {
    /// A path as the manifest spells it. Some entry must be at or under it.
    pub old: PathBuf,
    /// Where that is now. It must exist. Unless it is absolute, it is taken from the run's directory.
    pub new: PathBuf,
}

impl Mapping {
    /// Looks at `new` for what is recorded at or under `old`.
    pub fn new(old: impl Into<PathBuf>, new: impl Into<PathBuf>) -> Self {
        Self { old: old.into(), new: new.into() }
    }

    /// The text that [`Self::parse`] reads as this mapping.
    pub fn to_text(&self) -> OsString {
        let escaped = |path: &Path| {
            let parts: Vec<_> = path.as_os_str().as_encoded_bytes().split(|&byte| byte == b'=').collect();
            parts.join(&br"\="[..])
        };
        // A backslash at the end of the old path must not escape the separator.
        let old = escaped(&self.old);
        let separator: &[u8] = if old.ends_with(br"\") { b"/=" } else { b"=" };
        sys::os_string([&old, separator, &escaped(&self.new)].concat()).unwrap_or_default()
    }

    /// Reads `OLD=NEW`. A `\=` is a `=` in a name, and any other backslash stands for itself.
    pub fn parse(text: impl AsRef<OsStr>) -> Result<Self, Error> {
        let (mut old, mut bytes) = (None, Vec::new());
        for &byte in text.as_ref().as_encoded_bytes() {
            let is_escaped = byte == b'=' && bytes.pop_if(|last| *last == b'\\').is_some();
            if byte == b'=' && !is_escaped && old.is_none() {
                old = Some(std::mem::take(&mut bytes));
            } else {
                bytes.push(byte);
            }
        }
        let path = |bytes| sys::os_string(bytes).filter(|path| !path.is_empty());
        let paths = old.and_then(path).zip(path(bytes));
        paths.map(|(old, new)| Self::new(old, new)).ok_or_else(|| {
            Error::usage(r"a mapping is OLD=NEW, such as photos=/mnt/copy; write \= for a = in a name")
        })
    }
}

/// A [`Mapping`] whose new place has been found.
pub(crate) struct Redirect {
    pub old: RecordedPathBuf,
    /// The new place as the user spelled it, if a manifest could.
    pub spelling: Option<RecordedPathBuf>,
    /// The system's path for the new place.
    pub path: PathBuf,
    /// The directory that holds the new place. If `name` is `.`, it is that place itself.
    pub home: Dir,
    pub home_id: FileId,
    pub name: Vec<u8>,
    /// What is at the new place. A link is not followed.
    pub id: FileId,
    /// Whether `old` is an entry, and does not just lie above some.
    pub is_recorded: bool,
    /// The directory and the name of the link that the user gave for the new place.
    link: Option<(FileId, Vec<u8>)>,
}

impl Redirect {
    fn open(mapping: &Mapping, directory: Option<&Path>, list: &List) -> Result<Self> {
        let old = recorded_path(&mapping.old)?;
        if !list.within(&old).any(|entry| entry.path().is_absolute() == old.is_absolute()) {
            let error = Error::usage("it cannot be mapped: the manifest has nothing at or under this path");
            return Err(error.about_file(&mapping.old));
        }
        if mapping.new.as_os_str().is_empty() {
            return Err(Error::usage("it cannot be mapped to an empty path").about_file(&mapping.old));
        }
        let typed: PathBuf = directory.unwrap_or(Path::new("")).join(&mapping.new).components().collect();
        let (entry, operation) = (list.find(&old), format!("cannot look for {old} here"));
        let redirect = Self::find(old, entry, &typed).context(&typed, &operation)?;
        Ok(Self { spelling: recorded_path(&mapping.new).ok(), ..redirect })
    }

    fn find(old: RecordedPathBuf, entry: Option<Entry>, typed: &Path) -> io::Result<Self> {
        // The user named this link, so it is followed, unless a link is what the manifest has there.
        let expects_link = entry.is_some_and(|entry| entry.is_followed() || entry.kind() == Kind::Link);
        let (mut path, mut link) = (typed.to_owned(), None);
        if let Some(name) = typed.file_name().filter(|_| !expects_link && typed.is_symlink()) {
            path = sys::canonicalize(typed)?;
            link = Some((sys::stat_path(directory_of(typed))?.id, name.as_encoded_bytes().to_vec()));
        }
        let (home, name) = match path.file_name().filter(|_| old.split().is_some()) {
            Some(name) => (Dir::open(directory_of(&path))?, name.as_encoded_bytes().to_vec()),
            None => (Dir::open(&path)?, b".".to_vec()),
        };
        let (home_id, found) = (home.stat(b".", Follow::Yes)?.id, home.stat(&name, Follow::No)?);
        if entry.is_none() && found.file_type != FileType::Directory {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        let (id, is_recorded) = (found.id, entry.is_some());
        Ok(Self { old, spelling: None, path, home, home_id, name, id, is_recorded, link })
    }

    /// The system's path for `home`.
    pub fn home_path(&self) -> &Path {
        if self.name == b"." { &self.path } else { directory_of(&self.path) }
    }

    /// The rest of `path` after `old`, which it must start with.
    pub fn below(&self, path: &RecordedPath) -> RecordedPathBuf {
        path.with_prefix(&self.old, RecordedPath::CURRENT)
    }

    /// Whether the new place, or the link that was given for it, is `name` in this directory.
    fn is_at(&self, directory: FileId, name: &[u8]) -> bool {
        self.home_id == directory && self.name == name
            || self.link.as_ref().is_some_and(|(home, link)| *home == directory && link == name)
    }
}

/// The mappings of a run, in the order of their old paths.
#[derive(Default)]
pub(crate) struct PathMap(Vec<Redirect>);

impl PathMap {
    /// New places that are relative are taken from `directory`.
    pub fn open(mappings: &[Mapping], directory: Option<&Path>, list: &List) -> Result<Self> {
        let open = |mapping| Redirect::open(mapping, directory, list);
        let mut redirects = mappings.iter().map(open).collect::<Result<Vec<_>>>()?;
        redirects.sort_by(|a, b| a.old.cmp(&b.old));
        redirects.dedup_by(|a, b| a.old == b.old && a.path == b.path);
        match redirects.windows(2).find(|pair| pair[0].old == pair[1].old) {
            Some([a, b]) => {
                let message = format!("it is mapped to both {} and {}", shown(&a.path), shown(&b.path));
                Err(Error::usage(message).about_entry(&a.old))
            }
            _ => Ok(Self(redirects)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each comes after those that lie above it.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Redirect> {
        self.0.iter()
    }

    /// The mapping of this very path.
    pub fn at(&self, path: &RecordedPath) -> Option<&Redirect> {
        self.0.binary_search_by(|redirect| (*redirect.old).cmp(path)).ok().map(|position| &self.0[position])
    }

    /// The longest mapping that is at or above `path`.
    pub fn covering(&self, path: &RecordedPath) -> Option<&Redirect> {
        if self.is_empty() {
            return None;
        }
        let mut prefixes = std::iter::successors(Some(path), |path| Some(path.split()?.0));
        prefixes.find_map(|prefix| self.at(prefix))
    }

    /// Whether `name` in this directory is the new place of an entry, and is checked as that.
    pub(in crate::tree) fn has_taken(&self, directory: FileId, name: &[u8]) -> bool {
        self.iter().any(|redirect| redirect.is_recorded && redirect.is_at(directory, name))
    }
}
