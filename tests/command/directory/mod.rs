//! A directory that carries its own manifest.

mod default_key;
mod default_state;
