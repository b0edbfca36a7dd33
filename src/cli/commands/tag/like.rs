//! `brwsum tag --like`.

use std::collections::BTreeSet;
use std::path::Path;

use brwsum::{Kdf, Secret, TagOptions};

use super::RecordFlags;
use crate::cli::failure::{Failure, Result};
use crate::cli::flags::ColumnName;
use crate::cli::input::{ManifestFile, SecretOrigin};
use crate::cli::output::Console;

impl RecordFlags {
    /// Gives `options` the salt and the options of the manifest in `file`, and returns its secret.
    pub fn take_from(
        &self,
        file: &Path,
        origin: &SecretOrigin,
        options: &mut TagOptions,
        console: &Console,
    ) -> Result<Secret> {
        let mut manifest = ManifestFile::open(file)?;
        let secrets = origin.read_each(console, || manifest.peek_kdf())?;
        let from_flags = options.clone();
        let secret = manifest.pass_to(|input| match &secrets[..] {
            [(only, _)] => options.make_like(input, only),
            keys => options.make_like(input, &Secret::any_of(keys.iter().map(|(key, _)| key))?),
        })?;
        options.secret_file =
            secrets.iter().find(|(given, _)| *given == secret).and_then(|&(_, file)| Some(file?.into()));
        match self.contradiction(&from_flags, options) {
            Some(flag) => Err(Failure::usage(format_args!(
                "{flag} contradicts --like: the manifest was made otherwise"
            ))
            .with_advice("`brwsum show` tells how")
            .about_file(file)),
            None => Ok(secret),
        }
    }

    /// The first flag whose value differs from that in the manifest.
    fn contradiction(&self, asked: &TagOptions, has: &TagOptions) -> Option<&'static str> {
        let (stretch, [memory, passes, lanes]) = match has.kdf {
            Some(Kdf::Argon2id { memory, passes, lanes }) => (Some(true), [memory, passes, lanes].map(Some)),
            Some(Kdf::Blake3) => (Some(false), [None; 3]),
            _ => (None, [None; 3]),
        };
        // With files of patterns, the run itself compares them all.
        let types_all_patterns =
            !self.excludes.exclude.is_empty() && self.excludes.exclude_from.is_empty() && !self.gitignore;
        // Their order matters once one brings something back.
        let has_other_patterns = match asked.excludes.iter().any(|pattern| pattern.starts_with('!')) {
            true => asked.excludes != has.excludes,
            false => BTreeSet::from_iter(&asked.excludes) != BTreeSet::from_iter(&has.excludes),
        };
        let kdf = &self.kdf;
        let flags = [
            ("--algorithm", self.algorithm.is_given() && asked.algorithm != has.algorithm),
            ("--salt", self.salt.is_some() && self.salt != has.salt),
            ("--kdf", kdf.stretch().is_some() && kdf.stretch() != stretch),
            ("--kdf-memory", kdf.kdf_memory.is_some() && kdf.kdf_memory != memory),
            ("--kdf-passes", kdf.kdf_passes.is_some() && kdf.kdf_passes != passes),
            ("--kdf-lanes", kdf.kdf_lanes.is_some() && kdf.kdf_lanes != lanes),
            (
                "--metadata",
                !self.metadata.is_empty()
                    && ColumnName::resolve_like(&self.metadata, has.metadata) != has.metadata,
            ),
            ("--exclude", types_all_patterns && has_other_patterns),
            ("--follow-links", self.follow_links && !has.follow_links),
            ("--one-file-system", self.one_file_system && !has.one_file_system),
        ];
        flags.into_iter().find_map(|(flag, contradicts)| contradicts.then_some(flag))
    }
}
