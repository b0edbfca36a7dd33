//! A manifest together with the tree that it describes.

use std::path::PathBuf;

use super::advice::right_copy;
use super::links::NamedLinks;
use super::options::Location;
use super::{GivenPatterns, Run, Summary};
use crate::compare::{Comparer, Comparison, Goal, Only, Selection, Unrecorded};
use crate::error::{Error, Hint, Result};
use crate::manifest::{
    Authentic, Baseline, Entry, Excludes, Kind, PathSet, PatternUsage, RecordedPath, RecordedPathBuf,
};
use crate::read::ReadContext;
use crate::run::lock;
use crate::store::{Origin, Place, RunFiles};
use crate::sys::{FileType, Follow};
use crate::text::are_alike;
use crate::tree::{Cursor, Extras, Filter, LinkRule, Listing, ReadPlan, Root, Tree};
use crate::warning::Warning;

/// The part of the file system that a run is about.
pub(in crate::ops) struct Scope<'a> {
    pub location: Location,
    /// The paths that the user named.
    pub paths: PathSet,
    /// Patterns that narrow the run further, if there are any.
    pub only: &'a [String],
    /// Take each of the `paths` alone, and not what is in a directory.
    pub shallow: bool,
    /// All that the run checks comes from a stream, so it does not matter where the trees are.
    pub is_stream_only: bool,
    pub files: &'a RunFiles,
    /// Those of the `files` that are left out of directories, beside the manifest.
    pub hidden: Vec<Place>,
    /// More patterns than the manifest has, for this run only.
    pub excused: GivenPatterns<'a>,
    /// The patterns that get a warning if they match nothing.
    pub watched: &'a [String],
}

impl<'a> Scope<'a> {
    /// The `paths` and all that is under them, less the run's own files.
    pub fn new(location: Location, paths: PathSet, files: &'a RunFiles) -> Self {
        Self {
            location,
            paths,
            only: &[],
            shallow: false,
            is_stream_only: false,
            files,
            hidden: files.output_places(),
            excused: GivenPatterns::default(),
            watched: &[],
        }
    }
}

/// It is complete once it is open. `tag` has one too, with a manifest that has no entries yet.
pub(in crate::ops) struct Session<'a> {
    pub baseline: Baseline<'a>,
    pub goal: Goal,
    pub tree: Tree<'a>,
    pub files: &'a RunFiles,
    /// The directory that the user chose, as it was typed.
    pub directory: Option<PathBuf>,
    pub reading: ReadContext<'a>,
    pub(super) named_links: NamedLinks,
    pub(super) only: Option<Only>,
    /// Where the files seem to be, if not where the run looks.
    pub hint: Option<Hint>,
    /// The patterns for this run only.
    excused: Vec<String>,
}

impl<'a> Session<'a> {
    /// Fails if one of the files that the run is to write is an entry, or if it is unclear which copy of the
    /// trees is meant.
    pub fn open(run: &'a Run, baseline: Baseline<'a>, goal: Goal, scope: Scope<'a>) -> Result<Self> {
        let Scope { location: Location { directory, map }, paths, shallow, files, .. } = scope;
        let filter = Filter {
            manifest: baseline.authentic(),
            manifest_place: files.manifest.place.as_ref(),
            own_files: scope.hidden,
            temporary_files: goal.is_update.then(Default::default),
            excused: Excludes::default(),
            usage: PatternUsage::new(scope.watched),
            has_left_out: false.into(),
        };
        if let Some(path) = paths.iter().find(|path| filter.has_dot_brwsum() && path.is_in_dot_brwsum()) {
            return Err(Error::usage("a path in .brwsum cannot be named").about_entry(path));
        }
        let links = LinkRule {
            recorded: baseline.list(),
            named: paths,
            // A check reports a new link as one addition, and does not look behind it.
            follows_new_links: filter.follows_links() && goal.is_update,
            records_changes: goal.records_changes,
            shallow,
            only_selects: baseline.authentic().is_some_and(Authentic::is_of_a_directory),
        };
        let mut tree = Tree::open(directory.as_deref(), &map, &run.pool, links, filter)?;
        let excused = scope.excused.gather(|| tree.top_directories())?.all;
        tree.filter.excused = Excludes::of_recorded(&excused);
        let named_links =
            if goal.is_update { NamedLinks::default() } else { NamedLinks::select_targets(&mut tree) };
        let (reading, only) = (run.read_context(), Only::new(scope.only)?);
        let mut session =
            Self { named_links, only, excused, baseline, goal, tree, files, directory, reading, hint: None };
        if baseline.list().len() > 0 && !scope.is_stream_only && session.own_directory().is_none() {
            session.hint = right_copy::hint(&session)?;
        }
        files.outputs.iter().try_for_each(|output| session.refuse_if_entry(output))?;
        Ok(session)
    }

    fn refuse_if_entry(&self, output: &Origin) -> Result<()> {
        let Some(place) = &output.place else { return Ok(()) };
        // Looking at every entry would take as long as a check of all metadata.
        let may_be_it = |entry: &Entry| {
            let path = entry.path();
            let may_be_its_file =
                place.file.is_some_and(|file| entry.is_followed() || file.size == entry.size());
            may_be_its_file && entry.kind().is_file()
                || self.tree.map.at(&path).is_some()
                || are_alike(path.name(), &place.name)
        };
        let suspects = self.baseline.list().entries().filter(may_be_it);
        self.refuse_if_among(output, suspects.map(|entry| (entry.path(), entry.is_followed().into())))
    }

