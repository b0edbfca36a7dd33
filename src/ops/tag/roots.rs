//! The paths that a new manifest starts from.

use std::borrow::Cow;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use crate::error::{Error, Hint, Result};
use crate::manifest::{Kind, Manifest, RecordedPath};
use crate::ops::shared::{Session, Summary, first_and_count};
use crate::run::Pool;
use crate::store::{Input, Place};
use crate::sys::{FileType, Follow};
use crate::text::shown;
use crate::tree::{Listing, Policy, Root, Tree};
use crate::warning::Warning;

/// The roots for the paths that the user named, and for the name of a `stream`. There is at least one.
pub(super) fn find<'a>(
    session: &'a Session,
    stream: Option<&'a RecordedPath>,
    summary: &mut Summary,
) -> Result<Vec<Root<'a>>> {
    let mut roots = session.new_roots(&session.select().unrecorded, summary)?;
    if let Some(name) = stream {
        roots.push(root_for_stream(session, name, summary)?);
    }
    if roots.is_empty() {
        return Err(Error::usage("there is nothing to tag"));
    }
    summary.set_trees(roots.iter().map(|root| &root.path));
    if session.paths().contains(RecordedPath::CURRENT) {
        let others = session.tree.cursor().additions_in_dot_brwsum();
        roots.extend(others.map_err(|fault| Error::usage(fault).about("cannot list .brwsum"))?);
    }
    Ok(roots)
}

/// A stream may stand for a file in a tree that is being written, as by `tee`, and for nothing else.
fn root_for_stream<'a>(session: &Session, name: &'a RecordedPath, summary: &mut Summary) -> Result<Root<'a>> {
    let in_a_tree = session.paths().has_ancestor_of(name);
    let hidden = in_a_tree.then(|| session.tree.cursor().look(name, Follow::No).ok()).flatten();
    let hides_other_kind = hidden.is_some_and(|hidden| hidden.stat.file_type != FileType::File);
    if session.paths().contains(name) || name.parent().is_none() || hides_other_kind {
        return Err(Error::usage(format_args!("the stream cannot have the name {name}")));
    }
    summary.warnings.extend(hidden.map(|_| Warning::stream_hides_file(name)));
    Ok(Root { path: Cow::Borrowed(name), policy: Policy::NAMED, file_type: Some(FileType::File) })
}

/// Fails if the manifest would cover no file, and so would vouch for an unmounted disk or a failed build.
pub(super) fn refuse_if_empty(tree: &Tree, listing: &Listing, summary: &Summary) -> Result<()> {
    let (mut cursor, mut links) = (tree.cursor(), 0u64);
    for item in listing.items().filter(|item| !matches!(item.directory, Some(Ok(_)))) {
        if item.file_type == Some(FileType::File) || item.directory.is_some() {
            return Ok(());
        }
        // What cannot be looked at may be a file, and is reported when it is read.
        match cursor.look(&item.path, item.policy.follow).map(|seen| seen.kind(item.policy.named)) {
            Ok(Kind::Link) => links += 1,
            Ok(Kind::Other) => {}
            _ => return Ok(()),
        }
    }
    let has_patterns = tree.filter.manifest.is_some_and(|manifest| !manifest.excludes().is_empty());
    let cause = match () {
        () if has_patterns && tree.filter.has_left_out.load(Relaxed) => " that the patterns do not exclude",
        () if links > 0 => " but links, and what those lead to is not read",
        () if !listing.mount_points().is_empty() => " on this file system",
        () => ", as on a disk that is not mounted",
    };
    let own = summary.directory().filter(|_| summary.has_dot_brwsum() && summary.trees() == ["."]);
    let trees = own.map_or_else(|| summary.trees().join(", "), shown);
    let error = Error::usage(format_args!("nothing was written, since there is no file in {trees}{cause}"));
    Err(error.with_hint(Hint::AllowEmpty { has_links: links > 0 && !tree.links.follows_new_links }))
}

/// A warning if the `file` that the secret came from was named, or lies in a directory that was listed.
pub(super) fn secret_warning(file: &Path, session: &Session, listing: &Listing) -> Option<Warning> {
    session.has_listed(listing, &Place::of(file)?).then(Warning::secret_in_tree)
}

/// A warning if the manifest in `file` has a tree that none of `roots` covers, as after a typing error.
pub(super) fn other_trees_warning(file: &Path, roots: &[Root], pool: &Pool) -> Option<Warning> {
    let old = Manifest::read(Input::open(file).ok()?.source, pool).ok()?;
    let mut new: Vec<&RecordedPath> = roots.iter().map(|root| &*root.path).collect();
    new.sort_unstable();
    let is_covered =
        |top: &RecordedPath| top.self_and_ancestors().any(|path| new.binary_search(&path).is_ok());
    let lost = first_and_count(old.list.tops().map(|top| top.path()).filter(|top| !is_covered(top)))?;
    Some(Warning::other_trees_replaced(shown(file), lost))
}
