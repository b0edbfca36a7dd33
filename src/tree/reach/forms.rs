//! Names that differ only in Unicode form, as after a trip through a Mac.
//!
//! A recorded name and a name on disk are the same if their directory has no other form of it, in the
//! manifest or on disk. As with a mapping, only the step to a directory and a name changes.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::OnceLock;

use unicode_normalization::{UnicodeNormalization, is_nfc, is_nfd};

use crate::manifest::{RecordedPath, RecordedPathBuf};
use crate::sys::{Dir, Follow};
use crate::tree::{Cursor, Names, Tree};

/// The composed form of a name or path, unless composing and decomposing both leave it as it is.
pub(crate) fn composed(name: &[u8]) -> Option<Cow<'_, str>> {
    let text = str::from_utf8((!name.is_ascii()).then_some(name)?).ok()?;
    if is_nfc(text) { (!is_nfd(text)).then_some(text.into()) } else { Some(text.nfc().collect()) }
}

/// Those names in one directory that have several forms, by their composed form. `None` stands for two or more.
#[derive(Default)]
pub(crate) struct NameForms(HashMap<Box<str>, Option<Box<[u8]>>>);

impl NameForms {
    /// The forms of the names in `directory`. A directory that cannot be listed has none.
    pub fn list(directory: &Dir) -> Self {
        let mut forms = Self::default();
        directory.list(b".", Follow::No, |name, _| forms.insert(name)).map(|_| forms).unwrap_or_default()
    }

    /// The form that `name` has here, if it has exactly one.
    pub fn only_form(&self, name: &[u8]) -> Option<&[u8]> {
        self.0.get(&*composed(name)?)?.as_deref()
    }

    pub fn insert(&mut self, name: &[u8]) {
        if let Some(key) = composed(name) {
            self.0.entry(key.into()).or_insert_with(|| Some(name.into())).take_if(|known| **known != *name);
        }
    }
}

/// A directory in which recorded names have several forms.
#[derive(Default)]
pub(in crate::tree) struct DirectoryForms {
    recorded: NameForms,
    on_disk: OnceLock<NameForms>,
}

impl DirectoryForms {
    /// The recorded form of `name`, unless it is one of several names that must be told apart.
    fn recorded_name(&self, name: &[u8], on_disk: &NameForms) -> Option<&[u8]> {
        let has_several = composed(name).is_some_and(|key| on_disk.0.get(&*key) == Some(&None));
        self.recorded.only_form(name).filter(|_| !has_several)
    }
}

impl Tree<'_> {
    /// The manifest is searched when the first name with several forms comes up.
    fn forms_in(&self, directory: &RecordedPath) -> Option<&DirectoryForms> {
        let search = || {
            let mut all = HashMap::<_, DirectoryForms>::new();
            let mut previous = RecordedPath::CURRENT.to_owned();
            for path in self.links.recorded.entries().map(|entry| entry.path()) {
                if path.as_bytes().is_ascii() {
                    continue;
                }
                let (shared, mut step) = (previous.common_prefix_len(&path), &*path);
                while let Some((directory, name)) = step.split().filter(|_| step.as_bytes().len() > shared) {
                    if composed(name).is_some() && self.map.at(step).is_none() {
                        all.entry(self.forms_key(directory)).or_default().recorded.insert(name);
                    }
                    step = directory;
                }
                previous = path;
            }
            all
        };
        self.forms.get_or_init(search).get(&self.forms_key(directory))
    }

    /// Under a chosen directory, `a` and `/a` are one path.
    fn forms_key(&self, directory: &RecordedPath) -> RecordedPathBuf {
        match directory.is_absolute() && self.is_rooted() && self.map.is_empty() {
            true => directory.with_prefix(RecordedPath::ROOT, RecordedPath::CURRENT),
            false => directory.to_owned(),
        }
    }

    /// The last name of `path` in `parent`, the directory that holds it, if it has several forms.
    pub(super) fn form_on_disk(&self, parent: &Dir, path: &RecordedPath) -> Option<&[u8]> {
        let (directory, name) = path.split().filter(|(_, name)| composed(name).is_some())?;
        let forms = self.forms_in(directory).filter(|forms| forms.recorded.only_form(name) == Some(name))?;
        forms.on_disk.get_or_init(|| NameForms::list(parent)).only_form(name)
    }

    /// Gives the `names` on disk in `directory`, which must be all of them, their recorded forms.
    pub(in crate::tree) fn use_recorded_forms(&self, directory: &RecordedPath, names: &mut Names) {
        let has_forms = names.iter().any(|(name, _)| composed(name).is_some());
        let Some(forms) = has_forms.then(|| self.forms_in(directory)).flatten() else { return };
        let on_disk = forms.on_disk.get_or_init(|| {
            let mut on_disk = NameForms::default();
            names.iter().for_each(|(name, _)| on_disk.insert(name));
            on_disk
        });
        let listed = std::mem::take(names);
        for (name, file_type) in listed.iter() {
            names.push(forms.recorded_name(name, on_disk).unwrap_or(name), file_type);
        }
    }

    /// How many selected names have been found in another form than the recorded one.
    pub fn count_other_forms(&self) -> u64 {
        let named = &self.links.named;
        let is_selected = |path: &RecordedPath| named.covers(path) || named.has_any_within(path);
        let mut count = 0;
        for (directory, forms) in self.forms.get().into_iter().flatten() {
            for name in forms.on_disk.get().iter().flat_map(|on_disk| on_disk.0.values().flatten()) {
                let recorded = forms.recorded.only_form(name).filter(|recorded| *recorded != &**name);
                count += u64::from(recorded.map(|name| directory.join(name)).is_some_and(|path| {
                    let absolute = || RecordedPath::ROOT.join(path.as_bytes());
                    named.is_empty() || is_selected(&path) || self.is_rooted() && is_selected(&absolute())
                }));
            }
        }
        count
    }
}

impl<'a> Cursor<'a> {
    /// The last name of `path`, in the form that it has on disk.
    pub fn name_on_disk<'p>(&mut self, path: &'p RecordedPath) -> &'p [u8]
    where
        'a: 'p,
    {
        let (tree, name) = (self.tree, path.name());
        let may_differ =
            |directory: &&RecordedPath| composed(name).is_some() && tree.forms_in(directory).is_some();
        let parent = path.parent().filter(may_differ).and_then(|directory| self.reach(directory).ok());
        parent.and_then(|parent| tree.form_on_disk(parent, path)).unwrap_or(name)
    }

    /// `path` with each name in the form that the manifest has.
    pub(in crate::tree) fn in_recorded_form(&mut self, path: &RecordedPath) -> RecordedPathBuf {
        if path.as_bytes().is_ascii() {
            return path.to_owned();
        }
        let mut recorded =
            if path.is_absolute() { RecordedPath::ROOT } else { RecordedPath::CURRENT }.to_owned();
        for name in path.names() {
            let forms = composed(name).and_then(|_| self.tree.forms_in(&recorded));
            let form = forms.and_then(|forms| {
                let list = |parent| forms.on_disk.get_or_init(|| NameForms::list(parent));
                forms.recorded_name(name, self.reach(&recorded).map(list).unwrap_or(&NameForms::default()))
            });
            recorded.push(form.unwrap_or(name));
        }
        recorded
    }
}
