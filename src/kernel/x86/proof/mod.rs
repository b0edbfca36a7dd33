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
//! To add an instruction, give it an arm in [`scalar`] or [`vector`]. To add a kernel, describe
//! its call in [`kernels`].

mod call;
mod code;
mod fault;
mod induction;
mod inputs;
mod kernels;
mod linear;
mod machine;
mod memory;
mod numbers;
mod planted;
pub(super) mod reference;
mod residue;
mod rows;
mod scalar;
mod vector;
mod word;
