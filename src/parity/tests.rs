use std::io::Write;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use reed_solomon_simd::engine::Naive;
use reed_solomon_simd::rate::{HighRateEncoder, RateEncoder};

use super::code::{Encoded, Encoder};
use super::group::MAX_MEMBERS;
use super::layout::{Layout, Share};
use super::packing::{Stretch, pack};
use super::sectors::{self, SECTOR};
use crate::manifest::EntryIndex;
use crate::read::{RandomAccess, ReadContext};
use crate::run::{Pool, Resources};
use crate::sys;

fn noise(len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    blake3::Hasher::new().finalize_xof().fill(&mut bytes);
    bytes
}

fn share(text: &str) -> Share {
    text.parse().unwrap()
}

fn encode<'a>(layout: &'a Layout, pool: &'a Pool, data: &[u8]) -> Encoded<'a> {
    let mut encoder = Encoder::new(layout, pool);
    for blocks in layout.bands() {
        encoder.add(blocks.clone(), &data[blocks.start * layout.block_len..blocks.end * layout.block_len]);
    }
    encoder.finish()
}

/// Rows of data for `layout`, with zeros after its bytes.
fn rows_for(layout: &Layout) -> Vec<u8> {
    let mut data = noise(layout.bytes as usize);
    data.resize(layout.parity_blocks().start * layout.block_len, 0);
    data
}

#[test]
fn shares_are_parsed_and_shown() {
    for (typed, shown) in [("5%", "5%"), ("5", "5%"), ("2.5 %", "2.5%"), ("100%", "100%"), ("1.01", "1.01%")]
    {
        assert_eq!(share(typed).to_string(), shown);
    }
    for wrong in ["", "%", "0", "0.99%", "101%", "-5", "NaN", "inf", "1e9", "five"] {
        assert!(wrong.parse::<Share>().is_err(), "{wrong}");
    }
}

#[test]
fn one_pass_gives_the_parity_of_the_plain_encoder() {
    let pool = Pool::new(&Resources::default());
    for (percent, bytes, members) in
        [("5", 1, 1), ("5", 9000, 2), ("1", 70_001, 900), ("5", 400_000, 5000), ("100", 20_000, 300)]
    {
        let layout = Layout::new(7, share(percent), bytes, members);
        let data = rows_for(&layout);
        let encoded = encode(&layout, &pool, &data);
        for stripe in 0..layout.stripes {
            let Layout { data_rows, parity_rows, block_len, .. } = layout;
            let mut plain =
                HighRateEncoder::new(data_rows, parity_rows, block_len, Naive::new(), None).unwrap();
            for row in 0..data_rows {
                plain
                    .add_original_shard(&data[layout.block_at(row, stripe) * block_len..][..block_len])
                    .unwrap();
            }
            for (row, expected) in (data_rows..).zip(plain.encode().unwrap().recovery_iter()) {
                assert_eq!(encoded.block(layout.block_at(row, stripe)), expected, "{bytes} bytes");
            }
        }
    }
}

#[test]
fn any_parity_blocks_restore_as_many_lost_ones() {
    let (pool, layout) = (Pool::new(&Resources::default()), Layout::new(7, share("5"), 400_000, 5000));
    let (data, len) = (rows_for(&layout), layout.block_len);
    let (parity, mut damaged) = (encode(&layout, &pool, &data), data.clone());
    let kept_rows = (layout.data_rows..layout.data_rows + layout.parity_rows).step_by(2);
    let stored: Vec<_> =
        kept_rows.map(|row| layout.block_at(row, 1)).map(|at| (at, parity.block(at))).collect();
    let distance = layout.data_rows / stored.len();
    let lost: Vec<_> = (0..stored.len()).map(|position| layout.block_at(position * distance, 1)).collect();
    lost.iter().for_each(|block| damaged[block * len..][..len].fill(0));
    let restored = encode(&layout, &pool, &damaged).decoder().restore(&lost, &stored);
    assert_eq!(restored, Vec::from_iter(lost.iter().map(|block| &data[block * len..][..len])));
}

#[test]
fn damage_at_any_regular_distance_spreads_over_the_stripes() {
    let layout = Layout::new(7, Share::default(), 1 << 30, 1);
    for distance in 1..=262 {
        let mut losses = vec![0; layout.stripes];
        layout
            .data_blocks()
            .step_by(distance)
            .take(1000)
            .for_each(|block| losses[layout.row_and_stripe(block).1] += 1);
        assert!(losses.iter().all(|&lost| lost < layout.parity_rows / 4), "{distance}");
    }
}

#[test]
fn a_file_of_sectors_survives_the_loss_of_its_spare_ones_and_no_more() {
    let (bytes, resources) = (noise(5 * SECTOR), Resources::default());
    let (whole, pool) = (sectors::write(bytes.clone(), 3), Pool::new(&resources));
    let reading = ReadContext::new(&pool, &resources, false);
    let read = |content: &[u8]| {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(content).unwrap();
        let stat = sys::stat_file(&file).unwrap();
        sectors::read(&RandomAccess::new(&reading, file, stat))
    };
    for lost in 0u32..1 << 9 {
        let mut damaged = whole.clone();
        (0..9).filter(|sector| lost >> sector & 1 == 1).for_each(|sector| damaged[sector * SECTOR + 99] ^= 1);
        assert_eq!(read(&damaged), (lost.count_ones() <= 3).then(|| (bytes.clone(), lost == 0)), "{lost:b}");
    }
    assert_eq!(read(&whole[..6 * SECTOR + 5]), Some((bytes, false)));
    assert_eq!(read(&sectors::write(b"short".into(), 0)), Some((b"short".into(), true)));
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn packing_keeps_every_byte_and_fills_each_group(
        hundredths in 100..=10_000u16,
        sizes in prop::collection::vec((0..35u32, any::<u64>()).prop_map(|(bits, size)| 1 + size % (1 << bits)), 1..40),
    ) {
        let share = Share::from_hundredths(hundredths).unwrap();
        let entries = std::iter::successors(Some(EntryIndex::FIRST), |entry| Some(entry.next()));
        let files = entries.zip(&sizes).map(|(entry, &size)| Stretch { entry, range: 0..size, tag: None });
        let groups = pack(files.collect(), share);
        let all = groups.concat();
        for (parts, &size) in all.chunk_by(|a, b| a.entry == b.entry).zip(&sizes) {
            let end = parts.iter().try_fold(0, |end, part| (part.range.start == end).then_some(part.range.end));
            prop_assert_eq!(end, Some(size));
        }
        prop_assert_eq!(all.chunk_by(|a, b| a.entry == b.entry).count(), sizes.len());
        for group in &groups {
            let weight = group.iter().map(Stretch::weight).sum::<u64>();
            prop_assert!(weight <= share.largest_group() && (groups.len() == 1 || weight >= share.full_group() / 8 * 7));
        }
        prop_assert!(share.largest_group() / 2048 <= MAX_MEMBERS as u64);
    }
}
