//! `brwsum bench`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use brwsum::hash::{Algorithm, HashKey, Kernel};
use serde_json::json;

use crate::cli::failure::{Failure, Result};
use crate::cli::flags::{AlgorithmFlags, ResourceFlags, parse_bytes};
use crate::cli::output::{Console, Results};

/// The rounds go through all kernels in turn, so that a noisy moment hurts them alike.
const ROUNDS: usize = 12;
const SAMPLES_IN_A_ROUND: usize = 8;
const SAMPLE: Duration = Duration::from_micros(500);

/// Measure algorithms and kernels on this machine
///
/// Hashes one buffer on one core, beside BLAKE3. Cycles come from a clock that is measured
/// during the run, not from the nominal one. `-a block-cipher` measures all fifteen of that family.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    algorithm: AlgorithmFlags,
    /// Message size, such as 4000 or 64K
    #[arg(long, value_name = "BYTES", default_value = "512K", value_parser = parse_size)]
    size: usize,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: ResourceFlags,
}

fn parse_size(text: &str) -> Result<usize, &'static str> {
    let size = parse_bytes(text).and_then(|size| usize::try_from(size.get()).ok());
    size.filter(|size| (1..=1 << 30).contains(size)).ok_or("it takes a size from 1 to 1024M")
}

pub fn run(args: Args, console: &Console) -> Result<u8> {
    let ceiling = args.resources.resolve(console)?.kernel;
    let mut message = vec![0; args.size];
    let mut random = blake3::Hasher::new().finalize_xof();
    random.fill(&mut message);

    let mut keys = Vec::new();
    for algorithm in algorithms(&args)? {
        let mut key = vec![0; algorithm.key_len()];
        random.fill(&mut key);
        let key = HashKey::new(algorithm, &key)?;
        for level in levels_up_to(ceiling) {
            let key = key.with_kernel(level)?;
            // A level for which the algorithm has no kernel of its own would repeat a lower one.
            if key.kernel() == level || key.kernel() == Kernel::Auto && level == Kernel::Portable {
                keys.push(key);
            }
        }
    }

    let (mut seconds, mut cycle) = (vec![f64::INFINITY; keys.len()], f64::INFINITY);
    for _ in 0..ROUNDS {
        for (key, best) in keys.iter().zip(&mut seconds) {
            *best = best.min(fastest(|| drop(black_box(key.digest(black_box(&message))))));
        }
        cycle = cycle.min(fastest(chain) / CHAIN_CYCLES);
    }

    let mut results = Results::open(console)?;
    let mut print = |line: String| results.line(line).map_err(Failure::cannot_write);
    let width = keys.iter().map(|key| key.algorithm().to_string().len() + 2).fold(20, usize::max);
    if !args.json {
        print(format!(
            "{:<width$}{:<10}{:>8}{:>14}{:>10}",
            "algorithm", "kernel", "GB/s", "cycles/byte", "x BLAKE3"
        ))?;
    }
    for (key, time) in keys.iter().zip(&seconds) {
        let (algorithm, kernel, size) = (key.algorithm(), key.kernel(), args.size as f64);
        let (speed, cycles, ratio) = (size / time / 1e9, time / cycle / size, seconds[0] / time);
        let is_auto = key.with_kernel(Kernel::Auto)?.kernel() == kernel;
        print(if args.json {
            json!({
                "algorithm": algorithm.to_string(),
                "kernel": kernel.name(),
                "auto": is_auto,
                "bytes": args.size,
                "gb_per_second": speed,
                "cycles_per_byte": cycles,
                "times_blake3": ratio,
                "clock_ghz": 1e-9 / cycle,
            })
            .to_string()
        } else {
            let mark = if is_auto && kernel != Kernel::Auto { "  <- auto" } else { "" };
            format!("{algorithm:<width$}{kernel:<10}{speed:>8.2}{cycles:>14.3}{ratio:>10.2}{mark}")
        })?;
    }
    results.finish()?;
    console.note(format_args!(
        "{} bytes on one core, the best of many runs, at a measured {:.2} GHz",
        args.size,
        1e-9 / cycle
    ));
    Ok(0)
}

/// BLAKE3 first, then what was asked for, or else each keyed family's usual member over each prime.
fn algorithms(args: &Args) -> Result<Vec<Algorithm>> {
    let blake3: Algorithm = "blake3".parse()?;
    let is_usual = |algorithm: &Algorithm| {
        algorithm.key_len() > 0 && algorithm.parameter() == algorithm.family().usual().parameter()
    };
    let chosen = match args.algorithm.is_given().then(|| args.algorithm.resolve()).transpose()? {
        Some(one) if one.key_len() == 0 && args.algorithm.names_family(one.family()) => {
            one.family().members().collect()
        }
        Some(one) => vec![one],
        None => Algorithm::all().filter(is_usual).collect(),
    };
    Ok([blake3].into_iter().chain(chosen.into_iter().filter(|&algorithm| algorithm != blake3)).collect())
}

fn levels_up_to(ceiling: Kernel) -> impl Iterator<Item = Kernel> {
    let levels = || Kernel::all().filter(|&level| level != Kernel::Auto);
    let count = levels().position(|level| level == ceiling).map_or(usize::MAX, |at| at + 1);
    levels().take(count).filter(|level| level.require().is_ok())
}

/// The seconds that one call of `work` takes at best.
fn fastest(mut work: impl FnMut()) -> f64 {
    let mut time = |calls: u32| {
        let start = Instant::now();
        (0..calls).for_each(|_| work());
        start.elapsed()
    };
    let mut calls = 1;
    loop {
        let first = time(calls);
        if first >= SAMPLE {
            // A long message needs no more samples than the rounds give.
            let more = if first < 8 * SAMPLE { SAMPLES_IN_A_ROUND } else { 0 };
            return (0..more).map(|_| time(calls)).fold(first, Duration::min).as_secs_f64()
                / f64::from(calls);
        }
        calls *= 2;
    }
}

const CHAIN_CYCLES: f64 = 2.0 * 16.0 * 4096.0;

/// Additions and XORs that each wait for the one before, and so take one cycle each.
fn chain() {
    let (mut value, a, b) = black_box((1u64, 0x9e37_79b9u64, 0x7f4a_7c15u64));
    for _ in 0..black_box(4096) {
        for _ in 0..16 {
            value = value.wrapping_add(a) ^ b;
        }
    }
    black_box(value);
}
