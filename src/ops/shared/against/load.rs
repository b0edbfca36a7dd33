//! Opens the lists that the user named, and the manifests of a bag.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::error::{Context, Error, Result};
use crate::manifest::MAX_SIZE;
use crate::store::{Origin, Place, RunFile, directory_of};
use crate::sums::{BagDeclaration, BagManifest, ListEncoding, SumKind, SumList};
use crate::sys::{self, retry};

/// A list or a bag, as the user named it.
pub(in crate::ops) struct ListSet {
    pub(super) path: PathBuf,
    /// The directory that holds the list; or the bag.
    pub(super) directory: PathBuf,
    /// One list, or each manifest of the bag.
    pub(super) lists: Vec<ListFile>,
}

pub(super) struct ListFile {
    pub path: PathBuf,
    pub place: Option<Place>,
    pub list: SumList,
    /// It must list every file under `data`.
    pub is_for_payload: bool,
    /// It need not list those that another payload manifest has.
    pub may_split_payload: bool,
}

impl ListSet {
    /// `stream_name` is that of a stream that is tagged.
    pub fn read(
        path: &Path,
        hash: Option<SumKind>,
        encoding: Option<ListEncoding>,
        stream_name: Option<&[u8]>,
    ) -> Result<Self> {
        if !is_stdin(path) && retry(|| path.metadata()).context(path, "cannot open the list")?.is_dir() {
            return Ok(Self { path: path.to_owned(), directory: path.to_owned(), lists: read_bag(path)? });
        }
        let file_name = path.file_name().unwrap_or_default().as_encoded_bytes();
        let mut file = ListFile::read(path, |file| SumList::read(file, file_name, hash, encoding))?;
        // A list from a pipe, as in `<(gpg -d SUMS.asc)`, lies in no directory.
        let is_in_directory = sys::descriptor_named(path).is_none();
        let named_after = path.extension().and(path.file_stem()).map(|stem| stem.as_encoded_bytes());
        if let [only] = &mut file.list.files[..]
            && only.path == SumList::UNNAMED
            && let Some(name) = stream_name.or(named_after)
        {
            only.path = name.to_vec();
        }
        let directory = if is_in_directory { directory_of(path) } else { Path::new(".") };
        Ok(Self { path: path.to_owned(), directory: directory.into(), lists: vec![file] })
    }

    pub fn files(&self) -> impl Iterator<Item = RunFile> {
        self.lists.iter().map(|file| ("a list of checksums", Origin::opened(&file.path, file.place.clone())))
    }

    /// Whether the list is named as those of Debian's packages are, whose paths start at `/`.
    pub(super) fn is_from_package(&self) -> bool {
        self.path.extension().or(self.path.file_name()).is_some_and(|name| name == "md5sums")
    }
}

impl ListFile {
    fn read(path: &Path, read: impl FnOnce(File) -> Result<SumList>) -> Result<Self> {
        let file = open(path)?;
        let place = if is_stdin(path) { Place::of_open(&file) } else { Place::of(path) };
        let list = read(file).map_err(|error| error.about_file(path))?;
        Ok(Self { path: path.to_owned(), place, list, is_for_payload: false, may_split_payload: false })
    }
}

fn is_stdin(path: &Path) -> bool {
    sys::descriptor_named(path) == Some(0)
}

fn open(path: &Path) -> Result<File> {
    let file = if is_stdin(path) { sys::stdin() } else { File::open(path) };
    let file = file.context(path, "cannot open the list")?;
    if retry(|| file.metadata()).is_ok_and(|metadata| metadata.len() > MAX_SIZE) {
        return Err(Error::usage(SumList::TOO_LARGE).about_file(path));
    }
    Ok(file)
}

fn read_bag(bag: &Path) -> Result<Vec<ListFile>> {
    let declaration = bag.join("bagit.txt");
    if retry(|| declaration.try_exists()).is_ok_and(|exists| !exists) {
        return Err(Error::usage("the directory has no bagit.txt, so it is not a bag").about_file(bag));
    }
    require_regular_file(&declaration)?;
    let declaration =
        BagDeclaration::read(open(&declaration)?).map_err(|error| error.about_file(&declaration))?;

    let list_names = || fs::read_dir(bag)?.map(|entry| entry.map(|entry| entry.file_name())).collect();
    let mut names: Vec<_> = retry(list_names).context(bag, "cannot read")?;
    names.sort_unstable();
    let mut lists = Vec::new();
    for name in names {
        let Some(manifest) = BagManifest::named(name.as_encoded_bytes()) else { continue };
        let path = bag.join(name);
        let manifest = manifest.map_err(|error| error.about_file(&path))?;
        require_regular_file(&path)?;
        let file = ListFile::read(&path, |file| manifest.read(file, &declaration))?;
        lists.push(ListFile {
            is_for_payload: manifest.is_for_payload,
            may_split_payload: declaration.may_split_payload,
            ..file
        });
    }
    if !lists.iter().any(|file| file.is_for_payload) {
        return Err(Error::usage("the bag has no manifest-HASH.txt for its payload").about_file(bag));
    }
    Ok(lists)
}

/// A bag must not make us wait for a pipe, or read a device.
fn require_regular_file(path: &Path) -> Result<()> {
    match retry(|| path.metadata()).context(path, "cannot open")?.is_file() {
        true => Ok(()),
        false => Err(Error::usage("this is not a regular file").about_file(path)),
    }
}
