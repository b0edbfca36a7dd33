//! The one inverse FFT of a chunk, and the reduction into K. Together they are a linear map from 64
//! values to 32 coefficients, so they are done as a fixed matrix over F2.

use std::hint::black_box;
use std::sync::LazyLock;

use super::tower::{POINTS, columns};

/// For each point and each bit of its value: what that bit adds to the result.
static MATRIX: LazyLock<Vec<[[u64; 4]; 8]>> = LazyLock::new(|| {
    let row = |polynomial: &[u8; 64], bit: usize| {
        let scaled = scale(polynomial, 1 << bit);
        std::array::from_fn(|word| u64::from_le_bytes(scaled.as_chunks().0[word]))
    };
    (0..64)
        .map(|p| reduce(lagrange(p)))
        .map(|polynomial| std::array::from_fn(|bit| row(&polynomial, bit)))
        .collect()
});

/// The element of K that the polynomial with these values stands for.
#[inline(always)]
pub(super) fn interpolate(values: &[u8; 64]) -> [u8; 32] {
    // The compiler must not learn that a mask is one of two values, or it may branch on which.
    let one = black_box(1);
    let mut sum = [0; 4];
    for (&value, rows) in values.iter().zip(MATRIX.iter()) {
        for (bit, row) in rows.iter().enumerate() {
            let mask = (u64::from(value) >> bit & one).wrapping_neg();
            for (sum, word) in sum.iter_mut().zip(row) {
                *sum ^= word & mask;
            }
        }
    }
    std::array::from_fn(|at| sum[at / 8].to_le_bytes()[at % 8])
}

/// The polynomial that is 1 at point `p` and 0 at the others: the product of `ψ^j(z + point) + 1`.
/// For any other point, the factor of the highest bit in which it differs is zero.
fn lagrange(p: usize) -> [u8; 64] {
    let mut polynomial = [0; 64];
    polynomial[0] = 1;
    for j in 0..6 {
        let mut product = scale(&polynomial, POINTS[p >> j] ^ 1);
        // ψ^j is the sum of z^(2^i) over those i for which "j choose i" is odd.
        for i in (0..=j).filter(|i| i & j == *i) {
            product[1 << i..].iter_mut().zip(polynomial).for_each(|(sum, term)| *sum ^= term);
        }
        polynomial = product;
    }
    polynomial
}

/// `z^32 = z^17 + z² + c`. The result is in the first 32 places.
fn reduce(mut polynomial: [u8; 64]) -> [u8; 64] {
    for at in (0..32).rev() {
        let top = polynomial[at + 32];
        polynomial[at + 17] ^= top;
        polynomial[at + 2] ^= top;
        polynomial[at] ^= apply(const { columns(0x10) }, top);
    }
    polynomial
}

fn scale(polynomial: &[u8; 64], factor: u8) -> [u8; 64] {
    let matrix = columns(factor);
    polynomial.map(|coefficient| apply(matrix, coefficient))
}

fn apply(matrix: [u8; 8], element: u8) -> u8 {
    (0..8).fold(0, |sum, bit| sum ^ (matrix[bit] * (element >> bit & 1)))
}
