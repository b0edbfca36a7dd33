//! Keys, and which manifests they open.

pub mod damage;
mod keys;
mod released;
mod saved_again;
mod secrets;
mod signed;
mod signed_limits;
