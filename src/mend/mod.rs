//! Looks for the right bytes of a file among damaged versions of it.
//!
//! A *splice* takes each stretch of the file from one of the versions. The *majority* is the splice that
//! most versions agree on, and any other is given by its *departures* from the majority.
//!
//! One pass makes a [`survey`] of where the versions differ, and takes the majority there. If that does
//! not fit, the [`judge`] tries the other [`choices`], each for a few merges of parts. Last comes the
//! search for one flipped [`bit`]. Every try is a chance for a forger, so their number has [`Limits`].

mod bit;
mod cache;
mod candidate;
mod choices;
mod judge;
mod stretch;
mod survey;
#[cfg(test)]
mod tests;

use std::io;
use std::ops::Range;

use candidate::Candidate;
use judge::Judge;
use stretch::Stretch;
pub(crate) use stretch::overlay;
use survey::Survey;

use crate::error::{Error, ErrorKind, Result};
pub(crate) use crate::key::Wanted;
use crate::run::Pool;

/// The unit in which versions are compared, and in which reads fail.
pub(crate) const BLOCK: usize = 4096;

/// One damaged version of the file.
pub(crate) trait Version: Sync {
    fn len(&self) -> u64;
    /// Fills all of `buffer` from `offset`, or fails. `offset` is a multiple of [`BLOCK`].
    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()>;
}

/// How to put the right bytes together.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Recipe {
    /// Ranges that cover the file in order, each with the index of its version. Each starts at a block
    /// boundary, or where a version ends.
    pub stretches: Vec<(Range<u64>, usize)>,
    /// The bit to flip afterwards, as `8·offset + bit in byte`.
    pub flipped_bit: Option<u64>,
}

impl Recipe {
    /// All `size` bytes from one version.
    pub fn whole(size: u64, version: usize) -> Self {
        Self { stretches: vec![(0..size, version)], flipped_bit: None }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Found(Recipe),
    /// Why not, in plain words for the user.
    NotFound(String),
}

/// The bounds for one file. docs/security.md rests on the first two.
#[derive(Clone, Copy)]
struct Limits {
    /// Tries of splices, the majority included.
    splices: u64,
    /// Tries of flipped bits.
    bits: u64,
    /// Bytes that tries of splices may hash, beyond one more pass over each version.
    hashed_bytes: u64,
    /// Stretches in the majority.
    stretches: usize,
    /// Stretches in which departures are tried.
    disputes: usize,
}

const LIMITS: Limits =
    Limits { splices: 1 << 20, bits: 1 << 29, hashed_bytes: 8 << 30, stretches: 1 << 20, disputes: 1 << 14 };

/// Looks for bytes that fit, and prefers those of the first version. Fails only if the run was
/// cancelled, or memory ran out.
pub(crate) fn search(wanted: &Wanted, versions: &[&dyn Version], pool: &Pool) -> Result<Outcome> {
    let outcome = search_within(wanted, versions, pool, LIMITS)?;
    // The result of an interrupted search means nothing.
    match pool.is_stopped() {
        true => Err(Error::new(ErrorKind::Cancelled, "the operation was cancelled")),
        false => Ok(outcome),
    }
}

fn search_within(wanted: &Wanted, versions: &[&dyn Version], pool: &Pool, limits: Limits) -> Result<Outcome> {
    if wanted.algorithm().has_weak_bound() {
        let reason = format!("there is no search under {}, whose bound is too thin", wanted.algorithm());
        return Ok(Outcome::NotFound(reason));
    }
    let mut judge = Judge::new(wanted);
    let survey = match Survey::make(wanted.size, versions, pool, limits, &mut |bytes| judge.absorb(bytes)) {
        Ok(survey) => survey,
        Err(reason) => return Ok(Outcome::NotFound(reason)),
    };
    let candidate = || Candidate::new(versions, &survey.majority, pool);
    let found = |departures: &[Stretch], flipped_bit| {
        let stretches = stretch::overlay(&survey.majority, departures);
        Outcome::Found(Recipe { stretches, flipped_bit })
    };
    let no_splice = match pool.progress.searching(|reach| splice(judge, candidate(), &survey, limits, reach))
    {
        Ok(departures) => return Ok(found(&departures, None)),
        Err(reason) => reason,
    };
    let flipped =
        pool.progress.searching(|reach| bit::search(wanted, candidate(), &survey, limits.bits, reach));
    Ok(match flipped? {
        Ok((departures, bit)) => found(&departures, Some(bit)),
        Err(no_bit) => Outcome::NotFound(format!("{no_splice}, and {no_bit}")),
    })
}

/// The departures from the majority that fit, or why there are none.
fn splice(
    mut judge: Judge,
    mut candidate: Candidate,
    survey: &Survey,
    limits: Limits,
    reach: &dyn Fn(f64),
) -> Result<Vec<Stretch>, String> {
    if judge.fits(&mut candidate) {
        return Ok(Vec::new());
    }
    let versions = survey.complete.len();
    if survey.disputes.is_empty() {
        return Err(match versions {
            1 => "there is no other version to splice it with".into(),
            _ => "the versions do not fit, and do not differ where they can be read".into(),
        });
    }
    let one_pass = survey.size.saturating_mul(versions as u64);
    let most_hashed = limits.hashed_bytes.saturating_add(one_pass);
    let places = match (survey.disputes.len(), survey.has_more_disputes) {
        (count, true) => format!("the versions differ in more than {count} stretches"),
        (1, false) => "the versions differ in 1 stretch".into(),
        (count, false) => format!("the versions differ in {count} stretches"),
    };
    for (tries, departures) in (1..).zip(choices::all(&survey.disputes)) {
        if tries >= limits.splices || candidate.pool.is_stopped() {
            return Err(format!("{places}, no splice fits within the limit of {} tries", limits.splices));
        }
        if judge.hashed_bytes >= most_hashed {
            let mib = most_hashed >> 20;
            return Err(format!(
                "{places}, no splice fits within the limit of {mib} MiB hashed ({tries} tries)"
            ));
        }
        reach(f64::max(tries as f64 / limits.splices as f64, judge.hashed_bytes as f64 / most_hashed as f64));
        candidate.departures = departures;
        if judge.fits(&mut candidate) {
            return Ok(candidate.departures);
        }
    }
    Err(match candidate.has_failed() {
        true => format!("{places}, some bytes could not be read a second time, no splice of the rest fits"),
        false => format!("{places}, no splice of them fits"),
    })
}
