//! Reading and writing other tools' lists of checksums.

mod against;
mod against_bags;
mod against_forms;
mod against_lists;
mod sums;
