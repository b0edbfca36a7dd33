//! What the system's error numbers mean.

use std::io;

use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_DIRECTORY, ERROR_FILE_NOT_FOUND, ERROR_INVALID_FUNCTION,
    ERROR_NOT_A_REPARSE_POINT, ERROR_NOT_SUPPORTED, ERROR_PATH_NOT_FOUND, ERROR_SHARING_VIOLATION,
    WIN32_ERROR,
};

/// The outcome of a call that returns zero when it fails.
pub(super) fn checked(returned: i32) -> io::Result<()> {
    if returned == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Whether a file system has answered that it has no such name.
pub(super) fn is_absence(error: &io::Error) -> bool {
    is_among(error, &[ERROR_FILE_NOT_FOUND, ERROR_PATH_NOT_FOUND, ERROR_DIRECTORY])
}

/// Leaves the kind `NotFound` to [absences](is_absence). `std` also gives it to a share or a drive that
/// cannot be reached, whose files would then count as missing.
pub(super) fn in_lookup(error: io::Error) -> io::Error {
    let is_unreachable = error.kind() == io::ErrorKind::NotFound && !is_absence(&error);
    if is_unreachable { io::Error::other(error) } else { error }
}

/// Whether reading a link may have failed because it is something else now. Any name can be opened, and
/// the open file tells its kind.
pub(crate) fn is_wrong_type(error: &io::Error) -> bool {
    is_among(error, &[ERROR_NOT_A_REPARSE_POINT])
}

/// Whether the system or the file system lacks the call.
pub(crate) fn is_unsupported(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::Unsupported
        || is_among(error, &[ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED])
}

/// Whether the system may have refused because some process has the file open.
pub(crate) fn is_in_use(error: &io::Error) -> bool {
    is_among(error, &[ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION])
}

fn is_among(error: &io::Error, numbers: &[WIN32_ERROR]) -> bool {
    error.raw_os_error().is_some_and(|number| numbers.contains(&(number as WIN32_ERROR)))
}

#[cfg(test)]
mod tests {
    use io::ErrorKind::{NotADirectory, NotFound};
    use windows_sys::Win32::Foundation::ERROR_BAD_NETPATH;

    use super::*;

    #[test]
    fn only_three_numbers_mean_that_a_file_is_gone() {
        let means_gone = |&number: &i32| {
            matches!(in_lookup(io::Error::from_raw_os_error(number)).kind(), NotFound | NotADirectory)
        };
        assert_eq!((0..=0xffff).filter(means_gone).collect::<Vec<_>>(), [2, 3, 267]);
    }

    #[test]
    fn a_lost_share_keeps_the_words_of_the_system() {
        let lost = || io::Error::from_raw_os_error(ERROR_BAD_NETPATH as i32);
        assert_eq!(in_lookup(lost()).to_string(), lost().to_string());
    }
}
