//! One tree and its manifest: runs the commands, and holds each against the oracle.

use std::collections::BTreeSet;

use super::coverage::Coverage;
use super::disk::{Disk, Entries, Entry};
use super::finding::{Finding, status_for};
use super::manifest::{Manifest, Memory};
use super::options::{Paths, Update};
use super::promises::{self, Edit};
use super::random::Random;
use super::world::{MANIFEST, World};
use super::{changes, generate, predict};
use crate::shell::Shell;

pub struct Case<'a> {
    world: World<'a>,
    random: Random,
    disk: Disk,
    memory: Memory,
    manifest: Manifest,
    /// The PATHs of `tag` and of each update so far.
    ever_named: Paths,
    coverage: &'a mut Coverage,
}

impl<'a> Case<'a> {
    pub fn tagged(shell: &'a Shell, seed: u64, coverage: &'a mut Coverage) -> Self {
        let (mut world, mut random) = (World::new(shell, seed), Random::new(seed));
        generate::trees(&mut world, &mut random);
        let disk = world.disk(&generate::settings(&mut random));
        let paths = generate::paths_to_tag(&world, &mut random, &disk);
        let report =
            world.brwsum(&["tag", "-o", MANIFEST], &[paths.arguments(), disk.settings.arguments()].concat());

        let expected = disk.snapshot(&paths);
        assert_eq!(report.status, if expected.values().any(Entry::is_unreadable) { 2 } else { 0 });
        let mut memory = Memory::default();
        let manifest = memory.read(&world.read(MANIFEST), &disk);
        assert_same_entries(&manifest.entries, &expected);
        Self { world, random, disk, memory, manifest, ever_named: paths, coverage }
    }

    pub fn round(&mut self) {
        changes::make_several(&mut self.world, &mut self.random);
        let paths = generate::paths_to_check(&self.world, &mut self.random, &self.manifest.entries);
        self.verify(&paths);
        let run = generate::update(&self.world, &mut self.random, &self.manifest.entries);
        self.update(&run);
        // This also proves the seal, and that each new tag is of the content that is remembered for it.
        self.verify(&Paths::default());
    }

    fn verify(&mut self, paths: &Paths) {
        let report = self.world.brwsum(&["verify", MANIFEST], &paths.arguments());
        self.coverage.note("verify", &report);
        let (disk, recorded, exempt) = (&self.disk, &self.manifest.entries, &mut self.coverage.exemptions);
        promises::silence_is_true(disk, recorded, paths, &report, &self.ever_named, exempt);
        promises::moves_hide_nothing(disk, recorded, &report, exempt);

        let (findings, status) = predict::verify(disk, recorded, paths, &report);
        assert_eq!(report.findings, findings, "what verify printed (left) is not what the model expects");
        assert_eq!(report.status, status, "the status of verify");
    }

    fn update(&mut self, run: &Update) {
        let old_text = self.world.read(MANIFEST);
        let mut report = self.world.brwsum(&["update", MANIFEST], &run.arguments());
        self.coverage.note_update(run, &report);
        self.ever_named.0.extend(run.paths.0.iter().cloned());
        let text = self.world.read(MANIFEST);
        let before = std::mem::replace(&mut self.manifest, self.memory.read(&text, &self.disk));
        let (disk, after, exempt) = (&self.disk, &self.manifest, &mut self.coverage.exemptions);

        assert_eq!(after.header, before.header, "the header was rewritten");
        let touched = before.diff(after);
        Edit { disk, run, before: &before.entries, after: &after.entries }
            .loses_and_blesses_nothing(&touched, exempt);
        let accepted = report.findings.iter().filter(|finding| finding.accepted == Some(true));
        let accepted: BTreeSet<_> = accepted.flat_map(Finding::paths).cloned().collect();
        assert_eq!(touched, accepted, "the lines that differ (left) are not those printed as accepted");

        match predict::update(disk, &before.entries, run, &report) {
            Ok(mut expected) => {
                report.findings.sort();
                expected.findings.sort();
                assert_eq!(
                    report.findings, expected.findings,
                    "what update printed (left) is not what the model expects"
                );
                assert_eq!(report.status, status_for(&expected.findings), "the status of update");
                assert_same_entries(&after.entries, &expected.entries);
            }
            Err(words) => {
                assert!(report.errors.contains(&words), "update did not refuse with `{words}`");
                assert_eq!((report.status, &report.findings[..], text), (2, &[][..], old_text));
            }
        }
    }
}

#[track_caller]
fn assert_same_entries(written: &Entries, expected: &Entries) {
    for path in written.keys().chain(expected.keys()) {
        assert_eq!(
            written.get(path),
            expected.get(path),
            "the line for {path:?} (left) is not what the model expects"
        );
    }
}
