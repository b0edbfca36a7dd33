//! Arithmetic mod p, in which polynomials are evaluated. It shares nothing with `hash/`.

use num_bigint::{BigInt, BigUint};

use super::reference::prime;

const MASK: i128 = (1 << 44) - 1;

/// Three signed limbs of weight 2^(44k), each below 2^45 in size.
#[derive(Clone, Copy, Default)]
pub struct Residue([i64; 3]);

impl Residue {
    pub fn new(value: u128) -> Self {
        Self([0, 44, 88].map(|from| ((value >> from) as i128 & MASK) as i64))
    }

    /// The value of the variable with this name, at the point where polynomials are compared.
    pub fn variable(name: u64) -> Self {
        let seed = scramble(name);
        Self([1, 2, 3].map(|limb| (scramble(seed.wrapping_add(limb)) >> 20) as i64))
    }
}

/// A permutation of 64 bits whose values look random: the output function of SplitMix64.
pub fn scramble(value: u64) -> u64 {
    let value = value.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

/// The field of the prime whose blocks have this many bytes.
#[derive(Clone, Copy)]
pub struct Field {
    pub block: usize,
}

impl Field {
    /// 2^132 mod p.
    fn fold(self) -> i128 {
        if self.block == 16 { 20 } else { 32 }
    }

    fn carry(self, [low, middle, high]: [i128; 3]) -> Residue {
        let high = high + (middle >> 44);
        let low = low + (high >> 44) * self.fold();
        let middle = (middle & MASK) + (low >> 44);
        Residue([low & MASK, middle & MASK, (high & MASK) + (middle >> 44)].map(|limb| limb as i64))
    }

    /// `a + factor·b`, where `factor` is at most 2^64 in size.
    pub fn add_multiple(self, a: Residue, factor: i128, b: Residue) -> Residue {
        self.carry([0, 1, 2].map(|k| i128::from(a.0[k]) + factor * i128::from(b.0[k])))
    }

    pub fn multiply(self, a: Residue, b: Residue) -> Residue {
        let term = |i: usize, j: usize| i128::from(a.0[i]) * i128::from(b.0[j]);
        self.carry([
            term(0, 0) + (term(1, 2) + term(2, 1)) * self.fold(),
            term(0, 1) + term(1, 0) + term(2, 2) * self.fold(),
            term(0, 2) + term(1, 1) + term(2, 0),
        ])
    }

    /// A number that is congruent to `residue`.
    pub fn integer(self, residue: Residue) -> BigUint {
        let value = residue.0.iter().rfold(BigInt::ZERO, |value, &limb| (value << 44) + limb);
        let positive = value + (BigInt::from(prime(self.block)) << 8u32);
        positive.to_biguint().expect("the limbs are below 2^45 in size")
    }
}
