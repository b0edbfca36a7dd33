//! Auth256 by schoolbook multiplication, without any FFT.

use std::sync::LazyLock;

/// An element of K, the constant coefficient first.
type Element = [u8; 32];

/// `(u0 + u1·t)(v0 + v1·t)`, where `t² = t + constant`, over a field of `bits` bits.
fn extend(u: u8, v: u8, bits: u8, constant: u8, times: impl Fn(u8, u8) -> u8) -> u8 {
    let (u0, u1, v0, v1) = (u % (1 << bits), u >> bits, v % (1 << bits), v >> bits);
    (times(u0, v0) ^ times(times(u1, v1), constant)) | (times(u0, v1) ^ times(u1, v0) ^ times(u1, v1)) << bits
}

static F256: LazyLock<Vec<[u8; 256]>> = LazyLock::new(|| {
    let f4 = |u, v| extend(u, v, 1, 1, |u, v| u & v);
    let f16 = |u, v| extend(u, v, 2, 0x02, f4);
    (0..=255).map(|u| std::array::from_fn(|v| extend(u, v as u8, 4, 0x08, f16))).collect()
});

/// `sum += factor·terms`
fn add_scaled(sum: &mut [u8], factor: u8, terms: &Element) {
    let products = &F256[usize::from(factor)];
    for (sum, &term) in sum.iter_mut().zip(terms) {
        *sum ^= products[usize::from(term)];
    }
}

fn plus(u: &Element, v: &Element) -> Element {
    std::array::from_fn(|i| u[i] ^ v[i])
}

fn times(u: &Element, v: &Element) -> Element {
    let mut product = [0; 63];
    (0..32).for_each(|i| add_scaled(&mut product[i..], u[i], v));
    for i in (32..63).rev() {
        product[i - 32 + 17] ^= product[i];
        product[i - 32 + 2] ^= product[i];
        product[i - 32] ^= F256[0x10][usize::from(product[i])];
    }
    product[..32].try_into().unwrap()
}

static BASIS: LazyLock<Vec<Element>> = LazyLock::new(|| {
    let z_to = |power| std::array::from_fn(|i| u8::from(i == power));
    let psi: Vec<_> =
        std::iter::successors(Some(z_to(1)), |psi| Some(plus(&times(psi, psi), psi))).take(5).collect();
    (0..32).map(|i| (0..5).filter(|j| i >> j & 1 == 1).fold(z_to(0), |y, j| times(&y, &psi[j]))).collect()
});

fn input(segment: &[u8], b: usize, i: usize) -> Element {
    let bit = |j: usize| segment[(j * b + i) / 8] >> ((j * b + i) % 8) & 1;
    let mut element = [0; 32];
    for (index, y) in BASIS.iter().enumerate() {
        add_scaled(&mut element, (0..8).map(|j| bit(8 * index + j) << j).sum(), y);
    }
    element
}

pub fn digest(b: usize, key: &[u8], message: &[u8]) -> Vec<u8> {
    let mut padded = [message, &[1]].concat();
    padded.resize(padded.len().next_multiple_of(64 * b), 0);
    let value = |chunk: &[u8]| {
        let chunk: Vec<_> = chunk.iter().zip(key).map(|(byte, key)| byte ^ key).collect();
        let products = chunk.chunks(64 * b).flat_map(|pair| {
            let (one, other) = pair.split_at(32 * b);
            (0..b).map(move |i| times(&input(one, b, i), &input(other, b, i)))
        });
        products.fold([0; 32], |sum, product| plus(&sum, &product))
    };
    let values: Vec<_> = padded.chunks(65536).flat_map(value).collect();
    if values.len() == 32 { values } else { blake3::hash(&values).as_bytes().to_vec() }
}
