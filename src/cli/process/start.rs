//! What must happen before Rust's runtime starts.

#![allow(unsafe_code)]

use std::os::fd::AsRawFd;

use rustix::fs::{Mode, OFlags};

// SAFETY: the section holds functions that are called before `main`. This one needs nothing of the runtime.
#[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs"))]
#[used]
static BEFORE_THE_RUNTIME: extern "C" fn() = prepare;

extern "C" fn prepare() {
    super::memory::catch_aborts();
    plug_closed_streams();
    #[cfg(all(target_env = "gnu", target_feature = "crt-static"))]
    if std::env::var_os("HOME").is_none_or(|home| home.is_empty()) {
        look_up_users_in_files_only();
    }
}

/// Without `HOME`, as under systemd, glibc looks the user up. For any source but `/etc/passwd` it would load a
/// library of the system, which can crash a static binary.
#[cfg(all(target_env = "gnu", target_feature = "crt-static"))]
fn look_up_users_in_files_only() {
    unsafe extern "C" {
        fn __nss_configure_lookup(database: *const libc::c_char, sources: *const libc::c_char)
        -> libc::c_int;
    }
    // SAFETY: nss.h declares it like this, both strings end in a zero byte, and there is no other thread yet.
    unsafe { __nss_configure_lookup(c"passwd".as_ptr(), c"files".as_ptr()) };
}

/// The runtime puts `/dev/null` in the place of a closed stream, so `tag >&-` would lose its manifest
/// and succeed. This opens it in the wrong direction first, so that any use fails.
fn plug_closed_streams() {
    for (stream, wrong_way) in [(0, OFlags::WRONLY), (1, OFlags::RDONLY)] {
        // A new descriptor gets the lowest free number.
        if let Ok(plug) = rustix::fs::open(c"/dev/null", wrong_way, Mode::empty())
            && plug.as_raw_fd() == stream
        {
            std::mem::forget(plug);
        }
    }
}
