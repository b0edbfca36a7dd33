//! The tuner drives simulated threads on simulated devices. Times are in microseconds, and no clock is read.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::*;
use crate::sys::CpuUsage;

#[derive(Clone, Copy)]
enum Device {
    /// Each file takes `latency`, and up to `lanes` are served side by side.
    Share { latency: u64, lanes: usize },
    /// One head, which seeks unless it has just read for the same thread.
    Disk { seek: u64 },
    /// Each file keeps a core busy.
    Memory,
}

const SHARE: Device = Device::Share { latency: 6000, lanes: 256 };
const DISK: Device = Device::Disk { seek: 8000 };

struct Outcome {
    micros: f64,
    mean_depth: f64,
    greatest_depth: usize,
    last_depth: Option<usize>,
}

/// Reads so many small files from each device in turn, with `fixed` threads or else under the tuner.
fn simulate(cores: usize, fixed: Option<usize>, files: &[(u64, Device)]) -> Outcome {
    let mut devices = files.iter().flat_map(|&(count, device)| (0..count).map(move |_| device)).peekable();
    let (mut tuner, mut usage) = (Tuner::new(cores, 128), CpuUsage::default());
    let mut sample = Sample { usage: Some(usage), ..Sample::default() };
    tuner.restart(sample);
    let (mut idle, mut working) = (Vec::from_iter(0..128), BinaryHeap::new());
    let (mut lanes_free_at, mut head_free_at, mut last_reader) = ([0; 256], 0, None);
    let (mut now, mut next_sample, mut depth_times_micros, mut greatest_depth) = (0, 0, 0, 0);
    loop {
        let depth = fixed.or(tuner.depth()).unwrap_or(cores);
        while working.len() < depth
            && let Some(device) = devices.next()
        {
            let thread = idle.pop().unwrap();
            let end = match device {
                Device::Share { latency, lanes } => {
                    let lane = lanes_free_at[..lanes].iter_mut().min().unwrap();
                    *lane = now.max(*lane) + latency;
                    *lane
                }
                Device::Disk { seek } => {
                    let seeks = last_reader.replace(thread) != Some(thread);
                    head_free_at = now.max(head_free_at) + 300 + u64::from(seeks) * seek;
                    head_free_at
                }
                Device::Memory => now + 50,
            };
            working.push(Reverse((end, thread, matches!(device, Device::Memory))));
        }
        let Some(&Reverse((end, thread, was_busy))) = working.peek() else { break };
        let next = end.min(next_sample);
        depth_times_micros += depth as u64 * (next - now);
        (now, greatest_depth) = (next, greatest_depth.max(depth));
        if now == end {
            working.pop();
            idle.push(thread);
            usage.processor += Duration::from_micros(50);
            usage.waits += u64::from(!was_busy);
            (sample.items, sample.reads, sample.bytes) =
                (sample.items + 1, sample.reads + 1, sample.bytes + 4096);
        } else {
            tuner.observe(
                Sample { time: Duration::from_micros(now), usage: Some(usage), ..sample },
                working.len(),
            );
            next_sample = now + tuner.tick().as_micros() as u64;
        }
    }
    let (micros, last_depth) = (now as f64, tuner.depth());
    Outcome { micros, mean_depth: depth_times_micros as f64 / micros, greatest_depth, last_depth }
}

/// How many times as long the tuner takes as `threads` do.
fn against(threads: usize, cores: usize, files: &[(u64, Device)]) -> f64 {
    simulate(cores, None, files).micros / simulate(cores, Some(threads), files).micros
}

#[test]
fn a_short_run_on_a_share_loses_little_time_in_finding_its_threads() {
    for (cores, latency) in [1, 2, 4, 16].into_iter().flat_map(|n| [4000, 6000, 12_000].map(|each| (n, each)))
    {
        // With no more than 64 lanes, further threads cannot make up for a slow start.
        let ratio = against(64, cores, &[(1000, Device::Share { latency, lanes: 64 })]);
        assert!(ratio < 1.2, "{ratio} on {cores} cores at {latency}");
    }
}

#[test]
fn a_share_gets_all_the_requests_that_it_can_take() {
    for latency in [6000, 40_000] {
        let ratio = against(128, 2, &[(20_000, Device::Share { latency, lanes: 256 })]);
        assert!(0.9 * ratio < 1.0, "{ratio} at {latency}");
    }
    let narrow = [(20_000, Device::Share { latency: 6000, lanes: 16 })];
    let (ratio, depth) = (against(16, 2, &narrow), simulate(2, None, &narrow).mean_depth);
    assert!(ratio < 1.1 && depth < 1.25 * LEAP as f64, "{ratio} at {depth}");
}

#[test]
fn a_disk_with_one_head_is_left_with_one_reader() {
    for (files, most) in [(3000, 1.12), (30_000, 1.04)] {
        let ratio = against(1, 2, &[(files, DISK)]);
        assert!(ratio < most, "{ratio} for {files} files");
    }
    assert_eq!(simulate(2, None, &[(3000, DISK)]).greatest_depth, 2);
}

#[test]
fn a_disk_that_seeks_quickly_fails_the_probe() {
    let files = [(3000, Device::Disk { seek: 4000 })];
    let (ratio, depth) = (against(1, 2, &files), simulate(2, None, &files).greatest_depth);
    assert!(ratio < 1.1 && depth == PROBE, "{ratio} at {depth}");
}

#[test]
fn work_from_memory_is_never_tuned() {
    let outcome = simulate(4, None, &[(20_000, Device::Memory)]);
    assert_eq!((outcome.mean_depth, outcome.greatest_depth), (4.0, 4));
}

#[test]
fn it_follows_a_run_from_one_kind_of_storage_to_another() {
    assert_eq!(simulate(2, None, &[(3000, DISK), (20_000, SHARE)]).greatest_depth, 128);
    assert_eq!(simulate(2, None, &[(5000, SHARE), (100_000, Device::Memory)]).last_depth, None);
    let outcome = simulate(2, None, &[(5000, SHARE), (100_000, DISK)]);
    assert!(outcome.micros < 1.5 * 100_000.0 * 300.0, "{}", outcome.micros);
}
