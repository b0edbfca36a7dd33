//! Comparing files with a manifest, or one manifest with another.

mod changes;
mod defaults;
mod diff;
mod forms;
mod growth;
mod known_damage;
mod links;
mod map;
mod right_copy;
mod rot;
pub mod scrub;
mod targets;
mod verify;
