//! AES and Rijndael-256. Calls that do not depend on each other go through each round together, which
//! hides the latency of the instructions.

use super::field::Wide;
use super::schedule::{AES_128, AES_256, RIJNDAEL_256, Ready, RoundKeys};
use crate::kernel::Block;

/// Encrypts each block under the key whose number is beside it. `KEYS` is [`AES_128`] or [`AES_256`].
#[inline(always)]
pub(super) fn aes<const KEYS: usize, B: Block, const K: usize, const N: usize>(
    mut keys: [impl RoundKeys<B>; K],
    key_of: [usize; N],
    mut blocks: [B; N],
) -> [B; N] {
    const { assert!(KEYS == AES_128 || KEYS == AES_256) };
    let mut current = [blocks[0]; K];
    // Written out, so that the schedules' branches on the round are gone.
    macro_rules! rounds {
        ($($round:literal)+) => {$(
            if $round < KEYS {
                for (current, key) in current.iter_mut().zip(&mut keys) {
                    *current = key.next($round);
                }
                for (block, key) in blocks.iter_mut().zip(key_of) {
                    *block = match $round {
                        0 => *block ^ current[key],
                        round if round == KEYS - 1 => block.last_round(current[key]),
                        _ => block.round(current[key]),
                    };
                }
            }
        )+};
    }
    rounds!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14);
    blocks
}

/// What makes AES's ShiftRows on each half come out as Rijndael-256's on the whole: which bytes change
/// halves, and then a shuffle of each half.
const ROWS: ([u8; 16], [u8; 16]) = {
    let (mut crosses, mut from, mut place) = ([0; 16], [0; 16], 0);
    while place < 16 {
        let (column, row) = (place / 4, place % 4);
        // AES will move this byte `row` columns to the left. Rijndael-256 wants there one from 0, 1, 3 or 4 further on.
        let wanted = (column + 4 - row) % 4 + [0, 1, 3, 4][row];
        let source = 4 * (wanted % 4) + row;
        (crosses[source], from[place]) = (if wanted >= 4 { 0xff } else { 0 }, source as u8);
        place += 1;
    }
    (crosses, from)
};

#[inline(always)]
fn before_round<B: Block>(Wide(low, high): Wide<B>) -> Wide<B> {
    Wide(low.blend(high, ROWS.0).shuffle(ROWS.1), high.blend(low, ROWS.0).shuffle(ROWS.1))
}

/// Encrypts each block under its own key.
#[inline(always)]
pub(super) fn rijndael<B: Block, const N: usize>(
    keys: [Ready<B, RIJNDAEL_256>; N],
    mut blocks: [Wide<B>; N],
) -> [Wide<B>; N] {
    for (block, mut key) in blocks.iter_mut().zip(keys) {
        *block = *block ^ Wide(key.next(0), key.next(1));
    }
    for round in 1..14 {
        for (block, mut key) in blocks.iter_mut().zip(keys) {
            let Wide(low, high) = before_round(*block);
            *block = Wide(low.round(key.next(2 * round)), high.round(key.next(2 * round + 1)));
        }
    }
    for (block, mut key) in blocks.iter_mut().zip(keys) {
        let Wide(low, high) = before_round(*block);
        *block = Wide(low.last_round(key.next(28)), high.last_round(key.next(29)));
    }
    blocks
}

#[cfg(test)]
mod tests {
    use ::aes::cipher::{BlockCipherEncrypt, KeyInit};

    use super::super::portable::Portable;
    use super::super::schedule::{Long, Short, expand};
    use super::*;
    use crate::kernel::{BlockWork, Cpu};
    use crate::text::unhex;

    struct Check;

    impl BlockWork for Check {
        fn run<B: Block>(self, zero: B) {
            let short = |key, block| {
                aes::<AES_128, _, 1, 1>([Short(zero.with(key))], [0], [zero.with(block)])[0].bytes()
            };
            let wide =
                |bytes: [u8; 32]| Wide(zero.with(bytes.as_chunks().0[0]), zero.with(bytes.as_chunks().0[1]));
            let long_key = |key| Long(wide(key).0, wide(key).1);
            let long =
                |key, block| aes::<AES_256, _, 1, 1>([long_key(key)], [0], [zero.with(block)])[0].bytes();

            // FIPS-197, appendices C.1 and C.3.
            let text = std::array::from_fn(|i| 0x11 * i as u8);
            assert_eq!(
                Some(short(std::array::from_fn(|i| i as u8), text)),
                unhex(b"69c4e0d86a7b0430d8cdb78070b4c55a")
            );
            assert_eq!(
                Some(long(std::array::from_fn(|i| i as u8), text)),
                unhex(b"8ea2b7ca516745bfeafc49904b496089")
            );

            // Gladman's value for a block and a key of 256 bits.
            let key = unhex(b"2b7e151628aed2a6abf7158809cf4f3c762e7160f38b4da56a784d9045190cfe").unwrap();
            let text = unhex(b"3243f6a8885a308d313198a2e03707344a4093822299f31d0082efa98ec4e6c8").unwrap();
            let mut keys = [[[0; 16]; RIJNDAEL_256]];
            expand([long_key(key)], &mut keys);
            let [Wide(low, high)] = rijndael([Ready(zero, &keys[0])], [wide(text)]);
            assert_eq!(
                crate::text::hex(&[low.bytes(), high.bytes()].concat()),
                "a49406115dfb30a40418aafa4869b7c6a886ff31602a7dd19c889dc64f7e4e7a"
            );

            for seed in 0..200u8 {
                let key = *blake3::hash(&[seed]).as_bytes();
                let (half, text) = (key.as_chunks().0[0], blake3::hash(&key).as_bytes().as_chunks().0[0]);
                let (mut by_128, mut by_256) = (text.into(), text.into());
                ::aes::Aes128::new(&half.into()).encrypt_block(&mut by_128);
                ::aes::Aes256::new(&key.into()).encrypt_block(&mut by_256);
                assert_eq!([short(half, text), long(key, text)], [by_128, by_256].map(<[u8; 16]>::from));
            }
        }
    }

    #[test]
    fn the_ciphers_give_the_published_values_and_those_of_the_aes_crate() {
        Check.run(Portable::default());
        match Cpu::best().aes {
            Some(aes) => aes.run(Check),
            None => {
                let skipped = b"SKIPPED: the ciphers on AES instructions, which this processor lacks\n";
                std::io::Write::write_all(&mut std::io::stderr(), skipped).unwrap();
            }
        }
    }
}
