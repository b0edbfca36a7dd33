//! Reading and writing other tools' lists of checksums.

mod against;
mod against_alone;
mod against_bags;
mod against_forms;
mod against_lists;
mod against_update;
mod sums;
