//! Asking the page cache, and getting past it.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::num::NonZeroU64;

use rustix::fs::{Advice, AtFlags, OFlags, StatxAttributes, StatxFlags};
use rustix::io::{Errno, ReadWriteFlags, retry_on_intr};
use rustix::ioctl::{Opcode, Updater, ioctl, opcode};

pub(crate) use crate::sys::read_at as read_direct_at;
use crate::sys::{DIRECT_ALIGNMENT, DiskLayout, Eviction, Storage, has_cached_pages, retry};

const BTRFS: u32 = 0x9123_683e;

/// Whether the page cache has the byte at `offset`, if the system can tell. A miss starts to read it.
pub(crate) fn is_cached(file: &File, offset: u64) -> Option<bool> {
    let mut byte = [0];
    let buffers = &mut [io::IoSliceMut::new(&mut byte)];
    match retry_on_intr(|| rustix::io::preadv2(file, buffers, offset, ReadWriteFlags::NOWAIT)) {
        // Some kernels give 0 for a miss.
        Ok(0) | Err(Errno::AGAIN) => Some(false),
        Ok(_) => Some(true),
        Err(_) => None,
    }
}

/// Asks for more read-ahead.
pub(crate) fn expect_forward_reads(file: &File) {
    let _ = rustix::fs::fadvise(file, 0, None, Advice::Sequential);
}

/// Starts to read `len` bytes at `offset` into the page cache, and does not wait for them.
pub(crate) fn read_ahead(file: &File, offset: u64, len: u64) {
    let _ = rustix::fs::fadvise(file, offset, NonZeroU64::new(len), Advice::WillNeed);
}

pub(crate) fn storage_of(file: &File) -> Storage {
    let Ok(found) = retry(|| rustix::fs::fstatfs(file)) else { return Storage::Other };
    // The magic numbers of statfs(2).
    match found.f_type as u32 {
        0xef53 | 0x5846_5342 => Storage::Ext4OrXfs,
        // btrfs, F2FS and overlayfs.
        BTRFS | 0xf2f5_2010 | 0x794c_7630 => Storage::Local,
        0x0102_1994 | 0x8584_58f6 => Storage::Memory,
        0x6573_5546 => Storage::UserSpace,
        0x2fc1_2fc1 => Storage::Zfs,
        0x517b | 0xff53_4d42 | 0xfe53_4d42 => Storage::Smb,
        // NFS, Ceph, 9P, two of AFS, Lustre and GPFS.
        0x6969 | 0x00c3_6400 | 0x0102_1997 | 0x5346_414f | 0x6b41_4653 | 0x0bd0_0bd0 | 0x4750_4653 => {
            Storage::Network
        }
        _ if found.f_blocks == 0 => Storage::Generated,
        _ => Storage::Other,
    }
}

/// Whether direct reads of this file reach the device, if the file system says. Some take the flag for
/// any file, and then serve certain files from the cache.
pub(crate) fn promises_direct_reads(file: &File) -> Option<bool> {
    let found = retry(|| rustix::fs::statx(file, c"", AtFlags::EMPTY_PATH, StatxFlags::DIOALIGN)).ok()?;
    let suits = |alignment: u32| alignment != 0 && DIRECT_ALIGNMENT.is_multiple_of(alignment as usize);
    if StatxFlags::from_bits_retain(found.stx_mask).contains(StatxFlags::DIOALIGN) {
        return Some(suits(found.stx_dio_offset_align) && suits(found.stx_dio_mem_align));
    }
    // These are known to fall back on the cache: verity, encryption, and btrfs for less than its sector.
    let is_transformed =
        found.stx_attributes.intersects(StatxAttributes::VERITY | StatxAttributes::ENCRYPTED);
    let has_long_sectors = || {
        retry(|| rustix::fs::fstatfs(file))
            .is_ok_and(|system| system.f_type as u32 == BTRFS && !suits(system.f_bsize as u32))
    };
    (is_transformed || !suits(found.stx_blksize) && has_long_sectors()).then_some(false)
}

