//! How much damage parity undoes, and how much room it takes.

use std::fs::{self, File};

use super::{SECTOR, fill, noise, parity_files, parity_sectors, protected, spoil};
use crate::model::random::Random;
use crate::shell::Shell;

const GIB: u64 = 1 << 30;

/// It is given the number to divide itself by.
type Damage<'a> = &'a dyn Fn(u64, &mut Random);

/// Which tenth of the parity's sectors is lost.
#[derive(Clone, Copy, Debug)]
enum Loss {
    Random,
    Head,
    Tail,
    EveryTenth,
    InTheIndex,
}

const LOSSES: [Loss; 5] = [Loss::Random, Loss::Head, Loss::Tail, Loss::EveryTenth, Loss::InTheIndex];

fn lose(shell: &Shell, loss: Loss, random: &mut Random) {
    let mut sectors = parity_sectors(shell);
    let tenth = sectors.len() / 10;
    assert!(tenth > 0);
    match loss {
        Loss::Random => sectors.sort_by_cached_key(|_| random.below(usize::MAX)),
        Loss::Head => {}
        Loss::Tail => sectors.reverse(),
        Loss::EveryTenth => sectors = sectors.into_iter().step_by(10).collect(),
        Loss::InTheIndex => sectors.sort_by_key(|(path, _)| path.extension().unwrap() != "index"),
    }
    sectors[..tenth].iter().for_each(|(path, at)| spoil(path, *at, SECTOR));
}

/// Protects `t`. Then each kind of damage must be repaired: all of it, and half of it under each loss of parity.
fn survives(shell: &Shell, kinds: &[Damage]) {
    shell.ok("brwsum init t --parity 5%");
    let mut random = Random::new(1);
    for (kind, damage) in kinds.iter().enumerate() {
        for loss in [None].into_iter().chain(LOSSES.map(Some)) {
            damage(if loss.is_some() { 2 } else { 1 }, &mut random);
            loss.inspect(|&loss| lose(shell, loss, &mut random));
            let ran = shell.run("brwsum repair t --restore missing --no-backup");
            assert!(ran.status == Some(0) && ran.out.contains("REPAIRED"), "{kind}, {loss:?}: {ran:#?}");
            assert_eq!(ran.err.contains("made anew"), loss.is_some(), "{kind}, {loss:?}: {ran:#?}");
        }
    }
    shell.ok("brwsum scrub t");
}

fn one_large_file(scale: u64) {
    let size = GIB / scale;
    let shell = fill(Shell::new(), [("big", size)]);
    let big = shell.path("t/big");
    let scattered = |part: u64, random: &mut Random| {
        for _ in 0..1000_u64.div_ceil(scale * part) {
            spoil(&big, random.below((size / SECTOR) as usize) as u64 * SECTOR, SECTOR);
        }
    };
    let run = |part: u64, random: &mut Random| {
        spoil(&big, random.below(size as usize / 2) as u64, (40 << 20) / scale / part)
    };
    let cut = |part: u64, _: &mut Random| {
        let file = File::options().write(true).open(&big).unwrap();
        file.set_len(size - size * 3 / 100 / part).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    };
    survives(&shell, &[&scattered, &run, &cut]);
    assert!(fs::read(&big).unwrap() == noise("big", size));
}

fn one_block_repeated(scale: u64) {
    let (shell, size) = (fill(Shell::new(), [("big", 0)]), GIB / scale);
    let bytes = noise("", SECTOR).repeat((size / SECTOR) as usize);
    shell.write("t/big", &bytes);
    survives(&shell, &[&|part, _| spoil(&shell.path("t/big"), 12_345, size / 30 / part)]);
    assert!(fs::read(shell.path("t/big")).unwrap() == bytes);
}

fn one_file_among_others(scale: u64) {
    let others = (0..64).map(|number| (format!("{number}"), GIB / 64 / scale));
    let lost = [("3-1".into(), 30_000_000 / scale), ("3-2".into(), 15_000_000 / scale)];
    let shell = fill(Shell::new(), others.chain(lost));
    survives(&shell, &[&|part, _| fs::remove_file(shell.path(format!("t/3-{part}"))).unwrap()]);
}

/// Of each hundred files, one is deleted: half of them neighbours, and half anywhere.
fn small_files(count: usize, largest: usize) {
    let (name, mut random) = (|number: usize| format!("{:03}/{number:05}", number / 200), Random::new(2));
    let shell = fill(Shell::new(), (0..count).map(|at| (name(at), 4 + random.below(largest) as u64)));
    let delete = |part: u64, random: &mut Random| {
        let half = count / 200 / part as usize;
        for number in (400..400 + half).chain((0..half).map(|_| random.below(count))) {
            let _ = fs::remove_file(shell.path("t").join(name(number)));
        }
    };
    survives(&shell, &[&delete]);
}

#[test]
fn sectors_a_run_and_a_lost_end_are_repaired() {
    one_large_file(128);
}

#[test]
fn a_file_that_is_one_block_repeated_is_repaired() {
    one_block_repeated(256);
}

#[test]
fn a_deleted_file_is_restored() {
    one_file_among_others(256);
}

#[test]
fn deleted_small_files_are_restored_however_small() {
    small_files(1000, 3000);
    small_files(1000, 8);
}

#[test]
#[ignore = "it takes 3 GiB, and some minutes"]
fn the_stated_reach_holds_at_full_size() {
    one_large_file(1);
    one_block_repeated(1);
    one_file_among_others(1);
    [8, 300, 8000].into_iter().for_each(|largest| small_files(20_000, largest));
}

#[test]
fn beyond_its_reach_it_mends_what_it_can_and_says_what_is_lacking() {
    let shell = protected();
    // `a` lacks 25 blocks, and `b` one. The parity has 8.
    let damage = ". tools; rot t/a 0 102400; cp t/a bad; touch -r t/b time
        printf %b \"\\\\$(printf %o $(($(od -An -tu1 -j 9000 -N1 t/b) ^ 1)))\" | dd of=t/b bs=1 seek=9000 conv=notrunc status=none
        touch -r time t/b; brwsum repair t";
    let ran = shell.run(damage).status(1);
    for words in [
        "a: CORRUPT (not repaired: ",
        "parity falls short by 73728 bytes, with 106496 damaged in its group",
        "b: REPAIRED from itself (bit 0 of byte 9000",
    ] {
        assert!(ran.out.contains(words), "{ran:#?}");
    }
    shell.ok("cmp bad t/a; cmp good/b t/b");
}

#[test]
fn parity_takes_its_share_and_little_more() {
    for (percent, count, len) in [
        (5, 1, 1),
        (5, 3, 3000),
        (5, 1, 100_000),
        (5, 1, 9 << 20),
        (5, 20_000, 127),
        (1, 300, 8191),
        (50, 500, 30),
        (20, 1, (10 << 20) + 1),
        (100, 1, (8 << 20) + 1),
    ] {
        let shell = fill(Shell::new(), (0..count).map(|number: u64| (number.to_string(), len)));
        shell.ok(&format!("brwsum init t --parity {percent}%"));
        let (files, data) = (parity_files(&shell), count * len);
        let (taken, share) = (files.iter().map(|(_, len)| len).sum::<u64>(), data * percent / 100);
        let most = share + data / 100 + 100 * count + 2 * SECTOR;
        assert!((share..=most).contains(&taken) && files.len() <= 6, "{percent}% of {data}: {files:?}");
    }
}
