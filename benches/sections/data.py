"""Seeded files and trees. Each is made once, and gets its name only when it is whole."""

import math
import os
import random
import time
from pathlib import Path

from .measure import run


def settle():
    """brwsum reads a file twice if it has only just changed."""
    os.sync()
    time.sleep(3)


def make_tree(name, directories, files, median=4096, sigma=1.289):
    """Each directory has `files` files, with log-normal sizes."""
    if not Path(name).exists():
        rng = random.Random(1)
        noise = memoryview(rng.randbytes(16 << 20))
        for number in range(directories * files):
            path = Path(f"{name}.unfinished/dir-{number // files:03}/file-{number:07}.dat")
            if number % files == 0:
                path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(noise[rng.randrange(4 << 20) :][: round(median * math.exp(rng.gauss(0, sigma)))])
        os.rename(f"{name}.unfinished", name)
        settle()


def make_file(name, size, piece=1 << 20):
    """The page cache keeps the shape of the writes, so their size matters."""
    if not Path(name).exists():
        rng = random.Random(1)
        Path(name).parent.mkdir(exist_ok=True)
        with open(f"{name}.unfinished", "wb", buffering=0) as file:
            for start in range(0, size, piece):
                file.write(rng.randbytes(min(piece, size - start)))
        os.rename(f"{name}.unfinished", name)
        settle()


def tag(path, flags="", manifest=None):
    """Manifests are not kept between runs, since the binary may be another."""
    manifest = manifest or f"{path}.brwsum"
    Path(manifest).unlink(missing_ok=True)
    run(f"brwsum tag {path} {flags} -o {manifest}")


def tree():
    make_tree("tree", 500, 100)
    tag("tree")


def large():
    make_file("large", 1 << 30)


def tiny():
    make_file("tiny", 5)


def photos():
    make_tree("photos", 12, 25, 1_500_000, 0.5)


def thousands(name, count):
    """So many directories of 1,000 files of 40 bytes. In `moved`, the same files have other paths."""
    make_tree(name, count, 1000, 40, 0)
    if not Path("moved", name).exists():
        run(f"rm -rf {name}.unfinished")
        run(f"mkdir -p moved {name}.unfinished")
        run(f"cp -a {name} {name}.unfinished/renamed")
        os.rename(f"{name}.unfinished", f"moved/{name}")
        settle()
    tag(name)
