//! From bytes to the fields of an entry. It knows no tree: the bytes come from an open file or any reader.

use std::fs::File;
use std::io::{self, Read};

use super::plan::Pass;
use super::saved_tags::Saved;
use super::{ReadPlan, SavedTags};
use crate::key::{Content, Tag, Tagger};
use crate::manifest::{Kind, Record, RecordedPath};
use crate::read::{Checked, HardLinks, Hashed, Reader, Sink, WithPrefix, wait_until_settled};
use crate::run::{Amount, Meter};
use crate::sums::Sum;
use crate::sys::{self, FileType, Stat, Storage};
use crate::tree::Fault;

/// Why content is read, which decides how far and how carefully.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// To make a new entry.
    Record,
    /// To learn whether this entry still holds. One byte more than its size settles that.
    Check(&'a Record),
}

/// What is at a path now.
pub(crate) struct Observed {
    pub record: Record,
    /// What was read, for trying it under other paths. Absent after a check that matched.
    pub content: Option<Content>,
    /// A file whose content was known from another of its names counts, but not its bytes.
    pub read: Amount,
    /// The [extras](super::Extras) that the run wants.
    pub sums: Vec<Sum>,
    pub second_tag: Option<Tag>,
    /// The content under the keys of the second manifest.
    pub second: Option<Content>,
}

impl Observed {
    pub(super) fn without_content(record: Record) -> Self {
        let observed = Self {
            record,
            content: None,
            read: Amount::default(),
            sums: Vec::new(),
            second_tag: None,
            second: None,
        };
        Self { read: observed.progress(), ..observed }
    }

    /// What this counts for in the progress, even if its bytes did not have to be read.
    pub fn progress(&self) -> Amount {
        if self.record.kind.is_file() { Amount::file(self.record.size) } else { Amount::default() }
    }
}

/// One thread's reader. Its methods fill in the size and the tag of a record.
pub(crate) struct ContentReader<'a> {
    plan: &'a ReadPlan<'a>,
    reader: Reader<'a>,
    progress: &'a Meter,
}

impl<'a> ContentReader<'a> {
    pub fn new(plan: &'a ReadPlan<'a>) -> Self {
        Self { plan, reader: Reader::new(plan.context), progress: &plan.context.pool.progress }
    }

    pub fn link(&self, target: &[u8], path: &RecordedPath, record: Record) -> Observed {
        let second = self.plan.second_tagger().map(|tagger| tagger.content(target));
        self.tagged(record, Hashed { second, ..self.plan.tagger.content(target).into() }, path)
    }

    pub fn stream(
        &mut self,
        source: impl Read,
        path: &RecordedPath,
        record: Record,
        purpose: Purpose,
    ) -> Result<Observed, Fault> {
        let limit = match purpose {
            Purpose::Record => u64::MAX,
            Purpose::Check(expected) => expected.size.saturating_add(1),
        };
        let hashed = self.reader.stream(source, limit, self.plan.hashers(path, Pass::Last)());
        self.progress.advance(Amount::file(0));
        Ok(self.tagged(record, hashed?, path))
    }

    /// The entry of a file whose content is [known](super::Extras::known). `stat` is called only if any is.
    pub fn known_file(
        &self,
        stat: impl FnOnce() -> io::Result<Stat>,
        path: &RecordedPath,
        followed: bool,
    ) -> Option<Observed> {
        let known = self.plan.extras.known.filter(|_| !self.plan.has_extra_hashes())?;
        let stat = stat().ok().filter(|stat| stat.file_type == FileType::File)?;
        let content = known(self.plan.tagger, path, &stat)?;
        self.progress.advance(Amount::file(stat.size));
        Some(self.tagged(Record::untagged(Kind::File, followed, (&stat).into()), content.into(), path))
    }

