//! Restores one regular file: from a copy that fits as a whole, or else from what a search finds.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Seek};
use std::sync::Arc;

use super::content::{OldFile, Version, assemble};
use super::copies::{TreeCopy, regular_file, spellings};
use super::metadata;
use super::outcome::{Attempt, Donor, OrFail, Restored, Setback, refuse};
use super::parity::Patches;
use super::restore::Restorer;
use super::site::MAY_BE_AN_EDIT;
use super::task::Task;
use crate::compare::Verdict;
use crate::error::{Result, cause};
use crate::manifest::{Column, EntryIndex, Metadata, Record};
use crate::mend::{self, Outcome, Recipe, Wanted};
use crate::parity::Recovery;
use crate::read::{Checked, RandomAccess, Reader};
use crate::run::{Amount, lock};
use crate::store::{Access, FileUse, PendingFile, Properties};
use crate::sys::{self, Dir, FileType, Follow, Stat};

/// The files that one entry can be restored from.
#[derive(Default)]
struct Candidates<'a> {
    old: Option<OldFile<'a>>,
    /// The file at the path that it has moved to, then those in the copies, and then one that was found by its content.
    others: Vec<(Donor, RandomAccess<'a>)>,
    /// Why each of the other copies is of no use.
    problems: Vec<String>,
    patches: Patches<'a>,
}

impl Candidates<'_> {
    fn old_content(&self) -> Option<&RandomAccess<'_>> {
        self.old.as_ref()?.content.as_ref()
    }

    /// The state of the old file, if it is a regular one. It may not open.
    fn old_stat(&self) -> Option<&Stat> {
        self.old.as_ref().map(|old| &old.stat).filter(|old| old.file_type == FileType::File)
    }

    /// The damaged file first, and the patches last.
    fn versions(&self, size: u64) -> Vec<Version<'_>> {
        let old = self.old_content().map(|source| (Donor::Itself, source));
        let all = old.into_iter().chain(self.others.iter().map(|(donor, source)| (donor.clone(), source)));
        let whole =
            all.map(|(donor, source)| Version { donor, source, len: source.stat.size.min(size), shift: 0 });
        whole.chain(self.patches.versions()).collect()
    }

    /// Adds what is known of the copies to the reason why a file was not restored.
    fn refuse<T>(&self, reason: &str) -> Attempt<T> {
        refuse(self.problems.iter().fold(reason.to_owned(), |all, problem| format!("{all}; {problem}")))
    }
}

impl<'a> Restorer<'a> {
    /// `None` if no file that is known so far fits as a whole.
    pub fn restore_file(
        &self,
        reader: &mut Reader,
        task: &Task,
        record: &Record,
    ) -> Attempt<Option<Restored>> {
        let mut candidates = self.gather(task, record)?;
        if let Some(source) = task.source.get().and_then(|source| self.open(source).ok()) {
            candidates.others.push(source);
            let whole = (0..record.size, candidates.versions(record.size).len() - 1);
            let recipe = Recipe { stretches: vec![whole], flipped_bit: None };
            return self.write_from_recipe(reader, task, record, candidates, &recipe).map(Some);
        }
        let versions = candidates.versions(record.size);
        let mut others = versions.iter().enumerate().skip(candidates.old_content().iter().count());
        let mut is_whole =
            |source: &RandomAccess| self.fits_whole(reader, &source.file, task, record).unwrap_or(false);
        let stretches = match others.find(|(_, version)| record.size > 0 && is_whole(version.source)) {
            Some((position, _)) => vec![(0..record.size, position)],
            None if record.size == 0 => Vec::new(),
            None => return Ok(None),
        };
        drop(versions);
        self.write_from_recipe(reader, task, record, candidates, &Recipe { stretches, flipped_bit: None })
            .map(Some)
    }

