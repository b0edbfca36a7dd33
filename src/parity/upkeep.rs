//! Brings parity in line with a manifest.
//!
//! New groups are written first, and old ones are removed last. An update replaces its manifest in between. So
//! whichever manifest a kill leaves has all the parity that it needs.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::coverage::{Coverage, Files};
use super::directory::Directory;
use super::fit::Checker;
use super::group::{Group, inverted, shorten};
use super::packing::{Stretch, pack};
use super::set::{beside, find};
use super::settings::Settings;
use super::writer::GroupWriter;
use super::{Parity, Share};
use crate::error::{Context, Error, Result};
use crate::key::Tag;
use crate::manifest::{Authentic, EntryIndex, List};
use crate::read::ReadContext;
use crate::run::Amount;
use crate::store::{Origin, ParityFile, SPARE, create_directory, lock_file};
use crate::sys::{self, Follow};
use crate::text::shown;
use crate::tree::Tree;

/// Which groups that are not full get encoded anew with others. A larger group survives a larger loss.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Merge {
    /// Those that are not much larger than what is added. So each byte is encoded a logarithmic number of times.
    Cheaply,
    All,
}

impl<'a> Parity<'a> {
    /// Locks the parity in the `named` directory, or else where the manifest has it, and makes that if need be.
    pub fn create(
        manifest: &'a Authentic,
        origin: &'a Origin,
        named: Option<&Path>,
        share: Option<Share>,
        reading: &'a ReadContext<'a>,
        wait: bool,
    ) -> Result<Self> {
        let (header, key) = (manifest.header(), manifest.parity_key());
        let old =
            beside(header, origin, reading)?.map(|beside| beside.settings(Some(key))).transpose()?.flatten();
        let path = match (named, find(header, origin, None, Some(key), reading)) {
            // A link that the user has named is followed.
            (Some(named), _) if named.is_symlink() => {
                Some(sys::canonicalize(named).context(named, "cannot follow it")?)
            }
            (Some(named), _) => Some(named.to_owned()),
            (None, found) => found?.map(|found| found.path).or(origin.parity_directory(header)),
        };
        let path = path.ok_or_else(|| Error::usage("only a manifest in a regular file can be protected"))?;
        create_directory(&path)?;
        let mut parity = Self::load(manifest, origin, Directory::new(&path, header, reading))?;
        if let Some(reason) = parity.why_read_only() {
            return Err(Error::usage(reason).about_file(&path));
        }
        parity.lock(wait)?;
        parity.share = share.or(old.map(|old| old.share)).unwrap_or(parity.share);
        Ok(parity)
    }

    /// Two manifests that both kept one parity current would each remove what the other needs.
    pub fn why_read_only(&self) -> Option<String> {
        if self.origin.place.is_none() || self.origin.path().is_none() || self.origin.is_earlier_version() {
            return Some("only the current manifest, in its own file, changes its parity".into());
        }
        let owner = &self.settings.as_ref().filter(|_| self.is_elsewhere())?.manifest;
        (Some(owner) != self.real_manifest().as_ref() && owner.exists())
            .then(|| format!("this parity belongs to another copy, with the manifest {}", shown(owner)))
    }

    fn is_elsewhere(&self) -> bool {
        let beside = self.origin.parity_directory(self.manifest.header());
        beside.and_then(|beside| sys::identity(&beside)) != sys::identity(self.path())
    }

    fn real_manifest(&self) -> Option<PathBuf> {
        sys::canonicalize(self.origin.path()?).ok()
    }

    /// Keeps other writers out. It fails if one has replaced the manifest since this run read it.
    pub fn lock(&mut self, wait: bool) -> Result<()> {
        self.lock = Some(lock_file(&self.path().join(ParityFile::LOCK), wait)?);
        if !self.origin.is_unchanged() {
            let message = "another run has replaced the manifest meanwhile, so its parity was left as it is";
            return Err(self.origin.name_in(Error::usage(message)));
        }
        self.reload()
    }

    /// No parity yet, in the same place and under the same lock, for the manifest that a retag has made of this one.
    pub fn hand_over(&mut self, new: &'a Authentic) -> Result<Self> {
        let directory = Directory::new(self.path(), new.header(), self.directory.reading);
        Ok(Self { share: self.share, lock: self.lock.take(), ..Self::load(new, self.origin, directory)? })
    }

    /// Gives the members that have moved or were edited their new tags. `changes` has that tag for each such entry,
    /// and whether its content is the same. So a group that stays for a rotten file still finds the others.
    pub fn follow(&mut self, changes: &HashMap<EntryIndex, (Tag, bool)>) -> Result<()> {
        let files = Files::of(self.manifest.list());
        let name = |tag: &Tag, is_same| if is_same { shorten(tag) } else { inverted(shorten(tag)) };
        for group in self.groups.iter_mut().filter(|_| !changes.is_empty()) {
            let mut has_changed = false;
            for member in &mut group.members {
                let Some(old) = files.place_of(member) else { continue };
                let Some((new, is_same)) = changes.get(&old.index) else { continue };
                let was_same = files.entry_of(member).is_some();
                member.former_tag = name(&old.unique_tag(), was_same);
                (member.tag, has_changed) = (name(new, was_same && *is_same), true);
            }
            if has_changed {
                self.directory.rewrite_index(group, self.manifest.parity_key())?;
            }
        }
        Ok(())
    }

