//! The fifteen compression functions, named as in docs/algorithms.md. Each takes the chaining value and
//! a message block, in pieces of 16 bytes, and returns the next chaining value.

use super::cipher::{aes, rijndael};
use super::field::{Wide, doubled, moved_up, product};
use super::schedule::{AES_128, AES_256, Long, RIJNDAEL_256, Ready, RoundKeys, Short, expand};
use crate::kernel::{Block, ZERO};

/// The round keys of the fixed permutations P1 to P8.
pub(super) struct Permutations {
    narrow: [[[u8; 16]; AES_128]; 8],
    wide: [[[u8; 16]; RIJNDAEL_256]; 8],
}

impl Permutations {
    pub fn new<B: Block>(zero: B) -> Self {
        let mut all = Self { narrow: [[[0; 16]; AES_128]; 8], wide: [[[0; 16]; RIJNDAEL_256]; 8] };
        let keys: [B; 8] = std::array::from_fn(|index| zero.with([index as u8 + 1; 16]));
        expand(keys.map(Short), &mut all.narrow);
        expand(keys.map(|key| Long(key, key)), &mut all.wide);
        all
    }

    /// Pi of a block of 16 bytes.
    #[inline(always)]
    fn narrow<B: Block>(&self, i: usize, block: B) -> B {
        aes::<AES_128, B, 1, 1>([Ready(block, &self.narrow[i - 1])], [0], [block])[0]
    }

    /// Pi of the first block of 32 bytes, P(i + 1) of the second, and so on.
    #[inline(always)]
    fn wide<B: Block, const N: usize>(&self, i: usize, blocks: [Wide<B>; N]) -> [Wide<B>; N] {
        let mut keys = [Ready(blocks[0].0, &self.wide[0]); N];
        for (key, own) in keys.iter_mut().zip(&self.wide[i - 1..]) {
            key.1 = own;
        }
        rijndael(keys, blocks)
    }
}

/// D(K, X) = E(K, X) + X for each block, under the key whose number is beside it.
#[inline(always)]
fn davies_meyer<const KEYS: usize, B: Block, const K: usize, const N: usize>(
    keys: [impl RoundKeys<B>; K],
    key_of: [usize; N],
    blocks: [B; N],
) -> [B; N] {
    let mut results = aes::<KEYS, B, K, N>(keys, key_of, blocks);
    for (result, block) in results.iter_mut().zip(blocks) {
        *result = *result ^ block;
    }
    results
}

/// `block` + ⟨i⟩.
#[inline(always)]
fn plus<B: Block>(block: B, i: u8) -> B {
    block ^ block.with(u128::from(i).to_le_bytes())
}

/// The message block is the key, and comes as its schedule.
#[inline(always)]
pub(super) fn dm<B: Block>([v1, v2]: [B; 2], m: Ready<B, RIJNDAEL_256>) -> [B; 2] {
    let [Wide(e1, e2)] = rijndael([m], [Wide(v1, v2)]);
    [e1 ^ v1, e2 ^ v2]
}

/// Both forms. The message block is the key, and comes as its schedule.
#[inline(always)]
pub(super) fn mjh<B: Block, const KEYS: usize>([v1, v2]: [B; 2], m: Ready<B, KEYS>) -> [B; 2] {
    let x = v1 ^ v2;
    let [z1, other] = davies_meyer::<KEYS, B, 1, 2>([m], [0, 0], [x, plus(x, 1)]);
    [z1, doubled(other) ^ v1]
}

#[inline(always)]
pub(super) fn abreast_dm<B: Block>([v1, v2]: [B; 2], [m]: [B; 1]) -> [B; 2] {
    let [e1, e2] =
        aes::<AES_256, B, 2, 2>([Long(v2, m), Long(m, v1)], [0, 1], [v1, v2 ^ v2.with([0xff; 16])]);
    [e1 ^ v1, e2 ^ v2]
}

#[inline(always)]
pub(super) fn hirose<B: Block>([v1, v2]: [B; 2], [m]: [B; 1]) -> [B; 2] {
    davies_meyer::<AES_256, B, 1, 2>([Long(v2, m)], [0, 0], [v1, plus(v1, 1)])
}

#[inline(always)]
pub(super) fn mdc2<B: Block>([v1, v2]: [B; 2], [m]: [B; 1]) -> [B; 2] {
    let [a, b] = davies_meyer::<AES_128, B, 2, 2>([Short(v1), Short(v2)], [0, 1], [m, m]);
    let high_half = (u128::MAX << 64).to_le_bytes();
    [a.blend(b, high_half), b.blend(a, high_half)]
}

#[inline(always)]
pub(super) fn knudsen_preneel<B: Block>([v1, v2, v3, v4]: [B; 4], [m1, m2]: [B; 2]) -> [B; 4] {
    let keys = [Long(v1, v2), Long(v4, m1), Long(v1 ^ v4, v2 ^ m1), Long(v1 ^ m2, v2 ^ v4 ^ m2)];
    let blocks = [plus(v3, 1), plus(m2, 2), plus(v3 ^ m2, 3), plus(v3 ^ m1, 4)];
    davies_meyer::<AES_256, B, 4, 4>(keys, [0, 1, 2, 3], blocks)
}

