//! All that differs between operating systems. Each choice of a module offers the same items.

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(not(unix), path = "windows/mod.rs")]
mod platform;

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "not_linux.rs")]
mod extras;

#[cfg_attr(target_os = "linux", path = "linux/cache.rs")]
#[cfg_attr(all(unix, not(target_os = "linux")), path = "macos_cache.rs")]
#[cfg_attr(not(unix), path = "windows/cache.rs")]
mod cache;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub(crate) use cache::*;
pub(crate) use extras::*;
pub(crate) use platform::*;

/// Calls `call` until it gives anything but EINTR, which network and FUSE file systems can return
/// from any call. `std` does this itself only to open, sync, chmod, `write_all` and `read_to_end`.
pub(crate) fn retry<T, E: Into<io::Error>>(mut call: impl FnMut() -> Result<T, E>) -> io::Result<T> {
    loop {
        match call().map_err(Into::into) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

/// The next `len` bytes of `source`, or all that it has.
pub(crate) fn read_start(source: impl Read, len: u64) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    source.take(len).read_to_end(&mut start).map(|_| start)
}

pub(crate) fn remove_file(path: &Path) -> io::Result<()> {
    retry(|| std::fs::remove_file(path))
}

/// The path with these bytes. `None` only on Windows, if they are not Unicode.
pub(crate) fn path_from(bytes: &[u8]) -> Option<PathBuf> {
    os_string(bytes.to_vec()).map(PathBuf::from)
}

/// The identity of what `path` leads to, if that can be looked at.
pub(crate) fn identity(path: &Path) -> Option<FileId> {
    stat_path(path).ok().map(|stat| stat.id)
}

/// Reads a file from [`Dir::open_file`] in order, and waits for its bytes as [`read_at`] does.
pub(crate) struct Blocking<'a>(pub &'a File);

impl Read for Blocking<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.0;
        blocking(self.0, || file.read(buffer))
    }
}

/// Ignores the error that the system or the file system lacks the call.
fn if_supported(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileType {
    File,
    Directory,
    Link,
    /// A pipe, socket or device.
    Special,
}

/// What a [`FileType::Special`] is. A device has its major and minor number.
#[cfg_attr(windows, allow(dead_code))]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Special {
    Pipe,
    Socket,
    Character(u32, u32),
    Block(u32, u32),
}

/// Identifies a file for as long as it exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FileId {
    pub device: u64,
    pub inode: u64,
}

/// Seconds and nanoseconds since 1970.
pub(crate) type Time = (i64, u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stat {
    pub file_type: FileType,
    pub special: Option<Special>,
    pub id: FileId,
    pub size: u64,
    /// How many names the file has.
    pub links: u64,
    /// Whether the file takes up room. Those of `/proc` and `/sys` do not, and their sizes lie.
    pub stored: bool,
    /// Whether it takes up less room than its size, as a file with holes does.
    pub sparse: bool,
    pub mode: Option<u16>,
    pub owner: Option<(u32, u32)>,
    pub modified: Time,
    /// When anything about the file last changed. Unlike `modified`, a user cannot set it.
    pub changed: Time,
}

/// Changes when a file is written to or replaced, but not when it is renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FileVersion(FileId, u64, Time);

/// Changes whenever a file does, and no user can set it back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FileState(FileVersion, Time);

impl Stat {
    pub fn state(&self) -> FileState {
        FileState(self.version(), self.changed)
    }

    pub fn version(&self) -> FileVersion {
        FileVersion(self.id, self.size, self.modified)
    }
}

/// Whether a symbolic link at the end of a path is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Follow {
    No,
    Yes,
}

impl From<bool> for Follow {
    fn from(follow: bool) -> Self {
        if follow { Self::Yes } else { Self::No }
    }
}

/// What is locked of a file on Windows and SMB. Their locks keep others from reading, so this is far past the end.
#[cfg(any(windows, target_os = "linux"))]
const LOCKED_BYTES: std::ops::Range<i64> = 1 << 62..(1 << 62) + (1 << 30);

/// Direct reads start and end at multiples of this, in the file and in memory.
pub(crate) const DIRECT_ALIGNMENT: usize = 4096;

/// What kind of file system a file is on.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Storage {
    Ext4OrXfs,
    /// Any other file system that is known to be on a disk of this machine.
    Local,
    Zfs,
    Memory,
    /// Its files are made up as they are read, as in `/proc` and `/sys`, so their sizes mean nothing.
    Generated,
    Smb,
    /// Any other share.
    Network,
    UserSpace,
    Other,
}

impl Storage {
    /// Whether file times come from this machine's clock.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Ext4OrXfs | Self::Local | Self::Zfs | Self::Memory)
    }

    /// Whether requests go to another machine or program.
    pub fn is_remote(self) -> bool {
        matches!(self, Self::Smb | Self::Network | Self::UserSpace)
    }
}

/// How a file's bytes lie on its disk.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DiskLayout {
    Blocks,
    Compressed,
    /// Among the file system's metadata.
    Inline,
}

/// What became of a file that was to be dropped from the page cache.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(crate) enum Eviction {
    Gone,
    Stays,
    Unconfirmed,
}

/// Totals for all threads of the process.
#[derive(Clone, Copy, Default)]
pub(crate) struct CpuUsage {
    pub processor: std::time::Duration,
    /// Voluntary and involuntary context switches.
    pub waits: u64,
    pub preemptions: u64,
}
