//! How much a listing holds, for a progress bar.

use super::{Item, Listing};
use crate::run::{Amount, Meter};
use crate::sys::Stat;
use crate::tree::{Cursor, Tree};

/// The most items that are looked at. A stat for each file would slow a tree of small ones by a sixth.
const SAMPLES: usize = 1000;

/// What was expected of a listing, and has not been replaced by what was really read.
#[derive(Default)]
pub(crate) struct Estimate {
    left: Amount,
    items_left: u64,
    /// Every item was looked at.
    is_exact: bool,
}

impl Listing {
    /// Adds the regular files for which `counts` holds to the expected work, if someone is watching.
    pub fn estimate(&self, tree: &Tree, counts: impl Fn(&Item, &Stat) -> bool + Sync) -> Estimate {
        let mut estimate = Estimate::default();
        tree.pool.progress.expect(|| {
            let (items, samples) = (self.len(), self.len().min(SAMPLES));
            let look = |cursor: &mut Cursor, sample: usize| {
                let item = self.nth((sample as u64 * items as u64 / samples as u64) as usize);
                item.file_stat(cursor).filter(|file| counts(&item, file)).map(|file| Amount::file(file.size))
            };
            let sampled = tree.pool.map(samples, || tree.cursor(), look).unwrap_or_default();
            let left = sampled.into_iter().flatten().sum::<Amount>().scaled(items as u64, samples as u64);
            estimate = Estimate { left, items_left: items as u64, is_exact: samples == items };
            left
        });
        estimate
    }
}

impl Estimate {
    /// Replaces the estimate for the next `items` by what was really `read` of them.
    pub fn correct(&mut self, progress: &Meter, items: usize, read: Amount) {
        if !self.is_exact && self.items_left > 0 {
            let share = self.left.scaled(items as u64, self.items_left);
            progress.expect(|| read);
            progress.skip(share);
            self.left = Amount { files: self.left.files - share.files, bytes: self.left.bytes - share.bytes };
            self.items_left -= items as u64;
        }
    }
}
