//! A [`Block`] for any processor. The aes crate's rounds use no tables.

use std::ops::{BitAnd, BitXor};

use crate::hash::clhash::portable_sum;
use crate::kernel::Block;

/// The lowest bit of each byte.
const LOW_BITS: u128 = u128::MAX / 0xff;

#[derive(Clone, Copy, Default)]
pub(super) struct Portable(u128);

impl BitXor for Portable {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl BitAnd for Portable {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Block for Portable {
    fn with(self, bytes: [u8; 16]) -> Self {
        Self(u128::from_le_bytes(bytes))
    }

    fn bytes(self) -> [u8; 16] {
        self.0.to_le_bytes()
    }

    fn round(self, key: Self) -> Self {
        let mut block = self.bytes().into();
        aes::hazmat::cipher_round(&mut block, &key.bytes().into());
        self.with(block.into())
    }

    /// The crate has no such round, so MixColumns is undone.
    fn last_round(self, key: Self) -> Self {
        let mut block = self.round(Self(0)).bytes().into();
        aes::hazmat::inv_mix_columns(&mut block);
        self.with(block.into()) ^ key
    }

    fn shuffle(self, from: [u8; 16]) -> Self {
        let bytes = self.bytes();
        self.with(from.map(|index| bytes.get(usize::from(index)).copied().unwrap_or(0)))
    }

    fn blend(self, other: Self, mask: [u8; 16]) -> Self {
        self ^ (self ^ other) & self.with(mask)
    }

    fn shift_bytes(self) -> (Self, Self) {
        (Self(self.0 << 1 & !LOW_BITS), Self((self.0 >> 7 & LOW_BITS).wrapping_mul(0xff)))
    }

    fn low_product(self, other: Self) -> Self {
        Self(portable_sum(std::iter::once((self.0 as u64, other.0 as u64))))
    }

    fn high_product(self, other: Self) -> Self {
        Self(self.0 >> 64).low_product(Self(other.0 >> 64))
    }
}
