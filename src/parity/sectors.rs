//! Bytes in sectors that check themselves, and have a Reed–Solomon code of their own. This needs no key.

use std::ops::RangeInclusive;

use reed_solomon_simd::engine::DefaultEngine;
use reed_solomon_simd::rate::{HighRateDecoder, HighRateEncoder, RateDecoder, RateEncoder};

use crate::read::RandomAccess;

pub(super) const SECTOR: usize = 4096;
/// What each sector has after its payload: this, two sizes and a checksum.
const MAGIC: &[u8; 16] = b"brwsum parity 1\n";
const TRAILER: usize = 64;
const PAYLOAD: usize = SECTOR - TRAILER;
const SECTOR_COUNTS: RangeInclusive<u64> = 1..=32_768;

/// The sectors that `len` bytes fill.
pub(super) fn count(len: usize) -> usize {
    len.div_ceil(PAYLOAD)
}

/// The file for these `bytes`, of which any `spare` sectors may be lost.
pub(super) fn write(mut bytes: Vec<u8>, spare: usize) -> Vec<u8> {
    const FITS: &str = "the index of a group is within the limits of the code";
    let sizes = Sizes { len: bytes.len(), sectors: count(bytes.len()) + spare };
    if sizes.sectors > 1 {
        bytes.resize(count(sizes.len) * PAYLOAD, 0);
    }
    if spare > 0 {
        let mut encoder =
            HighRateEncoder::new(count(sizes.len), spare, PAYLOAD, DefaultEngine::new(), None).expect(FITS);
        bytes.chunks(PAYLOAD).for_each(|payload| encoder.add_original_shard(payload).expect(FITS));
        encoder.encode().expect(FITS).recovery_iter().for_each(|payload| bytes.extend(payload));
    }
    let mut file = Vec::with_capacity(sizes.sectors * SECTOR);
    for (position, payload) in bytes.chunks(PAYLOAD).enumerate() {
        file.extend(payload);
        file.extend(sizes.trailer(position, payload));
    }
    file
}

/// What a file holds, and whether none of its sectors is damaged. `None` if too many are.
pub(super) fn read(file: &RandomAccess) -> Option<(Vec<u8>, bool)> {
    let all = read_sectors(file, *SECTOR_COUNTS.end() as usize)?;
    let good: Vec<_> =
        all.chunks(SECTOR).enumerate().map(|(position, bytes)| open(position, bytes)).collect();
    let &(sizes, _) = good.iter().flatten().next()?;
    let payload =
        |position: usize| good.get(position)?.filter(|(own, _)| *own == sizes).map(|(_, bytes)| bytes);
    let (used, is_there) = (count(sizes.len), |position| payload(position).is_some());
    let mut bytes = Vec::new();
    if (0..used).all(is_there) {
        (0..used).filter_map(payload).for_each(|payload| bytes.extend(payload));
    } else {
        let mut decoder =
            HighRateDecoder::new(used, sizes.sectors - used, PAYLOAD, DefaultEngine::new(), None).ok()?;
        for (position, payload) in (0..sizes.sectors).filter_map(|at| Some((at, payload(at)?))) {
            match position.checked_sub(used) {
                None => decoder.add_original_shard(position, payload).ok()?,
                Some(spare) => decoder.add_recovery_shard(spare, payload).ok()?,
            }
        }
        let restored = decoder.decode().ok()?;
        for position in 0..used {
            bytes.extend(payload(position).or(restored.restored_original(position))?);
        }
    }
    bytes.truncate(sizes.len);
    let is_whole = (0..sizes.sectors).all(is_there) && good.len() == sizes.sectors;
    (bytes.len() == sizes.len).then_some((bytes, is_whole))
}

/// At least the first `len` bytes that a file holds, if it has so many. Unless those are damaged, no more is read.
pub(super) fn read_start(file: &RandomAccess, len: usize) -> Option<Vec<u8>> {
    let start = read_sectors(file, count(len))?;
    let payloads = start.chunks(SECTOR).enumerate().map(|(position, bytes)| Some(open(position, bytes)?.1));
    let bytes = payloads.collect::<Option<Vec<_>>>().map(|payloads| payloads.concat());
    bytes
        .filter(|bytes| bytes.len() >= len)
        .or_else(|| Some(read(file)?.0))
        .filter(|bytes| bytes.len() >= len)
}

fn read_sectors(file: &RandomAccess, most: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; file.stat.size.min((most * SECTOR) as u64) as usize];
    file.read_skipping_errors(&mut bytes, 0).ok().map(|_| bytes)
}

/// The payload of a sector that is intact.
fn open(position: usize, sector: &[u8]) -> Option<(Sizes, &[u8])> {
    let (payload, trailer) = sector.split_last_chunk::<TRAILER>()?;
    let [len, sectors] = [2, 3].map(|field| u64::from_be_bytes(trailer.as_chunks().0[field]));
    let is_possible = SECTOR_COUNTS.contains(&sectors) && len <= sectors * PAYLOAD as u64;
    let sizes = Sizes { len: len as usize, sectors: sectors as usize };
    (is_possible && sizes.trailer(position, payload) == trailer).then_some((sizes, payload))
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Sizes {
    len: usize,
    sectors: usize,
}

impl Sizes {
    fn trailer(self, position: usize, payload: &[u8]) -> Vec<u8> {
        let [position, len, sectors] = [position, self.len, self.sectors].map(|it| (it as u64).to_be_bytes());
        let fields = [&MAGIC[..], &len, &sectors].concat();
        let checksum = blake3::Hasher::new().update(&position).update(payload).update(&fields).finalize();
        [&fields[..], checksum.as_bytes()].concat()
    }
}
