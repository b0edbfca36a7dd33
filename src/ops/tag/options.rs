//! The options of `tag`, and the header that they make.

use std::ffi::OsString;
use std::num::NonZeroU64;
use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::hash::Algorithm;
use crate::key::{Kdf, Secret, fill_randomly};
use crate::manifest::{Columns, Header, Shard};
use crate::ops::SumsFile;
use crate::ops::shared::against::ListSet;
use crate::ops::shared::options::options;
use crate::ops::shared::{ResumeSettings, SumLists};
use crate::parity::Share;
use crate::store::{Origin, Output, PatternFile, RunFiles};

options! {
    /// What to tag, and how. The options that change a manifest are recorded in it.
    pub struct TagOptions: reading, inputs, lists {
        /// The files and trees, at least one. They are recorded as they are spelled here.
        pub paths: Vec<PathBuf>,
        /// Look for `paths` in this directory, absolute ones too.
        pub directory: Option<PathBuf>,
        /// The hash function. In a signed manifest, `blake3` takes the place of the default, and no other can.
        pub algorithm: Algorithm,
        /// How a passphrase is stretched. By default Argon2id with 64 MiB, 3 passes and 4 lanes.
        pub kdf: Option<Kdf>,
        /// A fixed salt, for a reproducible manifest. By default a new random one.
        pub salt: Option<[u8; 16]>,
        /// What the manifest is for. Verification can require it.
        pub label: Option<OsString>,
        /// The serial to start at. By default a directory's own manifest and a signed one have 1, and any other has none.
        pub serial: Option<NonZeroU64>,
        /// Glob patterns for what to leave out of directories. The last that matches decides, and one that
        /// starts with `!` brings back.
        pub excludes: Vec<String>,
        /// Files with more patterns, which `excludes` override.
        pub exclude_files: Vec<PatternFile>,
        /// Also record the patterns of each `.gitignore` in the trees, and leave out `.git`. All other patterns
        /// override these.
        pub gitignore: bool,
        /// Set by [`Self::make_like`], to the `excludes` that it has replaced.
        pub(super) excludes_before_like: Option<Vec<String>>,
        /// Follow symbolic links in directories. Those in `paths` are always followed.
        pub follow_links: bool,
        /// Do not enter directories on other file systems.
        pub one_file_system: bool,
        /// The metadata to record.
        pub metadata: Columns,
        /// Write the manifest even if it covers no file.
        pub allow_empty: bool,
        /// Set by [`Self::make_like`], for a manifest of an earlier format.
        pub(super) is_before_format_3: bool,
        /// Set by [`init`](crate::init), and by [`Self::make_like`] for a directory's own manifest.
        pub(in crate::ops) dot_brwsum: bool,
        /// Set by `init` alone.
        pub(in crate::ops) is_init: bool,
        /// The file that the secret came from, to get a warning if it is among those tagged.
        pub secret_file: Option<PathBuf>,
        /// Where scrubs keep [a state for each copy](crate::ScrubOptions::state_per_copy). [`init`](crate::init)
        /// records a pattern for it, if it lies in the directory.
        pub state_directory: Option<PathBuf>,
        /// Lists for other tools. One that lies in a tagged tree gets an entry.
        pub sums: Vec<SumsFile>,
        /// Pass over what the lists have, and is gone. Otherwise nothing is written then, as when a listed file differs.
        pub ignore_missing: bool,
        /// [Protect](crate::protect) the manifest with this much parity, once it is whole and in its file.
        pub parity: Option<Share>,
        /// Read only this share of the entries, and write a part for [`merge`](crate::merge). All parts need the
        /// same `salt`, paths and options. A part cannot lie in a directory that is tagged.
        pub shard: Option<Shard>,
    }
}

