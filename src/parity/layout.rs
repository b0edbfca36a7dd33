//! How the bytes of a group are cut into blocks, and which stripe each block is in.
//!
//! Blocks are laid in rows, with one block of each stripe in a row, so a long run of damage falls evenly on all
//! stripes. Each row is rotated by a pseudorandom amount, so damage at regular distances does too.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::error::Error;

/// The most parity blocks of one stripe.
const MAX_PARITY_ROWS: usize = 128;
/// A group has this many bytes of parity for each member, however small those are.
const LEAST_PER_MEMBER: u64 = 16;
const BLOCK_LENS: Range<u64> = 64..4096;

/// The size of parity beside that of the data, from 1% to 100%. It is parsed from text such as `2.5%`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share(pub(super) u16);

impl Share {
    const WHOLE: u64 = 10_000;

    pub(super) fn from_hundredths(hundredths: u16) -> Option<Self> {
        (100..=Self::WHOLE).contains(&hundredths.into()).then_some(Self(hundredths))
    }

    /// The size at which a group is full. Two copies of its parity must fit in memory.
    pub(super) fn full_group(self) -> u64 {
        u64::min(1 << 30, (56 << 20) * Self::WHOLE / u64::from(self.0))
    }

    /// No group is larger.
    pub(super) fn largest_group(self) -> u64 {
        self.full_group() * 9 / 4
    }

    pub(super) fn of(self, amount: u64) -> u64 {
        (amount * u64::from(self.0)).div_ceil(Self::WHOLE)
    }
}

/// 5%.
impl Default for Share {
    fn default() -> Self {
        Self(500)
    }
}

impl FromStr for Share {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let percent = text.strip_suffix('%').unwrap_or(text).trim().parse::<f64>().ok();
        percent
            .and_then(|percent| Self::from_hundredths((percent * 100.0).round() as u16))
            .ok_or_else(|| Error::usage("it takes a share from 1% to 100%, such as 5%"))
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", f64::from(self.0) / 100.0)
    }
}

/// Blocks are numbered row by row. The rows of data come first, filled up with zeros, and then those of parity.
pub(super) struct Layout {
    pub bytes: u64,
    pub block_len: usize,
    pub stripes: usize,
    pub data_rows: usize,
    pub parity_rows: usize,
    /// For each row, the column of the first stripe.
    rotations: Vec<u32>,
}

impl Layout {
    /// For a group of at least one member and one byte.
    pub fn new(id: u64, share: Share, bytes: u64, members: usize) -> Self {
        // A lost file should spoil little more than its own size, and rounding should add little parity.
        let wanted_len = u64::min(bytes / members as u64, share.of(bytes) / 4);
        let block_len = 1 << wanted_len.clamp(BLOCK_LENS.start, BLOCK_LENS.end).ilog2();
        let blocks = bytes.div_ceil(block_len);
        // Of small files, the index is most of the parity. The blocks must outlast the loss of a tenth of both.
        let parity_blocks = share.of(blocks).max(LEAST_PER_MEMBER * members as u64 / block_len) as usize;
        let stripes = parity_blocks.div_ceil(MAX_PARITY_ROWS);
        let data_rows = (blocks as usize).div_ceil(stripes);
        // Rounding up adds no more than 1/256 of the data.
        let parity_rows = (parity_blocks + usize::min(stripes - 1, blocks as usize / 256)) / stripes;
        let mut random = vec![[0; 4]; data_rows + parity_rows];
        blake3::Hasher::new().update(&id.to_be_bytes()).finalize_xof().fill(random.as_flattened_mut());
        let rotations = random.into_iter().map(|bytes| u32::from_be_bytes(bytes) % stripes as u32).collect();
        Self { bytes, block_len: block_len as usize, stripes, data_rows, parity_rows, rotations }
    }

    pub fn block_at(&self, row: usize, stripe: usize) -> usize {
        row * self.stripes + (stripe + self.rotations[row] as usize) % self.stripes
    }

    pub fn row_and_stripe(&self, block: usize) -> (usize, usize) {
        let (row, column) = (block / self.stripes, block % self.stripes);
        (row, (column + self.stripes - self.rotations[row] as usize) % self.stripes)
    }

    /// The blocks that hold some of the group's bytes.
    pub fn data_blocks(&self) -> Range<usize> {
        0..self.bytes.div_ceil(self.block_len as u64) as usize
    }

    pub fn parity_blocks(&self) -> Range<usize> {
        self.data_rows * self.stripes..(self.data_rows + self.parity_rows) * self.stripes
    }

    /// Where these blocks are among the group's bytes.
    pub fn bytes_of(&self, blocks: Range<usize>) -> Range<u64> {
        let [start, end] = [blocks.start, blocks.end].map(|block| block as u64 * self.block_len as u64);
        start..end.min(self.bytes)
    }

    pub fn parity_len(&self) -> usize {
        self.parity_blocks().len() * self.block_len
    }

    /// A *band* is this many rows, which the encoder takes at a time.
    pub fn band_rows(&self) -> usize {
        self.parity_rows.next_power_of_two()
    }

    pub fn band_len(&self) -> usize {
        self.band_rows() * self.stripes * self.block_len
    }

    /// The data blocks of each band.
    pub fn bands(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let (blocks, step) = (self.data_blocks(), self.band_rows() * self.stripes);
        blocks.clone().step_by(step).map(move |start| start..blocks.end.min(start + step))
    }
}
