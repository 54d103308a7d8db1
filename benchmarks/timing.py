"""Timing whole processes."""

import subprocess
import sys
from typing import NamedTuple

# A process starts with its parent's peak memory, so a small one in between does the measuring.
LAUNCHER = """
import os, subprocess, sys, time
with open(sys.argv[1], "wb") as output:
    start = time.perf_counter()
    process = subprocess.Popen(sys.argv[2:], stdout=output)
    _, status, usage = os.wait4(process.pid, 0)
mib = usage.ru_maxrss / 1024 ** (1 + (sys.platform == "darwin"))
print(time.perf_counter() - start, mib, status)
"""


class Cost(NamedTuple):
    seconds: float
    mib: float


def measure(command, output):
    """Run a command with its standard output in a file."""
    words = [sys.executable, "-S", "-c", LAUNCHER, output, *command]
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=True)
    seconds, mib, status = done.stdout.split()
    if status != "0":
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return Cost(float(seconds), float(mib))


def side_by_side(repeats, *runs):
    """Each run's quickest cost. They take turns, so that a busy spell slows them alike."""
    costs = [[run() for run in runs] for _ in range(repeats)]
    return [min(column) for column in zip(*costs, strict=True)]
