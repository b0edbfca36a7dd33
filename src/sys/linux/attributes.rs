//! Extended attributes, among which are access control lists.

use std::fs::File;
use std::io;

use rustix::fs::{XattrFlags, fgetxattr, flistxattr, fremovexattr, fsetxattr};

use crate::sys::{is_unsupported, retry};

/// The kernel's limit on a list of names, and on a value.
const MAX_LEN: usize = 64 << 10;
const ACL: &[u8] = b"system.posix_acl_access";
/// These vouch for the old file's content and inode.
const LEFT_BEHIND: [&[u8]; 2] = [b"security.ima", b"security.evm"];

/// Gives `new` the attributes of `old`. One that fails does not stop the others.
pub(crate) fn copy_attributes(old: &File, new: &File) -> io::Result<()> {
    let (mut list, mut value) = (vec![0; MAX_LEN], vec![0; MAX_LEN]);
    let len = match retry(|| flistxattr(old, &mut list[..])) {
        Err(error) if is_unsupported(&error) => return Ok(()),
        len => len?,
    };
    // The directory may have passed on a list that the old file did not have.
    let _ = retry(|| fremovexattr(new, ACL));
    let mut names: Vec<_> = list[..len].split(|&byte| byte == 0).collect();
    names.retain(|name| !name.is_empty() && !LEFT_BEHIND.contains(name));
    // The list comes last, since it can take away the right to set the others.
    names.sort_by_key(|&name| name == ACL);
    let mut outcome = Ok(());
    for name in names {
        let copied = retry(|| fgetxattr(old, name, &mut value[..]))
            .and_then(|len| retry(|| fsetxattr(new, name, &value[..len], XattrFlags::empty())));
        outcome = outcome.and(copied);
    }
    outcome
}
