//! Which kernels a key hashes with, and when that changes.
//!
//! An algorithm starts on its highest kernel. Once the process has hashed enough with it, one thread
//! runs a race, and the winner stays. Only lengths decide when that is.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::kernel::Cpu;

/// The bytes after which a race adds about 1% to a run. It takes as long as hashing 1 to 2 MiB.
const RACE_AFTER: usize = 64 << 20;
/// Shorter input is not counted: counting would slow it more than another kernel could speed it up.
const MIN_COUNTED: usize = 1 << 10;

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

    /// It is made once for each algorithm, and is never freed. `run` times the kernels, and returns the fastest.
    pub fn by_race(run: impl Fn() -> Cpu + Send + Sync + 'static) -> Self {
        let race = Race { run: Box::new(run), hashed: AtomicUsize::new(0), winner: OnceLock::new() };
        Self { initial: Cpu::best(), race: Some(Box::leak(Box::new(race))) }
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
        self.race.map_or(self.initial, |race| *race.winner.get_or_init(&race.run))
    }
}

struct Race {
    run: Box<dyn Fn() -> Cpu + Send + Sync>,
    hashed: AtomicUsize,
    winner: OnceLock<Cpu>,
}

impl Race {
    /// Counts `len` bytes, and returns true if the count reaches [`RACE_AFTER`] with them.
    #[inline]
    fn becomes_due(&self, len: usize) -> bool {
        len >= MIN_COUNTED
            && self.winner.get().is_none()
            && (RACE_AFTER.saturating_sub(len)..RACE_AFTER).contains(&self.hashed.fetch_add(len, Relaxed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::{Algorithm, key, race};
    use crate::kernel::Kernel;

    fn new_race() -> (&'static Race, Choice) {
        let choice = Choice::by_race(Cpu::best);
        (choice.race.unwrap(), choice)
    }

    #[test]
    fn a_race_is_due_once_whatever_the_lengths() {
        for len in [MIN_COUNTED, 4000, 256 << 10, RACE_AFTER, 1 << 30] {
            let (race, calls) = (new_race().0, RACE_AFTER.div_ceil(len));
            let due: Vec<_> = (1..=calls + 2).filter(|_| race.becomes_due(len)).collect();
            assert_eq!(due, [calls], "{len}");
        }
    }

    #[test]
    fn the_race_runs_when_it_is_due_and_its_winner_is_used() {
        let (race, fresh) = new_race();
        fresh.cpu_for(RACE_AFTER - MIN_COUNTED);
        assert!(race.winner.get().is_none());
        fresh.cpu_for(MIN_COUNTED);
        assert!(race.winner.get().is_some());

        let (race, decided) = new_race();
        race.winner.set(Cpu::default()).unwrap();
        assert_eq!(decided.cpu_for(1).vector_level(), Kernel::Portable);
    }

    #[test]
    fn keys_of_one_algorithm_share_a_race() {
        let race =
            |name: &str| std::ptr::from_ref(race::auto(name.parse().unwrap(), key::engine).race.unwrap());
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
            for winner in race::candidates(algorithm, &*engine) {
                let (race, choice) = new_race();
                let mut stream = engine.clone().stream(choice);
                stream.update(&message[..unit]);
                race.winner.set(winner).unwrap();
                stream.update(&message[unit..]);
                assert_eq!(stream.finalize(), engine.digest(Cpu::best(), &message), "{name}");
            }
        }
    }
}
