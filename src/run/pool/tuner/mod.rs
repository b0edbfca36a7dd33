//! Finds how many requests the storage wants in flight, from the throughput that it gives.
//!
//! No flag of the device says so: virtual disks call themselves rotational, and shares and btrfs have no such flag.
//! While the threads keep their cores busy, there is nothing to find. Once they wait, the depth drops to
//! one, which suits a spinning disk, and goes up for as long as that is faster. From then on it tries
//! a step up or down from time to time, and waits longer after a costly try.
//!
//! That climb would take a third of a short run. So a job whose very first items are small and slow gets a probe
//! instead: a few more threads, for about one item each. If the rate grows nearly in proportion, which it cannot
//! on a disk with one head, the depth leaps. If not, it drops to one.

mod sample;

use std::time::Duration;

pub(super) use sample::Sample;

/// The factor between one depth and the next.
const STEP: usize = 4;
/// A step must gain this much. A single reader is gentlest on a disk, so it need only be as good.
const GAIN: f64 = 1.1;
const GAIN_TO_ONE: f64 = 0.98;
/// After a failed try, the next waits this many times the time lost. That bounds the loss at 3%.
const PATIENCE: f64 = 32.0;
/// A rate that falls by this factor means different storage, so tuning starts over.
const OTHER_STORAGE: f64 = 8.0;
/// Processor time is counted in ticks, so a shorter sample could not tell waiting from working.
const LOOK_FOR_WAITS: Duration = Duration::from_millis(10);
/// How long a run stays untuned once it is warm again, so that false alarms cost little.
const STAY_WARM: Duration = Duration::from_millis(100);
/// A measurement takes a fortieth of the time so far, within these limits.
const SHORTEST: Duration = Duration::from_millis(3);
const LONGEST: Duration = Duration::from_millis(250);
/// So many requests of each job are counted even if nothing waits. Counting all would slow a warm run.
pub(super) const FIRST_REQUESTS: u64 = 64;
/// A probe is made only if each thread has ended an item by then. That is less than two seeks of a disk.
const FIRST_ITEMS: Duration = Duration::from_millis(14);
/// The least depth of a probe. A disk seeks once for each of its threads.
const PROBE: usize = 6;
/// The least depth after a probe that succeeds.
const LEAP: usize = 64;

#[derive(Clone, Copy)]
enum Direction {
    Up,
    Down,
}

/// A step that is being tried.
#[derive(Clone, Copy)]
struct Trial {
    direction: Direction,
    old_depth: usize,
    /// The measurement at the old depth.
    old: Sample,
    began: Sample,
}

#[derive(Clone, Copy, Default)]
enum Phase {
    /// The first items of a job, before anything is known to wait.
    #[default]
    Starting,
    Probing(Trial),
    /// Nothing waits for storage.
    Warm,
    Steady,
    Trying(Trial),
    /// Back at the old depth, until the requests of a failed trial are done.
    Returning(Trial),
}

/// When a step in one direction is tried next.
#[derive(Clone, Copy, Default)]
struct Schedule {
    not_before: Duration,
    failures: u32,
}

#[derive(Default)]
pub(super) struct Tuner {
    cores: usize,
    max_depth: usize,
    depth: usize,
    phase: Phase,
    /// Where the current measurement began.
    start: Sample,
    /// The last measurements at this depth, the older ones counting less.
    recent: Sample,
    /// The last rate at a depth of one.
    rate_of_one: f64,
    /// How many requests must end before a measurement begins.
    unsettled: u64,
    /// Where a probe began that has failed. What it cost shows only at a depth of one.
    failed_probe: Option<Sample>,
    warm_until: Duration,
    cold_since: Duration,
    schedules: [Schedule; 2],
}

impl Tuner {
    pub fn new(cores: usize, max_depth: usize) -> Self {
        Self { cores, max_depth, depth: 1, ..Self::default() }
    }

    /// `None` while nothing waits for storage.
    pub fn depth(&self) -> Option<usize> {
        (!matches!(self.phase, Phase::Starting | Phase::Warm)).then_some(self.depth)
    }

    /// How many reads of one file may wait at once. A probe counts whole items, so it gives one file no more.
    pub fn depth_in_one_file(&self) -> usize {
        self.depth().filter(|_| !matches!(self.phase, Phase::Probing(_))).unwrap_or(1)
    }

