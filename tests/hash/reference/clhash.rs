//! CLHASH, a bit at a time.

use num_bigint::BigUint;

fn star(a: u64, b: u64) -> u128 {
    (0..64).filter(|bit| b >> bit & 1 == 1).fold(0, |sum, bit| sum ^ u128::from(a) << bit)
}

fn big_star(a: &BigUint, b: &BigUint) -> BigUint {
    (0..b.bits()).filter(|&bit| b.bit(bit)).fold(BigUint::ZERO, |sum, bit| sum ^ a << bit)
}

fn modulo(mut a: BigUint, degree: u64, low: u8) -> u128 {
    let modulus = BigUint::from(1u8) << degree | BigUint::from(low);
    while a.bits() > degree {
        a ^= &modulus << (a.bits() - 1 - degree);
    }
    a.try_into().unwrap()
}

fn words(bytes: &[u8]) -> Vec<u64> {
    bytes.chunks(8).map(|word| u64::from_le_bytes(word.try_into().unwrap())).collect()
}

pub fn digest(key: &[u8], message: &[u8]) -> Vec<u8> {
    let k = words(key);
    let clnh = |block: &[u8]| {
        let mut block = block.to_vec();
        block.resize(block.len().next_multiple_of(16), 0);
        let w = words(&block);
        (0..w.len() / 2).fold(0, |sum, i| sum ^ star(w[2 * i] ^ k[2 * i], w[2 * i + 1] ^ k[2 * i + 1]))
    };
    let a = if message.len() <= 1024 {
        clnh(message)
    } else {
        let y = BigUint::from((u128::from(k[128]) + (u128::from(k[129]) << 64)) % (1 << 126));
        let a =
            message.chunks(1024).fold(0, |a, block| modulo(big_star(&a.into(), &y), 128, 6) ^ clnh(block));
        star(a as u64 ^ k[130], (a >> 64) as u64 ^ k[131])
    };
    modulo((a ^ star(k[132], message.len() as u64)).into(), 64, 27).to_le_bytes()[..8].to_vec()
}