    fn obstacle_to_search(&self, versions: &[Version]) -> Option<&'static str> {
        match versions {
            [] if self.copies.is_empty() => Some("no copy was given"),
            [] => Some("no copy has it"),
            _ => self.options.no_search.then_some("no copy fits as a whole, and the search is turned off"),
        }
    }

    /// Patches the file from parity, splices it from its versions, or mends a bit. This uses all threads, so no
    /// worker may call it.
    pub fn search(
        &self,
        task: &Task,
        entry: EntryIndex,
        recovery: Option<&mut Recovery>,
    ) -> Result<Attempt<Restored>> {
        let (pool, record) = (self.tree.pool, &self.manifest.list().get(entry).record());
        let mut candidates = match self.gather(task, record) {
            Ok(candidates) => candidates,
            Err(setback) => return Ok(Err(setback)),
        };
        let mut from_parity = None;
        match recovery.map(|recovery| self.patches(recovery, entry)).transpose()? {
            Some(Ok(patches)) => {
                candidates.patches = patches;
                from_parity = candidates.patches.recipe(&candidates.versions(record.size), record.size);
            }
            Some(Err(reason)) => candidates.problems.insert(0, reason),
            None => {}
        }
        let recipe = match from_parity {
            Some(recipe) => recipe,
            None => {
                candidates.patches = Patches::default();
                match self.mend(task, record, &candidates.versions(record.size)) {
                    Ok(Outcome::Found(recipe)) => recipe,
                    Ok(Outcome::NotFound(reason)) => return Ok(candidates.refuse(&reason)),
                    Err(error) => {
                        return pool.fail_if_cancelled().map(|()| Err(Setback::Failed(error.to_string())));
                    }
                }
            }
        };
        // Reading back takes a thread with a permit.
        let candidates = std::sync::Mutex::new(Some(candidates));
        let write_from_recipe = |reader: &mut Reader, _| {
            let candidates = lock(&candidates).take().expect("there is one item");
            self.write_from_recipe(reader, task, record, candidates, &recipe)
        };
        Ok(pool.map(1, || Reader::new(self.reading), write_from_recipe)?.remove(0))
    }

    fn mend(&self, task: &Task, record: &Record, versions: &[Version]) -> Result<Outcome> {
        if let Some(obstacle) = self.obstacle_to_search(versions) {
            return Ok(Outcome::NotFound(obstacle.into()));
        }
        let (path, letter) = (task.path.as_bytes(), record.kind as u8);
        let wanted = Wanted { tagger: self.tagger, letter, path, size: record.size, tag: record.tag };
        let erased: Vec<_> = versions.iter().map(|version| version as &dyn mend::Version).collect();
        mend::search(&wanted, &erased, self.tree.pool)
    }

    /// Replaces an intact file by a new one with the same bytes.
    pub fn write_again(
        &self,
        reader: &mut Reader,
        task: &Task,
        record: &Record,
        old: OldFile<'a>,
    ) -> Attempt<Restored> {
        if old.content.is_none() {
            return refuse("it cannot be read again");
        }
        let candidates = Candidates { old: Some(old), ..Candidates::default() };
        let recipe = Recipe { stretches: vec![(0..record.size, 0)], flipped_bit: None };
        self.write_from_recipe(reader, task, record, candidates, &recipe)
    }

    fn gather(&self, task: &Task, record: &Record) -> Attempt<Candidates<'a>> {
        let mut candidates = Candidates { old: self.survey(task, record)?, ..Candidates::default() };
        candidates.others.extend(self.open_moved(task).map(|moved| (Donor::Itself, moved)));
        self.copies.iter().for_each(|copy| self.gather_from(copy, task, record, &mut candidates));
        Ok(candidates)
    }

    fn gather_from(&self, copy: &TreeCopy, task: &Task, record: &Record, candidates: &mut Candidates<'a>) {
        let (donor, known_before, mut problems) =
            (Donor::Copy(copy.path.clone()), candidates.others.len(), Vec::new());
        for path in spellings(&task.path, &self.tree.map) {
            // One file under two names must not get two votes.
            let is_known = |new: &RandomAccess| {
                let has_id = |known: &Version| known.source.stat.id == new.stat.id;
                new.stat.id.inode != 0 && candidates.versions(record.size).iter().any(has_id)
            };
            match copy.file(&path, self.reading) {
                Ok(source) if is_known(&source) => {
                    problems.push(format!("{path} in the copy {donor} is the same file"))
                }
                Ok(source) => candidates.others.push((donor.clone(), source)),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    problems.push(format!("{path} is not in the copy {donor}"));
                }
                Err(error) => problems.push(format!("{path} in the copy {donor}: {}", cause(&error))),
            }
        }
        if candidates.others.len() == known_before {
            candidates.problems.append(&mut problems);
        }
    }

    fn open_moved(&self, task: &Task) -> Option<RandomAccess<'a>> {
        let (parent, name) = task.moved_to.as_ref()?.split()?;
        let file = self.directories.find(parent).ok()??.open_file(name, Follow::No).ok()?;
        regular_file(file, self.reading).ok()
    }

    /// Writes the file that `recipe` describes, syncs it, reads it back, and puts it in place.
    fn write_from_recipe(
        &self,
        reader: &mut Reader,
        task: &Task,
        record: &Record,
        candidates: Candidates,
        recipe: &Recipe,
    ) -> Attempt<Restored> {
        if self.options.dry_run {
            return self.assemble(task, record, &candidates, recipe, None);
        }
        let directory = self.directories.make_parent(&task.path)?.into();
        let (mut new, base) = self.create(&directory, task, record, &candidates).or_fail("cannot write")?;
        let file = new.file();
        let mut restored = self.assemble(task, record, &candidates, recipe, Some(file))?;
        let old = candidates.old_stat().map(Metadata::from).unwrap_or_default();
        restored.warnings = self.recorded(task, &record.metadata).set_on_file(file, base, &old);
        new.sync().or_fail("cannot write")?;
        if !self.fits_whole(reader, file, task, record).or_fail("cannot read back what was written")? {
            return Err(Setback::Failed("what was read back is not what was written".into()));
        }
        new.close().or_fail("cannot write")?;
        restored.id = Some(new.stat().or_fail("cannot write")?.id);
        let Candidates { old, others, .. } = candidates;
        drop(others);
        self.put_in_place(&task.path, &directory, old, new)?;
        directory
            .open_file(self.directories.name(&task.path), Follow::No)
            .or_fail("the good file is in place, but does not open")?;
        Ok(restored)
    }

    /// Creates a file that is private until its bytes are known to fit. Also returns the properties that it
    /// is to get where none are recorded.
    fn create(
        &self,
        directory: &Arc<Dir>,
        task: &Task,
        record: &Record,
        candidates: &Candidates,
    ) -> io::Result<(PendingFile, Properties)> {
        let recorded = self.recorded(task, &record.metadata);
        if let Some(old) = candidates.old_content() {
            let base = recorded.of_old(&old.file)?;
            return Ok((PendingFile::create(directory, FileUse::Repair, Access::Like(&base))?, base));
        }
        // The rights of a file at another path say nothing of who could read this one.
        let properties = |(donor, copy): &(Donor, RandomAccess)| match donor {
            Donor::File(_) => Ok(Properties { mode: Some(0o600), ..Properties::default() }),
            _ => Properties::of(&copy.file),
        };
        let copy = metadata::of_copies(candidates.others.iter().map(properties));
        // Parity does not tell who could read the file.
        let usual = if copy.is_none() && record.size > 0 { 0o600 } else { 0o666 };
        let mode = recorded.initial_mode(usual, copy.as_ref());
        let new = PendingFile::create(directory, FileUse::Repair, Access::Mode(mode))?;
        let mut base = recorded.of_new(new.file(), copy.as_ref())?;
        if let Some(old) = candidates.old_stat() {
            (base.owner, base.mode) = (old.owner, old.mode);
            // A file that does not open may still show the ACL that goes with its mode.
            let is_acl = |name: &[u8]| Column::of_attribute(name) == Column::Acl && recorded.may_keep(name);
            let acl = sys::read_attributes(directory, self.directories.name(&task.path), Follow::No, is_acl);
            base.attributes.extend(acl.unwrap_or_default());
        }
        // Some file systems have one mode for all files.
        let _ = sys::set_mode(new.file(), 0o600);
        Ok((new, base))
    }

    /// Fails unless the bytes of `recipe` fit the tag.
    fn assemble(
        &self,
        task: &Task,
        record: &Record,
        candidates: &Candidates,
        recipe: &Recipe,
        output: Option<&File>,
    ) -> Attempt<Restored> {
        let versions = candidates.versions(record.size);
        let moved = candidates.others.first().filter(|(donor, _)| *donor == Donor::Itself);
        let old = candidates.old_content().or(moved.map(|(_, source)| source));
        let (content, damage) = assemble(recipe, &versions, old, output, self.tagger)?;
        if !self.fits(task, record, &content) {
            return refuse("the bytes that were to restore it have changed");
        }
        // Where the time does not speak for an unreadable file, any byte that reads and differs may be an edit.
        let shows_no_write = candidates.old.as_ref().is_some_and(|old| self.is_rot(record, &old.stat));
        let may_be_edited = task.verdict == Verdict::Unreadable && damage.has_other_bytes && !shows_no_write;
        if may_be_edited && !self.options.restore.changed {
            return refuse(MAY_BE_AN_EDIT);
        }
        let mut from = Vec::new();
        for position in BTreeSet::from_iter(recipe.stretches.iter().map(|&(_, position)| position)) {
            let donor = &versions[position].donor;
            from.extend((!from.contains(donor)).then(|| donor.clone()));
        }
        Ok(Restored {
            from,
            damage,
            flipped_bit: recipe.flipped_bit,
            content: Some(Box::new(content)),
            ..Restored::default()
        })
    }

    /// Whether all of `file` fits the tag. One of another size is not read.
    pub fn fits_whole(
        &self,
        reader: &mut Reader,
        mut file: &File,
        task: &Task,
        record: &Record,
    ) -> io::Result<bool> {
        let stat = sys::stat_file(file)?;
        if stat.size != record.size {
            return Ok(false);
        }
        file.rewind()?;
        self.tree.pool.progress.expect(|| Amount::bytes(record.size));
        let fits = |content: &_| self.fits(task, record, content);
        let checked = reader.check(file, &stat, record.size, || self.tagger.hasher(), fits)?;
        Ok(matches!(checked, Checked::AsExpected))
    }
}
