//! The three lengths of help, all from the one definition of the flags.
//!
//! | | shows |
//! |---|---|
//! | `-h` | one screen: an example, and the everyday flags |
//! | `--help` | every flag, with the first line of its text, under headings |
//! | the man page | every flag with all its text, and all examples |

mod headings;
pub mod man;
mod pages;
pub mod terminal;
