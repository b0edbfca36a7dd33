//! A restored file has its recorded metadata, or else the old file's, and never a copy's.

use super::{archive, archive_in, rotten};
use crate::shell::{Ran, Shell};
use crate::storage::properties::ACL;

#[test]
fn what_is_not_recorded_is_the_old_files_or_the_default() {
    let shell = rotten();
    let script = "chmod 640 t/big; chmod 4777 copy/t/{a,big}; touch copy/t/{a,big}; rm t/a; umask 077
        brwsum repair m --from copy --restore corrupt,missing >/dev/null; stat -c '%a %.1Y' t/big t/a";
    shell.run(script).gives(0, &["640 1000.5", "600 1000.0"]);
    let script = "chmod 600 copy/t/sub/c; chmod 750 copy/t/sub; rm -r t/sub
        brwsum repair m --from copy --restore missing >/dev/null; stat -c %a t/sub t/sub/c";
    shell.run(script).gives(0, &["750", "600"]);
}

#[test]
fn a_missing_file_gets_no_rights_from_its_copy_and_none_from_the_loss_of_its_acl() {
    let shell = archive();
    if !shell.can("chmod 600 t/a; chmod 700 t/sub; setfacl -m u:7:rw t/a t/sub") {
        return;
    }
    shell.ok("cp -a t copy; cp -r t plain; brwsum tag t -o default
        for columns in mode mode,acl acl; do brwsum tag t --metadata $columns -o $columns; done; mkdir bare; mv plain bare/t");
    let restore = |manifest: &str, copy: &str| {
        shell.run(&format!(
            "{ACL}; rm -r t/a t/sub; for run in 1 2; do brwsum repair {manifest} --from {copy} --restore all >/dev/null || echo $?; done
            acl t/a; acl t/sub"
        ))
    };
    let with = |named: &str, mask: &str| {
        ["rw-", "rwx"].map(|own| format!("user::{own} user:7:{named} group::--- mask::{mask} other::---"))
    };
    let gives = |ran: Ran, acls: [String; 2]| ran.gives(0, &[&acls[0], &acls[1]]);
    gives(restore("mode,acl", "copy"), with("rw-", "rw-")).never_says("cannot");
    gives(restore("acl", "copy"), with("rw-", "rw-"));
    gives(restore("mode", "copy"), with("---", "rw-")).says("t/a: cannot set its ACL");
    gives(restore("default", "copy"), with("---", "r--"));
    let private = ["1", "1", "user::rw- group::--- other::---", "user::rwx group::--- other::---"];
    restore("mode,acl", "bare").gives(0, &private).says("an ACL that is gone");
    // The directory would grant as much to any new file.
    shell.ok("setfacl -d -m u:7:rw t");
    gives(restore("mode", "copy"), with("rw-", "rw-")).never_says("cannot");
    shell
        .run(&format!("{ACL}; rm t/b; brwsum repair mode --from copy --restore missing >/dev/null; acl t/b"))
        .gives(0, &["user::rw- group::r-- other::r--"]);
}

#[test]
fn read_only_directories_are_filled_before_they_are_closed() {
    let shell = archive_in(Shell::unprivileged(), "");
    shell.ok("chmod 400 t/sub/c; chmod 500 t/sub t; brwsum tag t --metadata mode,owner -o m --force
        chmod -R u+w t; rm -r t; brwsum repair m --from copy --restore missing; brwsum verify m; chmod -R u+w t");
}

#[test]
fn a_file_that_is_closed_to_this_user_is_replaced_only_to_get_its_recorded_mode() {
    let shell = archive_in(Shell::unprivileged(), "--metadata mode");
    shell.ok("brwsum tag t -o plain; chmod 0 t/a");
    let line = "t/a: UNREADABLE (not repaired: its permissions keep this user out, which is not damage)";
    shell.run("brwsum repair plain --from copy").gives(2, &[line]);
    shell.run("brwsum repair m --from copy; brwsum verify m").gives(0, &["t/a: REPAIRED from copy"]);
}

#[test]
fn a_setuid_bit_goes_only_to_the_owner_that_had_it() {
    let shell = archive();
    if !shell.can("chown 7:8 t/big") {
        return;
    }
    shell.ok("chmod 6755 t/big; brwsum update m --accept metadata; for columns in mode,owner mode owner; do brwsum tag t --metadata $columns,mtime -o $columns; done");
    let repair = |manifest: &str, before: &str| {
        shell.run(&format!(
            ". tools; {before}; brwsum repair {manifest} --from copy --restore corrupt,missing | tail -n +2 || echo $?
            stat -c '%a %u:%g' t/big"
        ))
    };
    repair("m", "rot t/big 9").gives(0, &["6755 7:8"]);
    repair("mode,owner", "rm t/big").gives(0, &["6755 7:8"]);
    repair("mode", "rm t/big").gives(0, &["t/big: METADATA", "1", "755 0:0"]).says("another owner");
    repair("owner", "rot t/big 9; chown 9:9 t/big; chmod 6755 t/big").gives(0, &["755 7:8"]);
}

#[test]
fn recorded_metadata_that_cannot_be_set_is_no_success() {
    let shell = archive();
    // Only this user is known in the new namespace.
    if shell.can("chown 7:8 t/big; unshare -r true") {
        shell.ok("chmod 4755 t/big; brwsum tag t --metadata mode,owner -o m --force; rm t/big");
        let ran = shell
            .run("unshare -r brwsum repair m --from copy --restore missing || echo $?; stat -c %a t/big");
        ran.gives(0, &["t/big: REPAIRED from copy", "t/big: METADATA", "1", "755"])
            .says("cannot set its owner");
    }
}

#[test]
fn a_kill_while_a_directory_is_filled_leaves_it_with_its_mode() {
    let shell = archive_in(Shell::new(), "--metadata mode");
    if shell.can_trace() {
        let repair = "brwsum repair m --from copy --restore missing";
        // The thread that makes the directory is held up, so that another comes to fill it first.
        let faults = "-e inject=mkdirat:delay_exit=200000 -e inject=fsync:signal=KILL";
        shell.run(&format!("rm -r t/sub; strace -f -o trace {faults} {repair}; echo")).status(137);
        shell.run(repair).gives(0, &["t/sub/c: REPAIRED from copy"]);
    }
}