/// Turns direct reads on or off. Before each of them, the system writes out what it holds of that range.
pub(crate) fn set_direct(file: &File, direct: bool) -> io::Result<()> {
    let mut flags = retry(|| rustix::fs::fcntl_getfl(file))?;
    flags.set(OFlags::DIRECT, direct);
    retry(|| rustix::fs::fcntl_setfl(file, flags))
}

/// How the file lies on its disk, after what is still in memory has been written out.
pub(crate) fn layout_of(file: &File) -> DiskLayout {
    const FIEMAP: Opcode = opcode::read_write::<Header>(b'f', 11);
    const WRITE_OUT_FIRST: u32 = 1;
    const LAST: u32 = 1;
    const ENCODED: u32 = 8;
    const INLINE: u32 = 0x200;
    const EXTENTS: usize = 128;
    /// `struct fiemap` and `struct fiemap_extent` of linux/fiemap.h.
    #[repr(C)]
    #[derive(Default)]
    struct Header {
        start: u64,
        length: u64,
        flags: u32,
        filled: u32,
        room: u32,
        reserved: u32,
    }
    #[repr(C)]
    #[derive(Clone, Copy, Default)]
    struct Extent {
        logical: u64,
        physical: u64,
        length: u64,
        reserved: [u64; 2],
        flags: u32,
        more_reserved: [u32; 3],
    }
    #[repr(C)]
    struct Map(Header, [Extent; EXTENTS]);

    let mut start = 0;
    loop {
        let header = Header {
            start,
            length: u64::MAX,
            flags: WRITE_OUT_FIRST,
            room: EXTENTS as u32,
            ..Header::default()
        };
        let mut map = Map(header, [Extent::default(); EXTENTS]);
        // SAFETY: this is FS_IOC_FIEMAP, which takes a header and then writes at most `room` extents after
        // it. `Map` has that layout and that room, and any bits are valid for it.
        let outcome = unsafe { ioctl(file, Updater::<FIEMAP, Map>::new(&mut map)) };
        let extents = &map.1[..EXTENTS.min(map.0.filled as usize)];
        let flags = extents.iter().fold(0, |flags, extent| flags | extent.flags);
        match (outcome, extents.last()) {
            (Err(Errno::INTR), _) => {}
            _ if flags & INLINE != 0 => return DiskLayout::Inline,
            _ if flags & ENCODED != 0 => return DiskLayout::Compressed,
            (Ok(()), Some(last)) if flags & LAST == 0 && last.length > 0 => {
                start = last.logical + last.length
            }
            _ => return DiskLayout::Blocks,
        }
    }
}

/// Writes the file out and drops it from the page cache.
pub(crate) fn evict(file: &File, size: u64) -> io::Result<Eviction> {
    match retry_on_intr(|| rustix::fs::fdatasync(file)) {
        // A read-only file system has nothing to write.
        Ok(()) | Err(Errno::INVAL | Errno::ROFS) => {}
        Err(error) => return Err(error.into()),
    }
    // A page that is busy just then stays, so try more than once.
    for pause in [0, 1, 10, 100] {
        std::thread::sleep(std::time::Duration::from_millis(pause));
        retry(|| rustix::fs::fadvise(file, 0, None, Advice::DontNeed))?;
        match has_cached_pages(file, 0..size) {
            Some(true) => {}
            Some(false) => return Ok(Eviction::Gone),
            None => return Ok(Eviction::Unconfirmed),
        }
    }
    Ok(Eviction::Stays)
}

/// Drops the first `len` bytes of the file from the page cache, or with 0 all of them.
pub(crate) fn forget(file: &File, len: u64) {
    let _ = rustix::fs::fadvise(file, 0, NonZeroU64::new(len), Advice::DontNeed);
}
