//! `brwsum bench`. No check here depends on how fast or how busy the machine is.

use std::time::Instant;

use brwsum::hash::Kernel;
use serde_json::Value;

use crate::processor::{kernels, levels};
use crate::shell::{Shell, emulator, skip};

/// The algorithm and kernel of each row.
fn measured(shell: &Shell, flags: &str) -> Vec<String> {
    let rows = shell.ok(&format!("brwsum bench --size 64 --json {flags}")).json();
    rows.iter().map(|row| format!("{} {}", row["algorithm"], row["kernel"]).replace('"', "")).collect()
}

/// BLAKE3, and then each kernel of `algorithm` that can run, up to `ceiling`.
fn expected(algorithm: &str, ceiling: Kernel) -> Vec<String> {
    let rank = |kernel| levels().iter().position(|&(level, _)| level == kernel).unwrap_or(usize::MAX);
    let rows = kernels(algorithm.parse().unwrap())
        .into_iter()
        .filter(|&(kernel, present)| present && rank(kernel) <= rank(ceiling))
        .map(|(kernel, _)| format!("{algorithm} {kernel}"));
    ["blake3 auto".into()].into_iter().chain(rows).collect()
}

#[test]
fn it_measures_each_kernel_of_the_algorithm_up_to_the_ceiling() {
    let shell = Shell::new();
    for (ceiling, _) in levels().into_iter().filter(|&(_, present)| present) {
        assert_eq!(measured(&shell, &format!("-a hash --kernel {ceiling}")), expected("4-hash1271", ceiling));
    }
    for algorithm in ["8-decbrwhash1271", "clhash"] {
        assert_eq!(measured(&shell, &format!("-a {algorithm}")), expected(algorithm, Kernel::Auto));
    }
    assert_eq!(measured(&shell, "-a blake3"), ["blake3 auto"]);
}

#[test]
fn by_default_it_measures_the_usual_member_of_each_family_over_each_prime() {
    let usual = [
        "4-decbrwhash1305",
        "4-decbrwhash1271",
        "4-hash1271",
        "4-hash1305",
        "4-2lhash1271",
        "4-2lhash1305",
        "brwhash1271",
        "brwhash1305",
        "polyhash1305",
        "polyhash1271",
        "clhash",
        "256-auth256",
    ];
    let rows = measured(&Shell::new(), "--kernel portable");
    assert_eq!(rows[0], "blake3 auto");
    assert_eq!(rows[1..], usual.map(|name| format!("{name} portable")));
}

#[test]
fn one_kernel_is_marked_as_the_one_that_auto_takes() {
    let shell = Shell::new();
    let rows = shell.ok("brwsum bench -a hash --size 64 --json").json();
    let marked = rows.iter().filter(|row| row["auto"] == true).map(|row| &row["algorithm"]);
    assert_eq!(marked.collect::<Vec<_>>(), ["blake3", "4-hash1271"]);
    assert_eq!(shell.ok("brwsum bench -a hash --size 64").out.matches("  <- auto\n").count(), 1);
}

#[test]
fn the_name_block_cipher_stands_for_all_fifteen() {
    let shell = Shell::new();
    assert_eq!(measured(&shell, "-a block-cipher --kernel portable").len(), 1 + 15);
    assert_eq!(measured(&shell, "-a dm-rijndael256"), expected("dm-rijndael256", Kernel::Auto));
}

#[test]
fn the_message_has_the_size_that_was_asked_for() {
    let shell = Shell::new();
    for (flag, bytes) in
        [("", 512 << 10), ("--size 100", 100), ("--size 3K", 3 << 10), ("--size 1M", 1 << 20)]
    {
        assert_eq!(shell.ok(&format!("brwsum bench -a blake3 --json {flag}")).json()[0]["bytes"], bytes);
    }
    if emulator().is_some() {
        return skip("an emulator needs more address space than the cap");
    }
    shell.run("ulimit -v 524288; brwsum bench -a blake3 --size 600M").fails(2, "out of memory");
}

#[test]
fn the_figures_agree_with_each_other_and_with_the_clock_on_the_wall() {
    let shell = Shell::new();
    let start = Instant::now();
    let rows = shell.ok("brwsum bench -a hash --size 4M --json").json();
    let wall = start.elapsed().as_secs_f64();
    let figure = |row: &Value, name: &str| row[name].as_f64().unwrap();
    let speed = |row: &Value| figure(row, "gb_per_second");
    let close = |a: f64, b: f64| (a / b - 1.0).abs() < 1e-9;

    let clock = figure(&rows[0], "clock_ghz");
    for row in &rows {
        assert!(close(figure(row, "times_blake3"), speed(row) / speed(&rows[0])), "{rows:#?}");
        assert!(close(figure(row, "cycles_per_byte"), clock / speed(row)), "{rows:#?}");
        assert_eq!(figure(row, "clock_ghz"), clock);
    }
    // Each message was hashed at least once, one after the other.
    let claimed: f64 = rows.iter().map(|row| figure(row, "bytes") / (speed(row) * 1e9)).sum();
    assert!(claimed < wall, "{claimed} s of work in {wall} s: {rows:#?}");
    // No core comes near these. Beyond them, a unit is wrong or the work was optimised away.
    assert!(clock < 50.0 && rows.iter().all(|row| speed(row) > 0.0 && speed(row) < 1000.0), "{rows:#?}");
}

#[test]
fn the_table_has_each_figure_under_its_heading() {
    let ran = Shell::new().ok("brwsum bench -a clhash --size 4K").says("4096 bytes on one core");
    let lines: Vec<Vec<_>> = ran.out.lines().map(|line| line.split_whitespace().collect()).collect();
    let (headings, rows) = lines.split_first().unwrap();
    assert_eq!(headings.join(" "), "algorithm kernel GB/s cycles/byte x BLAKE3");
    assert_eq!(
        rows.iter().map(|row| row[..2].join(" ")).collect::<Vec<_>>(),
        expected("clhash", Kernel::Auto)
    );

    let number = |text: &str| text.parse::<f64>().unwrap();
    let clock = number(ran.err.split_once("at a measured ").unwrap().1.split_once(" GHz").unwrap().0);
    // Each figure is rounded to two places or more.
    let is_product = |product: f64, a: f64, b: f64| (product - a * b).abs() <= 0.005 * (a + b + 1.01);
    for row in rows {
        let [speed, cycles, ratio] = [2, 3, 4].map(|column| number(row[column]));
        assert!(is_product(clock, speed, cycles) && is_product(speed, ratio, number(rows[0][2])), "{ran:#?}");
    }
}