#[inline(always)]
pub(super) fn peyrin1<B: Block>([v1, v2]: [B; 2], [m]: [B; 1]) -> [B; 2] {
    let blocks = [plus(v1, 1), plus(v2, 2), plus(m, 3), plus(v1, 4), plus(v1, 5)];
    let [f1, f2, f3, f4, f5] =
        davies_meyer::<AES_128, B, 3, 5>([Short(v2), Short(m), Short(v1 ^ v2)], [0, 1, 2, 1, 0], blocks);
    [f1 ^ f2 ^ f3, f3 ^ f4 ^ f5]
}

#[inline(always)]
pub(super) fn peyrin2<B: Block>([v1, v2]: [B; 2], [m1, m2]: [B; 2]) -> [B; 2] {
    let blocks = [plus(v1, 1), plus(v1, 2), plus(v1, 3), plus(v1, 4), plus(v2, 5)];
    let keys = [Long(v2, m1), Long(v2, m2), Long(m1, m2)];
    let [f1, f2, f3, f4, f5] = davies_meyer::<AES_256, B, 3, 5>(keys, [0, 1, 2, 0, 2], blocks);
    [f1 ^ f2 ^ f3, f3 ^ f4 ^ f5]
}

#[inline(always)]
pub(super) fn qpb<B: Block>([v1, v2]: [B; 2], [m]: [B; 1]) -> [B; 2] {
    let [z1] = davies_meyer::<AES_256, B, 1, 1>([Long(v1, m)], [0], [v2]);
    [z1, product(z1, product(v2, z1) ^ v1) ^ m]
}

#[inline(always)]
pub(super) fn lp231<B: Block>([v1, v2]: [B; 2], [m1, m2]: [B; 2], p: &Permutations) -> [B; 2] {
    let (v, m) = (Wide(v1, v2), Wide(m1, m2));
    let [y1, y2] = p.wide(1, [v, m]);
    let [y3] = p.wide(3, [v ^ m.doubled() ^ y1 ^ y2]);
    let Wide(z1, z2) = v ^ m ^ (y1 ^ y2.doubled() ^ y3).doubled();
    [z1, z2]
}

#[inline(always)]
pub(super) fn shrimpton_stam<B: Block>([v1, v2]: [B; 2], [m1, m2]: [B; 2], p: &Permutations) -> [B; 2] {
    let (v, m) = (Wide(v1, v2), Wide(m1, m2));
    let [y1, y2] = p.wide(1, [v, m]);
    let [y3] = p.wide(3, [v ^ m ^ y1 ^ y2]);
    let Wide(z1, z2) = v ^ y1 ^ y3;
    [z1, z2]
}

#[inline(always)]
pub(super) fn lp362<B: Block>([v1, v2]: [B; 2], [m]: [B; 1], p: &Permutations) -> [B; 2] {
    let (u1, u2, u3) = (v1 ^ p.narrow(1, v1), v2 ^ p.narrow(2, v2), m ^ p.narrow(3, m));
    let (y4, y5) = (p.narrow(4, u1), p.narrow(5, u2));
    let y6 = p.narrow(6, u3 ^ y4);
    [u1 ^ u2 ^ u3 ^ y4 ^ y6, u1 ^ doubled(u2 ^ doubled(u3)) ^ y5]
}

#[inline(always)]
pub(super) fn lane<B: Block>([v1, v2]: [B; 2], [m1, m2, m3, m4]: [B; 4], p: &Permutations) -> [B; 2] {
    let w1 = Wide(v1 ^ m1 ^ m2 ^ m3 ^ m4, v2 ^ m1 ^ m3);
    let w2 = Wide(v1 ^ v2 ^ m1 ^ m3 ^ m4, v1 ^ m2 ^ m3);
    let w3 = Wide(v1 ^ v2 ^ m1 ^ m2 ^ m3, v1 ^ m1 ^ m4);
    let [y1, y2, y3, y4] = p.wide(1, [w1, w2, w3, Wide(v1, v2)]);
    let [y5, y6] = p.wide(5, [Wide(m1, m2), Wide(m3, m4)]);
    let [left, right] = p.wide(7, [y1 ^ y2 ^ y3, y4 ^ y5 ^ y6]);
    [left.0 ^ right.0, left.1 ^ right.1]
}

#[inline(always)]
pub(super) fn luffa<B: Block>(
    [a1, a2, b1, b2, c1, c2]: [B; 6],
    [m1, m2]: [B; 2],
    p: &Permutations,
) -> [B; 6] {
    let (a, b, c, m) = (Wide(a1, a2), Wide(b1, b2), Wide(c1, c2), Wide(m1, m2));
    let t = luffa_step(a ^ b ^ c);
    let [a, b, c] = p.wide(1, [a ^ t ^ m, b ^ t ^ luffa_step(m), c ^ t ^ luffa_step(luffa_step(m))]);
    [a.0, a.1, b.0, b.1, c.0, c.1]
}

/// L: the words move up one place, and the last is added to words 0, 1, 3 and 4.
#[inline(always)]
fn luffa_step<B: Block>(Wide(low, high): Wide<B>) -> Wide<B> {
    let last = high.shuffle([12, 13, 14, 15, 12, 13, 14, 15, ZERO, ZERO, ZERO, ZERO, 12, 13, 14, 15]);
    let up = const { moved_up(4) };
    Wide(low.shuffle(up) ^ last, high.shuffle(up) ^ (low ^ high).shuffle(const { moved_up(-12) }))
}
