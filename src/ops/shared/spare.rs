//! Finds a good copy of a manifest that is damaged, and checks the spare of one that is not.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::Run;
use crate::compare::Verdict;
use crate::error::{Error, ErrorKind, Hint, Result};
use crate::key::Kdf;
use crate::manifest::{Authentic, Likeness, MAX_SIZE, RecordedPathBuf, Trust};
use crate::read::{RandomAccess, ReadContext};
use crate::store::{DotBrwsum, Origin, kdf_in};
use crate::sys::{self, FileType};
use crate::text::{as_typed, hex};

/// What may take the place of a damaged manifest.
pub(in crate::ops) struct StandIn {
    pub manifest: Authentic,
    pub text: Vec<u8>,
    /// The file that it is from. `None` if it is spliced from the damaged one and the spare.
    pub file: Option<PathBuf>,
    /// The copy of the tree that has that file.
    pub copy: Option<PathBuf>,
}

impl Run {
    /// Looks in the spare and in the `copies` of the tree for the manifest that has failed with `damage`.
    /// An error says why the one that was found cannot be used.
    pub fn find_stand_in(
        &self,
        origin: &Origin,
        damage: &Error,
        trust: Trust,
        copies: &[PathBuf],
    ) -> Result<Option<StandIn>> {
        use io::ErrorKind::{OutOfMemory, PermissionDenied};
        let is_damage = match damage.kind() {
            ErrorKind::Io(kind) => !matches!(kind, OutOfMemory | PermissionDenied),
            kind => matches!(kind, ErrorKind::Damaged | ErrorKind::WrongSecret),
        };
        let sources = origin.other_copies(copies);
        let Some(path) = origin.current_file().filter(|_| is_damage && !sources.is_empty()) else {
            return Ok(None);
        };
        let reading = self.read_context();
        let (remains, spare) = (read(path, &reading)?, origin.spare().map(|spare| read(&spare, &reading)));
        let spare = spare.transpose()?.unwrap_or_default();
        let last_replaced = origin.dot_brwsum.as_ref().and_then(DotBrwsum::last_in_history);
        // An older manifest is authentic too. The remains, the spare or an expected seal must show that it is not one.
        let is_current = |manifest: &Authentic, text: &[u8], is_own: bool| {
            let likeness = manifest.likeness(text, &remains);
            // Under another key, only the seal tells a damaged salt from a manifest that was made anew.
            if likeness == Likeness::SameSeal || damage.kind() == ErrorKind::WrongSecret {
                return likeness == Likeness::SameSeal;
            }
            let is_like_spare =
                || matches!(manifest.likeness(text, &spare), Likeness::SameSeal | Likeness::SameSerial);
            let seems_current = match likeness {
                Likeness::SameSerial => true,
                Likeness::Later | Likeness::Unknown => is_own || is_like_spare(),
                _ => false,
            };
            trust.seal.is_some()
                || seems_current && last_replaced.is_none_or(|last| manifest.header().serial > Some(last))
        };

        let whole = sources.into_iter().map(|(file, copy)| (read(&file, &reading), Some(file), copy));
        let spliced = [(&remains, &spare), (&spare, &remains)].into_iter().filter_map(|(a, b)| splice(a, b));
        let (mut refusal, mut tried) = (None, Vec::new());
        // Each try derives the keys. What could not be read may be readable now.
        tried.extend((!matches!(damage.kind(), ErrorKind::Io(_))).then(|| blake3::hash(&remains)));
        for (text, file, copy) in whole.chain(spliced.map(|text| (Ok(text), None, None))) {
            let text = text?;
            let hash = blake3::hash(&text);
            if tried.contains(&hash) {
                continue;
            }
            tried.push(hash);
            let error = match self.authenticate_text(&text[..], origin, trust) {
                Ok(manifest) if is_current(&manifest, &text, copy.is_none()) => {
                    return Ok(Some(StandIn { manifest, text, file, copy }));
                }
                Ok(manifest) => {
                    let seal = manifest.seal().unwrap_or_default();
                    let serial = manifest.header().serial.map(|serial| format!("the serial {serial} and "));
                    let has = format!("it has {}the seal {}", serial.unwrap_or_default(), hex(&seal));
                    Error::damaged(format_args!("this one is authentic, but may be older: {has}"))
                        .with_hint(Hint::ExpectSeal)
                }
                Err(error) if error.kind() == ErrorKind::Damaged => continue,
                Err(error) => error,
            };
            if refusal.as_ref().is_none_or(|first: &Error| first.hint().is_none() && error.hint().is_some()) {
                refusal = Some(error.about_file(file.as_deref().unwrap_or(path)).about(damage));
            }
        }
        self.pool.fail_if_cancelled()?;
        refusal.filter(|_| damage.kind() != ErrorKind::WrongSecret).map_or(Ok(None), Err)
    }