    /// The time until the next sample is due.
    pub fn tick(&self) -> Duration {
        match self.phase {
            Phase::Starting => SHORTEST / 3,
            Phase::Warm => LOOK_FOR_WAITS,
            _ => self.interval() / 3,
        }
    }

    /// Starts the current measurement anew, since other work begins. A step that failed before may suit that.
    pub fn restart(&mut self, now: Sample) {
        if let Phase::Trying(trial) = self.phase {
            self.depth = self.depth.max(trial.old_depth);
        }
        (self.start, self.recent, self.unsettled) = (now, Sample::default(), self.depth as u64);
        (self.failed_probe, self.schedules) = Default::default();
        self.phase = match self.phase {
            Phase::Starting | Phase::Probing(_) | Phase::Warm => Phase::Starting,
            Phase::Steady | Phase::Trying(_) | Phase::Returning(_) => Phase::Steady,
        };
    }

    /// `working` threads are at work, of which some may have begun under a greater depth.
    pub fn observe(&mut self, now: Sample, working: usize) {
        let (span, cores) = (now.since(self.start), working.clamp(1, self.cores));
        let is_complete = span.time >= self.interval() && span.requests() >= self.enough_requests();
        match self.phase {
            Phase::Starting => return self.look_at_first_items(span, now, working),
            Phase::Probing(probe) => return self.judge_probe(probe, now, working),
            Phase::Warm if span.time < LOOK_FOR_WAITS => return,
            Phase::Warm if now.time >= self.warm_until && working > 0 && span.shows_waiting(cores) => {
                self.start_tuning(now);
            }
            Phase::Warm => {}
            Phase::Trying(trial) if self.is_hopeless(trial, now) => self.go_back(trial),
            // What a change of depth does shows only once the old requests are done, or the new ones flow.
            _ if working > self.depth => {
                self.start = now;
                return;
            }
            _ if span.requests() < self.unsettled => return,
            _ if self.unsettled > 0 => self.unsettled = 0,
            Phase::Returning(trial) => self.put_off(trial, now),
            _ if !is_complete => return,
            Phase::Steady if span.shows_no_waiting(cores) => {
                (self.phase, self.warm_until) = (Phase::Warm, now.time + STAY_WARM);
            }
            Phase::Steady => {
                // A disk shows its speed only once the seeks of earlier readers are behind it.
                let is_first = self.depth == 1 && self.recent.requests() == 0;
                if self.depth > 1 && OTHER_STORAGE * span.rate() < self.recent.rate() {
                    (self.schedules, self.recent) = Default::default();
                }
                self.recent = span.after_fading(self.recent);
                if !is_first {
                    self.try_a_step(if span.rate() > self.recent.rate() { span } else { self.recent }, now);
                }
            }
            Phase::Trying(trial) => match self.is_better(trial, span) {
                Some(true) => self.keep(trial, span, now),
                Some(false) => self.go_back(trial),
                None => return,
            },
        }
        self.start = now;
    }

    fn start_tuning(&mut self, now: Sample) {
        (self.phase, self.depth, self.cold_since) = (Phase::Steady, 1, now.time);
        (self.schedules, self.recent) = Default::default();
    }

    fn look_at_first_items(&mut self, span: Sample, now: Sample, working: usize) {
        let depth = PROBE.max(2 * working);
        if span.requests() >= FIRST_REQUESTS || !span.has_small_items() || span.time > FIRST_ITEMS {
            self.phase = Phase::Warm;
            self.observe(now, working);
        } else if span.time >= SHORTEST
            && (1..=span.items).contains(&(working as u64))
            && span.shows_a_wait_for_each_item()
            && span.shows_waiting(working)
            && depth <= self.max_depth
        {
            self.start_tuning(now);
            let probe = Trial { direction: Direction::Up, old_depth: working, old: span, began: now };
            // The first threads together are at most a few times as fast as one.
            (self.phase, self.depth, self.rate_of_one) = (Phase::Probing(probe), depth, span.rate());
        }
    }

