//! The sum of products of a chunk, by additive FFT, for many inputs side by side.
//!
//! An input is a polynomial of degree below 32, given in just the basis that the FFT starts from.
//! A product has degree below 64, so its values at 64 points determine it. Values add up as the
//! products do, and so only their sum is ever taken back to coefficients.

/// Two segments of 256 inputs. Each input has 32 coefficients, and each of these is 8 planes of 256 bits.
pub(super) type Block = [[Planes; 32]; 2];
pub(super) type Planes = [u8; 256];

/// Arithmetic on `256 / N` elements of F256 at once.
pub(super) trait Arithmetic<const N: usize>: Copy {
    type Elements: Copy + Default;

    /// The 256 elements of `message ⊕ key`.
    fn load(self, message: &Planes, key: &Planes, out: [&mut Self::Elements; N]);

    /// For each pair: `low += POINTS[POINT]·high`, and then `high += low`.
    fn butterflies<const POINT: usize>(self, low: &mut [Self::Elements], high: &mut [Self::Elements]);

    fn add_product(self, sum: &mut Self::Elements, a: &Self::Elements, b: &Self::Elements);

    /// The sum of the elements.
    fn total(self, elements: &Self::Elements) -> u8;
}

/// Evaluates a polynomial `low + ψ^j·high` in place, at the `2^(j+1)` points from `point·2^j`.
///
/// On the first half of these, `ψ^j` is the constant `POINTS[point]`, and on the second half it is
/// that plus 1. So one row of butterflies leaves two polynomials of half the degree. It is a macro,
/// so that each constant is known to the compiler.
macro_rules! evaluate {
    ($arithmetic:expr, $all:expr, $point:expr,) => {};
    ($arithmetic:expr, $all:expr, $point:expr, $j:literal $($lower:literal)*) => {{
        const POINT: usize = $point;
        const HALF: usize = 1 << $j;
        let (low, high) = $all[POINT * HALF % 32..][..2 * HALF].split_at_mut(HALF);
        $arithmetic.butterflies::<POINT>(low, high);
    }
    evaluate!($arithmetic, $all, 2 * $point, $($lower)*);
    evaluate!($arithmetic, $all, 2 * $point + 2, $($lower)*);
    };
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
                arithmetic.load(
                    &message[side][i],
                    &key[side][i],
                    inputs.each_mut().map(|input| &mut input[side][i]),
                );
            }
        }
        for input in &mut inputs {
            // Points 0 to 31 work on a copy, and points 32 to 63 in place.
            for side in 0..2 {
                copy[side] = input[side];
                evaluate!(arithmetic, copy[side], 0, 4 3 2 1 0);
                evaluate!(arithmetic, input[side], 2, 4 3 2 1 0);
            }
            for (sums, [left, right]) in sums.iter_mut().zip([&copy, input]) {
                for i in 0..32 {
                    arithmetic.add_product(&mut sums[i], &left[i], &right[i]);
                }
            }
        }
    }
    let mut values = [0; 64];
    for (value, sum) in values.iter_mut().zip(sums.as_flattened()) {
        *value = arithmetic.total(sum);
    }
    for buffer in inputs.iter_mut().chain([&mut sums, &mut copy]) {
        super::wipe(buffer.as_flattened_mut());
    }
    values
}
