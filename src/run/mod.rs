//! What every layer of a run may use: its threads, its limits, and its progress counters.

mod pool;
mod progress;
mod resources;

pub(crate) use pool::{Descriptors, Flush, Gate, Permit, Pool, lock, spawn};
pub(crate) use progress::Meter;
pub use progress::{Amount, Progress};
pub use resources::Resources;
