//! From a manifest that is well formed to one that may be acted on.

use std::ffi::OsStr;
use std::io::Read;
use std::num::NonZeroU64;

use crate::error::{Error, ErrorKind, Hint, Result};
use crate::hash::Kernel;
use crate::key::{Keys, MacKey, SealUse, Secret, Signer, Tag, Tagger};
use crate::manifest::write::SEAL_LINE;
use crate::manifest::{
    Attributes, Entry, Excludes, Header, List, Manifest, Metadata, PerEntry, RecordedPath, pattern_list,
};
use crate::run::Pool;
use crate::text::{escape, hex};

/// A manifest that may be acted on.
///
/// It is never a part. It comes from [`Trust::authenticate`], or is new and has no entries.
pub(crate) struct Authentic {
    header: Header,
    list: List,
    excludes: Excludes,
    keys: Keys,
    seal: Option<Tag>,
    signer: Option<Signer>,
    size: u64,
}

/// What a manifest must fit to be believed: a secret or signers, and any label, seal and serial that are expected.
#[derive(Clone, Copy)]
pub(crate) struct Trust<'a> {
    pub secret: &'a Secret,
    pub label: Option<&'a OsStr>,
    pub seal: Option<[u8; 32]>,
    pub min_serial: Option<NonZeroU64>,
}

impl Trust<'_> {
    /// Reads a manifest, and seals the very text that is parsed.
    pub fn authenticate(&self, source: impl Read, kernel: Kernel, pool: &Pool) -> Result<Authentic> {
        let (mut keys, mut size) = (None, SEAL_LINE);
        let manifest = Manifest::read_showing(source, pool, &mut |header, text| {
            let with_sealer = |keys: Keys| (keys.sealer(SealUse::Read), keys);
            let derive = || header.checked_keys(self.secret, kernel, pool).map(with_sealer);
            // A wrong secret is only reported of a manifest that is well formed.
            if let Ok((sealer, _)) = keys.get_or_insert_with(derive) {
                sealer.update_in_parallel(pool, text);
            }
            size += text.len() as u64;
        })?;
        let (sealer, keys) = keys.expect("a manifest has a header")?;
        if self.secret.lacks_signers() && self.seal.is_none() {
            let error = Error::usage("the manifest is signed, and no signer was given");
            return Err(error.with_hint(Hint::Signer));
        }
        let signer = sealer.check(manifest.seal, manifest.signature.as_deref())?;
        if let Some(part) = manifest.header.part {
            return Err(part.refusal(ErrorKind::Unexpected));
        }
        self.check_expected(&manifest)?;
        let Manifest { header, list, seal, signature } = manifest;
        size += signature.map_or(0, |signature| "signature \n".len() + signature.len()) as u64;
        let excludes = Excludes::of_recorded(&header.patterns());
        Ok(Authentic { header, list, excludes, keys, seal: Some(seal), signer, size })
    }

    fn check_expected(&self, manifest: &Manifest) -> Result<()> {
        let unexpected = |message| Err(Error::new(ErrorKind::Unexpected, message));
        let label = manifest.header.label.as_deref();
        if let Some(wanted) = self.label.map(OsStr::as_encoded_bytes).filter(|&wanted| Some(wanted) != label)
        {
            let has = label.map_or("no label".into(), |label| format!("the label `{}`", escape(label)));
            return unexpected(format!("the manifest has {has}, and `{}` was expected", escape(wanted)));
        }
        let serial = manifest.header.serial;
        if let Some(least) = self.min_serial.filter(|&least| serial < Some(least)) {
            let has = serial.map_or("no serial".into(), |serial| format!("the serial {serial}"));
            return unexpected(format!("the manifest has {has}, and at least {least} was expected"));
        }
        if self.seal.is_some_and(|wanted| Tag(wanted) != manifest.seal) {
            return unexpected(format!("not the expected manifest: its seal is {}", hex(&manifest.seal.0)));
        }
        Ok(())
    }
}

impl Authentic {
    /// A new manifest without entries. This fills in the key check of `header`.
    pub fn empty(mut header: Header, secret: &Secret, kernel: Kernel, pool: &Pool) -> Result<Self> {
        if secret.count() > 1 {
            return Err(Error::usage("a new manifest is made with one key, and several were given"));
        }
        header.check_if_signed().map_err(Error::usage)?;
        let excludes = Excludes::of_recorded(&header.patterns());
        let keys = header.derive_keys(secret, kernel, pool)?;
        header.key_check = keys.check;
        Self::without_entries(header, excludes, keys)
    }

    fn without_entries(header: Header, excludes: Excludes, keys: Keys) -> Result<Self> {
        let (list, signer) = (List::new(header.layout()), keys.own_signer().cloned());
        let manifest = Self { list, header, excludes, keys, seal: None, signer, size: 0 };
        manifest.check_writable().map(|()| manifest)
    }

