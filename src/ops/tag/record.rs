//! Turns a listing into the entries of a new manifest.

use super::against::{Claims, Judgement};
use crate::error::Result;
use crate::manifest::{Header, Kind, Metadata, Record, RecordedPath, Section};
use crate::ops::session::Session;
use crate::read::SharedStream;
use crate::run::{Amount, Flush};
use crate::sums::Sum;
use crate::tree::{Fault, Item, ItemIndex, Listing, Observer, Purpose};

/// A stream of the caller's, and the path to record it under.
pub(super) type NamedStream<'a> = (&'a RecordedPath, SharedStream<'a>);

/// The results for neighbouring items.
#[derive(Default)]
pub(super) struct Batch<'a> {
    pub entries: Section,
    pub read: Amount,
    /// The same, with the bytes that hard links saved.
    gone_through: Amount,
    items: usize,
    /// Each with its cause. A batch ends at such an item, or at one that differs from a list, so that it
    /// is reported at once.
    pub unreadable: Vec<(Item<'a>, String)>,
    /// How the items that could be read compare with other tools' lists.
    pub judgements: Vec<(ItemIndex, Judgement)>,
    /// The files of which sums were made.
    pub sums: Vec<(Item<'a>, Vec<Sum>)>,
}

/// Reads and formats every item on all threads, and delivers the results in order.
pub(super) fn record_all<'a>(
    session: &Session,
    header: &Header,
    listing: &'a Listing,
    stream: Option<NamedStream>,
    claims: Option<&Claims>,
    mut deliver: impl FnMut(Batch<'a>) -> Result<()> + Send,
) -> Result<()> {
    let pool = session.tree.pool;
    let mut estimate = listing.estimate(&session.tree, |_, _| true);
    let work = |observer: &mut Observer, position, batch: &mut Batch<'a>| {
        let item = listing.nth(position);
        batch.items += 1;
        let stream = stream.filter(|&(name, _)| *name == *item.path);
        let observed = match stream {
            Some((name, stream)) => observer
                .read_stream(stream, name, Kind::File, Purpose::Record)
                .map_err(|fault| fault.to_string()),
            None => observer.record(&item),
        };
        match observed {
            Ok(observed) => {
                batch.read += observed.read;
                batch.gone_through += observed.gone_through();
                batch.entries.push(&item.path, &observed.record, header.layout());
                let first = batch.judgements.len();
                if let Some(claims) = claims {
                    batch.judgements.extend(claims.judge(&item, &observed, &mut observer.cursor));
                }
                if !observed.sums.is_empty() {
                    batch.sums.push((item, observed.sums));
                }
                let has_change = batch.judgements[first..].iter().any(|&(_, it)| it == Judgement::Changed);
                if has_change { Flush::Now } else { Flush::Later }
            }
            Err(cause) => {
                let followed = stream.is_none() && is_followed_link(observer, &item);
                let record = Record::untagged(Kind::Unreadable, followed, Metadata::default());
                batch.entries.push(&item.path, &record, header.layout());
                batch.unreadable.push((item, cause));
                Flush::Now
            }
        }
    };
    let deliver = |batch: Batch<'a>| {
        estimate.correct(&pool.progress, batch.items, batch.gone_through);
        deliver(batch)
    };
    pool.in_order(listing.len(), || session.observer(), work, deliver)
}

fn is_followed_link(observer: &mut Observer, item: &Item) -> bool {
    let is_loop = matches!(item.directory, Some(Err(Fault::Loop)));
    !is_loop && observer.cursor.look(&item.path, item.policy.follow).is_ok_and(|seen| seen.followed)
}
