//! The user's own places: for the default key, and for the states of scrubs.

use std::path::PathBuf;

use etcetera::{BaseStrategy, choose_base_strategy};

/// Where the default key is or would be. `None` for a user without a home directory.
pub fn default_key() -> Option<PathBuf> {
    Some(choose_base_strategy().ok()?.config_dir().join("brwsum").join("key"))
}

/// `None` for a user without a home directory.
pub fn state_directory() -> Option<PathBuf> {
    let places = choose_base_strategy().ok()?;
    // Windows has no place for state. What is called its cache here is the local application data.
    Some(places.state_dir().unwrap_or_else(|| places.cache_dir()).join("brwsum"))
}
