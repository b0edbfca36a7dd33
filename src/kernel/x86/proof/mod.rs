//! The x86-64 part of [the checker](crate::kernel::proof).

mod hybrid;
pub mod isa;
mod kernels;
pub mod model;
mod planted;
mod rows;
mod scalar;
mod vector;
