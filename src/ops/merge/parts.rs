//! Opens the parts of a merge, and decides whether they make one manifest.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::collections::binary_heap::{BinaryHeap, PeekMut};
use std::hash::Hash;
use std::io::Read;

use crate::error::{Error, Result};
use crate::key::Secret;
use crate::manifest::{Authentic, Entry, Header, Part, PartReader};
use crate::run::Pool;
use crate::store::{Input, Origin};

/// The bytes that all parts read at a time, together. Their buffers take several times as much.
const ALL_BLOCKS: u64 = 8 << 20;
const MIN_BLOCK: u64 = 1 << 10;
const MAX_BLOCK: u64 = 256 << 10;
/// The most parts that one message names.
const MAX_NAMED: usize = 10;

struct OpenPart<'a> {
    reader: PartReader<Box<dyn Read + 'a>>,
    origin: Origin,
}

/// At least one part, all with the same header.
pub(super) struct Parts<'a> {
    parts: Vec<OpenPart<'a>>,
    pool: &'a Pool,
}

impl<'a> Parts<'a> {
    /// Reads the headers. Also returns the manifest that the parts are to fill, with its keys.
    pub fn open(inputs: Vec<Input<'a>>, secret: &Secret, pool: &'a Pool) -> Result<(Self, Authentic)> {
        if inputs.is_empty() {
            return Err(Error::usage("there is nothing to merge"));
        }
        let block = (ALL_BLOCKS / inputs.len() as u64).clamp(MIN_BLOCK, MAX_BLOCK);
        let (mut parts, mut hashes, mut headers) = (Vec::new(), Vec::new(), HashMap::new());
        for Input { source, origin, .. } in inputs {
            let (reader, header) =
                PartReader::open(source, block, pool).map_err(|error| origin.name_in(error))?;
            let hash = blake3::hash(header.to_string().as_bytes());
            headers.entry(hash).or_insert(header);
            hashes.push(hash);
            parts.push(OpenPart { reader, origin });
        }
        let (usual, odd) = split_by_majority(&hashes);
        let (header, usual) = (&headers[&hashes[usual]], &parts[usual].origin);
        if let Some(&first) = odd.first() {
            let line = first_difference(header, &headers[&hashes[first]]);
            let problem = format!("the part does not belong with {usual}: their `{line}` lines differ");
            return Err(blame(&parts, &odd, Error::damaged(problem)));
        }
        let whole =
            Authentic::empty_for_merge(header.clone(), secret, pool).map_err(|error| usual.name_in(error))?;
        parts.iter_mut().for_each(|part| part.reader.start(&whole));
        Ok((Self { parts, pool }, whole))
    }

    /// How many entries the parts say that they have together.
    pub fn total(&self) -> u64 {
        self.parts[0].reader.part.total
    }

    /// Gives `take` the entries of all parts in the order of a manifest. On success, every seal is valid.
    pub fn interleave(&mut self, mut take: impl FnMut(Entry) -> Result<()>) -> Result<()> {
        let mut heads = BinaryHeap::new();
        for index in 0..self.parts.len() {
            heads.extend(self.advance(index)?.map(|entry| Reverse((entry.path(), index))));
        }
        while let Some(mut head) = heads.peek_mut() {
            let Reverse((path, index)) = &mut *head;
            take(self.parts[*index].reader.current().expect("the part has advanced to an entry"))?;
            match self.advance(*index)? {
                Some(entry) => (*entry.path()).clone_into(path),
                None => drop(PeekMut::pop(head)),
            }
        }
        Ok(())
    }

