//! The files of one manifest's parity in one directory.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::group::{Group, ShortTag};
use super::settings::Settings;
use crate::error::{Context, Result};
use crate::key::{MacKey, Tagger};
use crate::manifest::Header;
use crate::read::{Buffer, RandomAccess, ReadContext};
use crate::store::{Access, ParityFile, is_temporary_name, replace_file};
use crate::sys::{self, Dir, FileType, Follow};

/// More than settings with two of the longest paths take.
const MAX_SETTINGS: u64 = 64 << 10;

pub(super) struct Directory<'a> {
    pub path: PathBuf,
    /// Its key check, which tells this manifest's files from those of others.
    manifest: u64,
    pub reading: &'a ReadContext<'a>,
}

impl<'a> Directory<'a> {
    pub fn new(path: &Path, header: &Header, reading: &'a ReadContext<'a>) -> Self {
        Self { path: path.into(), manifest: u64::from_be_bytes(header.key_check), reading }
    }

    pub fn path_of(&self, file: ParityFile) -> PathBuf {
        self.path.join(file.name(self.manifest))
    }

    fn names(&self) -> io::Result<Vec<Vec<u8>>> {
        let mut names = Vec::new();
        Dir::open(&self.path)?.list(b".", Follow::No, |name, _| names.push(name.to_vec()))?;
        Ok(names)
    }

    /// This manifest's files in order, and whether there are others' too.
    pub fn list(&self) -> Result<(Vec<ParityFile>, bool)> {
        let names = self.names().context(&self.path, "cannot open the parity")?;
        let all = Vec::from_iter(names.iter().filter_map(|name| ParityFile::parse(name)));
        let mut own =
            Vec::from_iter(all.iter().filter(|(of, _)| *of == self.manifest).map(|&(_, file)| file));
        own.sort_unstable();
        let has_others = own.len() < all.len();
        Ok((own, has_others))
    }

    /// `None` for a file that is gone or cannot be read. That is damage, unless this user is not allowed to.
    pub fn open(&self, file: ParityFile) -> Result<Option<RandomAccess<'a>>> {
        let path = self.path_of(file);
        let opened = Dir::open_parent(&path).and_then(|(parent, name)| parent.open_file(&name, Follow::No));
        match opened.and_then(|file| Ok((sys::stat_file(&file)?, file))) {
            Ok((stat, file)) if stat.file_type == FileType::File => {
                Ok(Some(RandomAccess::new(self.reading, file, stat)))
            }
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                Err(error).context(&path, "cannot read")
            }
            _ => Ok(None),
        }
    }

    pub fn settings(&self, key: Option<&MacKey>) -> Result<Option<Settings>> {
        Ok(self.open(ParityFile::Settings)?.and_then(|file| {
            let mut bytes = vec![0; file.stat.size.min(MAX_SETTINGS) as usize];
            file.read_exact_at(&mut bytes, 0).ok().and_then(|()| Settings::parse(&bytes, key))
        }))
    }

    /// Writes the `settings`, unless they are there.
    pub fn keep_settings(&self, settings: &Settings, key: &MacKey) -> Result<()> {
        match self.settings(Some(key))? {
            Some(old) if old == *settings => Ok(()),
            _ => self.write(ParityFile::Settings, &|out| out.write_all(settings.write(key).as_bytes())),
        }
    }

    /// `None` if the index is damaged beyond its own code, or is forged.
    pub fn group(&self, id: u64, key: Option<&MacKey>) -> Result<Option<Group>> {
        let index = self.open(ParityFile::Index(id))?;
        let Some(mut group) = index.and_then(|file| Group::read_index(id, &file, key)) else {
            return Ok(None);
        };
        let blocks = sys::stat_path(&self.path_of(ParityFile::Blocks(id)));
        group.is_damaged = !blocks.is_ok_and(|stat| stat.size == group.layout.parity_len() as u64);
        Ok(Some(group))
    }

    /// The tags of a group's blocks, and whether its index is whole.
    pub fn tags(&self, group: &Group) -> Result<Option<(Vec<ShortTag>, bool)>> {
        Ok(self.open(ParityFile::Index(group.id))?.and_then(|file| group.read_tags(&file)))
    }

    pub fn write_index(&self, group: &Group, tags: &[ShortTag], key: &MacKey) -> Result<()> {
        self.write(ParityFile::Index(group.id), &|out| out.write_all(&group.write_index(tags, key)))
    }

    /// Writes the index of a `group` whose members have other tags now. If the old one is lost, the group is damaged.
    pub fn rewrite_index(&self, group: &mut Group, key: &MacKey) -> Result<()> {
        let Some((tags, _)) = self.tags(group)? else {
            group.is_damaged = true;
            return Ok(());
        };
        self.write_index(group, &tags, key)
    }

    /// Reads a group's parity blocks into `buffer`, and tells for each whether it is good.
    pub fn read_blocks(
        &self,
        group: &Group,
        tagger: &Tagger,
        tags: &[ShortTag],
        buffer: &mut Buffer,
    ) -> Result<Vec<bool>> {
        let buffer = buffer.first(group.layout.parity_len());
        buffer.fill(0);
        if let Some(file) = self.open(ParityFile::Blocks(group.id))? {
            let len = file.stat.size.min(buffer.len() as u64) as usize;
            let _ = file.read_skipping_errors(&mut buffer[..len], 0);
        }
        self.reading.pool.fail_if_cancelled()?;
        Ok(group.check_blocks(tagger, tags, group.layout.parity_blocks().start, buffer, self.reading.pool))
    }

    pub fn write(&self, file: ParityFile, fill: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        replace_file(&self.path_of(file), Access::Mode(0o600), fill)
    }

    /// Removes what killed runs have left, and each file that `is_unused`. That is told whether the file is
    /// this manifest's. The caller holds the lock.
    pub fn sweep(&self, is_unused: impl Fn(bool, ParityFile) -> bool) -> Result<()> {
        let is_removed = |name: &[u8]| match ParityFile::parse(name) {
            Some((of, file)) => is_unused(of == self.manifest, file),
            None => is_temporary_name(name) && !name.starts_with(b".brwsum-lock"),
        };
        let remove_all = || {
            let (directory, names) = (Dir::open(&self.path)?, self.names()?);
            names.iter().filter(|name| is_removed(name)).try_for_each(|name| directory.remove(name))
        };
        remove_all().context(&self.path, "cannot remove old parity")
    }
}
