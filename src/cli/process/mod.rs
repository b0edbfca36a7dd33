//! This process's arguments, standard streams and terminal. Each system's module offers the same items.

#[cfg(any(target_os = "linux", target_vendor = "apple"))]
mod start;
#[cfg(windows)]
mod wildcards;

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "windows.rs")]
mod platform;

pub(super) use platform::*;

/// Whether the terminal cannot move its cursor or show colour.
pub(super) fn terminal_is_dumb() -> bool {
    std::env::var_os("TERM").is_some_and(|term| term == "dumb")
}
