//! Keeps what a repair replaces.

use std::fs::File;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::content::{CHUNK, OldFile, append};
use super::copies::identify;
use super::options::Backup;
use super::protected::{Protected, ancestors};
use crate::error::{Context, Error, Hint, Result};
use crate::manifest::{Header, RecordedPath};
use crate::store::{Access, DotBrwsum, FileUse, Origin, PendingFile, SHARED, set_mtime, with_suffix};
use crate::sys::{self, Dir, FileType, Follow};
use crate::text::shown;

pub(super) struct Backups<'a> {
    pub path: PathBuf,
    /// The deepest part of `path` that exists. The directories of `missing` are made below it when needed.
    start: Dir,
    missing: Vec<Vec<u8>>,
    protected: &'a Protected<'a>,
}

/// A backup that is durable.
pub(super) struct Kept {
    directory: Arc<Dir>,
    name: Vec<u8>,
}

impl Kept {
    /// For a file that was not replaced after all.
    pub fn discard(&self) {
        let _ = self.directory.remove(&self.name);
    }
}

impl<'a> Backups<'a> {
    /// Writes nothing.
    pub fn open(
        backup: &Backup,
        manifest: &Origin,
        header: &Header,
        protected: &'a Protected<'a>,
    ) -> Result<Option<Self>> {
        let dot_brwsum = manifest.dot_brwsum.as_ref().filter(|_| header.dot_brwsum);
        let path = match (backup, manifest.path().filter(|path| sys::descriptor_named(path).is_none())) {
            (Backup::None, _) => return Ok(None),
            (Backup::In(directory), _) => directory.clone(),
            (Backup::BesideManifest, Some(manifest)) => {
                dot_brwsum.map_or_else(|| with_suffix(manifest, ".replaced"), DotBrwsum::backups)
            }
            (Backup::BesideManifest, None) => {
                let error =
                    Error::usage("the manifest has no path beside which replaced files could be kept");
                return Err(error.with_hint(Hint::ChooseBackup));
            }
        };
        let unfit = |why: &str| {
            let error = Error::usage(format_args!("replaced files cannot be kept here: {why}"));
            Err(error.about_file(&path).with_hint(Hint::ChooseBackup))
        };
        // Only a link that the user named is followed.
        if *backup == Backup::BesideManifest && path.is_symlink() {
            return unfit("it is a link");
        }
        let existing = path.ancestors().find(|above| above.symlink_metadata().is_ok());
        let missing = path.components().skip(existing.map_or(0, |existing| existing.components().count()));
        let missing: Vec<_> = missing.filter(|name| *name != Component::CurDir).collect();
        if missing.iter().any(|name| !matches!(name, Component::Normal(_))) {
            return unfit("it leads through a directory that does not exist");
        }
        let existing = existing.unwrap_or(Path::new("."));
        let start = Dir::open(existing).context(&path, "cannot keep replaced files here")?;
        let above = ancestors(existing);
        if let Err(setback) = protected.check(&above) {
            return unfit(setback.reason());
        }
        if missing.is_empty() && above.first().is_some_and(|&id| protected.is_tree(id)) {
            return unfit("it is the tree itself");
        }
        let missing = missing.iter().map(|name| name.as_os_str().as_encoded_bytes().to_vec()).collect();
        Ok(Some(Self { path, start, missing, protected }))
    }

