//! Turns a listing into the text of a new manifest.

use crate::compare::{Finding, Verdict};
use crate::error::Result;
use crate::manifest::{Authentic, Kind, Metadata, Record, Section};
use crate::ops::shared::against::{Claims, Judgement, Tally};
use crate::ops::shared::{Report, Session, SumLists, Summary};
use crate::run::{Amount, Flush};
use crate::sums::Sum;
use crate::tree::{Fault, Item, ItemIndex, Listing, Observer, ReadPlan};

/// A run whose trees have been listed.
pub(super) struct Recorder<'a> {
    /// If its goal is a check, as for `verify_against`, only the files that are in the `claims` are read.
    pub session: &'a Session<'a>,
    pub plan: &'a ReadPlan<'a>,
    pub manifest: &'a Authentic,
    pub listing: &'a Listing,
    /// What other tools' lists say of the files, if there are any.
    pub claims: Option<&'a Claims>,
}

/// The results for neighbouring items. It ends at an item that is unreadable or differs from a list, so that
/// this is reported at once.
#[derive(Default)]
struct Batch<'a> {
    entries: Section,
    items: usize,
    read: Amount,
    /// The same, with the bytes that hard links saved.
    progress: Amount,
    /// With its cause.
    unreadable: Option<(Item<'a>, String)>,
    /// How the items that could be read compare with other tools' lists.
    judgements: Vec<(ItemIndex, Judgement)>,
    /// The items that are recorded as links.
    links: Vec<ItemIndex>,
    /// The files of which sums were made.
    sums: Vec<(Item<'a>, Vec<Sum>)>,
}

impl<'a> Recorder<'a> {
    /// Reads and formats every item on all threads, and gives the entries to `append`, in order.
    /// Returns the items that are links.
    pub fn read_all(
        &self,
        append: &mut (dyn FnMut(Section) -> Result<()> + Send),
        sums: &mut SumLists,
        mut tally: Option<&mut Tally>,
        summary: &mut Summary,
        report: Report,
    ) -> Result<Vec<ItemIndex>> {
        let Self { session: Session { tree, .. }, plan, listing, .. } = self;
        let mut estimate = listing.estimate(tree, |item, _| !self.skips(item));
        let work = |observer: &mut Observer, position, batch: &mut Batch<'a>| {
            self.record(observer, listing.nth(position), batch)
        };
        let mut links = Vec::new();
        let deliver = |batch: Batch<'a>| {
            links.extend(batch.links);
            estimate.correct(&tree.pool.progress, batch.items, batch.progress);
            summary.read += batch.read;
            for &(index, judgement) in &batch.judgements {
                let is_news = tally.as_mut().is_some_and(|tally| tally.note_judgement(index, judgement));
                if is_news && judgement == Judgement::Changed {
                    summary.report(report, Finding::new(&listing.get(index).path, Verdict::Changed))?;
                }
            }
            if let Some((item, cause)) = &batch.unreadable {
                let finding = Finding { error: Some(cause), ..Finding::new(&item.path, Verdict::Unreadable) };
                summary.report(report, finding)?;
            }
            batch.sums.iter().for_each(|(item, found)| sums.add(&item.path, found));
            append(batch.entries)
        };
        plan.saving_during(|| {
            let pipes = listing.pipes(&mut tree.cursor(), plan.stream_path());
            tree.pool.in_order_with_pipes(listing.len(), &pipes, || Observer::new(tree, plan), work, deliver)
        })?;
        Ok(links)
    }

    fn skips(&self, item: &Item) -> bool {
        !self.session.goal.is_update
            && item.directory.is_none()
            && !self.claims.is_some_and(|claims| claims.has(&item.path))
    }

    fn record(&self, observer: &mut Observer, item: Item<'a>, batch: &mut Batch<'a>) -> Flush {
        let layout = self.manifest.header().layout();
        batch.items += 1;
        if self.skips(&item) {
            batch.judgements.push((item.index, Judgement::Unlisted));
            return Flush::Later;
        }
        let observed = match observer.record(&item) {
            Ok(observed) => observed,
            Err(cause) => {
                let followed = self.plan.stream_at(&item.path).is_none() && is_followed_link(observer, &item);
                let record = Record::untagged(Kind::Unreadable, followed, Metadata::default());
                batch.entries.push(&item.path, &record, layout);
                batch.unreadable = Some((item, cause));
                return Flush::Now;
            }
        };
        batch.read += observed.read;
        batch.progress += observed.progress();
        batch.entries.push(&item.path, &observed.record, layout);
        if observed.record.kind == Kind::Link {
            batch.links.push(item.index);
        }
        let first = batch.judgements.len();
        if let Some(claims) = self.claims {
            batch.judgements.extend(claims.judge(&item, &observed, &mut observer.cursor));
        }
        if !observed.sums.is_empty() {
            batch.sums.push((item, observed.sums));
        }
        let has_change = batch.judgements[first..].iter().any(|&(_, it)| it == Judgement::Changed);
        if has_change { Flush::Now } else { Flush::Later }
    }
}

fn is_followed_link(observer: &mut Observer, item: &Item) -> bool {
    let is_loop = matches!(item.directory, Some(Err(Fault::Loop)));
    !is_loop && observer.cursor.look(&item.path, item.policy.follow).is_ok_and(|seen| seen.followed)
}
