//! Reads the checksum lists of other tools.

mod armour;
mod bag;
mod coreutils;
mod encoding;
mod forms;
mod hash_name;
mod hashdeep;
mod lines;
mod sfv;
mod spelling;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::io::Read;

use armour::Armour;
pub(crate) use bag::{BagDeclaration, BagManifest};
pub use encoding::ListEncoding;
use forms::Forms;
use hash_name::{Naming, kind_in_file_name};
use lines::ListLines;
pub(crate) use spelling::{Quirk, Spelling};

use super::{ListedHash, ListedSum, Sum, SumKind};
use crate::error::{Error, Result};
use crate::text::Charset;

/// What a list says of one file, under one hash.
#[derive(Debug)]
pub(crate) struct Listed {
    /// The line number, as an editor would show it.
    pub line: u64,
    /// The path without the list's escapes. A [`Spelling`] settles what else it may mean.
    pub path: Vec<u8>,
    pub sum: ListedSum,
    pub size: Option<u64>,
}

/// A list in which every line is well formed, and no two disagree about one spelling of a path.
#[derive(Debug, Default)]
pub(crate) struct SumList {
    pub files: Vec<Listed>,
    /// One for each length of digest that came without the name of its hash.
    pub guesses: Vec<ListedHash>,
    /// The first line whose digest has no path.
    bare_digest: Option<u64>,
    /// Only the part within PGP armour was read.
    pub is_signed: bool,
    /// The spellings in its paths that may mean two things.
    quirks: Spelling,
}

/// Why a line cannot be read. It never quotes a path or a digest: the file may be a secret.
type Malformed = String;

enum Format {
    /// The lines of the coreutils and the other [`Forms`].
    Mixed,
    Sfv,
    Hashdeep(hashdeep::HashColumns),
}

impl SumList {
    /// The path of a digest that came without one, or that was made from standard input.
    pub const UNNAMED: &[u8] = b"-";
    pub const TOO_LARGE: &str = "larger than the limit of 4 GiB for a list";

    /// Reads a list of any kind but a bag's. `file_name` is the last name in its own path, and `hash` is
    /// forced on all lines but those of SFV and hashdeep.
    pub fn read(
        source: impl Read,
        file_name: &[u8],
        hash: Option<SumKind>,
        encoding: Option<ListEncoding>,
    ) -> Result<Self> {
        let lines = ListLines::open(source, encoding.map_or(Charset::UTF_8, |encoding| encoding.0))?;
        let mut armour = Armour::detect(lines.start());
        let naming = Naming { forced: hash, by_context: kind_in_file_name(file_name) };
        let mut list = Self { is_signed: armour != Armour::Absent, ..Self::default() };
        let mut format = file_name.to_ascii_lowercase().ends_with(b".sfv").then_some(Format::Sfv);
        let mut forms = Forms::new(naming);
        lines.for_each(|number, line| {
            let Some(line) = armour.signed_text(line).filter(|line| !line.trim_ascii().is_empty()) else {
                return Ok(());
            };
            if format.is_none() && !is_comment(line) {
                format = Some(Format::detect(line, naming));
            }
            match &mut format {
                Some(Format::Hashdeep(columns)) => columns.read_line(number, line, &mut list),
                Some(Format::Sfv) => sfv::read_line(number, line, &mut list),
                _ => forms.read_line(number, line, &mut list),
            }
        })?;
        if matches!(armour, Armour::Headers | Armour::Signed) {
            return Err(Error::usage(
                "the signed part has no PGP signature after it, so the list is cut short",
            ));
        }
        forms.finish(&mut list)?;
        if let Some(number) = list.bare_digest.filter(|_| list.files.len() > 1) {
            return Err(at_line(number, "the digest has no path after it"));
        }
        if list.files.is_empty() {
            return Err(Error::usage("the list has no checksums in it"));
        }
        list.finish()
    }

    /// Every way to read the paths, the most literal first.
    pub fn spellings(&self) -> impl Iterator<Item = Spelling> {
        self.quirks.subsets()
    }

    /// Adds a digest that may lack a path, or whose hash is only the usual one of its length.
    fn push_digest(&mut self, line: u64, path: Option<Vec<u8>>, sum: Sum, is_guessed: bool) {
        let (usual, mut sum) = (sum.kind, ListedSum::from(sum));
        if is_guessed {
            let earlier = self.guesses.iter().find(|guess| guess.likeliest() == usual).cloned();
            sum.hash = earlier.unwrap_or_else(|| {
                let guess = ListedHash::guess(usual);
                self.guesses.push(guess.clone());
                guess
            });
        }
        self.bare_digest = self.bare_digest.or(path.is_none().then_some(line));
        self.push(line, path.unwrap_or_else(|| Self::UNNAMED.into()), sum, None);
    }

    fn push(&mut self, line: u64, path: Vec<u8>, sum: ListedSum, size: Option<u64>) {
        if self.files.last().is_some_and(|last| (&last.path, &last.sum, last.size) == (&path, &sum, size)) {
            return;
        }
        if path.contains(&b'\\') {
            self.quirks.insert(Quirk::Backslashes);
        }
        if path.trim_ascii().len() < path.len() {
            self.quirks.insert(Quirk::Padding);
        }
        if let [b'"', _, .., b'"'] = path.trim_ascii() {
            self.quirks.insert(Quirk::Quotes);
        }
        self.files.push(Listed { line, path, sum, size });
    }

    /// Fails if two lines disagree, whether or not their file will be looked for.
    fn finish(self) -> Result<Self> {
        let mut first_of = HashMap::with_capacity(self.files.len());
        for file in &self.files {
            let path = file.path.strip_prefix(b"./").unwrap_or(&file.path);
            let first =
                first_of.entry((path, file.sum.hash.likeliest(), file.sum.hash.is_guessed())).or_insert(file);
            if first.sum != file.sum || first.size != file.size {
                let problem = format_args!("it gives the file of line {} another digest", first.line);
                return Err(at_line(file.line, problem));
            }
        }
        Ok(self)
    }
}

impl Format {
    fn detect(first_line: &[u8], naming: Naming) -> Self {
        if first_line.starts_with(hashdeep::MAGIC) {
            Self::Hashdeep(hashdeep::HashColumns::default())
        } else if sfv::parse(first_line).is_some() && !Forms::may_start(first_line, naming) {
            Self::Sfv
        } else {
            Self::Mixed
        }
    }
}

fn is_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [b'#' | b';', ..])
}

fn at_line(number: u64, problem: impl std::fmt::Display) -> Error {
    Error::usage(problem).at_line(number)
}

/// Decodes hex in either case.
fn hex_digest(field: &[u8]) -> Option<Vec<u8>> {
    base16ct::mixed::decode_vec(field).ok().filter(|digest| !digest.is_empty())
}

/// A digest that must have the length of `kind`.
fn sum_of(kind: SumKind, digest: Vec<u8>) -> Result<Sum, Malformed> {
    if digest.len() != kind.len() {
        let (found, expected) = (2 * digest.len(), 2 * kind.len());
        return Err(format!("the digest has {found} hex digits, and one of {kind} has {expected}"));
    }
    Ok(Sum { kind, digest })
}

/// What comes before the first space or tab, and what comes after it.
fn split_at_blank(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let at = memchr::memchr2(b' ', b'\t', line)?;
    Some((&line[..at], &line[at + 1..]))
}

fn decimal(field: &[u8]) -> Option<u64> {
    str::from_utf8(field).ok()?.parse().ok()
}
