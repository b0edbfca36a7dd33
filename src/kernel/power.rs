//! Field elements as the vector kernels take and return them.

use zeroize::DefaultIsZeroes;

/// `l[0] + l[1]·2^44 + l[2]·2^88`, each limb below 2^45.
pub(crate) type Limbs = [u64; 3];

/// One power of the key, in the limbs of all vector kernels. The assembly knows this layout.
///
/// A limb is "folded" by multiplying it with F, the value mod p of a carry out of the top limb.
#[derive(Clone, Copy, Default)]
#[repr(C, align(128))]
pub(crate) struct Power {
    radix44: [u64; 3],
    folded44: [u64; 2],
    radix26: [u64; 5],
    folded26: [u64; 4],
    /// The top piece is the top limb of `radix26`.
    radix52: [u64; 2],
}

impl DefaultIsZeroes for Power {}

impl Power {
    /// `low + top·2^128`, which is below 2^130, for the prime whose blocks have `block` bytes.
    pub fn new((low, top): (u128, u64), block: usize) -> Self {
        let fold = if block == 16 { 5 } else { 8 }; // 2^130 mod p
        let bits = |from: u32, count: u32| (low >> from) as u64 & ((1 << count) - 1);
        let radix44 = [bits(0, 44), bits(44, 44), bits(88, 40) | top << 40];
        let radix26 = [bits(0, 26), bits(26, 26), bits(52, 26), bits(78, 26), bits(104, 24) | top << 24];
        Self {
            radix44,
            folded44: std::array::from_fn(|k| radix44[k + 1] * 4 * fold),
            radix26,
            folded26: std::array::from_fn(|k| radix26[k + 1] * fold),
            radix52: [bits(0, 52), bits(52, 52)],
        }
    }
}
