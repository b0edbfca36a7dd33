//! Random trees, changes, updates, kills and damage. Each repair within the stated reach must succeed, and none
//! may write a wrong byte. The trees are small enough to stay in one group.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::time::{Duration, UNIX_EPOCH};

use super::{SECTOR, noise, parity_sectors, spoil};
use crate::model::random::Random;
use crate::shell::Shell;
use crate::trace;

/// The bytes and the mtime of each file.
type Files = BTreeMap<String, (Vec<u8>, u64)>;

struct Case {
    shell: Shell,
    random: Random,
    percent: usize,
    /// What the manifest records.
    files: Files,
    clock: u64,
}

impl Case {
    fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let percent = random.pick(&[5, 20, 50, 100]);
        let mut case = Self { shell: Shell::new(), random, percent, files: Files::new(), clock: 1000 };
        case.files = (0..10 + case.random.below(30)).map(|_| case.new_file()).collect();
        case.shell.ok("mkdir -p t/0 t/1 t/2");
        case.put(&case.files);
        case.shell.ok(&format!("brwsum init t --parity {percent}%"));
        case
    }

    fn new_file(&mut self) -> (String, (Vec<u8>, u64)) {
        self.clock += 10;
        let (path, most) =
            (format!("t/{}/{}", self.random.below(3), self.clock), self.random.pick(&[99, 3000, 40_000]));
        let bytes = noise(&path, 8 + self.random.below(most) as u64);
        (path, (bytes, self.clock))
    }

    fn any_of(&mut self, files: &Files) -> String {
        files.keys().nth(self.random.below(files.len())).unwrap().clone()
    }

    /// Makes the tree hold these `files` and no others.
    fn put(&self, files: &Files) {
        for entry in (0..3).flat_map(|at| fs::read_dir(self.shell.path(format!("t/{at}"))).unwrap()) {
            fs::remove_file(entry.unwrap().path()).unwrap();
        }
        for (path, (bytes, time)) in files {
            self.shell.write(path, bytes);
            File::open(self.shell.path(path))
                .unwrap()
                .set_modified(UNIX_EPOCH + Duration::from_secs(*time))
                .unwrap();
        }
    }

    /// Changes one of the `files`, but not that which is `spared`. Returns how many of the old bytes are gone.
    fn change(&mut self, files: &mut Files, spared: &str) -> usize {
        let (path, (new_path, new)) = (self.any_of(files), self.new_file());
        let kind = if path == spared || files.len() < 5 { 0 } else { self.random.below(4) };
        if kind == 0 {
            files.insert(new_path, new);
            return 0;
        }
        let (mut bytes, time) = files.remove(&path).unwrap();
        match kind {
            1 => return bytes.len(),
            2 => drop(files.insert(new_path, (bytes, time))),
            _ => {
                let at = self.random.below(bytes.len());
                bytes[at] ^= 0x55;
                bytes.extend(&new.0[..self.random.below(8)]);
                files.insert(path, (bytes, self.clock));
            }
        }
        usize::from(kind == 3)
    }

    /// Changes the tree, and updates until that is recorded or undone. A kill may come at any sync.
    fn update(&mut self, new: Files, can_kill: bool) {
        let (update, manifest) =
            ("brwsum update t --accept added,moved,changed,missing -j 1", "t/.brwsum/manifest");
        let before = self.shell.read(manifest);
        if can_kill && self.random.one_in(2) {
            let when = 1 + self.random.below(12);
            self.shell.run(&format!(
                "strace -o trace -e trace=fsync -e inject=fsync:signal=KILL:when={when} {update}"
            ));
        } else {
            let ran = self.shell.run(update);
            assert!(ran.status < Some(2) && self.shell.read(manifest) != before, "{ran:#?}");
        }
        if self.shell.read(manifest) != before {
            self.files = new;
        }
    }

    /// Damages one file, and returns how many bytes are lost.
    fn damage(&mut self, files: &mut Files, path: &str) -> usize {
        let Some((bytes, _)) = files.get_mut(path).filter(|(bytes, _)| !bytes.is_empty()) else { return 0 };
        let (size, start) = (bytes.len(), self.random.below(bytes.len()));
        match self.random.below(4) {
            0 => files.remove(path).map_or(0, |_| size),
            1 => bytes.drain(start..).count(),
            _ => {
                bytes[start..].iter_mut().take(1 + self.random.below(5000)).map(|byte| *byte = !*byte).count()
            }
        }
    }

    /// Whether runs of these lengths cost at most half of the parity of `files`.
    fn reaches(&self, files: &Files, runs: &[usize]) -> bool {
        let total: usize = files.values().map(|(bytes, _)| bytes.len()).sum();
        let share = total * self.percent / 100;
        let block = 1 << (total / files.len()).min(share / 4).clamp(64, 4096).ilog2();
        let blocks = runs.iter().filter(|&&len| len > 0).map(|len| len.div_ceil(block) + 1);
        blocks.sum::<usize>() * block <= share / 2
    }

    /// Returns whether the damage was within reach.
    fn round(&mut self, can_kill: bool) -> bool {
        let (old, mut runs) = (self.files.clone(), Vec::new());
        let (mut new, victim) = (old.clone(), self.any_of(&old));
        let mut tree;
        if self.random.one_in(3) {
            // Rot comes first, so the old group has to serve.
            runs.extend([1, self.change(&mut new, &victim)]);
            tree = new.clone();
            tree.get_mut(&victim).unwrap().0[0] ^= 3;
            self.put(&tree);
            self.update(new, false);
        } else {
            (0..1 + self.random.below(4)).for_each(|_| _ = self.change(&mut new, &victim));
            self.put(&new);
            self.update(new, can_kill);
            tree = self.files.clone();
            for _ in 0..1 + self.random.below(3) {
                let path = self.any_of(&tree);
                runs.push(self.damage(&mut tree, &path));
            }
            self.put(&tree);
            self.lose_parity();
        }
        let is_within = self.reaches(&old, &runs) && self.reaches(&self.files, &runs);

        let ran = self.shell.run("brwsum repair t --restore missing,changed --no-backup");
        let mut is_whole = true;
        for (path, (right, _)) in &self.files {
            let now = fs::read(self.shell.path(path)).ok();
            is_whole &= now.as_ref() == Some(right);
            assert!(
                [Some(right), tree.get(path).map(|it| &it.0)].contains(&now.as_ref()),
                "{path}: {ran:#?}"
            );
        }
        assert!(ran.status == Some(i32::from(!is_whole)) && (is_whole || !is_within), "{runs:?}: {ran:#?}");
        if !is_whole {
            self.put(&self.files);
            self.shell.ok("brwsum repair t");
        }
        self.shell.ok("brwsum scrub t");
        is_within
    }

    /// Up to a twentieth of the sectors of the blocks, since two groups may be there after a kill.
    fn lose_parity(&mut self) {
        let mut sectors = parity_sectors(&self.shell);
        sectors.retain(|(path, _)| path.extension().unwrap() == "blocks");
        for _ in 0..self.random.below(sectors.len() / 20 + 1) {
            let (path, at) = self.random.pick(&sectors);
            spoil(&path, at, SECTOR);
        }
    }
}

#[test]
fn every_repair_within_reach_succeeds_and_none_is_wrong() {
    let number = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().unwrap());
    let seeds =
        number("BRWSUM_MODEL_SEED").map_or(0..number("BRWSUM_MODEL_CASES").unwrap_or(6), |it| it..it + 1);
    let (can_kill, mut outcomes) = (trace::works(&Shell::new()), [0; 2]);
    for seed in seeds.clone() {
        println!("BRWSUM_MODEL_SEED={seed}");
        let mut case = Case::new(seed);
        (0..6).for_each(|_| outcomes[usize::from(case.round(can_kill))] += 1);
    }
    println!("{outcomes:?} beyond and within reach");
    assert!(seeds.count() < 6 || outcomes.iter().all(|&count| count >= 3), "{outcomes:?}");
}
