"""Checking a tar without unpacking it."""

import os

from . import data
from .measure import figure, need, race, run


def archive():
    """verify --archive of an uncompressed tar, beside tar piped into b3sum"""
    need("tar", "b3sum")
    for make in [data.tree, data.large]:
        make()
        work = make.__name__
        data.tag(work)
        run(f"tar cf {work}.tar {work}")
        ours, peer = race(7, f"brwsum verify {work}.brwsum --archive {work}.tar", f"tar xOf {work}.tar | b3sum")
        figure(f"as fast as tar and b3sum, on {work}", peer / ours, at_least=1)
        os.remove(f"{work}.tar")
