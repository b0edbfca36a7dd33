//! Opens the lists that the user named, and the manifests of a bag.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::endings::cuts;
use super::locate::Base;
use crate::error::{Context, Error, Result};
use crate::key::Secret;
use crate::manifest::{Authentic, Entry, MAX_SIZE, PathSet, RecordedPathBuf, looks_like_manifest};
use crate::ops::shared::Run;
use crate::ops::shared::options::{Expected, Lists};
use crate::run::Pool;
use crate::store::{DotBrwsum, Origin, Place, RunFile, directory_of};
use crate::sums::{BagDeclaration, BagManifest, Spelling, SumList};
use crate::sys::{self, retry};
use crate::tree::recorded_path;

/// A list or a bag, as the user named it.
pub(in crate::ops) struct ListSet {
    pub(super) path: PathBuf,
    /// The directory that holds the list; or the bag.
    pub(super) directory: PathBuf,
    /// One list, or each manifest of the bag.
    pub(super) lists: Vec<ListFile>,
}

#[derive(Default)]
pub(super) struct ListFile {
    pub path: PathBuf,
    pub place: Option<Place>,
    pub list: SumList,
    /// If the list is a manifest. Then `list` is empty.
    pub manifest: Option<Authentic>,
    /// It must list every file under `data`.
    pub is_for_payload: bool,
    /// It need not list those that another payload manifest has.
    pub may_split_payload: bool,
}

impl Lists {
    /// A manifest among the lists must be authentic under `secret`. A digest without a path is for `stream_name`.
    pub fn read(
        &self,
        stream_name: Option<&[u8]>,
        run: &Run,
        secret: Option<&Secret>,
    ) -> Result<Vec<ListSet>> {
        let signers = self.against_signers.clone().map(Secret::signed_by);
        let secret = signers.as_ref().or(secret);
        let sets = self.against.iter().map(|path| self.read_set(path, stream_name, run, secret));
        let sets = sets.collect::<Result<Vec<_>>>()?;
        for set in sets.iter().filter(|set| !set.is_manifest()) {
            let problem = match signers {
                Some(_) => "a signer was given, and this list is no signed manifest",
                None if set.is_named_as_manifest() => {
                    "it is named as a manifest, and is a list that anybody could have written"
                }
                None => continue,
            };
            return Err(Error::damaged(problem).about_file(&set.path));
        }
        if sets.iter().filter(|set| set.is_manifest()).count() > 1 {
            return Err(Error::usage("only one of the lists can be a manifest"));
        }
        Ok(sets)
    }

    fn read_set(
        &self,
        path: &Path,
        stream_name: Option<&[u8]>,
        run: &Run,
        secret: Option<&Secret>,
    ) -> Result<ListSet> {
        if !is_stdin(path) && retry(|| path.metadata()).context(path, "cannot open the list")?.is_dir() {
            return Ok(ListSet { path: path.to_owned(), directory: path.to_owned(), lists: read_bag(path)? });
        }
        let file_name = path.file_name().unwrap_or_default().as_encoded_bytes();
        let mut manifest = None;
        let mut file = ListFile::read(path, |file| {
            let mut start = Vec::new();
            sys::Blocking(&file)
                .take(64)
                .read_to_end(&mut start)
                .map_err(|error| Error::io("cannot read", error))?;
            let text = start.chain(sys::Blocking(&file));
            if !looks_like_manifest(&start) {
                return SumList::read(text, file_name, self.against_hash, self.against_encoding);
            }
            let secret = secret.ok_or_else(|| {
                Error::usage("this is a manifest: give it to `brwsum verify` without --against")
            })?;
            manifest = Some(Expected::default().trust(secret).authenticate(text, run.kernel(), &run.pool)?);
            Ok(SumList::default())
        })?;
        file.manifest = manifest;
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
        Ok(ListSet { path: path.to_owned(), directory: directory.into(), lists: vec![file] })
    }
}

