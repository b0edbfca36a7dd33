//! Decides whether a journal belongs to this run, and resumes its work.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

use super::{Run, Summary};
use crate::key::Secret;
use crate::manifest::{Authentic, Header, Shard, salt_of};
use crate::store::{Flaw, Journal, JournalKind, OldJournal, Opening, noted_output};
use crate::text::{escape, hex, shown};
use crate::tree::{SavedRecords, SavedTags};
use crate::warning::Warning;

/// What the lines of a preamble start with, and what they stand for in a message.
const OPTIONS: [(&str, &str); 10] = [
    ("retag-of ", "manifest to start from"),
    ("algorithm ", "algorithm"),
    ("kdf ", "kind of secret, or KDF"),
    ("salt ", "salt"),
    ("shard ", "shard"),
    ("label ", "label"),
    ("walk ", "way to walk"),
    ("metadata ", "choice of metadata"),
    ("patterns ", "list of patterns to exclude"),
    ("cache ", "use of the cache"),
];

/// What a run must have in common with the one that it resumes, beside the header.
#[derive(Clone, Copy, Default)]
pub(in crate::ops) struct ResumeSettings {
    pub no_cache: bool,
    /// The user chose the salt, so it is not taken from the journal.
    pub has_fixed_salt: bool,
    /// The patterns to exclude need not be the same.
    pub may_change_patterns: bool,
    /// From a retag: the salt of the old manifest.
    pub retag_of: Option<[u8; 16]>,
    /// From a retag: the earlier run has already replaced the old manifest.
    pub has_replaced: bool,
    pub shard: Option<Shard>,
    /// The user did not ask for a journal. So an old one that does not fit is replaced, and the journal is removed
    /// once any manifest is written.
    pub is_automatic: bool,
}

/// The place of a run's journal, and the one that an earlier run left there.
pub(in crate::ops) struct Resume {
    path: PathBuf,
    settings: ResumeSettings,
    /// Holds the lock.
    found: Option<OldJournal>,
    /// What was found is of no use to this run.
    is_stale: bool,
}

impl Resume {
    /// Derives the keys of a new manifest. With a `journal` that an earlier run has left, it takes that run's
    /// salt, and fails unless that run had the same secret and options. Before that, `complete` may
    /// give the manifest its patterns.
    pub fn start_manifest(
        run: &Run,
        header: Header,
        secret: &Secret,
        journal: Option<&Path>,
        settings: ResumeSettings,
        mut complete: impl FnMut(&mut Authentic) -> Result<()>,
    ) -> Result<(Authentic, Option<Self>)> {
        let mut resume = journal.map(|path| Self::open(path, settings)).transpose()?;
        loop {
            let earlier_salt = resume.as_ref().and_then(Self::salt).filter(|_| !settings.has_fixed_salt);
            let header = Header { salt: earlier_salt.unwrap_or(header.salt), ..header.clone() };
            let mut manifest = Authentic::empty(header, secret, run.kernel(), &run.pool)?;
            complete(&mut manifest)?;
            if let Some(refusal) = manifest.resume_key().err().filter(|_| resume.is_some()) {
                return if settings.is_automatic { Ok((manifest, None)) } else { Err(refusal) };
            }
            match resume.as_mut().map(|resume| (resume.check(&manifest), resume)) {
                Some((Err(_), resume)) if settings.is_automatic => resume.is_stale = true,
                Some((Err(refusal), _)) => return Err(refusal),
                _ => return Ok((manifest, resume)),
            }
        }
    }

    /// Runs `work` with the tags that were saved, if the run can be resumed. Afterwards the journal is removed,
    /// unless it can still save work.
    pub fn with_saved_tags(
        resume: Option<Self>,
        manifest: &Authentic,
        summary: &mut Summary,
        work: impl FnOnce(Option<&SavedTags>, &mut Summary) -> Result<()>,
    ) -> Result<()> {
        let Some(resume) = resume else { return work(None, summary) };
        let (path, is_automatic) = (shown(&resume.path), resume.settings.is_automatic);
        let saved = resume.load(manifest, summary)?;
        work(Some(&saved), summary)?;
        summary.resumed = saved.recalled();
        summary.warnings.extend(match summary.is_success() || is_automatic && summary.written.is_some() {
            true => saved.journal.remove().err().map(Warning::journal_not_removed),
            false => Some(
                saved.journal.take_failure().map_or(Warning::journal_kept(path), Warning::journal_incomplete),
            ),
        });
        Ok(())
    }

