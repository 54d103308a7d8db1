"""Time a first run at full size on simulated prices, each case beside its baseline.

python benchmarks/run.py [--scale 0.1]

Every case is a whole process. The mirror is generated once and kept in benchmarks/.cache.
"""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import date
from pathlib import Path

import pyarrow.parquet as pq

from tracker.demo.mirror import write_mirror
from tracker.demo.server import serving
from tracker.store.writer import writing

DAY = date(2026, 8, 31)
PRINTINGS = 117_000
PRINTING = ["name", "set", "collector_number", "finishes"]
MANABOX = [
    "ManaBox ID", "Name", "Set code", "Collector number", "Foil", "Quantity", "Purchase price",
    "Purchase price currency", "Added",
]  # fmt: skip
LOAD_LINES = "import gzip, json, sys\nfor line in gzip.open(sys.argv[1]): json.loads(line)"
LOAD_WHOLE = "import json, lzma, os, sys; data = json.load(lzma.open(sys.argv[1])); os._exit(0)"


def measure(*arguments):
    """Seconds and peak MiB of one Python process."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{arguments} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (1024 ** (1 + (sys.platform == "darwin")))


def cached_mirror(size):
    folder = Path(__file__).parent / ".cache" / str(size)
    if not (folder / "complete").exists():
        print(f"Generating a mirror of {size:,} printings", file=sys.stderr)
        write_mirror(folder, DAY, size, full_weight=True)
        (folder / "complete").touch()
        # Children inherit this process's peak memory, so measure from a fresh one.
        raise SystemExit(subprocess.call([sys.executable, *sys.argv]))
    return folder


def write_collection(path, home, rows):
    """A ManaBox file without ids, so that every row is matched by set, number and name."""
    printings = pq.read_table(Path(home, "catalog/printings.parquet"), columns=PRINTING).to_pylist()
    chance = random.Random(rows)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(MANABOX)
        for n, each in enumerate(chance.choices(printings, k=rows)):
            added = f"2026-07-{n % 28 + 1:02}T10:{n % 60:02}:00.{n % 1000:03}Z"
            details = [chance.choice(each["finishes"]), n % 4 + 1, n % 5000 / 100, "EUR", added]
            writer.writerow([n, each["name"], each["set"], each["collector_number"], *details])


def collection_lines(tracker, home):
    """Importing and valuing, at two sizes."""
    times = {}
    for rows in 10_000, 100_000:
        write_collection(Path(home, "cards.csv"), home, rows)
        named = ["--name", rows]
        runs = [
            measure(*tracker, "collection", "import", Path(home, "cards.csv"), *named),
            measure(*tracker, "collection", "value", *named, "--as-of", DAY),
        ]
        times[rows], peak = sum(run[0] for run in runs), max(run[1] for run in runs)
        ratio = f"{times[rows] / times[10_000]:.2f}x 10,000 rows"
        yield f"{f'Import and value {rows:,}':<30}{times[rows]:7.1f} s{peak:7.0f} MiB  {ratio}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0)
    mirror = cached_mirror(int(PRINTINGS * parser.parse_args().scale))
    cards = next(mirror.glob("data.scryfall.io/default-cards/*"))
    window = mirror / "mtgjson.com/api/v5/AllPrices.json.xz"
    with tempfile.TemporaryDirectory() as home, serving(mirror) as url:
        with writing(Path(home), simulated=True):
            pass
        tracker = ["-m", "tracker", "--home", home]
        update = [*tracker, "update", "--mirror", url, "--feed"]
        ranges = [*tracker, "ranges", "--as-of", DAY, "--output", Path(home, "ranges.csv")]
        cases = {
            "Scryfall into an empty store": ([*update, "scryfall"], ["-c", LOAD_LINES, cards]),
            "The 90-day backfill": (
                [*update, "mtgjson", "--feed", "ecb"],
                ["-c", LOAD_WHOLE, window],
            ),
            "All ranges to CSV": (ranges, None),
            "show by name": (
                [*tracker, "show", "Fugitive Codebreaker", "--as-of", DAY],
                ["-c", "import pandas, pyarrow.parquet"],
            ),
        }
        lines = []
        for name, (case, baseline) in cases.items():
            seconds, peak = measure(*case)
            ratio = f"{seconds / measure(*baseline)[0]:.2f}x its baseline" if baseline else ""
            lines.append(f"{name:<30}{seconds:7.1f} s{peak:7.0f} MiB  {ratio}")
        lines += collection_lines(tracker, home)
        files = list(Path(home).glob("prices/*/*.parquet"))
        rows = sum(pq.read_metadata(file).num_rows for file in files)
        size = sum(file.stat().st_size for file in files)
    print("Simulated prices", *lines, sep="\n")
    print(f"{rows:,} observations, {size / rows:.2f} bytes each")


if __name__ == "__main__":
    main()