    /// Adds to the `error` of a manifest the hint to repair or to salvage it, if one of those would work.
    pub(super) fn advise(&self, error: Error, origin: &Origin, trust: Trust) -> Error {
        match (self.find_stand_in(origin, &error, trust, &[]), error.kind()) {
            (Ok(Some(_)), ErrorKind::WrongSecret) => {
                let error = Error::damaged("the manifest is damaged: its salt or kdf line was altered");
                origin.name_in(error).with_hint(Hint::Repair)
            }
            (Ok(Some(_)), _) => error.with_hint(Hint::Repair),
            _ => hint_at_salvage(error, origin),
        }
    }
}

/// For the `error` of a manifest that cannot be repaired. A salvage needs its header.
pub(in crate::ops) fn hint_at_salvage(error: Error, origin: &Origin) -> Error {
    let is_damaged = error.kind() == ErrorKind::Damaged && error.hint().is_none();
    match is_damaged && origin.current_file().and_then(kdf_in).is_some_and(|kdf| kdf != Kdf::None) {
        true => error.with_hint(Hint::Salvage),
        false => error,
    }
}

/// The spare, and what is wrong with it, unless it is the same manifest. Equal bytes show that without parsing.
pub(in crate::ops) fn check_spare(
    manifest: &Authentic,
    origin: &Origin,
    reading: &ReadContext,
) -> Result<Option<(PathBuf, Verdict)>> {
    const CHUNK: usize = 1 << 20;
    let is_stray = origin.dot_brwsum.is_some() && manifest.header().serial.is_none();
    let Some((path, spare)) = origin.current_file().zip(origin.spare()).filter(|_| !is_stray) else {
        return Ok(None);
    };
    let are_equal = |(a, b): (RandomAccess, RandomAccess)| {
        let chunk = |file: &RandomAccess, offset: u64| {
            let mut bytes = vec![0; CHUNK.min((a.stat.size - offset) as usize)];
            file.read_exact_at(&mut bytes, offset).ok().map(|()| bytes)
        };
        a.stat.size == b.stat.size
            && (0..a.stat.size)
                .step_by(CHUNK)
                .all(|at| chunk(&a, at).is_some_and(|it| Some(it) == chunk(&b, at)))
    };
    if open_regular(path, reading).zip(open_regular(&spare, reading)).is_some_and(are_equal)
        || !origin.is_unchanged()
    {
        return Ok(None);
    }
    let verdict = match manifest.read_back(&read(&spare, reading)?[..], reading.pool) {
        Ok(found) if Some(found.seal()) == manifest.seal() => return Ok(None),
        Ok(_) => Verdict::Changed,
        Err(_) if spare.symlink_metadata().is_err() => Verdict::Missing,
        Err(_) => Verdict::Corrupt,
    };
    Ok(Some((spare, verdict)))
}

/// How results spell `file`, which is the manifest or its spare.
pub(in crate::ops) fn result_path(file: &Path, origin: &Origin) -> RecordedPathBuf {
    let name = origin.dot_brwsum.as_ref().and(file.file_name()).map(|name| Path::new(".brwsum").join(name));
    RecordedPathBuf::normalize(&as_typed(name.as_deref().unwrap_or(file)))
}

/// `None` for all but a regular file that opens.
pub(in crate::ops) fn open_regular<'a>(
    path: &Path,
    reading: &'a ReadContext<'a>,
) -> Option<RandomAccess<'a>> {
    sys::stat_path(path).ok().filter(|stat| stat.file_type == FileType::File)?;
    let file = File::open(path).ok()?;
    sys::stat_file(&file).ok().map(|stat| RandomAccess::new(reading, file, stat))
}

/// All that can be read of a manifest, with zeros for bad sectors.
fn read(path: &Path, reading: &ReadContext) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    if let Some(file) = open_regular(path, reading).filter(|file| (1..=MAX_SIZE).contains(&file.stat.size)) {
        let len = usize::try_from(file.stat.size).unwrap_or(usize::MAX);
        text.try_reserve_exact(len).map_err(|error| Error::out_of_memory(error).about_file(path))?;
        text.resize(len, 0);
        let _ = file.read_skipping_errors(&mut text, 0);
    }
    reading.pool.fail_if_cancelled().map(|()| text)
}

/// The start of `first` and the rest of `second`. They meet in the longest stretch between two differences.
fn splice(first: &[u8], second: &[u8]) -> Option<Vec<u8>> {
    let differences = (0..=first.len().min(second.len())).filter(|&at| first.get(at) != second.get(at));
    let (before, at) = differences.clone().zip(differences.skip(1)).max_by_key(|(before, at)| at - before)?;
    (at > before + 1).then(|| [&first[..at], &second[at..]].concat())
}
