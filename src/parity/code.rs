//! The Reed–Solomon code of a group, made in one forward pass.
//!
//! The crate's high-rate encoder adds up the inverse FFTs of equal pieces of a stripe, and takes one FFT of the
//! sum. A band has one such piece of each stripe, so only the sums need to be kept.

use std::ops::Range;

use rayon::prelude::*;
use reed_solomon_simd::engine::{DefaultEngine, Engine, ShardsRefMut, utils::xor};
use reed_solomon_simd::rate::{HighRateDecoder, RateDecoder};

use super::layout::Layout;
use crate::read::Buffer;
use crate::run::Pool;

const FITS: &str = "a layout is within the limits of the code";

pub(super) struct Encoder<'a> {
    layout: &'a Layout,
    pool: &'a Pool,
    engine: DefaultEngine,
    /// For each stripe, as many blocks as a band has rows.
    sums: Buffer,
}

impl<'a> Encoder<'a> {
    pub fn new(layout: &'a Layout, pool: &'a Pool) -> Self {
        Self { layout, pool, engine: DefaultEngine::new(), sums: Buffer::zeros(layout.band_len()) }
    }

    /// Takes the `bytes` of the `blocks` of one band.
    pub fn add(&mut self, blocks: Range<usize>, bytes: &[u8]) {
        self.add_and_map(blocks, bytes, |_, _| ());
    }

    /// Also gives each block to `map` while it is in the processor's cache. Returns the results, in no order.
    pub fn add_and_map<T: Send>(
        &mut self,
        blocks: Range<usize>,
        bytes: &[u8],
        map: impl Fn(usize, &[u8]) -> T + Sync,
    ) -> Vec<T> {
        let Self { layout, engine, sums, .. } = self;
        let (rows, len) = (layout.band_rows(), layout.block_len);
        let (first_row, used_rows) = (blocks.start / layout.stripes, blocks.len().div_ceil(layout.stripes));
        let add_stripe = |piece: &mut Buffer, (stripe, sum): (usize, &mut [u8])| {
            let mut results = Vec::with_capacity(used_rows);
            for (row, place) in piece.chunks_mut(len).enumerate() {
                match (row < used_rows).then(|| layout.block_at(first_row + row, stripe)) {
                    Some(block) if blocks.contains(&block) => {
                        place.copy_from_slice(&bytes[(block - blocks.start) * len..][..len]);
                        results.push(map(block, place));
                    }
                    _ => place.fill(0),
                }
            }
            engine.ifft(&mut shards(piece, rows), 0, rows, used_rows, first_row + rows);
            xor(sum.as_chunks_mut().0, piece.as_chunks().0);
            results
        };
        let stripes = sums.par_chunks_mut(rows * len).enumerate();
        self.pool
            .install(|| stripes.map_init(|| Buffer::zeros(rows * len), add_stripe).flatten_iter().collect())
    }

    pub fn finish(self) -> Encoded<'a> {
        let Self { layout, pool, engine, mut sums } = self;
        let rows = layout.band_rows();
        let transform = |sum: &mut [u8]| engine.fft(&mut shards(sum, rows), 0, rows, layout.parity_rows, 0);
        pool.install(|| sums.par_chunks_mut(rows * layout.block_len).for_each(transform));
        Encoded { layout, blocks: sums }
    }
}

/// Cuts `bytes` into `count` shards. The crate works in chunks of 64 bytes.
fn shards(bytes: &mut [u8], count: usize) -> ShardsRefMut<'_> {
    let chunks = bytes.as_chunks_mut().0;
    ShardsRefMut::new(count, chunks.len() / count, chunks)
}

/// The parity of all bytes that an [`Encoder`] took.
pub(super) struct Encoded<'a> {
    layout: &'a Layout,
    blocks: Buffer,
}

impl Encoded<'_> {
    pub fn block(&self, block: usize) -> &[u8] {
        let (layout, (row, stripe)) = (self.layout, self.layout.row_and_stripe(block));
        let position = stripe * layout.band_rows() + row - layout.data_rows;
        &self.blocks[position * layout.block_len..][..layout.block_len]
    }

    pub fn decoder(&self) -> Decoder<'_> {
        let Layout { data_rows, parity_rows, block_len, .. } = *self.layout;
        let inner = HighRateDecoder::new(data_rows, parity_rows, block_len, DefaultEngine::new(), None);
        Decoder { encoded: self, inner: inner.expect(FITS) }
    }
}

/// It takes up to 64 MiB, and serves any number of stripes.
pub(super) struct Decoder<'a> {
    encoded: &'a Encoded<'a>,
    inner: HighRateDecoder<DefaultEngine>,
}

impl Decoder<'_> {
    /// The `lost` blocks of one stripe, in their order. The encoder took zeros in their place. `stored` has at
    /// least as many of the stripe's true parity blocks, each with its number.
    ///
    /// The code is linear. So the difference of the two parities is that of the lost blocks among zeros, and
    /// the other data is not needed again.
    pub fn restore(&mut self, lost: &[usize], stored: &[(usize, &[u8])]) -> Vec<Vec<u8>> {
        let Layout { data_rows, block_len, stripes, .. } = *self.encoded.layout;
        let (lost_rows, zeros) =
            (Vec::from_iter(lost.iter().map(|block| block / stripes)), vec![0; block_len]);
        for row in (0..data_rows).filter(|row| !lost_rows.contains(row)) {
            self.inner.add_original_shard(row, &zeros).expect(FITS);
        }
        for &(block, bytes) in &stored[..lost.len()] {
            let difference = Vec::from_iter(bytes.iter().zip(self.encoded.block(block)).map(|(a, b)| a ^ b));
            self.inner.add_recovery_shard(block / stripes - data_rows, difference).expect(FITS);
        }
        let restored = self.inner.decode().expect("there are as many parity blocks as lost ones");
        lost_rows
            .iter()
            .map(|&row| restored.restored_original(row).expect("it was left out").into())
            .collect()
    }
}
