//! A seeded model test: random trees go through rounds of changes, `verify` and `update`.
//!
//! The oracle shares no code with the crate, and computes no tag. It remembers the content behind
//! each line of the manifest, and judges every run in two ways:
//!
//! - `predict` says what the run must print, return and write, by the rules in docs/verdicts.md.
//! - `promises` says what no rule may ever allow: losing a good line, sealing in rot, or passing over
//!   a difference.
//!
//! A failure prints its seed, and its steps as a shell script. `BRWSUM_MODEL_SEED=N` runs that case
//! alone, and `BRWSUM_MODEL_CASES=N` raises the number of cases.

mod case;
mod changes;
mod characters;
mod compare;
mod copies;
mod coverage;
mod damage;
mod disk;
mod finding;
mod forms;
mod generate;
mod manifest;
mod mtime;
mod options;
mod pairing;
mod pairs;
mod predict;
mod promises;
mod properties;
pub mod random;
mod scene;
mod secrets;
mod targets;
mod world;

use case::Case;
use coverage::Coverage;

use crate::shell::{Shell, emulator};

const CASES: u64 = 100;
const EMULATED_CASES: u64 = 20;
const ROUNDS: usize = 5;
/// Cases are independent, so several run at once.
const THREADS: u64 = 4;

fn number_in(variable: &str) -> Option<u64> {
    let text = std::env::var(variable).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{variable} must be a number")))
}

fn run(seeds: impl Iterator<Item = u64>) -> Coverage {
    let (shell, mut coverage) = (Shell::new(), Coverage::default());
    for seed in seeds {
        let mut case = Case::tagged(&shell, seed, &mut coverage);
        (0..ROUNDS).for_each(|_| case.round());
    }
    coverage
}

#[test]
fn verify_and_update_agree_with_the_model() {
    if let Some(seed) = number_in("BRWSUM_MODEL_SEED") {
        run([seed].into_iter());
        return;
    }
    let least = if emulator().is_some() { EMULATED_CASES } else { CASES };
    let cases = number_in("BRWSUM_MODEL_CASES").unwrap_or(0).max(least);
    let mut coverage = Coverage::default();
    std::thread::scope(|scope| {
        let start = |first| scope.spawn(move || run((first..cases).step_by(THREADS as usize)));
        let threads: Vec<_> = (0..THREADS).map(start).collect();
        threads.into_iter().for_each(|thread| coverage.add(thread.join().expect("a case failed")));
    });

    coverage.has_every_verdict_and_word();
    if cases >= CASES {
        coverage.has_the_rare_cases();
    }
}
