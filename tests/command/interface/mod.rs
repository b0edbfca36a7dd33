//! What people and scripts see: docs, help, terminals and JSON.

mod docs;
mod manual;
mod names;
mod scripts;
pub mod terminal;
