//! F256 a byte an element, for processors that multiply bytes. They do so in the field of AES, so
//! elements cross an isomorphism on the way in and on the way out.

use super::fft::{Arithmetic, Planes};
use super::tower::{POINTS, times};
use crate::kernel::{Bytes, Gfni};

/// For each element of the AES field, the tower's: `x` goes to a root of `x^8 + x^4 + x^3 + x + 1`.
const FROM_AES: [u8; 256] = {
    let (mut powers, mut root) = ([0; 9], 2);
    while powers[0] == 0 || powers[8] != powers[4] ^ powers[3] ^ powers[1] ^ 1 {
        let mut k = 0;
        while k < 9 {
            powers[k] = if k == 0 { 1 } else { times(powers[k - 1], root) };
            k += 1;
        }
        root += 1;
    }
    let (mut table, mut element) = ([0; 256], 1usize);
    while element < 256 {
        table[element] = table[element & (element - 1)] ^ powers[element.trailing_zeros() as usize];
        element += 1;
    }
    table
};

const TO_AES: [u8; 256] = {
    let (mut table, mut element) = ([0; 256], 0);
    while element < 256 {
        table[FROM_AES[element] as usize] = element as u8;
        element += 1;
    }
    table
};

/// A linear map as [`Gfni::map`] takes it, so that no secret indexes its table.
const fn matrix(table: &[u8; 256]) -> u64 {
    let (mut matrix, mut at) = (0, 0);
    while at < 64 {
        matrix |= (table[1 << (at % 8)] as u64 >> (7 - at / 8) & 1) << at;
        at += 1;
    }
    matrix
}

impl Arithmetic<4> for Gfni {
    type Elements = Bytes;

    #[inline(always)]
    fn load(self, message: &Planes, key: &Planes, out: [&mut Bytes; 4]) {
        let mut planes = [Bytes::default(); 4];
        for (at, planes) in planes.iter_mut().enumerate() {
            *planes = self.add(Bytes(message.as_chunks().0[at]), Bytes(key.as_chunks().0[at]));
        }
        let elements = self.unslice(planes);
        for at in 0..4 {
            *out[at] = self.map(elements[at], const { matrix(&TO_AES) });
        }
    }

    #[inline(always)]
    fn butterflies<const POINT: usize>(self, low: &mut [Bytes], high: &mut [Bytes]) {
        let factor = Bytes([const { TO_AES[POINTS[POINT] as usize] }; 64]);
        for (low, high) in low.iter_mut().zip(high) {
            if POINT != 0 {
                *low = self.add(*low, self.multiply(factor, *high));
            }
            *high = self.add(*high, *low);
        }
    }

    #[inline(always)]
    fn add_product(self, sum: &mut Bytes, a: &Bytes, b: &Bytes) {
        *sum = self.add(*sum, self.multiply(*a, *b));
    }

    #[inline(always)]
    fn total(self, elements: &Bytes) -> u8 {
        self.map(*elements, const { matrix(&FROM_AES) }).0.into_iter().fold(0, |sum, element| sum ^ element)
    }
}
