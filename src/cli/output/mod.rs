//! All that the command prints: results on standard output, and messages on standard error.

mod bar;
pub mod changes;
mod console;
mod folding;
pub mod json;
mod next_step;
mod path_list;
mod report;
mod results;
pub mod summary;
pub mod vouching;
mod warning;

pub use bar::When;
pub use console::{Console, write_to_stderr};
pub use next_step::{Needs, NextStep};
pub use path_list::PathList;
pub use report::Report;
pub use results::{Results, print, print_json_error};
pub use warning::{CommandWarning, shown_bound};
