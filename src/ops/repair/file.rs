//! Restores one regular file: from a copy that fits as a whole, or else from what a search finds.

use std::fs::File;
use std::io::{self, Seek};

use super::content::{Version, assemble};
use super::copies::{TreeCopy, spellings};
use super::metadata;
use super::outcome::{Attempt, Donor, OrFail, Restored, Setback, refuse};
use super::restore::Restorer;
use super::site::{MAY_BE_AN_EDIT, Old};
use super::task::Task;
use crate::compare::Verdict;
use crate::error::{Result, cause};
use crate::manifest::Record;
use crate::mend::{self, Outcome, Recipe, Wanted};
use crate::read::{Checked, RandomAccess, Reader};
use crate::run::{Amount, lock};
use crate::store::Newcomer;
use crate::sys::{self, FileType, Follow};

/// The files that one entry can be restored from.
struct Sources<'a> {
    old: Option<Old<'a>>,
    /// The file at the path that it has moved to, and then those in the copies.
    others: Vec<(Donor, RandomAccess<'a>)>,
    /// Why each of the remaining copies is of no use.
    lacks: Vec<String>,
}

impl Sources<'_> {
    fn old_content(&self) -> Option<&RandomAccess<'_>> {
        self.old.as_ref()?.content.as_ref()
    }

    /// The damaged file first.
    fn versions(&self, size: u64) -> Vec<Version<'_>> {
        let old = self.old_content().map(|source| (Donor::Itself, source));
        let all = old.into_iter().chain(self.others.iter().map(|(donor, source)| (donor.clone(), source)));
        all.map(|(donor, source)| Version { donor, source, len: source.stat.size.min(size) }).collect()
    }

    /// Adds what is known of the copies to the reason why a file was not restored.
    fn refuse<T>(&self, reason: &str) -> Attempt<T> {
        refuse(self.lacks.iter().fold(reason.to_owned(), |all, lack| format!("{all}; {lack}")))
    }
}

impl<'a> Restorer<'a> {
    /// `None` if no copy fits as a whole, and there is something to search in.
    pub fn restore_file(
        &self,
        reader: &mut Reader,
        task: &Task,
        record: &Record,
    ) -> Attempt<Option<Restored>> {
        let sources = self.gather(task, record)?;
        let versions = sources.versions(record.size);
        let mut others = versions.iter().enumerate().skip(sources.old_content().iter().count());
        let mut is_whole =
            |source: &RandomAccess| self.holds(reader, &source.file, task, record).unwrap_or(false);
        let stretches = match others.find(|(_, version)| record.size > 0 && is_whole(version.source)) {
            Some((position, _)) => vec![(0..record.size, position)],
            None if record.size == 0 => Vec::new(),
            None if !versions.is_empty() => return Ok(None),
            None if self.copies.is_empty() => return refuse("no copy was given"),
            None => return sources.refuse("no copy has it"),
        };
        drop(versions);
        self.follow(reader, task, record, sources, &Recipe { stretches, flipped_bit: None }).map(Some)
    }

    /// Splices the file from its versions, or mends a bit. This uses all threads, so no worker may call it.
    pub fn search(&self, task: &Task, record: &Record) -> Result<Attempt<Restored>> {
        let sources = match self.gather(task, record) {
            Ok(sources) => sources,
            Err(setback) => return Ok(Err(setback)),
        };
        let (pool, path, letter) = (self.tree.pool, task.path.as_bytes(), record.kind as u8);
        let wanted = Wanted { tagger: self.tagger, letter, path, size: record.size, tag: record.tag };
        let versions = sources.versions(record.size);
        let erased: Vec<_> = versions.iter().map(|version| version as &dyn mend::Version).collect();
        let recipe = match mend::search(&wanted, &erased, pool) {
            Ok(Outcome::Found(recipe)) => recipe,
            Ok(Outcome::NotFound(reason)) => return Ok(sources.refuse(&reason)),
            Err(error) => return pool.fail_if_cancelled().map(|()| Err(Setback::Failed(error.to_string()))),
        };
        drop(versions);
        // Reading back takes a thread with a permit.
        let sources = std::sync::Mutex::new(Some(sources));
        let follow = |reader: &mut Reader, _| {
            let sources = lock(&sources).take().expect("there is one item");
            self.follow(reader, task, record, sources, &recipe)
        };
        Ok(pool.map(1, || Reader::new(self.reading), follow)?.remove(0))
    }

