"""Peak memory, on two threads."""

import os
import random
import shutil
import subprocess
from pathlib import Path

from . import data
from .measure import figure, need, output, peak_mib, run


def peak(command, status=0, at_most=None):
    figure(f"brwsum {command}", peak_mib(f"brwsum {command} -j 2", status), "MiB", at_most=at_most)


def million():
    """peak memory for a million files of 40 bytes, which take 8 GB on most disks"""
    need("time")
    data.thousands("million", 1000)
    added = Path("million/added")
    added.unlink(missing_ok=True)
    Path("new.brwsum").unlink(missing_ok=True)
    peak("tag million -o new.brwsum", at_most=100)
    peak("verify new.brwsum", at_most=100)
    added.write_text("new")
    try:
        peak("update new.brwsum", at_most=100)
    finally:
        added.unlink()
    peak("verify million.brwsum -C moved", status=1, at_most=200)
    peak("update million.brwsum -C moved --accept all", at_most=200)


def buffers():
    """peak memory for 1 GiB, and for 20 GiB that are sparse"""
    data.large()
    run("cat large")
    peak("tag large")
    run("truncate -s 20G sparse")
    peak("tag sparse")
    os.remove("sparse")


def merge():
    """time and peak memory of merge, for ten million made-up entries in 4 and in 1,000 parts"""
    need("b3sum", "time")
    entries, salt = 10_000_000, bytes(range(16))

    def b3sum(*flags, given):
        return subprocess.run(["b3sum", "--raw", *flags], input=given, stdout=subprocess.PIPE, check=True).stdout

    # The seal is made as docs/format.md says.
    key = bytes.fromhex(Path("key").read_text().split(":")[1])
    Path("purpose").write_text("seal key")
    root_key = b3sum("--derive-key", "brwsum 1 root key", given=salt + b"kdf key\n" + key)
    seal_key = b3sum("--keyed", "purpose", given=root_key)
    header = "".join(output(f"brwsum tag /dev/null --metadata none --salt {salt.hex()}").splitlines(True)[1:5])

    def write(path, head, numbers):
        with open(path, "w") as file:
            file.write(head)
            file.writelines(f"f {n:032x} {n % 99991} data/dir-{n // 1000:04}/file-{n:07}.dat\n" for n in numbers)
            file.flush()
            file.write(f"seal {b3sum('--keyed', path, given=seal_key).hex()}\n")

    write("whole", f"brwsum 1\n{header}", range(entries))
    numbers = random.Random(1).sample(range(entries), entries)
    for count in [4, 1000]:
        os.makedirs("parts", exist_ok=True)
        for part in range(count):
            head = f"brwsum 2\n{header}part {part + 1}/{count} {entries} {0:064}\n"
            write(f"parts/{part}", head, sorted(numbers[part::count]))
        command = f"brwsum merge {' '.join(f'parts/{part}' for part in range(count))} -o merged --force"
        figure(f"{count} parts", run(command), "s")
        os.remove("merged")
        figure(f"{count} parts", peak_mib(command), "MiB")
        run("cmp merged whole")
        os.remove("merged")
        shutil.rmtree("parts")
    os.remove("whole")