    /// Writes groups for all files of `list` that lack one. Returns those that do not fit their tags, and what
    /// was read.
    pub fn extend(
        &mut self,
        list: &List,
        tree: &Tree,
        merge: Merge,
    ) -> Result<(BTreeSet<EntryIndex>, Amount)> {
        let settings = self.new_settings()?;
        self.directory
            .keep_settings(&Settings { directory: None, ..settings }, self.manifest.parity_key())?;
        let (files, share) = (Files::of(list), self.share);
        let mut coverage = Coverage::new(&files, &self.groups, share);
        give_up_small_groups(&mut coverage, merge, share);
        let (mut stretches, mut cursor) = (coverage.uncovered(share), tree.cursor());
        drop(coverage);
        // Time and memory go by the recorded sizes, and a stranger's manifest may claim any.
        let is_smaller = |stretch: &mut Stretch| {
            let mut look = || cursor.look(&list.get(stretch.entry).path(), Follow::No);
            list.is_signed() && !look().is_ok_and(|seen| seen.stat.size >= stretch.range.end)
        };
        let unfit = stretches.extract_if(.., is_smaller).map(|stretch| stretch.entry).collect();
        drop(cursor);
        let packed = pack(stretches, share);
        let lock = self.lock.as_ref().and_then(|lock| sys::stat_file(lock).ok());
        let mut writer = GroupWriter {
            directory: &self.directory,
            manifest: self.manifest,
            list,
            tree,
            share,
            exposed_on: lock.filter(|lock| lock.mode.unwrap_or(0) & 0o044 != 0).map(|lock| lock.id.device),
            checker: Checker::new(self.manifest.tagger(), list, unfit),
            read: Amount::default(),
        };
        writer.write_all(packed, &mut self.groups)?;
        Ok((writer.checker.unfit, writer.read))
    }

    fn new_settings(&self) -> Result<Settings> {
        let real = |path: &Path| sys::canonicalize(path).context(path, "cannot find its real path");
        let manifest = real(self.origin.path().unwrap_or(self.path()))?;
        let directory = self.is_elsewhere().then(|| real(self.path())).transpose()?;
        Ok(Settings { share: self.share, manifest, directory })
    }

    /// Notes beside the manifest that the groups are elsewhere, if they are, so that later runs find them.
    pub fn point_to(&self) -> Result<()> {
        let header = self.manifest.header();
        let Some(path) = self.origin.parity_directory(header).filter(|_| self.is_elsewhere()) else {
            return Ok(());
        };
        create_directory(&path)?;
        let beside = Directory::new(&path, header, self.directory.reading);
        beside.keep_settings(&self.new_settings()?, self.manifest.parity_key())?;
        beside.sweep(|is_own, file| is_own && file != ParityFile::Settings)
    }

    /// Removes the groups that the files of `list` do not need. The manifest with that list must be in place.
    pub fn prune(&mut self, list: &List) -> Result<()> {
        let files = Files::of(list);
        let coverage = Coverage::new(&files, &self.groups, self.share);
        let needed = coverage.stale.iter().filter(|group| coverage.is_needed(group));
        let mut kept: HashSet<_> = coverage.current.iter().chain(needed).map(|group| group.id).collect();
        // An index that cannot be read today may be the only hope of a file that has no other parity.
        if !self.lost.is_empty() && files.all().any(|entry| coverage.lacks(entry)) {
            kept.extend(&self.lost);
        }
        self.groups.retain(|group| kept.contains(&group.id));
        self.lost.retain(|id| kept.contains(id));
        // Beside the manifest, other files are of the manifests that it has replaced.
        let is_shared = self.is_elsewhere();
        if is_shared
            && let Some(beside) = beside(self.manifest.header(), self.origin, self.directory.reading)?
        {
            beside.sweep(|is_own, _| !is_own)?;
        }
        self.directory.sweep(|is_own, file| match file {
            _ if !is_own => !is_shared,
            ParityFile::Index(id) | ParityFile::Blocks(id) => !kept.contains(&id),
            ParityFile::Settings => false,
        })
    }

    /// Removes all groups and settings.
    pub fn remove(self) -> Result<()> {
        self.directory.sweep(|is_own, _| is_own)
    }

    /// Removes what lies beside a manifest, which then counts as not protected.
    pub fn remove_beside(manifest: &Authentic, origin: &Origin, reading: &ReadContext) -> Result<()> {
        let Some(beside) = beside(manifest.header(), origin, reading)? else { return Ok(()) };
        beside.sweep(|_, _| true)?;
        for name in [ParityFile::LOCK, SPARE] {
            let _ = std::fs::remove_file(beside.path.join(name));
        }
        let _ = std::fs::remove_dir(&beside.path);
        Ok(())
    }
}

fn give_up_small_groups(coverage: &mut Coverage, merge: Merge, share: Share) {
    /// Below this, a group costs more in its index than it would in encoding.
    const TINY: u64 = 1 << 20;
    let is_full = |weight: u64| weight >= share.full_group() / 8 * 7;
    let mut weight = coverage.uncovered(share).iter().map(Stretch::weight).fold(0, u64::saturating_add);
    // An edit costs its own group, and no other.
    let is_addition = weight > 0 && coverage.stale.is_empty();
    loop {
        let has_company = weight > 0 || coverage.current.len() > 1;
        let is_wanted = |group: &Group| match merge {
            Merge::Cheaply => {
                is_addition
                    && !is_full(group.weight())
                    && group.weight() <= TINY.max(weight.saturating_mul(2))
            }
            Merge::All => has_company && (!is_full(group.weight()) || weight > 0 && !is_full(weight)),
        };
        let Some(group) = coverage.give_up_smallest(is_wanted) else { return };
        weight = weight.saturating_add(group.weight());
    }
}
