//! Sixty-four elements of F256 side by side, in the field of AES, with GFNI and AVX-512.

use std::arch::x86_64::*;
use std::mem::transmute;

use crate::kernel::Bytes;

/// Proof that the processor has GFNI, and AVX-512 with VBMI.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gfni(pub(super) ());

#[inline(always)]
fn vector(bytes: [u8; 64]) -> __m512i {
    // SAFETY: any 64 bytes are a vector.
    unsafe { transmute(bytes) }
}

#[inline(always)]
fn bytes(vector: __m512i) -> Bytes {
    // SAFETY: a vector is 64 bytes.
    Bytes(unsafe { transmute::<__m512i, [u8; 64]>(vector) })
}

/// From two vectors of four planes of 16 bytes each: words that hold one byte of each plane, the
/// last plane first, for the eight bytes from `first`.
const fn across_planes(first: usize) -> [u8; 64] {
    let (mut indices, mut at) = ([0; 64], 0);
    while at < 64 {
        indices[at] = (16 * (7 - at % 8) + first + at / 8) as u8;
        at += 1;
    }
    indices
}

impl Gfni {
    /// Calls `work` where this token's methods can be inlined into it.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "gfni,avx512f,avx512bw,avx512vbmi")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` proves the instructions.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    pub fn add(self, a: Bytes, b: Bytes) -> Bytes {
        // SAFETY: `self` proves the instruction.
        bytes(unsafe { _mm512_xor_si512(vector(a.0), vector(b.0)) })
    }

    /// The product of each pair of bytes, mod `x^8 + x^4 + x^3 + x + 1`.
    #[inline(always)]
    pub fn multiply(self, a: Bytes, b: Bytes) -> Bytes {
        // SAFETY: `self` proves the instruction.
        bytes(unsafe { _mm512_gf2p8mul_epi8(vector(a.0), vector(b.0)) })
    }

    /// Bit `i` of each new byte is the parity of the old byte and byte `7 − i` of `matrix`.
    #[inline(always)]
    pub fn map(self, a: Bytes, matrix: u64) -> Bytes {
        // SAFETY: `self` proves the instructions.
        bytes(unsafe { _mm512_gf2p8affine_epi64_epi8(vector(a.0), _mm512_set1_epi64(matrix as i64), 0) })
    }

    /// From eight planes of 256 bits, two to a vector, the 256 bytes whose bit `j` comes from plane `j`.
    #[inline(always)]
    pub fn unslice(self, [a, b, c, d]: [Bytes; 4]) -> [Bytes; 4] {
        // SAFETY: `self` proves the instructions.
        unsafe {
            let [a, b, c, d] = [vector(a.0), vector(b.0), vector(c.0), vector(d.0)];
            // The first halves of the planes, and their second halves.
            let (front_low, front_high) =
                (_mm512_shuffle_i64x2(a, b, 0x88), _mm512_shuffle_i64x2(c, d, 0x88));
            let (back_low, back_high) = (_mm512_shuffle_i64x2(a, b, 0xdd), _mm512_shuffle_i64x2(c, d, 0xdd));
            let (even, odd) = (vector(const { across_planes(0) }), vector(const { across_planes(8) }));
            let mut out = [
                bytes(_mm512_permutex2var_epi8(front_low, even, front_high)),
                bytes(_mm512_permutex2var_epi8(front_low, odd, front_high)),
                bytes(_mm512_permutex2var_epi8(back_low, even, back_high)),
                bytes(_mm512_permutex2var_epi8(back_low, odd, back_high)),
            ];
            // Each word is a square of bits. Applying it to the eight unit vectors transposes it.
            let units = _mm512_set1_epi64(0x8040_2010_0804_0201_u64 as i64);
            for squares in &mut out {
                *squares = bytes(_mm512_gf2p8affine_epi64_epi8(units, vector(squares.0), 0));
            }
            out
        }
    }
}
