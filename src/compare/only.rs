//! Narrows a run to the paths that patterns select, entries and additions alike.

use std::collections::HashSet;
use std::sync::Mutex;

use crate::error::{Error, Result};
use crate::manifest::{DirectoryExcludes, Excludes, List, RecordedPath, RecordedPathBuf, pattern_list};
use crate::run::lock;
use crate::text::escape;
use crate::tree::Listing;

/// Of a path and the directories above it, the nearest that a pattern matches decides.
pub(crate) struct Only {
    patterns: Excludes,
    /// Each pattern that should select something, and has not yet.
    unused: Mutex<Vec<(String, Excludes)>>,
}

impl Only {
    /// `None` without any pattern: then a run takes everything.
    pub fn new(texts: &[String]) -> Result<Option<Self>> {
        let patterns = Excludes::new(texts).map_err(Error::usage)?;
        let selecting = texts.iter().filter(|text| !pattern_list::is_exception(text));
        let unused: Vec<_> =
            selecting.map(|text| (text.clone(), Excludes::of_recorded(std::slice::from_ref(text)))).collect();
        if unused.is_empty() && !texts.is_empty() {
            return Err(Error::usage(
                "nothing was checked: a pattern with `!` only takes away, so put `*` before it",
            ));
        }
        Ok((!texts.is_empty()).then(|| Self { patterns, unused: unused.into() }))
    }

    /// Tells whether a path is selected, given whether it is a directory. It is fastest for paths in order.
    pub fn selector(&self) -> impl FnMut(&RecordedPath, bool) -> bool {
        let mut last: Option<(RecordedPathBuf, DirectoryExcludes, bool)> = None;
        move |path, is_directory| {
            let Some((directory, name)) = path.split() else { return false };
            last.take_if(|(last, ..)| **last != *directory);
            let (_, patterns, is_inherited) = last.get_or_insert_with(|| {
                let mut above = directory.self_and_ancestors().filter_map(RecordedPath::split);
                let nearest = above.find_map(|(parent, name)| self.patterns.enter(parent).decide(name, true));
                (directory.to_owned(), self.patterns.enter(directory), nearest == Some(true))
            });
            let is_selected = patterns.decide(name, is_directory).unwrap_or(*is_inherited);
            if is_selected {
                lock(&self.unused).retain(|(_, pattern)| {
                    !pattern.at_path(path).excludes(is_directory) && !pattern.covers_file(path)
                });
            }
            is_selected
        }
    }

    /// Keeps the additions that are selected or could not be listed, and the new directories that lead to them.
    /// A path that is `recorded` stays only if the run `records` it anew.
    pub(super) fn narrow(&self, listing: &mut Listing, recorded: &List, records: bool) {
        let (mut selects, mut kept, mut needed) = (self.selector(), listing.per_item(false), HashSet::new());
        for item in listing.indices().rev().map(|index| listing.get(index)) {
            kept[item.index] = match recorded.find(&item.path) {
                Some(_) => records,
                None => {
                    selects(&item.path, item.directory.is_some())
                        || matches!(item.directory, Some(Err(_)))
                        || needed.remove(&item.path)
                }
            };
            needed.extend(item.path.parent().filter(|_| kept[item.index]).map(ToOwned::to_owned));
        }
        listing.retain_items(&kept);
    }

    /// One for each pattern that has selected nothing.
    pub fn errors(&self) -> Vec<String> {
        let describe = |(text, _): &(String, _)| {
            format!(
                "the pattern `{}` selects nothing, so nothing was checked for it",
                escape(text.as_bytes())
            )
        };
        lock(&self.unused).iter().map(describe).collect()
    }
}
