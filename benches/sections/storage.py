"""Whole runs that wait for storage. The share and the disk with one head are mocks: see slow-storage.c."""

import contextlib
import os
import subprocess
from pathlib import Path

from . import data
from .measure import Skipped, compile_c, figure, need, need_root, output, peak_mib, race, run


@contextlib.contextmanager
def mock(*settings):
    """Gives a function that mounts the data at `mount` anew, so that the kernel remembers nothing of it."""
    need("pkg-config", "fusermount3")
    if subprocess.call(["pkg-config", "--exists", "fuse3"]) != 0:
        raise Skipped("the headers of libfuse 3 are not installed")
    if not os.access("/dev/fuse", os.R_OK | os.W_OK):
        raise Skipped("this user cannot open /dev/fuse")
    compile_c("slow-storage", *output("pkg-config --cflags --libs fuse3").split())
    os.makedirs("mount", exist_ok=True)

    def unmount():
        subprocess.call(["fusermount3", "-uqz", "mount"])

    def remount():
        unmount()
        run(["env", f"STORE={Path('slow').absolute()}", *settings, "./slow-storage", "mount"])
        os.listdir("mount")

    try:
        yield remount
    finally:
        unmount()


def slow_data():
    data.make_tree("slow/small", 30, 100)
    data.make_tree("slow/photos", 12, 25, 1_500_000, 0.5)
    data.make_file("slow/large", 256 << 20)
    run("brwsum tag slow")


def against_threads(rounds, command, prepare, threads, at_most=None):
    ours, *fixed = race(rounds, command, *(f"{command} -j {count}" for count in threads), prepare=prepare)
    figure(f"as long as -j {threads[fixed.index(min(fixed))]}", ours / min(fixed), at_most=at_most)


def share():
    """1,000 files on a share that takes 3 ms for each request"""
    # Without cached names, -j 64 waits for the lookups in each directory, and is easy to beat.
    for names, settings in [("cached", ["CACHED_NAMES=1"]), ("looked up", [])]:
        print(f"  names are {names}:")
        with mock("LATENCY=3000", *settings) as remount:
            data.make_tree("slow/thousand", 40, 25)
            data.tag("thousand", "-C slow")
            for command in ["tag thousand", "verify thousand.brwsum"]:
                against_threads(7, f"brwsum {command} -C mount", remount, [64], at_most=1.2)


def disk():
    """3,000 small files, 300 of 1.5 MB, and one of 256 MiB, on a disk whose one head seeks for 8 ms"""
    with mock("SEEK=8000") as remount:
        slow_data()
        for work in ["small", "photos", "large"]:
            against_threads(3, f"brwsum tag {work} -C mount", remount, [1])


def depths():
    """the files of `disk` on a share that takes 2 ms, beside the best -j; and the memory that this takes"""
    with mock("LATENCY=2000") as remount:
        slow_data()
        data.tag("small", "-C slow")
        for command in ["tag small", "verify small.brwsum", "tag large"]:
            against_threads(7, f"brwsum {command} -C mount", remount, [256, 128, 64, 16])
        for command in ["tag small", "tag large", "tag photos", "tag photos --no-cache"]:
            remount()
            figure(command, peak_mib(f"brwsum {command} -C mount"), "MiB")


def drop_caches():
    os.sync()
    Path("/proc/sys/vm/drop_caches").write_text("3")
    # The program itself is read back in, so that only the data is cold.
    run("brwsum tag key")


def cold():
    """1 GiB and 50,000 files, from the device that holds the data"""
    need("b3sum")
    need_root("drop the page cache")
    data.large()
    data.tree()
    cat, ours, _ = race(11, "cat large", "brwsum tag large", "b3sum large", prepare=drop_caches)
    figure("as long as cat", ours / cat)
    dd, ours = race(15, "dd if=large iflag=direct bs=8M", "brwsum tag large --no-cache")
    figure("as long as dd", ours / dd)
    against_threads(7, "brwsum tag tree", drop_caches, [64, 16, 4])


def rate():
    """what --limit-rate 200M gives"""
    data.large()
    data.tree()
    for work, files in [("tree", Path("tree").glob("*/*")), ("large", [Path("large")])]:
        [time] = race(3, f"brwsum tag {work} --limit-rate 200M")
        figure("a second", sum(file.stat().st_size for file in files) / (1 << 20) / (time / 1000), "MiB")
