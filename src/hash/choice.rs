//! Chooses the kernel for [`Kernel::Auto`].
//!
//! An algorithm starts on its highest kernel. Once the process has hashed enough with it, one thread
//! times each of its kernels, and the winner stays. The race hashes constant bytes under a constant key,
//! and only lengths decide when it starts, so the choice depends on no secret.

use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::algorithm::Construction;
use super::stream::Engine;
use super::{Algorithm, key};
use crate::kernel::{Cpu, Kernel};

/// The bytes after which a race adds about 1% to a run. It takes as long as hashing 1 to 2 MiB.
const RACE_AFTER: usize = 64 << 20;
/// Shorter input is not counted: counting would slow it more than another kernel could speed it up.
const MIN_COUNTED: usize = 1 << 10;
const ROUNDS: usize = 6;

/// The kernels that a key hashes with.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    initial: Cpu,
    race: Option<&'static Race>,
}

impl Choice {
    pub fn fixed(cpu: Cpu) -> Self {
        Self { initial: cpu, race: None }
    }

    /// All keys of an algorithm share one race.
    pub fn auto(algorithm: Algorithm) -> Self {
        static RACES: Mutex<Vec<&Race>> = Mutex::new(Vec::new());
        let mut races = RACES.lock().unwrap_or_else(PoisonError::into_inner);
        let race = races.iter().copied().find(|race| race.algorithm == algorithm).unwrap_or_else(|| {
            let race = &*Box::leak(Box::new(Race::new(algorithm)));
            races.push(race);
            race
        });
        Self { initial: Cpu::best(), race: Some(race) }
    }

    /// The choice so far.
    #[inline]
    pub fn cpu(self) -> Cpu {
        self.race.and_then(|race| race.winner.get().copied()).unwrap_or(self.initial)
    }

    /// The choice for hashing `len` more bytes. The call that reaches [`RACE_AFTER`] runs the race.
    /// Other threads do not wait for it.
    #[inline]
    pub fn cpu_for(self, len: usize) -> Cpu {
        if self.race.is_some_and(|race| race.becomes_due(len)) { self.final_cpu() } else { self.cpu() }
    }

    /// The choice that stays. This runs the race if that is still to come.
    #[cold]
    pub fn final_cpu(self) -> Cpu {
        self.race.map_or(self.initial, |race| *race.winner.get_or_init(|| race.run()))
    }
}

struct Race {
    algorithm: Algorithm,
    hashed: AtomicUsize,
    winner: OnceLock<Cpu>,
}

impl Race {
    fn new(algorithm: Algorithm) -> Self {
        Self { algorithm, hashed: AtomicUsize::new(0), winner: OnceLock::new() }
    }

    /// Counts `len` bytes, and returns true if the count reaches [`RACE_AFTER`] with them.
    #[inline]
    fn becomes_due(&self, len: usize) -> bool {
        len >= MIN_COUNTED
            && self.winner.get().is_none()
            && (RACE_AFTER.saturating_sub(len)..RACE_AFTER).contains(&self.hashed.fetch_add(len, Relaxed))
    }

    fn run(&self) -> Cpu {
        const BYTE: u8 = 0x5b;
        let engine = key::engine(self.algorithm, &vec![BYTE; self.algorithm.key_len()]);
        let engine = engine.expect("the key has the algorithm's length");
        let cpus = candidates(self.algorithm, &*engine);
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
}

/// One [`Cpu`] for each kernel that could be the algorithm's fastest here, from the highest.
fn candidates(algorithm: Algorithm, engine: &dyn Engine) -> Vec<Cpu> {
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

    #[test]
    fn a_race_is_due_once_whatever_the_lengths() {
        for len in [MIN_COUNTED, 4000, 256 << 10, RACE_AFTER, 1 << 30] {
            let (race, calls) = (Race::new(Algorithm::default()), RACE_AFTER.div_ceil(len));
            let due: Vec<_> = (1..=calls + 2).filter(|_| race.becomes_due(len)).collect();
            assert_eq!(due, [calls], "{len}");
        }
    }

    #[test]
    fn the_race_runs_when_it_is_due_and_its_winner_is_used() {
        let choice = || {
            let race = &*Box::leak(Box::new(Race::new(Algorithm::default())));
            (race, Choice { initial: Cpu::best(), race: Some(race) })
        };
        let (race, fresh) = choice();
        fresh.cpu_for(RACE_AFTER - MIN_COUNTED);
        assert!(race.winner.get().is_none());
        fresh.cpu_for(MIN_COUNTED);
        assert!(race.winner.get().is_some());

        let (race, decided) = choice();
        race.winner.set(Cpu::default()).unwrap();
        assert_eq!(decided.cpu_for(1).vector_level(), Kernel::Portable);
    }

    #[test]
    fn keys_of_one_algorithm_share_a_race() {
        let race = |name: &str| std::ptr::from_ref(Choice::auto(name.parse().unwrap()).race.unwrap());
        assert_eq!(race("4-hash1271"), race("4-hash1271"));
        assert_ne!(race("4-hash1271"), race("4-hash1305"));
    }

    #[test]
    fn a_change_of_kernel_within_a_message_keeps_the_digest() {
        let bytes = |len| (0..len).map(|i: usize| (i * i / 7) as u8).collect::<Vec<_>>();
        for name in ["4-decbrwhash1305", "brwhash1271", "4-hash1271", "polyhash1305", "clhash", "1-auth256"] {
            let algorithm: Algorithm = name.parse().unwrap();
            let engine = key::engine(algorithm, &bytes(algorithm.key_len())).unwrap();
            let unit = engine.part_hasher().unwrap().part_lens().0;
            let message = bytes(2 * unit + 100);
            for winner in candidates(algorithm, &*engine) {
                let race = &*Box::leak(Box::new(Race::new(algorithm)));
                let mut stream = engine.clone().stream(Choice { initial: Cpu::best(), race: Some(race) });
                stream.update(&message[..unit]);
                race.winner.set(winner).unwrap();
                stream.update(&message[unit..]);
                assert_eq!(stream.finalize(), engine.digest(Cpu::best(), &message), "{name}");
            }
        }
    }
}
