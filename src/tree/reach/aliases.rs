//! Finds the recorded spelling of a path that a link leads to, or that another program has listed, such as
//! `/usr/bin/sh` for `/bin/sh`.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::recorded_path;
use super::resolve::Route;
use crate::error::Result;
use crate::manifest::{Entry, Kind, RecordedPath, RecordedPathBuf};
use crate::sys::Follow;
use crate::tree::{Cursor, Tree};

pub(crate) struct Aliases<'a> {
    tree: &'a Tree<'a>,
    /// By their real paths: the directories above the trees, the followed links and the mapped paths.
    /// Every other path in the trees lies below one of these, with no link on the way.
    starts: HashMap<PathBuf, Vec<RecordedPathBuf>>,
}

/// Something that opening a link leads to.
pub(crate) enum Target {
    Recorded(RecordedPathBuf),
    /// With the system's path for it.
    Unrecorded(PathBuf),
}

impl<'a> Aliases<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Self {
        let (list, mut cursor, mut paths) = (tree.links.recorded, tree.cursor(), BTreeSet::new());
        let mut add_above = |top: &RecordedPath| {
            for above in top.parent().unwrap_or(top).self_and_ancestors() {
                if !paths.insert(above.to_owned()) {
                    break;
                }
            }
        };
        list.tops().for_each(|top| add_above(&top.path()));
        let new_trees = || tree.links.named.iter().filter(|_| list.len() == 0);
        new_trees().for_each(add_above);
        let is_link = |path: &&RecordedPath| cursor.look(path, Follow::Yes).is_ok_and(|seen| seen.followed);
        paths.extend(new_trees().filter(is_link).map(ToOwned::to_owned));
        paths.extend(list.entries().filter(|entry| entry.is_followed()).map(|entry| entry.path()));
        paths.extend(tree.map.iter().map(|redirect| redirect.old.clone()));

        let mut starts = HashMap::<_, Vec<_>>::new();
        for path in paths {
            let follow = list.find(&path).is_none_or(Entry::is_followed).into();
            starts.entry(cursor.route(&path, follow).real).or_default().push(path);
        }
        Self { tree, starts }
    }

    /// The spelling under which `path` is an entry or lies below one, if there is such a spelling.
    ///
    /// So it passes only through links that lie outside the recorded trees, or are recorded as links.
    pub fn recorded_spelling(&self, cursor: &mut Cursor, path: &RecordedPath) -> Option<RecordedPathBuf> {
        if self.is_in_a_tree(path) {
            return Some(path.to_owned());
        }
        let Route { links, real, .. } = cursor.route(path, Follow::No);
        let mut aliases = links.into_iter().map(|(link, rest)| link.join(rest)).chain([real]);
        aliases.find_map(|alias| self.spelling(cursor, &alias, |path| self.is_in_a_tree(path)))
    }

    /// What opening `link` depends on: each further link, and what is at the end. An end that is neither
    /// recorded nor there is left out, and so is a link to a directory on the way, outside the trees.
    pub fn targets(&self, cursor: &mut Cursor, link: &RecordedPath) -> Vec<Target> {
        let (list, route) = (self.tree.links.recorded, cursor.route(link, Follow::Yes));
        let is_recorded = |path: &RecordedPath| {
            let is_under = |entry: Entry| entry.path().self_and_ancestors().any(|above| above == path);
            list.within(path).any(is_under)
        };
        let on_the_way = cursor.route(link, Follow::No).links.len();
        let mut targets = Vec::new();
        for (real, rest) in route.links.iter().skip(on_the_way + 1) {
            let is_last = rest.as_os_str().is_empty();
            match self.spelling(cursor, real, |path| list.find(path).is_some()) {
                // What lies behind it is recorded under its name.
                Some(path) if list.find(&path).is_some_and(Entry::is_followed) => {}
                Some(path) => targets.push(Target::Recorded(path)),
                None if is_last && self.spelling(cursor, real, is_recorded).is_none()
                    || self.spelling(cursor, real, |path| self.is_in_a_tree(path)).is_some() =>
                {
                    targets.push(Target::Unrecorded(real.clone()))
                }
                None => {}
            }
        }
        if route.links.len() > on_the_way {
            let end = route.end();
            let mut spelling = |real: &Path| self.spelling(cursor, real, is_recorded);
            let recorded = spelling(&route.real).or_else(|| spelling(end.as_ref()?));
            targets.extend(recorded.map(Target::Recorded).or(end.map(Target::Unrecorded)));
        }
        targets
    }

    /// For `tag`, the trees are the named paths.
    fn is_in_a_tree(&self, path: &RecordedPath) -> bool {
        let list = self.tree.links.recorded;
        let above = || path.ancestors().find_map(|above| list.find(above));
        match list.len() {
            0 => self.tree.links.named.covers(path),
            _ => list.find(path).is_some() || above().is_some_and(|above| above.kind() != Kind::Link),
        }
    }

    /// A recorded spelling of the system's path `real` that `is_wanted`.
    fn spelling(
        &self,
        cursor: &mut Cursor,
        real: &Path,
        is_wanted: impl Fn(&RecordedPath) -> bool,
    ) -> Option<RecordedPathBuf> {
        let mapped = |path: &RecordedPath| self.tree.map.covering(path).map(|redirect| &redirect.old);
        real.ancestors().find_map(|above| {
            let starts = self.starts.get(above)?;
            let below = recorded_path(&Path::new(".").join(real.strip_prefix(above).ok()?)).ok()?;
            starts.iter().find_map(|start| {
                let path = cursor.in_recorded_form(&below.with_prefix(RecordedPath::CURRENT, start));
                // What is in the old place of a mapped path is not that path.
                (mapped(&path) == mapped(start) && is_wanted(&path)).then_some(path)
            })
        })
    }
}

impl Tree<'_> {
    /// How many of the `count` links, whose paths `path_of` gives, lead to something outside the trees.
    pub fn count_links_out(
        &self,
        count: usize,
        path_of: &(dyn Fn(usize) -> RecordedPathBuf + Sync),
    ) -> Result<u64> {
        if count == 0 {
            return Ok(0);
        }
        let aliases = Aliases::new(self);
        // Each thread keeps the real path of the last link's directory.
        let leads_out = |(cursor, known): &mut (Cursor, Option<(RecordedPathBuf, PathBuf)>),
                         position: usize| {
            let link = &*path_of(position);
            let route = match link.parent().filter(|_| self.map.at(link).is_none()) {
                Some(parent) => {
                    known.take_if(|(path, _)| **path != *parent);
                    let find = || (parent.to_owned(), cursor.route(parent, Follow::Yes).real);
                    let (_, real) = known.get_or_insert_with(find);
                    let Ok((directory, name)) = cursor.locate(link, Follow::No) else { return false };
                    self.resolve(directory, real.clone(), &name, Follow::Yes).0
                }
                None => cursor.route(link, Follow::Yes),
            };
            route.end().is_some_and(|end| {
                aliases.spelling(cursor, &end, |path| aliases.is_in_a_tree(path)).is_none()
            })
        };
        let answers = self.pool.map(count, || (self.cursor(), None), leads_out)?;
        Ok(answers.into_iter().filter(|&answer| answer).count() as u64)
    }
}
