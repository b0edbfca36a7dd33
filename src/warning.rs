//! Every warning of the library, with its kind and its words.

use std::fmt::{self, Display};

/// Something that the user should know, though it changes no status. `Display` gives one line that is
/// safe to show on a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    kind: &'static str,
    message: String,
}

impl Warning {
    /// What the warning is about, such as `cache` or `pattern`. Messages may change, and kinds stay.
    pub fn kind(&self) -> &'static str {
        self.kind
    }
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// Makes a constructor of each row. Its arguments must be escaped already.
macro_rules! warnings {
    ($($kind:literal { $($name:ident($($argument:ident),*) => $words:literal,)+ })+) => {
        impl Warning {
            /// Every [kind](Self::kind).
            pub fn kinds() -> impl Iterator<Item = &'static str> {
                [$($kind),+].into_iter()
            }

            $($(pub(crate) fn $name($($argument: impl Display),*) -> Self {
                Self { kind: $kind, message: format!($words, $($argument = $argument),*) }
            })+)+
        }
    };
}

warnings! {
    "absent_tree" {
        absent_tree(what) => "{what}",
    }
    "cache" {
        maybe_cached(files, reason) => "{files} may have come from a cache, not from a device: {reason}",
    }
    "hard_link" {
        other_names_left(path, inode, count) =>
            "{path}: other hard links to the old file, inode {inode}, keep its content: {count}",
    }
    "history" {
        history_ended() => "the history is emptied, since its manifests are under the old secret or KDF",
        history_not_removed(error) => "{error}",
    }
    "journal" {
        journal_altered(path) => "{path} is damaged or forged in part, so more files are read",
        journal_not_removed(error) => "{error}",
        journal_incomplete(error) => "{error}; the journal lacks some of the work",
        journal_kept(path) => "{path} is kept, so that another run reads only the rest",
        journal_not_resumed(path) => "{path} is the journal of an earlier run, which was not resumed",
    }
    "leftover" {
        leftover_removed(path) => "{path} was left by an interrupted repair, and is removed",
        leftover_not_recorded(path) =>
            "{path} has the name of a temporary file of brwsum, so it is not recorded, and stays an added file; \
             remove or rename it",
    }
    "list" {
        listed_not_entered(paths) =>
            "listed paths lie behind a link or mount point, which the walk did not enter: {paths}",
        link_not_vouched(links) => "no list vouches for what is recorded as a link, and not followed: {links}",
        listed_gone_outside(paths) => "listed and gone, but outside what is tagged: {paths}",
        listed_elsewhere(paths) => "listed in another directory, and matched by the ending of the path: {paths}",
        differs_from_list(paths) => "other content than the list has: {paths}",
        metadata_not_accepted(paths) => "not accepted, since no list vouches for a mode, owner or privilege: {paths}",
        metadata_not_vouched(paths) => "no list vouches for the metadata that was recorded with: {paths}",
        signature_not_checked(list) => "{list}: only the signed part was read; the signature was not checked",
        list_in_text_mode(list) => "{list} is from `shasum -U`, so a file with CR in it differs",
        no_file_fits(list, hashes) => "no file fits {list} under any of {hashes}",
    }
    "lock" {
        no_locks(path) => "{path}: the file system offers no locks, so write it from one run at a time",
    }
    "mapping" {
        old_place_unchecked(old, new) =>
            "{old} was looked for at {new}, so what is in its recorded place was not checked",
    }
    "metadata" {
        not_kept(path, part, count, why) => "{path}: {part} not kept for {count} of its paths: {why}",
        metadata_not_set(path, problem) => "{path}: {problem}",
    }
    "mount_point" {
        not_entered(path) => "{path} is on another file system, and was not entered",
    }
    "outside" {
        leads_out(path, directory) => "{path} leads out of {directory}",
    }
    "own_file" {
        manifest_not_copied(path) =>
            "{path} has a manifest for its files, so the source's manifest, history and parity are not copied",
        manifest_left_out(path) => "{path} is the manifest itself, and is left out",
        old_manifest_in_tree(path) => "{path} lies in the tree, and is an added file to the new manifest",
        state_in_tree(path) =>
            "{path} lies in the tree, so other commands will take it for an added file unless it is excluded",
    }
    "parity" {
        parity_rebuilt(files) => "the parity was damaged, and has been made anew: {files}",
        parity_still_damaged(files) => "the parity is damaged, and stays until its files are repaired: {files}",
        parity_not_moved(path) => "the old parity stays in use, and not that in {path}, until all files are repaired",
        parity_not_used(error) => "{error}",
        parity_not_kept(path, reason) => "{path} is left as it is: {reason}",
        parity_not_noted(error, path) => "{error}; so later runs must be told that the parity is in {path}",
        parity_of_another(path) => "{path} has no parity for this manifest, which must be protected anew",
        parity_not_handed_on(path) => "{path} has no parity until it is protected",
        parity_lacking(files) => "{files}: no new parity was made, since the content does not fit the manifest",
    }
    "pattern" {
        pattern_starts_with_blank(pattern) =>
            "the pattern `{pattern}` matches only what starts with a blank; \
             if you mean that, put a backslash before it",
        pattern_unused(pattern) =>
            "the pattern `{pattern}` matched nothing: with a slash, it must match the whole recorded path",
        pattern_misspelled(pattern, better) =>
            "the pattern `{pattern}` matched nothing: with a slash, it must match the whole recorded path; \
             did you mean `{better}`?",
        more_patterns_unused(count) => "{count} more of the patterns with a slash matched nothing",
    }
    "replaced" {
        other_trees_replaced(manifest, trees) => "{manifest} was a manifest of other trees: {trees}",
    }
    "rot" {
        may_be_rot(files) =>
            "{files}: other content of the same size was accepted; no mtime is recorded, so it may be rot",
    }
    "secret" {
        secret_in_tree() =>
            "the key or passphrase file lies in the tagged tree: whoever gets the tree can forge its manifest",
        passphrase_not_stretched() => "like the old one, the new passphrase is not stretched, so it must be random",
    }
    "spelling" {
        spelled_alike(old, new, how) => "{old} and {new} differ only in {how}",
        forms_not_compared(old, new) =>
            "{old} and {new} differ only in Unicode form, and cannot be compared, since a tag covers its path; \
             verify the tree instead",
        listed_spelling(path, found) => "{path} is spelled with {found} here: another letter case or Unicode form",
        listed_not_utf8(path) => "{path} is not UTF-8, so its list may be in a code page, which --against-encoding names",
        listed_replacement(path) => "{path} has U+FFFD, which b3sum writes for bytes that are not UTF-8",
    }
    "state" {
        state_unusable(path, problem) => "{path}: {problem}, so every file is due",
        repairs_not_noted(error) => "{error}; the repaired files count as damaged until a scrub reads them",
        state_cut_short(path) => "{path}: the state is cut short, so its last checks are due again",
        checks_of_other_copy(path, count) =>
            "{path}: checks that were made in another copy of the tree do not count, so those files are due: {count}",
        checks_in_future(path, count) =>
            "{path}: checks that are dated in the future do not count, so those files are due: {count}",
    }
    "stream" {
        stream_hides_file(name) => "the stream is tagged in place of the file {name}",
        stream_not_read(streams) => "{streams}: a pipe or device is read again only if it is named as a path",
    }
    "sums" {
        sums_not_written(list) => "no sums were written to {list}",
        sums_empty(list) => "{list}: the list is empty, since there are no files",
    }
    "unreadable" {
        more_unreadable(all, named) => "of {all} unreadable entries, the first {named} were named",
    }
}
