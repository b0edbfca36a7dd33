//! Authenticates files and trees.

pub mod hash;
mod kernel;