    /// Reads a `file` that was just opened, and makes sure that it can be an entry of that `kind`.
    pub fn file(
        &mut self,
        file: File,
        path: &RecordedPath,
        kind: Kind,
        followed: bool,
        purpose: Purpose,
    ) -> Result<Observed, Fault> {
        let (plan, record) = (self.plan, |stat: &Stat| Record::untagged(kind, followed, stat.into()));
        let (saved, is_new_file) = (
            plan.extras.saved.filter(|_| kind == Kind::File),
            kind == Kind::File && matches!(purpose, Purpose::Record),
        );
        let is_plain = is_new_file && saved.is_none() && !plan.has_extra_hashes();
        if is_plain && let Some((stat, content)) = self.reader.record_if_small(&file, || plan.tagger.hasher())
        {
            self.reader.close(file, &stat);
            return Ok(self.tagged(record(&stat), content.into(), path));
        }
        let mut stat = sys::stat_file(&file)?;
        match (stat.file_type, saved) {
            (FileType::File, Some(saved)) => {
                let (stat, is_settled) = wait_until_settled(&file, stat)?;
                return self.recall_or_read(saved, (&file, &stat, is_settled), path, record(&stat), purpose);
            }
            (FileType::File, None) if is_plain => self.reader.learn(&file, &stat),
            // A file that has only just changed would be read twice, and other tools' hashes are slow.
            (FileType::File, None) if is_new_file => (stat, _) = wait_until_settled(&file, stat)?,
            (FileType::File, None) => {}
            (FileType::Special, _) if kind == Kind::Stream => {
                sys::widen_pipe(&file);
                return self.stream(file, path, record(&stat), purpose);
            }
            _ => return Err(Fault::Swapped),
        }
        let observed = self.regular_file(&file, &stat, path, record(&stat), purpose);
        self.reader.close(file, &stat);
        observed
    }

    /// If `file`, which may be growing, starts with the bytes of `old`: its record now, and what was read.
    ///
    /// With `tags_all`, the tag covers all that the file had when it was opened. Otherwise only those first
    /// bytes are read, and the record keeps their tag.
    pub fn grown(
        &mut self,
        file: &File,
        path: &RecordedPath,
        old: &Record,
        tags_all: bool,
    ) -> Option<(Record, Amount)> {
        let mut stat = sys::stat_file(file).ok().filter(|stat| stat.file_type == FileType::File)?;
        let (tagger, reader) = (self.plan.tagger, &mut self.reader);
        let (start, all) = if tags_all {
            reader
                .read_start(file, &stat, stat.size, || WithPrefix::new(|| tagger.hasher(), old.size))
                .ok()?
        } else {
            let start = reader.read_start(file, &stat, old.size, || tagger.hasher()).ok()?;
            // A write sets the mtime before the size, so the later look is the better one.
            stat = sys::stat_file(file).ok()?;
            (start.clone(), start)
        };
        let tag = |content: &Content| tagger.tag(Kind::File as u8, content, path.as_bytes());
        if stat.size < all.size || tag(&start) != old.tag || tags_all && all.size != stat.size {
            return None;
        }
        self.progress.advance(Amount::file(0));
        let record = Record::untagged(Kind::File, old.followed, (&stat).into());
        Some((Record { tag: tag(&all), size: stat.size, ..record }, Amount::file(all.size)))
    }

    /// Takes the tags of a file from the journal if that has them. Otherwise reads it, and saves them.
    fn recall_or_read(
        &mut self,
        journal: &SavedTags,
        (file, stat, is_settled): (&File, &Stat, bool),
        path: &RecordedPath,
        record: Record,
        purpose: Purpose,
    ) -> Result<Observed, Fault> {
        let plan = self.plan;
        let expected = if let Purpose::Check(expected) = purpose { Some(expected.tag) } else { None };
        // Once a retag has replaced its manifest, the second tag is the recorded one.
        let is_as_expected = |saved: &Saved| {
            expected.is_none_or(|tag| saved.tag == tag || saved.second_tag == Some(tag))
                && plan.is_met_by(path, &saved.sums)
        };
        if let Some(Saved { tag, second_tag, sums }) = journal.recall(path, stat, is_as_expected) {
            self.progress.advance(Amount::file(stat.size));
            let record = Record { tag: expected.unwrap_or(tag), size: stat.size, ..record };
            return Ok(Observed {
                read: Amount::default(),
                sums,
                second_tag,
                ..Observed::without_content(record)
            });
        }
        let observed = self.regular_file(file, stat, path, record, purpose)?;
        let saved =
            Saved { tag: observed.record.tag, second_tag: observed.second_tag, sums: observed.sums.clone() };
        // The content of a file in /proc changes while its size and times do not.
        if is_settled
            && (stat.stored || sys::storage_of(file) != Storage::Generated)
            && observed.record.size == stat.size
            && is_as_expected(&saved)
        {
            journal.save(path, stat, &saved);
        }
        Ok(observed)
    }

