//! No parity causes a panic or a wrong repair, not even under valid checksums and MACs.
//!
//! The input is a list of edits to true parity. Most are made before the MACs and the checksums are.

#![no_main]

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use brwsum::{Backup, Input, ProtectOptions, RepairOptions, Secret, TagOptions};

const KEY: [u8; 32] = [7; 32];
const SALT: [u8; 16] = [0; 16];
const PAYLOAD: usize = 4032;
const SIZES: [usize; 4] = [700, 1, 3000, 2100];

/// What an edit applies to.
#[derive(Clone, Copy)]
enum Layer {
    SettingsText,
    Index,
    SectorFields,
    IndexFile,
    Blocks,
}

/// A protected directory, and the paths and true bytes of its blocks, index and settings.
struct Scratch {
    directory: tempfile::TempDir,
    parity: [(PathBuf, Vec<u8>); 3],
}

static SCRATCH: LazyLock<Scratch> = LazyLock::new(|| {
    let (directory, secret) = (tempfile::tempdir().unwrap(), Secret::key(&KEY));
    let top = directory.path();
    (0..SIZES.len()).for_each(|file| fs::write(top.join(file.to_string()), content(file)).unwrap());
    let (mut tag, mut protect) = (TagOptions::default(), ProtectOptions::default());
    (tag.salt, protect.share) = (Some(SALT), "50%".parse().ok());
    assert!(brwsum::init(top, &secret, &tag, |_| Ok(())).unwrap().is_success());
    assert!(brwsum::protect(top, &secret, &protect, |_| Ok(())).unwrap().is_success());
    let parity = ["blocks", "index", "settings"].map(|ending| {
        let mut paths = fs::read_dir(top.join(".brwsum/parity")).unwrap().map(|entry| entry.unwrap().path());
        let path = paths.find(|path| path.extension().is_some_and(|it| it == ending)).unwrap();
        (path.clone(), fs::read(path).unwrap())
    });
    let scratch = Scratch { directory, parity };
    assert!(scratch.repairs(&[]), "what is forged here no longer passes for parity");
    assert!(scratch.repairs(&[Layer::IndexFile as u8, 0, 0, 1]), "the spare sector is not used");
    scratch
});

fn content(file: usize) -> Vec<u8> {
    (0..SIZES[file]).map(|at| (at * at % 251 + file) as u8).collect()
}

fn mac(strings: &[&[u8]]) -> blake3::Hash {
    let root = blake3::derive_key("brwsum 1 root key", &[&SALT[..], b"kdf key\n", &KEY].concat());
    let mut hasher = blake3::Hasher::new_keyed(blake3::keyed_hash(&root, b"parity key").as_bytes());
    for string in strings {
        hasher.update(&(string.len() as u64).to_le_bytes()).update(string);
    }
    hasher.finalize()
}

/// Each edit has four bytes: its layer and its kind, an offset, and a value.
fn edited(mut bytes: Vec<u8>, layer: Layer, edits: &[u8]) -> Vec<u8> {
    for &[what, high, low, value] in edits.as_chunks().0.iter().filter(|edit| edit[0] % 8 == layer as u8) {
        let at = usize::from(u16::from_be_bytes([high, low])) % (bytes.len() + 1);
        match what / 8 {
            31 => bytes.truncate(at),
            30 => bytes.insert(at, value),
            _ => bytes.get_mut(at).into_iter().for_each(|byte| *byte = value),
        }
    }
    bytes
}

/// The file of an index, from a true one that has one sector.
fn forge_index(path: &Path, file: &[u8], edits: &[u8]) -> Vec<u8> {
    let id = u64::from_str_radix(&path.file_stem().unwrap().to_str().unwrap()[17..], 16).unwrap();
    let mut index = edited(file[..file.len() - 64].to_vec(), Layer::Index, edits);
    let members = index.get(8..16).map_or(0, |count| u64::from_be_bytes(count.try_into().unwrap()));
    if let Some((head, rest)) = index.split_at_mut_checked(16 + 48 * members.min(1 << 32) as usize)
        && let Some(place) = rest.first_chunk_mut()
    {
        *place = mac(&[b"group", &id.to_be_bytes(), head]).into();
    }
    let fields = [&b"brwsum parity 1\n"[..], &(index.len() as u64).to_be_bytes(), &2u64.to_be_bytes()];
    let fields = edited(fields.concat().repeat(2), Layer::SectorFields, edits);
    index.resize(PAYLOAD, 0);
    // The one recovery shard of one payload is that payload.
    let sector = |(position, fields): (u64, &[u8])| {
        let checksum = blake3::hash(&[&position.to_be_bytes()[..], &index, fields].concat());
        [&index, fields, checksum.as_bytes()].concat()
    };
    edited((0..).zip(fields.chunks(32)).flat_map(sector).collect(), Layer::IndexFile, edits)
}

impl Scratch {
    /// Loses a file, and says whether the parity with these `edits` brings it back.
    fn repairs(&self, edits: &[u8]) -> bool {
        let (top, [blocks, index, settings]) = (self.directory.path(), &self.parity);
        let text = edited(settings.1[..settings.1.len() - 69].to_vec(), Layer::SettingsText, edits);
        // That line would lead out of the scratch directory.
        if text.windows(10).any(|word| word == b"directory ") {
            return false;
        }
        let line = format!("mac {}\n", mac(&[b"settings", &text]));
        fs::remove_dir_all(top.join(".brwsum/parity")).unwrap();
        fs::create_dir(top.join(".brwsum/parity")).unwrap();
        fs::write(&settings.0, [text, line.into_bytes()].concat()).unwrap();
        fs::write(&index.0, forge_index(&index.0, &index.1, edits)).unwrap();
        fs::write(&blocks.0, edited(blocks.1.clone(), Layer::Blocks, edits)).unwrap();
        let _ = fs::remove_file(top.join("0"));
        let _ = brwsum::inspect_parity(&brwsum::inspect(Input::open(top).unwrap()).unwrap(), top);

        let mut options = RepairOptions::default();
        (options.restore.missing, options.backup) = (true, Backup::None);
        options.resources.threads = Some(1.try_into().unwrap());
        let summary = brwsum::repair(Input::open(top).unwrap(), &Secret::key(&KEY), &options, |_| Ok(()));
        let now = |file: usize| fs::read(top.join(file.to_string())).ok();
        assert!((0..SIZES.len()).all(|file| now(file).map_or(file == 0, |bytes| bytes == content(file))));
        assert!(now(0).is_some() || !summary.is_ok_and(|summary| summary.is_success()));
        now(0).is_some()
    }
}

libfuzzer_sys::fuzz_target!(|edits: &[u8]| {
    SCRATCH.repairs(edits);
});
