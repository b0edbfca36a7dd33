//! Reads each file of the source, and writes it to every destination that lacks it.
//!
//! This goes in batches: write under temporary names, sync, rename. So no partial file ever has its name, and many
//! small files share one sync. One batch is synced while the next is written.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::sync::Mutex;

use rayon::prelude::*;

use super::destination::{Destination, Directory, State, keep};
use super::source::{Item, Source};
use super::tee::Tee;
use super::{Job, Log};
use crate::compare::Verdict;
use crate::error::Result;
use crate::key::{Content, Tagger};
use crate::manifest::RecordedPath;
use crate::read::{Checked, Reader};
use crate::run::{Amount, lock};
use crate::store::{Access, FileUse, NotSet, PendingFile, Properties};
use crate::sys::{self, FileType, Follow};
use crate::tree::{Cursor, Fault};

/// A batch ends at this. An interruption loses two at the most.
const BATCH: Amount = Amount { files: 10_000, bytes: 512 << 20 };
/// The most directories that two batches have open.
const MAX_DIRECTORIES: usize = 1024;

/// Returns the content of each file and link, unless the source failed to give it.
pub(super) fn all(
    job: &Job,
    source: &Source,
    tagger: &Tagger,
    copies: &mut [Destination],
    log: &mut Log,
) -> Result<Vec<Option<Content>>> {
    let (pool, items) = (&job.run.pool, &source.items);
    let mut shares = std::iter::successors(Some(MAX_DIRECTORIES), |count| (*count > 1).then_some(count / 2));
    let directories = shares.find(|&count| pool.reserve_descriptors(count)).unwrap_or(1) / (2 * copies.len());

    // The further names of a file come last, when there is something to link them to.
    let (mut first_names, mut rounds) = (HashMap::new(), [Vec::new(), Vec::new()]);
    for (at, item) in items.iter().enumerate() {
        if item.is_directory() {
            if source.verdict(item, None) == Some(Verdict::Changed) {
                log.differs(source.typed, &item.path, Verdict::Changed, None)?;
            }
            continue;
        }
        let has_others =
            item.stat.links > 1 && item.stat.id.inode != 0 && item.stat.file_type == FileType::File;
        let first =
            has_others.then(|| *first_names.entry(item.stat.id).or_insert(at)).filter(|&first| first != at);
        rounds[usize::from(first.is_some())].push(Task { at, first });
        let reads = 1 + copies.len() as u64 + u64::from(source.home.is_none() && !job.options.read_once);
        pool.progress.expect(|| Amount { files: 1, bytes: item.stat.size.saturating_mul(reads) });
    }

    let (mut contents, mut unsynced) = (vec![None; items.len()], Vec::new());
    for mut rest in rounds.iter().map(Vec::as_slice) {
        while !rest.is_empty() || !unsynced.is_empty() {
            let mut batch =
                Batch { job, source, tagger, copies, contents: &contents, parents: HashMap::new() };
            let tasks;
            (tasks, rest) = batch.take_from(rest, directories);
            let mut synced = Vec::new();
            let sync_earlier = || synced = sync(job, batch.copies, &unsynced);
            let outcomes = pool.meanwhile(sync_earlier, || batch.write(tasks))?;
            for (copy, outcome) in copies.iter_mut().zip(synced) {
                copy.give_up_on(outcome, log)?;
            }
            let earlier = std::mem::replace(&mut unsynced, tasks.iter().zip(outcomes).collect());
            settle(job, source, earlier, &mut contents, copies, log)?;
        }
    }
    Ok(contents)
}

/// What became of each task of a batch. The drafts still have their temporary names.
type BatchOutcomes<'t> = Vec<(&'t Task, Result<Outcome, Fault>)>;

/// Syncs each destination that has any of these drafts.
fn sync(job: &Job, copies: &[Destination], outcomes: &BatchOutcomes) -> Vec<Result<()>> {
    let drafts = || outcomes.iter().flat_map(|(_, outcome)| outcome).flat_map(|outcome| &outcome.drafts);
    let is_due = |position| drafts().any(|&(to, _)| to == position);
    let sync = |(position, copy): (usize, &Destination)| if is_due(position) { copy.sync() } else { Ok(()) };
    job.run.pool.gate.without_tuning(|| copies.par_iter().enumerate().map(sync).collect())
}

/// The position of an item, and that of an earlier name of the same file.
struct Task {
    at: usize,
    first: Option<usize>,
}

/// A file or link under its temporary name, and what it could not be given.
type Draft = io::Result<(PendingFile, Vec<NotSet>)>;

/// An item as it was read, how that fits the manifest, and its drafts with the positions of their destinations.
struct Outcome {
    content: Content,
    verdict: Option<Verdict>,
    drafts: Vec<(usize, Draft)>,
}

