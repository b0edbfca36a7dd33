//! All that differs between operating systems. Each choice of a module offers the same items.

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(not(unix), path = "windows.rs")]
mod platform;

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "not_linux.rs")]
mod extras;

mod retry;

pub(crate) use extras::*;
pub(crate) use platform::*;
pub(crate) use retry::retry;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileType {
    File,
    Directory,
    Link,
    /// A pipe, socket or device.
    Special,
}

/// Tells one file from all others while it exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FileId {
    pub device: u64,
    pub inode: u64,
}

/// Seconds and nanoseconds since 1970.
pub(crate) type Time = (i64, u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stat {
    pub file_type: FileType,
    pub id: FileId,
    pub size: u64,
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

/// Tells a file from one that took its place, and from itself after a write. A rename leaves it alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Version(FileId, u64, Time);

impl Stat {
    pub fn version(&self) -> Version {
        Version(self.id, self.size, self.modified)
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

/// The outcome of a read that must not wait for a disk.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(crate) enum Cached {
    Read(usize),
    /// The first byte is not in memory.
    Miss,
    /// The system cannot say.
    Unknown,
}
