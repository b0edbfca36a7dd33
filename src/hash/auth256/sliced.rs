//! F256 bitsliced: each bit of an element lies in a plane of its own, so that AND and XOR work on
//! 256 elements at once.

use super::fft::{Arithmetic, Planes};
use super::tower::MATRICES;
use crate::kernel::Avx2;

type Plane = [u8; 32];

/// The arithmetic of one level of the tower.
pub(super) trait Level<T>: Copy {
    fn add(self, a: T, b: T) -> T;
    fn multiply(self, a: T, b: T) -> T;
    /// The product with this level's top bit, which is the `n` of the next level.
    #[inline(always)]
    fn times_top(self, a: T) -> T {
        a
    }
}

/// F2, at the bottom of the tower.
pub(super) trait Bits: Level<Plane> {
    /// Calls `work` in a function of its own. A whole FFT in one takes minutes to compile.
    fn apart(self, work: impl FnOnce());
}

/// F2, in portable Rust.
#[derive(Clone, Copy)]
pub(super) struct Words;

impl Words {
    #[inline(always)]
    fn gate(a: Plane, b: Plane, gate: impl Fn(u128, u128) -> u128) -> Plane {
        let half = |plane: Plane, at: usize| u128::from_ne_bytes(plane.as_chunks().0[at]);
        let halves = [gate(half(a, 0), half(b, 0)).to_ne_bytes(), gate(half(a, 1), half(b, 1)).to_ne_bytes()];
        halves.as_flattened().as_chunks().0[0]
    }
}

/// These are inlined too, but only after they are simplified. Forcing it makes the build much slower.
impl Level<Plane> for Words {
    #[inline]
    fn add(self, a: Plane, b: Plane) -> Plane {
        Self::gate(a, b, |a, b| a ^ b)
    }

    #[inline]
    fn multiply(self, a: Plane, b: Plane) -> Plane {
        Self::gate(a, b, |a, b| a & b)
    }
}

impl Bits for Words {
    #[inline(never)]
    fn apart(self, work: impl FnOnce()) {
        work();
    }
}

impl Bits for Avx2 {
    #[inline(always)]
    fn apart(self, work: impl FnOnce()) {
        self.run(work);
    }
}

/// F2, in vector registers.
impl Level<Plane> for Avx2 {
    #[inline(always)]
    fn add(self, a: Plane, b: Plane) -> Plane {
        self.xor(a, b)
    }

    #[inline(always)]
    fn multiply(self, a: Plane, b: Plane) -> Plane {
        self.and(a, b)
    }
}

/// `a[0] + a[1]·x` over the level below, where `x² = x + n`.
#[derive(Clone, Copy)]
struct Above<L>(L);

impl<T: Copy, L: Level<T>> Level<[T; 2]> for Above<L> {
    #[inline(always)]
    fn add(self, a: [T; 2], b: [T; 2]) -> [T; 2] {
        [self.0.add(a[0], b[0]), self.0.add(a[1], b[1])]
    }

    /// Karatsuba's three products.
    #[inline(always)]
    fn multiply(self, a: [T; 2], b: [T; 2]) -> [T; 2] {
        let Self(below) = self;
        let (low, high) = (below.multiply(a[0], b[0]), below.multiply(a[1], b[1]));
        let middle = below.multiply(below.add(a[0], a[1]), below.add(b[0], b[1]));
        [below.add(low, below.times_top(high)), below.add(low, middle)]
    }

    /// The top bit is `n·x`.
    #[inline(always)]
    fn times_top(self, a: [T; 2]) -> [T; 2] {
        let Self(below) = self;
        [below.times_top(below.times_top(a[1])), below.times_top(below.add(a[0], a[1]))]
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Elements([[[Plane; 2]; 2]; 2]);

impl Elements {
    #[inline(always)]
    fn plane(&mut self, bit: usize) -> &mut Plane {
        &mut self.0[bit / 4][bit / 2 % 2][bit % 2]
    }
}

/// F256 over some F2.
#[derive(Clone, Copy)]
pub(super) struct Sliced<L>(pub L);

impl<L: Bits> Sliced<L> {
    /// The matrix of the point is a constant, so the product becomes a fixed list of XORs.
    #[inline(always)]
    fn butterfly<const POINT: usize>(self, low: &mut Elements, high: &mut Elements) {
        let mut old = *high;
        macro_rules! each {
            ($($to:literal)*) => { $(each!($to: 0 1 2 3 4 5 6 7);)* };
            ($to:literal: $($from:literal)*) => {
                let mut sum = *low.plane($to);
                $(if const { MATRICES[POINT][$from] & 1 << $to != 0 } {
                    sum = self.0.add(sum, *old.plane($from));
                })*
                (*low.plane($to), *high.plane($to)) = (sum, self.0.add(sum, *old.plane($to)));
            };
        }
        each!(0 1 2 3 4 5 6 7);
    }
}

impl<L: Bits> Arithmetic<1> for Sliced<L> {
    type Elements = Elements;

    #[inline(always)]
    fn load(self, message: &Planes, key: &Planes, [elements]: [&mut Elements; 1]) {
        for bit in 0..8 {
            *elements.plane(bit) = self.0.add(message.as_chunks().0[bit], key.as_chunks().0[bit]);
        }
    }

    #[inline(always)]
    fn butterflies<const POINT: usize>(self, low: &mut [Elements], high: &mut [Elements]) {
        self.0.apart(
            #[inline(always)]
            || {
                for (low, high) in low.iter_mut().zip(high) {
                    self.butterfly::<POINT>(low, high);
                }
            },
        );
    }

    #[inline(always)]
    fn add_product(self, sum: &mut Elements, a: &Elements, b: &Elements) {
        let f256 = Above(Above(Above(self.0)));
        sum.0 = f256.add(sum.0, f256.multiply(a.0, b.0));
    }

    #[inline(always)]
    fn total(self, elements: &Elements) -> u8 {
        let parity = |plane: &Plane| {
            plane.as_chunks().0.iter().fold(0, |sum, &word| sum ^ u64::from_ne_bytes(word)).count_ones() as u8
                & 1
        };
        elements.0.as_flattened().as_flattened().iter().rfold(0, |byte, plane| byte << 1 | parity(plane))
    }
}
