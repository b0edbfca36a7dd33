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
use crate::run::Amount;
use crate::store::{Access, FileUse, PendingFile, Properties};
use crate::sys::{self, Dir, FileId, FileType, Follow, Stat};

/// One regular file, with all that it can be restored from.
struct FileRepair<'a> {
    restorer: &'a Restorer<'a>,
    task: &'a Task,
    record: &'a Record,
    old: Option<OldFile<'a>>,
    /// The file at the path that it has moved to, then those in the copies, and then one that was found by its content.
    others: Vec<(Donor, RandomAccess<'a>)>,
    /// Why each of the other copies is of no use.
    problems: Vec<String>,
    patches: Patches<'a>,
}

impl Restorer<'_> {
    /// `None` if no file that is known so far fits as a whole.
    pub fn restore_file(
        &self,
        reader: &mut Reader,
        task: &Task,
        record: &Record,
    ) -> Attempt<Option<Restored>> {
        let mut file = FileRepair::gather(self, task, record)?;
        let position = match task.source.get().and_then(|source| self.open(source).ok()) {
            Some(source) => {
                file.others.push(source);
                Some(file.others.len() - 1)
            }
            None if record.size == 0 => return file.write(reader, &Recipe::default()).map(Some),
            None => file
                .others
                .iter()
                .position(|(_, it)| self.fits_whole(reader, &it.file, task, record).unwrap_or(false)),
        };
        let version = position.map(|position| position + usize::from(file.old_content().is_some()));
        version.map(|version| file.write(reader, &Recipe::whole(record.size, version))).transpose()
    }

    /// Patches the file from parity, splices it from its versions, or mends a bit. This uses all threads, so no
    /// worker may call it.
    pub fn search(
        &self,
        task: &Task,
        entry: EntryIndex,
        recovery: Option<&mut Recovery>,
    ) -> Result<Attempt<Restored>> {
        let record = &self.manifest.list().get(entry).record();
        let mut file = match FileRepair::gather(self, task, record) {
            Ok(file) => file,
            Err(setback) => return Ok(Err(setback)),
        };
        let patches = recovery.map(|recovery| self.patches(recovery, entry)).transpose()?;
        match file.find_recipe(patches) {
            Ok(Outcome::Found(recipe)) => self.with_reader(|reader| file.write(reader, &recipe)),
            Ok(Outcome::NotFound(reason)) => Ok(refuse([vec![reason], file.problems].concat().join("; "))),
            Err(error) => {
                self.tree.pool.fail_if_cancelled().map(|()| Err(Setback::Failed(error.to_string())))
            }
        }
    }

    /// Replaces an intact file by a new one with the same bytes.
    pub fn write_again(
        &self,
        reader: &mut Reader,
        task: &Task,
        record: &Record,
        old: OldFile,
    ) -> Attempt<Restored> {
        if old.content.is_none() {
            return refuse("it cannot be read again");
        }
        FileRepair::new(self, task, record, Some(old)).write(reader, &Recipe::whole(record.size, 0))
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
        let checked = reader.check(file, &stat, record.size, || self.manifest.tagger().hasher(), fits)?;
        Ok(matches!(checked, Checked::AsExpected))
    }
}

impl<'a> FileRepair<'a> {
    fn new(restorer: &'a Restorer, task: &'a Task, record: &'a Record, old: Option<OldFile<'a>>) -> Self {
        Self {
            restorer,
            task,
            record,
            old,
            others: Vec::new(),
            problems: Vec::new(),
            patches: Patches::default(),
        }
    }

    /// Opens the old file, and its other versions.
    fn gather(restorer: &'a Restorer, task: &'a Task, record: &'a Record) -> Attempt<Self> {
        let mut file = Self::new(restorer, task, record, restorer.old_file(task, record)?);
        file.others.extend(file.open_moved().map(|moved| (Donor::Itself, moved)));
        restorer.copies.iter().for_each(|copy| file.gather_from(copy));
        Ok(file)
    }