struct Batch<'a> {
    job: &'a Job<'a>,
    source: &'a Source<'a>,
    tagger: &'a Tagger,
    copies: &'a [Destination<'a>],
    /// What earlier batches have read.
    contents: &'a [Option<Content>],
    /// Each directory in each destination.
    parents: HashMap<&'a RecordedPath, Vec<io::Result<Directory>>>,
}

impl Batch<'_> {
    /// Splits one batch off `tasks`, and opens its parent directories. It ends once it has more than `directories`.
    fn take_from<'t>(&mut self, tasks: &'t [Task], directories: usize) -> (&'t [Task], &'t [Task]) {
        if !self.copies.iter().any(Destination::is_working) {
            return (&[], &[]);
        }
        let mut amount = Amount::default();
        for (position, task) in tasks.iter().enumerate() {
            if amount.files >= BATCH.files || amount.bytes >= BATCH.bytes || self.parents.len() > directories
            {
                return tasks.split_at(position);
            }
            let item = &self.source.items[task.at];
            let open = || self.copies.iter().map(|copy| copy.open(item.parent())).collect();
            self.parents.entry(item.parent()).or_insert_with(open);
            amount += item.amount();
        }
        (tasks, &[])
    }

    fn write(&self, tasks: &[Task]) -> Result<Vec<Result<Outcome, Fault>>> {
        let run = self.job.run;
        let (tree, context) = (self.source.tree(self.job)?, run.read_context());
        let write = |(cursor, reader): &mut (Cursor, Reader), at: usize| {
            let outcome = self.write_item(cursor, reader, &tasks[at]);
            run.pool.progress.advance(Amount::file(0));
            outcome
        };
        let mut outcomes = run.pool.map(tasks.len(), || (tree.cursor(), Reader::new(&context)), write)?;
        self.read_again(tasks, &mut outcomes).map(|()| outcomes)
    }

    /// Reads what no manifest vouches for from its device. A card reader can return wrong bytes without an error.
    fn read_again(&self, tasks: &[Task], outcomes: &mut [Result<Outcome, Fault>]) -> Result<()> {
        let (Job { run, options, device, .. }, items) = (self.job, &self.source.items);
        let tree = self.source.tree(self.job)?;
        let is_doubtful = |&at: &usize| {
            let is_unvouched =
                outcomes[at].as_ref().is_ok_and(|it| matches!(it.verdict, None | Some(Verdict::Added)));
            is_unvouched && !options.read_once && items[tasks[at].at].stat.file_type == FileType::File
        };
        let doubtful: Vec<_> = (0..tasks.len()).filter(is_doubtful).collect();
        let read_again = |(cursor, reader): &mut (Cursor, Reader), at: usize| -> Result<(), Fault> {
            let file = cursor.open(&items[tasks[doubtful[at]].at].path)?;
            let stat = sys::stat_file(&file)?;
            let is_same =
                |again: &Content| outcomes[doubtful[at]].as_ref().is_ok_and(|it| it.content == *again);
            if let Checked::AsExpected =
                reader.check(&file, &stat, stat.size, || self.tagger.hasher(), is_same)?
            {
                return Ok(());
            }
            // The next run must not find the wrong bytes in the cache.
            sys::forget(&file, 0);
            Err(io::Error::other("a second read gave other bytes, so it was not copied").into())
        };
        let again = run.pool.map(doubtful.len(), || (tree.cursor(), Reader::new(device)), read_again)?;
        for (at, again) in doubtful.into_iter().zip(again) {
            if let Err(fault) = again {
                outcomes[at] = Err(fault);
            }
        }
        Ok(())
    }

    fn write_item(&self, cursor: &mut Cursor, reader: &mut Reader, task: &Task) -> Result<Outcome, Fault> {
        let item = &self.source.items[task.at];
        let wanting = self.copies.iter().enumerate();
        let wanting = wanting.filter(|(_, copy)| copy.is_working() && copy.states[task.at] == State::Wanted);
        let parent = |to: usize| {
            let parent = self.parents[item.parent()][to].as_ref();
            parent.map_err(|error| io::Error::new(error.kind(), error.to_string()))
        };
        let mut drafts = Vec::new();
        let content = if item.stat.file_type == FileType::Link {
            let target = cursor.read_link(&item.path)?;
            drafts.extend(
                wanting.map(|(to, _)| (to, parent(to).and_then(|parent| link(parent, item, &target)))),
            );
            self.tagger.content(&target)
        } else {
            let file = cursor.open(&item.path)?;
            let (stat, properties) = (sys::stat_file(&file)?, Properties::of(&file)?);
            if stat.file_type != FileType::File {
                return Err(Fault::Swapped);
            }
            let (mut outputs, mut unlinked) = (Vec::new(), Vec::new());
            for (to, copy) in wanting {
                let linked = task.first.map(|first| self.hard_link(reader, copy, first, parent(to)?));
                if let Some(Ok(new)) = linked {
                    drafts.push((to, Ok((new, Vec::new()))));
                    continue;
                }
                let create = |parent: &Directory| {
                    PendingFile::create_with(&parent.dir, FileUse::Repair, Access::Like(&properties), false)
                };
                outputs.push(parent(to).and_then(create));
                unlinked
                    .push((to, linked.and_then(Result::err).map(|error| NotSet::new("hard link", error))));
            }
            let outputs = Mutex::new(outputs);
            let tee = || Tee::new(self.tagger.hasher(), &outputs, stat.sparse);
            let content = reader.record(&file, &stat, tee)?;
            for ((to, unlinked), new) in unlinked.into_iter().zip(lock(&outputs).drain(..)) {
                let finish = |mut new: PendingFile| {
                    if stat.sparse {
                        new.file().set_len(content.size)?;
                    }
                    let lost = keep(&properties, item, new.file()).into_iter().chain(unlinked).collect();
                    if !parent(to)?.is_synced_at_once {
                        new.sync()?;
                    }
                    new.close().map(|()| (new, lost))
                };
                drafts.push((to, new.and_then(finish)));
            }
            content
        };
        Ok(Outcome { verdict: self.source.verdict(item, Some(&content)), content, drafts })
    }

    /// Another name for the item `first`. If that was there before the run, it is read to see that it is equal.
    fn hard_link(
        &self,
        reader: &mut Reader,
        copy: &Destination,
        first: usize,
        parent: &Directory,
    ) -> io::Result<PendingFile> {
        let item = &self.source.items[first];
        let (from, name) = (copy.open(item.parent())?.dir, item.path.name());
        let is_equal = match (copy.states[first], &self.contents[first]) {
            (State::Present, Some(content)) => {
                let file = from.open_file(name, Follow::No)?;
                self.job.run.pool.progress.expect(|| Amount::bytes(content.size));
                reader.read_up_to(&file, &sys::stat_file(&file)?, content.size, || self.tagger.hasher())?
                    == *content
            }
            (state, _) => state == State::Written,
        };
        if !is_equal {
            return Err(io::Error::other("its other name has no copy here"));
        }
        PendingFile::hard_link(&parent.dir, FileUse::Repair, &from, name)
    }
}

