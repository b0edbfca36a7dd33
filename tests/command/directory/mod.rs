//! A directory that carries its own manifest.

mod contents;
mod default_key;
mod default_state;
mod folding;
mod history;
mod init;
mod lookup;
mod next_step;
mod only;
mod serial;

use crate::shell::Shell;

/// Makes the tree `t`, of `a`, `b`, `sub` and `sub/c`.
const TREE: &str =
    "mkdir -p t/sub; echo one >t/a; echo two >t/b; echo three >t/sub/c; touch -d @1000 t/a t/b t/sub/c";

/// With the [`TREE`], which has its own manifest.
fn initialized(flags: &str) -> Shell {
    let shell = Shell::new();
    shell.ok(&format!("{TREE}; brwsum init t {flags}"));
    shell
}