    fn judge_probe(&mut self, probe: Trial, now: Sample, working: usize) {
        let (span, old) = (now.since(probe.began), probe.old);
        let half_of_the_gain = (1.0 + self.depth as f64 / probe.old_depth as f64) / 2.0;
        let time_of_an_item = old.time.mul_f64(probe.old_depth as f64 / old.items as f64);
        if span.items >= self.depth as u64 && span.rate() >= half_of_the_gain * old.rate() {
            // A short run would end before a further step had paid for its threads.
            let later = Schedule { not_before: now.time + 16 * span.time, failures: 0 };
            (self.phase, self.schedules) = (Phase::Steady, [later; 2]);
            self.set_depth(LEAP.max(2 * self.depth).min(self.max_depth));
        } else if span.time < 2 * time_of_an_item {
            return;
        } else if working < self.depth {
            // The job has too few items left to tell.
            self.phase = Phase::Warm;
        } else {
            self.start_tuning(now);
            self.failed_probe = Some(probe.began);
        }
        self.start = now;
    }

    fn interval(&self) -> Duration {
        (self.start.time.saturating_sub(self.cold_since) / 40).clamp(SHORTEST, LONGEST)
    }

    fn set_depth(&mut self, depth: usize) {
        self.unsettled = if depth > self.depth { depth as u64 } else { 2 };
        self.depth = depth;
    }

    fn go_back(&mut self, trial: Trial) {
        self.phase = Phase::Returning(trial);
        self.set_depth(trial.old_depth);
    }

    fn try_a_step(&mut self, old: Sample, now: Sample) {
        if let Some(began) = self.failed_probe.take() {
            let lost = now.since(began).time_lost(old);
            self.schedules[Direction::Up as usize].not_before = now.time + lost.mul_f64(PATIENCE);
        }
        // The first step up is small, since it is the one that makes a disk seek.
        let up = if self.depth == 1 { 2 } else { self.depth * STEP };
        if self.depth == 1 {
            self.rate_of_one = old.rate();
        }
        // A disk that seeks is as slow with two readers as with many, so single steps would not lead back.
        let down = if old.rate() < 2.0 * self.rate_of_one { 1 } else { self.depth.div_ceil(STEP) };
        let steps = [(Direction::Up, up.min(self.max_depth)), (Direction::Down, down)];
        let is_due = |&(direction, depth): &(Direction, usize)| {
            depth != self.depth && now.time >= self.schedules[direction as usize].not_before
        };
        self.phase = Phase::Steady;
        if let Some((direction, depth)) = steps.into_iter().find(is_due) {
            self.phase = Phase::Trying(Trial { direction, old_depth: self.depth, old, began: now });
            self.set_depth(depth);
        }
    }

    /// Whether the trial is under half as fast as before, even if requests in flight count as done.
    fn is_hopeless(&self, trial: Trial, now: Sample) -> bool {
        let (span, in_flight) =
            (now.since(trial.began), self.depth as u64 * trial.old.work() / trial.old.requests());
        span.time >= self.interval()
            && 2.0 * Sample { bytes: span.bytes + in_flight, ..span }.rate() < trial.old.rate()
    }

    /// `None` while the measurement is too short to tell.
    fn is_better(&self, trial: Trial, span: Sample) -> Option<bool> {
        let gain = span.rate() / trial.old.rate();
        let is_final = span.requests() >= 3 * self.enough_requests();
        let noise = if is_final { 1.0 } else { 1.0 + 1.0 / (span.requests() as f64).sqrt() };
        let (needed, surely) =
            if self.depth == 1 { (GAIN_TO_ONE, GAIN_TO_ONE) } else { (GAIN, GAIN.max(noise)) };
        if gain >= surely { Some(true) } else { (gain * noise < needed).then_some(false) }
    }

    fn enough_requests(&self) -> u64 {
        self.depth as u64 + 3
    }

    fn keep(&mut self, trial: Trial, span: Sample, now: Sample) {
        let back = match trial.direction {
            Direction::Up => Direction::Down,
            Direction::Down => Direction::Up,
        };
        let wait = if span.rate() > 2.0 * trial.old.rate() { 32 } else { 4 };
        (self.schedules, self.recent) = (Default::default(), span);
        self.schedules[back as usize].not_before = now.time + wait * span.time;
        self.try_a_step(span, now);
    }

    fn put_off(&mut self, trial: Trial, now: Sample) {
        let whole = now.since(trial.began);
        let lost = whole.time_lost(trial.old);
        let schedule = &mut self.schedules[trial.direction as usize];
        let patience = if schedule.failures == 0 { PATIENCE } else { 2.0 * PATIENCE };
        schedule.not_before = now.time + lost.mul_f64(patience) + whole.time * (1 << schedule.failures);
        schedule.failures = (schedule.failures + 1).min(5);
        self.phase = Phase::Steady;
    }
}

#[cfg(test)]
mod tests;