    /// The next entry of one part. `None` means that it has ended, and that its seal is valid.
    fn advance(&mut self, index: usize) -> Result<Option<Entry<'_>>> {
        let OpenPart { reader, origin } = &mut self.parts[index];
        reader.advance(self.pool).map_err(|error| origin.name_in(error))
    }

    /// Reads each part to its end, and fails unless all seals are valid.
    pub fn authenticate_rest(&mut self) -> Result<()> {
        self.parts.iter_mut().try_for_each(|OpenPart { reader, origin }| {
            reader.authenticate_rest(self.pool).map_err(|error| origin.name_in(error))
        })
    }

    /// Fails unless the `part` lines have each number from 1 to N once, and one listing.
    pub fn check_set(&self) -> Result<()> {
        self.require_same(
            |part| part.shard.count(),
            |odd, usual, other| format!("this is part {}, and {other} is part {}", odd.shard, usual.shard),
        )?;
        self.require_each_once()?;
        self.require_same(
            |part| (part.total, part.listing),
            |odd, usual, other| {
                let paths = match (odd.total, usual.total) {
                    (own, others) if own == others => "as many paths, but not alike".into(),
                    (own, others) => format!("paths: {own} against {others}"),
                };
                format!(
                    "the part saw another tree than {other} ({paths}): the tree changed between them, \
                     or they had other PATHs or permissions"
                )
            },
        )
    }

    /// Fails if some parts have another `key` than the majority. `describe` gets the first such part, and a
    /// part of the majority with its origin.
    fn require_same<K: Eq + Hash>(
        &self,
        key: impl Fn(Part) -> K,
        describe: impl Fn(Part, Part, &Origin) -> String,
    ) -> Result<()> {
        let keys: Vec<_> = self.parts.iter().map(|part| key(part.reader.part)).collect();
        let (usual, odd) = split_by_majority(&keys);
        let Some(&first) = odd.first() else { return Ok(()) };
        let (first, usual) = (&self.parts[first], &self.parts[usual]);
        let problem = describe(first.reader.part, usual.reader.part, &usual.origin);
        Err(blame(&self.parts, &odd, Error::usage(problem)))
    }

    fn require_each_once(&self) -> Result<()> {
        let mut given = HashMap::new();
        for OpenPart { reader, origin } in &self.parts {
            let shard = reader.part.shard;
            if let Some(first) = given.insert(shard.number(), origin) {
                return Err(origin
                    .name_in(Error::usage(format_args!("part {shard} is given twice, also as {first}"))));
            }
        }
        let count = self.parts[0].reader.part.shard.count();
        let missing = (1..=count).filter(|number| !given.contains_key(number));
        let missing = missing.map(|number| format!("{number}/{count}"));
        match count - given.len() as u64 {
            0 => Ok(()),
            1 => Err(Error::usage(format_args!("part {} is missing", some_of(missing, 1)))),
            many => Err(Error::usage(format_args!("parts {} are missing", some_of(missing, many)))),
        }
    }
}

/// The first position with the most common key, and all positions with another. `keys` is not empty.
fn split_by_majority<K: Eq + Hash>(keys: &[K]) -> (usize, Vec<usize>) {
    let mut counts = HashMap::<&K, usize>::new();
    keys.iter().for_each(|key| *counts.entry(key).or_default() += 1);
    // Of equal maxima the last is taken, which in reverse is the first.
    let usual = (0..keys.len()).rev().max_by_key(|&index| counts[&keys[index]]).unwrap_or_default();
    (usual, (0..keys.len()).filter(|&index| keys[index] != keys[usual]).collect())
}

/// Makes `error` be about the first of the `odd` parts, and name the others.
fn blame(parts: &[OpenPart], odd: &[usize], error: Error) -> Error {
    let others = odd[1..].iter().map(|&index| parts[index].origin.to_string());
    let error = match odd.len() as u64 - 1 {
        0 => error,
        count => Error::new(error.kind(), format_args!("{error}; also at odds: {}", some_of(others, count))),
    };
    parts[odd[0]].origin.name_in(error)
}

/// Such as "a, b and 7 more", of `count` names.
fn some_of(names: impl Iterator<Item = String>, count: u64) -> String {
    let names: Vec<_> = names.take(MAX_NAMED).collect();
    match count - names.len() as u64 {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}

/// The name of the first line in which two headers differ.
fn first_difference(a: &Header, b: &Header) -> &'static str {
    let lines = [
        ("algorithm", a.algorithm != b.algorithm),
        ("kdf", a.kdf != b.kdf),
        ("salt", a.salt != b.salt),
        ("key-check", a.key_check != b.key_check),
        ("serial", a.serial != b.serial),
        ("label", a.label != b.label),
        ("walk", a.walk_names() != b.walk_names()),
        ("metadata", a.columns != b.columns),
    ];
    lines.into_iter().find_map(|(name, differs)| differs.then_some(name)).unwrap_or("exclude")
}
