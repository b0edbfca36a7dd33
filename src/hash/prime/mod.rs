//! The families over a prime field, each a short definition over three shared parts:
//! BRW over interleaved [`streams`], BRW over many short [`groups`], and [`horner`]'s rule.

mod brw;
mod coefficients;
mod decbrw;
mod groups;
mod horner;
mod poly;
mod powers;
mod streams;
mod two_level;

pub(super) use brw::Brw;
pub(super) use decbrw::DecBrw;
pub(super) use poly::Poly;
pub(super) use two_level::TwoLevel;

/// Blocks in the unit of a stream: enough to fill every lane with several subtrees.
const UNIT_BLOCKS: usize = 512;
