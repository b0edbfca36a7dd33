//! A directory that holds one state for each manifest and copy.

use std::fs::DirEntry;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::copies::Copies;
use super::history::History;
use super::state::{END, State};
use crate::compare::Verdict;
use crate::error::{Error, Result};
use crate::manifest::{Authentic, Entry, EntryIndex, RecordedPathBuf, pattern_for};
use crate::store::{create_private_directory, directory_of, way_down};
use crate::sys;
use crate::text::hex;
use crate::tree::{Tree, recorded_path};

const SUFFIX: &str = ".scrub";
/// A state is removed once it has not been used for `MAX_IDLE`, and `ALWAYS_KEPT` others were used later.
const MAX_IDLE: Duration = Duration::from_secs(366 * 86_400);
const ALWAYS_KEPT: usize = 64;

pub(in crate::ops) struct StateDirectory<'a>(pub &'a Path);

impl StateDirectory<'_> {
    /// The state of these `copies`, which may not exist yet. Its name depends on no entry, so it outlasts an
    /// update. Each tree gives a name, since an update may add another tree in front of it.
    pub(super) fn state_of(&self, manifest: &Authentic, copies: &Copies) -> PathBuf {
        let named = |identity: &[u8]| self.file(manifest, &[b"state", identity], SUFFIX);
        let mut names = copies.identities().map(|identity| named(&identity));
        let first = names.next().unwrap_or_else(|| named(b""));
        if first.exists() { first } else { names.find(|name| name.exists()).unwrap_or(first) }
    }

    /// Makes the directory, and removes the stale states other than `own`. Fails if a check of the `tree` would
    /// see the states.
    pub(super) fn prepare(&self, own: &Path, manifest: &Authentic, tree: &Tree) -> Result<()> {
        let trees = manifest.list().tops().filter(|top| !top.kind().has_tag()).map(Entry::path);
        let mut inside = trees.filter_map(|top| {
            let below = way_down(&tree.real_path(&top)?, self.0)?;
            Some(below.iter().fold(top, |path, name| path.join(name.as_encoded_bytes())))
        });
        let is_seen =
            |path: &RecordedPathBuf| !manifest.excludes().covers_file(&path.join(SUFFIX.as_bytes()));
        if let Some(pattern) = inside.find(is_seen).as_deref().map(pattern_for) {
            let message = format_args!(
                "the place for states lies in the tree, where a state would be an added file; \
                 name a state elsewhere, or let an update exclude `{pattern}`"
            );
            return Err(Error::usage(message).about_file(self.0));
        }
        create_private_directory(self.0)?;
        self.remove_stale(own);
        Ok(())
    }

    fn remove_stale(&self, own: &Path) {
        let with_age = |file: DirEntry| {
            let name = file.file_name();
            let digits = name.to_str()?.strip_suffix(SUFFIX)?;
            let is_state = digits.len() == 32 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
            let age = file.metadata().ok()?.modified().ok()?.elapsed().ok()?;
            (is_state && file.path() != own).then(|| (age, file.path()))
        };
        let mut states =
            Vec::from_iter(self.0.read_dir().into_iter().flatten().flatten().filter_map(with_age));
        states.sort_unstable();
        for (_, stale) in states.iter().skip(ALWAYS_KEPT).filter(|(age, _)| *age > MAX_IDLE) {
            let _ = std::fs::remove_file(stale);
        }
    }

    /// The empty file that says that a scrub has found `parity` for this manifest. Without it, parity that was
    /// deleted whole could not be told from none.
    pub fn parity_marker(&self, manifest: &Authentic, parity: &Path) -> Option<PathBuf> {
        let real = sys::canonicalize(directory_of(parity)).ok()?.join(parity.file_name()?);
        Some(self.file(manifest, &[b"parity", real.as_os_str().as_encoded_bytes()], ".protected"))
    }

    fn file(&self, manifest: &Authentic, named_after: &[&[u8]], suffix: &str) -> PathBuf {
        self.0.join(hex(&manifest.journal_key().mac(named_after).0[..16]) + suffix)
    }

    /// The pattern that leaves this directory out of `top`, if it lies in there. It is then made now, or the
    /// directories above it would later be additions.
    pub fn leave_out_of(&self, top: &Path) -> Result<Option<String>> {
        let Some(below) = way_down(top, self.0).filter(|below| below.file_name().is_some()) else {
            return Ok(None);
        };
        create_private_directory(self.0)?;
        Ok(Some(pattern_for(&recorded_path(&below)?)))
    }

    /// Notes in the state of this `tree`, if it has one, that the `mended` entries are intact.
    pub fn note_mended(&self, mended: &[EntryIndex], manifest: &Authentic, tree: &Tree) -> Result<()> {
        let copies = Copies::identify(manifest.list(), tree, manifest.journal_key());
        let path = self.state_of(manifest, &copies);
        if mended.is_empty() || !path.exists() {
            return Ok(());
        }
        let (mut state, checks) = State::read(&path, manifest, true)?;
        let ((history, _), journal) = (History::new(manifest.list(), copies, checks, ""), state.begin()?);
        journal.saving_during(|| {
            for entry in mended.iter().map(|&index| manifest.list().get(index)) {
                history
                    .damage(entry)
                    .and_then(|_| history.note(entry, Verdict::Ok))
                    .inspect(|it| journal.add(it));
            }
            journal.add(END);
        });
        journal.take_failure().map_or(Ok(()), Err)
    }
}