    fn open(path: &Path, settings: ResumeSettings) -> Result<Self> {
        let found = OldJournal::open(path, JournalKind::Resume)?;
        let resume = Self { path: path.to_owned(), settings, found, is_stale: false };
        match resume.found.as_ref().map(OldJournal::start) {
            None | Some(Opening::Nothing | Opening::Preamble(_)) => Ok(resume),
            Some(Opening::Damaged) if settings.is_automatic => Ok(resume),
            Some(Opening::Damaged) => Err(resume.refusal("the journal is damaged or forged")),
            Some(Opening::Other) => {
                Err(Error::usage("the file exists and is not a journal, so it is not replaced")
                    .about_file(path))
            }
        }
    }

    /// The salt of the earlier run. Nothing may be written under it before [`Self::check`] has passed.
    fn salt(&self) -> Option<[u8; 16]> {
        salt_of(self.earlier_preamble()?)
    }

    /// Fails unless the earlier run had the secret and the options of this one.
    fn check(&mut self, manifest: &Authentic) -> Result<()> {
        let Some(earlier) = self.earlier_preamble().map(<[u8]>::to_vec) else { return Ok(()) };
        let now = preamble(manifest.header(), self.settings);
        for (start, option) in OPTIONS {
            let (then, now) = (value(&earlier, start), value(now.as_bytes(), start));
            let may_differ = match start {
                "patterns " => self.settings.may_change_patterns,
                "retag-of " => self.settings.has_replaced && then.is_some(),
                _ => false,
            };
            if then != now && !may_differ {
                let then =
                    then.map_or("none".into(), |then| format!("`{}`", escape(&then[..then.len().min(100)])));
                return Err(
                    self.refusal(format_args!("the journal is of a run with another {option} ({then})"))
                );
            }
        }
        if value(&earlier, "key-check ") != value(now.as_bytes(), "key-check ") {
            return Err(self.refusal("the journal is of a run with another key or passphrase"));
        }
        let key = manifest.resume_key()?;
        match self.found.as_mut().is_some_and(|found| found.authenticate(key)) {
            true => Ok(()),
            false => Err(self.refusal("the journal is damaged or forged")),
        }
    }

    /// Reads what the earlier run finished, and opens the journal for this one.
    fn load(self, manifest: &Authentic, summary: &mut Summary) -> Result<SavedTags> {
        let (key, preamble) = (manifest.resume_key()?, preamble(manifest.header(), self.settings));
        let (has_preamble, mut earlier) = (self.earlier_preamble().is_some(), SavedRecords::default());
        let journal = match self.found {
            Some(mut found) if has_preamble => {
                let add = |record: &[u8]| {
                    if noted_output(record).is_none() {
                        earlier.add_record(record);
                    }
                };
                if found.replay(key, add)? == Some(Flaw::Altered) {
                    summary.warnings.push(Warning::journal_altered(shown(&self.path)));
                }
                found.carry_on(key)?
            }
            Some(found) => found.start_again(key, preamble.as_bytes())?,
            None => Journal::create(&self.path, JournalKind::Resume, key, preamble.as_bytes())?,
        };
        Ok(SavedTags::new(journal, earlier))
    }

    fn earlier_preamble(&self) -> Option<&[u8]> {
        match self.found.as_ref()?.start() {
            Opening::Preamble(preamble) if !self.is_stale => Some(preamble),
            _ => None,
        }
    }

    fn refusal(&self, reason: impl Display) -> Error {
        Error::usage(format_args!("{reason}; run as before, or remove the journal to start again"))
            .about_file(&self.path)
    }
}

/// The header, with a count and a hash in the place of the patterns, which may be very long. No tag depends
/// on the serial, so the run that finishes chooses it.
fn preamble(header: &Header, settings: ResumeSettings) -> String {
    let mut text = Header { excludes: Vec::new(), serial: None, ..header.clone() }.to_string();
    if !header.excludes.is_empty() {
        let patterns: Vec<_> = header.excludes.iter().map(|pattern| escape(pattern.as_bytes())).collect();
        let hash = blake3::hash(patterns.join("\n").as_bytes()).to_hex();
        text += &format!("patterns {} with the hash {hash:.16}\n", patterns.len());
    }
    text.extend(settings.retag_of.map(|salt| format!("retag-of {}\n", hex(&salt))));
    text.extend(settings.shard.map(|shard| format!("shard {shard}\n")));
    text + if settings.no_cache { "cache bypassed\n" } else { "cache used\n" }
}

fn value<'a>(preamble: &'a [u8], start: &str) -> Option<&'a [u8]> {
    preamble.split(|&byte| byte == b'\n').find_map(|line| line.strip_prefix(start.as_bytes()))
}
