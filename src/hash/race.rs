//! Times an algorithm's kernels for [`Kernel::Auto`]. It hashes constant bytes under a constant key, so the
//! winner depends on no secret.

use std::hint::black_box;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::algorithm::Construction;
use super::choice::Choice;
use super::stream::Engine;
use super::{Algorithm, Error};
use crate::kernel::{Cpu, Kernel};

const ROUNDS: usize = 6;

type NewEngine = fn(Algorithm, &[u8]) -> Result<Arc<dyn Engine>, Error>;

/// All keys of an algorithm share one race.
pub(super) fn auto(algorithm: Algorithm, new_engine: NewEngine) -> Choice {
    static CHOICES: Mutex<Vec<(Algorithm, Choice)>> = Mutex::new(Vec::new());
    let mut choices = CHOICES.lock().unwrap_or_else(PoisonError::into_inner);
    choices.iter().find(|(known, _)| *known == algorithm).map(|&(_, choice)| choice).unwrap_or_else(|| {
        let choice = Choice::by_race(move || run(algorithm, new_engine));
        choices.push((algorithm, choice));
        choice
    })
}

fn run(algorithm: Algorithm, new_engine: NewEngine) -> Cpu {
    const BYTE: u8 = 0x5b;
    let engine =
        new_engine(algorithm, &vec![BYTE; algorithm.key_len()]).expect("the key has the algorithm's length");
    let cpus = candidates(algorithm, &*engine);
    // An algorithm without parts has only one candidate.
    let Some(hasher) = engine.part_hasher().filter(|_| cpus.len() > 1) else { return cpus[0] };
    let (unit, longest) = hasher.part_lens();
    let sample = vec![BYTE; unit.max(longest / 4)];
    cpus[fastest(cpus.len(), |index| {
        let start = Instant::now();
        black_box(hasher.leaf(cpus[index], 0, black_box(&sample)));
        start.elapsed()
    })]
}

/// One [`Cpu`] for each kernel that could be the algorithm's fastest here, from the highest.
pub(super) fn candidates(algorithm: Algorithm, engine: &dyn Engine) -> Vec<Cpu> {
    let mut cpus: Vec<_> = Kernel::all().skip(1).filter_map(Cpu::up_to).collect();
    cpus.reverse();
    cpus.dedup_by_key(|cpu| engine.kernel(*cpu));
    // Code that stands in for AES or carry-less instructions cannot win, and would take long to lose.
    if matches!(algorithm.family.construction, Construction::Clhash | Construction::BlockCipher) {
        cpus.truncate(1.max(cpus.len() - 1));
    }
    cpus
}

/// The index of the fastest of `count` candidates, where `time` runs one of them once.
///
/// They take turns, and each is judged by its best time: interrupts, cold code and vector units that are
/// waking up only add time. From the third round, those far behind are left out, except for the first.
/// Within 2%, the earlier candidate wins.
fn fastest(count: usize, mut time: impl FnMut(usize) -> Duration) -> usize {
    let (mut best, mut lead) = (vec![Duration::MAX; count], Duration::MAX);
    for round in 0..ROUNDS {
        for (index, best) in best.iter_mut().enumerate() {
            if round < 2 || index == 0 || *best - lead <= lead / 2 {
                *best = time(index).min(*best);
                lead = lead.min(*best);
            }
        }
    }
    best.iter().position(|&best| best - lead <= lead / 50).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The winner, and how often each ran. `nanos` gets the candidate and the number of its earlier runs.
    fn race<const N: usize>(nanos: impl Fn(usize, usize) -> u64) -> (usize, [usize; N]) {
        let mut runs = [0; N];
        let winner = fastest(N, |index| {
            runs[index] += 1;
            Duration::from_nanos(nanos(index, runs[index] - 1))
        });
        (winner, runs)
    }

    #[test]
    fn the_fastest_wins_and_a_tie_goes_to_the_highest() {
        for (times, winner) in [
            ([5000, 6000, 20_000], 0),
            ([5000, 4800, 20_000], 1),
            ([9000, 6000, 5000], 2),
            ([5000, 4950, 4920], 0),
            ([0, 0, 0], 0),
        ] {
            assert_eq!(race::<3>(|index, _| times[index]).0, winner, "{times:?}");
        }
    }

    #[test]
    fn one_disturbed_run_never_changes_the_winner() {
        for (times, winner) in [([5000, 5300, 9000], 0), ([9000, 5000, 5300], 1), ([5300, 9000, 5000], 2)] {
            for disturbed in (0..3).flat_map(|index| (0..ROUNDS).map(move |run| (index, run))) {
                let delay = |index, run| if (index, run) == disturbed { 4_000_000 } else { 0 };
                assert_eq!(race::<3>(|index, run| times[index] + delay(index, run)).0, winner);
            }
        }
    }

    #[test]
    fn the_highest_kernel_may_warm_up_until_the_last_round() {
        let nanos = |index, run| [if run < ROUNDS - 1 { 20_000 } else { 5000 }, 7000][index];
        assert_eq!(race::<2>(nanos).0, 0);
    }

    #[test]
    fn a_kernel_that_is_far_behind_runs_only_twice() {
        assert_eq!(race(|index, _| [5000, 7000, 20_000][index]).1, [ROUNDS, ROUNDS, 2]);
    }
}
