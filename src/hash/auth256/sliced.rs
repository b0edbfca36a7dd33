//! F256 bitsliced, in portable Rust: each bit of an element lies in a plane of its own, so AND and
//! XOR work on 256 elements at once. The compiler makes vector code of it.

use zeroize::DefaultIsZeroes;

use super::fft::{Arithmetic, Planes};
use super::tower::{POINTS, columns};

/// One level of the tower.
trait Level: Copy {
    fn add(self, other: Self) -> Self;
    fn multiply(self, other: Self) -> Self;
    /// The product with this level's top bit, which is the `n` of the next level.
    fn times_top(self) -> Self;
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Plane([u64; 4]);

impl Level for Plane {
    #[inline(always)]
    fn add(self, Self([e, f, g, h]): Self) -> Self {
        let [a, b, c, d] = self.0;
        Self([a ^ e, b ^ f, c ^ g, d ^ h])
    }

    #[inline(always)]
    fn multiply(self, Self([e, f, g, h]): Self) -> Self {
        let [a, b, c, d] = self.0;
        Self([a & e, b & f, c & g, d & h])
    }

    #[inline(always)]
    fn times_top(self) -> Self {
        self
    }
}

/// `self[0] + self[1]·x`, where `x² = x + n`.
impl<T: Level> Level for [T; 2] {
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        [self[0].add(other[0]), self[1].add(other[1])]
    }

    /// Karatsuba's three products.
    #[inline(always)]
    fn multiply(self, other: Self) -> Self {
        let (low, high) = (self[0].multiply(other[0]), self[1].multiply(other[1]));
        [low.add(high.times_top()), low.add(self[0].add(self[1]).multiply(other[0].add(other[1])))]
    }

    /// The top bit is `n·x`.
    #[inline(always)]
    fn times_top(self) -> Self {
        [self[1].times_top().times_top(), self[0].add(self[1]).times_top()]
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Elements([[[Plane; 2]; 2]; 2]);

impl DefaultIsZeroes for Elements {}

impl Elements {
    #[inline(always)]
    fn plane(&mut self, bit: usize) -> &mut Plane {
        &mut self.0[bit / 4][bit / 2 % 2][bit % 2]
    }
}

#[derive(Clone, Copy)]
pub(super) struct Sliced;

impl Arithmetic<1> for Sliced {
    type Elements = Elements;

    #[inline(always)]
    fn load(self, message: &Planes, key: &Planes) -> [Elements; 1] {
        let mut elements = Elements::default();
        for (at, (&message, &key)) in message.as_chunks().0.iter().zip(key.as_chunks().0).enumerate() {
            elements.plane(at / 4).0[at % 4] = u64::from_le_bytes(message) ^ u64::from_le_bytes(key);
        }
        [elements]
    }

    #[inline(always)]
    fn butterflies(self, point: usize, low: &mut [Elements], high: &mut [Elements]) {
        macro_rules! by_point {
            ($($point:literal)*) => {
                match point {
                    $($point => butterflies::<$point>(low, high),)*
                    _ => unreachable!("the point is even, and below 64"),
                }
            };
        }
        by_point!(0 2 4 6 8 10 12 14 16 18 20 22 24 26 28 30 32 34 36 38 40 42 44 46 48 50 52 54 56 58 60 62);
    }

    #[inline(always)]
    fn add_product(self, sum: &mut Elements, a: &Elements, b: &Elements) {
        sum.0 = sum.0.add(a.0.multiply(b.0));
    }

    #[inline(always)]
    fn total(self, elements: &Elements) -> u8 {
        let parity = |&Plane([a, b, c, d])| (a ^ b ^ c ^ d).count_ones() as u8 & 1;
        elements.0.as_flattened().as_flattened().iter().rfold(0, |byte, plane| byte << 1 | parity(plane))
    }
}

/// With the point known to the compiler, its matrix becomes a fixed list of XORs.
#[inline(always)]
fn butterflies<const POINT: usize>(low: &mut [Elements], high: &mut [Elements]) {
    let matrix = const { columns(POINTS[POINT]) };
    for (low, high) in low.iter_mut().zip(high) {
        for (from, column) in matrix.into_iter().enumerate() {
            for to in 0..8 {
                if column >> to & 1 == 1 {
                    *low.plane(to) = low.plane(to).add(*high.plane(from));
                }
            }
        }
        high.0 = high.0.add(low.0);
    }
}
