//! Expands `*` and `?` in a PATH, which the shells of Windows leave to each program.

#![allow(unsafe_code)]

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::path::{Component, Path, PathBuf};

use windows_sys::Win32::Foundation::{ERROR_FILE_NOT_FOUND, ERROR_NO_MORE_FILES, INVALID_HANDLE_VALUE};
use windows_sys::Win32::Storage::FileSystem::{FindClose, FindFirstFileW, FindNextFileW, WIN32_FIND_DATAW};

use crate::cli::failure::{Failure, Result};

/// The paths that the `typed` ones stand for. With a `directory`, they are looked up in it, absolute ones too.
///
/// No name can hold a wildcard, so it does not matter whether it was in quotes.
pub fn expand_wildcards(typed: Vec<PathBuf>, directory: Option<&Path>) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for path in typed {
        paths.extend(expand(path, directory)?);
    }
    Ok(paths)
}

fn expand(typed: PathBuf, directory: Option<&Path>) -> Result<Vec<PathBuf>> {
    let is_wild = |part: Component| matches!(part, Component::Normal(name) if has_wildcard(name));
    let Some(parent) = typed.parent().filter(|_| typed.components().any(is_wild)) else {
        return Ok(vec![typed]);
    };
    if parent.components().any(is_wild) {
        return Err(Failure::usage("only the last name of a path can have a wildcard").about_file(&typed));
    }
    let mut pattern = directory.map(PathBuf::from).unwrap_or_default();
    pattern.extend(typed.components().filter(|&part| directory.is_none() || part != Component::RootDir));
    let mut names = matching_names(&pattern)
        .map_err(|error| Failure::io("cannot expand the wildcard", error).about_file(&typed))?;
    names.retain(|name| name != "." && name != "..");
    if names.is_empty() {
        return Err(Failure::usage("no file matches this wildcard").about_file(&typed));
    }
    names.sort();
    // A file that is called `-` is not standard input.
    let path_to =
        |name: OsString| if name == "-" { Path::new(".").join(parent).join(name) } else { parent.join(name) };
    Ok(names.into_iter().map(path_to).collect())
}

fn has_wildcard(name: &OsStr) -> bool {
    name.as_encoded_bytes().iter().any(|byte| b"*?".contains(byte))
}

/// The system does the matching, so it is that of `dir`.
fn matching_names(pattern: &Path) -> io::Result<Vec<OsString>> {
    let pattern: Vec<u16> = pattern.as_os_str().encode_wide().chain([0]).collect();
    let (mut found, mut names) = (WIN32_FIND_DATAW::default(), Vec::new());
    // SAFETY: the pattern ends in a zero, and the call only writes to this live local.
    let search = unsafe { FindFirstFileW(pattern.as_ptr(), &mut found) };
    if search == INVALID_HANDLE_VALUE {
        return ends_with(ERROR_FILE_NOT_FOUND).map(|()| names);
    }
    let outcome = loop {
        let name = found.cFileName.split(|&unit| unit == 0).next().unwrap_or_default();
        names.push(OsString::from_wide(name));
        // SAFETY: the search is open, and the call only writes to this live local.
        if unsafe { FindNextFileW(search, &mut found) } == 0 {
            break ends_with(ERROR_NO_MORE_FILES);
        }
    };
    // SAFETY: the search is open, and is not used again.
    unsafe { FindClose(search) };
    outcome.map(|()| names)
}

/// The error of the last call, unless it has the number that only tells of the end.
fn ends_with(end: u32) -> io::Result<()> {
    let error = io::Error::last_os_error();
    if error.raw_os_error() == Some(end as i32) { Ok(()) } else { Err(error) }
}
