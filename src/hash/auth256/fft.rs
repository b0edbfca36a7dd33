//! The sum of products of a chunk, by additive FFT, for many inputs side by side.
//!
//! An input is a polynomial of degree below 32, given in just the basis that the FFT starts from.
//! A product has degree below 64, so its values at 64 points determine it. Values add up as the
//! products do, and so only their sum is ever taken back to coefficients.

use zeroize::{DefaultIsZeroes, Zeroize};

/// Two segments of 256 inputs. Each input has 32 coefficients, and each of these is 8 planes of 256 bits.
pub(super) type Block = [[Planes; 32]; 2];
pub(super) type Planes = [u8; 256];

/// Arithmetic on `256 / N` elements of F256 at once.
pub(super) trait Arithmetic<const N: usize>: Copy {
    type Elements: DefaultIsZeroes;

    /// The 256 elements of `message ⊕ key`.
    fn load(self, message: &Planes, key: &Planes) -> [Self::Elements; N];

    /// For each pair: `low += point·high`, and then `high += low`. The index of the point is even.
    fn butterflies(self, point: usize, low: &mut [Self::Elements], high: &mut [Self::Elements]);

    fn add_product(self, sum: &mut Self::Elements, a: &Self::Elements, b: &Self::Elements);

    /// The sum of the elements.
    fn total(self, elements: &Self::Elements) -> u8;
}

/// The value at each point of the sum, over `(message, key)` blocks, of their 256 products.
#[inline(always)]
pub(super) fn values<'a, const N: usize, A: Arithmetic<N>>(
    arithmetic: A,
    blocks: impl Iterator<Item = (&'a Block, &'a Block)>,
) -> [u8; 64] {
    let zero = [[A::Elements::default(); 32]; 2];
    let (mut sums, mut inputs, mut copy) = (zero, [zero; N], zero);
    for (message, key) in blocks {
        for side in 0..2 {
            for i in 0..32 {
                for (input, elements) in
                    inputs.iter_mut().zip(arithmetic.load(&message[side][i], &key[side][i]))
                {
                    input[side][i] = elements;
                }
            }
        }
        for input in &mut inputs {
            copy = *input;
            add_products(arithmetic, 0, &mut copy, &mut sums[0]);
            add_products(arithmetic, 32, input, &mut sums[1]);
        }
    }
    let mut values = [0; 64];
    for (value, sum) in values.iter_mut().zip(sums.as_flattened()) {
        *value = arithmetic.total(sum);
    }
    inputs.iter_mut().chain([&mut sums, &mut copy]).for_each(Zeroize::zeroize);
    values
}

/// Evaluates both sides at the 32 points from `first`, in place, and adds their products to `sums`.
#[inline(always)]
fn add_products<const N: usize, A: Arithmetic<N>>(
    arithmetic: A,
    first: usize,
    sides: &mut [[A::Elements; 32]; 2],
    sums: &mut [A::Elements; 32],
) {
    for side in &mut *sides {
        layer::<4, N, A>(arithmetic, first, side);
        layer::<3, N, A>(arithmetic, first, side);
        layer::<2, N, A>(arithmetic, first, side);
        layer::<1, N, A>(arithmetic, first, side);
        layer::<0, N, A>(arithmetic, first, side);
    }
    for (i, sum) in sums.iter_mut().enumerate() {
        arithmetic.add_product(sum, &sides[0][i], &sides[1][i]);
    }
}

/// Each run holds `low + ψ^J·high`. On the first half of its points `ψ^J` is one constant, and on
/// the second half it is that plus 1. So it splits into two polynomials of half the degree.
#[inline(always)]
fn layer<const J: usize, const N: usize, A: Arithmetic<N>>(
    arithmetic: A,
    first: usize,
    side: &mut [A::Elements; 32],
) {
    for run in 0..16 >> J {
        let (low, high) = side[run << (J + 1)..][..2 << J].split_at_mut(1 << J);
        arithmetic.butterflies((first >> J) + 2 * run, low, high);
    }
}
