//! The Arm part of [the checker](crate::kernel::proof).

pub mod isa;
mod kernels;
mod planted;
mod scalar;
mod vector;
