//! Windows. A directory is held by its path, not by a handle, and files are never mapped.

use std::ffi::OsString;
use std::fs::{self, File, Metadata, OpenOptions};
use std::io;
use std::os::windows::fs::{FileExt, OpenOptionsExt};
use std::os::windows::io::AsHandle;
use std::path::{Component, Path, PathBuf};
use std::time::UNIX_EPOCH;

use super::{FileId, FileType, Follow, Stat};

/// Lets a directory be opened as a file is.
const BACKUP_SEMANTICS: u32 = 0x0200_0000;
/// Opens a link itself.
const OPEN_REPARSE_POINT: u32 = 0x0020_0000;

/// A path that starts with `\\?\`, under which names are taken as they are, at any length.
pub(crate) struct Dir(PathBuf);

impl Dir {
    pub fn current() -> Self {
        Self::open(Path::new(".")).unwrap_or_else(|_| Self(".".into()))
    }

    pub fn open(path: &Path) -> io::Result<Self> {
        if path.metadata()?.is_dir() {
            path.canonicalize().map(Self)
        } else {
            Err(io::ErrorKind::NotADirectory.into())
        }
    }

    /// Anything but a directory, and so a link that is not followed, is `NotADirectory`.
    pub fn enter(&self, name: &[u8], follow: Follow) -> io::Result<Self> {
        let path = self.join(name)?;
        match follow {
            Follow::Yes => Self::open(&path),
            Follow::No if path.symlink_metadata()?.is_dir() => Ok(Self(path)),
            Follow::No => Err(io::ErrorKind::NotADirectory.into()),
        }
    }

    /// Calls `each` with every name in the directory `name`, and its type.
    pub fn list(
        &self,
        name: &[u8],
        follow: Follow,
        mut each: impl FnMut(&[u8], Option<FileType>),
    ) -> io::Result<(Self, Stat)> {
        let Self(path) = self.enter(name, follow)?;
        for entry in path.read_dir()? {
            let entry = entry?;
            each(entry.file_name().as_encoded_bytes(), entry.file_type().ok().map(convert_type));
        }
        stat_path(&path).map(|stat| (Self(path), stat))
    }

    pub fn stat(&self, name: &[u8], follow: Follow) -> io::Result<Stat> {
        stat_file(&options(follow).access_mode(0).open(self.join(name)?)?)
    }

    pub fn read_link(&self, name: &[u8]) -> io::Result<Vec<u8>> {
        Ok(self.join(name)?.read_link()?.into_os_string().into_encoded_bytes())
    }

    pub fn open_file(&self, name: &[u8], follow: Follow) -> io::Result<File> {
        options(follow).read(true).open(self.join(name)?)
    }

    pub fn open_stream(&self, name: &[u8], follow: Follow) -> io::Result<File> {
        self.open_file(name, follow)
    }

    /// The file inherits the permissions of its directory.
    pub fn create_file(&self, name: &[u8], _mode: u16) -> io::Result<File> {
        File::create_new(self.join(name)?)
    }

    pub fn create_directory(&self, name: &[u8], _mode: u16) -> io::Result<()> {
        fs::create_dir(self.join(name)?)
    }

    /// Windows has one kind of link for directories, and one for files.
    pub fn create_link(&self, name: &[u8], target: &[u8]) -> io::Result<()> {
        let target = str::from_utf8(target).map_err(|_| io::Error::other("the target is not Unicode"))?;
        match self.0.join(target).is_dir() {
            true => std::os::windows::fs::symlink_dir(target, self.join(name)?),
            false => std::os::windows::fs::symlink_file(target, self.join(name)?),
        }
    }

    pub fn set_link_owner(&self, _name: &[u8], _owner: (u32, u32)) -> io::Result<()> {
        Ok(())
    }

    pub fn hard_link(&self, name: &[u8], other: &Self, new_name: &[u8]) -> io::Result<()> {
        fs::hard_link(self.join(name)?, other.join(new_name)?)
    }

    pub fn rename_over(&self, from: &[u8], to: &[u8]) -> io::Result<()> {
        fs::rename(self.join(from)?, self.join(to)?)
    }

