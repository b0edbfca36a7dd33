//! The groups of flags that several commands take.

mod algorithm;
mod comparison;
mod header;
mod paths;
mod resources;
mod tree;

pub(super) use algorithm::AlgorithmFlags;
pub(super) use comparison::{ExpectFlags, IgnoreFlags, MtimeFlags, parse_hex};
pub(super) use header::{Column, KdfFlags};
pub(super) use paths::PathFlags;
pub(super) use resources::{ResourceFlags, parse_bytes};
pub(super) use tree::{MapFlags, TreeFlags};
