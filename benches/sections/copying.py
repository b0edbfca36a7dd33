"""Verified copies, beside the same job done with rsync."""

import shutil
from pathlib import Path

from . import data, storage
from .measure import figure, need, need_root, race

WITH_RSYNC = """set -e
rsync -a "$1/" copied
sync
echo 3 >/proc/sys/vm/drop_caches
test -z "$(rsync -anci "$1/" copied)"
"""


def beside_rsync(source):
    def prepare():
        shutil.rmtree("copied", ignore_errors=True)
        storage.drop_caches()

    Path("with-rsync").write_text(WITH_RSYNC)
    ours, rsync = race(3, f"brwsum copy {source} copied", f"sh with-rsync {source}", prepare=prepare)
    figure(f"as fast as rsync, for {source}", rsync / ours, at_least=1.5)
    shutil.rmtree("copied")


def copying():
    """copy of four files of 256 MiB and of 50,000 files, beside rsync -a, sync, eviction and rsync -anc"""
    need("rsync")
    need_root("drop the page cache")
    Path("clips").mkdir(exist_ok=True)
    for number in range(4):
        data.make_file(f"clips/{number}", 256 << 20)
    data.tree()
    for source in ["clips", "tree"]:
        beside_rsync(source)