/// What to walk in order to check all that the `sets` list: whatever is at a listed path from any base, or else
/// at its longest ending; and the payload of a bag.
pub(in crate::ops) fn existing_paths(
    sets: &[ListSet],
    directory: Option<&Path>,
    pool: &Pool,
) -> Result<PathSet> {
    let mut paths = PathSet::default();
    for set in sets {
        let mut bases = set.bases(directory);
        // Under a chosen directory, nothing else can be reached.
        bases.retain(|base| directory.is_none() || base.is_root);
        bases.dedup_by_key(|base| sys::identity(&base.path));
        let recorded = |base: &Base, path: &[u8]| {
            let start = match directory {
                _ if path.starts_with(b"/") => Path::new("/"),
                Some(_) => Path::new("."),
                None => &base.path,
            };
            recorded_path(start)
                .map(|start| RecordedPathBuf::normalize(&[start.as_bytes(), b"/", path].concat()))
        };
        let find = |path: &[u8], if_unknown| -> Vec<_> {
            bases.iter().filter(|base| base.has(path, if_unknown)).map(|base| recorded(base, path)).collect()
        };
        for file in &set.lists {
            let mut listed: Vec<_> =
                file.list.spellings().flat_map(|spelling| file.paths(spelling)).collect();
            listed.extend(file.is_for_payload.then(|| b"data".to_vec()));
            let search = |(): &mut (), at: usize| {
                let (whole, path) = (find(&listed[at], true), RecordedPathBuf::normalize(&listed[at]));
                let endings = cuts(path.as_bytes())
                    .filter(|_| set.may_match_endings())
                    .map(|(_, ending)| find(ending, false));
                std::iter::once(whole).chain(endings).find(|found| !found.is_empty()).unwrap_or_default()
            };
            for path in pool.map(listed.len(), || (), search)?.into_iter().flatten() {
                paths.insert(&path?);
            }
        }
    }
    Ok(paths)
}

impl ListSet {
    /// The directories that its paths may start from, the likeliest first. `directory` is the one that the user chose.
    pub(super) fn bases(&self, directory: Option<&Path>) -> Vec<Base> {
        let working = (directory.unwrap_or(Path::new(".")), directory.is_some());
        let system = (self.is_from_package() && directory.is_none()).then_some((Path::new("/"), true));
        let all = [(&*self.directory, false), working].into_iter().chain(system);
        all.map(|(path, is_root)| Base { path: path.to_owned(), is_root }).collect()
    }

    /// The paths of a bag or a package are exact.
    pub(super) fn may_match_endings(&self) -> bool {
        !self.is_from_package() && !self.is_bag()
    }

    pub fn is_bag(&self) -> bool {
        self.lists.iter().any(|file| file.is_for_payload)
    }

    pub(super) fn is_manifest(&self) -> bool {
        self.lists.iter().any(|file| file.manifest.is_some())
    }

    fn is_named_as_manifest(&self) -> bool {
        self.path.extension() == Some("brwsum".as_ref()) || DotBrwsum::holding(&self.path).is_some()
    }

    pub fn files(&self) -> impl Iterator<Item = RunFile> {
        self.lists.iter().map(|file| ("a list of checksums", Origin::opened(&file.path, file.place.clone())))
    }

    /// Whether the list is named as those of Debian's packages are, whose paths start at `/`.
    fn is_from_package(&self) -> bool {
        self.path.extension().or(self.path.file_name()).is_some_and(|name| name == "md5sums")
    }
}

impl ListFile {
    fn read(path: &Path, read: impl FnOnce(File) -> Result<SumList>) -> Result<Self> {
        let file = open(path)?;
        let place = if is_stdin(path) { Place::of_open(&file) } else { Place::of(path) };
        let list = read(file).map_err(|error| error.about_file(path))?;
        Ok(Self { path: path.to_owned(), place, list, ..Self::default() })
    }

    /// The files and links of a manifest.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.manifest
            .iter()
            .flat_map(|manifest| manifest.list().entries())
            .filter(|entry| entry.kind().has_tag())
    }

    /// The path of each line, or of each of the [entries](Self::entries).
    pub fn paths(&self, spelling: Spelling) -> impl Iterator<Item = Vec<u8>> {
        let lines = self.list.files.iter().map(move |listed| spelling.path(&listed.path).into_owned());
        lines.chain(self.entries().map(|entry| entry.path().as_bytes().to_vec()))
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
