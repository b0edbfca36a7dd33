"""Parity, beside par2cmdline and par2cmdline-turbo. Both are called par2, so $PAR2_TURBO names the second."""

import os
import random
import shutil
from pathlib import Path

from . import data, storage
from .measure import Skipped, figure, need, peak_mib, race, run, skip
from .mending import flip

MIB = 512
# A file of 1,984 MiB would be cut into two groups.
LARGEST_GROUP_MIB = 1983


def remove(*patterns):
    for path in {path for pattern in patterns for path in Path().glob(pattern)}:
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def tagged(mib):
    name = f"archive-{mib}M"
    data.make_file(name, mib << 20)
    data.tag(name)
    remove(f"{name}.brwsum.parity")
    return name


def damage(name):
    """Spoils 50 scattered sectors."""
    flip(name, [sector * 4096 for sector in random.Random(1).sample(range(os.path.getsize(name) // 4096), 50)])
    os.sync()


def peers():
    found = {"par2cmdline": shutil.which("par2"), "turbo": shutil.which(os.environ.get("PAR2_TURBO", ""))}
    for name in [name for name, program in found.items() if not program]:
        skip(name, "$PAR2_TURBO names no program" if name == "turbo" else "par2 is not installed")
    return {name: program for name, program in found.items() if program}


def beside_par2():
    name, others = tagged(MIB), peers()
    run(f"cat {name}")
    create = [f"{program} create -q -r5 -b2000 {peer}.par2 {name}" for peer, program in others.items()]
    ours = f"brwsum protect {name}.brwsum"
    outputs = [f"{name}.brwsum.parity", *(f"{peer}.*par2" for peer in others)]
    first, *times = race(5, ours, *create, prepare=lambda: remove(*outputs))
    for peer, time in zip(others, times):
        figure(f"as fast as {peer}", time / first, at_least=4 if peer == "turbo" else None)

    def damage_anew():
        # par2 keeps the damaged file, and would read it, and gives the new one another time.
        remove(f"{name}.1")
        os.utime(name, ns=(mtime, mtime))
        damage(name)

    remove(*outputs)
    for command in [ours, *create]:
        run(command)
    mtime = os.stat(name).st_mtime_ns
    repair = [f"{program} repair -q {peer}.par2" for peer, program in others.items()]
    first, *times = race(5, f"brwsum repair {name}.brwsum --no-backup", *repair, prepare=damage_anew)
    for peer, time in zip(others, times):
        figure(f"as long as {peer}", first / time, at_most=1 if peer == "turbo" else None)
    remove(f"{name}.1", *outputs)


def peaks(name):
    remove(f"{name}.brwsum.parity")
    figure(f"protect {name}", peak_mib(f"brwsum protect {name}.brwsum"), "MiB", at_most=512)
    damage(name)
    figure(f"repair {name}", peak_mib(f"brwsum repair {name}.brwsum --no-backup"), "MiB", at_most=512)


def growth():
    need("time")
    names = [tagged(MIB), tagged(10 * MIB)]
    # Both come from the device, since the cache may hold only the smaller.
    commands = [f"brwsum protect {name}.brwsum --no-cache" for name in names]
    small, large = race(3, *commands, prepare=lambda: remove("archive-*.parity"))
    figure("as long for ten times the size", large / small, at_most=12)
    for name in [tagged(LARGEST_GROUP_MIB), names[1]]:
        peaks(name)
    remove("archive-*.parity", f"{names[1]}*", f"archive-{LARGEST_GROUP_MIB}M*")


def one_head():
    with storage.mock("SEEK=8000") as remount:

        def prepare():
            remove("one-head.brwsum.parity")
            remount()

        storage.slow_data()
        for work in ["photos", "large"]:
            data.tag(work, "-C slow", "one-head.brwsum")
            commands = [f"brwsum tag {work} -C mount", "brwsum protect one-head.brwsum -C mount"]
            tag, ours = race(3, *commands, prepare=prepare)
            figure(f"as long as tag, for {work} on a disk with one head", ours / tag)


def parity():
    """protect and repair of 512 MiB beside par2; ten times as much, which takes 13 GB; a disk with one head"""
    for part in [beside_par2, growth, one_head]:
        try:
            part()
        except Skipped as reason:
            skip(f"parity, {part.__name__}", reason)