    fn gather(&self, task: &Task, record: &Record) -> Attempt<Sources<'a>> {
        let mut sources = Sources { old: self.survey(task, record)?, others: Vec::new(), lacks: Vec::new() };
        sources.others.extend(self.open_moved(task).map(|moved| (Donor::Itself, moved)));
        self.copies.iter().for_each(|copy| self.gather_from(copy, task, record, &mut sources));
        Ok(sources)
    }

    fn gather_from(&self, copy: &TreeCopy, task: &Task, record: &Record, sources: &mut Sources<'a>) {
        let (donor, known_before, mut lacks) =
            (Donor::Copy(copy.path.clone()), sources.others.len(), Vec::new());
        for path in spellings(&task.path, &self.tree.map) {
            // One file under two names must not get two votes.
            let is_known = |new: &RandomAccess| {
                let has_id = |known: &Version| known.source.stat.id == new.stat.id;
                new.stat.id.inode != 0 && sources.versions(record.size).iter().any(has_id)
            };
            match copy.file(&path, self.reading) {
                Ok(source) if is_known(&source) => lacks.push(format!("{donor}: it is the same file")),
                Ok(source) => sources.others.push((donor.clone(), source)),
                Err(error) => lacks.push(format!("{donor}: {}", cause(&error))),
            }
        }
        if sources.others.len() == known_before {
            lacks.dedup();
            sources.lacks.append(&mut lacks);
        }
    }

    fn open_moved(&self, task: &Task) -> Option<RandomAccess<'a>> {
        let (parent, name) = task.moved_to.as_ref()?.split()?;
        let file = self.folders.find(parent).ok()??.open_file(name, Follow::No).ok()?;
        let stat = sys::stat_file(&file).ok().filter(|stat| stat.file_type == FileType::File)?;
        Some(RandomAccess::new(self.reading, file, stat))
    }

    /// Writes the file that `recipe` describes, syncs it, reads it back, and puts it in place.
    fn follow(
        &self,
        reader: &mut Reader,
        task: &Task,
        record: &Record,
        sources: Sources,
        recipe: &Recipe,
    ) -> Attempt<Restored> {
        if self.options.dry_run {
            return self.assemble(task, record, &sources, recipe, None);
        }
        let directory = self.folders.make_home(&task.path)?;
        let old_stat =
            sources.old.as_ref().map(|old| &old.stat).filter(|old| old.file_type == FileType::File);
        let mode = metadata::initial_mode(&record.metadata, old_stat);
        let (mut new, file) = Newcomer::file(&directory, mode).or_fail("cannot write")?;
        // The file stays private until its bytes are known to fit.
        let mut restored = self.assemble(task, record, &sources, recipe, Some(&file))?;
        let old_file = sources.old_content().map(|old| &old.file);
        restored.warnings = metadata::set_on_file(&file, &record.metadata, old_stat, old_file, self.tagger);
        sys::sync(&file).or_fail("cannot write")?;
        if !self.holds(reader, &file, task, record).or_fail("cannot read back what was written")? {
            return Err(Setback::Failed("what was read back is not what was written".into()));
        }
        new.close(file).or_fail("cannot write")?;
        let Sources { old, others, .. } = sources;
        drop(others);
        self.put_in_place(&task.path, &directory, old, new)?;
        directory
            .open_file(self.folders.name(&task.path), Follow::No)
            .or_fail("the good file is in place, but does not open")?;
        Ok(restored)
    }

    /// Fails unless the bytes of `recipe` fit the tag.
    fn assemble(
        &self,
        task: &Task,
        record: &Record,
        sources: &Sources,
        recipe: &Recipe,
        output: Option<&File>,
    ) -> Attempt<Restored> {
        let versions = sources.versions(record.size);
        let moved = sources.others.first().filter(|(donor, _)| *donor == Donor::Itself);
        let old = sources.old_content().or(moved.map(|(_, source)| source));
        let (content, damage) = assemble(recipe, &versions, old, output, self.tagger)?;
        if !self.fits(task, record, &content) {
            return refuse("the bytes that were to restore it have changed");
        }
        // A file is also unreadable while it is being written. Without an mtime, only this tells.
        let is_merely_other = !damage.is_empty() && !damage.has_unreadable && record.metadata.mtime.is_none();
        if task.verdict == Verdict::Unreadable && is_merely_other && !self.options.restore.changed {
            return refuse(MAY_BE_AN_EDIT);
        }
        let is_used = |position: &usize| recipe.stretches.iter().any(|(_, used)| used == position);
        let mut from: Vec<_> =
            (0..versions.len()).filter(is_used).map(|position| versions[position].donor.clone()).collect();
        // A copy may have given bytes under both names of a mapped path.
        from.dedup();
        Ok(Restored { from, damage, flipped_bit: recipe.flipped_bit, warnings: Vec::new() })
    }

    /// Whether all of `file` fits the tag. One of another size is not read.
    fn holds(&self, reader: &mut Reader, mut file: &File, task: &Task, record: &Record) -> io::Result<bool> {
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