    /// Keeps `old`, which is `old_name` in `parent` and is recorded as `path`: as a hard link, or else as a copy.
    pub fn keep(
        &self,
        parent: &Dir,
        old_name: &[u8],
        path: &RecordedPath,
        old: &OldFile,
    ) -> io::Result<Kept> {
        let directory = Arc::new(self.directory_for(path)?);
        // The directories above the file may be all that keeps others from reading it.
        let is_private = directory.stat(b".", Follow::No)?.mode.is_none_or(|mode| mode & SHARED == 0);
        // A write under another name would change the backup too.
        let is_shared = old.stat.links > 1 && old.content.is_some();
        let linked = (is_private && !is_shared)
            .then(|| first_free(path.name(), |name| parent.hard_link(old_name, &directory, name)));
        let name = match linked {
            Some(Ok(name)) => name,
            _ => {
                let mut copy = copy_into(&directory, parent, old_name, old)?;
                first_free(path.name(), |name| copy.rename_new(name))?
            }
        };
        let kept = Kept { directory, name };
        kept.directory.sync().inspect_err(|_| kept.discard())?;
        Ok(kept)
    }

    fn directory_for(&self, path: &RecordedPath) -> io::Result<Dir> {
        let mut below = path.names();
        below.next_back();
        let mut directory = self.start.enter(b".", Follow::No)?;
        for name in self.missing.iter().map(Vec::as_slice).chain(below) {
            // An older backup of a file or link may have the name.
            let is_directory = |name: &[u8]| {
                directory.stat(name, Follow::No).is_ok_and(|it| it.file_type == FileType::Directory)
            };
            let name = first_free(name, |name| match directory.create_directory(name, 0o700) {
                Err(_) if is_directory(name) => Ok(()),
                created => created,
            })?;
            // Another thread may have made it, and not synced it yet.
            directory.sync()?;
            directory = directory.enter(&name, Follow::No)?;
            if let Some(copy) = self.protected.copy_among(&[identify(&directory)?]) {
                return Err(io::Error::other(format!("it would lie in the copy {}", shown(copy))));
            }
        }
        Ok(directory)
    }
}

/// Calls `take` with `name`, then `name.~1~` and so on, until one is free.
fn first_free(name: &[u8], mut take: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<Vec<u8>> {
    /// With a number after it, this still fits in the usual 255 bytes.
    const MAX_STEM: usize = 240;
    let stem_len = str::from_utf8(name).map_or(MAX_STEM.min(name.len()), |text| {
        (0..=MAX_STEM).rfind(|&len| text.is_char_boundary(len)).unwrap_or_default()
    });
    let (mut candidate, mut number) = (name.to_vec(), 0u64);
    loop {
        match take(&candidate) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            taken => return taken.map(|()| candidate),
        }
        candidate = [&name[..stem_len], format!(".~{number}~").as_bytes()].concat();
    }
}

/// The copy of a file is for this user alone. It has zeros for what cannot be read.
fn copy_into(directory: &Arc<Dir>, parent: &Dir, name: &[u8], old: &OldFile) -> io::Result<PendingFile> {
    if old.stat.file_type == FileType::Link {
        return Ok(PendingFile::link(directory, FileUse::Repair, &parent.read_link(name)?, None)?.0);
    }
    let source =
        old.content.as_ref().ok_or_else(|| io::Error::other("it can be neither linked nor opened"))?;
    let mut copy = PendingFile::create(directory, FileUse::Repair, Access::Mode(0o600))?;
    let file = copy.file();
    if readers(file)? & !readers(&source.file)? != 0 {
        return Err(io::Error::other("that file system would let other users read it"));
    }
    let mut buffer = vec![0; old.stat.size.min(CHUNK as u64) as usize];
    for offset in (0..old.stat.size).step_by(CHUNK) {
        let bytes = &mut buffer[..(old.stat.size - offset).min(CHUNK as u64) as usize];
        source.read_skipping_errors(bytes, offset)?;
        append(file, bytes, old.stat.sparse.then_some(old.stat.size - offset))?;
    }
    // The bytes are what matters, and some file systems cannot hold every time.
    let _ = set_mtime(file, old.stat.modified);
    copy.sync()?;
    copy.close().map(|()| copy)
}

/// The bits that let the group and others read a file.
fn readers(file: &File) -> io::Result<u16> {
    Ok(sys::stat_file(file)?.mode.unwrap_or(0) & 0o044)
}
