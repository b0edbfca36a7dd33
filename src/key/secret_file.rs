//! Reads a file that holds a secret, and leaves no copy of it.

use std::io::Read;

use zeroize::Zeroizing;

use crate::error::{Error, Result};
use crate::sys::retry;
use crate::text::decode;

pub(super) const MAX_PASSPHRASE: usize = 4096;
/// How much of a file is read: the longest passphrase fits, decomposed and in UTF-16.
const MAX_FILE: usize = 8 * MAX_PASSPHRASE;

/// The start of a file as UTF-8, and whether there may be more.
pub(super) fn read_text(mut file: impl Read) -> Result<(Zeroizing<Vec<u8>>, bool)> {
    // Start small: nearly all such files are, and every byte allocated here must be wiped.
    let mut raw = Zeroizing::new(vec![0; 256]);
    let mut len = 0;
    while len < MAX_FILE {
        if len == raw.len() {
            let mut larger = Zeroizing::new(vec![0; MAX_FILE]);
            larger[..len].copy_from_slice(&raw);
            raw = larger;
        }
        match retry(|| file.read(&mut raw[len..])).map_err(Error::cannot_read)? {
            0 => break,
            count => len += count,
        }
    }
    let more = len == MAX_FILE;
    Ok((decode(&raw[..len], more).map_err(Error::usage)?, more))
}
