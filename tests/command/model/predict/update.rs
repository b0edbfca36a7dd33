//! The findings of `update`, and the entries that it leaves.

use std::path::Path;

use super::guard::a_tree_is_gone;
use crate::model::compare::{self, Differences, Moves, Reads};
use crate::model::disk::{Disk, Entries, Entry, Links, Roots};
use crate::model::finding::{Finding, Report, Verdict};
use crate::model::options::Update;

pub struct Outcome {
    pub findings: Vec<Finding>,
    pub entries: Entries,
}

/// The error has words of the message with which the run must refuse. `report` only settles which
/// of equal files moved where.
pub fn update(disk: &Disk, recorded: &Entries, run: &Update, report: &Report) -> Result<Outcome, String> {
    let follow_links = disk.settings.follow_links;
    // A folder that is about to be recorded as a followed link keeps its entries.
    let will_follow = |path: &Path| run.paths.name(path) || follow_links && run.paths.select(path);
    let disk = &compare::view(disk, recorded, |path| run.accepts("changed") && will_follow(path));
    let reads = match (run.accepts("changed"), run.trust_mtime) {
        (false, _) => Reads::None,
        (true, true) => Reads::ThoseWithAnotherMtime,
        (true, false) => Reads::All,
    };
    let links = Links::follow_if(follow_links);
    let Differences { verdicts, missing, unrecorded } =
        Differences::new(disk, recorded, &run.paths, reads, links);
    let outcome = Outcome { findings: Vec::new(), entries: recorded.clone() };
    let mut model = Model { disk, recorded, run, missing, roots: unrecorded, outcome };

    model.start_new_trees()?;
    for (path, &verdict) in &verdicts {
        model.settle_difference(path, verdict);
    }
    let (again, added): (Entries, Entries) = disk
        .walk(&model.roots, links, recorded)
        .into_iter()
        .partition(|(path, _)| recorded.contains_key(path));
    again.into_iter().for_each(|(path, entry)| model.record_again(&path, entry));

    // A refusal prints no moves.
    let moves = if report.findings.is_empty() && report.status == 2 {
        Moves::certain(&model.missing, &added)
    } else {
        Moves::as_printed(&report.findings, &model.missing, &added)
    };
    if a_tree_is_gone(disk, recorded, &run.paths, &model.missing, &moves) {
        return Err("is the disk mounted".into());
    }
    model.settle_missing(&moves, &added);
    model.settle_added(&moves, &added);
    if model.outcome.entries.is_empty() {
        return Err("no entry would be left".into());
    }
    Ok(model.outcome)
}

struct Model<'a> {
    disk: &'a Disk,
    recorded: &'a Entries,
    run: &'a Update,
    missing: Entries,
    /// New paths, and entries that are to be recorded again.
    roots: Roots,
    outcome: Outcome,
}

impl Model<'_> {
    fn leave(&mut self, path: &Path, verdict: Verdict) {
        self.outcome.findings.push(Finding { accepted: Some(false), ..Finding::new(path, verdict) });
    }

    fn take(&mut self, path: &Path, verdict: Verdict, entry: Entry) {
        self.outcome.findings.push(Finding { accepted: Some(true), ..Finding::new(path, verdict) });
        self.outcome.entries.insert(path.into(), entry);
    }

    fn start_new_trees(&mut self) -> Result<(), String> {
        let mut new: Vec<_> =
            self.run.paths.0.iter().filter(|path| !self.recorded.contains_key(*path)).collect();
        new.sort();
        for named in new {
            if self.disk.can_name(named) {
                self.roots.insert(named.clone(), Links::Named);
            } else if !self.recorded.keys().any(|path| path.starts_with(named)) {
                return Err(format!("{}: ", named.display()));
            }
        }
        Ok(())
    }

    fn settle_difference(&mut self, path: &Path, verdict: Verdict) {
        let (old, run) = (&self.recorded[path], self.run);
        if old.is_unreadable() {
            return self.retry_unreadable(path);
        }
        let now = self.disk.look(path, old.followed).expect("it is not missing");
        match verdict {
            _ if !run.accepts("changed") => self.leave(path, verdict),
            Verdict::Metadata => self.take(path, verdict, Entry { metadata: now.metadata, ..old.clone() }),
            Verdict::Corrupt if run.paths.name(path) => self.take(path, verdict, now),
            // A recorded link stays a link, even as a PATH.
            Verdict::Changed if old.link().is_some() && now.link().is_some() => self.take(path, verdict, now),
            Verdict::Changed => {
                let links = Links::follow_if(old.followed || self.disk.settings.follow_links);
                self.roots.insert(path.into(), if run.paths.name(path) { Links::Named } else { links });
            }
            _ => self.leave(path, verdict),
        }
    }

    fn retry_unreadable(&mut self, path: &Path) {
        let parent = path.parent().and_then(|parent| self.recorded.get(parent));
        let is_named = self.run.paths.name(path) || !parent.is_some_and(Entry::is_folder);
        let links = if is_named { Links::Named } else { Links::follow_if(self.disk.settings.follow_links) };
        if self.disk.look(path, links != Links::Keep).is_none() {
            self.missing.insert(path.into(), self.recorded[path].clone());
        } else if self.run.accepts("added") {
            self.roots.insert(path.into(), links);
        } else {
            self.leave(path, Verdict::Unreadable);
        }
    }

    fn record_again(&mut self, path: &Path, entry: Entry) {
        if entry.is_unreadable() {
            self.leave(path, Verdict::Unreadable);
        } else if self.recorded[path].is_unreadable() {
            self.take(path, Verdict::Added, entry);
        } else {
            self.take(path, Verdict::Changed, entry);
        }
    }

    fn settle_missing(&mut self, moves: &Moves, added: &Entries) {
        // Backwards, so that a folder comes after all that was in it.
        for (path, old) in std::mem::take(&mut self.missing).iter().rev() {
            let holds_some =
                |entries: &Entries| entries.keys().any(|other| other != path && other.starts_with(path));
            let is_emptied =
                old.is_folder() && holds_some(self.recorded) && !holds_some(&self.outcome.entries);
            let to = moves.0.get(path);
            let accepted = match to {
                Some(_) => self.run.accepts("moved"),
                None => self.run.accepts("missing") || self.run.accepts("moved") && is_emptied,
            };
            self.outcome.findings.push(Finding { accepted: Some(accepted), ..moves.finding(path) });
            if accepted {
                self.outcome.entries.remove(path);
                to.into_iter().for_each(|to| self.arrive(to, old, added[to].clone()));
            }
        }
    }

    /// A move proves the content, and says nothing for other metadata.
    fn arrive(&mut self, to: &Path, old: &Entry, mut new: Entry) {
        if new.metadata != old.metadata && !self.run.accepts("changed") {
            new.metadata = old.metadata;
            self.leave(to, Verdict::Metadata);
        }
        self.outcome.entries.insert(to.into(), new);
    }

    fn settle_added(&mut self, moves: &Moves, added: &Entries) {
        for (path, entry) in added.iter().filter(|(path, _)| !moves.end_at(path)) {
            let leads_to = |to: &Path| {
                to.ancestors().take_while(|above| added.contains_key(*above)).any(|above| above == path)
            };
            let is_needed = self.run.accepts("moved") && moves.0.values().any(|to| leads_to(to));
            if !self.run.accepts("added") && !is_needed {
                self.leave(path, Verdict::Added);
            } else if entry.is_unreadable() {
                self.leave(path, Verdict::Unreadable);
            } else {
                self.take(path, Verdict::Added, entry.clone());
            }
        }
    }
}
