use super::*;
use crate::hash::HashKey;

fn decbrw() -> impl Iterator<Item = Algorithm> {
    Algorithm::default().family().members()
}

#[test]
fn each_candidate_digest_is_that_of_the_flipped_message() {
    for algorithm in decbrw() {
        let block = if algorithm.prime() == Some(1271) { 15 } else { 16 };
        let row = block * algorithm.parameter().unwrap() as usize;
        let lens = [
            1,
            row,
            row + 1,
            3 * row - 1,
            4 * row - 5,
            5 * row,
            7 * row,
            8 * row,
            10 * row - 1,
            19 * row - 3,
        ];
        for (len, fill) in lens.into_iter().zip([None, Some(0xff), None, None, Some(0)].into_iter().cycle()) {
            let key = HashKey::new(algorithm, &[fill.unwrap_or(0x5b) | 1; 16]).unwrap();
            let mut message: Vec<u8> = (0..len).map(|at| fill.unwrap_or((at * at / 7) as u8)).collect();
            let (original, mut bits) = (message.clone(), Vec::new());
            let flips = key.flips(&original).unwrap();
            assert_eq!(flips.digest(), key.digest(&original));
            for bytes in [0..len / 3, len / 3..len] {
                flips.each(bytes, &mut |bit, digest| {
                    bits.push(bit);
                    // A step that is prime to both block lengths reaches every position in a block.
                    if len < 200 || bit % 37 == 0 {
                        message[bit as usize / 8] ^= 1 << (bit % 8);
                        assert_eq!(*digest, key.digest(&message), "{algorithm}, {len} bytes, bit {bit}");
                        message.copy_from_slice(&original);
                    }
                });
            }
            assert!(bits.into_iter().eq(0..8 * len as u64));
        }
    }
}

#[test]
fn one_flipped_bit_is_found_and_two_are_not() {
    for algorithm in decbrw() {
        let case = Case::new(algorithm, 2 * BLOCK + 3);
        for bit in [0, 8 * BLOCK - 1, 8 * 7679, 8 * case.good.len() - 1] {
            assert_eq!(
                case.search(&[&case.flipped(&[bit])]).unwrap().flipped_bit,
                Some(bit as u64),
                "{algorithm}"
            );
        }
        let reason = case.search(&[&case.flipped(&[5, 6])]).unwrap_err();
        assert!(reason.ends_with("no single flipped bit explains the damage"), "{reason}");
    }
}

#[test]
fn the_bit_may_be_in_the_majority_or_in_any_version() {
    let case = Case::new(Algorithm::default(), 3 * BLOCK);
    let one_off = case.flipped(&[9]);
    assert_eq!(case.search(&[&one_off, &one_off]).unwrap().flipped_bit, Some(9));
    let versions = [0, 1, 2].map(|block| case.flipped(&[9, 8 * BLOCK * block + 100]));
    assert_eq!(case.search(&versions.each_ref()).unwrap().flipped_bit, Some(9));

    let versions = [&case.damaged([0], 7), &one_off];
    assert_eq!(case.search(&versions).unwrap().stretches, in_blocks(&[(0, 3, 1)]));
    let reason = case.search_within(&versions, Limits { bits: 24 * BLOCK as u64, ..LIMITS }).unwrap_err();
    assert!(reason.ends_with("no flipped bit fits within the limit of 98304 tries"), "{reason}");
}

#[test]
fn larger_files_and_other_algorithms_are_not_searched() {
    let case = Case::new(Algorithm::default(), (1 << 20) + 1);
    let reason = case.search_within(&[&case.flipped(&[0])], Limits { bits: 8 << 20, ..LIMITS }).unwrap_err();
    assert!(reason.ends_with("only in files of up to 1 MiB"), "{reason}");
    let case = Case::of_blocks(1);
    let reason = case.search(&[&case.flipped(&[0])]).unwrap_err();
    assert!(reason.ends_with("only under decbrwhash, not polyhash1305"), "{reason}");
}
