//! The lists for other tools that a run writes beside its own work.

use std::path::{Path, PathBuf};

use super::Summary;
use crate::error::{Error, Result};
use crate::manifest::RecordedPath;
use crate::store::{Destination, Journal, RunFile};
use crate::sums::{self, Sum, SumKind};
use crate::warning::Warning;

/// A list of sums to write in the same pass, for `sha256sum -c`, `b3sum -c` and their kin.
///
/// It has a line for each file under its recorded path, and is written only if the run succeeds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SumsFile {
    /// MD5, SHA-1, SHA-224, SHA-256, SHA-384, SHA-512, BLAKE2b or BLAKE3.
    pub kind: SumKind,
    /// `None` is standard output.
    pub path: Option<PathBuf>,
    /// Replace a file that is empty, or is such a list.
    pub replace: bool,
}

impl SumsFile {
    /// A list in a file that must not exist yet.
    pub fn new(kind: SumKind, path: impl Into<PathBuf>) -> Self {
        Self { kind, path: Some(path.into()), replace: false }
    }
}

struct PendingList {
    kind: SumKind,
    output: Destination,
    text: Vec<u8>,
}

pub(in crate::ops) struct SumLists(Vec<PendingList>);

impl SumLists {
    /// Checks that each list can be written. One that the run of the `journal` wrote may be replaced.
    pub fn open(files: &[SumsFile], journal: Option<&Path>) -> Result<Self> {
        let mut lists = Vec::new();
        for &SumsFile { kind, ref path, replace } in files {
            use SumKind::{Blake2b, Blake3, Md5, Sha1, Sha224, Sha256, Sha384, Sha512};
            if !matches!(kind, Md5 | Sha1 | Sha224 | Sha256 | Sha384 | Sha512 | Blake2b(_) | Blake3) {
                return Err(Error::usage(format_args!("lists of {kind} can be read, and not written")));
            }
            let output = Destination::for_sums(path.as_deref(), replace, journal)?;
            lists.push(PendingList { kind, output, text: Vec::new() });
        }
        Ok(Self(lists))
    }

    pub fn kinds(&self) -> Vec<SumKind> {
        self.0.iter().map(|list| list.kind).collect()
    }

    pub fn files(&self) -> impl Iterator<Item = RunFile> {
        self.0.iter().map(|list| ("a list of sums", list.output.origin.clone()))
    }

    /// Fails if one of these files could not be checked from a list, so that no hashing is wasted.
    pub fn check_names(
        &self,
        files: impl Iterator<Item = impl std::ops::Deref<Target = RecordedPath>>,
    ) -> Result<()> {
        for path in files.take_while(|_| !self.0.is_empty()) {
            for list in &self.0 {
                sums::check_name(list.kind, path.as_bytes())
                    .map_err(|why| Error::usage(why).about_entry(&path))?;
            }
        }
        Ok(())
    }

    pub fn add(&mut self, path: &RecordedPath, sums: &[Sum]) {
        for list in &mut self.0 {
            if let Some(sum) = sums.iter().find(|sum| sum.kind == list.kind) {
                sums::push_line(&mut list.text, sum, path.as_bytes());
            }
        }
    }

    /// Writes the lists if the run has succeeded, and otherwise says that it did not.
    pub fn write(self, summary: &mut Summary, journal: Option<&Journal>) -> Result<()> {
        for PendingList { output, text, .. } in self.0 {
            if !summary.is_success() {
                summary.warnings.push(Warning::sums_not_written(&output.origin));
                continue;
            }
            if text.is_empty() {
                summary.warnings.push(Warning::sums_empty(&output.origin));
            }
            journal.inspect(|journal| journal.note_output(blake3::hash(&text)));
            output.write(&text, &mut summary.warnings)?;
        }
        Ok(())
    }
}