    /// `std` has only the rename that replaces.
    pub fn rename_new(&self, _from: &[u8], _to: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn remove(&self, name: &[u8]) -> io::Result<()> {
        fs::remove_file(self.join(name)?)
    }

    /// Windows has no such call.
    pub fn sync(&self) -> io::Result<()> {
        Ok(())
    }

    fn join(&self, name: &[u8]) -> io::Result<PathBuf> {
        match str::from_utf8(name) {
            // A manifest from another system may have such a name. Here it would lead elsewhere.
            Ok(name) if name.contains(['\\', ':']) => Err(io::ErrorKind::NotFound.into()),
            Ok(name) => Ok(self.0.join(name)),
            Err(_) => Err(io::Error::other("the name is not Unicode")),
        }
    }
}

fn options(follow: Follow) -> OpenOptions {
    let mut options = OpenOptions::new();
    options.custom_flags(BACKUP_SEMANTICS | if follow == Follow::No { OPEN_REPARSE_POINT } else { 0 });
    options
}

fn convert_type(file_type: fs::FileType) -> FileType {
    match file_type {
        link if link.is_symlink() => FileType::Link,
        directory if directory.is_dir() => FileType::Directory,
        _ => FileType::File,
    }
}

/// Any name can be opened, and the open file tells its kind.
pub(crate) fn is_wrong_type(_error: &io::Error) -> bool {
    false
}

pub(crate) fn stat_file(file: &File) -> io::Result<Stat> {
    let id = FileId { device: 0, inode: 0 };
    let (modified, changed) = ((0, 0), (0, 0));
    let stream = Stat {
        file_type: FileType::Special,
        special: None,
        id,
        size: 0,
        links: 1,
        stored: false,
        sparse: false,
        mode: None,
        owner: None,
        modified,
        changed,
    };
    if !winapi_util::file::typ(file)?.is_disk() {
        return Ok(stream);
    }
    let (metadata, information) = (file.metadata()?, winapi_util::file::information(file)?);
    let nanos = match metadata.modified()?.duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_nanos() as i128,
        Err(before) => -(before.duration().as_nanos() as i128),
    };
    let modified = (nanos.div_euclid(1_000_000_000) as i64, nanos.rem_euclid(1_000_000_000) as u32);
    Ok(Stat {
        file_type: convert_type(metadata.file_type()),
        id: FileId { device: information.volume_serial_number(), inode: information.file_index() },
        size: metadata.len(),
        links: information.number_of_links(),
        stored: metadata.len() > 0,
        modified,
        changed: modified,
        ..stream
    })
}

/// Follows links.
pub(crate) fn stat_path(path: &Path) -> io::Result<Stat> {
    stat_file(&options(Follow::Yes).access_mode(0).open(path)?)
}

/// Leaves the file's position undefined.
pub(crate) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.seek_read(buffer, offset)
}

/// The file inherits the permissions of its directory.
pub(crate) fn create_new(path: &Path, _mode: u32) -> io::Result<File> {
    File::create_new(path)
}

pub(crate) fn copy_permissions(file: &File, old: &Metadata) -> io::Result<()> {
    file.set_permissions(old.permissions())
}

/// Files have no such owner here.
pub(crate) fn set_owner(_file: &File, _user: Option<u32>, _group: u32) -> io::Result<()> {
    Ok(())
}

/// Files have no mode here.
pub(crate) fn set_mode(_file: &File, _mode: u16) -> io::Result<()> {
    Ok(())
}

pub(crate) fn sync(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Windows reports a failed write when it is made or synced, and not when the file is closed.
pub(crate) fn close(_file: File) -> io::Result<()> {
    Ok(())
}

/// `std` has only the rename that replaces.
pub(crate) fn rename_new(_from: &Path, _to: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Whether the system or the file system lacks the call.
pub(crate) fn is_unsupported(error: &io::Error) -> bool {
    const INVALID_FUNCTION: i32 = 1;
    const NOT_SUPPORTED: i32 = 50;
    error.kind() == io::ErrorKind::Unsupported
        || matches!(error.raw_os_error(), Some(INVALID_FUNCTION | NOT_SUPPORTED))
}

/// Whether the system may have refused because some process has the file open.
pub(crate) fn is_in_use(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

/// Windows has no such call.
pub(crate) fn sync_directory(_directory: &Path) -> io::Result<()> {
    Ok(())
}

/// Windows does not count how often threads wait.
pub(crate) fn usage() -> Option<super::Usage> {
    None
}

pub(crate) fn address_space_limit() -> usize {
    usize::MAX
}

pub(crate) fn open_file_limit() -> usize {
    usize::MAX
}

pub(crate) fn stdin() -> io::Result<File> {
    Ok(io::stdin().as_handle().try_clone_to_owned()?.into())
}

pub(crate) fn stdout() -> io::Result<File> {
    Ok(io::stdout().as_handle().try_clone_to_owned()?.into())
}

pub(crate) fn descriptor_named(_path: &Path) -> Option<usize> {
    None
}

/// A path as the bytes of a manifest. A drive or share cannot be recorded, and is the error.
pub(crate) fn path_bytes(path: &Path) -> Result<Vec<u8>, PathBuf> {
    if let Some(Component::Prefix(_)) = path.components().next() {
        return Err(path.ancestors().last().unwrap_or(path).to_owned());
    }
    Ok(path
        .as_os_str()
        .as_encoded_bytes()
        .iter()
        .map(|&byte| if byte == b'\\' { b'/' } else { byte })
        .collect())
}

/// The reverse, if this system can have such a name.
pub(crate) fn os_string(bytes: Vec<u8>) -> Option<OsString> {
    String::from_utf8(bytes).ok().map(OsString::from)
}

/// A bad sector under a mapping would end the process, so nothing is mapped.
pub(crate) fn catch_bus_errors() -> bool {
    false
}

pub(crate) fn guarded<T>(_mapped: &memmap2::Mmap, _read: impl FnOnce(&[u8]) -> T) -> Option<T> {
    unreachable!("nothing is mapped on Windows")
}

/// Windows cannot hold Ctrl-C back, so it may leave a temporary file.
pub(crate) struct HeldInterrupts;

pub(crate) fn hold_interrupts() -> HeldInterrupts {
    HeldInterrupts
}
