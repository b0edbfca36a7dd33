"""Repair's searches, and retag."""

import os
import shutil
from pathlib import Path

from . import data, storage
from .measure import figure, need_root, race, run


def flip(path, offsets):
    """Flips the top bit of these bytes, and keeps the mtime."""
    before = os.stat(path)
    with open(path, "r+b", buffering=0) as file:
        for offset in offsets:
            os.pwrite(file.fileno(), bytes([os.pread(file.fileno(), 1, offset)[0] ^ 128]), offset)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def repair():
    """splicing two versions of 1 GiB that are each damaged in 6 places; finding the bit that is tried last"""

    def make(name, mib):
        Path(name).unlink(missing_ok=True)
        data.make_file(name, mib << 20)
        data.tag(name, "--metadata mtime")

    def damage_both():
        run("cp -p video copy/")
        flip("video", range(1000, 900_000_000, 170_000_000))
        flip("copy/video", range(90_000_000, 1_000_000_000, 170_000_000))
        os.sync()

    make("video", 1024)
    os.makedirs("copy", exist_ok=True)
    race(3, "brwsum repair video.brwsum --from copy --no-backup", prepare=damage_both)
    os.remove("video")
    shutil.rmtree("copy")
    for mib in [8, 64]:
        name = f"photo-{mib}M"
        make(name, mib)
        race(3, f"brwsum repair {name}.brwsum --no-backup", prepare=lambda: flip(name, [(mib << 20) - 1]))


def retag():
    """retag beside verify, from the device that holds the data"""
    need_root("drop the page cache")
    for make in [data.tree, data.photos, data.large]:
        make()
        work = make.__name__
        data.tag(work)
        commands = [f"brwsum verify {work}.brwsum", f"brwsum retag {work}.brwsum"]
        verify, ours = race(7, *commands, prepare=storage.drop_caches)
        figure("as long as verify", ours / verify)