    fn open_moved(&self) -> Option<RandomAccess<'a>> {
        let (parent, name) = self.task.moved_to.as_ref()?.split()?;
        let file = self.restorer.directories.find(parent).ok()??.open_file(name, Follow::No).ok()?;
        regular_file(file, self.restorer.reading).ok()
    }

    fn gather_from(&mut self, copy: &TreeCopy) {
        let (donor, known_before) = (Donor::Copy(copy.path.clone()), self.others.len());
        let mut problems = Vec::new();
        for path in spellings(&self.task.path, &self.restorer.tree.map) {
            // One file under two names must not get two votes.
            let is_known =
                |id: FileId| id.inode != 0 && self.versions().iter().any(|it| it.source.stat.id == id);
            match copy.file(&path, self.restorer.reading) {
                Ok(source) if is_known(source.stat.id) => {
                    problems.push(format!("{path} in the copy {donor} is the same file"))
                }
                Ok(source) => self.others.push((donor.clone(), source)),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    problems.push(format!("{path} is not in the copy {donor}"));
                }
                Err(error) => problems.push(format!("{path} in the copy {donor}: {}", cause(&error))),
            }
        }
        if self.others.len() == known_before {
            self.problems.append(&mut problems);
        }
    }

    fn old_content(&self) -> Option<&RandomAccess<'_>> {
        self.old.as_ref()?.content.as_ref()
    }

    /// The state of the old file, if it is a regular one. It may not open.
    fn old_stat(&self) -> Option<&Stat> {
        self.old.as_ref().map(|old| &old.stat).filter(|old| old.file_type == FileType::File)
    }

    /// The damaged file first, and the patches last.
    fn versions(&self) -> Vec<Version<'_>> {
        let (old, size) = (self.old_content().map(|source| (Donor::Itself, source)), self.record.size);
        let all = old.into_iter().chain(self.others.iter().map(|(donor, source)| (donor.clone(), source)));
        let whole =
            all.map(|(donor, source)| Version { donor, source, len: source.stat.size.min(size), shift: 0 });
        whole.chain(self.patches.versions()).collect()
    }

    /// Takes the `patches` from parity if they will do, and otherwise searches the versions.
    fn find_recipe(&mut self, patches: Option<Result<Patches<'a>, String>>) -> Result<Outcome> {
        let (Restorer { options, manifest, copies, tree, .. }, &Record { kind, size, tag, .. }) =
            (self.restorer, self.record);
        match patches {
            Some(Ok(patches)) => {
                self.patches = patches;
                if let Some(recipe) = self.patches.recipe(&self.versions(), size) {
                    return Ok(Outcome::Found(recipe));
                }
                self.patches = Patches::default();
            }
            Some(Err(reason)) => self.problems.insert(0, reason),
            None => {}
        }

        let versions = self.versions();
        let obstacle = match versions[..] {
            [] if copies.is_empty() => "no copy was given",
            [] => "no copy has it",
            _ if options.no_search => "no copy fits as a whole, and the search is turned off",
            _ => {
                let (tagger, path) = (manifest.tagger(), self.task.path.as_bytes());
                let versions = Vec::from_iter(versions.iter().map(|version| version as &dyn mend::Version));
                return mend::search(
                    &Wanted { tagger, letter: kind as u8, path, size, tag },
                    &versions,
                    tree.pool,
                );
            }
        };
        Ok(Outcome::NotFound(obstacle.into()))
    }

    /// Writes the file that `recipe` describes, syncs it, reads it back, and puts it in place.
    fn write(self, reader: &mut Reader, recipe: &Recipe) -> Attempt<Restored> {
        let Self { restorer, task, record, .. } = self;
        if restorer.options.dry_run {
            return self.assemble(recipe, None);
        }
        let directory = restorer.directories.make_parent(&task.path)?.into();
        let (mut new, base) = self.create(&directory).or_fail("cannot write")?;
        let file = new.file();
        let mut restored = self.assemble(recipe, Some(file))?;

        let old = self.old_stat().map(Metadata::from).unwrap_or_default();
        restored.warnings = restorer.recorded(task, &record.metadata).set_on_file(file, base, &old);
        new.sync().or_fail("cannot write")?;
        if !restorer.fits_whole(reader, file, task, record).or_fail("cannot read back what was written")? {
            return Err(Setback::Failed("what was read back is not what was written".into()));
        }
        new.close().or_fail("cannot write")?;
        restored.id = Some(new.stat().or_fail("cannot write")?.id);

        drop(self.others);
        restorer.put_in_place(&task.path, &directory, self.old, new)?;
        let reopened = directory.open_file(restorer.directories.name(&task.path), Follow::No);
        reopened.map(|_| restored).or_fail("the good file is in place, but does not open")
    }

    /// Creates a file that is private until its bytes are known to fit. Also returns the properties that it
    /// is to get where none are recorded.
    fn create(&self, directory: &Arc<Dir>) -> io::Result<(PendingFile, Properties)> {
        let Self { restorer, task, record, .. } = *self;
        let recorded = restorer.recorded(task, &record.metadata);
        if let Some(old) = self.old_content() {
            let base = recorded.of_old(&old.file)?;
            return Ok((PendingFile::create(directory, FileUse::Repair, Access::Like(&base))?, base));
        }
        // The rights of a file at another path say nothing of who could read this one.
        let properties = |(donor, copy): &(Donor, RandomAccess)| match donor {
            Donor::File(_) => Ok(Properties { mode: Some(0o600), ..Properties::default() }),
            _ => Properties::of(&copy.file),
        };
        let copy = metadata::of_copies(self.others.iter().map(properties));
        // Parity does not tell who could read the file.
        let usual = if copy.is_none() && record.size > 0 { 0o600 } else { 0o666 };
        let mode = recorded.initial_mode(usual, copy.as_ref());
        let new = PendingFile::create(directory, FileUse::Repair, Access::Mode(mode))?;
        let mut base = recorded.of_new(new.file(), copy.as_ref())?;
        if let Some(old) = self.old_stat() {
            (base.owner, base.mode) = (old.owner, old.mode);
            // A file that does not open may still show the ACL that goes with its mode.
            let is_acl = |name: &[u8]| Column::of_attribute(name) == Column::Acl && recorded.may_keep(name);
            let acl =
                sys::read_attributes(directory, restorer.directories.name(&task.path), Follow::No, is_acl);
            base.attributes.extend(acl.unwrap_or_default());
        }
        // Some file systems have one mode for all files.
        let _ = sys::set_mode(new.file(), 0o600);
        Ok((new, base))
    }

    /// Fails unless the bytes of `recipe` fit the tag.
    fn assemble(&self, recipe: &Recipe, output: Option<&File>) -> Attempt<Restored> {
        let (Self { restorer, task, record, .. }, versions) = (self, self.versions());
        let old = versions.first().filter(|first| first.donor == Donor::Itself).map(|first| first.source);
        let (content, damage) = assemble(recipe, &versions, old, output, restorer.manifest.tagger())?;
        if !restorer.fits(task, record, &content) {
            return refuse("the bytes that were to restore it have changed");
        }
        // Where the time does not speak for an unreadable file, any byte that reads and differs may be an edit.
        let shows_no_write = self.old.as_ref().is_some_and(|old| restorer.is_rot(record, &old.stat));
        let may_be_edited = task.verdict == Verdict::Unreadable && damage.has_other_bytes && !shows_no_write;
        if may_be_edited && !restorer.options.restore.changed {
            return refuse(MAY_BE_AN_EDIT);
        }

        let mut from = Vec::new();
        for position in BTreeSet::from_iter(recipe.stretches.iter().map(|&(_, position)| position)) {
            let donor = &versions[position].donor;
            from.extend((!from.contains(donor)).then(|| donor.clone()));
        }
        let (flipped_bit, content) = (recipe.flipped_bit, Some(Box::new(content)));
        Ok(Restored { from, damage, flipped_bit, content, ..Restored::default() })
    }
}