    /// Fails if this is signed, and there is no key to sign its next version.
    pub fn check_writable(&self) -> Result<()> {
        if self.header.is_signed() && self.next_signer().is_none() {
            let error = Error::usage("a signed manifest is only written with a key that signs");
            return Err(error.with_hint(Hint::Sign));
        }
        Ok(())
    }

    /// Reads a manifest that this run has written with these keys, to a place where it could have changed.
    pub fn read_back(&self, source: impl Read, pool: &Pool) -> Result<Manifest> {
        let mut sealer = self.keys.sealer(SealUse::ReadBack);
        let manifest = Manifest::read_showing(source, pool, &mut |_, text| sealer.update(text))?;
        sealer.check(manifest.seal, manifest.signature.as_deref())?;
        // One key signs many manifests.
        match manifest.header.salt == self.header.salt {
            true => Ok(manifest),
            false => Err(Error::damaged("another manifest has taken the place of this one")),
        }
    }

    /// Gives the next version of this manifest another label, or none.
    pub fn set_label(&mut self, label: Option<Vec<u8>>) {
        self.header.label = label;
    }

    /// Gives the next version of this manifest [its serial](Header::next_serial).
    pub fn raise_serial(&mut self, wanted: Option<NonZeroU64>) -> Result<()> {
        self.header.set_serial(self.header.next_serial(wanted)?)
    }

    /// Gives the next version of this manifest other patterns, if its format can hold them.
    pub fn set_patterns(&mut self, patterns: Vec<String>) -> Result<()> {
        if let Some(need) = pattern_list::beyond_format_2(&patterns)
            && self.header.is_before_format_3
        {
            return Err(self.header.too_old_for(need));
        }
        (self.excludes, self.header.excludes) = (Excludes::of_recorded(&patterns), patterns);
        self.header.check_if_signed().map_err(Error::usage)
    }

    /// Takes the `dropped` entries out of the next version of this manifest.
    pub fn remove(&mut self, dropped: &PerEntry<bool>) {
        self.list.remove(dropped);
    }

    /// The manifest that parts with this `header` are merged into. The secret must fit its key check.
    ///
    /// Only the seals of the parts prove the header, so all must be checked before anything is sealed.
    pub fn empty_for_merge(header: Header, secret: &Secret, pool: &Pool) -> Result<Self> {
        let keys = header.checked_keys(secret, Kernel::Auto, pool)?;
        // A merge lists no directory, so the patterns need not be compiled.
        Self::without_entries(header, Excludes::default(), keys)
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Whether this is a directory's own manifest, and covers all of it.
    pub fn is_of_a_directory(&self) -> bool {
        self.header.dot_brwsum && self.list.find(RecordedPath::CURRENT).is_some()
    }

    pub fn list(&self) -> &List {
        &self.list
    }

    pub fn excludes(&self) -> &Excludes {
        &self.excludes
    }

    /// `None` for a manifest that has not been written yet.
    pub fn seal(&self) -> Option<[u8; 32]> {
        self.seal.map(|seal| seal.0)
    }

    /// Who signed it, or for a new manifest, who will.
    pub fn signer(&self) -> Option<&Signer> {
        self.signer.as_ref()
    }

    /// Who signs its next version.
    pub fn next_signer(&self) -> Option<&Signer> {
        self.keys.own_signer()
    }

    /// The size in bytes of the manifest as it was written.
    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn tagger(&self) -> &Tagger {
        &self.keys.tagger
    }

    /// The columns for these attributes of `path`. They must be sorted by name.
    pub fn tag_attributes(&self, all: &[(Vec<u8>, Vec<u8>)], path: &RecordedPath) -> Attributes {
        Attributes::new(all, path, &self.header, self.tagger())
    }

    /// The metadata of `entry`, as it would be recorded at the path that it has moved `to`.
    pub fn moved_metadata(&self, entry: Entry, to: &RecordedPath) -> Metadata {
        let metadata = entry.record().metadata;
        Metadata {
            attributes: metadata.attributes.moved(&entry.path(), to, &self.header, self.tagger()),
            ..metadata
        }
    }

    pub fn journal_key(&self) -> &MacKey {
        &self.keys.journal_key
    }

    /// The key of a journal to resume from. Whoever has it chooses the tags of files that are not read.
    pub fn resume_key(&self) -> Result<&MacKey> {
        let why = "a run that signs through an agent or a token cannot be resumed: it has no secret to guard a journal";
        self.keys.resume_key.as_ref().ok_or_else(|| Error::usage(why))
    }

    pub fn parity_key(&self) -> &MacKey {
        &self.keys.parity_key
    }

    pub(in crate::manifest) fn keys(&self) -> &Keys {
        &self.keys
    }
}
