//! The wrapper of `kernels/mulx1271.s`.

use std::arch::naked_asm;

/// Proof that the processor has BMI2 and ADX.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mulx(pub(super) ());

impl Mulx {
    /// `Poly(x^16; BRW of each group)` mod 2^127 − 1, below 2^127 + 2^121.
    ///
    /// `powers[j]` is `x^(2^j)`, below 2^127, and x itself is below 2^126.
    pub fn groups_1271(self, powers: &[u128; 5], groups: &[[u8; 225]]) -> u128 {
        let mut out = 0;
        if !groups.is_empty() {
            // SAFETY: `self` proves the instructions. The kernel reads the five powers and the
            // groups that it is told of, at least one, and writes only `out`.
            unsafe { groups_1271(&mut out, groups.as_ptr(), powers, groups.len()) };
        }
        out
    }
}

// SAFETY: the body keeps to the System V convention, and returns.
#[unsafe(naked)]
pub(super) unsafe extern "sysv64" fn groups_1271(
    out: &mut u128,
    groups: *const [u8; 225],
    powers: &[u128; 5],
    count: usize,
) {
    naked_asm!(
        include_str!("../../../kernels/mulx.s"),
        include_str!("../../../kernels/mulx1271.s"),
        "FORGET_MULX",
        options(raw)
    )
}
