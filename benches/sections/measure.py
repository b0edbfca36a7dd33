"""Runs commands, times them in turns, and prints figures beside their targets."""

import json
import os
import random
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
CORES = len(os.sched_getaffinity(0))
# If set, it replaces each race's own number.
ROUNDS = None
verdicts, skipped = [], []


class Skipped(Exception):
    """A section cannot run on this machine, for this reason."""


def skip(what, reason):
    print(f"  skipped {what}: {reason}")
    skipped.append(f"{what} ({reason})")


def need(*tools):
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        raise Skipped(f"not installed: {', '.join(missing)}")


def need_root(purpose):
    if os.geteuid() != 0:
        raise Skipped(f"only root can {purpose}")


def run(command, status=0, stdout=subprocess.DEVNULL):
    """Runs a list of words, or a line, and returns the seconds that it took. Only a pipeline gets a shell."""
    if isinstance(command, str):
        command = ["bash", "-o", "pipefail", "-c", command] if "|" in command else shlex.split(command)
    # The search of PATH stays out of the time.
    program = shutil.which(command[0])
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        found = subprocess.call(command, executable=program, stdin=subprocess.DEVNULL, stdout=stdout, stderr=errors)
        seconds = time.perf_counter() - start
        if found != status:
            errors.seek(0)
            sys.exit(f"{errors.read().decode(errors='replace')}status {found} from {shlex.join(map(str, command))}")
    return seconds


def output(command):
    with tempfile.TemporaryFile("w+") as text:
        run(command, stdout=text)
        text.seek(0)
        return text.read()


def json_lines(command):
    return [json.loads(line) for line in output(command).splitlines()]


def build(*flags, rustc=()):
    """Builds the release of this checkout, and returns its path."""
    cargo = ["cargo", "rustc", "--locked", "--release", "--bin=brwsum", "--message-format=json-render-diagnostics"]
    messages = json_lines([*cargo, "--manifest-path", PROJECT / "Cargo.toml", *flags, "--", *rustc])
    return next(filter(None, (message.get("executable") for message in messages)))


def compile_c(name, *flags):
    need("cc")
    run(["cc", "-O2", "-pthread", PROJECT / f"benches/{name}.c", "-o", name, *flags])


def race(rounds, *commands, prepare=None, status=0):
    """Prints and returns each command's median milliseconds.

    Each round runs all commands, so that noise hurts them alike, and in a new order, since a virtual disk is
    slower once its burst allowance is used up. Without `prepare`, a first round warms the cache and does not count.
    """
    times, order = {command: [] for command in commands}, random.Random(1)
    for command in [] if prepare else commands:
        run(command, status)
    for _ in range(ROUNDS or rounds):
        for command in order.sample(commands, len(commands)):
            if prepare:
                prepare()
            times[command].append(1000 * run(command, status))
    for command, each in times.items():
        spread = f"({min(each):.1f} to {max(each):.1f})"
        print(f"  {statistics.median(each):9.2f} ms {spread:<21} {command}")
    return [statistics.median(each) for each in times.values()]


def peak_mib(command, status=0):
    # A child of this process would begin with Python's own peak.
    need("time")
    run(f"time -q -f %M -o peak {command}", status)
    return int(Path("peak").read_text()) / 1024


def figure(label, value, unit="x", at_most=None, at_least=None):
    target = ""
    if at_most or at_least:
        verdicts.append(value <= at_most if at_most else value >= at_least)
        bound = f"at most {at_most}" if at_most else f"at least {at_least}"
        target = f"  [target {bound}: {'met' if verdicts[-1] else 'MISSED'}]"
    print(f"  {value:9.2f} {unit:<3} {label}{target}")


def print_tally():
    print(f"\n{sum(verdicts)} of {len(verdicts)} targets met; skipped: {'; '.join(skipped) or 'nothing'}")