impl TagOptions {
    /// Refuses what cannot go with parity or a shard, before any work.
    pub(super) fn refuse_conflicts(&self, has_stream: bool, output: &Output) -> Result<()> {
        let is_whole_file = output.origin.path().is_some() && !has_stream && self.shard.is_none();
        let conflict = match self.shard {
            _ if self.parity.is_some() && !is_whole_file => {
                "parity needs a whole manifest in a file, and no stream"
            }
            None => return Ok(()),
            _ if self.salt.is_none() => "all parts need the same salt, so it must be given",
            _ if has_stream => "a stream cannot be tagged in parts: only one of them would read it",
            _ if !self.against.is_empty() => {
                "a list of checksums cannot be checked in parts: none could vouch for it all"
            }
            _ => return output.existing_file().map_or(Ok(()), super::part::refuse_unless_part),
        };
        Err(Error::usage(conflict))
    }

    pub(super) fn files(&self, output: &Output, sums: &SumLists, lists: &[ListSet]) -> Result<RunFiles> {
        let inputs = lists.iter().flat_map(ListSet::files);
        let secret = self.secret_file.iter().map(|file| ("the secret", Origin::file(file)));
        let inputs = inputs.chain(secret).chain(self.inputs().files());
        let journal = output.journal.as_deref().map(|journal| ("the journal", Origin::file(journal)));
        RunFiles::new(output.origin.clone(), inputs, journal.into_iter().chain(sums.files()))
    }

    pub(super) fn resume_settings(&self) -> ResumeSettings {
        ResumeSettings {
            no_cache: self.no_cache,
            has_fixed_salt: self.salt.is_some(),
            may_change_patterns: self.gitignore || !self.against.is_empty(),
            shard: self.shard,
            is_automatic: self.is_init,
            ..Default::default()
        }
    }

    /// The header of the new manifest, without its key check. It has patterns only if it is made like another.
    pub(in crate::ops) fn header(&self, secret: &Secret) -> Result<Header> {
        self.algorithm.require_fit_for_tags()?;
        let is_signed = secret.is_for_signatures();
        let kdf = match (self.kdf, secret.is_key()) {
            (None | Some(Kdf::None), _) if is_signed => Kdf::None,
            _ if is_signed => return Err(Error::usage("a signed manifest has no secret, and so no KDF")),
            (Some(Kdf::None), _) => {
                return Err(Error::usage("a manifest without a KDF needs a key that signs"));
            }
            (None | Some(Kdf::Key), true) => Kdf::Key,
            (Some(_), true) => {
                return Err(Error::usage("a KDF and its costs are for a passphrase, and a key was given"));
            }
            (Some(Kdf::Key), false) => return Err(Error::usage("a passphrase cannot be used as a key")),
            (kdf, false) => kdf.unwrap_or(Kdf::argon2id(None, None, None)),
        };
        kdf.check_limits().map_err(Error::usage)?;
        if self.label.as_ref().is_some_and(|label| label.is_empty()) {
            return Err(Error::usage("a label cannot be empty"));
        }
        let mut salt = self.salt.unwrap_or_default();
        if self.salt.is_none() {
            fill_randomly(&mut salt)?;
        }
        let needs_blake3 = is_signed && self.algorithm == Algorithm::default();
        let mut header = Header {
            algorithm: if needs_blake3 { Algorithm::blake3() } else { self.algorithm },
            kdf,
            salt,
            key_check: [0; 8],
            part: None,
            serial: None,
            label: self.label.as_ref().map(|label| label.as_encoded_bytes().to_vec()),
            follow_links: self.follow_links,
            one_file_system: self.one_file_system,
            dot_brwsum: self.dot_brwsum,
            columns: self.metadata.without_repeats(),
            is_before_format_3: self.is_before_format_3,
            excludes: if self.excludes_before_like.is_some() { self.excludes.clone() } else { Vec::new() },
        };
        if self.dot_brwsum {
            (header.excludes, header.is_before_format_3) = (header.patterns().to_vec(), false);
        }
        header.set_serial(self.serial.or((self.dot_brwsum || is_signed).then_some(NonZeroU64::MIN)))?;
        Ok(header)
    }
}