    fn regular_file(
        &mut self,
        file: &File,
        stat: &Stat,
        path: &RecordedPath,
        record: Record,
        purpose: Purpose,
    ) -> Result<Observed, Fault> {
        let (plan, tagger, mut was_read) = (self.plan, self.plan.tagger, false);
        let outcome = match purpose {
            // The size of a file that takes no room on a disk may lie, so only reading tells.
            Purpose::Check(expected) if stat.stored && stat.size != expected.size => {
                return Err(Fault::OtherSize { size: stat.size, mtime: stat.modified });
            }
            _ if HardLinks::applies_to(stat) => {
                let hashed = plan.hard_links.get_or_read(stat, &plan.context.pool.gate, || {
                    was_read = true;
                    self.hash(file, stat, path, purpose)
                });
                hashed.map(|hashed| self.tagged(record, hashed, path)).map(|observed| match was_read {
                    true => observed,
                    false => {
                        self.progress.advance(Amount::bytes(stat.size));
                        Observed { read: Amount::file(0), ..observed }
                    }
                })
            }
            Purpose::Check(&Record { tag, size, .. }) if !plan.has_extra_hashes() => {
                let fits = |content: &Content| {
                    content.size == size && tagger.tag(record.kind as u8, content, path.as_bytes()) == tag
                };
                self.reader.check(file, stat, size, || tagger.hasher(), fits).map(|checked| match checked {
                    Checked::AsExpected => Observed::without_content(Record { tag, size, ..record }),
                    Checked::Differs(content) => self.tagged(record, content.into(), path),
                })
            }
            _ => self.hash(file, stat, path, purpose).map(|hashed| self.tagged(record, hashed, path)),
        };
        self.progress.advance(Amount::file(0));
        Ok(outcome?)
    }

    fn hash(
        &mut self,
        file: &File,
        stat: &Stat,
        path: &RecordedPath,
        purpose: Purpose,
    ) -> io::Result<Hashed> {
        let plan = self.plan;
        if !plan.has_extra_hashes() {
            return self.feed(file, stat, purpose, || plan.tagger.hasher()).map(Hashed::from);
        }
        let pass = if HardLinks::applies_to(stat) { Pass::ForAllNames } else { Pass::First };
        let hashed = self.feed(file, stat, purpose, plan.hashers(path, pass))?;
        if !plan.needs_more_than(path, &hashed.sums) {
            return Ok(hashed);
        }
        self.progress.expect(|| Amount::bytes(stat.size));
        io::Seek::rewind(&mut &*file)?;
        self.feed(file, stat, purpose, plan.hashers(path, Pass::Last))
    }

    fn feed<S: Sink<Output: PartialEq>>(
        &mut self,
        file: &File,
        stat: &Stat,
        purpose: Purpose,
        new_sink: impl Fn() -> S,
    ) -> io::Result<S::Output> {
        match purpose {
            Purpose::Record => self.reader.record(file, stat, new_sink),
            Purpose::Check(expected) => self.reader.read_up_to(file, stat, expected.size, new_sink),
        }
    }

    fn tagged(&self, record: Record, hashed: Hashed, path: &RecordedPath) -> Observed {
        let Hashed { content, second, sums } = hashed;
        let tag =
            |tagger: &Tagger, content: &Content| tagger.tag(record.kind as u8, content, path.as_bytes());
        let second_tag =
            self.plan.second_tagger().zip(second.as_ref()).map(|(tagger, second)| tag(tagger, second));
        let record = Record { tag: tag(self.plan.tagger, &content), size: content.size, ..record };
        let observed = Observed {
            content: Some(content),
            sums,
            second_tag,
            second,
            ..Observed::without_content(record)
        };
        self.plan.extras.on_read.inspect(|on_read| on_read(path, &observed));
        observed
    }
}