fn link(parent: &Directory, item: &Item, target: &[u8]) -> Draft {
    let (new, owned) = PendingFile::link(&parent.dir, FileUse::Repair, target, item.stat.owner)?;
    let outcomes = [("owner", owned), ("time", new.set_link_time(item.stat.modified))];
    Ok((new, outcomes.into_iter().filter_map(|(part, it)| Some(NotSet::new(part, it.err()?))).collect()))
}

/// Reports on a batch that has been synced, and renames the drafts of each item that was read and fits.
fn settle(
    job: &Job,
    source: &Source,
    outcomes: BatchOutcomes,
    contents: &mut [Option<Content>],
    copies: &mut [Destination],
    log: &mut Log,
) -> Result<()> {
    // The system renames one file at a time in a directory, so each gets one thread.
    let mut good = BTreeMap::<_, Vec<_>>::new();
    for (&Task { at, .. }, outcome) in outcomes {
        let path = &source.items[at].path;
        match outcome {
            Err(fault) => log.differs(source.typed, path, Verdict::Unreadable, Some(&fault.to_string()))?,
            Ok(Outcome { verdict: Some(Verdict::Changed), .. }) => log.differs(
                source.typed,
                path,
                Verdict::Changed,
                Some("it does not fit its manifest, so it was not copied"),
            )?,
            Ok(Outcome { content, verdict, drafts }) => {
                if verdict == Some(Verdict::Added) {
                    log.differs(source.typed, path, Verdict::Added, None)?;
                }
                log.summary.read += Amount::file(content.size);
                log.summary.count_intact(1);
                contents[at] = Some(content);
                for (to, draft) in drafts.into_iter().filter(|&(to, _)| copies[to].is_working()) {
                    good.entry((to, source.items[at].parent())).or_default().push((at, to, draft));
                }
            }
        }
    }
    let directories: Vec<_> = good.into_values().map(Mutex::new).collect();
    let rename = |(at, to, draft): (usize, usize, Draft)| {
        let name = source.items[at].path.name();
        (at, to, draft.and_then(|(mut new, lost)| new.rename_new(name).map(|()| lost)))
    };
    let rename_all = |_: &mut (), at: usize| lock(&directories[at]).drain(..).map(rename).collect::<Vec<_>>();
    // A destination that fills up keeps the files that it has room for, so that the next run gets further.
    for (at, to, renamed) in job.run.pool.map(directories.len(), || (), rename_all)?.into_iter().flatten() {
        match renamed {
            Ok(lost) => {
                copies[to].states[at] = State::Written;
                copies[to].note_lost(lost);
            }
            Err(error) => copies[to].fail(source, at, &error, log),
        }
    }
    Ok(())
}
