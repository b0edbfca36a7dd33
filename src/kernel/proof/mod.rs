//! A checker that follows the machine code of the kernels, for all keys and messages at once.
//!
//! Counts and addresses are followed exactly. Every other value is a [`word::Word`]: runs of bits
//! cut from inputs, or from the exact results of sums and products. Such a result has a largest
//! value, and a polynomial that gives it mod p.
//!
//! No instruction is taken to drop bits harmlessly. Cutting `n` at bit `k` gives a new variable `q`
//! for the upper part, and `n − q·2^k` for the lower; `q` is 0 only if the range of `n` says so. The
//! output must equal the kernel's formula as a polynomial in the inputs and in every `q`. So a mask,
//! a shift or the low half of a product passes only if the other part is added in at the right weight,
//! or was never part of the formula. Polynomials are compared at one pseudorandom point.
//!
//! What belongs to one instruction set is in the `proof` directory of its architecture. To add an
//! instruction, give it an arm in `scalar` or `vector` there. To add a kernel, describe its call in `kernels`.

pub mod call;
pub mod code;
pub mod contracts;
pub mod elements;
pub mod fault;
pub mod induction;
pub mod inputs;
pub mod linear;
pub mod machine;
pub mod memory;
pub mod numbers;
pub mod planting;
pub mod reference;
pub mod residue;
pub mod word;

use super::arch::proof::isa;
