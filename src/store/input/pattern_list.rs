//! Files of patterns to exclude.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::list_text::read_text;
use crate::error::{Context, Error, Result};
use crate::manifest::{Excludes, RecordedPath, pattern_from_git, pattern_list, without_final};
use crate::store::directory_of;
use crate::sys;
use crate::text::{BYTE_ORDER_MARK, Charset, lines};

/// Reads patterns to exclude, one on each line, from a file saved in any way that a
/// [list of paths](crate::read_path_list) may be. There may be none, or up to 100,000 in 4 MiB.
///
/// Blank lines and those that start with `#` are skipped. Spaces and tabs at the end of a line are
/// dropped, unless a backslash comes before them. The error for a bad pattern names its line.
///
/// ```
/// let patterns = brwsum::read_pattern_list(&b"# Built files\r\n*.o \r\n\r\n\\#*#\r\n"[..])?;
/// assert_eq!(patterns, ["*.o", r"\#*#"]);
/// # Ok::<(), brwsum::Error>(())
/// ```
pub fn read_pattern_list(source: impl Read) -> Result<Vec<String>> {
    PatternFile::read(source)?.as_written()
}

/// A file of patterns that has been read. If it lies in one of the trees of a run, it is taken as Git takes a
/// `.gitignore` there. Otherwise it is taken as by [`read_pattern_list`].
#[derive(Clone, Debug)]
pub struct PatternFile {
    /// Those that are neither empty nor comments, each with its number.
    lines: Vec<(String, u64)>,
    path: Option<PathBuf>,
    /// The real path of the directory that holds it, unless it is a stream.
    pub(crate) directory: Option<PathBuf>,
}

impl PatternFile {
    /// Reads the file at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = File::open(path).context(path, "cannot open the list of patterns")?;
        let is_stored = sys::descriptor_named(path).is_none()
            && sys::retry(|| file.metadata()).is_ok_and(|metadata| metadata.is_file());
        let directory = sys::canonicalize(directory_of(path)).ok().filter(|_| is_stored);
        let read = Self::read(file).map_err(|error| error.about_file(path))?;
        Ok(Self { path: Some(path.into()), directory, ..read })
    }

    /// Reads a stream, which lies in no tree.
    pub fn read(source: impl Read) -> Result<Self> {
        let text = read_text(source, Some(Charset::UTF_8), |piece, len| match piece.contains(&0) {
            true => Err(Error::usage("the list has zero bytes in it; save it as UTF-8")),
            false => pattern_list::check_size(len).map_err(Error::usage),
        })?;
        let mut kept = Vec::new();
        for (line, number) in lines(&text).zip(1..) {
            for part in split_at_marks(line).filter(|part| !matches!(part, [] | [b'#', ..])) {
                let part = str::from_utf8(part)
                    .map_err(|_| Error::usage("the pattern is not UTF-8").at_line(number))?;
                kept.push((part.to_owned(), number));
                pattern_list::check_count(kept.len()).map_err(Error::usage)?;
            }
        }
        Ok(Self { lines: kept, path: None, directory: None })
    }

    /// The patterns of a file that lies in no tree.
    pub(crate) fn as_written(&self) -> Result<Vec<String>> {
        let patterns = self.lines.iter().map(|(line, number)| (without_final(line, &[' ', '\t']), *number));
        let check = |(pattern, number): (&str, u64)| match Excludes::check(pattern) {
            Ok(()) => Ok(pattern.to_owned()),
            Err(problem) => Err(self.name_in(Error::usage(problem).at_line(number))),
        };
        patterns.filter(|(pattern, _)| !pattern.is_empty()).map(check).collect()
    }

    /// The patterns that mean what this file means to Git, as the `.gitignore` of `directory`.
    pub(crate) fn as_gitignore(&self, directory: &RecordedPath) -> Result<Vec<String>> {
        let (mut patterns, mut bytes) = (Vec::new(), 0);
        for (line, _) in &self.lines {
            let directory = str::from_utf8(directory.as_bytes()).map_err(|_| {
                self.name_in(Error::usage("no pattern can name its directory, whose path is not UTF-8"))
            })?;
            let Some(pattern) = pattern_from_git(line, directory) else { continue };
            bytes += pattern.len();
            pattern_list::check_size(bytes).map_err(|limit| self.name_in(Error::usage(limit)))?;
            patterns.push(pattern);
        }
        Ok(patterns)
    }

    fn name_in(&self, error: Error) -> Error {
        self.path.iter().fold(error, |error, path| error.about_file(path))
    }
}

/// A byte-order mark within a line is the start of a file that was joined to one without a last line end.
fn split_at_marks(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    memchr::memmem::find_iter(line, BYTE_ORDER_MARK)
        .chain([line.len()])
        .map(move |end| &line[std::mem::replace(&mut start, end + BYTE_ORDER_MARK.len())..end])
}
