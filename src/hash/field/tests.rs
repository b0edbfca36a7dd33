//! The portable arithmetic at its bounds. Tests are built with overflow checks, so an element that
//! outgrows its limbs fails here too.

use num_bigint::BigUint;

use super::{Field, P1271, P1305};
use crate::kernel::Limbs;

fn residue(element: impl Field) -> BigUint {
    let (low, top) = element.residue();
    (BigUint::from(top) << 128) + low
}

/// The largest limbs that a kernel may return, and the values around each multiple of p.
fn extreme_limbs() -> impl Iterator<Item = Limbs> {
    let full = |bits: u32| (1u64 << bits) - 1;
    let lows =
        [0, 1, full(44) - 10, full(44) - 9, full(44) - 5, full(44) - 4, full(44) - 1, full(44), full(45)];
    let tops = [0, full(39), 1 << 39, full(40), full(42), 1 << 42, full(43), full(45)];
    tops.into_iter()
        .flat_map(move |l2| [0, full(44), full(45)].map(|l1| lows.map(|l0| [l0, l1, l2])))
        .flatten()
}

fn check<F: Field>(p: BigUint) {
    let value = |limbs: Limbs| limbs.iter().rfold(BigUint::ZERO, |value, &limb| (value << 44) + limb);
    let elements: Vec<_> = extreme_limbs().map(|limbs| (F::from_limbs(limbs), value(limbs))).collect();
    let block = u128::MAX >> (128 - 8 * F::BLOCK);
    for (a, a_value) in &elements {
        assert_eq!(residue(*a), a_value % &p);
        for (b, b_value) in &elements {
            let sum = F::sum_of_products(std::iter::repeat_n((*a, *b), 32));
            assert_eq!(residue(sum.mul_add(sum, sum)), {
                let sum = a_value * b_value * 32u8;
                (&sum * &sum + &sum) % &p
            });
            assert_eq!(residue(a.mul_add(*b, *b)), (a_value * b_value + b_value) % &p);
            let (a, b, a_value, b_value) = (a.plus(block), b.plus(block), a_value + block, b_value + block);
            let (result, result_value) = (a.mul_add(b, a), &a_value * b_value + &a_value);
            assert_eq!(residue(result), &result_value % &p);
            // A result must be fit to be an operand again.
            let (again, again_value) = (result.plus(block), result_value + block);
            assert_eq!(
                residue(again.mul_add(again, again)),
                (&again_value * &again_value + &again_value) % &p
            );
        }
    }
}

#[test]
fn p1305_holds_its_bounds() {
    check::<P1305>((BigUint::from(1u8) << 130) - 5u8);
}

#[test]
fn p1271_holds_its_bounds() {
    check::<P1271>((BigUint::from(1u8) << 127) - 1u8);
}
