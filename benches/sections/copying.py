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
# What the device must do for large files, all at once: one write and three reads.
TRANSFERS = """mkdir copied
dd if=/dev/zero of=copied/all bs=8M count=128 oflag=direct &
for pass in 1 2 3; do for clip in clips/*; do dd if=$clip of=/dev/null bs=8M iflag=direct; done; done
wait
"""


def beside_rsync(source, *floor):
    def prepare():
        shutil.rmtree("copied", ignore_errors=True)
        storage.drop_caches()

    Path("with-rsync").write_text(WITH_RSYNC)
    commands = [f"brwsum copy {source} copied", f"sh with-rsync {source}", *floor]
    ours, rsync, *bare = race(5, *commands, prepare=prepare)
    figure(f"as fast as rsync, for {source}", rsync / ours, at_least=1.5)
    for time in bare:
        figure("as long as the bare transfers", ours / time)
    shutil.rmtree("copied")


def copying():
    """copy of four files of 256 MiB and of 50,000 files, beside rsync -a, sync, eviction and rsync -anc"""
    need("rsync")
    need_root("drop the page cache")
    Path("clips").mkdir(exist_ok=True)
    for number in range(4):
        data.make_file(f"clips/{number}", 256 << 20)
    data.tree()
    Path("transfers").write_text(TRANSFERS)
    beside_rsync("clips", "sh transfers")
    beside_rsync("tree")
