//! The PATHs of a command, and who gets standard input.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::args::TreeArgs;
use crate::encoding::{self, Encoding};
use crate::error::{Context, Error, Result};
use crate::store::Input;
use crate::sys;

/// No manifest could hold a longer path, even were the list in UTF-16.
const MAX_PATH: u64 = 1 << 20;

/// Standard input has one user at most.
#[derive(Default)]
pub(super) struct Stdin(Option<&'static str>);

impl Stdin {
    pub fn claim(&mut self, user: &'static str) -> Result<()> {
        match self.0.replace(user) {
            Some(first) => {
                Err(Error::usage(format_args!("standard input cannot be both {first} and {user}")))
            }
            None => Ok(()),
        }
    }

    /// Claims it if `path` is `-`, or a name such as `/dev/stdin`. Says whether it is `-`.
    pub fn claim_if_named(&mut self, path: &Path, user: &'static str) -> Result<bool> {
        let is_dash = path.as_os_str() == "-";
        if is_dash || sys::descriptor_named(path) == Some(0) {
            self.claim(user)?;
        }
        Ok(is_dash)
    }

    pub fn is_claimed(&self) -> bool {
        self.0.is_some()
    }

    pub fn manifest(&mut self, path: &Path) -> Result<Input<'static>> {
        if self.claim_if_named(path, "the manifest")? { Input::stdin() } else { Input::open(path) }
    }
}

/// The PATHs other than `-`, and whether standard input is one of them.
pub(super) fn gather(
    typed: Vec<PathBuf>,
    implied_stdin: bool,
    args: &TreeArgs,
    stdin: &mut Stdin,
) -> Result<(Vec<PathBuf>, bool)> {
    const CONTENT: &str = "a file's content";
    let (mut paths, mut dash) = (Vec::new(), false);
    for path in typed {
        if stdin.claim_if_named(&path, CONTENT)? {
            dash = true;
        } else {
            paths.push(path);
        }
    }
    if implied_stdin && !dash {
        stdin.claim(CONTENT)?;
    }
    if let Some(list) = &args.files_from {
        let file =
            if stdin.claim_if_named(list, "the list of paths")? { sys::stdin() } else { File::open(list) };
        paths.extend(
            read_list(file.context(list, "cannot open the list of paths")?, args.null)
                .map_err(|error| error.about_file(list))?,
        );
    }
    Ok((paths, dash || implied_stdin))
}

/// Names in a list are never options: there `-` is a file.
fn read_list(file: File, null: bool) -> Result<Vec<PathBuf>> {
    let cannot_read = |error| Error::io("cannot read", &error);
    let mut source = BufReader::new(file);
    let mut raw = Vec::new();
    // A list of lines may be in UTF-16, so it is split only once it is decoded. Until then,
    // checking each stretch keeps a file such as /dev/zero from filling memory.
    let (end, mut empty_in_a_row) = (if null { 0 } else { b'\n' }, 0);
    loop {
        raw.try_reserve(MAX_PATH as usize).map_err(|error| cannot_read(error.into()))?;
        let count = source.by_ref().take(MAX_PATH).read_until(end, &mut raw).map_err(cannot_read)? as u64;
        empty_in_a_row = if count == 1 { empty_in_a_row + 1 } else { 0 };
        if count == 0 {
            break;
        }
        if count == MAX_PATH && raw.last() != Some(&end) || empty_in_a_row == MAX_PATH {
            let hint = if null { "" } else { "; if its paths end in zero bytes, add -0" };
            return Err(Error::usage(format_args!("this is no list of paths{hint}")));
        }
    }
    if !null && Encoding::detect(&raw).1 > 0 {
        raw = std::mem::take(&mut *encoding::decode(&raw, false).map_err(Error::usage)?);
    }
    if !null && raw.contains(&0) {
        return Err(Error::usage("the list has zero bytes in it; if they end its paths, add -0"));
    }
    let end = if !null && !raw.contains(&b'\n') { b'\r' } else { end };
    let names = raw
        .split(|&byte| byte == end)
        .map(|name| if null { name } else { name.strip_suffix(b"\r").unwrap_or(name) });
    let as_path = |name: &[u8]| {
        sys::os_string(name.to_vec())
            .map(PathBuf::from)
            .ok_or_else(|| Error::usage("a path in the list is not UTF-8"))
    };
    let paths = names.filter(|name| !name.is_empty()).map(as_path).collect::<Result<Vec<_>>>()?;
    if paths.is_empty() {
        return Err(Error::usage("the list of paths is empty, so nothing was checked or written"));
    }
    Ok(paths)
}