    /// Fails if `output` is one of the `recorded` paths, or is the file that one of them leads to.
    pub fn refuse_if_among(
        &self,
        output: &Origin,
        mut recorded: impl Iterator<Item = (RecordedPathBuf, Follow)>,
    ) -> Result<()> {
        let (Some(place), mut cursor) = (&output.place, self.tree.cursor()) else { return Ok(()) };
        let is_output = |(path, follow): &(RecordedPathBuf, Follow)| {
            cursor.is_at(path, place)
                || cursor
                    .look(path, *follow)
                    .is_ok_and(|seen| place.holds(&seen.stat, || self.tree.real_path(path)))
        };
        match recorded.find(is_output) {
            Some((path, _)) => Err(output.name_in(Error::usage(format_args!(
                "this is the recorded file {path}, and a recorded file is never written to"
            )))),
            None => Ok(()),
        }
    }

    /// How to read: for the manifest's tags and columns, and for the `extras`.
    pub fn plan<'s>(&'s self, extras: Extras<'s>) -> Result<ReadPlan<'s>> {
        let described = self.baseline.authentic().filter(|_| !self.goal.ignores_metadata);
        ReadPlan::new(&self.reading, self.baseline.tagger(), described, extras)
    }

    pub fn comparer<'s>(&'s self, plan: &'s ReadPlan<'s>) -> Comparer<'s> {
        let Self { baseline, goal, ref tree, ref only, .. } = *self;
        Comparer { baseline, tree, plan, goal, budget: None, may_grow: None, only: only.as_ref() }
    }

    /// The paths that the user named.
    pub fn paths(&self) -> &PathSet {
        &self.tree.links.named
    }

    /// True if the user named the file at `place`, or it lies in a directory of the `listing`.
    pub fn has_listed(&self, listing: &Listing, place: &Place) -> bool {
        let mut cursor = self.tree.cursor();
        listing.has_entered(place.directory) || self.paths().iter().any(|path| cursor.is_at(path, place))
    }

    /// True if something of this type at `place` lies in a recorded directory, and is not left out of it.
    pub fn would_list(&self, place: &Place, file_type: FileType) -> bool {
        let mut cursor = self.tree.cursor();
        self.directories_holding(place)
            .any(|path| cursor.admits((&path, place.directory), &place.name, Some(file_type)))
    }

    /// The recorded paths of the directory that `place` lies in.
    pub fn directories_holding(&self, place: &Place) -> impl Iterator<Item = RecordedPathBuf> {
        let mut cursor = self.tree.cursor();
        let directories = self.baseline.list().entries().filter(|entry| entry.kind() == Kind::Directory);
        directories
            .map(Entry::path)
            .filter(move |path| cursor.identify(path).is_ok_and(|id| id == place.directory))
    }

    pub fn select(&self) -> Selection<'_> {
        Selection::new(self.baseline.list(), self.paths(), self.tree.is_rooted())
    }

    /// The roots for named paths that are to be recorded. Each must exist, unless it only selects
    /// entries. The manifest itself is left out, with a warning.
    pub fn new_roots<'p>(&self, paths: &[Unrecorded<'p>], summary: &mut Summary) -> Result<Vec<Root<'p>>> {
        let find = |cursor: &mut Cursor, position: usize| {
            let path = paths[position].path;
            let is_ours = cursor.is_the_manifest(path)
                || cursor.is_own_file(path)
                || cursor.leaves_out_as_temporary(path);
            Root::named(cursor, path).map(|root| (!is_ours).then_some(root))
        };
        let mut roots = Vec::with_capacity(paths.len());
        for (named, found) in
            paths.iter().zip(self.tree.pool.map(paths.len(), || self.tree.cursor(), find)?)
        {
            match found {
                Ok(Some(root)) => roots.push(root),
                Ok(None) if !self.tree.cursor().is_the_manifest(named.path) => {}
                Ok(None) => summary.warnings.push(Warning::manifest_left_out(named.path)),
                Err(_) if named.has_entries_below => {}
                Err(error) => return Err(error),
            }
        }
        Ok(roots)
    }

    /// The system's path for the directory that the recorded paths start from.
    pub fn real_directory(&self) -> Option<PathBuf> {
        let mut tops = self.baseline.list().tops().map(Entry::path);
        let is_absolute =
            tops.all(|path| path.is_absolute()) && self.paths().iter().all(RecordedPath::is_absolute);
        self.tree.real_path(if is_absolute { RecordedPath::ROOT } else { RecordedPath::CURRENT })
    }

    /// What the user should know about how paths were reached and files were read, and which temporary
    /// files are still there.
    pub fn warnings(&self) -> impl Iterator<Item = Warning> {
        let mut temporary =
            self.tree.filter.temporary_files.as_ref().map(|all| lock(all).clone()).unwrap_or_default();
        temporary.retain(|path| self.tree.cursor().look(path, Follow::No).is_ok());
        let left_out = temporary.into_iter().map(Warning::leftover_not_recorded);
        self.tree.warnings().into_iter().chain(self.reading.warnings()).chain(left_out)
    }

    /// Adds what every comparison has to tell, once its findings are counted.
    pub fn summarize(&self, comparison: &Comparison, summary: &mut Summary) {
        match self.paths() {
            all if all.is_empty() => summary.set_trees(comparison.list.tops().map(|top| top.path())),
            named => summary.set_trees(named.iter()),
        }
        summary.read = comparison.read;
        summary.excused.clone_from(&self.excused);
        summary.directory = self.real_directory();
        summary.backups = self.backups();
        summary.dot_brwsum |= self.own_directory().is_some();
        summary.other_forms = self.tree.count_other_forms();
        summary.count_intact(comparison.intact);
        summary.warnings.extend(comparison.spelling_warnings());
        summary.warnings.extend(self.warnings());
        summary.hint_at_coarse_mtimes(comparison);
    }
}
