//! The Reed–Solomon code of a group, made in one forward pass.
//!
//! The crate's high-rate encoder adds up the inverse FFTs of equal pieces of a stripe, and takes one FFT of the
//! sum. A band has one such piece of each stripe, so only the sums need to be kept.

use std::ops::Range;

use rayon::prelude::*;
use reed_solomon_simd::engine::{DefaultEngine, Engine, ShardsRefMut, utils::xor};
use reed_solomon_simd::rate::{HighRateDecoder, RateDecoder};

use super::layout::Layout;
use crate::run::Pool;

/// The crate's unit of bytes.
type Chunk = [u8; 64];

const FITS: &str = "a layout is within the limits of the code";

pub(super) struct Encoder<'a> {
    layout: &'a Layout,
    pool: &'a Pool,
    engine: DefaultEngine,
    /// For each stripe, as many blocks as a band has rows.
    sums: Vec<Chunk>,
}

impl<'a> Encoder<'a> {
    pub fn new(layout: &'a Layout, pool: &'a Pool) -> Self {
        Self { layout, pool, engine: DefaultEngine::new(), sums: vec![[0; 64]; layout.band_len() / 64] }
    }

    /// Takes the `bytes` of the `blocks` of one band.
    pub fn add(&mut self, blocks: Range<usize>, bytes: &[u8]) {
        let Self { layout, engine, sums, .. } = self;
        let (rows, chunks) = (layout.band_rows(), layout.block_len / 64);
        let (first_row, used_rows) = (blocks.start / layout.stripes, blocks.len().div_ceil(layout.stripes));
        let add_stripe = |piece: &mut Vec<Chunk>, (stripe, sum): (usize, &mut [Chunk])| {
            for (row, place) in piece.as_flattened_mut().chunks_mut(layout.block_len).enumerate() {
                match (row < used_rows).then(|| layout.block_at(first_row + row, stripe)) {
                    Some(block) if blocks.contains(&block) => {
                        place.copy_from_slice(&bytes[(block - blocks.start) * place.len()..][..place.len()])
                    }
                    _ => place.fill(0),
                }
            }
            engine.ifft(&mut ShardsRefMut::new(rows, chunks, piece), 0, rows, used_rows, first_row + rows);
            xor(sum, piece);
        };
        let stripes = sums.par_chunks_mut(rows * chunks).enumerate();
        self.pool.install(|| stripes.for_each_init(|| vec![[0; 64]; rows * chunks], add_stripe));
    }

    pub fn finish(self) -> Encoded<'a> {
        let Self { layout, pool, engine, mut sums } = self;
        let (rows, chunks) = (layout.band_rows(), layout.block_len / 64);
        let transform = |sum: &mut [Chunk]| {
            engine.fft(&mut ShardsRefMut::new(rows, chunks, sum), 0, rows, layout.parity_rows, 0)
        };
        pool.install(|| sums.par_chunks_mut(rows * chunks).for_each(transform));
        Encoded { layout, blocks: sums }
    }
}

/// The parity of all bytes that an [`Encoder`] took.
pub(super) struct Encoded<'a> {
    layout: &'a Layout,
    blocks: Vec<Chunk>,
}

impl Encoded<'_> {
    pub fn block(&self, block: usize) -> &[u8] {
        let (layout, (row, stripe)) = (self.layout, self.layout.row_and_stripe(block));
        let position = stripe * layout.band_rows() + row - layout.data_rows;
        &self.blocks.as_flattened()[position * layout.block_len..][..layout.block_len]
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
