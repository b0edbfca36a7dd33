//! Values of 16 and 32 bytes, and the binary fields that they stand for. Bit 0 of byte 0 is the constant term.

use std::ops::BitXor;

use crate::kernel::{Block, ZERO};

/// x^128 = x^7 + x^2 + x + 1, and x^256 = x^10 + x^5 + x^2 + 1.
const X_128: u128 = 0x87;
const X_256: u128 = 0x425;

/// 32 bytes, the first half first.
#[derive(Clone, Copy)]
pub(super) struct Wide<B>(pub B, pub B);

impl<B: Block> BitXor for Wide<B> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0, self.1 ^ other.1)
    }
}

/// The shuffle that moves all bytes up by `count` places, or down if that is negative.
pub(super) const fn moved_up(count: i8) -> [u8; 16] {
    let (mut from, mut place) = ([ZERO; 16], 0);
    while place < 16 {
        if place - count >= 0 && place - count < 16 {
            from[place as usize] = (place - count) as u8;
        }
        place += 1;
    }
    from
}

/// `value` shifted left by one bit, plus `feed` if the top bit of `below` is set.
#[inline(always)]
fn shifted<B: Block>(value: B, below: B, feed: u128) -> B {
    let (bytes, lost) = value.shift_bytes();
    let carries = lost.shuffle(const { moved_up(1) }) & value.with([1; 16]);
    bytes ^ carries ^ below.shift_bytes().1.shuffle([15; 16]) & value.with(feed.to_le_bytes())
}

/// `value`·x in GF(2^128).
#[inline(always)]
pub(super) fn doubled<B: Block>(value: B) -> B {
    shifted(value, value, X_128)
}

impl<B: Block> Wide<B> {
    /// `self`·x in GF(2^256).
    #[inline(always)]
    pub fn doubled(self) -> Self {
        Self(shifted(self.0, self.1, X_256), shifted(self.1, self.0, 1))
    }
}

/// `a`·`b` in GF(2^128).
#[inline(always)]
pub(super) fn product<B: Block>(a: B, b: B) -> B {
    let swapped = b.shuffle([8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7]);
    let (low, middle, high) =
        (a.low_product(b), a.low_product(swapped) ^ a.high_product(swapped), a.high_product(b));
    // Each part is 64 bits above the one before. Fold the top one into the next, twice.
    let (fold, up) = (a.with((X_128 << 64).to_le_bytes()), const { moved_up(8) });
    let middle = middle ^ high.shuffle(up) ^ high.high_product(fold);
    low ^ middle.shuffle(up) ^ middle.high_product(fold)
}
