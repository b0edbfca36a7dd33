//! Writing manifests and keys on file systems that are not local ext4.

pub mod exfat;
mod guards;
mod interrupted;
mod leftovers;
mod output;
pub mod properties;
mod refusals;
mod share;
mod writers;

use crate::shell::Shell;

/// The calls that rename, for strace. Each processor has only some of them.
pub const RENAME: &str = "?rename,?renameat,renameat2";

/// With the tree `t`, its manifest `m` from before `t/new` was added, and the manifest `new` from after.
fn outdated() -> Shell {
    let shell = Shell::tagged("--salt $SALT");
    shell.ok("mkdir d; touch t/new; brwsum tag t --salt $SALT -o new");
    shell
}

fn traceable() -> Option<Shell> {
    Some(outdated()).filter(Shell::can_trace)
}

/// The commands that make `d/m` equal to `new`, if it is a copy of `m`.
const REPLACERS: [&str; 2] = ["tag t -q -o d/m --force --salt $SALT", "update d/m -q"];

/// Options for `unshare` under which no mount and no process outlives the script.
pub const CONTAINED: &str = "--mount --pid --fork --kill-child --mount-proc";
