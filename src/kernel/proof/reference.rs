//! The formulas of the kernels, in big integers. The powers need not be those of one key.

use num_bigint::BigUint;

/// The prime whose blocks have this many bytes.
pub fn prime(block: usize) -> BigUint {
    let one = BigUint::from(1u8);
    if block == 16 { (one << 130) - 5u8 } else { (one << 127) - 1u8 }
}

pub struct Reference {
    pub block: usize,
    pub p: BigUint,
    powers: Vec<BigUint>,
}

impl Reference {
    pub fn new(block: usize, powers: Vec<BigUint>) -> Self {
        Self { block, p: prime(block), powers }
    }

    /// BRW, where `powers[j]` stands for `x^(2^j)`.
    pub fn brw(&self, blocks: &[BigUint]) -> BigUint {
        match blocks {
            [] => BigUint::ZERO,
            [a] => a.clone(),
            [a, b] => a * &self.powers[0] + b,
            [a, b, c] => (&self.powers[0] + a) * (&self.powers[1] + b) + c,
            _ => {
                let level = blocks.len().ilog2() as usize;
                let (left, rest) = blocks.split_at((1 << level) - 1);
                (self.brw(left) * (&self.powers[level] + &rest[0]) + self.brw(&rest[1..])) % &self.p
            }
        }
    }

    /// `sum·powers[power] + BRW(group)`.
    pub fn add_group(&self, sum: BigUint, power: usize, group: &[BigUint]) -> BigUint {
        (sum * &self.powers[power] + self.brw(group)) % &self.p
    }

    /// Horner's rule from `sum` over `blocks`, each with a byte 01 appended. `powers[j]` stands for
    /// `y^(j + 1)`.
    pub fn add_padded(&self, sum: BigUint, blocks: &[BigUint]) -> BigUint {
        let pad = BigUint::from(1u8) << (8 * self.block);
        let mut terms = blocks.iter().rev().map(|block| block + &pad).chain([sum]);
        let last = terms.next().unwrap_or_default();
        terms.enumerate().fold(last, |total, (j, term)| total + term * &self.powers[j]) % &self.p
    }
}
